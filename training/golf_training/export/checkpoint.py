"""Makes a bot of a run or a checkpoint. `golf_agents.load` finds this by entry point."""

from golf_agents.runs.checkpoint import BOT, Checkpoint


def load(checkpoint: Checkpoint) -> bytes:
    """Its bot file. A checkpoint of a user's network holds that, since the class may not be at hand."""
    if BOT in checkpoint.files:
        return checkpoint.files[BOT]

    from golf_training.export.model import network_in, to_onnx

    return to_onnx(network_in(checkpoint))
