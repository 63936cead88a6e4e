"""An experiment's results as JSON, CSV tables, rows of text and a report."""

import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict, astuple, fields
from html import escape
from pathlib import Path

from golf_agents.arena.figures import as_json, game_name, with_interval
from golf_agents.console import Console, say
from golf_agents.reports.files import as_csv, write_with_report
from golf_agents.reports.page import page, picture, table
from golf_agents.reports.rows import Rows, terminal_table
from golf_agents.stopping import PARTIAL
from golf_training.experiments.comparison import Comparison, Difference, RunResult
from golf_training.runs.folder import RunFolder

FILES = ("experiment.json", "settings.csv", "differences.csv", "curves.csv", "runs.csv")
RUN_FIGURES = ("steps", "seconds", "margin", "margin_ci95", "deals")
MOST_CURVES = 10
"""More would repeat a colour."""


def write_results(comparison: Comparison, folder: Path, overwrite: bool) -> list[Path]:
    keys, settings = list(comparison.runs[0].point), comparison.settings
    runs = [_run_row(run, folder) for run in comparison.runs]
    contents = [
        f"{_as_json(comparison, runs, folder)}\n".encode(),
        as_csv(
            ["setting", *keys, "seeds", "margin", "margin_ci95", "failed"],
            ([s.name, *s.values.values(), s.seeds, s.margin, s.margin_ci95, s.failed] for s in settings),
        ),
        as_csv([f.name for f in fields(Difference)], map(astuple, comparison.differences)),
        as_csv(
            ["setting", "steps", "margin", "margin_ci95"],
            ([setting.name, *astuple(point)] for setting in settings for point in setting.curve),
        ),
        as_csv(list(runs[0]), (run.values() for run in runs)),
    ]
    files = dict(zip(FILES, contents, strict=True))
    return write_with_report(folder, files, lambda: _report(comparison), overwrite, comparison.partial)


def stored_errors(folder: Path) -> dict[Path, str]:
    with suppress(ValueError, LookupError, TypeError):
        runs = json.loads((folder / FILES[0]).read_bytes())["runs"]
        return {folder / run["run"]: run["error"] for run in runs if run["error"]}
    return {}


def show_results(comparison: Comparison, files: list[Path]) -> None:
    say(f"\n{PARTIAL}\n" if comparison.partial else "")
    say(f"Margins over {comparison.reference} in points a deal: means over seeds, with 95% intervals.")
    say("A difference is significant if it is beyond its interval.\n")
    Console().print(terminal_table(setting_rows(comparison)))
    say(f"\nWrote {', '.join(map(str, files))}", err=True)


def setting_rows(comparison: Comparison) -> Rows:
    best = comparison.settings[0].name
    behind = {each.vs: each for each in comparison.differences if each.setting == best}
    rows = [["Setting", "Seeds", "Margin", "Behind the best", "Significant"]]
    for setting in comparison.settings:
        gap = _verdict(behind[setting.name]) if setting.name in behind else ["", ""]
        seeds = f"{setting.seeds} ({setting.failed} failed)" if setting.failed else str(setting.seeds)
        rows.append([setting.name, seeds, with_interval(setting.margin, setting.margin_ci95), *gap])
    return rows


def _verdict(each: Difference) -> list[str]:
    return [with_interval(each.difference, each.difference_ci95), "yes" if each.beyond_interval else "no"]


def _run_row(run: RunResult, folder: Path) -> dict[str, object]:
    last = run.curve[-1].model_dump() if run.curve else {}
    figures = {name: last.get(name) for name in RUN_FIGURES}
    where = run.path.relative_to(folder).as_posix()
    return {
        "setting": run.setting,
        **figures,
        **run.point,
        "seed": run.config.seed,
        "run": where,
        "error": run.error,
    }


def _as_json(comparison: Comparison, runs: list[dict[str, object]], folder: Path) -> str:
    curves = ([point.model_dump() for point in run.curve] for run in comparison.runs)
    content = {
        "partial": comparison.partial,
        "settings": [asdict(setting) for setting in comparison.settings],
        "differences": [asdict(difference) for difference in comparison.differences],
        "runs": [{**run, "curve": curve} for run, curve in zip(runs, curves, strict=True)],
        "sha256": dict(_digests(comparison, folder)),
    }
    first = comparison.runs[0].config
    return as_json(first.rules, first.seed, content)


def _digests(comparison: Comparison, folder: Path) -> Iterator[tuple[str, str]]:
    """Of each run, and of the trained bots that it names. Under several rules, those go by their copies."""
    is_one_game = len({run.config.rules for run in comparison.runs}) == 1
    for result in comparison.runs:
        if result.curve and (last := (run := RunFolder(result.path)).last_good()):
            yield run.path.relative_to(folder).as_posix(), last.sha256
            for key, digest in run.digests().items():
                copy = run.copy_path(key).relative_to(folder).as_posix()
                yield result.config.bots()[key] if is_one_game else copy, digest


def _report(comparison: Comparison) -> str:
    from golf_agents.reports.plots import curves_plot

    shown = comparison.settings[:MOST_CURVES]
    curves = {setting.name: [astuple(point) for point in setting.curve] for setting in shown}
    which = "each setting" if shown == comparison.settings else f"the best {MOST_CURVES} settings"
    games = "; ".join(dict.fromkeys(game_name(run.config.rules) for run in comparison.runs))
    over, plot = escape(comparison.reference), curves_plot(curves, f"Margin over {comparison.reference}")
    return page(
        f"Golf experiment: {games}",
        f"""<p>Figures are margins over <code>{over}</code> in points a deal: means over seeds, with 95%
intervals. Each seed is evaluated on cards of its own, so the intervals cover the luck of both the training
and the cards.</p>
<h2>Settings</h2>
<p>At the end of training. A difference is significant if it is beyond its interval.</p>
{table(setting_rows(comparison))}
<h2>Learning curves</h2><p>For {which}, the mean over seeds and its interval. One seed gives no band.</p>
{picture(plot, "The margin by training steps")}
{_differences(comparison)}{_failures(comparison)}""",
        partial=comparison.partial,
    )


def _differences(comparison: Comparison) -> str:
    if not (pairs := comparison.differences):
        return ""
    rows = [["Settings", "Difference", "Beyond the interval"]]
    rows += [[f"{each.setting} against {each.vs}", *_verdict(each)] for each in pairs]
    return f"""<h2>Differences</h2>
<p>Beyond their interval: {sum(each.beyond_interval for each in pairs)} of {len(pairs)}. Settings are compared
seed by seed, so go by this table and not by the overlap of the bands. Between equal settings, one difference
in twenty is beyond its interval by chance.</p>
{table(rows)}
"""


def _failures(comparison: Comparison) -> str:
    rows = [[f"{run.setting}, seed {run.config.seed}", run.error] for run in comparison.runs if run.error]
    return f"<h2>Failed runs</h2>\n{table([['Run', 'Error'], *rows])}" if rows else ""
