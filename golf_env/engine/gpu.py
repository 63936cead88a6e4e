"""Runs the engine's kernels on an NVIDIA GPU, with a thread for each table. It needs numba-cuda."""

import warnings
import weakref
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from importlib import import_module
from math import ceil
from typing import Any, TypeAlias
from unittest.mock import patch

import numpy as np
from numba import cuda
from numba.cuda.core.errors import NumbaPerformanceWarning
from numba.cuda.cudadrv.driver import binding, driver
from numba.cuda.dispatcher import CUDACache
from numpy.typing import DTypeLike, NDArray

from golf_env.engine.compiler import CheckedCache, keep_on_disk
from golf_env.errors import GolfError

DeviceArray: TypeAlias = Any
BLOCK = 64
"""Threads. Small blocks spread a small batch over more of the GPU."""


class Gpu:
    """One GPU's memory and kernels. Use them inside `working()`."""

    def __init__(self, number: int | None) -> None:
        """Without a number, it is the one that the thread already uses, as after `torch.cuda.set_device`."""
        try:
            count = len(cuda.gpus)
        except cuda.CudaSupportError as error:
            cause = " ".join(str(error).split())
            raise GolfError(f"device: no NVIDIA GPU can be used here; leave device out. {cause}") from None
        if (number or 0) >= count:
            raise GolfError(f"device: there is no GPU number {number or 0}; this machine shows {count}")
        self.number: int = cuda.get_current_device().id if number is None else number
        self._spare: dict[object, list[DeviceArray]] = defaultdict(list)

    @contextmanager
    def working(self) -> Iterator[None]:
        """Waits for the GPU before and after, so that callers may use any stream of any library."""
        with cuda.gpus[self.number]:
            self.wait()
            yield
            self.wait()

    def wait(self) -> None:
        driver.cuCtxSynchronize()

    def run(self, kernel: Callable[..., None], threads: int, *arguments: object) -> None:
        """Starts a kernel whose loop is over `each` of that many rows."""
        _launcher(kernel, ceil(threads / BLOCK))(*arguments)

    def empty(self, shape: tuple[int, ...], dtype: DTypeLike) -> DeviceArray:
        """An unfilled array. Its memory is used again once nothing refers to it, as allocating is slow."""
        spare = self._spare[shape, dtype]
        memory = spare.pop() if spare else cuda.device_array(shape, dtype)
        lease = _Lease()  # Every slice of the array, and every tensor made from it, keeps this alive.
        weakref.finalize(lease, spare.append, memory)
        return cuda.from_cuda_array_interface(memory.__cuda_array_interface__, owner=lease)

    def put(self, array: NDArray[Any], out: DeviceArray = None) -> DeviceArray:
        return cuda.to_device(array, to=out)

    def get(self, array: DeviceArray, out: NDArray[Any] | None = None) -> NDArray[Any]:
        return np.asarray(array.copy_to_host(out))

    def flag(self) -> NDArray[np.bool_]:
        """An array of one flag in the host's memory, which a kernel can set."""
        flag: NDArray[np.bool_] = cuda.mapped_array(1, np.bool_)
        flag[0] = False
        return flag

    def borrow(self, array: object) -> DeviceArray | None:
        """Another library's array with no copy, or None if it is not on a GPU."""
        if (interface := getattr(array, "__cuda_array_interface__", None)) is None:
            return None
        ordinal = binding.CUpointer_attribute.CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL
        address = interface["data"][0]
        if address and (home := driver.cuPointerGetAttribute(ordinal, address)) != self.number:
            raise GolfError(f"an array is on cuda:{home}; move it to cuda:{self.number}, where the batch is")
        return cuda.from_cuda_array_interface(interface, owner=array, sync=False)


class _Lease:
    """Stands for the use of some memory."""


class _Cache(CheckedCache, CUDACache):  # type: ignore[misc]
    device = "cuda"


@cache
def for_gpu(kernel: Any) -> Any:
    """The same function as a CUDA kernel. It is compiled at its first launch, and kept on disk."""
    with patch.object(np, "row_stack", getattr(np, "row_stack", np.vstack), create=True):
        import_module("numba.cuda.np.arrayobj")  # In numba-cuda 0.30 it needs a name that NumPy 2.5 removed.
    return keep_on_disk(cuda.jit(kernel.py_func, lto=False), _Cache)


@cache
def _launcher(kernel: Any, blocks: int) -> Any:
    with warnings.catch_warnings(action="ignore", category=NumbaPerformanceWarning):  # Of a small batch.
        return for_gpu(kernel)[blocks, BLOCK]
