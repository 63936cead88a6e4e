"""The JavaScript package gives Python's answers, in Node and in a browser."""

import json
import shutil
import subprocess
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import onnx
import pytest
from filelock import FileLock
from playwright.sync_api import expect, sync_playwright

from frontends import CLASSIC6, leaky, least, picked_up, positions, short, small_model, without
from golf_agents import load
from golf_env import VARIANTS, GolfError, load_rules
from golf_env.rules.loading import short_form
from rulebook.house_rules import random_rules

ROOT = Path(__file__).parents[3]
PACKAGE = ROOT / "js"
NODE, NPM = shutil.which("node"), shutil.which("npm")
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
PATIENCE_MS = 300_000

pytestmark = pytest.mark.skipif(not (NODE and NPM), reason="needs node and npm on PATH")

VIEW = {**CLASSIC6, "legal": ["take 0", "take 3", "draw"]}
OWN, OTHER = VIEW["hands"]
SPELLINGS = [
    *("k", "Kh", "K♠", " king ", "King of Spades", "kings", 13, "13", 1, "as", "T", "td", "10c", 10.0, "+4"),
    *("04", "joker", "*", "★", "⭐\ufe0f", "🃏", "x", "\N{MINUS SIGN}5", -5, 0, "12"),
    *("", "KK", 14, 2.5, True, ["K"], "s"),
]
WRONG = [
    [],
    without(VIEW, "seat"),
    without(VIEW, "discards"),
    {**VIEW, "seat": 2},
    {**VIEW, "hands": [OWN]},
    {**VIEW, "hands": [OWN, OTHER[:5]]},
    {**VIEW, "hands": [OWN, ["K"] * 4 + [None] * 2]},
    {**VIEW, "hands": [OWN, [{"card": 3, "faceUp": False}, *OTHER[1:]]]},
    {**VIEW, "hands": [OWN, [{"face_up": True}, *OTHER[1:]]]},
    {**VIEW, "hands": [[1, 2, 3, 4, 5, 6], OTHER]},
    {**VIEW, "hands": [OWN, [{"card": 3, "face_up": "false"}, *OTHER[1:]]]},
    {**VIEW, "discards": []},
    {**VIEW, "legal": []},
    {**VIEW, "legal": ["take 6"]},
    {**VIEW, "legal": ["discard"]},
    {**VIEW, "closer": 0},
    {**VIEW, "round": -1},
    {**VIEW, "history": [{"seat": 2, "move": "draw"}]},
]


@pytest.fixture(scope="module", autouse=True)
def built_package():
    """Installed and compiled, unless it is already newer than its sources."""

    def is_stale(product, *sources):
        return not product.exists() or product.stat().st_mtime < max(path.stat().st_mtime for path in sources)

    with FileLock(PACKAGE / ".build.lock"):
        if is_stale(PACKAGE / "node_modules" / ".package-lock.json", PACKAGE / "package-lock.json"):
            subprocess.run(
                [NPM, "ci", "--ignore-scripts", "--no-audit", "--no-fund"], cwd=PACKAGE, check=True
            )
        if is_stale(PACKAGE / "dist" / "index.js", *PACKAGE.glob("src/*")):
            subprocess.run([NPM, "run", "build"], cwd=PACKAGE, check=True)


def in_node(jobs):
    command = [NODE, PACKAGE / "test" / "answer.js"]
    return json.loads(
        subprocess.run(command, input=json.dumps(jobs).encode(), stdout=subprocess.PIPE, check=True).stdout
    )


def job(folder, rules, views, **more):
    path = folder / f"{len(list(folder.iterdir()))}.onnx"
    path.write_bytes(small_model(rules))
    return {"file": str(path), "views": views, **more}


def views_of(rules):
    """Positions from all through a deal, each in every form that an app might send."""
    for view, _, _, cards in list(positions(rules, 70))[::7]:
        bare = {**short(view), "closer": None}
        yield from (view, leaky(view, cards), least(leaky(view, cards)), short(view), bare)
        yield {**without(view, "round", "stall", "closer", "phase"), "hands": short(view)["hands"]}
        yield {**short(view), "legal": view["legal"][::2], "history": []}
        if any(move.startswith("take") for move in view["legal"]):
            yield from (picked_up(view), picked_up(short(view)))


