"""From a view, as much of it as a frontend holds, to the sight that bots play from.

`form` checks the view's shape, `history` replays its moves, `hands` decides which ranks the seat
may know, `turn` finds the phase and the legal moves, and `reader` puts them together.
"""

from golf_agents.reading.form import ViewForm, parse_view
from golf_agents.reading.reader import Reading, read_view
from golf_agents.reading.stated_rules import stated_rules

__all__ = ["Reading", "ViewForm", "parse_view", "read_view", "stated_rules"]
