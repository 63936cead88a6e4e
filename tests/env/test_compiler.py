"""The cache of compiled code may only cost time."""

import os
import subprocess
import sys

import pytest

KERNEL = """
from golf_env.engine.compiler import kernel
from golf_toy.other.inner import inner

@kernel
def outer():
    return inner()
"""
INNER = """
from golf_env.engine.compiler import compiled

@compiled
def inner():
    return {}
"""
FULL_DISK = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))"


@pytest.fixture
def run(tmp_path):
    """Runs a kernel that returns `value` in a new process: what it gave, and whether it was compiled."""
    (tmp_path / "golf_toy/other").mkdir(parents=True)
    (tmp_path / "golf_toy/__init__.py").write_text(KERNEL)
    environment = {name: value for name, value in os.environ.items() if not name.startswith("NUMBA_")}
    environment["NUMBA_CACHE_DIR"] = str(tmp_path / "cache")

    def run(value, first="pass"):
        (tmp_path / "golf_toy/other/inner.py").write_text(INNER.format(value))
        command = [sys.executable, "-B", "-c", f"{first}; import golf_toy; print(golf_toy.outer())"]
        done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return int(done.stdout), "Compiling" in done.stderr

    return run


def test_an_edit_to_a_called_function_in_another_file_is_never_missed(run, tmp_path):
    (tmp_path / "cache").write_text("A file in the folder's place makes Numba fall back on another.")
    assert [run(1), run(1), run(2)] == [(1, True), (1, False), (2, True)]


def test_damaged_files_are_compiled_again_and_mended(run, tmp_path):
    run(1)
    (index,), (code,) = ((tmp_path / "cache").rglob(pattern) for pattern in ("*.nbi", "*.nbc"))
    index.write_bytes(b"")
    assert run(1) == (1, True)
    content = code.read_bytes()
    code.write_bytes(content[:500] + bytes(500) + content[1000:])
    assert [run(1), run(1)] == [(1, True), (1, False)]


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on the size of files")
def test_a_full_disk_stops_nothing(run, tmp_path):
    assert run(1, FULL_DISK) == (1, True)
    assert not list(tmp_path.rglob("*.nb*"))


def test_running_without_the_compiler_is_refused_by_name():
    command = [sys.executable, "-c", "from golf_agents.cli import main; main()"]
    done = subprocess.run(
        [*command, "eval", "heuristic", "--rules", "knock4"],
        env={**os.environ, "NUMBA_DISABLE_JIT": "1"},
        capture_output=True,
        text=True,
    )
    assert (done.returncode, done.stderr.partition(",")[0]) == (2, "error: NUMBA_DISABLE_JIT is set")
