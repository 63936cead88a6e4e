"""What makes rules unplayable: contradictions, too few cards, and sizes beyond the engine's."""

from collections.abc import Iterator

from golf_env.limits import MAX_CARDS, MAX_RANKS, MAX_SLOTS
from golf_env.rules.idle import can_turn_all_up
from golf_env.rules.model import Rules


def faults(rules: Rules) -> Iterator[str]:
    """Each as `key: cause`, the most basic first."""
    if rules.slots > MAX_SLOTS:
        yield f"rows, columns: they make {rules.slots} slots; the limit is {MAX_SLOTS}"
    yield from _of_the_deck(rules)
    yield from _of_the_players(rules)
    yield from _of_the_opening(rules)
    if rules.ends_by == "all_face_up" and not can_turn_all_up(rules):
        yield (
            "ends_by: a deal is to end when a grid is all face up, but no turn can bring that about; set"
            " `ends_by: knock`, `new_cards: face_up`, `flip_turn: true` or a flip under `after_discard`"
        )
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
    fixed = rules.peek_slots
    if fixed and rules.opening_peeks:
        yield "opening_peeks: it contradicts peek_slots; looks are either chosen or fixed, so set only one"
    if len(set(fixed)) < len(fixed):
        yield f"peek_slots: {list(fixed)} names a slot twice"
    if fixed and max(fixed) >= rules.slots:
        yield f"peek_slots: there is no slot {max(fixed)}; those of this grid are 0 to {rules.slots - 1}"
    needs = {
        "opening_flips": rules.opening_flips,
        "opening_peeks": rules.opening_peeks,
        "peek_slots": len(fixed),
    }
    if sum(needs.values()) > rules.slots:
        keys = ", ".join(key for key, slots in needs.items() if slots)
        yield f"{keys}: the opening needs {sum(needs.values())} slots, but the grid has {rules.slots}"
