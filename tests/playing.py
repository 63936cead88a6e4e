"""Brings a match of `golf play` to where a test needs it."""

from golf_agents.play.scene import Stage


def deal_prepared(match, first_cards):
    """Deals again, from a deck that starts with those cards: the hands in order, the pile's, the stock."""
    rest = [rank for rank, copies in match.rules.deck.items() for _ in range(copies)]
    for card in first_cards.split():
        rest.remove(card)
    match.tables.start(match.tables.rows, deck=[*first_cards.split(), *rest])


def let_bots_play(match):
    while match.stage == Stage.BOTS_MOVE:
        match.advance()


def play(match, moves):
    """Makes the player's moves, which commas separate, and the bots' before each."""
    for move in moves.split(", "):
        let_bots_play(match)
        match.play(move)
    return match.scene()


def finish_deal(match):
    let_bots_play(match)
    while match.stage == Stage.YOUR_MOVE:
        match.play(match.hint().move)
        let_bots_play(match)
    return match.scene()


def finish_match(match):
    while finish_deal(match).stage == Stage.DEAL_OVER:
        match.advance()
    return match.scene()
