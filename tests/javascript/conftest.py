import json
import shutil
import subprocess
from pathlib import Path

import pytest
from filelock import FileLock

ROOT = Path(__file__).parents[2]
PACKAGE = ROOT / "js"


@pytest.fixture(scope="session")
def package():
    """The folder js/, installed and built unless it is already newer than its sources."""
    if not (npm := shutil.which("npm")):
        pytest.skip("needs node and npm on PATH")

    def is_stale(product, *sources):
        return not product.exists() or product.stat().st_mtime < max(path.stat().st_mtime for path in sources)

    with FileLock(PACKAGE / ".build.lock"):
        if is_stale(PACKAGE / "node_modules" / ".package-lock.json", PACKAGE / "package-lock.json"):
            subprocess.run(
                [npm, "ci", "--ignore-scripts", "--no-audit", "--no-fund"], cwd=PACKAGE, check=True
            )
        sources = [
            *PACKAGE.glob("src/**/*"),
            *ROOT.glob("agents/golf_agents/champions/*"),
            *PACKAGE.glob("*.js*"),
        ]
        if is_stale(PACKAGE / "dist" / "index.d.ts", *sources):
            subprocess.run([npm, "run", "build"], cwd=PACKAGE, check=True)
    return PACKAGE


@pytest.fixture(scope="session")
def in_node(package):
    """Runs jobs through js/test/answer.js."""

    def run(jobs):
        sent = json.dumps(jobs, default=str).encode()
        command = ["node", package / "test" / "answer.js"]
        return json.loads(subprocess.run(command, input=sent, stdout=subprocess.PIPE, check=True).stdout)

    return run
