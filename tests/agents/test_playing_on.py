import pytest

from golf_agents import load
from golf_agents.playing_on import play_on
from golf_env import GolfError, new_state


def test_playouts_end_as_the_bots_own_moves_do_and_leave_the_states_alone():
    states, bot = [new_state("knock6", seed, players=3) for seed in range(3)], load("heuristic")
    margins = play_on(states, bot)
    for state, found in zip(states, margins, strict=True):
        assert state.moves == []
        while not state.is_over:
            state.play(bot.move(state.view(state.seat)))
        assert found.tolist() == state.margins


def test_states_of_different_rules_are_refused():
    with pytest.raises(GolfError, match="same rules"):
        play_on([new_state("knock4"), new_state("classic4")], load("heuristic"))
