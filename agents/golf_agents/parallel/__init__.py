"""Processes, of this machine or of a Ray cluster, for tournaments, experiments and training."""
