"""`search`: the champion, with a look ahead.

guide        the champion's network, as the policy and the value
belief       which cards it thinks are where; `imagining` has the compiled code
lookahead    what a move is worth on those guesses; `match_model` says what that does for a match
race         how the playouts are shared between the moves
bot          these together
positions    sloppy deals and reshuffled tables, for teaching and measuring what it finds
"""

from golf_agents.search.bot import SearchBot

__all__ = ["SearchBot"]
