"""`python_golf`, by OpenSpiel's own checks and algorithms."""

import json
import pickle
import unittest
from unittest.mock import ANY

import numpy as np
import pytest

import golf_env
from deals import MANY_RULES
from golf_env import GolfError, State

pyspiel = pytest.importorskip("pyspiel")
pytest.importorskip("golf_env.openspiel")


@pytest.fixture(params=range(len(MANY_RULES)))
def game(request, tmp_path):
    rules, path = MANY_RULES[request.param], tmp_path / "rules.json"
    path.write_text(json.dumps(golf_env.load_rules(rules, max_rounds=min(rules.max_rounds, 8)).as_file()))
    return pyspiel.load_game("python_golf", {"rules": str(path), "players": rules.players})


def random_states(game, random):
    state = game.new_initial_state()
    yield state
    while not state.is_terminal():
        state.apply_action(random.choice(state.legal_actions()))
        yield state


some_rules = pytest.mark.parametrize("game", range(0, len(MANY_RULES), 4), indirect=True)


def test_it_passes_openspiels_simulation_test(game):
    pyspiel.random_sim_test(game, num_sims=1, serialize=True, verbose=False)


@some_rules
def test_a_resampled_state_has_the_same_information_and_other_secrets(game):
    random, differences = np.random.default_rng(0), 0
    for state in random_states(game, random):
        if random.random() < 0.05 or state.move_number() == game.dealt:
            seat = random.integers(game.num_players())
            other = state.resample_from_infostate(seat, random.random)
            assert other.information_state_string(seat) == state.information_state_string(seat)
            assert other.information_state_tensor(seat) == state.information_state_tensor(seat)
            assert other.observation_string(seat) == state.observation_string(seat)
            assert other.current_player() == state.current_player()
            differences += other.history() != state.history()
    assert differences


@some_rules
def test_its_history_is_a_deal_of_the_engine_and_its_returns_are_the_margins(game):
    *_, last = random_states(game, np.random.default_rng(1))
    history = last.full_history()
    cards = [game.rules.ranks[made.action] for made in history if made.player < 0]
    moves = [last.action_to_string(made.player, made.action) for made in history if made.player >= 0]
    assert last.returns() == State.replay(game.rules, cards, moves).margins


def test_chance_deals_from_what_is_left_of_the_deck():
    state = pyspiel.load_game("python_golf", {"rules": "knock4", "players": 2}).new_initial_state()
    for rank in (0, 0, 0, 0, 1, 1, 1, 2):
        state.apply_action(rank)
    assert state.chance_outcomes()[:3] == [(1, 1 / 44), (2, 3 / 44), (3, 4 / 44)]
    state.apply_action(1)
    state.apply_action(state.deal.action_of("pass"))
    assert state.chance_outcomes()[:2] == [(2, 3 / 43), (3, 4 / 43)]


def test_openspiels_ismcts_plays_a_deal():
    from open_spiel.python.algorithms import ismcts, mcts

    game, random = pyspiel.load_game("python_golf", {"rules": "knock4"}), np.random.RandomState(0)
    bot = ismcts.ISMCTSBot(game, mcts.RandomRolloutEvaluator(1, random), 10, 20, random_state=random)
    bot.set_resampler(lambda state, player: state.resample_from_infostate(player, random.rand))
    returns = pyspiel.evaluate_bots(game.new_initial_state(), [bot, pyspiel.make_uniform_random_bot(1, 0)], 0)
    assert sum(returns) == 0 != returns[0]


def test_a_game_can_be_pickled_and_has_the_observation_that_was_asked_for():
    game = pickle.loads(pickle.dumps(pyspiel.load_game("python_golf(rules=cabo,players=3,observation=raw)")))
    state = next(state for state in random_states(game, np.random.default_rng(0)) if state.deal)
    state = pickle.loads(pickle.dumps(state))
    seen = state.deal.observation(2, "raw")
    assert state.observation_tensor(2) == [*seen["observation"], *seen["history"].ravel()]


def test_wrong_rules_are_refused_by_name():
    with pytest.raises(GolfError, match="knock4"):
        pyspiel.load_game("python_golf", {"rules": "knok4"})


@pytest.mark.parametrize(
    "name",
    ["a,b.yaml", "a (1).yaml", "a)", "x=1", "a%2Cb,.yaml", "a%2Cb", "a\nb", "rè gles#?.yaml", "12", "true"],
)
def test_a_game_serialises_whatever_its_rules_file_is_called(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / name).write_text("base: knock4\nmax_rounds: 3")
    game = pyspiel.load_game("python_golf", {"rules": name})
    *_, state = random_states(game, np.random.default_rng(0))
    again, restored = pyspiel.deserialize_game_and_state(pyspiel.serialize_game_and_state(game, state))
    for copy in (restored, pickle.loads(pickle.dumps(state))):
        assert (copy.history(), copy.returns()) == (state.history(), state.returns())
    for copy in (again, pickle.loads(pickle.dumps(game)), pyspiel.load_game(str(game))):
        assert (copy.rules.max_rounds, str(copy)) == (3, str(game))


def test_a_kind_of_observer_that_it_lacks_is_none():
    from open_spiel.python.observation import make_observation

    game = pyspiel.load_game("python_golf")
    public = pyspiel.IIGObservationType(perfect_recall=False, private_info=pyspiel.PrivateInfoType.NONE)
    assert make_observation(game, public) is None


@pytest.mark.parametrize("rules", ["knock4", "cabo"])
def test_openspiel_writes_a_playthrough_that_replays_alike(rules, tmp_path):
    from absl import flags
    from open_spiel.python.algorithms import generate_playthrough

    flags.FLAGS.mark_as_parsed()
    (tmp_path / "short.yaml").write_text(f"base: {rules}\nmax_rounds: 3")
    text = generate_playthrough.playthrough(f"python_golf(rules={tmp_path / 'short.yaml'})", None, seed=0)
    (tmp_path / "playthrough.txt").write_text(text, "utf-8")
    assert "IsTerminal() = True" in text
    assert generate_playthrough.replay(tmp_path / "playthrough.txt") == (text, text)


def test_it_passes_openspiels_python_simulation():
    from open_spiel.python.tests import games_sim_test

    games_sim_test.GamesSimTest().sim_game(pyspiel.load_game("python_golf"))


@pytest.mark.parametrize("suite", ["EnforceAPIOnFullTreeBase", "EnforceAPIOnPartialTreeBase"])
def test_it_passes_openspiels_api_tests(suite, tmp_path, monkeypatch):
    from open_spiel.integration_tests import api_test

    for counts in (api_test.TOTAL_NUM_STATES, api_test.PERFECT_RECALL_NUM_STATES):  # Of its own games only.
        monkeypatch.setitem(counts, "python_golf", ANY)
    deck = dict.fromkeys(golf_env.load_rules("knock4").ranks, 0) | {"A": 2, "K": 2}
    rules = {"base": "knock4", "rows": 1, "columns": 1, "peek_slots": [0], "deck": deck, "max_rounds": 1}
    (tmp_path / "smallest.json").write_text(json.dumps(rules))
    game = pyspiel.load_game("python_golf", {"rules": str(tmp_path / "smallest.json")})
    cases = type(suite, (getattr(api_test, suite),), {"game": game, "game_name": "python_golf"})
    result = unittest.TestResult()
    unittest.defaultTestLoader.loadTestsFromTestCase(cases).run(result)
    assert result.testsRun > 3
    assert not [trace for _, trace in result.errors + result.failures]
