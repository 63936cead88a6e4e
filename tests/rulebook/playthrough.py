"""Recorded deals. To record them again after a deliberate change: `python tests/rulebook/playthrough.py`."""

import hashlib
from pathlib import Path

import golf_env

FOLDER = Path(__file__).parents[1] / "env" / "playthroughs"
DEALS = 2
ROUNDS_BEFORE_A_KNOCK = 4


def playthrough(variant):
    """A short match as text: each mover's view, the legal moves, the move made, and the results."""
    env = golf_env.env(variant, episode="match", deals=DEALS).unwrapped
    env.reset(seed=1)
    lines, deals_left = [], None
    while not all(env.terminations.values()):
        view = env.view(env.agent_selection)
        if view["deals_left"] != deals_left:
            lines += _results(env)
            lines.append(
                f"deal {DEALS - view['deals_left']}  (+ face up, * looked at, # locked, ! known to all)"
            )
            deals_left = view["deals_left"]
        move = _pick(env.rules, view, len(lines))
        lines += [_describe(view), f"    {_brief(view['legal'])} -> {move}"]
        env.step(env.action_of(move))
    return "\n".join([*lines, *_results(env), ""])


def _pick(rules, view, salt):
    """Arbitrary, and free of any library's random numbers and any bot's taste."""
    moves = [move for move in view["legal"] if move != "knock" or view["round"] >= ROUNDS_BEFORE_A_KNOCK]
    moves = [move for move in moves if _shows_a_rule(rules, view, move)] or moves
    moves += [move for move in moves if " " not in move] * 2
    return moves[hashlib.sha256(str(salt).encode()).digest()[0] % len(moves)]


def _shows_a_rule(rules, view, move):
    """Whether a move leads to a cleared column, a set or a power, which chance alone seldom reaches."""
    verb, _, number = move.partition(" ")
    hand, offer = view["hands"][view["seat"]], view["drawn"] or (view["discards"] or [None])[-1]
    cards, marked = [slot["card"] for slot in hand], [slot["card"] for slot in hand if slot.get("marked")]
    match verb:
        case "take" | "place" if marked:
            return cards[int(number)] in marked
        case "take" | "place" if rules.clear_columns:
            return (
                cards[int(number)] != offer and offer in cards[int(number) % rules.columns :: rules.columns]
            )
        case "take" | "place" if rules.exchange_sets:
            return cards[int(number)] != offer and offer in cards
        case "mark":
            return not marked and cards[int(number)] and cards.count(cards[int(number)]) > 1
        case "draw" | "knock":
            return bool(rules.powers)
        case "discard":
            return offer in rules.powers
    return verb == "target" or (verb == view["phase"] == "peek")


def _describe(view):
    hands = " | ".join(" ".join(map(_card, hand)) for hand in view["hands"])
    facts = {key: view[key] for key in ("round", "stock", "drawn", "closer")}
    facts |= {key: view.get(key) for key in ("power", "target", "given")}
    facts |= {"stall": view["stall"] or None, "top": (view["discards"] or [None])[-1]}
    known = ", ".join(f"{key} {value}" for key, value in facts.items() if value is not None)
    return f"  seat {view['seat']}, {view['phase']}: {hands}; {known}"


def _card(slot):
    """A gone slot is `-`, a marked one has `^`, and under powers the seats that know a card follow in []."""
    if slot.get("gone"):
        return "-"
    shown = "+" if slot["face_up"] else "!" * slot["public"]
    flags = shown + "*" * slot["looked_at"] + "#" * slot["locked"] + "^" * slot.get("marked", False)
    knowers = f"[{''.join(map(str, slot['seen_by']))}]" if slot.get("seen_by") else ""
    return (slot["card"] or "?") + flags + knowers


def _brief(moves):
    slots = {}
    for verb, _, slot in (move.partition(" ") for move in moves):
        slots.setdefault(verb, []).append(slot)
    return ", ".join(" ".join([verb, *numbers]).strip() for verb, numbers in slots.items())


def _results(env):
    rewards = [round(reward, 3) for reward in env.rewards.values()]
    return [f"scores {env.scores}, totals {env.totals}, places {env.places}, rewards {rewards}"] * bool(
        env.scores
    )


if __name__ == "__main__":
    for name in golf_env.VARIANTS:
        (FOLDER / f"{name}.txt").write_text(playthrough(name), encoding="utf-8", newline="\n")
