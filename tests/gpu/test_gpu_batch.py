"""The batch on a GPU is the batch on the CPU, move for move."""

import copy
import pickle
import subprocess
import sys

import numpy as np
import pytest

import golf_agents
import golf_env
from deals import MANY_RULES
from golf_env import GolfError, IllegalMoveError

TABLES = 70  # More than a block of threads, and no whole number of them.


def pair(rules="cabo", **options):
    batches = [golf_env.batch(rules, TABLES, 3, device=device, **options) for device in ("cuda", "cpu")]
    assert_same(*(batch.reset() for batch in batches))
    return batches


def assert_equal(theirs, ours):
    np.testing.assert_array_equal(np.asarray(theirs), ours, strict=True)


def assert_close(theirs, ours):
    np.testing.assert_allclose(np.asarray(theirs), ours, rtol=1e-4, atol=1e-4, strict=True)


def assert_same(theirs, ours):
    assert_close(theirs.observation, ours.observation)
    for name in (*ours._fields[1:], *getattr(ours, "__dict__", ())):
        assert_equal(getattr(theirs, name), getattr(ours, name))


def play_alike(gpu, cpu, moves):
    """Says how many deals ended with a reward."""
    paid = 0
    for _ in range(moves):
        theirs, ours = gpu.random_actions(), cpu.random_actions()
        assert_equal(theirs, ours)
        assert_same(gpu.step(theirs), step := cpu.step(ours))
        paid += step.rewards.any(axis=1).sum()
    return paid


@pytest.mark.parametrize("observation", ["features", "raw", pytest.param("table", marks=pytest.mark.slow)])
@pytest.mark.parametrize("number", range(len(MANY_RULES)))
def test_any_rules_play_as_on_the_cpu(cuda, number, observation):
    rules = MANY_RULES[number]
    gpu, cpu = pair(
        rules,
        observation=observation,
        max_rounds=4,
        episode="match",
        deals=2,
        reward=("margin", "points", "win")[number % 3],
        table_sizes=np.resize(rules.player_counts, TABLES),
        least_views=np.arange(TABLES) % 5 == 0,
        shared_buffers=number % 2 == 0,
    )
    play_alike(gpu, cpu, 140 if rules.is_further else 70)
    assert cpu.matches.match["deal"].any()
    for call in ("rounds", "phases", "hidden_cards"):
        assert_equal(getattr(gpu, call)(), getattr(cpu, call)())
    assert_close(gpu.state(), cpu.state())
    assert_same(gpu.observe(), cpu.observe())
    np.testing.assert_equal(gpu.state_dict(), cpu.state_dict())


@pytest.mark.gpu
@pytest.mark.parametrize("variant", golf_env.VARIANTS)
def test_long_deals_play_as_on_the_cpu(variant):
    assert play_alike(*pair(variant), 600) > TABLES


def test_a_reset_goes_on_with_the_streams_or_starts_them_again(cuda):
    gpu, cpu = pair(observation="raw", history_length=0)
    for seed in (None, 8):
        assert play_alike(gpu, cpu, 60)
        assert_same(gpu.reset(seed), cpu.reset(seed))


def test_a_state_dict_moves_between_the_devices(cuda):
    gpu, cpu = pair(observation="raw")
    play_alike(gpu, cpu, 20)
    theirs, ours = gpu.state_dict(), cpu.state_dict()
    play_alike(gpu, cpu, 5)
    gpu.load_state_dict(ours)
    cpu.load_state_dict(theirs)
    play_alike(gpu, cpu, 20)


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda batch: pickle.loads(pickle.dumps(batch))])
def test_a_copy_goes_on_alike_and_apart(cuda, clone):
    gpu, cpu = pair(shared_buffers=True)
    play_alike(gpu, cpu, 10)
    gpu.state()
    play_alike(clone(gpu), clone(cpu), 10)
    play_alike(gpu, cpu, 10)


@pytest.mark.parametrize("wrong", [-1, 0, 63, 2**40])
def test_an_illegal_action_names_its_table_and_changes_no_table(cuda, wrong):
    gpu, cpu = pair("classic4")
    gpu.random_actions()
    actions = cpu.random_actions()
    actions[[66, 68]] = wrong
    with pytest.raises(IllegalMoveError, match=rf"action {wrong} .*at table 66; the legal ones are: 8 "):
        gpu.step(cuda.to_device(actions))
    play_alike(gpu, cpu, 5)


