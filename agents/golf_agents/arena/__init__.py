"""Bots playing each other, on the same cards in every seating.

contestants from BOTs and RULES as users name them to bots that are ready to play
seatings    plays decks or matches out, with the bot in each seat in turn
outcomes    how they ended, as samples
intervals   running means and their 95% intervals
endings     finds matches that will not end
recording   saves the deals
evaluation  the figures for one bot against another
exact       what a best response wins in a small game
figures     results as text and as JSON
"""

from golf_agents.arena.evaluation import Evaluation, evaluate
from golf_agents.arena.seatings import play_out

__all__ = ["Evaluation", "evaluate", "play_out"]
