"""Files that a user names for a command's results. What lies there may be the only copy, so it stays."""

import tempfile
import warnings
from collections.abc import Mapping
from contextlib import suppress
from itertools import count
from pathlib import Path

from golf_env.errors import GolfError
from golf_env.files import rename, write_atomically


class OutputExistsError(GolfError):
    def __init__(self, path: Path | str) -> None:
        super().__init__(f"{path} exists, and may be the only copy; choose another name, or add --overwrite")


def prepare_output(path: Path, overwrite: bool) -> None:
    """Finds out before any work whether the file may and can be written. It makes the folder."""
    if path.is_dir():
        raise GolfError(f"{path} is a folder; name a file")
    if has_content(path) and not overwrite:
        raise OutputExistsError(path)
    if path.is_file() or not path.exists():
        if file := next((parent for parent in path.parents if parent.is_file()), None):
            raise GolfError(f"{file} is a file; name a folder")
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            tempfile.TemporaryFile(dir=path.parent).close()
        except OSError as error:
            raise OSError(error.errno, error.strerror, str(path)) from None


def write_output(path: Path, content: bytes, overwrite: bool) -> None:
    """For content that is quick to make. Writing the same again is no loss."""
    prepare_output(path, overwrite or _is_start_of(path, content))
    write_atomically(path, content)


def keep_output(path: Path, content: bytes, overwrite: bool = False) -> Path:
    """For content that must not be lost either: if the name is taken, it gets another, which is returned."""
    path = path if overwrite or _is_start_of(path, content) else beside(path)
    write_atomically(path, content)
    return path


def rewrite_output(path: Path, content: bytes) -> Path:
    """For a command's own file. A spreadsheet on Windows locks what it shows, so it may go to its spare."""
    spare = spare_of(path)
    try:
        write_atomically(path, content)
    except PermissionError:
        write_atomically(spare, content)
        warnings.warn(f"{path} is held by another program; the results are in {spare}", stacklevel=2)
        return spare
    with suppress(OSError):
        spare.unlink()
    return path


def spare_of(path: Path) -> Path:
    return path.with_name(f"newer-{path.name}")


def keep_folder(folder: Path, files: Mapping[str, bytes]) -> None:
    """The folder appears whole, with the files by their paths in it. One that was there is set aside."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(".partial", ".", folder.parent) as scratch:
        draft = Path(scratch, "folder")
        for name, content in files.items():
            (draft / name).parent.mkdir(parents=True, exist_ok=True)
            write_atomically(draft / name, content)
        if folder.exists():
            aside = tempfile.mkdtemp(prefix=f"{folder.name}-unfinished-", dir=folder.parent)
            rename(folder, Path(aside, "run"))
        rename(draft, folder)


def beside(taken: Path) -> Path:
    """A free name in place of one that was asked for, with a warning."""
    free = free_name(taken)
    warnings.warn(f"{taken} has other content, and is left as it is; writing to {free}", stacklevel=3)
    return free


def free_name(path: Path) -> Path:
    """The first of NAME.EXT, NAME-2.EXT and so on that does not exist."""
    names = (path.with_stem(f"{path.stem}-{number}") if number > 1 else path for number in count(1))
    return next(name for name in names if not name.exists())


def has_content(path: Path) -> bool:
    return path.is_file() and path.stat().st_size > 0


def _is_start_of(path: Path, content: bytes) -> bool:
    """Whether `content` has all that the file has."""
    if not has_content(path):
        return True
    return path.stat().st_size <= len(content) and content.startswith(path.read_bytes())
