"""Tells a deal's moves in words. It reads the events as the player saw them, and never a table."""

from collections.abc import Iterator, Sequence
from itertools import takewhile

from golf_agents.play import scene
from golf_agents.words import Names, a_card, card_at, in_sentence, parts, the_card
from golf_env import Rules
from golf_env.events import Event
from golf_env.rules.words import card_name, counted, position, series


class Narrator:
    """Of one deal."""

    def __init__(self, rules: Rules, name: Names) -> None:
        self._rules, self._name = rules, name
        self._told: list[scene.Event] = []
        self._turn, self._heard = _Turn(rules, name, -1), 0
        self.calls: set[int] = set()
        """The moves, by their number, that were made in the phase `call`."""

    def tell(self, log: Sequence[Event]) -> list[scene.Event]:
        """Every move so far. It words only those that are new since the last call."""
        for index, event in enumerate(log[self._heard :], self._heard):
            if event.move is None or event.seat is None:
                continue
            if event.seat != self._turn.seat:
                self._turn = _Turn(self._rules, self._name, event.seat)
            effects = list(takewhile(lambda later: later.move is None, log[index + 1 :]))
            deed, slots = self._turn.tell(event, effects)
            if len(self._told) in self.calls and event.kind == "skip":
                deed = "did not knock"
            news = "The pile was shuffled into a new stock. " if log[index - 1].kind == "restocked" else ""
            text = f"{news}{self._name(event.seat)} {deed}."
            self._told.append(scene.Event(event.seat, event.move, text, slots))
        self._heard = len(log)
        return list(self._told)


class _Turn:
    """Remembers what the later moves of a turn refer to."""

    def __init__(self, rules: Rules, name: Names, seat: int) -> None:
        self.rules, self.name, self.seat = rules, name, seat
        self.marked: list[int] = []
        self.discarded: str | None = None
        self.target, self.given = seat, 0

    def tell(self, event: Event, effects: Sequence[Event]) -> tuple[str, list[tuple[int, int]]]:
        """What the mover did, and the cards that it touched. `effects` are the events up to the next move."""
        rules, slot = self.rules, event.slot
        if slot is None:
            return self._without_slot(event), []
        if event.kind in ("spy", "get"):
            card = card_at(rules, slot, self.name(self.target))
            if event.kind == "spy":
                return f"looked at {card}{f': {a_card(event.card)}' if event.card else ''}", [
                    (self.target, slot)
                ]
            deed = f"swapped the {position(rules, self.given)} card for {card}"
            return deed, [(self.target, slot), (self.seat, self.given)]
        if self.marked and event.kind != "mark":
            return self._exchange(event, sorted([slot, *self.marked]), effects)
        if event.kind == "mark":
            self.marked.append(slot)
        self.given = slot
        deed = {
            "flip": f"turned up {a_card(event.card)}",
            "peek": f"looked at {a_card(event.card)}",
            "take": f"took {the_card(event.card)} in place of {a_card(event.top)}",
            "place": f"kept {the_card(event.card)} in place of {a_card(event.top)}",
            "mark": "marked a card for a set",
            "give": "picked a card to swap",
        }[event.kind]
        lines = list(_lines(rules, [effect for effect in effects if effect.kind == "gone"]))
        cleared = f", which clears {series(lines)}" if lines else ""
        return f"{deed} ({position(rules, slot)}){cleared}", [(self.seat, slot)]

    def _without_slot(self, event: Event) -> str:
        power = self.rules.powers.get(self.discarded or "")
        match parts(event.move or ""):
            case "target", int(places):
                self.target = (self.seat + places) % self.rules.players
                other = in_sentence(self.name(self.target))
                return f"chose to spy on {other}" if power == "spy" else f"chose to swap with {other}"
            case "draw", _:
                return f"drew {a_card(event.card)}"
            case "discard", _:
                self.discarded = event.top
                return f"discarded {a_card(event.top)}"
            case "pass", _:
                return f"passed, turning {a_card(event.top)} onto the pile"
            case "knock", _:
                return "knocked"
            case _ if power:
                return f"chose not to {power}"
            case _ if self.discarded:
                return "turned nothing up"
            case _:
                return "skipped the turn" if self.rules.empty_turn else "had no move"

    def _exchange(
        self, event: Event, slots: list[int], effects: Sequence[Event]
    ) -> tuple[str, list[tuple[int, int]]]:
        places = [position(self.rules, slot) for slot in slots]
        if effects[0].kind == "gone":
            old = f"a set of {card_name(event.top or '')}s ({series(places)})"
            verb = "took" if event.kind == "take" else "kept"
            return f"{verb} {the_card(event.card)} in place of {old}", [(self.seat, event.slot or 0)]
        shown = [f"{a_card(effect.card)} ({place})" for effect, place in zip(effects, places, strict=False)]
        lost = f", and {the_card(event.top)} is discarded" if event.kind == "place" else ""
        penalty = self.rules.failed_set_penalty
        cost = f". It costs {counted(penalty, 'point')}" if penalty else ""
        return f"showed {series(shown)}. That is no set, so they stay{lost}{cost}", []


def _lines(rules: Rules, gone: list[Event]) -> Iterator[str]:
    """The columns and rows that some cards went in. Each has two cards or more."""
    while gone:
        first = {event.slot for event in gone[:2]}
        kind, line = next(
            (kind, line) for kind in ("column", "row") for line in rules.shapes[kind] if first <= {*line}
        )
        yield f"a {kind} of {card_name(gone[0].card or '')}s"
        gone = [event for event in gone if event.slot not in line]
