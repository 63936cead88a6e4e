"""Limits of size. The engine's records are laid out by them, and rules are checked against them."""

MAX_PLAYERS = 12
MAX_SLOTS = 12
MAX_RANKS = 20
MAX_CARDS = 500
MAX_POINTS = 1000
"""The largest size of a card's value, a combination, a bonus or a penalty. A grid's sum fits 16 bits."""
MAX_RESETS = 16
MAX_ROUNDS = 1000
MAX_DEALS = 10_000
"""Also ends a match whose only limit is points or time."""
MAX_TABLES = 1_048_576
MAX_THREADS = 256
MAX_HISTORY = 4096
"""The longest history of a raw observation."""
MAX_EVENTS = 1 << 26
"""Of all the histories of one batch together."""
