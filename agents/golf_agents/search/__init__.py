"""`search`: a bot for any rules that needs no training.

belief     which cards it thinks are where
guides     which moves it tries, and who plays on: the champion (`lookahead`) or the heuristic (`playouts`)
race       how the playouts are shared between the moves
bot        these together
"""

from golf_agents.search.bot import SearchBot

__all__ = ["SearchBot"]
