"""Layout 2's last blocks inside the ONNX file. It mirrors `golf_env.observers.further`; see `features`."""

import numpy as np

from golf_agents.bot_file.features import Features
from golf_agents.bot_file.graph import Value
from golf_env.observers import layout
from golf_env.observers.further import MOST
from golf_env.observers.raw import PHASES


class Further:
    """`in_match` is 1 where a deal is not a lone one."""

    def __init__(self, features: Features, in_match: Value) -> None:
        self.features, self.rules, self.given = features, features.rules, features.given
        self.in_match, self.unknown = in_match, features.unknown.pick(0, 1)
        self.penalties = self.given.get("failed_sets", self.given["totals"]) * self.rules.failed_set_penalty
        self.sum = features.expected.columns(0, 1)
        self.now = self._windfall(self.sum) * self.unknown.sum(1, keep=True).equals(0)

    def blocks(self) -> list[Value]:
        features, phase = self.features, self.given["phase"]
        deal = {
            "call": phase.equals(PHASES.index("call")),
            "empty_turn": phase.equals(PHASES.index("turn")) * self.rules.empty_turn,
            "own_failed": self._capped(self.penalties.columns(0, 1)),
            "others_failed": self._capped(self.penalties.columns(1).mean(1, keep=True)),
            "windfall": self._capped(self.now),
        }
        slots = features.rows(self.lines() | self._risks(), layout.FURTHER_SLOT)
        return [features.row(deal, layout.FURTHER), slots.reshape(0, -1)]

    def lines(self) -> dict[str, Value]:
        features, rules, slots = self.features, self.rules, np.arange(self.rules.slots)
        in_row, in_column = (
            features.graph.constant((line == line[:, None]) - np.eye(rules.slots, dtype=np.float32))
            for line in np.divmod(slots, rules.columns)
        )
        present, is_rank = 1 - features.hand("gone", 0), features.is_rank.pick(0, 1)
        offered, row, column = features.of_slots(features.offer, 0), present @ in_row, present @ in_column
        fills_row, fills_column = (
            (offered @ line).equals(others) * others.at_least(1)
            for line, others in ((in_row, row), (in_column, column))
        )
        cards = fills_column * (column + 1) * (1 - column.equals(rules.rows - 1))
        cards += (1 - fills_column) * fills_row * (row + 1)
        saving = cards * (features.offer @ features.values[:, None]) * rules.clear_rows
        is_exact = (self.unknown.sum(1, keep=True) - self.unknown).equals(0)
        gain = saving - self.now + self._windfall(self.sum - features.survey(0).gain - saving) * is_exact
        may_lie = features.free.pick(0, 1) * (1 - offered) * (1 - self.given["marked"].max(1, keep=True))
        return {
            "row_length": (row + present) / rules.columns,
            "column_length": (column + present) / rules.rows,
            "partners": ((in_row @ is_rank) * is_rank).sum(2) / 2,
            "offer_partners": (offered @ in_row) / 2,
            "gain": self._capped(gain * may_lie * features.has_offer),
        }

    def _risks(self) -> dict[str, Value]:
        features, marked = self.features, self.given["marked"]
        risk, marks = min(self.rules.failed_set_penalty * features.unit, MOST), marked.sum(1, keep=True)
        marked_equal = features.of_slots((features.is_rank.pick(0, 1) * marked.unsqueeze(2)).sum(1), 0)
        fits = features.known.pick(0, 1) * marked_equal.equals(marks) * (1 - marked)
        has_twin = (features.of_slots(features.held.pick(0, 1), 0) - marks).at_least(2)
        return {"mark_risk": (1 - fits * has_twin) * risk, "exchange_risk": (1 - fits) * marks.cap(1) * risk}

    def _windfall(self, own: Value) -> Value:
        rules = self.rules
        saved = _is(own, rules.zero_at or 0) * (rules.zero_at or 0)
        total = self.given["totals"].columns(0, 1) + own - saved + self.penalties.columns(0, 1)
        if rules.others_score_hand or rules.scoring != "knocker":
            for key, reset in rules.total_resets.items():
                saved += _is(total, key) * self.in_match * (key - reset)
        return saved

    def _capped(self, points: Value) -> Value:
        return (points * self.features.unit).floor(-MOST).cap(MOST)


def _is(number: Value, whole: int) -> Value:
    """Whether it rounds to that."""
    return number.at_least(whole - 0.5) - number.at_least(whole + 0.5)
