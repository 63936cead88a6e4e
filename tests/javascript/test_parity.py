"""The JavaScript package gives Python's answers, and refuses what Python refuses."""

import json
import subprocess
from copy import deepcopy
from pathlib import Path
from random import Random

import onnx
import pytest
import torch

import golf_training
from frontends import CASES, CLASSIC6, as_apps_send, positions, small_bot_file, small_model, without
from golf_agents import load
from golf_agents.bot_file.writing import amended, file_of
from golf_agents.bots.champion import FOLDER
from golf_env import VARIANTS, GolfError, load_rules
from golf_env.observers import observer_for
from golf_training.export.model import to_onnx
from golf_training.networks.flat import ACTIVATIONS, FlatNetwork
from rulebook.house_rules import any_rules

RELEASED = Path(__file__).parents[1] / "released"
DIFFICULTIES = ("easy", 0.4, "hard", 0, 0.7)

pytestmark = pytest.mark.filterwarnings("ignore:.*trained for other rules")


def views_of(rules, count=8, every=11):
    """Positions from all through a deal, each in every form that an app might send."""
    some = list(positions(rules, count * every))[::every]
    return [view for position in some for view in as_apps_send(position)]


def field_of(message):
    return str(message).partition(":")[0]


@pytest.fixture
def compare(in_node):
    """Holds the answers equal but for rounding. It gives each job's share of equal moves."""

    def share(job, answers):
        expected = (bot := load(job["file"], **job.get("options", {}))).answers(job["views"])
        assert isinstance(answers, list), answers
        same = 0
        for view, answer, wanted in zip(job["views"], answers, expected, strict=True):
            if isinstance(wanted, GolfError):
                assert (answer.get("name"), field_of(answer.get("error"))) == (
                    "ViewError",
                    field_of(wanted),
                ), view
                same += 1
                continue
            assert "error" not in answer, (view, answer)
            assert answer["probabilities"].keys() == wanted.probabilities.keys(), view
            chances = sorted(wanted.probabilities.values())
            assert sorted(answer["probabilities"].values()) == pytest.approx(chances, abs=1e-4), view
            assert answer["margin"] == pytest.approx(wanted.margin, abs=1e-2), view
            assert list(map(field_of, answer.get("warnings", []))) == list(map(field_of, wanted.warnings)), (
                view
            )
            if bot.samples:  # The languages draw other numbers.
                same += answer["probabilities"] == pytest.approx(wanted.probabilities, abs=1e-4)
                continue
            parts = ("move", "verb", "slot", "target")
            same += all(answer.get(part) == getattr(wanted, part) for part in parts)
        return same / len(answers)

    return lambda jobs: [share(job, answers) for job, answers in zip(jobs, in_node(jobs), strict=True)]


@pytest.fixture
def pass_vectors(in_node, vectors):
    """Holds each bot file to all that `golf vectors` writes for it."""

    def check(files, difficulty="hard"):
        written = {file: vectors(file, "--difficulty", difficulty, "--seed", "7") for file in files}
        results = in_node(
            [{"file": file, "options": {"seed": 7}, "vectors": written[file]} for file in files]
        )
        assert results == [{"passed": written[file].read_bytes().count(b"\n")} for file in files]

    return check


def saved(folder, name, content):
    (folder / f"{name}.onnx").write_bytes(content)
    return folder / f"{name}.onnx"


@pytest.mark.slow
def test_every_champion_and_every_stored_file_passes_its_vectors(pass_vectors):
    pass_vectors([*FOLDER.glob("*.onnx"), *RELEASED.glob("*/*.onnx")])


@pytest.mark.slow
def test_files_for_house_rules_pass_their_vectors(pass_vectors, tmp_path):
    pass_vectors([saved(tmp_path, seed, small_model(any_rules(seed))) for seed in range(20)])


@pytest.mark.parametrize("variant", ["knock4", pytest.param("cabo", marks=pytest.mark.slow)])
def test_an_easy_bot_passes_its_vectors(pass_vectors, variant):
    pass_vectors([FOLDER / f"{variant}.onnx"], "easy")


