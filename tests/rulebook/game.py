"""A deal with prepared cards, played through the PettingZoo environment in the words of the game."""

from collections import Counter

import golf_env


def full_deck(rules):
    return list(Counter(dict(zip(rules.ranks, rules.copies(rules.players), strict=True))).elements())


class Game:
    """`hands` is "A 2 3 4 | 5 6 7 8"; `stock` is its top cards. The rest of the deck follows, in order."""

    def __init__(self, rules, hands, stock="", /, **options):
        self.env = golf_env.env(rules, players=hands.count("|") + 1, **options).unwrapped
        cards = f"{hands} {stock}".replace("|", " ").split()
        rest = Counter(full_deck(self.env.rules)) - Counter(cards)
        self.env.reset(seed=0, options={"deck": [*cards, *rest.elements()]})

    def play(self, moves):
        """Plays moves that commas or semicolons part. By custom, a semicolon is where the mover changes."""
        for move in filter(str.strip, moves.replace(";", ",").split(",")):
            self.env.step(self.env.action_of(move))
        return self

    def view(self, seat=None):
        return self.env.view(f"player_{self.mover if seat is None else seat}")

    def cards(self, seat, seen_by):
        """With ? for a card that is unknown, and - for a slot that is gone."""
        return " ".join(
            slot["card"] or "?-"[slot.get("gone", False)] for slot in self.view(seen_by)["hands"][seat]
        )

    def seen_by(self, seat):
        return [slot["seen_by"] for slot in self.view()["hands"][seat]]

    def slots(self, seat, flag):
        return [index for index, slot in enumerate(self.view()["hands"][seat]) if slot[flag]]

    def slots_for(self, verb):
        return [int(move.split()[1]) for move in self.legal if move.startswith(f"{verb} ")]

    @property
    def mover(self):
        return self.env.possible_agents.index(self.env.agent_selection)

    @property
    def phase(self):
        return self.view()["phase"]

    @property
    def pile(self):
        return " ".join(self.view()["discards"])

    @property
    def legal(self):
        return self.view()["legal"]

    @property
    def verbs(self):
        return {move.split()[0] for move in self.legal}

    @property
    def over(self):
        return all(self.env.terminations.values())

    @property
    def scores(self):
        return self.env.scores
