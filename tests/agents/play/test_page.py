"""The page in a real browser."""

import os
import re
import shutil
import signal
import subprocess
import sys
import threading

import pytest
import uvicorn
from playwright.sync_api import expect, sync_playwright

from golf_agents.play.room import Room
from golf_agents.play.web import build_app
from golf_agents.serving.listening import listen
from golf_env import VARIANTS

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
OFFLINE_FLAGS = "--disable-gpu --disable-quic --disable-background-networking --disable-component-update"
PHONE, DESKTOP = {"width": 360, "height": 740}, {"width": 1280, "height": 800}
PATIENCE_MS = 120_000

pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="needs chromium on PATH")
expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=OFFLINE_FLAGS.split())


@pytest.fixture
def page(browser):
    """A page that must raise no error, and ask no other host for anything."""
    with browser.new_context(viewport=DESKTOP) as context:
        page, errors, urls = context.new_page(), [], []
        page.set_default_timeout(PATIENCE_MS)
        page.on("pageerror", lambda error: errors.append(error))
        page.on("request", lambda request: urls.append(request.url))
        yield page
    assert not errors
    assert all(url.startswith("http://127.0.0.1:") for url in urls)


@pytest.fixture
def sit_down(page):
    """Serves a lineup, opens its page, and gives the room behind it."""
    servers = []

    def start(lineup, pace=0):
        room, listener = Room(lineup, pace), listen("127.0.0.1", 0)
        server = uvicorn.Server(uvicorn.Config(build_app(room), log_config=None))
        servers.append((server, threading.Thread(target=server.run, args=([listener],))))
        servers[-1][1].start()
        page.goto(f"http://127.0.0.1:{listener.getsockname()[1]}/")
        page.wait_for_selector("#own .seat")
        return room

    yield start
    for server, thread in servers:
        server.should_exit = True
        thread.join()


def settled(page):
    """Waits until the page needs the player, and says for what."""
    table = page.wait_for_selector("#table[aria-busy=false]:not([data-stage=bots_move])")
    return table.get_attribute("data-stage")


def button(page, name):
    return page.locator("#actions").get_by_role("button", name=name)


def offered_on_cards(page, verbs):
    cards = page.locator("#own button").evaluate_all("cards => cards.map(card => [card.ariaLabel, card.id])")
    return {f"{verbs[label.split()[0]]} {name.split('-')[-1]}" for label, name in cards}


def offered_moves(page):
    moves = {label.split()[0].lower() for label in page.locator("#actions button").all_text_contents()}
    moves |= offered_on_cards(page, {"Turn": "flip", "Look": "peek", "Replace": "place"})
    if "take" in moves:
        page.keyboard.press("t")
        moves |= offered_on_cards(page, {"Replace": "take"})
        page.keyboard.press("Escape")
    return moves - {"hint", "take"}


def moves_made(room):
    return [event.move for event in room.match.scene().events if event.seat == room.match.seat]


def play_by_mouse(page):
    """Draws and replaces a face-down card, which finishes the grid."""
    face_down = page.locator("#own button:has(.back)")
    (face_down.first if face_down.count() else page.locator("#stock")).click()


@pytest.mark.skipif(os.name == "nt", reason="sends SIGINT")
def test_the_command_serves_a_whole_match_and_ends_on_ctrl_c(page):
    command = [sys.executable, "-c", "from golf_agents.cli import main; main()", "play", "--web"]
    options = "--no-browser --port 0 --vs heuristic --players 3 --deals 2 --seed 1 --pace 0"
    with subprocess.Popen(
        command + options.split(),
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    ) as server:
        try:
            page.goto(re.search(r"http://127\.0\.0\.1:\d+/", server.stdout.readline())[0])
            while (stage := settled(page)) != "match_over":
                if stage == "deal_over":
                    expect(page.locator(".seat .back")).to_have_count(0)
                    button(page, "Next deal").click()
                else:
                    play_by_mouse(page)
        finally:
            server.send_signal(signal.SIGINT)
        assert (server.stderr.read(), server.wait()) == ("", 0)

    rows = [
        row.replace("\N{MINUS SIGN}", "-").split("\t") for row in page.locator("tbody tr").all_inner_texts()
    ]
    totals = {name: int(total) for name, *_, total in rows}
    assert [int(first) + int(second) for _, first, second, _ in rows] == list(totals.values())
    expect(page.locator("#prompt")).to_contain_text(min(totals, key=totals.get))

    page.get_by_role("button", name="Play again").click()
    page.get_by_role("button", name="Start").click()
    expect(page.locator("#new-match-error")).to_contain_text("still running")


