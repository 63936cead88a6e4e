"""From what a seat knows to the numbers that a network reads.

observer  the layouts by name, and an `Observer` that writes one
layout    the names and places of the features
outlook   what a hand stands to gain; the bots use it too
features  layout 1, which is frozen
extended  layout 2: layout 1, and more; `hidden` and `further` have the blocks that only some rules need
raw       no derived numbers, with or without memory; also the inputs of a bot file
history   the raw observation's latest events
kernels   the loops that write any layout
critic    the whole table with its secrets
"""

from golf_env.observers.observer import Observation, Observer, observer_for

__all__ = ["Observation", "Observer", "observer_for"]