def test_a_wrong_vector_does_not_pass(in_node, vectors, tmp_path):
    file = FOLDER / "knock4.onnx"
    first, second = map(json.loads, vectors(file).read_bytes().splitlines()[:2])
    second["answer"]["probabilities"][second["legal"][0]] += 0.001
    (tmp_path / "wrong.jsonl").write_text(f"{json.dumps(first)}\n{json.dumps(second)}", encoding="utf-8")
    (result,) = in_node([{"file": file, "vectors": tmp_path / "wrong.jsonl"}])
    assert (result["passed"], result["failed"]["view"]) == (1, second["view"])


def test_every_champion_gives_pythons_answers(compare):
    files = sorted(file for file in FOLDER.iterdir() if file.name.endswith(".onnx"))
    assert {file.stem for file in files} >= set(VARIANTS)
    jobs = [
        {
            "file": file,
            "views": views_of(load(file).rules, 4, 17),
            "options": {"difficulty": DIFFICULTIES[n % 5], "seed": n},
        }
        for n, file in enumerate(files)
    ]
    assert compare(jobs) == [1] * len(jobs)


@pytest.mark.slow
@pytest.mark.parametrize("variant", VARIANTS)
def test_it_gives_pythons_move_on_2000_views_at_each_difficulty_with_and_without_legal(compare, variant):
    counts = load_rules(variant).player_counts[:4]
    tables = [load_rules(variant, players=players) for players in counts]
    views = [position.view for rules in tables for position in positions(rules, 2000 // len(counts))]
    jobs = [
        {"file": FOLDER / f"{variant}.onnx", "views": sent, "options": {"difficulty": difficulty, "seed": 1}}
        for sent in (views, [without(view, "legal") for view in views])
        for difficulty in DIFFICULTIES[:3]
    ]
    shares = compare(jobs)
    print(variant, shares)
    assert min(shares) >= 0.99


@pytest.mark.parametrize("seeds", [range(4), pytest.param(range(4, 60), marks=pytest.mark.slow)], ids=str)
def test_it_gives_pythons_answers_under_house_rules(compare, tmp_path, seeds):
    """With a round weakness, a move's loss can equal its bound, and rounding would decide."""
    jobs = [
        {
            "file": saved(tmp_path, seed, amended(small_model(rules), calibration=[0.9, 0.613, 0.2])),
            "views": views_of(rules),
            "options": {"difficulty": "easy", "seed": seed},
        }
        for seed in seeds
        for rules in [any_rules(seed)]
    ]
    assert compare(jobs) == [1] * len(jobs)


def test_it_reads_warns_of_and_refuses_what_python_does(compare, tmp_path):
    jobs = [
        {
            "file": small_bot_file(tmp_path, variant),
            "views": [case.view for case in CASES if case.variant == variant],
        }
        for variant in sorted({case.variant for case in CASES})
    ]
    jobs[0]["views"] += [[], None]
    assert compare(jobs) == [1] * len(jobs)


def test_it_reads_cards_in_objects_that_json_cannot_carry(package):
    subprocess.run(["node", package / "test" / "objects.js"], check=True)


def damaged(content, random):
    """`content` with one part, at any depth, replaced or removed."""
    if not content or not isinstance(content, dict | list) or random.random() < 0.15:
        return random.choice(
            [None, True, 0, 1, 2, 7, -1, 2.5, "", "1", "K", "flip", "take 0", "get 1", [], [1], {}]
        )
    content = content.copy()
    key = random.choice(list(content) if isinstance(content, dict) else range(len(content)))
    if random.random() < 0.25:
        del content[key]
    else:
        content[key] = damaged(content[key], random)
    return content


@pytest.mark.parametrize("count", [4, pytest.param(50, marks=pytest.mark.slow)])
def test_it_takes_or_refuses_a_damaged_view_as_python_does(compare, tmp_path, count):
    random, jobs = Random(0), []
    for variant in ("knock6", "skyjo", "cabo"):
        views = [damaged(without(view, "rules"), random) for view in views_of(variant, count, 7)]
        jobs.append({"file": small_bot_file(tmp_path, variant), "views": views})
    assert compare(jobs) == [1] * len(jobs)


def any_card(random, depth=1):
    names = ["card", "rank", "value", "id", "faceUp", "face_down", "hidden", "isVisible", "gone", "removed"]
    names += ["public", "seenBy", "state", "stateCode", "image", "selected", "verdeckt", "fase_up", "suit"]
    values = [None, True, True, False, False, 0, 1, 3, 42, "3", "3H", "-", "?", "back", "calm", [0], [], {}]
    card = {name: random.choice(values) for name in random.sample(names, random.randint(0, 3))}
    inner = any_card(random, 0) if depth and random.random() < 0.3 else 3
    return {random.choice(["card", "rank"]): inner, **card} if random.random() < 0.7 else card


@pytest.mark.parametrize("count", [100, pytest.param(3000, marks=pytest.mark.slow)])
def test_it_reads_or_refuses_any_card_as_python_does(compare, tmp_path, count):
    random, jobs = Random(0), []
    for variant in ("classic6", "skyjo", "cabo"):
        plain, views = next(case.means for case in CASES if case.variant == variant and not case.error), []
        for _ in range(count):
            views.append(view := deepcopy(plain))
            place, key = random.choice(
                [(view["hands"][0], 1), (view["hands"][1], 2), (view, "drawn"), (view["discards"], 0)]
            )
            place[key] = any_card(random)
        jobs.append({"file": small_bot_file(tmp_path, variant), "views": views})
    assert compare(jobs) == [1] * len(jobs)


def test_it_runs_stable_baselines3s_networks(compare, tmp_path):
    rules, views = load_rules("knock4"), views_of("knock4", 3)
    torch.manual_seed(0)
    shape = {"actor": [16], "critic": [8], "reads_mask": True, "normalizes": True}
    files = [
        saved(tmp_path, name, to_onnx(FlatNetwork(rules, activation=name, **shape))) for name in ACTIVATIONS
    ]
    files.append(saved(tmp_path, "run", load(RELEASED / "v1" / "sb3-run").model))
    jobs = [{"file": file, "views": views} for file in files[:-1]]
    jobs.append({"file": files[-1], "views": views_of(load(files[-1]).rules, 3)})
    assert compare(jobs) == [1] * len(jobs)


class Recurrent(torch.nn.Module):
    def __init__(self, observer):
        super().__init__()
        self.memory, self.head = (
            torch.nn.GRU(5, 8, batch_first=True),
            torch.nn.Linear(8 + observer.size, observer.actions),
        )

    def forward(self, observation, history):
        memory = self.memory(history / 8)[0].mean(1)
        return self.head(torch.cat([memory * 30, observation / 8], 1))


class Stepping(torch.nn.Sequential):
    def __init__(self, observer, step):
        super().__init__(torch.nn.Linear(observer.size, observer.actions, bias=False))
        self.step = step

    def forward(self, observation):
        return self.step(super().forward(observation))


@pytest.mark.parametrize("variant", ["cabo", pytest.param("skyjo", marks=pytest.mark.slow)])
def test_a_users_module_that_reads_the_history_passes_its_vectors(pass_vectors, tmp_path, variant):
    torch.manual_seed(0)
    rules = load_rules(variant, min_players=3, players=3, max_players=3)
    module, file = Recurrent(observer_for(rules, "raw")), tmp_path / "mine.onnx"
    golf_training.to_bot(module, rules, out=file, observation="raw", history_length=40)
    pass_vectors([file])


def test_a_users_module_runs_on_onnxruntime_with_pythons_types(compare, tmp_path):
    torch.manual_seed(0)
    jobs = []
    for kind in (torch.float64, torch.float16, torch.uint8):
        module = Stepping(
            observer_for(load_rules("knock4")), lambda h, kind=kind: h.relu().to(kind).float() + h
        )
        golf_training.to_bot(module, "knock4", out=(file := tmp_path / f"{kind}.onnx"))
        jobs.append({"file": file, "views": views_of("knock4", 1)})
    assert compare(jobs) == [1] * len(jobs)


def test_stored_files_give_their_old_answers_and_format_1_needs_legal(in_node):
    stored = [
        json.loads((RELEASED / name).read_text(encoding="utf-8"))
        for name in ("v1/answer.json", "v2/bot.json")
    ]
    files = [RELEASED / version / "bot.onnx" for version in ("v1", "v2")]
    jobs = [
        {"file": file, "views": [each["view"], without(each["view"], "legal")]}
        for file, each in zip(files, stored, strict=True)
    ]
    (old, old_bare), (new, new_bare), easy = in_node(
        [*jobs, {"file": files[0], "options": {"difficulty": "easy"}}]
    )
    for answer, each in zip((old, new, new_bare), (*stored, stored[1]), strict=True):
        assert answer["probabilities"] == pytest.approx(each["probabilities"], abs=1e-5)
    assert old_bare["error"].startswith("legal: missing")
    assert easy["error"].startswith("difficulty: a file of format 1")


def test_it_samples_on_request_or_where_the_file_says_so(in_node, tmp_path):
    plain = small_bot_file(tmp_path, "classic6")
    mixed = saved(tmp_path, "mixed", file_of(load(plain, sample=True)))
    jobs = [{"file": plain, "options": {"sample": True}}, {"file": mixed}, {"file": plain}]
    answers = in_node([job | {"views": [CLASSIC6], "luck": luck} for job in jobs for luck in (0, 1 - 1e-6)])
    likeliest = load(plain).move(CLASSIC6)
    assert [answer["move"] for (answer,) in answers] == ["take 0", "draw"] * 2 + [likeliest] * 2


def test_an_easier_bot_varies_its_play_unless_it_is_given_a_seed(in_node):
    job = {"file": FOLDER / "classic6.onnx", "views": [{**CLASSIC6, "discards": ["4"]}] * 80}
    seeds = ({"seed": 1}, {"seed": 1}, {"seed": 2}, {}, {})
    answers = in_node([job | {"options": {"difficulty": "easy", **seed}} for seed in seeds])
    moves = [[answer["move"] for answer in each] for each in answers]
    assert moves[0] == moves[1] != moves[2] != moves[3] != moves[4]


def test_a_views_difficulty_is_honoured_or_refused(in_node):
    file, view = FOLDER / "classic6.onnx", {**CLASSIC6, "discards": ["4"]}
    views = [view | {"difficulty": level} for level in ("Easy", "0.4", 0, 1, None)]
    wrong = [view | {"difficulty": level} for level in (2, True, "", [0.4])] + [view | {"dificulty": 0}]
    answers, refused = in_node(
        [{"file": file, "views": sent, "options": {"difficulty": 0.7, "seed": 3}} for sent in (views, wrong)]
    )
    for answer, wanted in zip(answers, load(file, difficulty=0.7, seed=3).answers(views), strict=True):
        assert answer["probabilities"] == pytest.approx(wanted.probabilities, abs=1e-4)
    assert all(each["name"] == "ViewError" and "difficulty" in each["error"] for each in refused)


def test_a_file_of_format_2_plays_its_nearest_level_and_says_that_it_is_not_calibrated(in_node):
    file = RELEASED / "v2" / "bot.onnx"
    views = [position.view for position in positions(load(file).rules, 40)]
    levels = ("easy", 0.1, "medium", 0.6, "hard")
    answers = in_node([{"file": file, "views": views, "options": {"difficulty": each}} for each in levels])
    easy, lowest, medium, above, hard = ([answer["move"] for answer in each] for each in answers)
    assert lowest == easy != medium == above != hard
    assert "not calibrated" in answers[0][0]["warnings"][0] and "warnings" not in answers[-1][0]


def test_it_refuses_the_rules_of_another_game(in_node, tmp_path):
    stated = ["locked6", {"base": "classic6", "flip_turn": True}, {"base": "classic6", "deck": {"X": 2}}]
    house = saved(tmp_path, "house", small_model({"base": "classic6", "values": {"K": 10}}))
    refused, (under_base,) = in_node(
        [
            {
                "file": small_bot_file(tmp_path, "classic6"),
                "views": [{**CLASSIC6, "rules": rules} for rules in stated],
            },
            {"file": house, "views": [{**CLASSIC6, "rules": "classic6"}]},
        ]
    )
    for answer, named in zip(refused, ("not locked6", "flip_turn", "deck"), strict=True):
        assert answer["error"].startswith("rules: ")
        assert named in answer["error"]
    assert "(values); `golf export champion --rules" in under_base["error"]


def test_it_refuses_just_the_stated_rules_that_python_refuses(in_node, tmp_path):
    own = load_rules("eight")
    changes = [{"values": {"-5": 5, "5": -5}}, {"combinations": None}, {"combinations": {"optional": True}}]
    changes += [{"closer_bonus": 1}, {"closer_doubled": True}, {"zero_for": "closer"}, {"scoring": "knocker"}]
    changes += [
        {"opening_flips": 1},
        {"max_rounds": 9},
        {"deals": 3},
        {"starter": "fixed"},
        {"values": {"0": 0}},
    ]
    forms = [
        form
        for change in changes
        for form in ({"base": "eight", **change}, load_rules(own, **change).as_file())
    ]
    view, file = list(positions(own, 9))[-1].view, small_bot_file(tmp_path, "eight")
    views = [view | {"rules": rules} for rules in forms]
    refused = [isinstance(answer, GolfError) for answer in load(file).answers(views)]
    assert refused == [True] * 16 + [False] * 8
    (answers,) = in_node([{"file": file, "views": views}])
    assert ["golf export" in answer.get("error", "") for answer in answers] == refused


def test_it_compares_the_added_options_as_python_does_with_an_old_file_and_a_new_one(compare, tmp_path):
    by_rank = {"king": {"column": None}, "J": {"equal": {1: 0}}}
    own = {"base": "classic6", "total_resets": {11: 0}, "zero_at": 21, "combinations": {"by_rank": by_rank}}
    stated = ["classic6", load_rules("classic6").as_file(), own, load_rules(own).as_file()]
    stated += [own | {"combinations": {"by_rank": {"J": by_rank["J"]}}}, own | {"zero_at": None}]
    stated += [own | {"total_resets": None}, {"base": "classic6", "total_resets": {100: 0}}]
    views = [CLASSIC6 | {"rules": rules} for rules in stated]
    files = [FOLDER / "classic6.onnx", saved(tmp_path, "own", small_model(own))]
    assert compare([{"file": file, "views": views} for file in files]) == [1, 1]


@pytest.mark.parametrize("name", ["cabo-call", "skyjo-rows"])
def test_it_follows_calls_failed_sets_and_cleared_rows_as_python_does(compare, tmp_path, name):
    few_ranks = {"deck": dict.fromkeys(range(2, 13), 0)} if name == "skyjo-rows" else {}
    rules = load_rules(f"configs/rules/{name}.yaml", players=2, **few_ranks)
    views = views_of(rules, 10, 6)
    assert any("cleared" in str(view) or any(view.get("failed_sets", ())) for view in views)
    views += [without(view, "failed_sets") for view in views[::5]] + [views[-1] | {"failed_sets": [1]}]
    assert compare([{"file": saved(tmp_path, name, small_model(rules)), "views": views}]) == [1]


def test_it_refuses_other_files_damaged_ones_and_unknown_options(in_node, tmp_path):
    model, newer = small_model("classic6"), onnx.load_from_string(small_model("classic6"))
    newer.metadata_props[0].value = json.dumps({"format": 99})
    weights = max((each.raw_data for each in newer.graph.initializer), key=len)
    contents = {
        "is not a bot": b"<html>Not found</html>",
        "cut short": model[:5000],
        "newer format 99": newer.SerializeToString(),
        "does not match its digest": model.replace(weights, bytes(len(weights))),
    }
    jobs = {
        cause: {"file": saved(tmp_path, n, content)} for n, (cause, content) in enumerate(contents.items())
    }
    jobs["cannot load"] = {"file": tmp_path / "missing.onnx"}
    for cause, options in {
        "'esy' is not easy": {"difficulty": "esy"},
        "'1.5' is not easy": {"difficulty": 1.5},
        "seed: -1 is not": {"seed": -1},
        "level: not an option": {"level": 1},
    }.items():
        jobs[cause] = {"file": small_bot_file(tmp_path, "classic6"), "options": options}
    for cause, result in zip(jobs, in_node(list(jobs.values())), strict=True):
        assert result["name"] == "BotError"
        assert cause in result["error"]
