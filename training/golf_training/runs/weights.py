"""Between a checkpoint's files and a learner's tensors."""

from hashlib import sha256

from safetensors import SafetensorError
from safetensors.torch import load, save
from torch import Tensor

from golf_agents import BotError
from golf_agents.reports.commands import typed
from golf_agents.runs import Checkpoint
from golf_agents.runs.checkpoint import BOT, MANIFEST, NETWORK, STATE, Manifest
from golf_env import OBSERVATION_VERSION, GolfError
from golf_training.config import Config
from golf_training.export.model import to_onnx
from golf_training.learner import Learner
from golf_training.networks import Network, build_network
from golf_training.networks.own import OWN
from golf_training.runs.version1 import migrated


def packed(tensors: dict[str, Tensor]) -> bytes:
    # Copied, since safetensors refuses tensors that share memory.
    return save({name: tensor.detach().to("cpu", copy=True).contiguous() for name, tensor in tensors.items()})


def checkpoint_files(learner: Learner, config: Config, steps: int, seconds: float) -> dict[str, bytes]:
    network, options = learner.network, config.as_file()
    if not all(weights.isfinite().all() for weights in network.parameters()):
        raise FloatingPointError("the weights are not finite")
    files = {NETWORK: packed(network.state_dict()), STATE: packed(learner.state())}
    if network.shape["kind"] == OWN:
        files[BOT] = to_onnx(network)
    manifest = Manifest(
        format=2,
        steps=steps,
        overshoot=learner.steps - steps,
        seconds=seconds,
        observation=OBSERVATION_VERSION,
        observer=network.observer.as_json(),
        network=network.shape,
        rules=options.pop("rules"),
        config=options,
        sha256={name: sha256(data).hexdigest() for name, data in files.items()},
    )
    return {**files, MANIFEST: manifest.as_file()}


def restore(learner: Learner, checkpoint: Checkpoint) -> None:
    network = learner.network
    try:
        if checkpoint.observer.as_json() != network.observer.as_json():
            raise ValueError(f"it reads {checkpoint.observer.name}, and the run {network.observer.name}")
        if _sizes(load(checkpoint.files[NETWORK])) != _sizes(network.state_dict()):
            raise ValueError("its network has other layers or sizes")
        learner.restore(migrated(load(checkpoint.files[STATE]), network.rules))
        if learner.steps != checkpoint.manifest.steps_learned:
            raise ValueError(f"{STATE} is of step {learner.steps:,}")
    except (KeyError, ValueError, RuntimeError, SafetensorError) as error:
        advice = f"start a new run from its weights with {typed('--set', f'start_from={checkpoint.path}')}"
        raise GolfError(
            f"{checkpoint.path} does not fit this run ({error});"
            f" {'give the network that it was trained with' if BOT in checkpoint.files else advice}"
        ) from None


def network_in(checkpoint: Checkpoint) -> Network:
    try:
        network = build_network(checkpoint.rules, checkpoint.manifest.network, checkpoint.observer)
        network.load_state_dict(load(checkpoint.files[NETWORK]))
    except (TypeError, KeyError, RuntimeError, SafetensorError):
        raise BotError(f"{checkpoint.path}: {NETWORK} is not the network that {MANIFEST} describes") from None
    return network


def _sizes(tensors: dict[str, Tensor]) -> dict[str, tuple[int, ...]]:
    return {name: tuple(tensor.shape) for name, tensor in tensors.items()}
