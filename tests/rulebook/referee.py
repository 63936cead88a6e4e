"""A match's first deal in plain Python, with lists and no bit masks: a second opinion on the engine."""

from dataclasses import dataclass, field

from rulebook.sums import brute_force_sum, deal_scores


@dataclass(eq=False)
class Card:
    rank: str
    seen_by: set = field(default_factory=set)


@dataclass(eq=False)
class Slot:
    card: Card | None
    """None once the slot is gone."""
    face_up: bool = False
    looked_at: bool = False
    replaced: bool = False


class Referee:
    def __init__(self, rules, deck):
        self.rules, self.seats = rules, range(rules.players)
        self.stock, self.pile = [Card(rank) for rank in deck], []
        self.shuffles, self.dealt = [list(self.stock)], []  # The cards of each stock, and all that left one.
        self.hands = [[Slot(self._from_stock()) for _ in range(rules.slots)] for _ in self.seats]
        self.drawn = self.closer = self.scores = self.power = self.target = self.given = None
        self.turns = self.stall = 0
        self.marked, self.met = [], set()  # `met` names the rare things that have happened.
        self.failed_sets = [0 for _ in self.seats]
        if rules.start_pile:
            self._discard(self._from_stock())
        for seat, hand in enumerate(self.hands):
            for index in rules.flip_slots:
                self._flip(hand[index])
            for index in rules.peek_slots:
                hand[index].looked_at = True
                hand[index].card.seen_by.add(seat)
        each = ["flip"] * rules.opening_flips + ["peek"] * rules.opening_peeks
        self.opening = [(seat, verb) for seat in self.seats for verb in each]
        self._go_on_opening()

    def locked(self, seat, index):
        hand, columns = self.hands[seat], self.rules.columns
        if self.rules.replace_once and hand[index].replaced and not hand[index].looked_at:
            return True
        return self.rules.column_locks and all(slot.face_up for slot in hand[index % columns :: columns])

    def legal(self):
        rules, hand, down = self.rules, self.hands[self.mover], self._face_down()
        match self.phase:
            case "opening":
                return _moves(self.opening[0][1], [index for index in down if not hand[index].looked_at])
            case "flip":
                spared = rules.after_discard == "must_flip_unless_last" and len(down) == 1
                may_skip = rules.after_discard == "may_flip" or spared
                return _moves("flip", down) | ({"skip"} if may_skip else set())
            case "peek":
                return _moves("peek", self._present(self.mover)) | {"skip"}
            case "target":
                safe = self.closer if rules.closer_immune else None
                return _moves("target", [n for n in self.seats[1:] if self._seat_on(n) != safe]) | {"skip"}
            case "call":
                return {"knock", "skip"}
            case "give":
                return _moves("give", self._present(self.mover))
            case "spy" | "get":
                return _moves(self.phase, self._present(self.target))
        unmarked = [index for index in self._present(self.mover) if hand[index] not in self.marked]
        free = [index for index in unmarked if not self.locked(self.mover, index)]
        marks = _moves("mark", unmarked if rules.exchange_sets and len(unmarked) >= 2 else [])
        if self.phase == "drawn":
            may_discard = rules.discard_drawn and not self.marked
            return _moves("place", free) | marks | ({"discard"} if may_discard else set())
        guarded = self.stall >= rules.players and self.closer is None
        takes = _moves("take", [index for index in free if not (guarded and hand[index].looked_at)])
        moves = takes | marks if self.pile else set()
        if self.marked:
            return moves
        moves |= _moves("flip", down if rules.flip_turn else [])
        if rules.stock == "pass" or free or rules.discard_drawn:
            moves.add(rules.stock)
        if rules.ends_by != "all_face_up" and self.closer is None and not rules.knock_after_turn:
            moves.add("knock")
        if rules.empty_turn:
            moves.add("skip")
        return moves or {"skip"}

    def play(self, move, rank):
        """`rank` is the card that the engine drew, which counts only once the stock has been reshuffled."""
        verb, _, number = move.partition(" ")
        owner = self.target if verb in ("spy", "get") else self.mover
        slot = self.hands[owner][int(number)] if number and verb != "target" else None
        stalls = self.rules.stall_guard and verb == "take" and slot.looked_at
        follows = None
        match verb:
            case "flip":
                self._flip(slot)
            case "peek" | "spy":
                slot.card.seen_by.add(self.mover)
                slot.looked_at |= self.phase == "opening"
            case "take" | "place":
                self._exchange(slot, self.pile.pop() if verb == "take" else self.drawn)
            case "draw":
                self.drawn, follows = self._from_stock(rank), "drawn"
                self.drawn.seen_by.add(self.mover)
            case "pass":
                self._discard(self._from_stock(rank))
            case "discard":
                follows = self._discard_drawn()
            case "mark":
                self.marked.append(slot)
                follows = self.phase
            case "target":
                self.target, follows = self._seat_on(int(number)), "spy" if self.power == "spy" else "give"
            case "give":
                self.given, follows = int(number), "get"
            case "get":
                own = self.hands[self.mover][self.given]
                own.card, slot.card = slot.card, own.card
                self.met.add("swap")
            case "skip" if self.phase == "turn" and self.rules.empty_turn:
                self.met.add("empty turn")
        self._clear(self.hands[self.mover])
        if self.phase == "opening":
            del self.opening[0]
            self._go_on_opening()
        elif follows:
            self.phase = follows
        elif self.phase == "call":
            self.met.add(f"{verb} in a call")
            self._end_turn(knocks=verb == "knock")
        else:
            self.stall = self.stall + 1 if stalls else 0
            self.marked, self.drawn, self.power, self.target, self.given = [], None, None, None, None
            if self.rules.knock_after_turn and self.closer is None and not self._has_finished():
                self.phase = "call"
            else:
                self._end_turn(knocks=verb == "knock")

    def view(self, seat):
        """The parts of a view that one deal decides, while it lasts."""
        holds = self.drawn is not None and seat == self.mover
        powers = {"power": self.power, "target": self.target, "given": self.given}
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
            "legal": self.legal() if seat == self.mover else set(),
            **(powers if self.power else {}),
            **({"failed_sets": self.failed_sets} if self.rules.failed_set_penalty else {}),
        }

    def grids(self):
        return [[slot.card and slot.card.rank for slot in hand] for hand in self.hands]

    def _slot(self, seat, owner, index):
        rules, slot = self.rules, self.hands[owner][index]
        seen_by = slot.card.seen_by if slot.card else set()
        return {
            "card": slot.card.rank if seat in seen_by else None,
            "face_up": slot.face_up,
            "looked_at": slot.looked_at,
            "locked": self.locked(owner, index),
            "public": len(seen_by) == rules.players,
            **({"gone": slot.card is None} if rules.clear_columns or rules.exchange_sets else {}),
            **({"seen_by": sorted(seen_by)} if rules.powers else {}),
            **({"marked": slot in self.marked} if rules.exchange_sets else {}),
        }

    def _present(self, seat):
        return [index for index, slot in enumerate(self.hands[seat]) if slot.card]

    def _face_down(self):
        return [index for index in self._present(self.mover) if not self.hands[self.mover][index].face_up]

    def _seat_on(self, places):
        return (self.mover + places) % self.rules.players

    def _flip(self, slot):
        slot.face_up = True
        slot.card.seen_by.update(self.seats)

    def _discard(self, card):
        card.seen_by.update(self.seats)
        self.pile.append(card)

    def _discard_drawn(self):
        """Returns the phase that follows, if any."""
        self._discard(self.drawn)
        self.power, self.drawn = self.rules.powers.get(self.drawn.rank), None
        if self.power:
            return "peek" if self.power == "peek" else "target"
        return "flip" if self.rules.after_discard != "nothing" and self._face_down() else None

    def _exchange(self, slot, card):
        if any(other.card.rank != slot.card.rank for other in self.marked):
            for shown in (slot, *self.marked):
                shown.card.seen_by.update(self.seats)
            self._discard(card)
            self.met.add("failed exchange")
            self.failed_sets[self.mover] += 1
            return
        self._discard(slot.card)
        self._remove(self.marked)
        self.met.add(f"set of {len(self.marked) + 1}")
        slot.card, slot.replaced, slot.face_up = card, True, False
        if self.rules.new_cards == "face_up":
            self._flip(slot)

    def _remove(self, slots):
        for slot in slots:
            self._discard(slot.card)
            slot.card, slot.face_up, slot.looked_at, slot.replaced = None, False, False, False

    def _clear(self, hand):
        while self.rules.clear_columns:
            columns = self._equal_lines(hand, "columns")
            self._remove([slot for line in columns for slot in line])
            rows = self._equal_lines(hand, "rows") if self.rules.clear_rows else []
            self._remove([slot for line in rows for slot in line])
            if not columns and not rows:
                return
            self.met.add("cleared in the opening" if self.phase == "opening" else "cleared in a turn")
            self.met.update(["row cleared"] * bool(rows), ["column and row cleared"] * bool(columns and rows))

    def _equal_lines(self, hand, kind):
        width = self.rules.columns
        lines = {
            "columns": [hand[first::width] for first in range(width)],
            "rows": [hand[first : first + width] for first in range(0, len(hand), width)],
        }
        left = ([slot for slot in line if slot.card] for line in lines[kind])
        return [
            line
            for line in left
            if len(line) > 1 and all(slot.face_up and slot.card.rank == line[0].card.rank for slot in line)
        ]

    def _sum(self, hand):
        """Rows are cleared from a copy, so that the table still shows the cards."""
        if self.rules.clear_rows:
            shown, pile = [Slot(slot.card, face_up=bool(slot.card)) for slot in hand], list(self.pile)
            self._clear(shown)
            self.met.update(["cleared at the showing"] * (self.pile != pile))
            hand, self.pile = shown, pile
        return brute_force_sum(self.rules, [slot.card and slot.card.rank for slot in hand])

    def _has_finished(self):
        return self.rules.ends_by != "knock" and not self._face_down()

    def _from_stock(self, rank=None):
        if not self.stock:
            self.stock, self.pile = [Card(card.rank) for card in self.pile[:-1]], self.pile[-1:]
            self.shuffles.append(list(self.stock))
            self.met.add("reshuffle")
        at = [card.rank for card in self.stock].index(rank) if len(self.shuffles) > 1 else 0
        self.dealt.append(self.stock.pop(at))
        return self.dealt[-1]

    def _go_on_opening(self):
        if self.opening:
            self.mover, self.phase = self.opening[0][0], "opening"
            return
        shown = [sum(self.rules.values[s.card.rank] for s in hand if s.face_up) for hand in self.hands]
        self.mover = shown.index(max(shown)) if self.rules.starter in ("closer", "highest") else 0
        self.phase = "turn"

    def _end_turn(self, knocks):
        rules = self.rules
        if self.closer is None and (knocks or self._has_finished()):
            self.closer = self.mover
        self.turns += 1
        self.phase, self.mover = "turn", self._seat_on(1)
        if self.closer is None:
            is_over = self.turns == rules.max_rounds * rules.players
        else:
            is_over = self.mover == self.closer or not rules.last_turn
        if is_over:
            sums = [self._sum(hand) for hand in self.hands]
            self.scores = deal_scores(rules, sums, self.closer, self.failed_sets)
            self.met.update(["sum that is 0"] * (rules.zero_at in sums))
            self.met.update(["tie with a penalty"] * bool(rules.tie_penalty and len(set(sums)) < len(sums)))
            if self.closer is not None and sums[self.closer] == min(sums) and sums.count(min(sums)) > 1:
                self.met.add(f"tie that is {rules.closer_ties}")


def _moves(verb, numbers):
    return {f"{verb} {number}" for number in numbers}
