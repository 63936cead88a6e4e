"""Trains every method on every task of docs/benchmark.md, prints its table, and draws its curves.

Run it again with the same --out, and it goes on where it stopped.
"""

import argparse
from pathlib import Path
from typing import NamedTuple

import yaml
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter
from networks import HISTORY_LENGTH, Memoryless, Recurrent

import golf_agents
import golf_env
from golf_agents.arena.figures import with_interval
from golf_agents.arena.intervals import Mean
from golf_agents.runs import Run
from golf_training.config import ALGORITHMS
from golf_training.experiments.experiment import run_experiment

HERE = Path(__file__).absolute().parent
METHODS = ("ppo", "dmc", "nfsp", "mmd", "sb3")


class Rung(NamedTuple):
    opponent: str
    config: dict
    networks: tuple = ()


TABLE = {"rules": "cabo", "observation": "table", "history_length": HISTORY_LENGTH}
TASKS = {
    "tiny": Rung("tiny-v1", {"rules": str(HERE.parents[1] / "configs/rules/tiny.yaml")}),
    "knock4": Rung("knock4-v1", {"rules": "knock4"}),
    "classic6": Rung("classic6-v1", {"rules": "classic6"}),
    "cabo": Rung("cabo-v1", {"rules": "cabo"}),
    "cabo-table": Rung("cabo-v1", TABLE, (Recurrent,)),
}
WITHOUT_MEMORY = Rung("cabo-v1", TABLE | {"history_length": 0}, (Memoryless,))


def trained(task, rung, learners, options):
    """By method, its finished runs in the order of their seeds."""
    config = yaml.safe_load((HERE / "config.yaml").read_bytes()) | rung.config
    config = {key: value for key, value in config.items() if key in learners or key not in ALGORITHMS}
    config["evaluate_against"] = [str(HERE / "opponents" / f"{rung.opponent}.onnx")]
    if task == "tiny":
        config["checkpoint_steps"] = config["evaluation_steps"]
    compared = {"learners": learners, "networks": options.network or rung.networks}
    if rung is WITHOUT_MEMORY:
        compared["networks"] = rung.networks
    comparison, _ = run_experiment(config, options.out / task, **compared, overrides=options.set)
    runs = {}
    for run in comparison.runs:
        if run.error:
            raise SystemExit(f"{run.path} failed, and a mean without it would flatter: {run.error}")
        runs.setdefault(run.setting.removeprefix("learner="), []).append(run)
    return runs


def margins(run):
    return {point.steps: point.margin for point in run.curve[1:]}


def exploitabilities(run):
    bots = {
        int(path.name): golf_agents.load(path, sample=run.config.samples)
        for path in Run(run.path).checkpoints()
    }
    return {steps: golf_agents.exploitability(bot) for steps, bot in bots.items()}


def mean_curves(runs_by_method, measure):
    """By method and then by steps, the mean over seeds. A long update can pass a point that others have."""
    found = {method: [*map(measure, runs)] for method, runs in runs_by_method.items()}
    return {
        method: {
            steps: Mean().add([curve[steps] for curve in curves])
            for steps in sorted(set(curves[0]).intersection(*curves))
        }
        for method, curves in found.items()
    }


def print_table(columns):
    print(f"| Method | {' | '.join(columns)} |\n|---|{'--:|' * len(columns)}")
    for method in next(iter(columns.values())):
        last = {name: [*curves[method].values()][-1] for name, curves in columns.items()}
        styles = (".3f" if "exploitability" in name else "+.2f" for name in last)
        cells = (
            with_interval(each.value, each.ci95, style)
            for each, style in zip(last.values(), styles, strict=True)
        )
        print(f"| `{method}` | {' | '.join(cells)} |")


def draw(columns, path):
    figure = Figure(figsize=(11, 3.2 * -(-len(columns) // 3)), layout="constrained")
    for place, (name, curves) in enumerate(columns.items(), 1):
        axes = figure.add_subplot(-(-len(columns) // 3), 3, place, title=name, xlabel="Training steps")
        for method, curve in curves.items():
            (line,) = axes.plot([*curve], [mean.value for mean in curve.values()], ".-", label=method)
            ends = ([mean.value + sign * mean.ci95 for mean in curve.values()] for sign in (-1, 1))
            axes.fill_between([*curve], *ends, color=line.get_color(), alpha=0.15, lw=0)
        axes.set(ylabel="Points a deal" if "exploitability" in name else "Margin over the champion")
        axes.xaxis.set_major_formatter(EngFormatter(sep=""))
        axes.grid(alpha=0.3)
    figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=5, frameon=False)
    figure.savefig(path, dpi=100)


def print_gain_of_memory(pairs):
    """From the runs of each seed, with memory and without."""
    by_seed = {
        "against the champion": [one.curve[-1].margin - other.curve[-1].margin for one, other in pairs],
        "head to head": [
            golf_agents.evaluate(one.path, other.path, deals=1000).margin for one, other in pairs
        ],
    }
    for where, gains in by_seed.items():
        gain = Mean().add(gains)
        print(f"\nOn cabo-table, memory wins `ppo` {with_interval(gain.value, gain.ci95)} {where}.")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("tasks", nargs="*", default=[*TASKS], help=f"of {', '.join(TASKS)}")
    parser.add_argument("--out", type=Path, default=Path("runs/ladder"))
    parser.add_argument("--learner", action="append", help="as for golf experiment; by default all five")
    parser.add_argument("--network", action="append", help="as for golf experiment")
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE")
    options = parser.parse_args()
    if unknown := set(options.tasks) - TASKS.keys():
        parser.error(f"there is no task {unknown.pop()}; choose from {', '.join(TASKS)}")

    runs = {task: trained(task, TASKS[task], options.learner or METHODS, options) for task in options.tasks}
    columns = {"tiny, exploitability": mean_curves(runs["tiny"], exploitabilities)} if "tiny" in runs else {}
    columns |= {task: mean_curves(runs[task], margins) for task in runs}
    print(f"golf-env {golf_env.__version__}\n")
    print_table(columns)
    draw(columns, options.out / "curves.png")
    if recurrent := runs.get("cabo-table", {}).get("ppo"):
        plain = trained("cabo-table-memoryless", WITHOUT_MEMORY, ["ppo"], options)["ppo"]
        print_gain_of_memory(list(zip(recurrent, plain, strict=True)))


if __name__ == "__main__":
    try:
        main()
    except golf_env.GolfError as error:
        raise SystemExit(error) from None
