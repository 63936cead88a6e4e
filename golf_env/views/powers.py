"""How far a view's seat is in using a power."""

from golf_env.engine.structs import NONE, Phase, Power
from golf_env.errors import ViewError
from golf_env.rules import Rules
from golf_env.views.hands import Hand
from golf_env.views.history import History
from golf_env.views.schema import ViewForm
from golf_env.views.turn import Offer

_POWER_OF = {Phase.PEEK: Power.PEEK, Phase.SPY: Power.SPY, Phase.GIVE: Power.SWAP, Phase.GET: Power.SWAP}


def phase_under_powers(view: ViewForm, offer: Offer, history: History, rules: Rules) -> Phase | None:
    """A swap can take away the cards that a seat looked at, so a hand does not show the opening's end."""
    if history.is_whole or history.phase >= Phase.PEEK:
        return history.phase
    if view.power is None and view.target is None and "skip" not in offer.verbs:
        has_begun = len(view.discards) > 1 or bool(view.round) or view.closer is not None
        return (Phase.PEEK if offer.verbs else Phase.TURN) if has_begun else None
    power = _find_power(view, history, rules)
    if power == Power.PEEK or view.target is None:
        return Phase.PEEK if power == Power.PEEK else Phase.TARGET
    return Phase.SPY if power == Power.SPY else Phase.GIVE if view.given is None else Phase.GET


def _find_power(view: ViewForm, history: History, rules: Rules) -> int:
    """The power being used is that of the card just discarded."""
    name = view.power or (rules.powers.get(rules.ranks[history.top]) if history.top != NONE else None)
    if name not in rules.powers.values():
        raise ViewError(
            "power: missing, or not in these rules; send peek, spy or swap, as the discarded card has it"
        )
    return Power[str(name).upper()]


def find_picks(
    view: ViewForm, phase: Phase, hand: Hand, history: History, rules: Rules
) -> tuple[int, int, int]:
    """The power being used, the seat picked for it and the slot given; NONE for each that is yet to come."""
    if not Phase.PEEK <= phase <= Phase.GET:
        return NONE, NONE, NONE
    if not rules.powers:
        raise ViewError(f"phase: {phase.name.lower()!r}, but these rules have no powers")
    power = _find_power(view, history, rules) if phase == Phase.TARGET or view.power else _POWER_OF[phase]
    if (
        power != _POWER_OF.get(phase, max(power, Power.SPY))
        or Power(power).name.lower() not in rules.powers.values()
    ):
        raise ViewError(f"phase: {phase.name.lower()!r} is no part of a power of this card; check `power`")
    target = given = NONE
    if phase > Phase.TARGET:
        others = [seat for seat in range(len(view.hands)) if seat != view.seat]
        target = view.target if view.target is not None else others[0] if len(others) == 1 else history.target
        if target not in others:
            raise ViewError("target: send the number of the other seat that was picked, as `seat` counts")
    if phase == Phase.GET:
        given = history.given if view.given is None else view.given
        if given == NONE or not hand.marks.present >> given & 1:
            raise ViewError("given: send the number of this seat's slot that was given")
    return power, target, given
