"""The rules that a view states. Views come from strangers, so these are never read from a file."""

from collections.abc import Mapping

from golf_agents.reading.form import ViewForm
from golf_env import VARIANTS, GolfError, Rules, ViewError, load_rules
from golf_env.documents.spelling import read_name


def stated_rules(view: ViewForm) -> Rules | None:
    """The view's rules, for as many players as it has hands if they seat that many."""
    if view.rules is None:
        return None
    if not isinstance(view.rules, str | Mapping | Rules):
        raise ViewError("rules: should be a variant's name, or the content of a rules file as an object")
    try:
        rules = read_name(view.rules, VARIANTS) if isinstance(view.rules, str) else view.rules
    except GolfError as error:
        raise ViewError(f"rules: {error} (for house rules, send the content of their file)") from None
    try:
        return load_rules(rules, players=len(view.hands))
    except GolfError:
        try:
            return load_rules(rules)
        except GolfError as error:
            raise ViewError(str(error)) from None
