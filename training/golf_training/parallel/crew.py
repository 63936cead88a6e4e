"""Objects in several processes of this machine that work in step, for calls as short as milliseconds.

Threads would wait for Python's interpreter lock, and torch's own split each operation too finely to pay.
`multiprocessing` would run the user's script again in each helper, unless that guards against it.
"""

import copyreg
import os
import pickle
import sys
import weakref
from collections.abc import Callable
from contextlib import suppress
from subprocess import PIPE, Popen
from typing import IO, Any, Generic, TypeVar, cast

import torch

from golf_env import GolfError
from golf_training.torch_settings import torch_set_up

Part = TypeVar("Part")
Result = TypeVar("Result")

PIPE_BYTES = 1 << 20
"""So that a gradient crosses in one piece."""
_START = f"""
import signal
for stop in signal.SIGINT, signal.SIGTERM:  # The run must finish its update, and save.
    signal.signal(stop, signal.SIG_IGN)
from {__name__} import serve
serve()
"""


class Crew(Generic[Part]):
    """`make_own` makes this process's part. Each of `makers` makes one more, in a helper."""

    def __init__(self, make_own: Callable[[], Part], makers: list[Callable[[], Part]]) -> None:
        self._helpers = [Helper(make) for make in makers]
        self.own = make_own()
        for helper in self._helpers:
            helper.reply()

    def ask(self, method: Callable[..., Result], *arguments: Any) -> list[Result]:
        """Calls a method of all parts at once."""
        for helper in self._helpers:
            helper.order(method, *arguments)
        return [method(self.own, *arguments), *(helper.reply() for helper in self._helpers)]


class Helper:
    """A process that holds what `make` makes, and ends with this object. Its first reply says it is ready."""

    def __init__(self, make: Callable[[], object]) -> None:
        environment = {**os.environ, "PYTHONPATH": os.pathsep.join(map(str, sys.path))}
        command = [sys.executable, "-P", "-W", "ignore", "-c", _START]
        process = Popen(command, stdin=PIPE, stdout=PIPE, env=environment, pipesize=PIPE_BYTES)
        assert process.stdin and process.stdout
        self._orders, self._replies = process.stdin, process.stdout
        weakref.finalize(self, _end, process)
        self.order(make)

    def ask(self, method: Callable[..., Result], *arguments: Any) -> Result:
        self.order(method, *arguments)
        return cast(Result, self.reply())

    def order(self, method: Callable[..., object], *arguments: Any) -> None:
        with suppress(OSError):  # `reply` will say that it is gone.
            _send((method, arguments), self._orders)

    def reply(self) -> Any:
        try:
            reply = pickle.load(self._replies)
        except (EOFError, pickle.UnpicklingError):
            raise GolfError(
                "threads: a helper's process was ended, perhaps for lack of memory; resume with fewer threads"
            ) from None
        if isinstance(reply, Exception):
            raise reply
        return reply


def serve() -> None:
    """A helper's life. It ends with its input, as that does even if the run is killed."""
    orders, replies, sys.stdout = sys.stdin.buffer, sys.stdout.buffer, sys.stderr
    try:
        with torch_set_up(1):
            make, _ = pickle.load(orders)
            part = make()
            _send(None, replies)
            while True:
                method, arguments = pickle.load(orders)
                _send(method(part, *arguments), replies)
    except Exception as error:
        with suppress(OSError):
            _send(error, replies)
    os._exit(0)  # Python's own exit would complain of replies that nobody is left to read.


def _send(message: object, pipe: IO[bytes]) -> None:
    pickler = pickle.Pickler(pipe, pickle.HIGHEST_PROTOCOL)
    pickler.dispatch_table = {**copyreg.dispatch_table, torch.Tensor: _as_array}
    pickler.dump(message)
    pipe.flush()


def _as_array(tensor: torch.Tensor) -> Any:
    """Torch's own way to pickle a tensor takes many times as long."""
    return torch.from_numpy, (tensor.numpy(),)


def _end(process: Popen[bytes]) -> None:
    with suppress(OSError), process:
        process.kill()
