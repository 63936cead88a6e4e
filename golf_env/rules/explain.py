"""Any rules in plain words, as a person at the table needs them."""

from collections.abc import Iterable, Iterator

from golf_env.rules.model import Rules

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


def explain(rules: Rules) -> dict[str, list[str]]:
    """Short paragraphs under their headings, in the order of play."""
    return {
        "The cards": list(_cards(rules)),
        "Before the first turn": list(_opening(rules)),
        "On your turn, do one of these": list(_turn(rules)),
        "During play": list(_restrictions(rules)),
        "The end of a deal": list(_ending(rules)),
        "The sum of a grid": list(_sum(rules)),
        "Points": list(_points(rules)),
        "The match": list(_match(rules)),
    }


def _cards(rules: Rules) -> Iterator[str]:
    counts = rules.player_counts
    others = f" ({counts[0]} to {counts[-1]} can play)" if len(counts) > 1 else ""
    yield f"There are {rules.players} players{others}. Each wants the lowest score."
    by_copies: dict[int, list[str]] = {}
    deck = dict(zip(rules.ranks, rules.copies(rules.players), strict=True))
    for rank, copies in deck.items():
        if rank != "X":
            by_copies.setdefault(copies, []).append(rank)
    parts = [
        f"{copies} {'each of' if len(ranks) > 1 else 'of rank'} {' '.join(ranks)}"
        for copies, ranks in by_copies.items()
    ]
    parts += [_count(deck["X"], "joker")] if "X" in deck else []
    yield f"The deck has {sum(deck.values())} cards: {'; '.join(parts)}. Suits never matter."
    if (doubled := rules.double_deck_from) is not None and doubled in counts[1:]:
        cards = sum(rules.deck.values())
        yield f"Fewer than {doubled} players use {cards} cards; {doubled} or more use {2 * cards}."


def _opening(rules: Rules) -> Iterator[str]:
    yield (
        f"Each player gets {_count(rules.slots, 'card')} face down, in {_count(rules.rows, 'row')} of"
        f" {rules.columns}. The slots are numbered from 0, row by row."
    )
    pile = "Its top card is turned up to start the discard pile"
    yield f"The rest is the stock. {pile if rules.start_pile else 'The discard pile starts empty'}."
    if rules.peek_slots:
        which = "cards in slots" if len(rules.peek_slots) > 1 else "card in slot"
        yield f"Look at your {which} {_listed(map(str, rules.peek_slots))}, and show nobody."
    if rules.opening_flips:
        other = " other" if rules.peek_slots else ""
        yield f"Turn any {rules.opening_flips} of your{other} cards face up."
    if rules.opening_peeks:
        yield f"Look at any {rules.opening_peeks} of your face-down cards, and show nobody."
    if not (rules.peek_slots or rules.opening_flips or rules.opening_peeks):
        yield "Nobody looks at any card."


def _turn(rules: Rules) -> Iterator[str]:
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
    if rules.flip_turn:
        yield "Turn one of your face-down cards up."
    if rules.ends_by != "all_face_up":
        yield "Knock, if you think that you have the lowest sum."


def _restrictions(rules: Rules) -> Iterator[str]:
    yield "A card that you replace goes face up on the discard pile."
    if rules.column_locks:
        yield "Once a whole column is face up, none of its cards can be replaced."
    if rules.replace_once:
        looks = rules.peek_slots or rules.opening_peeks
        spared = ", except the slots that you looked at before the first turn" if looks else ""
        yield f"Each slot can be replaced only once{spared}."
    if rules.stall_guard:
        exception = ", except in a last turn" if rules.last_turn else ""
        yield (
            f"After {rules.players} turns running that each take the discard into a looked-at slot, the next"
            f" player may not do the same{exception}."
        )
    if not rules.discard_drawn and (rules.column_locks or rules.replace_once):
        yield "You may not draw when no card of yours can be replaced. With no move left, you skip the turn."
    yield "When the stock has run out, the discards under the top one are shuffled into a new stock."


def _ending(rules: Rules) -> Iterator[str]:
    yield f"The first player who {_CLOSES_BY[rules.ends_by]} is the closer."
    if rules.last_turn:
        knocks = "" if rules.ends_by == "all_face_up" else ", in which nobody may knock"
        yield f"Every other player has one last turn{knocks}. Then all cards are shown."
    else:
        yield "The deal ends at once, and all cards are shown."
    yield f"After {_count(rules.max_rounds, 'round')} without a closer, the deal ends as it lies."


def _sum(rules: Rules) -> Iterator[str]:
    values = (f"{'joker' if rank == 'X' else rank}={rules.values[rank]}" for rank in rules.ranks)
    yield f"Add up the values of all your cards: {', '.join(values)}."
    scored = rules.combinations
    shapes = {
        "A whole column": scored.column,
        "A whole row": scored.row,
        "A whole diagonal": scored.diagonal,
        "A 2x2 square": scored.square,
        **{f"Any set of {count} cards": points for count, points in sorted(scored.equal.items())},
    }
    for shape, points in shapes.items():
        if points is not None:
            yield f"{shape} of one rank counts {points} in place of its cards' values."
    if scored.column_bonus:
        bonuses = (f"{points} for {count}" for count, points in sorted(scored.column_bonus.items()))
        yield f"Several such columns of one rank, adjacent or not, add in all: {_listed(bonuses)}."
    if scored.negatives_keep_value:
        yield "Cards with a negative value count it even in a combination."
    if scored.exist:
        choice = "You need not form one" if scored.optional else "You must form one where you can"
        yield f"A card is in one combination at most. {choice}; the grouping with the lowest sum counts."


def _points(rules: Rules) -> Iterator[str]:
    right, wrong = "their sum", "their sum"
    if rules.scoring == "knocker":
        right = "their sum minus the highest sum at the table"
        wrong = "the highest sum at the table, with a plus sign"
    if rules.closer_bonus:
        right += f", less a bonus of {rules.closer_bonus}"
    if rules.closer_doubled:
        wrong += ", doubled" if rules.scoring == "knocker" else ", doubled if it is above 0"
    if rules.closer_penalty:
        wrong += f", plus a penalty of {rules.closer_penalty}"
    if right == wrong:
        yield "Every player scores their sum."
        return
    yield f"If nobody has a lower sum, the closer scores {right}."
    yield f"If somebody has a lower sum, the closer scores {wrong}."
    nothing = rules.scoring == "knocker" and not rules.others_score_hand
    yield f"Everybody else scores {'0' if nothing else 'their sum'}."


def _match(rules: Rules) -> Iterator[str]:
    limits = [
        rules.deals and f"after {_count(rules.deals, 'deal')}",
        rules.points_limit and f"after the deal in which a total reaches {rules.points_limit}",
        rules.time_limit and f"with the deal that is under way after {_count(rules.time_limit, 'second')}",
    ]
    stated = [limit for limit in limits if limit]
    yield f"The match ends {', or '.join(stated)}{', whichever comes first' if len(stated) > 1 else ''}."
    yield (
        "The next player starts each new deal."
        if rules.starter == "rotate"
        else "The same player starts every deal."
    )
    yield "Points add up and the lowest total wins. Equal totals share a place."


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def _listed(items: Iterable[str]) -> str:
    *others, last = items
    return f"{', '.join(others)} and {last}" if others else last
