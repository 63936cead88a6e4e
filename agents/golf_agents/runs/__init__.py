"""The one reader of training runs. It needs no torch; `golf_training.runs` writes them."""

from golf_agents.runs.checkpoint import Checkpoint, DamagedCheckpointError, read_checkpoint
from golf_agents.runs.run import CurvePoint, Run, find_checkpoint

__all__ = ["Checkpoint", "CurvePoint", "DamagedCheckpointError", "Run", "find_checkpoint", "read_checkpoint"]
