"""Locks, on file systems that refuse the system's own."""

import errno
import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager

import pytest

from golf_env import GolfError, locks
from golf_env.files import write_atomically
from golf_env.locks import locked

fcntl = pytest.importorskip("fcntl")
pytestmark = pytest.mark.filterwarnings("ignore:.*waiting up to")

HOLDER = """
import fcntl, pathlib, socket, sys, types
sys.modules["golf_env"] = package = types.ModuleType("golf_env")  # Spares importing the game.
package.__path__ = [sys.argv[3]]
from golf_env import locks
from golf_env.files import write_atomically
fcntl.flock = lambda *_: None
socket.gethostname, locks.HEARTBEAT_SECONDS = lambda: sys.argv[2], 0.02
with locks.locked(folder := pathlib.Path(sys.argv[1])):
    print(flush=True)
    input()
    write_atomically(folder / "late", b"")
"""
REFUSALS = [errno.ENOSYS, errno.ENOLCK, errno.EOPNOTSUPP, errno.EINVAL, errno.EACCES, errno.EIO]


@pytest.fixture(autouse=True)
def quick(monkeypatch):
    for name, seconds in (("HEARTBEAT_SECONDS", 0.02), ("SILENCE_SECONDS", 0.2), ("SETTLING_SECONDS", 0.01)):
        monkeypatch.setattr(locks, name, seconds)


def refuse_flock(monkeypatch, number):
    def flock(*_arguments):
        raise OSError(number, os.strerror(number))

    monkeypatch.setattr(fcntl, "flock", flock)


@contextmanager
def holder(folder, host):
    """A process whose system lock, if any, nobody else sees."""
    command = [sys.executable, "-c", HOLDER, folder, host, os.path.dirname(locks.__file__)]  # noqa: PTH120
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe, text=True) as process:
        try:
            assert process.stdout.readline(), process.stderr.read()
            yield process
        finally:
            process.kill()


@pytest.mark.parametrize("number", [None, *REFUSALS])
def test_a_folder_has_one_holder_at_a_time(tmp_path, monkeypatch, number):
    if number:
        refuse_flock(monkeypatch, number)
    for _ in range(2):
        with locked(tmp_path), pytest.raises(GolfError, match="another process"), locked(tmp_path):
            pass
    assert [(path.name, path.read_bytes()) for path in tmp_path.iterdir()] == [(".lock", b"")]


@pytest.mark.parametrize("number", [None, errno.ENOSYS])
@pytest.mark.parametrize("host", [locks.socket.gethostname(), "another-node"])
def test_a_live_holder_keeps_others_out_and_a_killed_one_does_not(tmp_path, monkeypatch, number, host):
    if number:
        refuse_flock(monkeypatch, number)
    with holder(tmp_path, host):
        if number or host == "another-node":
            monkeypatch.setattr(locks, "SILENCE_SECONDS", 60)
            with pytest.raises(GolfError, match=f"on {host}.* delete {tmp_path}/.lock"), locked(tmp_path):
                pass
    monkeypatch.setattr(locks, "SILENCE_SECONDS", 0.2 if host == "another-node" else 60)
    began = time.monotonic()
    with locked(tmp_path):
        assert time.monotonic() - began < 60


def test_a_suspended_holder_that_was_taken_over_writes_nothing(tmp_path, monkeypatch):
    refuse_flock(monkeypatch, errno.ENOLCK)
    with holder(tmp_path, "another-node") as process:
        process.send_signal(signal.SIGSTOP)
        os.waitpid(process.pid, os.WUNTRACED)
        with locked(tmp_path):
            process.send_signal(signal.SIGCONT)
            assert "has taken over" in process.communicate("\n")[1]
            write_atomically(tmp_path / "mine", b"")
    assert {path.name for path in tmp_path.iterdir()} == {".lock", "mine"}


def test_a_lock_that_cannot_be_judged_is_named(tmp_path, monkeypatch):
    refuse_flock(monkeypatch, errno.ENOSYS)
    (tmp_path / ".lock").write_bytes(b"4711\nnode-7\n")
    with pytest.raises(GolfError, match=f"delete {tmp_path}/.lock"), locked(tmp_path):
        pass
    (tmp_path / ".lock").unlink()
    with locked(tmp_path):
        pass


def test_a_lock_that_is_deleted_during_the_wait_is_made_anew(tmp_path, monkeypatch):
    refuse_flock(monkeypatch, errno.ENOSYS)
    with holder(tmp_path, "another-node"):
        pass
    monkeypatch.setattr(locks.warnings, "warn", lambda *_, **__: (tmp_path / ".lock").unlink())
    with locked(tmp_path), pytest.raises(GolfError, match="another process"), locked(tmp_path):
        pass
