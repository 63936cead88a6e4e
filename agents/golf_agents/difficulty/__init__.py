"""`easy` and `medium`: any bot, with lapses in which it makes a small mistake."""

from golf_agents.difficulty.bot import DIFFICULTIES, LEVELS, FallibleBot

__all__ = ["DIFFICULTIES", "LEVELS", "FallibleBot"]
