import json
from pathlib import Path

import yaml

from golf_env import __version__

ROOT = Path(__file__).parents[1]


def test_the_citation_and_the_javascript_package_have_the_version():
    citation = yaml.safe_load((ROOT / "CITATION.cff").read_bytes())
    package = json.loads((ROOT / "js" / "package.json").read_bytes())
    assert citation["version"] == package["version"] == __version__
