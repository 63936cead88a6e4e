import errno
import os
import sys

import pytest

from golf_env import files
from golf_env.files import write_atomically, write_together, writing_atomically

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs links, pipes and modes")


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "RENAME_PAUSES", (0, 0))
    for name in "ac":
        (tmp_path / name).write_bytes(b"old")
    return tmp_path


def held(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def fail(monkeypatch, function, number, calls):
    """Makes those calls of a function in `os` fail, counted from 0."""
    real, counter = getattr(os, function), iter(range(1000))

    def failing(*arguments, **_options):
        if next(counter) in calls:
            raise OSError(number, os.strerror(number))
        return real(*arguments)

    monkeypatch.setattr(os, function, failing)


def test_a_file_written_in_parts_appears_only_when_it_is_whole(folder):
    with pytest.raises(KeyboardInterrupt), writing_atomically(folder / "a") as file:
        file.write(b"half")
        raise KeyboardInterrupt
    assert held(folder) == {"a": b"old", "c": b"old"}
    with writing_atomically(folder / "a") as file:
        file.writelines([b"ne", b"w"])
    assert held(folder) == {"a": b"new", "c": b"old"}


def test_a_refused_rename_is_tried_again(folder, monkeypatch):
    fail(monkeypatch, "replace", errno.EACCES, {0, 1})
    write_atomically(folder / "a", b"new")
    assert held(folder) == {"a": b"new", "c": b"old"}


@pytest.mark.parametrize(
    ("function", "number", "calls"),
    [*(("fsync", errno.ENOSPC, {call}) for call in range(5)), ("replace", errno.EACCES, {2, 3, 4})],
)
def test_a_set_of_files_is_replaced_together_or_not_at_all(folder, monkeypatch, function, number, calls):
    new = {folder / name: b"new" for name in "abc"}
    fail(monkeypatch, function, number, calls)
    with pytest.raises(OSError) as error:
        write_together(new)
    assert error.value.filename in map(str, new)
    assert held(folder) == {"a": b"old", "c": b"old"}
    write_together(new)
    assert held(folder) == dict.fromkeys("abc", b"new")


def test_an_error_names_the_file_and_not_its_draft(folder):
    with pytest.raises(FileNotFoundError) as error:
        write_atomically(folder / "gone" / "a", b"new")
    assert error.value.filename == str(folder / "gone" / "a")


@posix_only
def test_a_link_stays_a_link_and_a_private_file_private(folder):
    (folder / "a").chmod(0o600)
    (folder / "link").symlink_to("a")
    write_atomically(folder / "link", b"new")
    assert (folder / "link").is_symlink()
    assert ((folder / "a").read_bytes(), (folder / "a").stat().st_mode & 0o777) == (b"new", 0o600)


@posix_only
def test_a_pipe_is_written_to_and_not_replaced(folder):
    os.mkfifo(folder / "pipe")
    with os.fdopen(os.open(folder / "pipe", os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        write_atomically(folder / "pipe", b"new")
        assert reader.read() == b"new"


@pytest.mark.parametrize("function", ["fsync", "chmod"])
@pytest.mark.parametrize("number", [errno.ENOSYS, errno.EINVAL, errno.EOPNOTSUPP, errno.EPERM])
def test_a_file_system_needs_neither_syncing_nor_modes(folder, monkeypatch, function, number):
    fail(monkeypatch, function, number, range(1000))
    write_atomically(folder / "a", b"new")
    write_together({folder / "c": b"new"})
    assert held(folder) == {"a": b"new", "c": b"new"}
