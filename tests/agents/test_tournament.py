import csv
import errno
import json
import os
import pickle
import re
import shutil
import sys
from base64 import b64decode
from xml.etree import ElementTree

import numpy as np
import pytest
from typer.testing import CliRunner

from golf_agents import evaluate, load
from golf_agents.arena.intervals import Mean
from golf_agents.cli import build
from golf_agents.tournament import entrants, files, play_tournament
from golf_agents.tournament.pairings import Pairing, play_pairing
from golf_env import GolfError, load_rules
from golf_training.runs.training import train
from small_runs import checkpoints, contents


def golf_tournament(*arguments):
    return CliRunner().invoke(build(), ["tournament", *map(str, arguments)], catch_exceptions=False).stdout


def pictures(page):
    """The text in each of a report's plots."""
    sources = re.findall(r'src="data:image/svg\+xml;base64,([^"]+)"', page)
    return ["".join(ElementTree.fromstring(b64decode(source)).itertext()) for source in sources]


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tournament") / "run"
    small = [
        "steps=3000",
        "ppo.batch=1024",
        "ppo.tables=64",
        "checkpoint_seconds=0.001",
        "evaluation_deals=100",
    ]
    train("knock4", folder, overrides=small)
    return folder


@pytest.mark.parametrize("players", [2, 3])
def test_the_cross_table_is_what_golf_eval_finds(players):
    rules = load_rules("knock4", players=players)
    standings = play_tournament(["random", "heuristic"], rules, deals=300, seed=4)
    assert [rating.name for rating in standings.ratings] == ["heuristic", "random"]
    expected = evaluate("random", "heuristic", rules, deals=300, seed=4)
    assert standings.margins[1][0] == pytest.approx(expected.margin)
    assert standings.margins_ci95[1][0] == pytest.approx(expected.margin_ci95)


@pytest.mark.parametrize("players", [2, 3])
def test_ratings_are_the_least_squares_fit_of_the_cross_table(players):
    easy = load("heuristic", "classic4", difficulty="easy")
    standings = play_tournament(["random", easy, "heuristic"], "classic4", players=players, deals=100)
    rows, columns = np.nonzero(1 - np.eye(3))
    fit = np.linalg.lstsq(np.eye(3)[rows] - np.eye(3)[columns], np.array(standings.margins)[rows, columns])[0]
    assert [rating.rating for rating in standings.ratings] == pytest.approx(fit)


def test_intervals_respect_the_shared_decks():
    """Two copies of a bot win the same on each deck: their distance is certain, and they add no evidence."""
    rules = load_rules("knock4")
    other = load("heuristic", rules)
    other.choose = lambda decisions: np.array([int(m).bit_length() - 1 for m in decisions.sights["legal"]])
    first, second, last = play_tournament(["heuristic", "heuristic", other], rules, deals=400).ratings
    pairing = Mean().add(play_pairing(Pairing(load("heuristic", rules), other, rules, 200, 0)).margins)
    assert (first.name, second.name, second.behind, second.behind_ci95) == (
        "heuristic",
        "heuristic (2)",
        0,
        0,
    )
    assert (last.behind, last.behind_ci95) == pytest.approx((pairing.value, pairing.ci95))


def test_a_pairing_plays_the_same_on_another_machine(run):
    rules = load_rules("knock4")
    pairing = Pairing(load(run), load("random", rules), rules, 20, 0)
    assert (play_pairing(pickle.loads(pickle.dumps(pairing))).margins == play_pairing(pairing).margins).all()


def test_a_lone_run_enters_all_its_checkpoints_and_gets_a_learning_curve(run, tmp_path):
    printed = json.loads(golf_tournament(run, "--deals", 40, "--out", tmp_path, "--json"))
    steps = [int(path.name) for path in (run / "checkpoints").iterdir()]
    assert len(steps) > 1
    assert {rating["name"] for rating in printed["ratings"]} == {"heuristic", *(f"run@{n}" for n in steps)}
    assert printed["curves"][str(run)][-1]["steps"] == max(steps)
    assert printed == json.loads((tmp_path / "tournament.json").read_text(encoding="utf-8"))
    with (tmp_path / "cross_table.csv").open(encoding="utf-8") as file:
        assert len(list(csv.DictReader(file))) == len(steps) * (len(steps) + 1)
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    _ratings, cross_table, curve, checkpoints = pictures(page)
    assert "heuristic" in cross_table
    assert "Training steps" in curve
    assert "Training steps" in checkpoints
    assert not re.search(r"https?:|<script|<link", page)


