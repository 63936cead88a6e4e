"""The page in a real browser. The tests share one tab, so they are all in this file."""

import os
import re
import signal
import subprocess
import sys
import threading
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import pytest
from playwright.sync_api import expect

from browsing import SIZES, button, press, resize, settled, show_tab, tap, type_in
from golf_agents.play.room import Place
from golf_agents.play.scene import Choice
from golf_env import VARIANTS, load_rules, read_records
from playing import deal_prepared, finish_deal, let_bots_play, play

HALF_A_SECOND = 500
POWER_CARDS = Path(__file__).parents[3] / "configs" / "rules" / "powers.yaml"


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


def open_dialog(page, name):
    page.get_by_role("button", name=name).click()
    return page.locator("dialog[open]")


@pytest.mark.parametrize("variant", ["locked6", "knock6", "eight"])
def test_the_keyboard_alone_plays_a_deal_and_is_offered_just_the_legal_moves(page, sit_down, lineup, variant):
    table = sit_down(lineup(variant, players=2, deals=1, max_rounds=2))
    while settled(page) == "your_move":
        assert offered_moves(page) == set(table.match.view()["legal"])
        advice = table.match.hint()
        press(page, "h")
        expect(page.locator("#hint")).to_contain_text(advice.text)
        press(page, "Enter")
        assert table.moves[-1] == advice.move
    expect(page.locator("#prompt")).to_contain_text("the lowest total")


@pytest.mark.every_browser
def test_arrows_move_through_the_grid_and_keys_work_after_a_dialog(page, sit_down, lineup):
    table = sit_down(lineup())
    open_dialog(page, "Rules").get_by_role("button", name="Close").click()
    expect(page.locator("#bar")).to_be_focused()
    press(page, "ArrowUp", "ArrowRight", "ArrowDown", "ArrowRight", "Enter", "h")
    assert table.moves == ["flip 5"]
    expect(button(page, "Follow hint")).to_be_focused()


@pytest.mark.every_browser
def test_a_screen_reader_hears_the_moves_and_what_is_known_of_each_card(page, sit_down, lineup):
    table = sit_down(lineup("knock4", last_turn=True))
    button(page, "Take").click()
    page.get_by_role("button", name="Replace top left: face down").click()
    settled(page)
    for event in table.match.scene().events:
        expect(page.get_by_role("log")).to_contain_text(event.text)
    hand = page.get_by_role("group", name="You", exact=True).get_by_role("img")
    expect(hand.nth(0)).to_have_accessible_name(re.compile("top left: .*known to all, locked"))
    expect(hand.nth(2)).to_have_accessible_name(re.compile("bottom left: .*known only to you"))


@pytest.mark.parametrize("browser", ["chromium"], indirect=True)  # Playwright cannot set this in Firefox.
@pytest.mark.parametrize(("motion", "slides"), [("reduce", 0), ("no-preference", 1)])
def test_cards_slide_unless_motion_is_reduced(page, sit_down, lineup, motion, slides):
    page.emulate_media(reduced_motion=motion)
    sit_down(lineup(opening_flips=0), pace=1)
    page.evaluate("window.slides = 0; Element.prototype.animate = () => { window.slides += 1 }; null")
    press(page, "d")
    assert page.evaluate("window.slides") == slides


# The match is never lost.


@contextmanager
def command_serving(port):
    command = [sys.executable, "-c", "from golf_agents.cli import main; main()", "play", "--web"]
    options = f"--no-browser --no-review --port {port} --vs heuristic --seed 1 --pace 0"
    with subprocess.Popen(
        command + options.split(),
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    ) as server:
        try:
            yield server, int(re.search(r"http://127\.0\.0\.1:(\d+)/", server.stdout.readline())[1])
        finally:
            server.kill()


