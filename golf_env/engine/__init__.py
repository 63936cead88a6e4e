"""The one compiled engine. It is internal: programs use the names that `golf_env` exports.

records   the layout of a table, of what a seat knows (a sight), and of the rules (a spec)
spec      fills a spec from `Rules`
sight     changes to what is known, and one seat's look at the table
legal     the moves that a seat has
cards     cards moving between stock, pile and hands
turns     dealing, and what each move does
outcome   points, totals and rewards
layout    the names and places of an observation's numbers
features  from a sight to an observation
kernels   loops over many tables, called from Python
"""
