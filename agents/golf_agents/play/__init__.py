"""`golf play`: one person's match against bots, in the terminal or on a page.

A `Lineup` starts a `Match`. Both frontends show its `Scene`, and send it the player's moves.
"""
