"""Layout 2 inside the ONNX file. It mirrors `golf_env.observers.extended` and `hidden`; see `features`."""

import numpy as np

from golf_agents.bot_file.features import FAR, Features
from golf_agents.bot_file.further import Further
from golf_agents.bot_file.graph import Value
from golf_env.moves import TARGETS
from golf_env.observers import layout
from golf_env.observers.extended import MOST_DEALS_LEFT
from golf_env.observers.raw import PHASES, POWERS


def extended_observation(features: Features) -> Value:
    blocks = [
        features.observation(),
        features.row({**_ending(features), **_standing(features)}, layout.ENDING),
        features.rows(_columns(features), layout.COLUMN_SLOT).reshape(0, -1),
    ]
    if features.rules.powers or features.rules.exchange_sets:
        blocks += Hidden(features).blocks()
    if features.rules.is_further:
        blocks += Further(features, _in_match(features)).blocks()
    return features.graph.join(blocks, 1)


def _in_match(features: Features) -> Value:
    totals = features.given["totals"]
    return ((totals * totals).sum(1, keep=True) + features.given["deals_left"]).cap(1)


def _root(number: Value) -> Value:
    return number.graph.node("Sqrt", number)


def _squash(number: Value) -> Value:
    return number / _root(number * number + 1)


def _ending(features: Features) -> dict[str, Value]:
    rules, unit, sums, unknown = features.rules, features.unit, features.expected, features.unknown.sum(2)
    own, theirs = sums.columns(0, 1), sums.columns(1)
    best, highest = theirs.min(1, keep=True), sums.max(1, keep=True)
    others = theirs.mean(1, keep=True) * float(rules.others_score_hand or rules.scoring != "knocker")
    spared = best / (features.players - 1) * float(rules.zero_for == "lowest")
    if_lowest, otherwise = own * float(rules.zero_for == "nobody"), own
    if rules.scoring == "knocker":
        if_lowest, otherwise = own - highest, highest.floor(0 - highest)
    otherwise = (
        otherwise
        + otherwise.relu() * float(rules.closer_doubled)
        + (rules.closer_penalty - rules.closing_bonus)
    )
    right = _squash((others - if_lowest + (rules.closer_bonus + rules.closing_bonus)) * (unit / 8)) * 4
    wrong = _squash((others - spared - otherwise) * (unit / 8)) * 4
    doubt = unknown.columns(0, 1) + unknown.columns(1).mean(1, keep=True) + 1
    chance = _squash((best - own) * unit / _root(doubt)) * 0.5 + 0.5
    return {
        "lowest_chance": chance,
        "if_lowest": right,
        "if_not_lowest": wrong,
        "closing_margin": chance * right + (1 - chance) * wrong,
        "behind_closer": _squash(((own - sums) * features.is_closer).sum(1, keep=True) * (unit / 2)),
    }


def _standing(features: Features) -> dict[str, Value]:
    rules, totals, left = features.rules, features.given["totals"], features.given["deals_left"]
    in_match = _in_match(features)
    urgency, per_limit = in_match / _root(left.cap(MOST_DEALS_LEFT) + 1), 1 / (rules.points_limit or np.inf)
    final = totals + features.expected * float(rules.others_score_hand or rules.scoring != "knocker")

    def standing(points: Value) -> Value:
        lead = points.columns(1).min(1, keep=True) - points.columns(0, 1)
        return _squash(lead * urgency * (features.unit / 3))

    return {
        "urgency": urgency,
        "standing": standing(totals),
        "final_standing": standing(final),
        "own_limit": _squash(totals.columns(0, 1) * per_limit),
        "nearest_limit": _squash(totals.columns(1).max(1, keep=True) * per_limit),
    }


def _columns(features: Features) -> dict[str, Value]:
    rules, graph, down = features.rules, features.graph, features.face_down.pick(0, 1)
    column = np.arange(rules.slots) % rules.columns
    others = graph.constant(
        (column == column[:, None]).astype(np.float32) - np.eye(rules.slots, dtype=np.float32)
    )
    is_rank, offered = features.is_rank.pick(0, 1), features.of_slots(features.offer, 0)
    may_close = (1 - features.given["closer"].at_least(0)) * float(rules.ends_by != "knock")
    completes = ((offered * features.hand("face_up", 0)) @ others).equals(rules.rows - 1)
    clears = features.free.pick(0, 1) * float(rules.clear_columns and rules.new_cards == "face_up")
    return {
        "gone": features.hand("gone", 0),
        "closes": down * down.sum(1, keep=True).equals(1) * may_close,
        "partners": ((others @ is_rank) * is_rank).sum(2) / 2,
        "offer_partners": (offered @ others) / 2,
        "clear_gain": completes * clears * features.survey(0).gain * features.unit,
    }


