"""The legal moves, computed inside the ONNX file.

It mirrors `golf_env.engine.legal`, and a test holds the two equal.
"""

import numpy as np

from golf_agents.bot_file.features import Features
from golf_agents.bot_file.graph import Value
from golf_env.moves import TARGETS, move_names
from golf_env.observers.raw import NONE, PHASES


def allowed_moves(table: Features, heeds_guard: Value) -> Value:
    """[N, moves]: 1 for each move that the rules allow. Where `heeds_guard` is 0, the stall guard is off."""
    rules, given = table.rules, table.given
    phase = {name: given["phase"].equals(number) for number, name in enumerate(PHASES)}
    face_down, free, looked_at = table.face_down.pick(0, 1), table.free.pick(0, 1), table.hand("looked_at", 0)
    present, left_down = 1 - table.hand("gone", 0), face_down.sum(1, keep=True)
    is_open, has_no_marks = given["closer"].equals(NONE), 1 - given["marked"].max(1, keep=True)
    fresh_turn = phase["turn"] * has_no_marks

    opening = face_down * (1 - looked_at) * phase["opening"]
    still_flips = 1 - (rules.slots - left_down).at_least(rules.opening_flips)
    takes = free * (1 - given["marked"]) * given["top"].at_least(0) * phase["turn"]
    if rules.stall_guard:
        takes *= 1 - looked_at * given["stall"].at_least(table.players) * is_open * heeds_guard
    places = free * (1 - given["marked"]) * phase["drawn"]
    theirs = ((1 - given["gone"]) * table.seats.equals(given["target"]).unsqueeze(2)).sum(1)
    moves = {
        "flip": opening * still_flips + face_down * (phase["flip"] + fresh_turn * rules.flip_turn),
        "peek": opening * (1 - still_flips) + present * phase["peek"],
        "take": takes,
        "place": places,
        "draw": fresh_turn * (rules.stock == "draw") * free.max(1, keep=True).floor(rules.discard_drawn),
        "discard": phase["drawn"] * has_no_marks * rules.discard_drawn,
        "pass": fresh_turn * (rules.stock == "pass"),
        "knock": phase["call"]
        if rules.knock_after_turn
        else fresh_turn * is_open * (rules.ends_by != "all_face_up"),
    }
    is_stuck = fresh_turn * (1 - table.graph.join(list(moves.values()), 1).max(1, keep=True))
    skips = fresh_turn if rules.empty_turn else is_stuck
    may_skip = (
        left_down.equals(1)
        if rules.after_discard == "must_flip_unless_last"
        else rules.after_discard == "may_flip"
    )
    moves |= {
        "skip": skips + phase["flip"] * may_skip + phase["peek"] + phase["target"] + phase["call"],
        "target": _targets(table) * phase["target"],
        "spy": theirs * phase["spy"],
        "give": present * phase["give"],
        "get": theirs * phase["get"],
        "mark": (takes + places) * (takes + places).sum(1, keep=True).at_least(2),
    }
    verbs = dict.fromkeys(name.split()[0] for name in move_names(rules))
    return table.graph.join([moves[verb] for verb in verbs], 1)


def _targets(table: Features) -> Value:
    distances = np.arange(1, TARGETS + 1, dtype=np.float32)
    closer = (table.is_closer * table.order).sum(1, keep=True)
    return (table.players - 1).at_least(distances) * (
        1 - closer.equals(distances) * table.rules.closer_immune
    )
