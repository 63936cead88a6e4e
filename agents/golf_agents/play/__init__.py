"""`golf play`: one person's match against bots, in the terminal or on a page.

A `Lineup` starts a `Match`, and a `Sitting` keeps that on disk. Both frontends show the match's `Scene`,
and send the player's moves to the sitting.
"""
