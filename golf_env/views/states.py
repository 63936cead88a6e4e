"""From a view to a deal that agrees with it."""

import hashlib
import json

import numpy as np

from golf_env.engine.replaying import lay_position
from golf_env.engine.structs import NONE
from golf_env.errors import ViewError
from golf_env.rules import Rules, RulesLike, load_rules
from golf_env.state import State
from golf_env.tables import Tables, checked_seed
from golf_env.views.claims import Claims
from golf_env.views.doubts import read_with_care
from golf_env.views.history import History
from golf_env.views.reading import check_table, stated_match
from golf_env.views.schema import ViewForm, parse_view
from golf_env.views.spelling import ranks_in
from golf_env.views.stated_rules import stated_rules
from golf_env.views.writing import View


def state_from_view(view: View, seed: int | None = None, *, rules: RulesLike | None = None) -> State:
    """A deal that agrees with a view, drawn evenly. `rules` are for a view that states none.

    A whole view may be any seat's, and gives that seat's key. Any other must be the mover's.
    """
    form = parse_view(view)
    game = stated_rules(form) or (None if rules is None else load_rules(rules))
    if game is None:
        raise ViewError("rules: missing; put them in the view, or give rules=")
    check_table(form, game)
    game = load_rules(game, players=len(form.hands))
    state = _replayed(form, game) or _laid(form, game, seed)
    totals, deals_left = stated_match(form, game)
    if (scores := state.scores) and form.totals is totals:
        # A total that would be reset again is what a reset left.
        keys = {reset: total for total, reset in game.total_resets.items() if reset in game.total_resets}
        totals = [keys.get(total, total) - points for total, points in zip(totals, scores, strict=True)]
    return state.in_match(totals, deals_left).resample(form.seat, seed)


def _replayed(view: ViewForm, rules: Rules) -> State | None:
    claims = [Claims(f"hands[{seat}]", slots, rules, 0) for seat, slots in enumerate(view.hands)]
    pile = ranks_in("discards[{}]", view.discards, rules)
    history = History(view, rules, claims, pile)
    if not history.is_whole or (state := history.state) is None:
        return None
    own = state.view(view.seat)
    same_pile = own["discards"][len(own["discards"]) - len(pile) :] == [rules.ranks[rank] for rank in pile]
    same_turn = bool(own["legal"]) == (view.legal != []) and (own["drawn"] is None) == (view.drawn is None)
    return state if same_pile and same_turn and view.phase in (None, own["phase"]) else None


def _laid(view: ViewForm, rules: Rules, seed: int | None) -> State:
    """The position alone. Where the view counts the stock, the unseen cards beyond it lie under the pile."""
    reading = read_with_care(view, rules)
    sight, pile = reading.sights[0], reading.pile
    if view.stock is not None and pile and (missing := sight["stock"] - view.stock) > 0:
        unseen = np.repeat(np.arange(len(sight["unseen"])), sight["unseen"])
        buried = np.random.default_rng(checked_seed(seed)).permutation(unseen)[:missing].tolist()
        np.add.at(sight["discards"], buried, 1)
        np.subtract.at(sight["unseen"], buried, 1)
        pile = [*buried, *pile]
    tables = Tables(rules, 1, 0, record=True)
    lay_position(tables.specs, tables.state, tables.logs, reading.sights)
    tables.state["pile"][0, : len(pile)] = pile
    tables.make_room(int(tables.state["events"][0]))
    tables.match["starter"] = sight["starter"] if rules.starter in ("rotate", "fixed") else NONE
    return State(tables, past=_digest(tables.view(0, view.seat)))


def _digest(view: View) -> str:
    """Of what all know about a position, as the start of its keys. The log has each seat's secrets."""
    position = {
        field: view[field] for field in view.keys() - {"rules", "totals", "deals_left", "drawn", "hands"}
    }
    position["hands"] = [
        [slot if slot["public"] else slot | {"card": None} for slot in hand] for hand in view["hands"]
    ]
    return hashlib.sha256(json.dumps(position, sort_keys=True).encode()).hexdigest()[:32]
