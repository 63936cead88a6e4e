import gc
import os
import signal
import subprocess
import sys
from functools import partial

import pytest
import torch

import golf_agents
from golf_env import GolfError, load_rules
from golf_training.parallel.crew import Crew
from golf_training.ppo.learner import PpoLearner
from golf_training.ppo.settings import PpoSettings


def test_a_helper_answers_fails_by_name_and_is_missed_when_it_dies():
    crew = Crew(partial(dict, a=1, b=2), [partial(dict, a=torch.ones(2))])
    own, helpers = crew.ask(dict.get, "a")
    assert (own, helpers.tolist()) == (1, [1, 1])
    with pytest.raises(KeyError, match="b"):
        crew.ask(dict.pop, "b")
    with pytest.raises(GolfError, match="a helper's process was ended"):
        crew.ask(dict.get, "a")


@pytest.mark.skipif(sys.platform == "win32", reason="it sends POSIX signals")
def test_a_helper_outlasts_the_signals_that_save_a_run_but_not_its_crew():
    crew = Crew(int, [os.getpid])
    _, helper = crew.ask(int)
    for stop in (signal.SIGINT, signal.SIGTERM):
        os.kill(helper, stop)
    assert crew.ask(int) == [0, helper]
    del crew
    gc.collect()
    with pytest.raises(ProcessLookupError):
        os.kill(helper, 0)


def test_the_weights_follow_the_threads_and_not_the_cores_even_against_a_bot(monkeypatch):
    rules, weights = load_rules("knock4"), []
    settings = PpoSettings(width=16, slot_width=8, tables=48, batch=1024, minibatches=4)
    for cores in (1, 4):
        monkeypatch.setattr("golf_training.ppo.learner.usable_cores", lambda cores=cores: cores)
        bot = golf_agents.load("sample:champion", rules)
        learner = PpoLearner(rules, settings, seed=0, device=torch.device("cpu"), opponent=bot, threads=4)
        for _ in range(3):
            learner.iterate(0)
        weights.append(learner.state()["optimiser.weights"])
    assert torch.equal(*weights)


def test_a_script_without_a_main_guard_runs_once_on_two_threads(tmp_path):
    config = {"rules": "knock4", "steps": 2000, "threads": 2, "evaluation_deals": 100, "ppo": {"batch": 1024}}
    script = f"import golf_training\nprint('once')\ngolf_training.train({config}, 'run', quiet=True)\n"
    (tmp_path / "script.py").write_text(script, encoding="utf-8")
    done = subprocess.run([sys.executable, "script.py"], cwd=tmp_path, capture_output=True, check=True)
    assert done.stdout.split() == [b"once"]
