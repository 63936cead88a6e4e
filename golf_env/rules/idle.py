"""Options that the other options leave without effect.

One that the user set is refused. One that came from the base goes back to its default, so that equal
games are equal `Rules`.
"""

from collections.abc import Iterator, Mapping
from functools import reduce
from operator import getitem
from typing import Any, NamedTuple

from golf_env.errors import RulesError
from golf_env.rules.model import Rules
from golf_env.rules.options import Combinations, RankCombinations


class Idle(NamedTuple):
    key: str
    """Dotted, as in `combinations.equal.4`."""
    reason: str
    instead: Any = None
    """What an inherited option becomes, where that is not its default."""


def without_idle_options(rules: Rules, stated: Mapping[str, Any], source: str) -> Rules:
    # One at a time, since an option that goes can leave another without effect.
    while idle := next(_idle_options(rules), None):
        if _is_stated(idle.key, stated):
            raise RulesError(f"{source}: {idle.key}: has no effect, since {idle.reason}; leave it out")
        content = rules.as_file()
        *sections, key = idle.key.split(".")
        del reduce(getitem, sections, content)[key]
        if idle.instead is not None:
            content[key] = idle.instead
        rules = Rules(**content)
    return rules


def can_turn_all_up(rules: Rules) -> bool:
    """Whether a grid can be all face up at the end of a turn."""
    if rules.opening_flips >= rules.slots and (rules.discard_drawn or rules.column_locks or rules.empty_turn):
        return True
    return rules.new_cards == "face_up" or rules.flip_turn or rules.after_discard != "nothing"


def line_dealt_up(rules: Rules, kind: str) -> list[int]:
    """The slots of a column or a row that `flip_slots` turns up whole, if there is one."""
    return next((line for line in rules.shapes[kind] if set(line) <= set(rules.flip_slots)), [])


def _is_stated(key: str, stated: Any) -> bool:
    first, _, rest = key.partition(".")
    return isinstance(stated, Mapping) and any(
        str(name) == first and (not rest or _is_stated(rest, value)) for name, value in stated.items()
    )


def _idle_options(rules: Rules) -> Iterator[Idle]:
    if rules.double_deck_from is not None and rules.double_deck_from > rules.max_players:
        yield Idle("double_deck_from", f"max_players is {rules.max_players}")
    yield from _of_turns(rules)
    yield from _of_powers_and_sets(rules)
    yield from _of_combinations(rules)
    if rules.ends_by == "either" and not can_turn_all_up(rules):
        yield Idle("ends_by", "no grid can become all face up, so only a knock ends a deal", "knock")
    yield from _of_points(rules)


def _of_turns(rules: Rules) -> Iterator[Idle]:
    flips_after_discard = rules.after_discard != "nothing"
    if rules.stock == "pass" and not rules.discard_drawn:
        yield Idle("discard_drawn", "nobody draws under `stock: pass`")
    if rules.stock == "pass" and flips_after_discard:
        yield Idle("after_discard", "nobody draws or discards under `stock: pass`")
    if not rules.discard_drawn and flips_after_discard:
        yield Idle("after_discard", "nobody discards under `discard_drawn: false`")
    if rules.opening_flips == rules.slots and rules.new_cards == "face_up":
        if flips_after_discard:
            yield Idle("after_discard", "the opening leaves no card to flip")
        if rules.flip_turn:
            yield Idle("flip_turn", "the opening leaves no card to flip")
    if rules.knock_after_turn and rules.ends_by == "all_face_up":
        yield Idle("knock_after_turn", "nobody knocks under `ends_by: all_face_up`")
    if rules.clear_rows and rules.columns == 1:
        yield Idle("clear_rows", "a row of a single column is one card")

    looks = rules.opening_peeks + len(rules.peek_slots)
    if rules.stall_guard and not looks:
        yield Idle("stall_guard", "it guards looked-at slots, and the opening has no looks")
    if rules.replace_once and looks == rules.slots:
        yield Idle("replace_once", "it spares looked-at slots, and the opening looks at all")
    if rules.opening_flips < rules.rows and not line_dealt_up(rules, "column") and not can_turn_all_up(rules):
        for key in ("column_locks", "clear_columns"):
            if getattr(rules, key):
                yield Idle(key, "no column can become face up")


