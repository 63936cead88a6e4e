"""The benchmark of docs/benchmark.md."""

import re
import subprocess
import sys
from hashlib import sha256
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
LADDER = ROOT / "benchmarks" / "ladder"


def test_the_opponents_are_those_that_the_page_names():
    """Never replace one: published results rest on it. A new champion gets a new version."""
    page = (ROOT / "docs" / "benchmark.md").read_text(encoding="utf-8")
    named = dict(re.findall(r"`([a-z0-9]+-v\d+)` \| `([0-9a-f]{16})`", page))
    found = {file.stem: sha256(file.read_bytes()).hexdigest()[:16] for file in LADDER.glob("opponents/*")}
    assert named == found and len(found) >= 4


@pytest.mark.slow
def test_the_command_gives_a_row_for_each_method(tmp_path):
    small = ["steps=9000", "evaluation_steps=4000", "evaluation_deals=100", "experiment.seeds=2"]
    words = ["tiny", "cabo-table", "--out", tmp_path, *(word for each in small for word in ("--set", each))]
    printed = subprocess.check_output([sys.executable, LADDER / "run.py", *words], encoding="utf-8")
    assert re.findall(r"(?m)^\| `(\w+)` (?:\| \S+ ± \S+ ){3}\|$", printed) == [
        "ppo",
        "dmc",
        "nfsp",
        "mmd",
        "sb3",
    ]
    assert "memory wins" in printed and (tmp_path / "curves.png").exists()
