import os
import subprocess
import sys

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


def test_an_edit_to_a_called_function_in_another_file_is_never_missed(tmp_path):
    def run(value):
        (tmp_path / "golf_toy/other/inner.py").write_text(INNER.format(value))
        command = [sys.executable, "-B", "-c", "import golf_toy; print(golf_toy.outer())"]
        environment = {**os.environ, "NUMBA_CACHE_DIR": str(tmp_path / "cache")}
        done = subprocess.run(
            command, cwd=tmp_path, env=environment, capture_output=True, text=True, check=True
        )
        return int(done.stdout), "Compiling" in done.stderr

    (tmp_path / "golf_toy/other").mkdir(parents=True)
    (tmp_path / "golf_toy/__init__.py").write_text(KERNEL)
    assert [run(1), run(1), run(2)] == [(1, True), (1, False), (2, True)]
