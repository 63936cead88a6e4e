"""What makes rules unplayable: contradictions, too few cards, and sizes beyond the engine's."""

from collections.abc import Iterator

from golf_env.limits import MAX_CARDS, MAX_RANKS, MAX_SLOTS
from golf_env.rules.idle import can_turn_all_up, line_dealt_up
from golf_env.rules.model import Rules
from golf_env.rules.options import CHOSEN_OR_FIXED

_SLOTS_WITH_POWERS, _PLAYERS_WITH_POWERS = 6, 8
"""The limits under `powers` or `exchange_sets`, so that a mask of all moves fits 64 bits."""


def faults(rules: Rules) -> Iterator[str]:
    """Each as `key: cause`, the most basic first."""
    if rules.slots > MAX_SLOTS:
        yield f"rows, columns: they make {rules.slots} slots; the limit is {MAX_SLOTS}"
    yield from _of_the_deck(rules)
    yield from _of_the_players(rules)
    yield from _of_the_opening(rules)
    yield from _of_columns(rules)
    yield from _of_rows(rules)
    yield from _of_powers_and_sets(rules)
    if rules.ends_by == "all_face_up" and not can_turn_all_up(rules):
        yield (
            "ends_by: a deal is to end when a grid is all face up, but no turn can bring that about; set"
            " `ends_by: knock`, `new_cards: face_up`, `flip_turn: true` or a flip under `after_discard`"
        )
    if rules.zero_for != "nobody" and rules.scoring == "knocker":
        yield "zero_for: it contradicts `scoring: knocker`; set `scoring: own_hand` or `zero_for: nobody`"
    for key in ("zero_at", "lowest_bonus", "tie_penalty"):
        if getattr(rules, key) and rules.scoring == "knocker":
            yield f"{key}: it contradicts `scoring: knocker`; set `scoring: own_hand`, or leave it out"
    if rules.deals is None and rules.points_limit is None and rules.time_limit is None:
        yield "deals: with null, nothing ends the match; set points_limit or time_limit as well"


def _of_the_deck(rules: Rules) -> Iterator[str]:
    if len(rules.ranks) > MAX_RANKS:
        yield f"deck: it has {len(rules.ranks)} ranks; the limit is {MAX_RANKS}"
    if (cards := sum(rules.copies(rules.max_players))) > MAX_CARDS:
        doubled = "" if rules.double_deck_from is None else " when double_deck_from doubles it"
        yield f"deck: it has {cards} cards{doubled}; the limit is {MAX_CARDS}"
    if missing := [rank for rank in rules.ranks if rank not in rules.values]:
        yield f"values: no value for the deck's {', '.join(missing)}; add `values: {{{missing[0]}: N}}`"


def _of_the_players(rules: Rules) -> Iterator[str]:
    fewest, most, players = rules.min_players, rules.max_players, rules.players
    if fewest > most:
        yield f"min_players: {fewest} is above max_players, which is {most}"
    if not fewest <= players <= most:
        limit = "min_players" if players < fewest else "max_players"
        yield f"players: these rules seat {fewest} to {most}, not {players}; change that, or set {limit} too"
    unseated = rules.player_counts.stop
    if rules.double_deck_from is not None and unseated < rules.double_deck_from:
        yield f"double_deck_from: {_shortage(rules, unseated)}; lower it to {unseated}, or add cards"
    if players >= unseated:
        yield f"players: {_shortage(rules, players)}; seat fewer players, or add cards under `deck`"


def _shortage(rules: Rules, players: int) -> str:
    return (
        f"{players} players need {players * rules.slots + 2} cards ({rules.slots} each, and two must remain),"
        f" but the deck has {sum(rules.copies(players))}"
    )


