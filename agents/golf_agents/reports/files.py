"""Results as files. Users' text stays text in a spreadsheet."""

import csv
import io
import math
import warnings
from collections.abc import Callable, Iterable, Mapping
from importlib.util import find_spec
from pathlib import Path

from golf_env.files import write_together
from golf_env.outputs import free_name, has_content, prepare_output

REPORT = "report.html"


def prepare_results(folder: Path, names: Iterable[str], overwrite: bool) -> None:
    """Finds out before any work whether those files and the report may and can be written."""
    for name in (*names, REPORT):
        prepare_output(folder / name, overwrite)


def write_with_report(
    folder: Path, files: Mapping[str, bytes], report: Callable[[], str], overwrite: bool, partial: bool
) -> list[Path]:
    """Writes the files and the report together, and returns them. The report needs matplotlib.

    Partial results get a new folder inside, and so do those whose place has been taken meanwhile.
    """
    if partial or (not overwrite and any(has_content(folder / name) for name in (*files, REPORT))):
        folder = free_name(folder / ("partial" if partial else "newer"))
        folder.mkdir(parents=True)
    contents = {folder / name: content for name, content in files.items()}
    if find_spec("matplotlib"):
        contents[folder / REPORT] = report().encode(errors="replace")
    write_together(contents)
    if folder / REPORT not in contents:
        (folder / REPORT).unlink(missing_ok=True)  # It would be of earlier results.
        warnings.warn(f"{REPORT} needs golf-env's `plots` extra: pip install '.[plots]'", stacklevel=2)
    return list(contents)


def as_csv(header: Iterable[str], rows: Iterable[Iterable[object]], digits: int | None = None) -> bytes:
    """Fractions are rounded to `digits` places, if given. An infinite one is an empty cell."""
    text = io.StringIO()
    csv.writer(text).writerows([_cell(value, digits) for value in row] for row in (header, *rows))
    return text.getvalue().encode(errors="replace")


def _cell(value: object, digits: int | None) -> object:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    if isinstance(value, str):
        is_formula = value.lstrip().startswith(tuple("=+-@")) or value[:1] in ("\t", "\r")
        return f"'{value}" if is_formula else value
    if isinstance(value, float) and not math.isfinite(value):
        return None
    return round(value, digits) if isinstance(value, float) and digits is not None else value
