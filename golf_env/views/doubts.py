"""Says what is doubtful in a view: as warnings, or under `strict` as an error."""

from dataclasses import replace

from golf_env.errors import ViewError
from golf_env.rules import Rules
from golf_env.rules.compare import differences
from golf_env.views.reading import Reading, read_view
from golf_env.views.schema import ViewForm
from golf_env.views.stated_rules import stated_rules

_ADVISORY = ("stock", "round", "history", "totals", "deals_left", "buried", "strict")
"""The fields that only refine a bot's judgement. The others settle what it may do and see."""

_MOST_NEAR_MISSES = 8


def read_with_care(view: ViewForm, rules: Rules) -> Reading:
    """It refuses a near miss of a field's name where that field would make it another position."""
    strays = view.notes.strays
    near_misses = [remark for remark, meant in strays.items() if meant][:_MOST_NEAR_MISSES]
    for remark in near_misses:
        corrected = None if strays[remark] in _ADVISORY else _position(view, rules, remark)
        if corrected and corrected != _position(view, rules):
            raise ViewError(remark)
    reading = read_view(view, rules)
    unseen = [f"{slot}: this seat cannot have seen that card; send null" for slot in reading.unseen]
    if view.strict and (faults := [*strays, *unseen, *reading.warnings]):
        raise ViewError(faults[0])
    return replace(reading, warnings=(*near_misses, *reading.warnings)) if near_misses else reading


def _position(view: ViewForm, rules: Rules, correction: str | None = None) -> tuple[bytes, list[str]] | None:
    """None for a view that is refused."""
    try:
        view = view.corrected(correction) if correction else view
        reading = read_view(view, stated_rules(view) or rules)
    except ViewError:
        return None
    return reading.sights.tobytes(), differences(rules, reading.rules)