def test_actions_are_integers_of_any_type_on_either_device(cuda):
    gpu, cpu = pair()
    for form in (list, np.int8, lambda actions: cuda.to_device(actions.astype(np.int32))):
        actions = cpu.random_actions()
        assert_same(gpu.step(form(actions)), cpu.step(actions))
    for wrong in (np.zeros(TABLES, np.float32), np.zeros((TABLES, 1), np.int64), np.zeros(3, np.int64)):
        with pytest.raises(GolfError, match=f"give {TABLES} integers"):
            gpu.step(cuda.to_device(wrong))


def test_a_bot_chooses_as_on_the_cpu(cuda):
    gpu, cpu = pair()
    play_alike(gpu, cpu, 15)
    rows = np.array([2, 69])
    assert gpu.decisions(cuda.to_device(rows)).sights.tobytes() == cpu.decisions(rows).sights.tobytes()
    assert len(golf_agents.load("heuristic", "cabo").choose(gpu.decisions([2, 69]))) == 2


def test_an_array_keeps_its_memory_until_nothing_refers_to_it(cuda):
    def address(step):
        return step.observation.__cuda_array_interface__["data"][0]

    gpu, cpu = pair()
    kept, expected = gpu.observe(), cpu.observe()
    play_alike(gpu, cpu, 5)
    assert_same(kept, expected)
    assert len({address(gpu.observe()) for _ in range(5)} - {address(kept)}) == 1
    shared = pair(shared_buffers=True)[0]
    assert shared.observe().observation is shared.step(shared.random_actions()).observation


def test_what_a_gpu_cannot_do_is_refused(cuda):
    with pytest.raises(GolfError, match="no GPU number 99"):
        golf_env.batch("cabo", device="cuda:99")
    with pytest.raises(GolfError, match="only on the CPU"):
        golf_env.batch("cabo", device="cuda", record=True)
    with pytest.raises(GolfError, match="call reset"):
        golf_env.batch("cabo", 2, device="cuda:0").step([0, 0])


def test_actions_on_another_gpu_are_refused(stand_in, monkeypatch):
    gpu = pair()[0]
    monkeypatch.setattr("golf_env.engine.gpu.driver.cuPointerGetAttribute", lambda *_: 1)
    with pytest.raises(GolfError, match="on cuda:1; move it to cuda:0"):
        gpu.step(gpu.random_actions())


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "numba_cuda", None)
    with pytest.raises(GolfError, match=r"pip install '\.\[cuda\]'"):
        golf_env.batch("cabo", device="cuda")


def test_a_missing_gpu_is_named_and_the_cpu_never_imports_cuda():
    pytest.importorskip("numba_cuda", reason="numba-cuda is not made for this system")
    program = """
import os, sys
os.environ["CUDA_VISIBLE_DEVICES"] = ""
import golf_env
golf_env.batch("knock4", 2).reset()
assert not [name for name in sys.modules if name.startswith(("cuda", "numba.cuda", "numba_cuda"))]
golf_env.batch("knock4", 2, device="cuda")
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert "GolfError: device: no NVIDIA GPU can be used here" in done.stderr


@pytest.mark.gpu
def test_torch_shares_the_arrays_and_may_choose_on_a_stream_of_its_own():
    import torch

    gpu, cpu = pair(observation="raw", shared_buffers=True)
    step = gpu.observe()
    for array in (*step, step.history, gpu.hidden_cards(), gpu.state(), gpu.rounds()):
        assert torch.as_tensor(array, device="cuda").data_ptr() == array.__cuda_array_interface__["data"][0]
    with torch.cuda.stream(torch.cuda.Stream()):
        masks = torch.as_tensor(step.action_mask, device="cuda")
        for _ in range(50):
            torch.cuda._sleep(10_000_000)
            actions = masks.float().multinomial(2, replacement=True)[:, 0]
            assert_same(gpu.step(actions), cpu.step(actions.cpu().numpy()))
