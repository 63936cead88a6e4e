"""One deal in plain Python, with lists of cards and no bit masks: a second opinion on the engine."""

from dataclasses import dataclass, field

from rulebook.sums import brute_force_sum


@dataclass(eq=False)
class Card:
    rank: str
    seen_by: set = field(default_factory=set)


@dataclass
class Slot:
    card: Card
    face_up: bool = False
    looked_at: bool = False
    replaced: bool = False


class Referee:
    def __init__(self, rules, deck):
        self.rules, self.seats = rules, range(rules.players)
        self.deck = [Card(rank) for rank in deck]
        self.stock, self.pile = list(self.deck), []
        self.hands = [[Slot(self.stock.pop(0)) for _ in range(rules.slots)] for _ in self.seats]
        self.drawn = self.closer = self.scores = None
        self.mover = self.turns = self.stall = 0
        self.reshuffled = self.hit_limit = False
        if rules.start_pile:
            self._discard(self.stock.pop(0))
        for seat in self.seats:
            for slot in rules.peek_slots:
                self._peek(seat, self.hands[seat][slot])
        each = ["flip"] * rules.opening_flips + ["peek"] * rules.opening_peeks
        self.opening = [(seat, verb) for seat in self.seats for verb in each]
        self.phase = "opening" if self.opening else "turn"

    def locked(self, seat, index):
        hand, columns = self.hands[seat], self.rules.columns
        if self.rules.replace_once and hand[index].replaced and not hand[index].looked_at:
            return True
        return self.rules.column_locks and all(slot.face_up for slot in hand[index % columns :: columns])

    def legal(self):
        rules, hand = self.rules, self.hands[self.mover]
        down = [index for index, slot in enumerate(hand) if not slot.face_up]
        free = [index for index in range(rules.slots) if not self.locked(self.mover, index)]
        if self.phase == "opening":
            return {f"{self.opening[0][1]} {index}" for index in down if not hand[index].looked_at}
        if self.phase == "drawn":
            return {f"place {index}" for index in free} | ({"discard"} if rules.discard_drawn else set())
        if self.phase == "flip":
            spared = rules.after_discard == "must_flip_unless_last" and len(down) == 1
            may_skip = rules.after_discard == "may_flip" or spared
            return {f"flip {index}" for index in down} | ({"skip"} if may_skip else set())
        guarded = self.stall >= rules.players and self.closer is None
        moves = {f"take {index}" for index in free if self.pile and not (guarded and hand[index].looked_at)}
        moves |= {f"flip {index}" for index in down if rules.flip_turn}
        if rules.stock == "pass" or free or rules.discard_drawn:
            moves.add(rules.stock)
        if rules.ends_by != "all_face_up" and self.closer is None:
            moves.add("knock")
        return moves or {"skip"}

    def play(self, move, dealt):
        """`dealt` is the rank that the engine gave, which counts only once the stock has been reshuffled."""
        verb, _, index = move.partition(" ")
        hand = self.hands[self.mover]
        slot = hand[int(index)] if index else None
        if verb == "flip":
            slot.face_up = True
            slot.card.seen_by.update(self.seats)
        elif verb == "peek":
            self._peek(self.mover, slot)
        elif verb in ("take", "place"):
            self._replace(slot, self.pile.pop() if verb == "take" else self.drawn)
        elif verb == "draw":
            self.drawn = self._from_stock(dealt)
            self.drawn.seen_by.add(self.mover)
        elif verb in ("discard", "pass"):
            self._discard(self.drawn if verb == "discard" else self._from_stock(dealt))

        if self.phase == "opening":
            del self.opening[0]
            self.mover, self.phase = (self.opening[0][0], "opening") if self.opening else (0, "turn")
        elif verb == "draw":
            self.phase = "drawn"
        elif verb == "discard" and self.rules.after_discard != "nothing" and not all(s.face_up for s in hand):
            self.phase, self.drawn = "flip", None
        else:
            self._end_turn(verb, slot)

    def view(self, seat):
        """The parts of a view that one deal decides, while it lasts."""
        holds = self.drawn is not None and seat == self.mover
        return {
            "phase": self.phase,
            "hands": [
                [self._slot(seat, owner, at) for at in range(self.rules.slots)] for owner in self.seats
            ],
            "discards": [card.rank for card in self.pile],
            "stock": len(self.stock),
            "drawn": self.drawn.rank if holds else None,
            "closer": self.closer,
            "round": self.turns // self.rules.players,
            "stall": self.stall,
        }

    def _slot(self, seat, owner, index):
        slot = self.hands[owner][index]
        return {
            "card": slot.card.rank if seat in slot.card.seen_by else None,
            "face_up": slot.face_up,
            "looked_at": slot.looked_at,
            "locked": self.locked(owner, index),
            "public": len(slot.card.seen_by) == self.rules.players,
        }

    def _peek(self, seat, slot):
        slot.looked_at = True
        slot.card.seen_by.add(seat)

    def _discard(self, card):
        card.seen_by.update(self.seats)
        self.pile.append(card)

    def _replace(self, slot, card):
        self._discard(slot.card)
        slot.card, slot.replaced, slot.face_up = card, True, self.rules.new_cards == "face_up"
        if slot.face_up:
            card.seen_by.update(self.seats)

    def _from_stock(self, dealt):
        if not self.stock:
            self.stock, self.pile = [Card(card.rank) for card in self.pile[:-1]], self.pile[-1:]
            self.reshuffled = True
        return self.stock.pop([card.rank for card in self.stock].index(dealt) if self.reshuffled else 0)

    def _end_turn(self, verb, slot):
        rules = self.rules
        self.stall = self.stall + 1 if rules.stall_guard and verb == "take" and slot.looked_at else 0
        finished = rules.ends_by != "knock" and all(slot.face_up for slot in self.hands[self.mover])
        if self.closer is None and (verb == "knock" or finished):
            self.closer = self.mover
        self.turns += 1
        self.phase, self.drawn, self.mover = "turn", None, self.turns % rules.players
        if self.closer is None:
            self.hit_limit = self.turns == rules.max_rounds * rules.players
        if self.hit_limit or self.mover == self.closer or (self.closer is not None and not rules.last_turn):
            self._score()

    def _score(self):
        rules = self.rules
        sums = [brute_force_sum(rules, [slot.card.rank for slot in hand]) for hand in self.hands]
        knocker_scores = rules.scoring == "knocker"
        self.scores = [0 if knocker_scores and not rules.others_score_hand else own for own in sums]
        if self.closer is None:
            return
        own, others = sums[self.closer], sums[: self.closer] + sums[self.closer + 1 :]
        if own <= min(others):
            points = (own - max(others) if knocker_scores else own) - rules.closer_bonus
        else:
            points = abs(max(sums)) if knocker_scores else own
            points += rules.closer_penalty + (max(points, 0) if rules.closer_doubled else 0)
        self.scores[self.closer] = points
