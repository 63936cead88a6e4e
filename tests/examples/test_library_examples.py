"""The examples for RL libraries, run as users run them. The slow ones need examples/requirements.txt."""

import importlib.util
import runpy
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import golf_env
from namespace import in_loopback_namespace

EXAMPLES = Path(__file__).parents[2] / "examples"
IDLE_MARGIN = {"random": 11.5, "heuristic": -8.5}
"""Above what a player who always passes wins from each bot in knock4: about 10.4 and -13.4."""


def trained_margin(script, folder, wrap=list):
    command = wrap([sys.executable, "-B", str(EXAMPLES / script)])
    result = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=1800)
    assert result.returncode == 0, result.stderr
    (line,) = (line for line in result.stdout.splitlines() if line.startswith("margin over"))
    return float(line.split()[-1])


def needs(module):
    return pytest.mark.skipif(not importlib.util.find_spec(module), reason="needs examples/requirements.txt")


def test_the_pettingzoo_example_scores_every_seat(capsys):
    runpy.run_path(EXAMPLES / "play_pettingzoo.py")
    assert capsys.readouterr().out.count("for a reward of") == 3


def test_random_moves_lose_in_the_gymnasium_example(capsys):
    runpy.run_path(EXAMPLES / "play_gymnasium.py")
    assert float(capsys.readouterr().out.split()[-1]) < 0


def test_the_gif_example_records_a_whole_deal(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "argv", ["make_gif.py", str(tmp_path / "deal.gif")])
    frames = runpy.run_path(EXAMPLES / "make_gif.py")["frames"]
    with Image.open(tmp_path / "deal.gif") as gif:
        assert gif.n_frames == len(frames) > 10


@pytest.mark.slow
def test_the_sb3_example_beats_heuristic_and_exports(tmp_path):
    assert trained_margin("train_sb3.py", tmp_path) > 0.3
    assert (tmp_path / "knock4-sb3.onnx").is_file()


@pytest.mark.slow
@needs("tree")  # Only Ray's `rllib` extra brings this.
def test_the_rllib_example_learns(tmp_path):
    assert trained_margin("train_rllib.py", tmp_path, in_loopback_namespace) > IDLE_MARGIN["random"]


@pytest.mark.slow
@needs("torchrl")
def test_the_torchrl_example_learns(tmp_path):
    assert trained_margin("train_torchrl.py", tmp_path) > IDLE_MARGIN["heuristic"]


@pytest.mark.slow
@needs("tianshou")
def test_the_tianshou_example_learns(tmp_path):
    assert trained_margin("train_tianshou.py", tmp_path) > IDLE_MARGIN["random"]


@pytest.mark.slow
@needs("torchrl")
@pytest.mark.filterwarnings("ignore:PettingZoo in TorchRL")
def test_torchrl_reads_every_seats_reward_and_the_state():
    from torchrl.envs import PettingZooWrapper

    game = golf_env.env("knock4", players=3, reward="points")
    env = PettingZooWrapper(game, use_mask=True, return_state=True, seed=0)
    steps = env.rollout(200)
    assert [steps["next", agent, "reward"].sum() for agent in game.possible_agents] == [
        -s for s in game.scores
    ]
    assert np.array_equal(steps["next", "state"][-1], game.state())


@pytest.mark.slow
@needs("tianshou")
def test_tianshous_multi_agent_wrapper_plays_a_deal():
    from tianshou.env import PettingZooEnv

    env = PettingZooEnv(golf_env.env("classic6", reward="points"))
    (seen, _), terminated = env.reset(seed=0), False
    while not terminated:
        seen, rewards, terminated, _, _ = env.step(np.argmax(seen["mask"]))
    assert rewards == [-points for points in env.env.scores]
