import pytest

from golf_env import VARIANTS
from rulebook.playthrough import FOLDER, playthrough


@pytest.mark.parametrize("variant", VARIANTS)
def test_a_variant_plays_as_recorded(variant):
    recorded = (FOLDER / f"{variant}.txt").read_text(encoding="utf-8")
    assert playthrough(variant).splitlines() == recorded.splitlines()


@pytest.mark.parametrize(
    ("variant", "marks"), [("skyjo", [" - "]), ("cabo", [" - ", "peek: ", "-> spy", "-> get", "-> mark"])]
)
def test_the_recordings_show_gone_slots_and_every_power(variant, marks):
    recorded = (FOLDER / f"{variant}.txt").read_text(encoding="utf-8")
    assert [mark for mark in marks if mark not in recorded] == []
