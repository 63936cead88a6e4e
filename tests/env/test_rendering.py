"""Tables as text and as pictures."""

import numpy as np
import pytest

import golf_env
from golf_env import VARIANTS

DECK = list(golf_env.load_rules("knock4").ranks) * 4


def frame(deck, **options):
    env = golf_env.env("knock4", **options)
    env.reset(options={"deck": deck})
    env.step(env.action_of("take 0"))
    return env.render()


def test_text_shows_what_the_seat_knows():
    assert frame(DECK, render_mode="ansi", render_view=0).splitlines() == [
        "knock4, round 1, seen by player_0 (player_0: take 0)",
        "stock 43   discard [ A]",
        "",
        "  player_0  ( 9)* [##]",
        "            ( 3)  ( 4)",
        "",
        "> player_1  [##]  [##]",
        "            [##]  [##]",
    ]


@pytest.mark.parametrize("mode", ["ansi", "rgb_array"])
@pytest.mark.parametrize(("view", "changes"), [(0, False), (1, True), (None, True), ("all", True)])
def test_a_card_shows_only_to_those_who_have_seen_it(mode, view, changes):
    swapped = [*DECK[:6], DECK[-1], *DECK[7:-1], DECK[6]]  # Seat 1 has looked at this one.
    first, second = (frame(deck, render_mode=mode, render_view=view) for deck in (DECK, swapped))
    assert np.array_equal(first, second) != changes


@pytest.mark.parametrize("view", [0, 1])
def test_a_drawn_card_shows_only_to_its_holder(view):
    env = golf_env.env("knock4", stock="draw", render_mode="ansi", render_view=view)
    env.reset(options={"deck": DECK})
    env.step(env.action_of("draw"))
    assert ["drawn (10)", "drawn [##]"][view] in env.render()


@pytest.mark.parametrize("variant", VARIANTS)
def test_pictures_keep_one_size_and_follow_the_deal(variant):
    env = golf_env.gym_env(variant, render_mode="rgb_array", max_rounds=2)
    env.reset(seed=0)
    frames, terminated = [env.render()], False
    while not terminated:
        terminated = env.step(env.action_masks().argmax())[2]
        frames.append(env.render())
    assert len({(picture.shape, picture.dtype) for picture in frames}) == 1
    assert len({picture.tobytes() for picture in frames}) == len(frames)


def test_human_prints_every_step_and_the_end_of_each_deal(capsys):
    env = golf_env.env("knock4", render_mode="human", episode="match", deals=2)
    env.reset(seed=0)
    env.step(env.action_of("knock"))
    env.step(env.action_of("knock"))
    printed = capsys.readouterr().out
    assert (printed.count("a new deal"), printed.count("deal over")) == (2, 2)
    assert printed.isascii()


def test_rendering_without_a_mode_says_so():
    with pytest.warns(UserWarning, match="render_mode"):
        assert frame(DECK) is None
