"""What a view's `history` adds to its cards: who replaced and declined what, and what is in the stock."""

from collections.abc import Sequence
from dataclasses import dataclass

from golf_agents.reading.form import PastMove
from golf_agents.reading.spelling import move_in, rank_in
from golf_env import Rules, ViewError
from golf_env.engine.records import NONE, Verb
from golf_env.views import Move


@dataclass(slots=True)
class Marks:
    """A hand's masks of slots, and `declined`, its mask of ranks."""

    face_up: int = 0
    public: int = 0
    looked_at: int = 0
    locked: int = 0
    replaced: int = 0
    declined: int = 0


class History:
    """The deal replayed without its hidden cards, up to the decision of `seat` with `top` on the pile."""

    def __init__(self, rules: Rules, players: int, past: Sequence[PastMove], seat: int, top: int) -> None:
        self._rules = rules
        self.hands = [Marks(looked_at=sum(1 << slot for slot in rules.peek_slots)) for _ in range(players)]
        self.moves: list[Move] = []
        self.closer, self.stall = NONE, 0
        self.holder = self.discarder = NONE
        """The seat whose last move, the latest of all, was `draw`; the same for `discard`."""
        self._restocked = [0] * len(rules.ranks)
        self._from_restock: set[tuple[int, int]] = set()
        self._stock = sum(rules.copies(players)) - players * rules.slots - rules.start_pile

        tops = [rank_in(f"history[{index}].top", move.top, rules) for index, move in enumerate(past)] + [top]
        seats = [move.seat for move in past] + [seat]
        self.starter, self.pile = seats[0], [tops[0]] * rules.start_pile
        opening, turns = players * (rules.opening_flips + rules.opening_peeks), 0
        for index, move in enumerate(past):
            if move.seat >= players:
                raise ViewError(f"history[{index}].seat: there are only {players} hands")
            action, verb, slot = move_in(f"history[{index}].move", move.move, rules.slots)
            self.moves.append(Move(move.seat, action, tops[index]))
            if verb == Verb.PLACE and self.holder != move.seat:  # The second step of a two-step take.
                verb = Verb.TAKE
            self._play(move.seat, verb, slot, tops[index], tops[index + 1])
            if index >= opening and seats[index + 1] != move.seat:
                turns += 1
                stalls = rules.stall_guard and verb == Verb.TAKE and slot & self.hands[move.seat].looked_at
                self.stall = self.stall + 1 if stalls else 0
        self.round = turns // players

    def restocked(self, cards: Sequence[Sequence[int]]) -> list[int]:
        """By rank, the cards shuffled into the stock and not shown since. `cards` is by seat and slot."""
        counts = self._restocked.copy()
        for seat, slot in self._from_restock:
            if (rank := cards[seat][slot.bit_length() - 1]) != NONE:
                counts[rank] -= 1
        return [max(count, 0) for count in counts]

    def _play(self, seat: int, verb: Verb, slot: int, top: int, next_top: int) -> None:
        hand = self.hands[seat]
        self.holder = seat if verb == Verb.DRAW else NONE
        self.discarder = seat if verb == Verb.DISCARD else NONE
        if verb in (Verb.DRAW, Verb.PASS):
            hand.declined |= 0 if top == NONE else 1 << top
            self._take_from_stock()
        if verb in (Verb.DISCARD, Verb.PASS):
            self._show(next_top)
            self.pile.append(next_top)
        elif verb in (Verb.TAKE, Verb.PLACE):
            self._replace(seat, slot, verb == Verb.TAKE, next_top)
        elif verb == Verb.FLIP:
            hand.face_up |= slot
            hand.public |= slot
        elif verb == Verb.PEEK:
            hand.looked_at |= slot
        elif verb == Verb.KNOCK and self.closer == NONE:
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
