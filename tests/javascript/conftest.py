import json
import shutil
import subprocess
from functools import cache
from pathlib import Path

import pytest
from filelock import FileLock
from typer.testing import CliRunner

from golf_agents.cli import build

ROOT = Path(__file__).parents[2]
PACKAGE = ROOT / "js"


def is_stale(product, *sources):
    return not product.exists() or product.stat().st_mtime < max(path.stat().st_mtime for path in sources)


def install(folder):
    if not (npm := shutil.which("npm")):
        pytest.skip("needs node and npm on PATH")
    if is_stale(folder / "node_modules" / ".package-lock.json", folder / "package-lock.json"):
        subprocess.run([npm, "ci", "--ignore-scripts", "--no-audit", "--no-fund"], cwd=folder, check=True)


@pytest.fixture(scope="session")
def package():
    """The folder js/, installed and built unless it is already newer than its sources."""
    with FileLock(PACKAGE / ".build.lock"):
        install(PACKAGE)
        sources = [
            *PACKAGE.glob("src/**/*"),
            *ROOT.glob("agents/golf_agents/champions/*"),
            *PACKAGE.glob("*.js*"),
        ]
        if is_stale(PACKAGE / "dist" / "index.d.ts", *sources):
            subprocess.run([shutil.which("npm"), "run", "build"], cwd=PACKAGE, check=True)
    return PACKAGE


@pytest.fixture(scope="session")
def bundlers():
    """The folder that has Metro, Hermes and webpack. Only one test file uses it, so it needs no lock."""
    install(folder := PACKAGE / "test" / "bundlers")
    return folder


@pytest.fixture(scope="session")
def vectors(tmp_path_factory):
    """Gives the file that `golf vectors` writes for a bot file."""

    @cache
    def write(bot_file, *options):
        out = tmp_path_factory.mktemp("vectors") / "vectors.jsonl"
        CliRunner().invoke(
            build(), ["vectors", str(bot_file), "--out", str(out), *options], catch_exceptions=False
        )
        return out

    return write


@pytest.fixture(scope="session")
def in_node(package):
    """Runs jobs through js/test/answer.js."""

    def run(jobs):
        sent = json.dumps(jobs, default=str).encode()
        command = ["node", package / "test" / "answer.js"]
        return json.loads(subprocess.run(command, input=sent, stdout=subprocess.PIPE, check=True).stdout)

    return run