def _of_powers_and_sets(rules: Rules) -> Iterator[Idle]:
    for rank in rules.powers:
        if rank not in rules.ranks:
            yield Idle(f"powers.{rank}", f"the deck has no {rank}")
    if rules.closer_immune and not {"spy", "swap"} & set(rules.powers.values()):
        yield Idle("closer_immune", "no card has the power to spy or to swap")
    if rules.closer_immune and not rules.last_turn:
        yield Idle("closer_immune", "nobody moves after the closer under `last_turn: false`")
    if rules.exchange_sets and rules.slots == 1:
        yield Idle("exchange_sets", "a grid of one card holds no set")
    if rules.failed_set_penalty and not rules.exchange_sets:
        yield Idle("failed_set_penalty", "nobody exchanges a set without `exchange_sets`")


def _of_points(rules: Rules) -> Iterator[Idle]:
    if rules.others_score_hand and rules.scoring == "own_hand":
        yield Idle("others_score_hand", "everybody scores their sum under `scoring: own_hand`")
    stakes = (rules.closer_bonus, rules.closer_penalty, rules.closer_doubled, rules.zero_for != "nobody")
    if rules.closer_ties == "wrong" and rules.scoring == "own_hand" and not any(stakes):
        yield Idle("closer_ties", "the closer scores the same, lowest or not")
    if rules.zero_at == 0:
        yield Idle("zero_at", "a sum of 0 is 0 already")
    for total, reset in rules.total_resets.items():
        if total == reset:
            yield Idle(f"total_resets.{total}", "the total would stay as it is")


def _of_combinations(rules: Rules) -> Iterator[Idle]:
    scored, copies = rules.combinations, dict(zip(rules.ranks, rules.copies(rules.max_players), strict=True))
    if scored.column_bonus and not scored.scores("column"):
        yield Idle("combinations.column_bonus", "combinations.column is not set")
    yield from _of_shapes(rules, "combinations", scored, max(copies.values(), default=0))
    for rank, own in scored.by_rank.items():
        key = f"combinations.by_rank.{rank}"
        if rank not in copies:
            yield Idle(key, f"the deck has no {rank}")
        if own.column_bonus and scored.of_rank(rank).column is None:
            yield Idle(f"{key}.column_bonus", f"no `column` is set for {rank}")
        yield from _of_shapes(rules, key, own, copies.get(rank, 0))
    for flag in ("optional", "negatives_keep_value"):
        if getattr(scored, flag) and not scored.exist:
            yield Idle(f"combinations.{flag}", "there are no combinations")
        if getattr(scored, flag) and rules.clear_rows:
            yield Idle(f"combinations.{flag}", "under `clear_rows` every equal line is cleared")
    if scored.negatives_keep_value and all(rules.values.get(rank, -1) >= 0 for rank in rules.ranks):
        yield Idle("combinations.negatives_keep_value", "no card has a negative value")


def _of_shapes(
    rules: Rules, section: str, scored: Combinations | RankCombinations, copies: int
) -> Iterator[Idle]:
    grid = f"a {rules.rows}x{rules.columns} grid"
    shapes = {
        "column": (scored.column, rules.rows, rules.rows > 1, f"a column of {grid} is a single card"),
        "row": (scored.row, rules.columns, rules.columns > 1, f"a row of {grid} is a single card"),
        "diagonal": (scored.diagonal, rules.rows, rules.rows == rules.columns > 1, f"{grid} has no diagonal"),
        "square": (scored.square, 4, min(rules.rows, rules.columns) > 1, f"{grid} has no 2x2 square"),
    }
    for count, points in (scored.equal or {}).items():
        shapes[f"equal.{count}"] = (points, count, count <= rules.slots, f"{grid} has fewer slots")
    for count, points in (scored.column_bonus or {}).items():
        fits = count <= rules.columns
        shapes[f"column_bonus.{count}"] = (points, count * rules.rows, fits, f"{grid} has fewer columns")
    for key, (scores, cards, fits, misfit) in shapes.items():
        if scores is not None and not fits:
            yield Idle(f"{section}.{key}", misfit)
        if scores is not None and cards > copies > 0:
            yield Idle(f"{section}.{key}", f"it takes {cards} equal cards and the deck has {copies}")
