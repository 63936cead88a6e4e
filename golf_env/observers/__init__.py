"""From what a seat knows to the numbers that a network reads."""
