"""Tells the player what happened and what comes next. It reads the player's views, and never a table."""

from collections.abc import Sequence

from golf_agents.play.scene import Seat
from golf_agents.words import (
    YOU,
    a_card,
    counted,
    parts,
    position,
    series,
    slots_by_verb,
    the_card,
)
from golf_env import Rules
from golf_env.views.writing import View


def last_move(rules: Rules, name: str, before: View, after: View) -> str:
    """The move that led from one view to the other."""
    made = after["history"][-1]
    verb, slot = parts(made["move"])
    top = after["discards"][-1] if after["discards"] else None
    card = None if slot is None else after["hands"][made["seat"]][slot]["card"]
    deed = {
        "flip": f"turned up {a_card(card)}",
        "peek": f"looked at {a_card(card)}",
        "take": f"took {the_card(card)} in place of {a_card(top)}",
        "place": f"kept {the_card(card)} in place of {a_card(top)}",
        "draw": f"drew {a_card(after['drawn'])}",
        "discard": f"discarded {a_card(top)}",
        "pass": f"passed, turning {a_card(top)} onto the pile",
        "knock": "knocked",
        "skip": "turned nothing up" if before["phase"] == "flip" else "had no move",
    }[verb]
    where = "" if slot is None else f" ({position(rules, slot)})"
    restocked = verb in ("draw", "pass") and before["stock"] == 0
    return f"{'The pile was shuffled into a new stock. ' if restocked else ''}{name} {deed}{where}."


def options(rules: Rules, view: View) -> str:
    """What the player can do now."""
    verbs = list(slots_by_verb(view["legal"]))
    if view["phase"] == "opening":
        hand = view["hands"][view["seat"]]
        if verbs == ["flip"]:
            left = rules.opening_flips - sum(slot["face_up"] for slot in hand)
            return f"Choose {counted(left, 'card')} to turn up."
        left = rules.opening_peeks + len(rules.peek_slots) - sum(slot["looked_at"] for slot in hand)
        return f"Choose {counted(left, 'card')} to look at."
    if view["phase"] == "drawn":
        keep = [f"keep {the_card(view['drawn'])} in place of one of your cards"] if "place" in verbs else []
        discard = ["discard it"] if "discard" in verbs else []
        return series(keep + discard, "or").capitalize() + "."
    top = view["discards"][-1] if view["discards"] else None
    wording = {"take": f"take {the_card(top)}", "draw": "draw from the stock", "flip": "turn up a card"}
    return series([wording.get(verb, verb) for verb in verbs], "or").capitalize() + "."


def notice(rules: Rules, view: View, seats: Sequence[Seat]) -> str:
    """What is special about this point of a deal."""
    if view["closer"] is not None:
        last = "This is your last turn." if view["legal"] else "Last turns."
        return f"{_closing(view, seats)}. {last}"
    if view["legal"] and view["phase"] == "turn" and view["stall"] >= rules.players:
        return "Stall guard: this turn, you may not take into a slot that you looked at."
    return ""


def deal_ending(rules: Rules, view: View, seats: Sequence[Seat]) -> str:
    """Why the deal ended, and how that went for the closer."""
    if view["closer"] is None:
        return f"The limit of {counted(rules.max_rounds, 'round')} ended the deal."
    closer, lowest = seats[view["closer"]], min(seats, key=lambda seat: seat.known_sum)
    if closer.known_sum == lowest.known_sum:
        text = f"{_closing(view, seats)} with the lowest sum, {closer.known_sum}"
    else:
        rival = "you" if lowest.name == YOU else lowest.name
        text = f"{_closing(view, seats)} with {closer.known_sum}, but {rival} had {lowest.known_sum}"
    points = closer.points[-1]
    return f"{text}." if points == closer.known_sum else f"{text}: that scores {points}."


def result(seats: Sequence[Seat]) -> str:
    """Who won the match."""
    winners = [seat for seat in seats if seat.place == 1]
    names = series([seat.name for seat in sorted(winners, key=lambda seat: seat.name != YOU)], "and")
    verb = "share the match" if len(winners) > 1 else "win the match" if names == YOU else "wins the match"
    return f"{names} {verb} with {counted(winners[0].total, 'point')}."


def progress(rules: Rules, deal: int) -> str:
    text = f"Deal {deal}" if rules.deals is None else f"Deal {deal} of {rules.deals}"
    if rules.points_limit is not None:
        text += f", to {counted(rules.points_limit, 'point')}"
    if rules.time_limit is not None:
        minutes, seconds = divmod(rules.time_limit, 60)
        limit = counted(rules.time_limit, "second") if seconds else counted(minutes, "minute")
        text += f", for {limit}"
    return text


def expectation(margin: float) -> str:
    return f"It expects you to end this deal {abs(margin):.1f} points {'ahead' if margin >= 0 else 'behind'}."


def _closing(view: View, seats: Sequence[Seat]) -> str:
    knocked = any(made["move"] == "knock" for made in view["history"])
    return f"{seats[view['closer']].name} {'knocked' if knocked else 'finished first'}"
