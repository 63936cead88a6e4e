"""Golf bots: load one, give it a view, get a move."""

from golf_agents.answer import Answer
from golf_agents.arena import Evaluation, evaluate
from golf_agents.arena.exact import exploitability
from golf_agents.bot import Bot, BotError
from golf_agents.bots.policy import from_function, from_policy
from golf_agents.loading import load
from golf_agents.playing_on import play_on

__all__ = [
    "Answer",
    "Bot",
    "BotError",
    "Evaluation",
    "evaluate",
    "exploitability",
    "from_function",
    "from_policy",
    "load",
    "play_on",
]
