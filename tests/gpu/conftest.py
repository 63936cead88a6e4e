"""Where there is no GPU, a stand-in for numba-cuda's driver runs the same kernels on the CPU."""

from contextlib import nullcontext
from types import SimpleNamespace

import numba
import numpy as np
import pytest


class StandInArray:
    """The host's memory behind the interface of a GPU's array."""

    def __init__(self, interface, owner):
        self.__cuda_array_interface__, self.owner = interface, owner
        self.memory = np.asarray(SimpleNamespace(__array_interface__=interface))
        self.shape, self.dtype = self.memory.shape, self.memory.dtype

    def __array__(self, dtype=None, copy=None):
        return self.memory.copy()

    def copy_to_host(self, out=None):
        out = np.empty_like(self.memory) if out is None else out
        out[...] = self.memory
        return out


class Mapped(np.ndarray):
    """The only memory of the host that a kernel may be given."""

    memory = property(np.asarray)


class StandIn:
    """Of `numba.cuda`, with one GPU. `launched` has each kernel that ran, with the types of its arguments."""

    def __init__(self):
        self.gpus, self.launched = [nullcontext()], set()

    def get_current_device(self):
        return SimpleNamespace(id=0)

    def to_device(self, array, to=None):
        if to is None:
            memory = np.empty_like(array)
            to = StandInArray(memory.__array_interface__, memory)
            to.memory = memory  # An interface cannot describe nested records.
        to.memory[...] = array
        return to

    def device_array(self, shape, dtype):
        return self.to_device(np.full(shape, 77).astype(dtype))

    def mapped_array(self, shape, dtype):
        return np.ones(shape, dtype).view(Mapped)

    def from_cuda_array_interface(self, interface, owner, sync=True):
        return StandInArray(interface, owner)

    def launcher(self, kernel, blocks):
        def launch(*given):
            arguments = [each if np.isscalar(each) else each.memory for each in given]
            self.launched.add((kernel, tuple(map(numba.typeof, arguments))))
            kernel(*arguments)

        return launch


@pytest.fixture
def stand_in(monkeypatch):
    pytest.importorskip("numba_cuda", reason="numba-cuda is not made for this system")
    from golf_env.engine import gpu

    cuda = StandIn()
    driver = SimpleNamespace(cuCtxSynchronize=lambda: None, cuPointerGetAttribute=lambda *_: 0)
    for name, value in {"cuda": cuda, "driver": driver, "_launcher": cuda.launcher}.items():
        monkeypatch.setattr(gpu, name, value)
    return cuda


@pytest.fixture(params=["stand-in", pytest.param("gpu", marks=pytest.mark.gpu)])
def cuda(request):
    """Runs a test twice: on the stand-in, and under `pytest -m gpu` on a real GPU."""
    return (
        request.getfixturevalue("stand_in")
        if request.param == "stand-in"
        else pytest.importorskip("numba.cuda")
    )
