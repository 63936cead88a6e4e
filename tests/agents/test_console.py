"""What all commands share: safe output, and a clean end on a signal."""

import io
import json
import os
import shlex
import shutil
import signal
import subprocess
import sys
import time
from importlib.metadata import version
from pathlib import Path

import psutil
import pytest
from rich.table import Table
from rich.text import Text
from typer.testing import CliRunner

from golf_agents.bots.champion import FOLDER
from golf_agents.cli import build
from golf_agents.console import Console, prepare_streams, say

GOLF = [sys.executable, "-c", "from golf_agents.cli import main; main()"]
STEERING = "\x1b]0;title\x07\x9b2J\r"
posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and file names")


def test_control_characters_reach_no_terminal(capsys):
    table = Table(f"a{STEERING}", title=Text(f"b{STEERING}"))
    table.add_row(f"[red]c{STEERING}")
    Console().print(table)
    say(f"d{STEERING}")
    out = capsys.readouterr().out
    assert not set(out) & set("\x1b\x07\x9b\r")
    assert "[red]c]0;title" in out and r"d\x1b]0;title" in out


@pytest.mark.parametrize(
    ("encoding", "expected"), [("cp874", rb"\u0141 +/- \udcff"), ("cp1252", b"\\u0141 \xb1 \\udcff")]
)
def test_output_spells_out_what_its_encoding_lacks_and_input_may_have_a_mark(monkeypatch, encoding, expected):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), encoding))
    monkeypatch.setattr(sys, "stderr", io.StringIO())
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO("draw".encode("utf-8-sig")), encoding))
    prepare_streams()
    say("Ł ± \udcff")
    assert sys.stdout.buffer.getvalue().strip() == expected
    assert sys.stdin.read() == "draw"


@posix
def test_a_command_prints_any_file_name_under_any_code_page(tmp_path):
    path = shutil.copy(FOLDER / "classic6.onnx", tmp_path / f"Ł{STEERING}.onnx")
    (tmp_path / "rules.yaml").write_text("base: classic6\ncloser_penalty: 3")
    command = [*GOLF, "eval", path, "--rules", tmp_path / "rules.yaml", "--deals", "8"]
    done = subprocess.run(
        command, env={**os.environ, "PYTHONIOENCODING": "cp874"}, capture_output=True, check=True
    )
    assert rb"\u0141" in done.stdout and b"other rules" in done.stderr
    assert b"\x1b" not in done.stdout + done.stderr


@posix
@pytest.mark.parametrize("signals", ["SIGTERM", "SIGHUP", "SIGINT SIGINT", "SIGKILL"])
def test_a_stuck_program_does_not_outlive_the_command(tmp_path, signals):
    started = tmp_path / "started"
    os.mkfifo(started)
    script = f"trap '' TERM HUP INT; read view; sleep 600 & echo $! > {shlex.quote(str(started))}; wait"
    stuck = shlex.join(["sh", "-c", script])
    with subprocess.Popen(
        [*GOLF, "eval", f"cmd:{stuck}", "--rules", "knock4"], stderr=subprocess.PIPE
    ) as golf:
        grandchild = psutil.Process(json.loads(started.read_text()))
        for name in signals.split():
            golf.send_signal(signal.Signals[name])
            time.sleep(0.3)
        assert b"Traceback" not in golf.stderr.read()
    _, alive = psutil.wait_procs([grandchild], timeout=5)
    assert [process.status() for process in alive] in ([], [psutil.STATUS_ZOMBIE])


def test_the_command_the_package_and_the_javascript_package_have_one_version():
    package = json.loads((Path(__file__).parents[2] / "js" / "package.json").read_bytes())
    assert (
        CliRunner().invoke(build(), ["--version"]).output.strip() == version("golf-env") == package["version"]
    )
