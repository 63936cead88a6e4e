"""Makes a bot of a run or a checkpoint. `golf_agents.load` finds this by entry point."""

from pathlib import Path

from golf_agents.runs import find_checkpoint
from golf_agents.runs.checkpoint import BOT


def load(path: Path) -> bytes:
    """Its bot file. A checkpoint of a user's network holds that, since the class may not be at hand."""
    checkpoint = find_checkpoint(Path(path))
    if BOT in checkpoint.files:
        return checkpoint.files[BOT]

    from golf_training.export.model import network_in, to_onnx

    return to_onnx(network_in(checkpoint))
