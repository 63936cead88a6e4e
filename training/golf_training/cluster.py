"""The public name of `golf_agents.parallel.cluster.connect`."""

from golf_agents.parallel.cluster import connect

__all__ = ["connect"]
