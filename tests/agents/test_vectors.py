"""`golf vectors`, as the author of an app in another language uses it: with the docs and onnxruntime."""

import json
from pathlib import Path

import numpy as np
import pytest
from typer.testing import CliRunner

from frontends import small_bot_file
from golf_agents import load
from golf_agents.bot_file.runtime import open_session
from golf_agents.bot_file.writing import file_of
from golf_agents.bots.champion import FOLDER
from golf_agents.cli import build
from golf_env import VARIANTS, GolfError, load_rules
from rulebook.house_rules import any_rules

RELEASED = Path(__file__).parents[1] / "released"
PHASES = ["opening", "turn", "drawn", "flip", "peek", "target", "spy", "give", "get", "call"]


def golf_vectors(file, out, *options):
    CliRunner().invoke(build(), ["vectors", str(file), "--out", str(out), *options], catch_exceptions=False)
    return [json.loads(line) for line in out.read_text(encoding="utf-8").splitlines()]


def phases_of(rules):
    powers = set(rules.powers.values())
    has = {
        "opening": rules.opening_flips or rules.opening_peeks,
        "turn": True,
        "drawn": rules.stock == "draw",
        "flip": rules.after_discard != "nothing",
        "peek": "peek" in powers,
        "target": powers & {"spy", "swap"},
        "spy": "spy" in powers,
        **dict.fromkeys(("give", "get"), "swap" in powers),
        "call": rules.knock_after_turn,
    }
    return {phase for phase in PHASES if has[phase]}


def inputs_by_the_docs(view, metadata):
    """From docs/bot-file.md alone."""
    hands, history, seats = view["hands"], view.get("history", []), range(len(view["hands"]))
    rank = {None: -1} | {name: index for index, name in enumerate(metadata["ranks"])}
    flags = ("face_up", "looked_at", "locked", "public", "gone", "marked")
    inputs = {flag: np.array([[slot.get(flag, 0) for slot in hand] for hand in hands]) for flag in flags}
    cards, marks = np.array([[rank[slot["card"]] for slot in hand] for hand in hands]), []
    replaced, declined = np.zeros_like(cards), np.zeros((len(hands), len(metadata["ranks"])))
    for index, past in enumerate(history):
        seat, (verb, *slot) = past["seat"], past["move"].split()
        if verb in ("draw", "pass") and past["top"]:
            declined[seat, rank[past["top"]]] = 1
        elif verb == "mark":
            marks.append(int(slot[0]))
        elif verb in ("take", "place"):
            later = [each["move"] for each in history[index:] if each["seat"] == seat]
            if all(inputs["gone"][seat, mark] and f"mark {mark}" not in later for mark in marks):
                replaced[seat, int(slot[0])] = 1
            marks = []
    replaced[inputs["gone"] == 1] = 0

    def knowers(owner, index, slot):
        knows = slot["card"] if owner == view["seat"] else slot["looked_at"] or replaced[owner, index]
        return slot.get("seen_by", seats if slot["public"] else [owner] if knows else [])

    for name in ("seat", "closer", "round", "stall", "target", "given"):
        inputs[name] = -1 if view.get(name) is None else view[name]
    return inputs | {
        "cards": cards,
        "replaced": replaced,
        "declined": declined,
        "seen_by": [
            [[seat in knowers(owner, index, slot) for seat in seats] for index, slot in enumerate(hand)]
            for owner, hand in enumerate(hands)
        ],
        "marked": inputs["marked"][view["seat"]],
        "discards": [view["discards"].count(name) for name in metadata["ranks"]],
        "totals": view.get("totals", [0] * len(hands)),
        "failed_sets": view.get("failed_sets"),
        "top": rank[[None, *view["discards"]][-1]],
        "drawn": rank[view["drawn"]],
        "phase": PHASES.index(view["phase"]),
        "power": [None, "peek", "spy", "swap"].index(view.get("power")) - 1,
        "deals_left": 10_000 if view.get("deals_left", 0) is None else view.get("deals_left", 0),
        "legal": [move in view["legal"] for move in metadata["moves"]],
        "difficulty": round(100 * view.get("difficulty", 1)) if metadata["format"] > 2 else 0,
    }


