"""How a grid, a deal and a match are scored, in plain words."""

from collections.abc import Iterator

from golf_env.rules.endless import why_endless
from golf_env.rules.model import Rules
from golf_env.rules.options import Combinations, RankCombinations
from golf_env.rules.words import card_name, counted, series

_HIGHEST = "the player whose face-up cards add up to the most after the opening"
_SHAPES = {
    "column": "a whole column",
    "row": "a whole row",
    "diagonal": "a whole diagonal",
    "square": "a 2x2 square",
    "equal": "sets",
    "column_bonus": "several columns",
}
_STARTERS = {
    "rotate": "The next player starts each new deal.",
    "fixed": "The same player starts every deal.",
    "highest": f"The first turn of each deal goes to {_HIGHEST}.",
    "closer": f"The first turn goes to the last deal's closer or, without one, to {_HIGHEST}.",
}


def of_a_grid(rules: Rules) -> Iterator[str]:
    others = [rank for rank in rules.ranks if rank != str(rules.values[rank])]
    values = ", ".join(f"{card_name(rank)} = {rules.values[rank]}" for rank in others)
    if not others:
        values = "each counts its face value"
    elif len(others) < len(rules.ranks):
        values += "; the others count their face value"
    yield f"Add up all your cards: {values}."
    scored = rules.combinations
    yield from _combinations(scored, "of one rank")
    for rank, own in scored.by_rank.items():
        for key in own.stated():
            if getattr(scored, key) not in (None, {}):
                yield f"That rule for {_SHAPES[key]} does not hold for {card_name(rank)}s."
        yield from _combinations(own, f"of {card_name(rank)}s")
    if scored.negatives_keep_value:
        yield "Cards with a negative value count it even in a combination."
    if scored.exist:
        choice = "You need not form one" if scored.optional else "You must form one where you can"
        yield f"A card is in one combination at most. {choice}; the grouping with the lowest sum counts."
    yield from rules.sentences("grid")


def _combinations(scored: Combinations | RankCombinations, cards: str) -> Iterator[str]:
    for shape in ("column", "row", "diagonal", "square"):
        if (points := getattr(scored, shape)) is not None:
            yield f"{_SHAPES[shape].capitalize()} {cards} counts {points} in place of its cards' values."
    for count, points in sorted((scored.equal or {}).items()):
        if count == 1:
            yield f"Any one {cards.replace('of', 'of your')} counts {points} in place of its value."
        else:
            yield f"Any set of {count} cards {cards} counts {points} in place of its cards' values."
    if scored.column_bonus:
        bonuses = (f"{points} for {count}" for count, points in sorted(scored.column_bonus.items()))
        yield f"Several such columns {cards}, adjacent or not, add in all: {series(bonuses)}."


def of_a_deal(rules: Rules) -> Iterator[str]:
    yield from _of_the_closer(rules)
    yield from rules.sentences("deal")


def _of_the_closer(rules: Rules) -> Iterator[str]:
    right, wrong = "their sum" if rules.zero_for == "nobody" else "0", "their sum"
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
    beats = "a lower sum" if rules.closer_ties == "right" else "a lower or equal sum"
    yield f"If nobody else has {beats}, the closer scores {right}."
    instead = " The others who have the lowest sum then score 0." if rules.zero_for == "lowest" else ""
    yield f"If somebody has {beats}, the closer scores {wrong}.{instead}"
    others = "0" if rules.scoring == "knocker" and not rules.others_score_hand else "their sum"
    yield f"Everybody else scores {others}. So does everybody in a deal without a closer."


def of_a_match(rules: Rules) -> Iterator[str]:
    limits = [
        rules.deals and f"after {counted(rules.deals, 'deal')}",
        rules.points_limit and f"after the deal in which a total reaches {rules.points_limit}",
        rules.time_limit and f"with the deal that is under way after {counted(rules.time_limit, 'second')}",
    ]
    stated = [limit for limit in limits if limit]
    yield f"The match ends {', or '.join(stated)}{', whichever comes first' if len(stated) > 1 else ''}."
    yield from rules.sentences("match")
    if reason := why_endless(rules):
        yield f"No total may ever reach {rules.points_limit}, since {reason}."
    yield _STARTERS[rules.starter]
    yield "Points add up and the lowest total wins. Equal totals share a place."
