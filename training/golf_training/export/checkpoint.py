"""Makes a bot of a run or a checkpoint. `golf_agents.load` finds this by entry point."""

from pathlib import Path

from golf_agents import BotError
from golf_training.runs.checkpoints import NETWORK, RECORD, Checkpoint, Checkpoints, read_checkpoint
from golf_training.runs.folder import RUN_RECORD


def load(path: Path) -> bytes:
    """The ONNX model of a run's last good checkpoint, of a checkpoint, or of a file in one."""
    checkpoint = _find(Path(path))

    from golf_training.export.model import to_onnx
    from golf_training.runs.weights import network_in

    return to_onnx(network_in(checkpoint))


def _find(path: Path) -> Checkpoint:
    folder = path if path.is_dir() else path.parent
    if (folder / RECORD).exists() or (folder / NETWORK).exists():
        return read_checkpoint(folder, [NETWORK])
    run = folder.parent if folder.name == "checkpoints" else folder
    checkpoints = Checkpoints(run)
    is_run = (run / RUN_RECORD).exists() or checkpoints.folder.is_dir()
    if not is_run or (path.is_file() and path.name != RUN_RECORD):
        raise BotError(f"{path} is not a run folder, a checkpoint or an exported bot")
    if checkpoint := checkpoints.last_good([NETWORK]):
        return checkpoint
    if checkpoints.paths():
        raise BotError(f"every checkpoint of {run} is damaged")
    raise BotError(f"{run} has no checkpoint yet; wait for one, or go on with: golf train {run} --resume")
