"""Any rules in plain words, as a person at the table needs them. Such a person sees no slot numbers."""

from golf_env.rules.explain import play, points
from golf_env.rules.model import Rules
from golf_env.rules.words import counted

ENDS_BY = {"all_face_up": "a face-up grid", "knock": "a knock", "either": "a knock or a face-up grid"}


def explain(rules: Rules) -> dict[str, list[str]]:
    """Short paragraphs under their headings, in the order of play."""
    sections = {
        "The cards": play.cards,
        "Before the first turn": play.opening,
        "On your turn, do one of these": play.turn,
        "During play": play.during,
        "The end of a deal": play.ending,
        "The sum of a grid": points.of_a_grid,
        "Points": points.of_a_deal,
        "The match": points.of_a_match,
    }
    return {heading: list(paragraphs(rules)) for heading, paragraphs in sections.items()}


def summary(rules: Rules) -> str:
    """A line or two that tells the game from others, for a menu."""
    lying = "turned up as you play" if rules.new_cards == "face_up" else "kept face down"
    traits = {
        "Face-up columns lock.": rules.column_locks,
        f"Equal columns{' and rows' * rules.clear_rows} are cleared.": rules.clear_columns,
        "Equal cards score together.": rules.combinations.exist and not rules.clear_columns,
        "Several equal columns earn a bonus.": rules.combinations.column_bonus,
        "Some discards have powers.": rules.powers,
        "Equal cards can be exchanged for one.": rules.exchange_sets,
        "Only the closer scores.": rules.scoring == "knocker" and not rules.others_score_hand,
    }
    found = [trait for trait, holds in traits.items() if holds]
    ending = f"{ENDS_BY[rules.ends_by].capitalize()} ends the deal."
    return " ".join([f"{counted(rules.slots, 'card')}, {lying}.", *found[:2], ending])
