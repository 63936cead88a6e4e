"""Says what is doubtful in a view: as warnings, or under `strict` as an error."""

from golf_env.errors import ViewError
from golf_env.rules import Rules
from golf_env.rules.compare import differences
from golf_env.views.reading import Reading, read_view
from golf_env.views.schema import ViewForm
from golf_env.views.stated_rules import stated_rules

_ADVISORY = ("stock", "round", "totals", "deals_left", "buried", "strict")
"""The fields that only refine a bot's judgement. The others settle what it may do and see."""

_MOST_NEAR_MISSES = 8


def read_with_care(view: ViewForm, rules: Rules) -> Reading:
    """It refuses a near miss of a field's name where that field would make it another position."""
    strays = view.notes.strays
    near_misses = [remark for remark, meant in strays.items() if meant]
    if len(near_misses) > _MOST_NEAR_MISSES:
        raise ViewError(near_misses[0])
    for remark in near_misses:
        if (meant := strays[remark]) in _ADVISORY:
            continue
        corrected = _position(view, rules, meant, remark)
        holds_a_card = meant == "drawn" and "card" in remark.lower()  # Even if it cannot be read.
        if (corrected or holds_a_card) and corrected != _position(view, rules, meant):
            raise ViewError(remark)
    reading = read_view(view, rules)
    unseen = [f"{slot}: this seat cannot have seen that card; send null" for slot in reading.unseen]
    if view.strict and (faults := [*strays, *unseen, *reading.warnings]):
        raise ViewError(faults[0])
    reading.warnings[:0] = near_misses
    return reading


def _position(view: ViewForm, rules: Rules, meant: str | None, correction: str | None = None) -> object:
    """None for a view that is refused. Of all that a history adds, only which cards were seen counts."""
    try:
        view = view.corrected(correction) if correction else view
        reading = read_view(view, stated_rules(view) or rules)
    except ViewError:
        return None
    facts = reading.sights["hands"]["cards"] if meant == "history" else reading.sights
    return facts.tobytes(), differences(rules, reading.rules), view.difficulty
