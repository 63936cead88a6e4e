"""What a view's `history` adds to its cards: who replaced and declined what, and what is in the stock."""

from collections.abc import Sequence
from dataclasses import dataclass

from golf_env import Rules, ViewError
from golf_env.engine.structs import NONE
from golf_env.views.schema import PastMove
from golf_env.views.spelling import moves_in_view, ranks_in
from golf_env.views.writing import Move


@dataclass(slots=True)
class Marks:
    """A hand's masks of slots, and `declined`, its mask of ranks."""

    face_up: int = 0
    public: int = 0
    looked_at: int = 0
    locked: int = 0
    replaced: int = 0
    declined: int = 0

    def as_row(self) -> tuple[int, ...]:
        return self.face_up, self.public, self.looked_at, self.locked, self.replaced, self.declined


class History:
    """The deal replayed without its hidden cards, up to the decision of `seat` with `top` on the pile."""

    def __init__(self, rules: Rules, players: int, past: Sequence[PastMove], seat: int, top: int) -> None:
        self._rules = rules
        peeks = sum(1 << slot for slot in rules.peek_slots)
        self.hands = [Marks(looked_at=peeks) for _ in range(players)]
        self.closer, self.stall = NONE, 0
        self.discarder = NONE
        """The seat whose `discard` is the latest move."""
        self._restocked = [0] * len(rules.ranks)
        self._from_restock: set[tuple[int, int]] = set()
        self._stock = sum(rules.copies(players)) - players * rules.slots - rules.start_pile

        self._tops = [*ranks_in("history[{}].top", [move.get("top") for move in past], rules), top]
        self._seats = [*(move["seat"] for move in past), seat]
        self._parts = moves_in_view("history[{}].move", [move["move"] for move in past], rules.slots)
        if (last := max(self._seats)) >= players:
            raise ViewError(f"history[{self._seats.index(last)}].seat: there are only {players} hands")
        self.starter, self.pile = self._seats[0], self._tops[:1] * rules.start_pile
        self.round = self._replay(players * (rules.opening_flips + rules.opening_peeks)) // players

    def moves(self) -> list[Move]:
        return list(map(Move, self._seats, (parts.action for parts in self._parts), self._tops))

    def restocked(self, cards: Sequence[Sequence[int]]) -> list[int]:
        """By rank, the cards shuffled into the stock and not shown since. `cards` is by seat and slot."""
        counts = self._restocked.copy()
        for seat, slot in self._from_restock:
            if (rank := cards[seat][slot.bit_length() - 1]) != NONE:
                counts[rank] -= 1
        return [max(count, 0) for count in counts]

    def _replay(self, opening_moves: int) -> int:
        """Returns how many turns are complete."""
        seats, tops, turns, last_verb = self._seats, self._tops, 0, ""
        for index, (_, verb, slot) in enumerate(self._parts):
            seat = seats[index]
            if verb == "place" and last_verb != "draw":  # The second step of a two-step take.
                verb = "take"
            self._play(seat, verb, slot, tops[index], tops[index + 1])
            if index >= opening_moves and seats[index + 1] != seat:
                turns += 1
                self.stall = self.stall + 1 if verb == "take" and slot & self.hands[seat].looked_at else 0
            last_verb = verb
        self.discarder = seats[-2] if last_verb == "discard" else NONE
        return turns

    def _play(self, seat: int, verb: str, slot: int, top: int, next_top: int) -> None:
        hand = self.hands[seat]
        if verb in ("draw", "pass"):
            hand.declined |= 0 if top == NONE else 1 << top
            self._take_from_stock()
        if verb in ("discard", "pass"):
            self._show(next_top)
            self.pile.append(next_top)
        elif verb in ("take", "place"):
            self._replace(seat, slot, verb == "take", next_top)
        elif verb == "flip":
            hand.face_up |= slot
            hand.public |= slot
        elif verb == "peek":
            hand.looked_at |= slot
        elif verb == "knock" and self.closer == NONE:
            self.closer = seat

    def _replace(self, seat: int, slot: int, from_pile: bool, old: int) -> None:
        hand, face_up = self.hands[seat], self._rules.new_cards == "face_up"
        hand.replaced |= slot
        hand.face_up = hand.face_up | slot if face_up else hand.face_up & ~slot
        hand.public = hand.public | slot if face_up or from_pile else hand.public & ~slot
        # A history does not name a card that was placed face up. It turns up here, or in the hands.
        if (seat, slot) in self._from_restock:
            self._from_restock.remove((seat, slot))
            self._show(old)
        if from_pile:
            del self.pile[-1:]
        elif face_up:
            self._from_restock.add((seat, slot))
        self.pile.append(old)

    def _take_from_stock(self) -> None:
        if self._stock <= 0:
            buried, self.pile = self.pile[:-1], self.pile[-1:]
            self._stock = len(buried)
            self._restocked = [buried.count(rank) for rank in range(len(self._restocked))]
            self._from_restock.clear()
        self._stock -= 1

    def _show(self, rank: int) -> None:
        if rank != NONE:
            self._restocked[rank] -= 1
