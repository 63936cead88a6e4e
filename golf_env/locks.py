"""Keeps two processes from writing the same files, on any file system.

The system's lock settles it at once, but clusters' file systems often refuse it, or keep it for each node
apart. So the holder also signs the lock's file, and counts its heartbeats there. Another process takes over
when it knows that the holder has ended, or has seen no heartbeat for a while. A holder that was only
suspended for that while finds the new signature when it wakes, and may write no more.
"""

import _thread
import os
import secrets
import signal
import socket
import sys
import threading
import time
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from pydantic import BaseModel, ValidationError

from golf_env.errors import GolfError

HEARTBEAT_SECONDS, SILENCE_SECONDS = 1.0, 30.0
"""Both are timed by the process that waits, so the nodes' clocks need not agree."""
SETTLING_SECONDS = 0.5
"""Without the system's lock, processes that start together all sign, and then the last signature holds."""

_held: dict["Lock", Path] = {}
"""This process's locks, and the file or folder that each guards."""


class LockedError(GolfError):
    """Another process has the lock, or may have."""


class _Signature(BaseModel):
    token: str
    host: str
    processes: str
    """Equal where process ids mean the same."""
    pid: int
    has_system_lock: bool
    heartbeats: int = 0


class Lock:
    """The file `path` stands for `guarded`, a file or a folder. However the holder ends, it is freed."""

    def __init__(self, path: Path, guarded: Path) -> None:
        self.path, self._guarded = path, guarded
        self._holding: ExitStack | None = None

    def acquire(self) -> None:
        """Raises `LockedError` if another has it. Its holder may call it again."""
        if self._holding:
            return
        with ExitStack() as stack:
            file = stack.enter_context(os.fdopen(os.open(self.path, os.O_RDWR | os.O_CREAT, 0o666), "r+b", 0))
            try:
                has_system_lock = _system_lock(file)
            except BlockingIOError:
                raise LockedError(f"another process is already working in {self._guarded}") from None
            self._wait_for_last_holder(has_system_lock)
            if not self.path.exists():  # Somebody deleted it meanwhile, and nobody would see the signature.
                stack.close()
                self.acquire()
                return
            self._own = _Signature(
                token=secrets.token_hex(8),
                host=socket.gethostname(),
                processes=_process_namespace(),
                pid=os.getpid(),
                has_system_lock=has_system_lock,
            )
            self._sign(file)
            stack.callback(self._erase, file)
            if not has_system_lock:
                time.sleep(SETTLING_SECONDS)
            self.check()
            released = threading.Event()
            heart = threading.Thread(target=self._beat, args=(file, released), daemon=True)
            heart.start()
            stack.callback(heart.join)
            stack.callback(released.set)
            _held[self] = Path(os.path.realpath(self._guarded))
            stack.callback(_held.pop, self)
            self._holding = stack.pop_all()

    def release(self) -> None:
        holding, self._holding = self._holding, None
        if holding:
            holding.close()

    def check(self) -> None:
        """Raises `LockedError` if another process has taken over."""
        if self._is_lost():
            raise LockedError(f"another process has taken over {self._guarded}, so this one stops")

    def _is_lost(self) -> bool:
        try:
            return self._own.token.encode() not in self.path.read_bytes()
        except OSError:  # Nobody has a file that is gone, and some systems let only a lock's holder read.
            return False

    def _wait_for_last_holder(self, has_system_lock: bool) -> None:
        if not (seen := self._read()):
            return
        advice = f"; if that process has ended, delete {self.path} and try again"
        try:
            last = _Signature.model_validate_json(seen)
        except ValidationError:
            if has_system_lock:
                return
            raise LockedError(f"another process may be working in {self._guarded}{advice}") from None
        busy = f"another process ({last.pid} on {last.host}) is already working in {self._guarded}{advice}"
        if last.processes == _process_namespace():
            if (has_system_lock and last.has_system_lock) or not _is_running(last.pid):
                return
            raise LockedError(busy)
        warnings.warn(
            f"{self._guarded} was in use on {last.host}; waiting up to {SILENCE_SECONDS:g} seconds to see"
            f" whether it still is{advice}",
            stacklevel=3,
        )
        deadline = time.monotonic() + SILENCE_SECONDS
        while (now := self._read()) == seen and time.monotonic() < deadline:
            time.sleep(HEARTBEAT_SECONDS / 4)
        if now not in (seen, b""):
            raise LockedError(busy)

    def _read(self) -> bytes:
        """It opens the file anew, since only that makes a network's file system look past its cache."""
        with suppress(OSError):
            return self.path.read_bytes()
        return b""

    def _sign(self, file: BinaryIO) -> None:
        file.seek(0)
        file.write(self._own.model_dump_json().encode())
        file.truncate()
        with suppress(OSError):
            os.fsync(file.fileno())

    def _erase(self, file: BinaryIO) -> None:
        if self._own.pid == os.getpid() and not self._is_lost():
            with suppress(OSError):
                file.truncate(0)

    def _beat(self, file: BinaryIO, released: threading.Event) -> None:
        while not released.wait(HEARTBEAT_SECONDS):
            if self._is_lost():
                _thread.interrupt_main(signal.SIGTERM)
                return
            self._own.heartbeats += 1
            with suppress(OSError):
                self._sign(file)


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Makes the folder, and keeps other processes out of it."""
    if folder.exists() and not folder.is_dir():
        raise GolfError(f"{folder} is a file; give --out a folder")
    folder.mkdir(parents=True, exist_ok=True)
    lock = Lock(folder / ".lock", folder)
    try:
        lock.acquire()
    except LockedError as error:
        raise LockedError(f"{error}. Wait for it to end, or choose another --out") from None
    try:
        yield
    except (KeyboardInterrupt, SystemExit):
        lock.check()
        raise
    finally:
        lock.release()


def check_locks(path: Path) -> None:
    """Refuses to write a file that this process had a lock on, if another has taken over."""
    for lock, guarded in list(_held.items()):
        if Path(os.path.realpath(path)).is_relative_to(guarded):
            lock.check()


def _system_lock(file: BinaryIO) -> bool:
    """False if the file system refuses locks. Raises `BlockingIOError` if another process has this one."""
    if sys.platform == "win32":
        import msvcrt

        try:
            file.seek(1 << 20)  # Past the signature, which others could not read otherwise.
            msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
        except PermissionError:
            raise BlockingIOError from None
        except OSError:
            return False
    else:
        import fcntl

        try:
            fcntl.flock(file.fileno(), fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise
        except OSError:
            return False
    return True


def _process_namespace() -> str:
    """Containers on one machine, and machines made from one image, may share a name."""
    with suppress(OSError):
        boot = Path("/proc/sys/kernel/random/boot_id").read_text(encoding="ascii").strip()
        return f"{socket.gethostname()} {boot} {Path('/proc/self/ns/pid').stat().st_ino}"
    return socket.gethostname()


def _is_running(pid: int) -> bool:
    """True where it cannot be told."""
    try:
        if sys.platform != "win32":
            os.kill(pid, 0)
    except (ProcessLookupError, OverflowError):
        return False
    except PermissionError:
        pass
    return True