@pytest.mark.skipif(os.name == "nt", reason="sends SIGINT")
@pytest.mark.slow
def test_a_match_outlives_a_killed_command_with_its_tab_open(page):
    with command_serving(0) as (_, port):
        page.goto(f"http://127.0.0.1:{port}/")
        settled(page)
        dialog = open_dialog(page, "New match")
        dialog.get_by_label("Game").select_option("knock4")
        type_in(dialog.get_by_label("Deals"), "2")
        dialog.get_by_role("button", name="Start").click()
        expect(page.locator("#game")).to_have_text("knock4")
        press(page, "k", "n")
        before = page.locator("#felt").aria_snapshot(), page.locator("#scorecard").inner_text()
    press(page, "k")
    expect(page.locator("#error")).to_contain_text("still running")

    with command_serving(port) as (server, _):
        press(page, "t")
        expect(page.locator("#news")).to_contain_text("goes on where you left it")
        assert (page.locator("#felt").aria_snapshot(), page.locator("#scorecard").inner_text()) == before
        press(page, "k")
        assert settled(page) == "match_over"
        server.send_signal(signal.SIGINT)
        assert (server.stderr.read(), server.wait()) == ("", 0)


def test_an_old_tab_cannot_play_into_a_match_that_it_never_showed(page, sit_down, serve, lineup):
    old = sit_down(lineup())
    old.close()
    new = serve(lineup("eight"), port=old.port)
    page.locator("#slot-0-0").click()
    expect(page.locator("#news")).to_have_text("This is another match now. Nothing was played.")
    assert new.moves == []


def test_a_damaged_file_is_announced(page, sit_down, lineup, state_folder):
    state_folder.mkdir(parents=True)
    (state_folder / "cut.json").write_text('{"vers')
    with pytest.warns(UserWarning, match="cut.damaged"):
        sit_down(lineup())
    expect(page.locator("#news")).to_contain_text("damaged")


def test_play_again_in_an_old_tab_asks_before_it_ends_a_live_match(page, sit_down, lineup):
    table = sit_down(lineup("knock4", deals=1), lambda match: match.play("knock"))
    table.room.start(Place(), "classic6", 2, 9, "hard")
    live = table.room.play(Place(), "flip 0").match
    dialog = open_dialog(page, "Play again")
    expect(dialog).to_contain_text("End the match in progress (classic6, deal 1 of 9)?")

    table.room.play(Place(), "flip 1")
    dialog.get_by_role("button", name="End it and start").click()
    expect(dialog).to_contain_text("nothing was started")
    assert table.match.id == live
    dialog.get_by_role("button", name="End it and start").click()
    expect(page.locator("#game")).to_have_text("knock4")


def test_a_stale_tab_catches_up_when_it_is_shown_or_clicked_and_says_so(page, sit_down, lineup):
    table = sit_down(lineup(opening_flips=3))
    table.sitting.play("flip 0")
    show_tab(page)
    expect(page.locator("#news")).to_have_text("The match had moved on; here it is now.")
    table.sitting.play("flip 1")
    page.locator("#slot-0-3").click()
    expect(page.locator("#news")).to_contain_text("Nothing was played.")
    expect(page.locator("#log li")).to_have_count(2)
    assert table.moves == ["flip 0", "flip 1"]


@pytest.mark.slow
def test_a_hung_server_is_reported_and_play_goes_on_when_it_wakes(page, sit_down, lineup, monkeypatch):
    table, awake = sit_down(lineup()), threading.Event()
    monkeypatch.setattr(table.sitting, "save", awake.wait)
    try:
        page.locator("#slot-0-3").click()
        expect(page.locator("#error")).to_contain_text("has not answered")
        button(page, "Try again").click()
    finally:
        awake.set()
    expect(page.locator("#prompt")).to_have_text("Choose 1 card to turn up.")
    assert table.moves == ["flip 3"]


# No move that the person did not mean.


