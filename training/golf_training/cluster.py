"""The public name of `parallel.cluster.connect`."""

from golf_training.parallel.cluster import connect

__all__ = ["connect"]
