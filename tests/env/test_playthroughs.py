import pytest

from golf_env import VARIANTS
from rulebook.playthrough import FOLDER, playthrough


@pytest.mark.parametrize("variant", VARIANTS)
def test_a_variant_plays_as_recorded(variant):
    recorded = (FOLDER / f"{variant}.txt").read_text(encoding="utf-8")
    assert playthrough(variant).splitlines() == recorded.splitlines()
