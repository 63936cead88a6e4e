"""Numba's settings, and a cache that can only cost time: it serves no stale or damaged code.

Numba only notices edits to the file of the function that it cached, although that function's
machine code contains everything it calls. So each cache folder here is named after a digest of
all the sources that the code can have come from, and any edit or upgrade moves to a new folder.
"""

import hashlib
import multiprocessing
import pickle
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, NoReturn, TypeVar, cast

import numba
from numba.core import caching, serialize
from numba.extending import register_jitable
from platformdirs import user_cache_path

from golf_env.errors import GolfError

Function = TypeVar("Function", bound=Callable[..., Any])

_GAME = Path(__file__).parents[1]
_OPTIONS = {"error_model": "numpy", "fastmath": {"reassoc", "contract", "nsz", "arcp"}, "_nrt": False}


def compiled(function: Function) -> Function:
    """Marks a function that only compiled code calls.

    It may use the engine, the observers and its own package's other compiled modules. It may not allocate
    arrays: without Numba's reference counting, a call costs nothing.
    """
    return cast(Function, register_jitable(**_OPTIONS, no_cfunc_wrapper=True, forceinline=True)(function))


def kernel(function: Function) -> Function:
    """Marks a compiled function that Python calls. It is compiled once, for all rules, and kept on disk."""
    if numba.config.DISABLE_JIT:
        return cast(Function, _refuse_to_interpret)
    dispatcher = numba.njit(**_OPTIONS, no_cfunc_wrapper=True, nogil=True)(function)
    return cast(Function, keep_on_disk(dispatcher, _Cache))


def only_for(function: Function, *examples: object) -> Function:
    """A kernel for arguments of just these types. It does not check them, which halves the time of a call."""
    return cast(Function, cast(Any, function).compile(tuple(map(numba.typeof, examples))))


def keep_on_disk(dispatcher: Any, kind: type["CheckedCache"]) -> Any:
    try:
        dispatcher._cache = kind(dispatcher.py_func)
    except RuntimeError:  # No folder can be written.
        dispatcher._cache = _NoCache()
    return dispatcher


@cache
def source_digest(package: str) -> str:
    """A digest of the engine, the observers, and each module of `package` that has compiled code."""
    shared = {_GAME / "limits.py", *_GAME.glob("engine/*.py"), *_GAME.glob("observers/*.py")}
    modules = (path for folder in sys.modules[package].__path__ for path in Path(folder).rglob("*.py"))
    digest = hashlib.sha256(numba.__version__.encode())
    for source in sorted(shared.union(path for path in modules if __name__.encode() in path.read_bytes())):
        digest.update(source.read_bytes())
    return digest.hexdigest()[:16]


def _refuse_to_interpret(*_arguments: object) -> NoReturn:
    raise GolfError("NUMBA_DISABLE_JIT is set, but the Golf engine only runs compiled; unset it")


@cache
def _announce() -> None:
    if multiprocessing.parent_process() is None:  # Or each of a run's workers would say it again.
        print("Compiling the Golf engine. This happens once and takes some seconds.", file=sys.stderr)


class _NoCache(caching.NullCache):  # type: ignore[misc]
    def load_overload(self, _signature: object, _context: object) -> None:
        _announce()


class CheckedCache:
    """Goes before one of Numba's classes of cache, among the bases of a class."""

    device: str
    """Each has files of its own, since reading a GPU's would import CUDA."""
    cache_path: str
    _impl: Any

    def __init__(self, function: Callable[..., Any]) -> None:
        digest, users_choice = source_digest(function.__module__.partition(".")[0]), numba.config.CACHE_DIR
        numba.config.CACHE_DIR = str(Path(users_choice or user_cache_path("golf-env"), digest))
        try:
            super().__init__(function)  # type: ignore[call-arg]
        finally:
            numba.config.CACHE_DIR = users_choice
        # The digest is the files' stamp too, as the folders that Numba falls back on are not named by it.
        self._cache_file = _CheckedFiles(self.cache_path, f"{self._impl.filename_base}.{self.device}", digest)

    def load_overload(self, signature: object, context: object) -> object:
        if (code := super().load_overload(signature, context)) is None:  # type: ignore[misc]
            _announce()
        return code

    def save_overload(self, signature: object, code: object) -> None:
        with suppress(OSError):
            super().save_overload(signature, code)  # type: ignore[misc]


class _Cache(CheckedCache, caching.FunctionCache):  # type: ignore[misc]
    device = "cpu"


class _CheckedFiles(caching.IndexDataCacheFile):  # type: ignore[misc]
    """A file that is damaged, or holds another signature's code, counts as missing and is written anew.

    Unpickling damaged bytes can raise any exception.
    """

    def save(self, key: object, code: object) -> None:
        content = serialize.dumps((key, code))
        super().save(key, (hashlib.sha256(content).digest(), content))

    def load(self, key: object) -> object:
        with suppress(Exception):
            digest, content = super().load(key)
            if hashlib.sha256(content).digest() == digest:
                stored_key, code = pickle.loads(content)
                return code if stored_key == key else None
        return None

    def _load_index(self) -> dict[object, str]:
        with suppress(Exception):
            return {key: name for key, name in super()._load_index().items() if self._is_data_file(name)}
        return {}

    def _is_data_file(self, name: str) -> bool:
        return bool(name == self._data_name(int(name.split(".")[-2])))
