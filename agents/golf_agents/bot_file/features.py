"""Layout 1 of the mover's observation, computed inside the ONNX file from the table's plain integers.

This mirrors `golf_env.observers.outlook` and `golf_env.observers.features`, and a test holds the two
equal. Comments give shapes in decisions (N), players (P), slots (S) and ranks (R); a number
that a decision has once is [N, 1].
"""

from typing import NamedTuple

import numpy as np

from golf_agents.bot_file.graph import Graph, Value, whole
from golf_env import Rules
from golf_env.observers import layout
from golf_env.observers.features import LUCK_SCALE, ODDS_SCALE
from golf_env.observers.raw import FIELDS, NONE, PHASES, further_fields
from golf_env.rules import score_table
from golf_env.rules.scoring import unit_of

FAR = 1e9
"""Added to a number, it keeps that out of a minimum."""


class Outlook(NamedTuple):
    """Of one hand."""

    value: Value  # [N, S], zero where unknown
    worth: Value  # [N, S]
    gain: Value  # [N, S]
    luck: Value  # [N, S]
    prospect: Value  # [N, S]
    rank_gain: Value  # [N, R]
    offer_gain: Value
    draw_gain: Value
    best_prospect: Value


class Features:
    def __init__(self, graph: Graph, rules: Rules, **inputs: Value) -> None:
        """`inputs` take the place of the file's own."""
        self.graph, self.rules, self.unit = graph, rules, unit_of(rules)
        self.ranks = np.arange(len(rules.ranks), dtype=np.float32)
        self.values = np.array([rules.values[rank] for rank in rules.ranks], np.float32)
        # The score table is flat, so that slot i holding rank r is at `bits[i] + r`, and masks add up.
        self.bits = (len(self.ranks) << np.arange(rules.slots)).astype(np.float32)
        self.sums = graph.constant(score_table(rules).ravel()).floats()
        self._read_inputs(inputs)
        self._count_cards()
        self._outlooks: dict[int, Outlook] = {}

    def observation(self) -> Value:
        own, following = self.survey(0), self.survey(1)
        seats = self._seats()
        opponents = seats.columns(1)
        seat_rows = [
            seats.pick(0, 1) * [1 / 3, *[1] * (layout.SEAT_SIZE - 1)],
            seats.pick(1, 1),
            seats.pick(-1, 1),
        ]
        deal = {**self._progress(opponents), **self._offer(own, following)}
        ranks = {"unseen": self.odds * ODDS_SCALE, "offer": self.offer}
        blocks = [
            self.row(deal, layout.DEAL),
            *seat_rows,
            opponents.mean(1),
            self.rows(self._own_slots(own, following), layout.OWN_SLOT).reshape(0, -1),
            self.rows(self._next_slots(following), layout.NEXT_SLOT).reshape(0, -1),
            self.rows(ranks, layout.RANK).reshape(0, -1),
            self.row(self._match(), layout.MATCH),
        ]
        return self.graph.join(blocks, 1)

    def _read_inputs(self, inputs: dict[str, Value]) -> None:
        """Turns the table so that the mover is seat 0."""
        graph, fields = self.graph, FIELDS | further_fields(self.rules)
        given = {name: inputs.get(name, Value(graph, name)).floats() for name in fields}
        self.given = {name: value if fields[name] else value.unsqueeze(1) for name, value in given.items()}
        players = graph.node("Shape", given["cards"]).pick(1, 0).floats()
        self.order = graph.node("Range", 0, players, 1)  # [P]
        self.players = self.given["seat"] * 0 + players
        self.seats = seats = graph.node("Mod", self.given["seat"] + self.order, players, fmod=1)
        self.is_closer = seats.equals(self.given["closer"])  # [N, P]
        for name, shape in fields.items():
            if shape[:1] == ("players",):
                self.given[name] = graph.node(
                    "GatherND", given[name], seats.unsqueeze(2).indices(), batch_dims=1
                )
        turn = self.order.unsqueeze(1).equals(seats.unsqueeze(1))  # [N, P, P], from a seat to its new number
        self.given["seen_by"] = self.given["seen_by"] @ turn.unsqueeze(1)

    def _count_cards(self) -> None:
        given, graph = self.given, self.graph
        self.known = given["cards"].at_least(0)  # [N, P, S]
        present = 1 - given["gone"]
        self.unknown, self.face_down, self.free = (
            present - each for each in (self.known, given["face_up"], given["locked"])
        )
        self.is_rank = given["cards"].unsqueeze(3).equals(self.ranks)  # [N, P, S, R]
        self.holds = (graph.constant(self.bits[None]) @ self.is_rank).pick(0, 2) + self.ranks  # [N, P, R]
        self.held = self.is_rank.sum(2)  # [N, P, R]
        copies = graph.constant([self.rules.copies(n) for n in range(self.rules.player_counts.stop)])
        self.deck = self.players.reshape(-1).look_up(copies)
        unseen = self.deck - given["discards"] - given["drawn"].equals(self.ranks) - self.held.sum(1)
        self.unseen = unseen.sum(1, keep=True)
        self.odds = unseen / self.unseen.floor(1)  # [N, R]
        self.mean = self.odds @ self.values[:, None]
        self.expected = self.holds.look_up(self.sums).sum(2) + self.unknown.sum(2) * self.mean  # [N, P]
        self.offer_rank = given["drawn"] + given["drawn"].equals(NONE) * (given["top"] - NONE)
        self.offer = self.offer_rank.equals(self.ranks)  # [N, R]
        self.has_offer = self.offer_rank.at_least(0)

    def hand(self, name: str, seat: int) -> Value:
        return self.given[name].pick(seat, 1)

    def of_slots(self, by_rank: Value, seat: int) -> Value:
        """From [N, R] to [N, S]: the entry for each slot's card, or zero."""
        return by_rank.take(self.hand("cards", seat).indices(), 1) * self.known.pick(seat, 1)

    def _of_offer(self, by_rank: Value) -> Value:
        return (by_rank * self.offer).sum(1, keep=True)

    def survey(self, seat: int) -> Outlook:
        if seat not in self._outlooks:
            self._outlooks[seat] = self._survey(seat)
        return self._outlooks[seat]

    def _survey(self, seat: int) -> Outlook:
        is_rank, known, free = (
            self.is_rank.pick(seat, 1),
            self.known.pick(seat, 1),
            self.free.pick(seat, 1),
        )
        without = self.holds.pick(seat, 1).unsqueeze(1) - is_rank * self.bits[:, None]
        cost = (without + self.bits[:, None]).look_up(self.sums) - without.look_up(self.sums)  # [N, S, R]
        worth = (cost * is_rank).sum(2) + (1 - known) * self.mean
        gain = (worth - (cost * self.offer.unsqueeze(1)).sum(2)) * free * self.has_offer
        rank_gain = ((worth - (1 - free) * FAR).max(1, keep=True) - self.values).relu()
        luck = prospect = worth * 0
        best_prospect = self.mean * 0
        if self.rules.combinations.exist:
            bonus = (cost - self.values) * (1 - is_rank)
            if self.rules.combinations.by_rank:  # One card alone may be a combination, but has no partner.
                bonus *= self.held.pick(seat, 1).cap(1).unsqueeze(1)
            lucks = bonus * self.odds.unsqueeze(1) * self.unknown.pick(seat, 1).unsqueeze(2)
            prospects = (
                ((worth.unsqueeze(2) - cost) * (1 - bonus.equals(0)) * free.unsqueeze(2)).max(1).relu()
            )
            luck = lucks.sum(2) + self.of_slots(lucks.sum(1), seat)
            prospect, best_prospect = self.of_slots(prospects, seat), prospects.max(1, keep=True)
            rank_gain = rank_gain.floor(prospects)
        value = (is_rank * self.values).sum(2)
        offer_gain, draw_gain = gain.max(1, keep=True).relu(), (rank_gain * self.odds).sum(1, keep=True)
        return Outlook(value, worth, gain, luck, prospect, rank_gain, offer_gain, draw_gain, best_prospect)

    def _offer_chances(self, own: Outlook) -> tuple[Value, Value]:
        """The luck and the prospect that the card on offer would have in each slot."""
        if not self.rules.combinations.exist:
            return own.luck, own.prospect
        free = self.free.pick(0, 1) * self.has_offer
        lacks = 1 - self.of_slots(self.offer, 0)
        placed = (self._of_offer(self.holds.pick(0, 1)) + lacks * self.bits).unsqueeze(2)  # [N, S, 1]
        elsewhere = lacks.unsqueeze(1) * (1 - np.eye(self.rules.slots, dtype=np.float32))  # [N, S, S]
        added = (placed + elsewhere * self.bits).look_up(self.sums) - placed.look_up(self.sums)
        bonus = (added - (self.offer @ self.values[:, None]).unsqueeze(2)) * elsewhere
        luck = (bonus * self.unknown.pick(0, 1).unsqueeze(1)).sum(2) * self._of_offer(self.odds)
        prospect = (
            ((own.worth.unsqueeze(1) - added) * (1 - bonus.equals(0)) * free.unsqueeze(1)).max(2).relu()
        )
        return luck * free, prospect * free

    def _progress(self, opponents: Value) -> dict[str, Value]:
        given, rounds = self.given, self.given["round"].relu()
        leads, face_down = (
            opponents.pick(layout.names(layout.SEAT).index(n), 2) for n in ("sum", "face_down")
        )
        return {
            **{name: given["phase"].equals(number) for number, name in enumerate(PHASES)},
            "to_move": self.players * 0 + 1,
            "last_turns": given["closer"].at_least(0),
            "round_known": given["round"].at_least(0),
            "early_round": rounds.cap(3) / 3,
            "round": rounds.cap(20) / 10,
            "round_limit": rounds / self.rules.max_rounds,
            "stall": given["stall"].cap(self.players) / self.players,
            "stall_next": given["stall"].equals(self.players - 1),
            "opponents": self.graph.node("Reciprocal", self.players - 1),
            "unseen": self.unseen / self.deck.sum(1, keep=True),
            "mean": self.mean * self.unit,
            "lead_over_best": leads.min(1, keep=True),
            "lead_over_worst": leads.max(1, keep=True),
            "fewest_face_down": face_down.min(1, keep=True),
        }

    def _offer(self, own: Outlook, following: Outlook) -> dict[str, Value]:
        return {
            "offer": self.has_offer,
            "offer_value": (self.offer @ self.values[:, None] - self.mean) * self.has_offer * self.unit,
            "offer_odds": self._of_offer(self.odds) * ODDS_SCALE,
            "offer_gain": own.offer_gain * self.unit,
            "offer_gift": following.offer_gain * self.unit,
            "offer_next_holds": self._of_offer(self.held.pick(1, 1)) / 2,
            "draw_gain": own.draw_gain * self.unit,
            "draw_gift": following.draw_gain * self.unit,
            "best_prospect": own.best_prospect * (self.unit / 3),
            "next_best_prospect": following.best_prospect * (self.unit / 3),
        }

    def _seats(self) -> Value:
        """[N, P, numbers]"""
        given = self.given
        unknown, face_down, secret = (
            self.unknown.sum(2),
            self.face_down.sum(2),
            1 - given["public"],
        )
        sums = self.expected * (self.unit / 2)
        seat = {
            "sum": sums - sums.columns(0, 1) * self.order.at_least(1),
            "unknown": unknown / 3,
            "kept": (secret * given["looked_at"] * (1 - given["replaced"])).sum(2) / 2,
            "drawn_in": (secret * given["replaced"]).sum(2) / 2,
            "face_down": face_down / 3,
            "one_left": face_down.equals(1),
            "unlocked": self.free.sum(2) / 3,
            "done": self.graph.node("CumSum", self.is_closer, whole(1).reshape(())),
            "declined": (given["declined"] * (self.values.max() - self.values)).max(2) * (self.unit / 2),
        }
        return self.rows(seat, layout.SEAT)

    def _own_slots(self, own: Outlook, following: Outlook) -> dict[str, Value]:
        known, odds = self.known.pick(0, 1), self.of_slots(self.odds, 0) * ODDS_SCALE
        offer_luck, offer_prospect = self._offer_chances(own)
        return {
            "known": known,
            "face_down": self.face_down.pick(0, 1),
            **{flag: self.hand(flag, 0) for flag in ("locked", "looked_at", "public")},
            "value": (own.value - self.mean) * known * self.unit,
            "worth": (own.worth - self.mean) * self.unit,
            "luck": own.luck * (self.unit * LUCK_SCALE),
            "odds": odds,
            "prospect": own.prospect * odds * (self.unit / 3),
            "gift": (self.of_slots(following.rank_gain, 0) + (1 - known) * following.draw_gain) * self.unit,
            "next_holds": self.of_slots(self.held.pick(1, 1), 0) / 2,
            "equals_offer": self.of_slots(self.offer, 0),
            "gain": own.gain * self.unit,
            "offer_luck": offer_luck * (self.unit * LUCK_SCALE),
            "offer_prospect": offer_prospect * self._of_offer(self.odds) * (ODDS_SCALE * self.unit / 3),
        }

    def _next_slots(self, following: Outlook) -> dict[str, Value]:
        known = self.known.pick(1, 1)
        return {
            "known": known,
            "locked": self.hand("locked", 1),
            "value": (following.value - self.mean) * known * self.unit,
            "gain": following.gain * self.unit,
        }

    def _match(self) -> dict[str, Value]:
        totals = self.given["totals"]
        leads = (totals.columns(1) - totals.columns(0, 1)) * (self.unit / 10)
        return {
            "lead": self.graph.node("Tanh", leads.mean(1, keep=True)),
            "lead_over_best": self.graph.node("Tanh", leads.min(1, keep=True)),
            "deals_left": self.given["deals_left"].cap(20) / 10,
        }

    def padded(self, rows: Value, length: int, axis: int = 1) -> Value:
        """Lengthens the axis before the last with rows of zeros."""
        present = self.graph.node("Shape", rows).pick(axis, 0).floats()
        return (
            self.graph.node("Range", 0, present, 1).equals(np.arange(length, dtype=np.float32)[:, None])
            @ rows
        )

    def row(self, numbers: dict[str, Value], row: np.dtype[np.void]) -> Value:
        return self.graph.join([numbers[name] for name in layout.names(row)], 1)

    def rows(self, numbers: dict[str, Value], row: np.dtype[np.void]) -> Value:
        return self.graph.join([numbers[name].unsqueeze(2) for name in layout.names(row)], 2)
