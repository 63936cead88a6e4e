"""Every BOT that users can name, and the files that are refused."""

import json
import pickle
import shlex
import subprocess
import sys
from collections import Counter
from pathlib import Path

import numpy as np
import onnx
import pytest

from frontends import CLASSIC6, small_bot, small_bot_file, small_model
from golf_agents import BotError, load, loading
from golf_agents.bot import MAX_OTHER_RULES
from golf_agents.bots.heuristic import HeuristicBot
from golf_env import load_rules

HOUSE = {"base": "classic6", "values": {"K": 10}}


def edited(tmp_path, edit):
    model = onnx.load_from_string(small_model("classic6"))
    edit(model)
    (tmp_path / "edited.onnx").write_bytes(model.SerializeToString())
    return tmp_path / "edited.onnx"


def test_importing_the_bots_imports_nothing_heavy():
    check = "import sys, golf_agents; print(*{'torch', 'onnx', 'onnxruntime', 'fastapi'} & set(sys.modules))"
    assert (
        subprocess.run([sys.executable, "-c", check], capture_output=True, check=True).stdout.strip() == b""
    )


@pytest.mark.filterwarnings("error")
def test_the_champion_follows_the_rules_in_a_view():
    in_view = load("champion", "classic6").answer({**CLASSIC6, "rules": HOUSE})
    assert in_view == load("generalist", HOUSE).answer(CLASSIC6)
    assert in_view != load("champion", "classic6").answer(CLASSIC6)


def test_a_program_gets_the_view_without_the_unseen_ranks(tmp_path):
    program = tmp_path / "bot.py"
    program.write_text(
        "import json\nview = json.loads(input())\n"
        "print(json.dumps({'move': 'draw' if view['hands'][1][0]['card'] else 'take 4'}))",
        encoding="utf-8",
    )
    hands = [CLASSIC6["hands"][0], [{"card": "2", "face_up": False}, *CLASSIC6["hands"][1][1:]]]
    with load(f"cmd:{shlex.join([sys.executable, str(program)])}", "classic6") as bot:
        assert bot.move({**CLASSIC6, "hands": hands}) == "take 4"


def test_a_trained_bot_warns_of_other_rules_that_it_is_loaded_for(tmp_path):
    with pytest.warns(UserWarning, match="value of K"):
        bot = load(small_bot_file(tmp_path, "classic6"), HOUSE)
    assert (bot.rules, bot.trained_for) == (load_rules(HOUSE), load_rules("classic6"))
    assert bot.answer({**CLASSIC6, "rules": HOUSE}) == bot.answer(CLASSIC6)


def test_a_trained_bot_refuses_rules_that_it_cannot_play_and_lists_the_differences(tmp_path):
    listed = r"(?s)cannot play.*2x2 instead of 2x3.*value of K"
    with pytest.raises(BotError, match=listed):
        load(small_bot_file(tmp_path, "classic6"), "knock4")
    with pytest.raises(BotError, match=listed):
        small_bot(tmp_path, "classic6").move({**CLASSIC6, "rules": "knock4"})


def test_a_bot_of_ones_own_refuses_other_rules():
    with pytest.raises(BotError, match=r"^rules: heuristic was made for other rules.*value of K"):
        HeuristicBot(load_rules("classic6")).move({**CLASSIC6, "rules": HOUSE})


def test_a_bot_keeps_only_a_few_siblings():
    bot = load("heuristic")
    rules = [load_rules("classic6", closer_penalty=points) for points in range(MAX_OTHER_RULES + 1)]
    siblings = [bot.under(each) for each in rules]
    assert bot.under(rules[-1]) is siblings[-1]
    assert bot.under(rules[0]) is not siblings[0]


def test_sampling_follows_the_probabilities_and_the_seed(tmp_path):
    bot = small_bot(tmp_path, "classic6", sample=True, seed=1)
    answers = bot.answers([CLASSIC6] * 1000)
    counts = Counter(answer.move for answer in answers)
    assert counts.keys() <= answers[0].probabilities.keys()
    assert {move: counts[move] / 1000 for move in answers[0].probabilities} == pytest.approx(
        answers[0].probabilities, abs=0.05
    )
    assert small_bot(tmp_path, "classic6", sample=True, seed=1).answers([CLASSIC6] * 1000) == answers


