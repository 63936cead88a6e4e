"""Every kernel that a batch launches compiles for a GPU, with the types that it is given. None is run."""

import re
from types import SimpleNamespace

import numpy as np
import pytest

import golf_env
from golf_env.observers.observer import LAYOUTS


@pytest.fixture
def launched(stand_in, monkeypatch):
    for layout in LAYOUTS:
        batch = golf_env.batch("classic6", 2, 0, observation=layout, device="cuda")
        batch.reset()
        batch.step(batch.random_actions())
        batch.step(stand_in.to_device(np.asarray(batch.random_actions()).astype(np.int32)))
        for call in (batch.rounds, batch.phases, batch.hidden_cards, batch.state):
            call()
    monkeypatch.undo()
    return stand_in.launched


def ptx_of(kernel, types, capability, monkeypatch):
    from numba import cuda

    from golf_env.engine.gpu import for_gpu

    device = SimpleNamespace(compute_capability=capability)
    monkeypatch.setattr("numba.cuda.dispatcher.get_current_device", lambda: device)
    return cuda.compile_ptx(for_gpu(kernel).py_func, types, cc=capability)[0]


def test_every_kernel_compiles_to_ptx_with_a_thread_for_each_row(launched, monkeypatch):
    assert {kernel for layout in LAYOUTS.values() for kernel in layout.kernels} < dict(launched).keys()
    for kernel, types in launched:
        ptx = ptx_of(kernel, types, (9, 0), monkeypatch)
        assert "%ctaid.x" in ptx, f"{kernel} needs its outer loop over `each`"
        assert ".extern" not in ptx, f"{kernel} calls something that a GPU lacks"


@pytest.mark.slow
@pytest.mark.parametrize("capability", [(7, 5), (9, 0), (12, 0)])
def test_every_kernel_assembles_and_spills_few_registers(launched, monkeypatch, capability):
    from cuda.bindings import nvjitlink

    for kernel, types in launched:
        ptx = ptx_of(kernel, types, capability, monkeypatch).encode()
        options = ["-arch=sm_{}{}".format(*capability), "-Xptxas=-v", "-verbose", "-no-cache"]
        linker = nvjitlink.create(len(options), options)
        nvjitlink.add_data(linker, nvjitlink.InputType.PTX, ptx, len(ptx), "kernel")
        nvjitlink.complete(linker)
        log = bytearray(nvjitlink.get_info_log_size(linker))
        nvjitlink.get_info_log(linker, log)
        nvjitlink.destroy(linker)
        assert int(re.search(rb"(\d+) bytes spill stores", log)[1]) <= 256, kernel
