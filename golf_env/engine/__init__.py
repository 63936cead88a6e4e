"""The one compiled engine. It is internal: programs use the names that `golf_env` exports.

structs    the layout of a table, of what a seat knows (a sight), of an event, and of the rules (a spec)
lanes      a number for each slot, worked on all at once; `intrinsics` has other machine-level operations
spec       fills a spec from `Rules`
sight      changes to what is known, and one seat's look at the table
events     the log of a deal
legal      the moves that a seat has
cards      cards moving between stock, pile and hands
turns      dealing, and what each move does; `powers` has the powers
outcome    the points of a deal
match      totals, starters and rewards
kernels    loops over many tables, called from Python
gpu        runs kernels on a GPU
replaying  a deal from its cards and moves, or from what one seat knows
"""