class Hidden:
    def __init__(self, features: Features) -> None:
        self.features, self.given, self.unit = features, features.given, features.unit
        self.value = (features.is_rank * features.values).sum(3) + (
            1 - features.known
        ) * features.mean.unsqueeze(2)
        self.least = (self.value + self.given["gone"] * FAR).min(2)  # [N, P]
        self.worst = (self.value - self.given["gone"] * FAR).pick(0, 1).max(1, keep=True)
        is_target = features.seats.equals(self.given["target"])
        self.is_other = is_target + features.order.equals(1) * self.given["target"].equals(-1)  # [N, P]
        is_owner = features.order.unsqueeze(1).equals(features.order).unsqueeze(1)  # [P, 1, P]
        self.owner_knows = (self.given["seen_by"] * is_owner).sum(3)  # [N, P, S]
        self.look = (features.odds * (0 - features.mean + features.values).relu()).sum(
            1, keep=True
        ) * self.unit

    def blocks(self) -> list[Value]:
        features, secrets, targets = self.features, self.secrets(), self.targets()
        best = {
            name: rows[name].max(1, keep=True).relu()
            for name, rows in (("set_gain", secrets), ("swap_gain", targets))
        }
        return [
            features.row(self.power() | best, layout.POWER),
            features.rows(secrets, layout.SECRET_SLOT).reshape(0, -1),
            features.rows(self.theirs(), layout.THEIR_SLOT).reshape(0, -1),
            features.padded(features.rows(targets, layout.TARGET), TARGETS).reshape(0, -1),
        ]

    def power(self) -> dict[str, Value]:
        features, given, rules = self.features, self.given, self.features.rules
        held = given["drawn"].equals(features.ranks)
        return {
            **{name: given["phase"].equals(number) for number, name in enumerate(PHASES)},
            **{
                f"holds_{power}": (held * [rules.powers.get(rank) == power for rank in rules.ranks]).sum(
                    1, keep=True
                )
                for power in POWERS
            },
            "marking": given["marked"].max(1, keep=True),
            "swapping": given["power"].equals(POWERS.index("swap")),
            "look_gain": self.look * features.unknown.pick(0, 1).max(1, keep=True),
        }

    def secrets(self) -> dict[str, Value]:
        features, marked = self.features, self.given["marked"]
        equal = features.of_slots(features.held.pick(0, 1), 0)
        marked_equal = features.of_slots((features.is_rank.pick(0, 1) * marked.unsqueeze(2)).sum(1), 0)
        fits = features.known.pick(0, 1) * marked_equal.equals(marked.sum(1, keep=True)) * (1 - marked)
        fits, value = fits * float(features.rules.exchange_sets), self.value.pick(0, 1)
        gain = value * equal - features.offer @ features.values[:, None]
        their_best = (self.least * self.is_other).sum(1, keep=True)
        watchers = self.given["seen_by"].pick(0, 1).sum(2) - self.owner_knows.pick(0, 1)
        return {
            "marked": marked,
            "exposed": watchers / (features.players - 1),
            "look_gain": self.look * features.unknown.pick(0, 1),
            "give_gain": (value - their_best) * self.unit * (1 - features.hand("gone", 0)),
            "fits": fits,
            "twins": (equal - marked_equal - 1) * fits,
            "set_gain": gain * self.unit * fits * features.has_offer * equal.at_least(2),
        }

    def theirs(self) -> dict[str, Value]:
        def of_other(by_seat: Value) -> Value:
            return (by_seat * self.is_other.unsqueeze(2)).sum(1)

        features, slots = self.features, np.arange(self.features.rules.slots, dtype=np.float32)
        given = (self.value.pick(0, 1) * self.given["given"].equals(slots)).sum(1, keep=True)
        given += self.worst * self.given["given"].equals(-1)
        value, present = of_other(self.value), 1 - of_other(self.given["gone"])
        return {
            "present": present,
            "known": of_other(features.known),
            "owner_knows": of_other(self.owner_knows),
            "value": (value - features.mean) * self.unit,
            "get_gain": (given - value) * self.unit * present,
        }

    def targets(self) -> dict[str, Value]:
        features = self.features
        is_immune = features.is_closer * float(features.rules.closer_immune)
        by_seat = {
            "seated": features.is_closer * 0 + 1,
            "closer": features.is_closer,
            "lead": (features.expected - features.expected.columns(0, 1)) * (self.unit / 2),
            "unknown": features.unknown.sum(2) / 3,
            "kept": (self.owner_knows * features.unknown).sum(2) / 3,
            "swap_gain": (self.worst - self.least) * self.unit * (1 - is_immune),
        }
        return {name: numbers.columns(1) for name, numbers in by_seat.items()}