def check(file, folder, *options):
    vectors = golf_vectors(file, folder / "vectors.jsonl", *options)
    session = open_session(file.read_bytes())
    metadata = json.loads(session.get_modelmeta().custom_metadata_map["golf"])
    rules = load_rules(metadata["rules"])
    assert {vector["view"]["phase"] for vector in vectors} == phases_of(rules)
    assert {len(vector["view"]["hands"]) for vector in vectors} >= {rules.players, rules.player_counts[-1]}
    assert {"history" in vector["view"] for vector in vectors} == {True, False}
    for vector in vectors:
        view, inputs, legal, answer = (vector[key] for key in ("view", "inputs", "legal", "answer"))
        built = inputs_by_the_docs(view, metadata)
        for name in inputs.keys() - {"history", "seed"}:
            assert np.array_equal([built[name]], inputs[name]), (name, view)
        tensors = {name: np.array(tensor, np.int32) for name, tensor in inputs.items()}
        chances = dict(zip(metadata["moves"], session.run(["probabilities"], tensors)[0][0], strict=True))
        assert answer["probabilities"] == pytest.approx({move: chances[move] for move in legal}, abs=1e-6)
        assert answer["move"] == max(chances, key=chances.get)
    return vectors


@pytest.mark.parametrize(
    "variant",
    [pytest.param(name, marks=() if name in ("knock6", "cabo") else pytest.mark.slow) for name in VARIANTS],
)
def test_a_champions_vectors_have_every_phase_and_follow_from_the_docs(variant, tmp_path):
    vectors = check(FOLDER / f"{variant}.onnx", tmp_path)
    assert any(any(vector["view"].get("totals", ())) for vector in vectors)


def test_those_of_rules_with_a_call_have_that_phase(tmp_path):
    rules = load_rules("knock4", knock_after_turn=True, max_players=2)
    assert "call" in {vector["view"]["phase"] for vector in check(small_bot_file(tmp_path, rules), tmp_path)}


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(30))
def test_so_do_those_of_any_house_rules(seed, tmp_path):
    check(small_bot_file(tmp_path, any_rules(seed)), tmp_path)


@pytest.mark.parametrize(
    "name",
    ["v1/bot.onnx", *(pytest.param(f"v2/{n}.onnx", marks=pytest.mark.slow) for n in ("bot", "told-bot"))],
)
def test_a_file_of_an_earlier_format_gets_its_own_inputs(name, tmp_path):
    check(RELEASED / name, tmp_path)


def test_at_a_lower_difficulty_they_are_what_the_file_gives_with_that_seed(tmp_path):
    vectors = check(FOLDER / "knock4.onnx", tmp_path, "--difficulty", "easy", "--seed", "7")
    assert {(*each["inputs"]["difficulty"], *each["inputs"]["seed"]) for each in vectors} == {(25, 7)}
    with pytest.raises(GolfError, match="not calibrated"):
        golf_vectors(RELEASED / "v2" / "bot.onnx", tmp_path / "old.jsonl", "--difficulty", "0.5")


def test_they_repeat_and_a_file_that_samples_has_the_same(tmp_path):
    plain, mixed, out = FOLDER / "knock4.onnx", tmp_path / "mixed.onnx", tmp_path / "vectors.jsonl"
    mixed.write_bytes(file_of(load(plain, sample=True)))
    vectors = golf_vectors(plain, out)
    assert golf_vectors(mixed, tmp_path / "mixed.jsonl") == vectors
    with pytest.raises(GolfError, match="--overwrite"):
        golf_vectors(plain, out, "--seed", "1")


@pytest.mark.parametrize(
    ("bot", "out", "message"),
    [
        ("champion", "v.jsonl", "golf export champion --rules"),
        ("cmd:false", "v.jsonl", "is no bot file"),
        ("missing.onnx", "v.jsonl", "nor a file"),
        ("champion:knock4", "bot.onnx", "a bot file's name"),
    ],
)
def test_it_refuses_what_is_no_bot_file_and_to_write_over_one(bot, out, message, tmp_path):
    with pytest.raises(GolfError, match=message):
        golf_vectors(bot, tmp_path / out)
    assert not any(tmp_path.iterdir())