def tap_twice(page, target, pause):
    """The page's own timer sends the second tap, so that a busy machine cannot delay it past the rest."""
    box = target.bounding_box()
    page.evaluate(
        """async ([x, y, pause]) => {
            const tap = () => document.elementFromPoint(x, y).dispatchEvent(
                new MouseEvent("click", { bubbles: true, detail: 1, clientX: x, clientY: y }));
            tap();
            await new Promise((done) => setTimeout(done, pause));
            tap();
        }""",
        [box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, pause],
    )
    settled(page)


@pytest.mark.parametrize("size", [(390, 664), (1280, 800)], ids=str)
def test_a_second_tap_on_next_deal_plays_nothing(page, sit_down, lineup, size):
    resize(page, *size)
    table = sit_down(lineup("knock4", starter="fixed"), lambda match: match.play("knock"))
    tap_twice(page, button(page, "Next deal"), HALF_A_SECOND)
    assert (table.match.scene().progress, table.moves) == ("Deal 2 of 18", [])
    expect(page.locator("#hint")).to_be_empty()
    tap(button(page, "Knock"))
    settled(page)
    assert table.moves == ["knock"]


def test_a_second_tap_on_draw_keeps_the_card_and_a_reload_loses_nothing(page, sit_down, lineup):
    table = sit_down(lineup(opening_flips=0))
    tap_twice(page, button(page, "Draw"), HALF_A_SECOND)
    assert table.moves == ["draw"]
    before = page.locator("#felt").aria_snapshot()
    page.reload()
    settled(page)
    assert page.locator("#felt").aria_snapshot() == before


@pytest.mark.parametrize(
    ("keys", "moves"),
    [
        ("d d", ["draw"]),
        ("d c", ["draw", "discard"]),
        ("Tab Tab Enter Enter", ["draw"]),
        ("Tab Enter Enter", []),
        ("Tab Tab Tab Enter Enter Space", ["knock"]),
    ],
)
def test_a_key_pressed_twice_makes_one_move(page, sit_down, lineup, keys, moves):
    table = sit_down(lineup("knock4", stock="draw"))
    press(page, *keys.split())
    assert table.moves == moves


def test_enter_twice_on_new_match_ends_no_match(page, sit_down, lineup):
    table = sit_down(lineup(), lambda match: match.play("flip 0"))
    page.get_by_role("button", name="New match").focus()
    press(page, "Enter", "Enter")
    expect(page.locator("#new-match form")).to_have_attribute("aria-busy", "false")
    expect(page.locator("#new-match")).to_be_visible()
    assert table.moves == ["flip 0"]


def test_a_card_with_a_badge_makes_the_move_that_the_badge_is_for(page, sit_down, lineup, monkeypatch):
    table = sit_down(lineup("locked6"), lambda match: play(match, "draw, discard"))
    hint = table.match.hint()
    choices = [Choice("flip 0", "", 0.5), Choice("take 1", "", 0.3), Choice("take 2", "", 0.2)]
    monkeypatch.setattr(table.match, "hint", lambda: replace(hint, move="flip 0", choices=choices))
    press(page, "h")
    expect(page.locator("#hint")).to_contain_text("Percentages show how likely")
    expect(page.locator("#own .spot:has(.odds)")).to_have_accessible_name(re.compile("Turn up top left"))
    expect(button(page, "Take")).to_contain_text("50%")
    press(page, "t")
    page.locator("#own .spot", has_text="30%").click()
    settled(page)
    assert table.moves[-1] == "take 1"


# Phones and small windows.

OUT_OF_VIEW = """() => {
    const parts = document.querySelectorAll("#felt .spot, #bar button, #bar p:not(:empty), header button");
    const hidden = (part) => {
        const { left, right, top, bottom, width, height } = part.getBoundingClientRect();
        const shown = (y) => part.contains(document.elementFromPoint(left + width / 2, y));
        const inside = left >= 0 && right <= innerWidth && top >= 0 && bottom <= innerHeight;
        return height > 0 && !(inside && shown(top + 0.3 * height) && shown(bottom - 0.1 * height));
    };
    const scrolls = document.documentElement.scrollHeight > innerHeight;
    return [...parts].filter(hidden).map((part) => part.id).concat(scrolls ? ["the page scrolls"] : []);
}"""


