"""The one writer of files. A crash or a full disk leaves either the old content or the new."""

import errno
import os
import secrets
import shutil
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from golf_env.locks import check_locks

RENAME_PAUSES = (0.01, 0.05, 0.1, 0.2, 0.5, 1.0, 1.0)
"""Seconds between tries. Windows refuses a rename while a scanner or an indexer holds the file."""

_UNSUPPORTED = (errno.EINVAL, errno.ENOSYS, errno.ENOTSUP, errno.EOPNOTSUPP, errno.EPERM, errno.EACCES)
"""How file systems say that they have no `fsync`."""


def write_atomically(path: Path, content: bytes) -> None:
    with writing_atomically(path) as file:
        file.write(content)


@contextmanager
def writing_atomically(path: Path, name: Callable[[], Path] | None = None) -> Iterator[BinaryIO]:
    """A file to write in parts. It takes the place of `path` when the block ends without an error.

    `name` is asked only then, and may give another name beside it.
    """
    if path.exists() and not path.is_file():  # A pipe or a device has no content to keep.
        with _blamed_on(path), path.open("wb") as file:
            yield file
        return
    with _draft_of(path) as draft:
        with _durable(draft) as file:
            yield file
        _put_in_place(draft, name() if name else path)


def write_together(files: Mapping[Path, bytes]) -> None:
    """Replaces all of the files, or after an error none of them."""
    with ExitStack() as drafts:

        def drafted(path: Path, content: bytes) -> Path:
            draft = drafts.enter_context(_draft_of(path))
            with _durable(draft) as file:
                file.write(content)
            return draft

        old = {path: drafted(path, path.read_bytes()) for path in files if path.exists()}
        new = {path: drafted(path, content) for path, content in files.items()}
        with ExitStack() as undoing:
            for path, draft in new.items():
                _put_in_place(draft, path)
                if path in old:
                    undoing.callback(_put_in_place, old[path], path)
                else:
                    undoing.callback(path.unlink)
            undoing.pop_all()


def rename(source: Path, target: Path) -> None:
    """Moves a file or a folder, and tries again for a few seconds if that is refused."""
    check_locks(target)
    for pause in RENAME_PAUSES:
        try:
            source.replace(target)
            return
        except PermissionError:
            time.sleep(pause)
    source.replace(target)


@contextmanager
def _draft_of(path: Path) -> Iterator[Path]:
    """A free name beside the file, or beside the file that it links to."""
    draft = Path(os.path.realpath(path)).with_name(f".{secrets.token_hex(6)}.partial")
    with _blamed_on(path, draft):
        try:
            yield draft
        finally:
            draft.unlink(missing_ok=True)


@contextmanager
def _durable(path: Path) -> Iterator[BinaryIO]:
    """The block ends once the content is on the disk itself."""
    with path.open("xb") as file:
        yield file
        file.flush()
        try:
            os.fsync(file.fileno())
        except OSError as error:
            if error.errno not in _UNSUPPORTED:
                raise


def _put_in_place(draft: Path, path: Path) -> None:
    with _blamed_on(path, draft):
        with suppress(OSError):  # The file is new, or its file system has no modes.
            shutil.copymode(path, draft)
        rename(draft, Path(os.path.realpath(path)))


@contextmanager
def _blamed_on(path: Path, draft: Path | None = None) -> Iterator[None]:
    """Errors name the file that the user asked for."""
    try:
        yield
    except OSError as error:
        if error.filename is not None and str(error.filename) != str(draft):
            raise
        raise OSError(error.errno, error.strerror, str(path)) from None
