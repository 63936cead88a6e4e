"""A two-player deal of six-card Golf in the terminal, as an app might have it. It knows nothing of golf-env.

You are seat 0. `play` gets the other seat's moves from any function that takes a view.
"""

import random

VALUES = {"A": 1, "2": -2, **{str(number): number for number in range(3, 11)}, "J": 10, "Q": 10, "K": 0}
YOU, BOT = 0, 1


class Deal:
    def __init__(self):
        self.stock = random.sample([rank + suit for rank in VALUES for suit in "shdc"], 52)
        self.hands = [[{"card": self.stock.pop(), "face_up": False} for _ in range(6)] for _ in (YOU, BOT)]
        self.discards = [self.stock.pop()]
        self.seat, self.drawn, self.closer = YOU, None, None

    def view(self):
        """All that the bot needs. It drops the face-down ranks, so the app need not hide them."""
        fields = ("seat", "hands", "discards", "drawn", "closer")
        return {"rules": "classic6", **{field: getattr(self, field) for field in fields}}

    def legal(self):
        if self.drawn:
            return [*(f"place {slot}" for slot in range(6)), "discard"]
        if len(face_down := self.face_down()) > 4:
            return [f"flip {slot}" for slot in face_down]
        return [*(f"take {slot}" for slot in range(6)), "draw"]

    def face_down(self):
        return [index for index, slot in enumerate(self.hands[self.seat]) if not slot["face_up"]]

    def make(self, move):
        verb, _, number = move.partition(" ")
        slot = self.hands[self.seat][int(number)] if number else None
        if verb == "draw":
            if not self.stock:
                self.stock = random.sample(self.discards[:-1], len(self.discards) - 1)
                del self.discards[:-1]
            self.drawn = self.stock.pop()
        elif verb == "discard":
            self.discards.append(self.drawn)
            self.end_turn()
        elif verb == "flip":
            slot["face_up"] = True
            if len(self.face_down()) == 4:
                self.end_turn()
        else:
            card = self.drawn or self.discards.pop()
            self.discards.append(slot["card"])
            slot.update(card=card, face_up=True)
            self.end_turn()

    def end_turn(self):
        if self.closer is None and not self.face_down():
            self.closer = self.seat
        self.seat, self.drawn = 1 - self.seat, None

    def is_over(self):
        return self.seat == self.closer

    def points(self, seat):
        ranks = [slot["card"][:-1] for slot in self.hands[seat]]
        columns = zip(ranks[:3], ranks[3:], strict=True)
        return sum(VALUES[upper] + VALUES[lower] for upper, lower in columns if upper != lower)

    def show(self):
        print(f"\n{'You':<24}Bot")
        cards = [[s["card"] if s["face_up"] or self.is_over() else "##" for s in hand] for hand in self.hands]
        for row in (range(3), range(3, 6)):
            print("   ".join("".join(f"{slot}:{hand[slot]:<5}" for slot in row) for hand in cards))
        print(f"Pile: {self.discards[-1]}" + (f"   You drew: {self.drawn}" if self.drawn else ""))


def play(ask_bot):
    deal = Deal()
    while not deal.is_over():
        if deal.seat == BOT:
            move = ask_bot(deal.view())
            print(f"Bot: {move}")
        else:
            deal.show()
            while (move := input(f"{', '.join(deal.legal())}? ").strip()) not in deal.legal():
                pass
        deal.make(move)
    deal.show()
    print(f"You score {deal.points(YOU)}, the bot {deal.points(BOT)}. The lower score wins.")
