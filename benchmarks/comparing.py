"""What the benchmarks of training and strength share."""

import io
import json
import subprocess
import tarfile
import tempfile
from contextlib import contextmanager
from hashlib import sha256
from pathlib import Path
from statistics import fmean, stdev

import torch
from scipy.stats import t

import golf_agents
from golf_env import VARIANTS, Rules, load_rules
from golf_training import train
from golf_training.export.model import network_of
from golf_training.networks.bot import NetworkBot

ROOT = Path(__file__).parents[1]
RELEASE, LAST_RELEASE = "3f8f219", "cf5f745"
RELEASE_HELP = f"a folder with the sources of {RELEASE}; by default they are taken from git"
CHAMPIONS = {name: name for name in VARIANTS} | {"benchmark": ROOT / "configs/rules/benchmark.yaml"}


@contextmanager
def release_sources(folder, commit=RELEASE):
    """The folder that was given, or else a temporary one with that commit in it."""
    if folder:
        yield folder.resolve()
        return
    archive = subprocess.run(["git", "archive", commit], cwd=ROOT, stdout=subprocess.PIPE, check=True).stdout
    with tempfile.TemporaryDirectory() as scratch, tarfile.open(fileobj=io.BytesIO(archive)) as sources:
        sources.extractall(scratch, filter="data")
        yield Path(scratch)


def in_torch(bot, rules):
    """A trained bot that plays through torch, which gives the moves of its file several times as fast."""
    torch.set_num_threads(1)
    return NetworkBot(network_of(golf_agents.load(bot, rules)))


def trained(rules, folder, name, **config):
    """The bot of a run in `folder`, which is trained unless it is there already."""
    run = folder / f"{name}-{sha256(rules.fingerprint.encode()).hexdigest()[:8]}"
    config |= {"rules": rules.as_file(), "evaluation_seconds": 1000, "evaluation_deals": 100}
    return in_torch(train(config, run, resume=True, quiet=True).path, rules)


def changes_text(rules):
    """The options of a deal that differ from the base's, with their values unless those are long."""
    options, base = rules.as_file(), load_rules(rules.base).as_file()
    changed = [key for key in options if options[key] != base[key] and key not in Rules.of_scope("match")]
    texts = {key: json.dumps(options[key]).replace('"', "") for key in changed}
    return ", ".join(key if len(text) > 20 else f"{key}: {text}" for key, text in texts.items())


def margin_text(result):
    return f"{result.margin:+.2f} ± {result.margin_ci95:.2f}"


def mean_text(samples):
    """With a 95% interval over the samples."""
    if len(samples) < 2:
        return f"{samples[0]:+.2f}"
    ci95 = t.ppf(0.975, len(samples) - 1) * stdev(samples) / len(samples) ** 0.5
    return f"{fmean(samples):+.2f} ± {ci95:.2f}"


def print_row(*cells, heading=False):
    print("|", " | ".join(map(str, cells)), "|", flush=True)
    if heading:
        print_row("---", *["---:"] * (len(cells) - 1))
