"""Algorithms to compare with. Each file uses only public names, and can be copied as your own learner."""
