"""How a deal is played, in plain words."""

from collections.abc import Iterator, Sequence

from golf_env.rules.model import Rules
from golf_env.rules.words import card_name, counted, position, series

_AFTER_DISCARD = {
    "nothing": "",
    "may_flip": " After discarding it you may turn one of your face-down cards up.",
    "must_flip": " After discarding it you must turn one of your face-down cards up.",
    "must_flip_unless_last": (
        " After discarding it you must turn one of your face-down cards up, but you may leave your last one."
    ),
}
_CLOSES_BY = {
    "all_face_up": "ends a turn with every card face up",
    "knock": "knocks",
    "either": "knocks, or ends a turn with every card face up,",
}
_POWERS = {
    "peek": "look at one of your own cards",
    "spy": "look at one card of another player",
    "swap": "swap one of your cards with one of another player, without looking at either",
}


def cards(rules: Rules) -> Iterator[str]:
    counts = rules.player_counts
    others = f" ({counts[0]} to {counts[-1]} can play)" if len(counts) > 1 else ""
    yield f"There are {rules.players} players{others}. The lowest score wins."
    by_copies: dict[int, list[str]] = {}
    deck = dict(zip(rules.ranks, rules.copies(rules.players), strict=True))
    for rank, copies in deck.items():
        if rank != "X":
            by_copies.setdefault(copies, []).append(rank)
    parts = [
        f"{copies} {'each of' if len(ranks) > 1 else 'of rank'} {' '.join(ranks)}"
        for copies, ranks in by_copies.items()
    ]
    parts += [counted(deck["X"], "joker")] if "X" in deck else []
    yield f"The deck has {sum(deck.values())} cards: {'; '.join(parts)}. Suits never matter."
    if (doubled := rules.double_deck_from) is not None and doubled in counts[1:]:
        cards = sum(rules.deck.values())
        yield f"Fewer than {doubled} players use {cards} cards; {doubled} or more use {2 * cards}."


def opening(rules: Rules) -> Iterator[str]:
    yield (
        f"Each player gets {counted(rules.slots, 'card')} face down, in {counted(rules.rows, 'row')} of"
        f" {rules.columns}."
    )
    pile = "Its top card is turned up to start the discard pile"
    yield f"The rest is the stock. {pile if rules.start_pile else 'The discard pile starts empty'}."
    if rules.flip_slots:
        yield f"Turn your {_cards_at(rules, rules.flip_slots)} face up."
    if rules.peek_slots:
        yield f"Look at your {_cards_at(rules, rules.peek_slots)}, and show nobody."
    if rules.opening_flips:
        other = " other" if rules.peek_slots else ""
        yield f"Turn any {rules.opening_flips} of your{other} cards face up."
    if rules.opening_peeks:
        yield f"Look at any {rules.opening_peeks} of your face-down cards, and show nobody."
    if not (rules.flip_slots or rules.peek_slots or rules.opening_flips or rules.opening_peeks):
        yield "Nobody looks at any card."


def turn(rules: Rules) -> Iterator[str]:
    lying = rules.new_cards.replace("_", " ")
    yield f"Take the top discard, and put it {lying} in place of one of your cards."
    if rules.stock == "pass":
        yield "Pass: turn the top card of the stock onto the discard pile, where the next player may take it."
    else:
        other = ", or discard it." if rules.discard_drawn else "; you may not discard it."
        yield (
            f"Draw the top card of the stock and look at it. Put it {lying} in place of one of your cards"
            f"{other}{_AFTER_DISCARD[rules.after_discard]}"
        )
    yield from rules.sentences("turn")
    if rules.ends_by != "all_face_up" and not rules.knock_after_turn:
        yield "Knock, if you think that you have the lowest sum."


def during(rules: Rules) -> Iterator[str]:
    yield "A card that you replace goes face up on the discard pile."
    for power, deed in _POWERS.items():
        if ranks := [card_name(rank) for rank, its in rules.powers.items() if its == power]:
            yield f"After discarding a drawn {series(ranks, 'or')}, you may {deed}."
    yield from rules.sentences("during")
    if rules.replace_once:
        looks = rules.peek_slots or rules.opening_peeks
        spared = ", except where you looked before the first turn" if looks else ""
        yield f"The card in each place can be replaced only once{spared}."
    if rules.stall_guard:
        exception = ", except in a last turn" if rules.last_turn else ""
        yield (
            f"After {rules.players} turns running that each take the discard into a looked-at place, the next"
            f" player may not do the same{exception}."
        )
    if not rules.discard_drawn and (rules.column_locks or rules.replace_once):
        yield "You may not draw when no card of yours can be replaced. With no move left, you skip the turn."
    yield "When the stock has run out, the discards under the top one are shuffled into a new stock."


def ending(rules: Rules) -> Iterator[str]:
    yield from rules.sentences("ending")
    yield f"The first player who {_CLOSES_BY[rules.ends_by]} is the closer."
    if rules.last_turn:
        knocks = "" if rules.ends_by == "all_face_up" else ", in which nobody may knock"
        yield f"Every other player has one last turn{knocks}. Then all cards are shown."
    else:
        yield "The deal ends at once, and all cards are shown."
    yield f"After {counted(rules.max_rounds, 'round')} without a closer, the deal ends as it lies."


def _cards_at(rules: Rules, slots: Sequence[int]) -> str:
    places = [position(rules, slot) for slot in slots]
    noun = "cards" if len(slots) > 1 else "card"
    return f"{noun} in {' and in '.join(places)}" if "," in places[0] else f"{series(places)} {noun}"