def test_beside_other_bots_a_run_is_its_last_checkpoint(run):
    assert {rating.name for rating in play_tournament([run, "random"], deals=2).ratings} == {
        str(run),
        "random",
    }


def test_names_stay_text_in_every_file(tmp_path):
    bots = [load("random", "knock4"), load("random", "knock4")]
    bots[0].name, bots[1].name = "=1+1", "<b>$x^$</b>\x01"
    files.write_files(play_tournament(bots, deals=2), tmp_path)
    for name in ("ratings.csv", "cross_table.csv"):
        with (tmp_path / name).open(encoding="utf-8") as file:
            cells = [cell for row in csv.reader(file) for cell in row]
        assert "'=1+1" in cells
        assert not {"=1+1", "inf"} & set(cells)
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "<b>" not in page
    assert "<b>$x^$</b>" in pictures(page)[0]


def test_without_matplotlib_the_other_files_are_still_written(tmp_path, monkeypatch):
    monkeypatch.setattr("golf_agents.reports.files.find_spec", lambda _name: None)
    with pytest.warns(UserWarning, match="plots"):
        written = files.write_files(play_tournament(["random", "heuristic"], "knock4", deals=2), tmp_path)
    assert [path.name for path in written] == ["tournament.json", "ratings.csv", "cross_table.csv"]


def test_earlier_results_are_kept(tmp_path):
    (tmp_path / "ratings.csv").write_text("mine", encoding="utf-8")
    arguments = ("random", "heuristic", "--rules", "knock4", "--deals", 20, "--out", tmp_path)
    with pytest.raises(GolfError, match="--overwrite"):
        golf_tournament(*arguments)
    assert (tmp_path / "ratings.csv").read_text(encoding="utf-8") == "mine"
    assert re.search(r"(?s)1\. heuristic.*too few decks", golf_tournament(*arguments, "--overwrite"))


def test_a_disk_that_fills_leaves_all_the_earlier_results(tmp_path, monkeypatch):
    arguments = ("random", "heuristic", "--rules", "knock4", "--out", tmp_path, "--overwrite", "--deals")
    golf_tournament(*arguments, 2)
    before, room = contents(tmp_path), iter(range(6))

    def fsync(_file):
        if next(room, None) is None:
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", fsync)
    with pytest.raises(OSError, match="No space"):
        golf_tournament(*arguments, 4)
    assert contents(tmp_path) == before


def test_a_checkpoint_that_the_live_run_thins_is_left_out(run, tmp_path, monkeypatch):
    live = shutil.copytree(run, tmp_path / "live")
    first, second, *others = checkpoints(live)

    def load_and_thin(path, **options):
        bot = load(path, **options)
        for gone in (first, second):
            shutil.rmtree(gone, ignore_errors=True)
        return bot

    monkeypatch.setattr(entrants, "load", load_and_thin)
    rated = {rating.steps for rating in play_tournament([live], deals=2).ratings}
    assert rated == {None, *(int(path.name) for path in (first, *others))}


@pytest.mark.parametrize(("bots", "bold"), [(2, True), (17, False)])
def test_the_report_explains_bold_figures_only_where_its_picture_has_figures(tmp_path, bots, bold):
    files.write_files(play_tournament(["random"] * bots, "knock4", deals=2), tmp_path)
    assert ("bold figure" in (tmp_path / "report.html").read_text(encoding="utf-8")) == bold


@pytest.mark.parametrize(
    ("bots", "options", "message"),
    [
        (["random"], {}, "two or more"),
        (["random"] * 65, {}, "at most 64"),
        (["random"] * 2, {"deals": 10**9}, "deals"),
        (["random"] * 2, {"workers": 0}, "workers"),
        (["random"] * 2, {"timeout": -1}, "timeout"),
        (["random", "x" * 5000], {}, "neither a bot's name nor a file"),
    ],
)
def test_bad_options_are_refused_by_name(bots, options, message):
    with pytest.raises(GolfError, match=message):
        play_tournament(bots, "knock4", **options)


def test_workers_give_the_results_of_one_process_and_need_no_ray(monkeypatch):
    monkeypatch.setitem(sys.modules, "ray", None)
    alone, spread = (
        play_tournament(["champion", "heuristic", "random"], "knock4", deals=200, workers=workers)
        for workers in (None, 2)
    )
    assert np.array_equal(spread.margins, alone.margins, equal_nan=True)
