"""Tells the player where the match stands, and what they can do."""

from collections.abc import Sequence

from golf_agents.play.scene import Seat
from golf_agents.play.scoring import closing
from golf_agents.words import capitalized, slots_by_verb, the_card
from golf_env import Rules
from golf_env.rules.words import counted, series
from golf_env.views.writing import View


def options(rules: Rules, view: View, seats: Sequence[Seat]) -> str:
    """What the player can do now."""
    verbs, hand = list(slots_by_verb(view["legal"])), view["hands"][view["seat"]]
    if view["phase"] == "opening":
        if verbs == ["flip"]:
            left = (
                rules.opening_flips
                + len(rules.flip_slots)
                - sum(slot["face_up"] or slot.get("gone", False) for slot in hand)
            )
            return f"Choose {counted(left, 'card')} to turn up."
        left = rules.opening_peeks + len(rules.peek_slots) - sum(slot["looked_at"] for slot in hand)
        return f"Choose {counted(left, 'card')} to look at."
    if view["phase"] == "call":
        return "Knock, or skip to end your turn without knocking."
    top, drawn = the_card(next(reversed(view["discards"]), None)), the_card(view["drawn"])
    if any(slot.get("marked") for slot in hand):
        more = ", or mark another" if "mark" in verbs else ""
        return f"Choose the set's last card, where {top if 'take' in verbs else drawn} will lie{more}."
    other = "" if view.get("target") is None else seats[view["target"]].name
    power = rules.powers.get(view["drawn"])
    wording = {
        "take": f"take {top}",
        "draw": "draw from the stock",
        "skip": "skip the turn" if view["phase"] == "turn" else "skip",
        "flip": "turn up a card",
        "place": f"keep {drawn} in place of one of your cards",
        "discard": f"discard it to {power}" if power else "discard it",
        "peek": "look at one of your cards",
        "target": f"choose a player to {'spy on' if view.get('power') == 'spy' else 'swap with'}",
        "spy": f"choose one of {other}'s cards to look at",
        "give": f"choose which of your cards {other} gets",
        "get": f"choose which of {other}'s cards you get",
    }
    offered = sorted((verb for verb in verbs if verb != "mark"), key=lambda verb: verb == "skip")
    return capitalized(series([wording.get(verb, verb) for verb in offered], "or")) + "."


def notice(rules: Rules, view: View, seats: Sequence[Seat]) -> str:
    """What is special about this point of a deal."""
    if view["closer"] is not None:
        last = "This is your last turn." if view["legal"] else "Last turns."
        return f"{closing(view, seats)}. {last}"
    if view["legal"] and view["phase"] == "turn" and view["stall"] >= rules.players:
        return "Stall guard: this turn, you may not take into a slot that you looked at."
    return ""


def progress(rules: Rules, deal: int) -> str:
    text = f"Deal {deal}" if rules.deals is None else f"Deal {deal} of {rules.deals}"
    if rules.points_limit is not None:
        text += f", to {counted(rules.points_limit, 'point')}"
    if rules.time_limit is not None:
        minutes, seconds = divmod(rules.time_limit, 60)
        limit = counted(rules.time_limit, "second") if seconds else counted(minutes, "minute")
        text += f", for {limit}"
    return text
