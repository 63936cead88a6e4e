"""Between a checkpoint's files and a run's workers."""

from hashlib import sha256

from safetensors import SafetensorError
from safetensors.torch import load
from torch import Tensor

from golf_agents.reports.commands import typed
from golf_agents.runs import Checkpoint
from golf_agents.runs.checkpoint import BOT, MANIFEST, NETWORK, STATE, Manifest
from golf_env import OBSERVATION_VERSION, GolfError
from golf_training.config import Config
from golf_training.export.model import to_onnx
from golf_training.networks.own import OWN
from golf_training.runs.migrations import migrated
from golf_training.runs.packing import packed, packed_tensors, unpacked
from golf_training.runs.ranks import Ranks


def checkpoint_files(ranks: Ranks, config: Config, steps: int, seconds: float) -> dict[str, bytes]:
    network, options = ranks.network, config.as_file()
    files = {NETWORK: packed_tensors(network.state_dict()), STATE: packed(ranks.states())}
    if network.shape["kind"] == OWN:
        files[BOT] = to_onnx(network)
    manifest = Manifest(
        format=3,
        steps=steps,
        overshoot=ranks.steps - steps,
        seconds=seconds,
        observation=OBSERVATION_VERSION,
        observer=network.observer.as_json(),
        network=network.shape,
        rules=options.pop("rules"),
        config=options,
        sha256={name: sha256(data).hexdigest() for name, data in files.items()},
    )
    return {**files, MANIFEST: manifest.as_file()}


def restore(ranks: Ranks, checkpoint: Checkpoint) -> None:
    network = ranks.network
    try:
        if checkpoint.observer.as_json() != network.observer.as_json():
            raise ValueError(f"it reads {checkpoint.observer.name}, and the run {network.observer.name}")
        if _sizes(load(checkpoint.files[NETWORK])) != _sizes(network.state_dict()):
            raise ValueError("its network has other layers or sizes")
        steps, state = checkpoint.manifest.steps_learned, checkpoint.files[STATE]
        states = unpacked(state) if checkpoint.manifest.format > 2 else migrated(load(state), network, steps)
        ranks.restore(checkpoint.files[NETWORK], states, steps)
    except (KeyError, ValueError, RuntimeError, SafetensorError) as error:
        advice = f"start a new run from its weights with {typed('--set', f'start_from={checkpoint.path}')}"
        raise GolfError(
            f"{checkpoint.path} does not fit this run ({error});"
            f" {'give the network that it was trained with' if BOT in checkpoint.files else advice}"
        ) from None


def _sizes(tensors: dict[str, Tensor]) -> dict[str, tuple[int, ...]]:
    return {name: tuple(tensor.shape) for name, tensor in tensors.items()}
