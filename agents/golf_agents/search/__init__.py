"""`search`: a bot for any rules that needs no training.

belief  which cards it thinks are where
race    how the playouts are shared between the moves
bot     the two together; the playouts themselves are in `kernels/playouts.py`
"""

from golf_agents.search.bot import SearchBot

__all__ = ["SearchBot"]
