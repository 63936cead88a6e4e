"""Numba's settings, and a cache that cannot serve stale code.

Numba only notices edits to the file of the function that it cached, although that function's
machine code contains everything it calls. So each cache folder here is named after a digest of
all the sources that the code can have come from, and any edit or upgrade moves to a new folder.
"""

import hashlib
import os
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import event
from numba.extending import register_jitable
from platformdirs import user_cache_path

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
    dispatcher = numba.njit(**_OPTIONS, no_cfunc_wrapper=True, nogil=True)(function)
    users_choice = numba.config.CACHE_DIR
    root = Path(users_choice) if users_choice else user_cache_path("golf-env")
    numba.config.CACHE_DIR = str(root / source_digest(function.__module__.partition(".")[0]))
    try:
        if _is_writable(numba.config.CACHE_DIR):  # Numba's fall-back folders are not named by the digest.
            dispatcher.enable_caching()
    finally:
        numba.config.CACHE_DIR = users_choice
    return cast(Function, dispatcher)


@cache
def source_digest(package: str) -> str:
    """A digest of the engine, the observers, and each module of `package` that has compiled code."""
    shared = {_GAME / "limits.py", *_GAME.glob("engine/*.py"), *_GAME.glob("observers/*.py")}
    modules = (path for folder in sys.modules[package].__path__ for path in Path(folder).rglob("*.py"))
    digest = hashlib.sha256(numba.__version__.encode())
    for source in sorted(shared.union(path for path in modules if __name__.encode() in path.read_bytes())):
        digest.update(source.read_bytes())
    return digest.hexdigest()[:16]


@cache
def _is_writable(folder: str) -> bool:
    try:
        Path(folder).mkdir(parents=True, exist_ok=True)
    except OSError:
        return False
    return os.access(folder, os.W_OK)


class _Notice(event.Listener):  # type: ignore[misc]
    """Says why the program pauses, once, and only when the cache did not have the code."""

    given = False

    def on_start(self, started: Any) -> None:
        if not self.given and started.data["dispatcher"].py_func.__module__.startswith("golf_"):
            self.given = True
            print("Compiling the Golf engine. This happens once and takes some seconds.", file=sys.stderr)

    def on_end(self, ended: Any) -> None:
        """Nothing more needs saying."""


event.register("numba:compile", _Notice())