def _of_the_opening(rules: Rules) -> Iterator[str]:
    needs: dict[str, int] = {}
    for chosen, fixed in CHOSEN_OR_FIXED:
        count, slots = getattr(rules, chosen), getattr(rules, fixed)
        needs |= {chosen: count, fixed: len(slots)}
        if count and slots:
            yield f"{chosen}: it contradicts {fixed}; the slots are either chosen or fixed, so set only one"
        if len(set(slots)) < len(slots):
            yield f"{fixed}: {list(slots)} names a slot twice"
        if slots and max(slots) >= rules.slots:
            yield f"{fixed}: there is no slot {max(slots)}; those of this grid are 0 to {rules.slots - 1}"
    if sum(needs.values()) > rules.slots:
        keys = ", ".join(key for key, slots in needs.items() if slots)
        yield f"{keys}: the opening needs {sum(needs.values())} slots, but the grid has {rules.slots}"
    if both := set(rules.flip_slots) & set(rules.peek_slots):
        yield f"flip_slots: slot {min(both)} is in peek_slots too; a card is either turned up or looked at"
    if len(rules.flip_slots) == rules.slots:
        yield "flip_slots: they turn up the whole grid; leave a slot out"


def _of_columns(rules: Rules) -> Iterator[str]:
    if rules.clear_columns and rules.column_locks:
        yield "clear_columns: it contradicts column_locks; a column is cleared or locked, so set only one"
    if rules.clear_columns and rules.rows == 1:
        yield "clear_columns: a column of a single row is one card; add a row, or set `clear_columns: false`"
    if rules.clear_columns and rules.combinations.column != 0:
        yield (
            "clear_columns: an equal column must score 0, as a cleared one does; set"
            " `combinations: {column: 0}` or `clear_columns: false`"
        )
    for rank in rules.combinations.by_rank if rules.clear_columns else ():
        if rules.combinations.of_rank(rank).column != 0:
            yield (
                f"combinations.by_rank.{rank}.column: an equal column must score 0, as a cleared one does;"
                " leave it out, or set `clear_columns: false`"
            )
    if (rules.clear_columns or rules.column_locks) and (column := line_dealt_up(rules, "column")):
        fate = "would lock" if rules.column_locks else "could be cleared"
        yield f"flip_slots: {column} are a whole column, which {fate} before any move; leave a slot of it out"


def _of_rows(rules: Rules) -> Iterator[str]:
    if not rules.clear_rows:
        return
    if not rules.clear_columns:
        yield "clear_rows: rows are cleared only where columns are; set `clear_columns: true` too"
    others = ("row", "diagonal", "square", "equal", "column_bonus", "by_rank")
    if unmet := [f"`{key}: null`" for key in others if getattr(rules.combinations, key) not in (None, {})]:
        yield (
            "clear_rows: it goes with no combination but `column: 0`; under `combinations`, set"
            f" {', '.join(unmet)}"
        )
    if row := line_dealt_up(rules, "row"):
        yield f"flip_slots: {row} are a whole row, which could be cleared before any move; leave one out"


def _of_powers_and_sets(rules: Rules) -> Iterator[str]:
    keys = ", ".join(key for key in ("powers", "exchange_sets") if getattr(rules, key))
    if not keys:
        return
    needs = {
        "opening_flips: 0": not rules.opening_flips,
        "flip_slots: []": not rules.flip_slots,
        "flip_turn: false": not rules.flip_turn,
        "after_discard: nothing": rules.after_discard == "nothing",
        "new_cards: face_down": rules.new_cards == "face_down",
        "stock: draw": rules.stock == "draw",
        "discard_drawn: true": rules.discard_drawn,
        "column_locks: false": not rules.column_locks,
        "replace_once: false": not rules.replace_once,
        "stall_guard: false": not rules.stall_guard,
        "ends_by: knock": rules.ends_by == "knock",
    }
    if unmet := [f"`{option}`" for option, is_met in needs.items() if not is_met]:
        yield (
            f"{keys}: only for games whose cards all stay face down and can always be replaced, and in which"
            f" a drawn card may be discarded; set {', '.join(unmet)}"
        )
    if rules.slots > _SLOTS_WITH_POWERS:
        yield f"{keys}: only for up to {_SLOTS_WITH_POWERS} slots, but rows and columns make {rules.slots}"
    if rules.max_players > _PLAYERS_WITH_POWERS:
        yield f"{keys}: only for up to {_PLAYERS_WITH_POWERS} players, but max_players is {rules.max_players}"