def assert_same(views, answers, expected):
    for view, answer, wanted in zip(views, answers, expected, strict=True):
        if isinstance(wanted, GolfError):
            assert answer.get("name") == "ViewError", (view, wanted)
            assert answer["error"].partition(":")[0] == str(wanted).partition(":")[0]
            continue
        assert answer.get("probabilities") == pytest.approx(wanted.probabilities, abs=1e-4), (view, answer)
        assert answer["margin"] == pytest.approx(wanted.margin, rel=1e-3, abs=1e-2)
        assert wanted.probabilities[answer["move"]] == pytest.approx(
            wanted.probabilities[wanted.move], abs=1e-4
        )
        assert answer["move"] == answer["verb"] + ("" if answer["slot"] is None else f" {answer['slot']}")


def assert_agree(jobs):
    for each, answers in zip(jobs, in_node(jobs), strict=True):
        assert_same(each["views"], answers, load(each["file"]).answers(each["views"]))


def test_it_gives_pythons_answers(tmp_path):
    variants = ("locked6", "knock6", "classic4", "eight")
    assert_agree([job(tmp_path, rules, list(views_of(rules))) for rules in variants])


@pytest.mark.slow
def test_it_gives_pythons_answers_in_every_variant_and_under_house_rules(tmp_path):
    games = [*VARIANTS, *map(random_rules, range(30))]
    jobs = [job(tmp_path, rules, list(views_of(rules))) for rules in games]
    for each in jobs:  # Only Python can find that a view's `legal` or phase is against the rules.
        answers = load(each["file"]).answers(each["views"])
        each["views"] = [
            v for v, a in zip(each["views"], answers, strict=True) if not isinstance(a, GolfError)
        ]
    assert_agree(jobs)


def test_it_reads_and_refuses_what_python_does(tmp_path):
    def spelled(rules):
        hands = [[None] * load_rules(rules).slots] * 2
        view = {
            "rules": short_form(load_rules(rules)),
            "seat": 0,
            "hands": hands,
            "legal": ["take 0", "take 1"],
        }
        return job(tmp_path, rules, [{**view, "discards": [spelling]} for spelling in SPELLINGS])

    assert_agree([spelled("knock6"), spelled("eight"), job(tmp_path, "classic6", WRONG)])


def test_it_samples_on_request_requires_legal_and_refuses_other_files_and_variants(tmp_path):
    model, newer = small_model("classic6"), onnx.load_from_string(small_model("classic6"))
    newer.metadata_props[0].value = json.dumps({"format": 99})
    jobs = [job(tmp_path, "classic6", [VIEW], luck=luck) for luck in (0, 1 - 1e-6)]
    jobs.append(job(tmp_path, "classic6", [CLASSIC6, {**VIEW, "rules": "locked6"}]))
    for content in (b"<html>Not found</html>", model[:5000], newer.SerializeToString()):
        jobs.append(job(tmp_path, "classic6", []))
        Path(jobs[-1]["file"]).write_bytes(content)
    (first,), (last,), (no_legal, other_rules), *files = in_node(jobs)
    assert (first["move"], last["move"]) == ("take 0", "draw")
    assert no_legal["error"].startswith("legal: missing")
    assert other_rules["error"] == "rules: this file plays classic6, not locked6"
    assert [file["name"] for file in files] == ["BotError"] * 3
    assert "newer format 99" in files[-1]["error"]


@pytest.mark.skipif(CHROMIUM is None, reason="needs chromium on PATH")
def test_in_a_browser_it_gives_pythons_answers_and_the_example_page_plays_a_deal(tmp_path):
    views, errors = list(views_of("classic6")), []
    file = job(tmp_path, "classic6", views)["file"]
    with (
        ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=ROOT)) as server,
        sync_playwright() as playwright,
    ):
        threading.Thread(target=server.serve_forever, daemon=True).start()
        flags = [
            "--disable-gpu",
            "--disable-quic",
            "--disable-background-networking",
            "--disable-component-update",
        ]
        page = playwright.chromium.launch(executable_path=CHROMIUM, args=flags).new_page()
        page.set_default_timeout(PATIENCE_MS)
        page.on("pageerror", lambda error: errors.append(error))
        page.route("**/champions/classic6.onnx", lambda route: route.fulfill(path=file))
        page.goto(f"http://127.0.0.1:{server.server_port}/examples/frontends/javascript/")
        status = page.get_by_role("status")
        expect(status).to_contain_text("Turn two", timeout=PATIENCE_MS)
        while "You score" not in status.inner_text():
            page.evaluate("document.querySelector('#yours .back:enabled')?.click()")
        answers = page.evaluate(
            """async (views) => {
                const bot = await (await import("golf-bot")).loadBot("/champions/classic6.onnx");
                return Promise.all(views.map((view) => bot.answer(view)));
            }""",
            views,
        )
        server.shutdown()
    assert not errors
    assert_same(views, answers, load(file).answers(views))