@pytest.mark.parametrize("luck", [0.0, 1 - 2**-53])
def test_the_most_extreme_luck_draws_no_impossible_move(luck):
    class Extreme:
        def random(self, shape):
            return np.full(shape, luck)

    bot = load("random", "classic6")
    bot._random = Extreme()
    assert bot.pick(np.array([[0, 0.3, 0, 0.6999, 0]], np.float32))[0] in (1, 3)


@pytest.mark.parametrize("rules", ["classic6", None])
def test_the_random_bot_answers_with_every_legal_move(rules):
    answers = load("random", rules, seed=0).answers([{**CLASSIC6, "rules": "classic6"}] * 100)
    assert len({answer.move for answer in answers}) == 7


def test_a_bot_can_be_sent_to_another_process(tmp_path):
    bot = small_bot(tmp_path, "classic6", difficulty="easy")
    bot.answer(CLASSIC6)
    assert pickle.loads(pickle.dumps(bot)).answers([CLASSIC6] * 9) == bot.answers([CLASSIC6] * 9)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"bot": "heuristc"}, "did you mean 'heuristic'"),
        ({"bot": ""}, "is not a bot"),
        ({"bot": None}, "is not a bot"),
        ({"bot": "random", "difficulty": "esy"}, "did you mean 'easy'"),
    ],
)
def test_a_wrong_name_gets_the_right_ones(arguments, message):
    with pytest.raises(BotError, match=message):
        load(rules="classic6", **arguments)


def test_damaged_and_foreign_files_are_refused(tmp_path):
    model, path = small_model("classic6"), tmp_path / "bot.onnx"
    for content in (b"", b"hello", pickle.dumps({}), model[: len(model) // 2], model[:-1], bytes(100)):
        path.write_bytes(content)
        with pytest.raises(BotError, match="is not a bot"):
            load(path)


def set_metadata(**changes):
    def edit(model):
        model.metadata_props[0].value = json.dumps(json.loads(model.metadata_props[0].value) | changes)

    return edit


def move_weights_out(model):
    onnx.external_data_helper.set_external_data(
        max(model.graph.initializer, key=lambda t: len(t.raw_data)), "w"
    )


def add_branch(model):
    model.graph.node.append(
        onnx.helper.make_node("If", ["seat"], ["x"], then_branch=onnx.GraphProto(name="g"))
    )


def spoil_weights(model):
    for weights in model.graph.initializer:
        if weights.data_type == onnx.TensorProto.FLOAT and weights.name.endswith("bias"):
            weights.raw_data = b"\xff" * len(weights.raw_data)


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda model: model.ClearField("metadata_props"), "no Golf metadata"),
        (set_metadata(format=99, rules={"unheard": "of"}), "newer format 99; upgrade"),
        (set_metadata(format="one"), "damaged"),
        (set_metadata(rules="rules.yaml"), "damaged"),
        (set_metadata(ranks=["A"]), "damaged"),
        (lambda model: model.graph.node.pop(5), "damaged"),
        (spoil_weights, "damaged"),
        (move_weights_out, "weights in other files"),
        (add_branch, "loops or branches"),
    ],
)
def test_a_model_that_was_tampered_with_is_refused(tmp_path, edit, message):
    with pytest.raises(BotError, match=message):
        load(edited(tmp_path, edit)).move(CLASSIC6)


def test_an_oversized_file_is_refused_unread(tmp_path):
    with (tmp_path / "huge.onnx").open("wb") as file:
        file.truncate(loading.MAX_MODEL_BYTES + 1)
    with pytest.raises(BotError, match="too large"):
        load(tmp_path / "huge.onnx")


def test_a_run_needs_the_train_extra(monkeypatch):
    for name in [name for name in sys.modules if name.startswith("golf_training.")]:
        monkeypatch.setitem(sys.modules, name, None)
    monkeypatch.setitem(sys.modules, "golf_training.export.checkpoint", None)
    with pytest.raises(BotError, match="`train` extra"):
        load(Path(__file__).parents[2] / "released" / "v3" / "run")