@pytest.mark.parametrize("variant", ["locked6", "knock6", "eight"])
def test_the_keyboard_alone_plays_a_deal_and_is_offered_just_the_legal_moves(page, sit_down, lineup, variant):
    room = sit_down(lineup(variant, players=2, deals=1, max_rounds=2))
    while settled(page) == "your_move":
        assert offered_moves(page) == set(room.match.view()["legal"])
        advice = room.match.hint()
        page.keyboard.press("h")
        expect(page.locator("#hint")).to_contain_text(advice.text)
        page.keyboard.press("Enter")
        settled(page)
        assert moves_made(room)[-1] == advice.move
    expect(button(page, "Play again")).to_be_focused()


def test_arrows_move_through_the_grid(page, sit_down, lineup):
    room = sit_down(lineup())
    for key in ("ArrowRight", "ArrowDown", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    settled(page)
    assert moves_made(room) == ["flip 5"]


def test_a_double_click_makes_one_move_and_a_reload_loses_nothing(page, sit_down, lineup):
    room = sit_down(lineup(opening_flips=0))
    button(page, "Draw").hover()
    for clicks in (1, 2):
        page.mouse.down(click_count=clicks)
        page.mouse.up(click_count=clicks)
        settled(page)
    assert moves_made(room) == ["draw"]

    before = page.locator("#table").aria_snapshot()
    page.reload()
    settled(page)
    assert page.locator("#table").aria_snapshot() == before


def test_a_page_that_has_fallen_behind_catches_up_without_moving(page, sit_down, lineup):
    room = sit_down(lineup())
    room.play(0, "flip 0")
    page.locator("#slot-0-3").click()
    expect(page.locator("#log li")).to_have_count(1)
    assert moves_made(room) == ["flip 0"]


def test_a_screen_reader_hears_the_moves_and_what_is_known_of_each_card(page, sit_down, lineup):
    room = sit_down(lineup("knock4", last_turn=True))
    button(page, "Take").click()
    page.get_by_role("button", name="Replace top left: face down").click()
    settled(page)
    for event in room.match.scene().events:
        expect(page.get_by_role("log")).to_contain_text(event.text)
    hand = page.get_by_role("group", name="You", exact=True).get_by_role("img")
    expect(hand.nth(0)).to_have_accessible_name(re.compile("top left: .*known to all, locked"))
    expect(hand.nth(2)).to_have_accessible_name(re.compile("bottom left: .*known only to you"))


@pytest.mark.parametrize(("motion", "slides"), [("no-preference", 1), ("reduce", 0)])
def test_cards_slide_unless_motion_is_reduced(page, sit_down, lineup, motion, slides):
    page.emulate_media(reduced_motion=motion)
    page.add_init_script("window.slides = 0; Element.prototype.animate = () => { window.slides += 1 }")
    sit_down(lineup(opening_flips=0), pace=1)
    button(page, "Draw").click()
    settled(page)
    assert page.evaluate("window.slides") == slides


def test_every_variant_starts_from_the_dialog_and_fits_a_phone(page, sit_down, lineup):
    page.set_viewport_size(PHONE)
    sit_down(lineup())
    for variant in VARIANTS:
        page.get_by_role("button", name="New match").click()
        page.get_by_label("Game").select_option(variant)
        page.get_by_role("button", name="Start").click()
        expect(page.locator("#game")).to_have_text(variant)
        assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
        assert page.locator("#table").bounding_box()["height"] <= PHONE["height"]
    page.get_by_role("button", name="Rules").click()
    expect(page.locator("#explanation")).to_contain_text("column")


@pytest.mark.parametrize("options", [{"rows": 1, "columns": 12}, {"players": 12, "max_players": 12}], ids=str)
def test_the_largest_tables_need_no_sideways_scrolling_on_a_phone(page, sit_down, lineup, options):
    page.set_viewport_size(PHONE)
    sit_down(lineup("eight", **options))
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
