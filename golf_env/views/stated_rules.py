"""The rules that a view states. Views come from strangers, so these are never read from a file."""

from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache

from golf_env.documents.spelling import read_name
from golf_env.errors import GolfError, ViewError
from golf_env.rules import VARIANTS, Rules, RulesLike, load_rules
from golf_env.views.schema import ViewForm
from golf_env.views.spelling import LONGEST_SPELLING


def stated_rules(view: ViewForm) -> Rules | None:
    """The view's rules, for as many players as it has hands if they seat that many."""
    if view.rules is None:
        return None
    if not isinstance(view.rules, str | Mapping | Rules):
        raise ViewError("rules: should be a variant's name, or the content of a rules file as an object")
    if isinstance(view.rules, str):
        return _variant(view.rules[:LONGEST_SPELLING], len(view.hands))
    return _for_table(view.rules, len(view.hands))


@lru_cache(maxsize=256)
def _variant(spelling: str, players: int) -> Rules:
    try:
        name = read_name(spelling, VARIANTS)
    except GolfError as error:
        raise ViewError(f"rules: {error} (for house rules, send the content of their file)") from None
    return _for_table(name, players)


def _for_table(rules: RulesLike, players: int) -> Rules:
    with suppress(GolfError):
        return load_rules(rules, players=players)
    try:
        return load_rules(rules)
    except GolfError as error:
        raise ViewError(str(error)) from None
