"""What the tests of serving share: positions from real deals, and the views that apps would send of them."""

import json
from copy import deepcopy
from functools import cache, reduce
from operator import getitem
from pathlib import Path
from typing import NamedTuple

import numpy as np

from golf_agents import load
from golf_env import load_rules
from golf_env.moves import action_of
from golf_env.tables import Tables

CLASSIC6 = {
    "seat": 0,
    "hands": [["Q", None, None, "7", None, None], [None, "5", None, None, "A", None]],
    "discards": ["K"],
}


class Position(NamedTuple):
    view: dict
    sights: np.ndarray
    least_sights: np.ndarray
    cards: list
    """The true ranks, by seat and slot."""


def positions(rules, count, seed=0, *, patient=False):
    """The decisions of random players who rarely knock. `patient` ones mostly leave their hands alone."""
    rules, random = load_rules(rules), np.random.default_rng(seed)
    tables = Tables(rules, 1, seed, episode="match", record=True)
    tables.deal(tables.rows)
    for _ in range(count):
        if tables.public["over"][0]:
            tables.deal(tables.rows, new_match=False)
        decisions = tables.decisions(tables.rows)
        view, least_sights = decisions.view(0), tables.sights(tables.rows, least=np.ones(1, bool))
        hands = tables.state["cards"][0, : rules.players, : rules.slots]
        yield Position(
            view, decisions.sights, least_sights, [[rules.ranks[c] for c in hand] for hand in hands]
        )
        liking = {
            "knock": 0.01 if patient else 0.2,
            **dict.fromkeys(("draw", "pass", "discard"), 8 if patient else 2),
        }
        weights = np.array([liking.get(move, 1 / rules.slots) for move in view["legal"]])
        move = random.choice(view["legal"], p=weights / weights.sum())
        tables.play(tables.rows, np.array([action_of(rules, move)]))


def without(view, *fields):
    return {field: value for field, value in view.items() if field not in fields}


def least(view):
    """Long slots, the top discard, and nothing of the deal's past."""
    return {
        **without(view, "history", "round", "stock", "totals", "deals_left"),
        "discards": view["discards"][-1:],
    }


def short(view):
    """As `least`, with bare ranks, and with neither phase nor stall."""
    hands = [["-" if slot.get("gone") else slot["card"] for slot in hand] for hand in view["hands"]]
    return {**without(least(view), "phase", "stall"), "hands": hands}


def leaky(view, cards):
    """With a rank from `cards` in every slot that the seat has not seen."""
    view = deepcopy(view)
    for hand, ranks in zip(view["hands"], cards, strict=True):
        for slot, rank in zip(hand, ranks, strict=True):
            slot["card"] = slot["card"] or (None if slot.get("gone") else rank)
    return view


def picked_up(view):
    """The view of an app that has lifted the top discard, and now asks where to put it."""
    places = [move.replace("take", "place") for move in view["legal"] if move.startswith("take")]
    return {
        **view,
        "phase": "drawn",
        "drawn": view["discards"][-1],
        "discards": view["discards"][:-1],
        "legal": places,
    }


def as_apps_send(position):
    """The view in many forms, of which some leave too much open."""
    view, _, _, cards = position
    bare = {**without(view, "round", "stall", "closer", "phase"), "hands": short(view)["hands"]}
    forms = [
        view,
        leaky(view, cards),
        least(leaky(view, cards)),
        short(view),
        {**short(view), "closer": None},
    ]
    forms += [without(bare, "power", "target", "given"), {**view, "history": view["history"][-5:]}]
    forms.append({**short(view), "legal": view["legal"][::2], "history": []})
    if any(move.startswith("take") for move in view["legal"]):
        forms += [picked_up(view), picked_up(short(view))]
    return [*forms, *(without(form, "legal") for form in forms)]


class Case(NamedTuple):
    """Of views.json. A view without an error gets the same answer as the one that it `means`."""

    variant: str
    view: dict
    means: dict
    warning: str | None
    error: str | None


def _cases():
    def changed(view, changes):
        """A key such as `hands.0.1` is a path."""
        view = deepcopy(view)
        for path, value in changes.items():
            *steps, last = (int(step) if step.isdigit() else step for step in path.split("."))
            reduce(getitem, steps, view)[last] = value
        return view

    stored = json.loads(Path(__file__).with_name("views.json").read_text(encoding="utf-8"))
    for case in stored["cases"]:
        plain = stored["views"][case["view"]]
        view = without(changed(plain, case.get("with", {})), *case.get("without", ()))
        yield Case(
            case["view"], view, changed(plain, case.get("means", {})), case.get("warning"), case.get("error")
        )


CASES = list(_cases())


def small_model(rules):
    """An exported network with random weights, large enough that every input sways its answer."""
    return _small_model(load_rules(rules))


@cache
def _small_model(rules):
    import torch

    from golf_training.export.model import to_onnx
    from golf_training.networks import SlotNetwork

    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(0)
        network = SlotNetwork(rules, width=16, slot_width=8)
        for weights in network.parameters():
            torch.nn.init.normal_(weights, std=1.5 / weights.shape[-1] ** 0.5)
    return to_onnx(network)


def small_bot_file(folder, rules):
    path = folder / f"{load_rules(rules).base}.onnx"
    path.write_bytes(small_model(rules))
    return path


def small_bot(folder, rules, **options):
    return load(small_bot_file(folder, rules), **options)