def check_every_size(page):
    for size in SIZES:
        resize(page, *size)
        assert page.evaluate(OUT_OF_VIEW) == [], size
        assert page.locator("#slot-0-0").bounding_box()["width"] >= 30, size


def into_the_turns(match):
    let_bots_play(match)
    while match.view()["phase"] == "opening":
        play(match, match.hint().move)
        let_bots_play(match)


@pytest.mark.parametrize(
    ("variant", "players"), [pytest.param("skyjo", 8, marks=pytest.mark.slow), ("cabo", 5), ("classic6", 6)]
)
def test_the_whole_table_is_in_view_at_every_size(page, sit_down, lineup, variant, players):
    sit_down(lineup(variant, players=players), into_the_turns)
    press(page, "h")
    check_every_size(page)


@pytest.mark.slow
@pytest.mark.parametrize("most", [False, True])
@pytest.mark.parametrize("rules", [*VARIANTS, POWER_CARDS])
def test_every_game_is_in_view_at_every_size(page, sit_down, lineup, rules, most):
    players = load_rules(rules).player_counts[-most]
    table = sit_down(lineup(rules, players=players), into_the_turns)
    press(page, "h")
    check_every_size(page)
    finish_deal(table.match)
    page.reload()
    settled(page)
    check_every_size(page)


@pytest.mark.parametrize("options", [{"rows": 1, "columns": 12, "players": 8}, {"players": 12}], ids=str)
def test_the_largest_tables_keep_the_players_side_in_view(page, sit_down, lineup, options):
    resize(page, *SIZES[0])
    sit_down(lineup("eight", max_players=12, **options))
    assert [name for name in page.evaluate(OUT_OF_VIEW) if not re.match("slot-[1-9]", name)] == []


def test_nothing_scrolls_or_moves_under_tab_or_a_hint_and_the_panels_open_by_a_button(page, sit_down, lineup):
    resize(page, *SIZES[0])
    sit_down(replace(lineup(), coach="champion"))
    before = page.locator("#own").bounding_box()
    for key in ("h", *["Tab"] * 6):
        press(page, key)
        assert page.locator("#own").bounding_box() == before
    expect(open_dialog(page, "Scores").get_by_role("table")).to_contain_text("Total")


# Say what happened.


def test_combinations_are_marked_and_the_rules_speak_of_no_slot_numbers(page, sit_down, lineup):
    def prepare(match):
        deal_prepared(match, "J 5 4 J 5 3")
        play(match, "flip 0, flip 3")

    sit_down(lineup(), prepare)
    expect(page.locator("#own .combination")).to_have_count(2)
    expect(page.locator("#slot-0-0")).to_have_accessible_name(
        "top left: jack, one of 2 that score 0 together"
    )
    expect(page.locator("#own .together")).to_have_text("=0")
    expect(page.locator("#scorecard-title")).to_contain_text("lowest wins")
    assert not re.search(r"slots? \d|numbered|\d=\d", open_dialog(page, "Rules").inner_text())


@pytest.mark.every_browser
def test_a_deal_ends_with_its_reckoning_its_review_and_its_record(page, sit_down, lineup):
    sit_down(lineup("knock4"), lambda match: deal_prepared(match, "5 5 K K 2 2 3 3 A"), reviews=True)
    press(page, "k")
    expect(page.locator("#notice")).to_contain_text("A wrong knock costs the highest sum, your 30")
    expect(page.locator("#hint")).to_contain_text("you chose to knock")
    with page.expect_download() as download:
        page.get_by_role("link", name="Save record").click()
    assert [record.scores for record in read_records(download.value.path())] == [[30, 0]]
    mistake = open_dialog(page, "Review").get_by_role("listitem")
    expect(mistake).to_contain_text("To take the ace in place of your bottom")
    expect(mistake.locator(".hinted")).to_have_accessible_name(re.compile("king"))


