"""`cmd:` bots: any program that reads a view a line and answers with a move a line."""

import json
import os
import shlex
import signal
import subprocess
import sys
import weakref
from contextlib import suppress
from queue import Empty, SimpleQueue
from threading import Thread
from typing import Any

import numpy as np

from golf_agents.bot import Bot, BotError
from golf_agents.user_code import BotCodeError
from golf_env import GolfError, Rules
from golf_env.arrays import Ints
from golf_env.moves import action_of, moves_in
from golf_env.tables import Decisions

TIMEOUT = 10.0
"""Seconds for each answer."""
START_UP = 20.0
"""Further seconds for the first answer."""
GRACE = 2.0
"""Seconds that a program gets to exit by itself."""
MAX_ANSWER_BYTES = 1 << 20
QUOTED_BYTES = 2000
"""The most of a program's output that an error repeats."""

_WATCHDOG = 'read _; sleep 0.5; kill -s KILL -- "-$0"'
"""Ends a process group once its own input ends, which happens however this process dies."""


class ProcessBot(Bot):
    """Asks a program, which starts at the first move and runs without a shell."""

    needs_views = True

    def __init__(self, command: str, rules: Rules, *, timeout: float = TIMEOUT) -> None:
        super().__init__(f"cmd:{command}", rules)
        self.timeout = timeout
        self._arguments = _split(command)
        self._program: _Program | None = None

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_program": None}

    def choose(self, decisions: Decisions) -> Ints:
        actions = np.empty(len(decisions), np.int64)
        for index, legal in enumerate(decisions.sights["legal"].tolist()):
            program, view = self._running(), json.dumps(decisions.view(index))
            try:
                actions[index] = self._action_in(program.ask(view, self.timeout), legal)
            except _FaultError as fault:
                self._stop()
                stderr = f"\nIts stderr ended with:\n{text}" if (text := program.last_words()) else ""
                raise BotCodeError(
                    f"{self.name} {fault}.{stderr}\nThe view that it was given:\n{view}"
                ) from None
        return actions

    def close(self) -> None:
        super().close()
        self._stop()

    def _stop(self) -> None:
        if self._program is not None:
            self._program.stop()
            self._program = None

    def _running(self) -> "_Program":
        if self._program is None or self._program.parent != os.getpid():  # A fork needs its own.
            try:
                self._program = _Program(self._arguments)
            except (OSError, ValueError) as error:
                raise BotCodeError(
                    f"{self.name} could not be started: {error}. It runs without a shell;"
                    " write the program and then its arguments, as in 'cmd:python my_bot.py'"
                ) from None
            weakref.finalize(self, self._program.stop)
        return self._program

    def _action_in(self, line: bytes, legal: int) -> int:
        try:
            answer = json.loads(line)
        except (ValueError, RecursionError):
            raise _FaultError(
                f"answered {_quoted(line)}, which is not JSON; print anything but answers to stderr"
            ) from None
        if not isinstance(answer, dict) or not isinstance(answer.get("move"), str):
            raise _FaultError(f'answered {_quoted(line)}, and not a move such as {{"move": "take 0"}}')
        with suppress(GolfError):
            action = action_of(self.rules, answer["move"])
            if legal >> action & 1:
                return action
        choices = ", ".join(moves_in(self.rules, legal))
        raise _FaultError(f"made an illegal move, {_quoted(line)}; the legal ones are: {choices}")


class _FaultError(Exception):
    """What the program did wrong, as the rest of a sentence that begins with its name."""


class _Program:
    """A child process. Only threads touch its pipes, so that the caller never blocks beyond a timeout."""

    def __init__(self, arguments: str | list[str]) -> None:
        self.parent = os.getpid()
        pipe = subprocess.PIPE
        self._process = subprocess.Popen(
            arguments, stdin=pipe, stdout=pipe, stderr=pipe, start_new_session=True
        )
        if sys.platform != "win32":
            watch = ["/bin/sh", "-c", _WATCHDOG, str(self._process.pid)]
            silent = subprocess.DEVNULL
            self._watchdog = subprocess.Popen(
                watch, stdin=pipe, stdout=silent, stderr=silent, start_new_session=True
            )
        self._questions: SimpleQueue[bytes] = SimpleQueue()
        self._answers: SimpleQueue[bytes] = SimpleQueue()
        self._stderr, self._allowance, self._stopped = b"", START_UP, False
        self._listener = Thread(target=self._keep_end_of_stderr, daemon=True)
        self._listener.start()
        Thread(target=self._converse, daemon=True).start()

    def ask(self, question: str, timeout: float) -> bytes:
        timeout, self._allowance = timeout + self._allowance, 0.0
        self._questions.put(question.encode() + b"\n")
        try:
            answer = self._answers.get(timeout=timeout)
        except Empty:
            raise _FaultError(
                f"timed out: no answer in {timeout:g} seconds. End each answer with a newline and flush it,"
                " or allow more time with --timeout"
            ) from None
        if not answer:
            with suppress(subprocess.TimeoutExpired):
                raise _FaultError(f"exited with status {self._process.wait(GRACE)} before it answered")
            raise _FaultError("closed its stdin or stdout before it answered")
        return answer

    def stop(self) -> None:
        """Ends its input, and then whatever is left of it and its own children."""
        if self._stopped or self.parent != os.getpid():
            return
        self._stopped = True
        self._questions.put(b"")
        try:
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(GRACE)
        finally:  # A second Ctrl-C cuts only the wait short.
            self._kill()

    def last_words(self) -> str:
        self._listener.join(GRACE)
        return self._stderr.decode(errors="replace").strip()

    def _kill(self) -> None:
        if sys.platform == "win32":
            self._process.kill()
        else:
            with suppress(OSError):
                os.killpg(self._process.pid, signal.SIGKILL)
            self._watchdog.kill()
            self._watchdog.communicate()
        self._process.wait()

    def _converse(self) -> None:
        stdin, stdout = self._process.stdin, self._process.stdout
        assert stdin is not None and stdout is not None
        with stdout:
            with suppress(OSError), stdin:
                while question := self._questions.get():
                    stdin.write(question)
                    stdin.flush()
                    self._answers.put(stdout.readline(MAX_ANSWER_BYTES))
            self._answers.put(b"")
            while stdout.read(QUOTED_BYTES):  # A program may still print as it exits.
                pass

    def _keep_end_of_stderr(self) -> None:
        assert self._process.stderr is not None
        with self._process.stderr as stderr:
            while chunk := os.read(stderr.fileno(), 1 << 16):
                self._stderr = (self._stderr + chunk)[-QUOTED_BYTES:]


def _split(command: str) -> str | list[str]:
    """The command as `Popen` takes it. Windows programs split their own command line."""
    try:
        return command if os.name == "nt" else shlex.split(command)
    except ValueError as error:
        raise BotError(f"cmd:{command} cannot be split into words: {str(error).lower()}") from None


def _quoted(line: bytes) -> str:
    return repr(line[:QUOTED_BYTES].decode(errors="replace").strip())