def test_new_match_describes_each_game_keeps_what_was_entered_and_gives_plain_errors(page, sit_down, lineup):
    table = sit_down(lineup())
    dialog, summaries = open_dialog(page, "New match"), set()
    dialog.get_by_label("Players").select_option("3")
    type_in(dialog.get_by_label("Deals"), "2.5")
    for variant in VARIANTS:
        dialog.get_by_label("Game").select_option(variant)
        summaries.add(page.locator("#new-summary").inner_text())
    assert len(summaries) == len(VARIANTS)
    dialog.get_by_role("button", name="Start").click()
    expect(dialog.get_by_role("alert")).to_have_text("Deals must be a whole number from 1 to 10,000.")

    type_in(dialog.get_by_label("Deals"), "2")
    dialog.get_by_label("Game").select_option("skyjo")
    dialog.get_by_label("Difficulty").select_option("easy")
    dialog.get_by_role("button", name="Start").click()
    expect(page.locator("header")).to_contain_text("skyjo easy")
    assert (table.match.rules.players, table.match.rules.deals) == (3, 2)


def test_the_pace_outlasts_a_reload(page, sit_down, lineup):
    sit_down(lineup())
    page.get_by_label("Pace").select_option("Fast")
    page.reload()
    expect(page.locator("#pace option:checked")).to_have_text("Fast")


def test_bots_wait_while_a_dialog_is_open(page, sit_down, lineup):
    table = sit_down(lineup(players=2, opening_flips=1))
    page.evaluate("for (const id of ['slot-0-0', 'open-rules']) document.getElementById(id).click()")
    expect(page.locator("#table")).to_have_attribute("data-stage", "bots_move")
    page.wait_for_timeout(HALF_A_SECOND)
    assert table.match.step == 1
    press(page, "Escape")
    assert table.match.step == 2


# Powers, sets and cleared columns.


def cabo_with(drawn):
    def prepare(match):
        deal_prepared(match, f"5 5 6 7 1 1 2 2 13 {drawn}")
        play(match, "peek 0, peek 1, draw")

    return prepare


@pytest.mark.parametrize(
    ("drawn", "taps", "keys", "moves"),
    [
        (7, "Discard, Look at right", "c ArrowUp ArrowRight ArrowRight ArrowRight Enter", "discard, peek 3"),
        (9, "Discard, Spy on Bot 1, Look at left", "c 1 ArrowUp Enter", "discard, target 1, spy 0"),
        (
            11,
            "Discard, Swap with Bot 1, Give left, Get left",
            "c 1 ArrowUp Enter ArrowUp Enter",
            "discard, target 1, give 0, get 0",
        ),
        (0, "Mark set, Mark left, Replace centre-left", "m ArrowUp Enter ArrowUp Enter", "mark 0, place 1"),
    ],
    ids=["peek", "spy", "swap", "mark"],
)
@pytest.mark.parametrize("by", ["touch", "keys"])
def test_powers_and_sets_are_played_by_touch_or_keys(page, sit_down, lineup, drawn, taps, keys, moves, by):
    resize(page, *SIZES[0])
    table = sit_down(lineup("cabo", players=2), cabo_with(drawn))
    if by == "keys":
        press(page, *keys.split())
    else:
        for name in taps.split(", "):
            tap(page.get_by_role("button", name=re.compile(f"^{name}")))
            settled(page)
    assert table.moves[3:] == moves.split(", ")


def test_cards_show_who_knows_them_and_gone_slots_are_empty(page, sit_down, lineup):
    def prepare(match):
        cabo_with(0)(match)
        play(match, "mark 0, place 1")

    sit_down(lineup("cabo", players=2), prepare)
    expect(page.locator("#slot-0-0")).to_have_accessible_name("left: gone")
    expect(page.locator("#slot-1-0")).to_have_accessible_name("left: face down, known only to Bot 1")
    expect(page.locator("#slot-1-0 .seen")).to_have_text("1")
