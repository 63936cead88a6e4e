"""What a person sees of a run: a line for each evaluation, and on a terminal a bar below them."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

from golf_agents.console import Console
from golf_agents.names import parse_name
from golf_agents.runs import CurvePoint


class Display:
    def __init__(self, *, quiet: bool) -> None:
        self._console = Console(quiet=quiet, soft_wrap=True)
        self._bar = Progress(
            BarColumn(),
            TaskProgressColumn(),
            TimeRemainingColumn(),
            TextColumn("{task.description}"),
            console=self._console,
            transient=True,
            refresh_per_second=2,
        )
        self._task = self._bar.add_task("", total=1.0)

    def say(self, text: str) -> None:
        self._console.print(text)

    @contextmanager
    def learning(self, opponents: Sequence[str]) -> Iterator[None]:
        names = " and ".join(parse_name(name).label for name in opponents)
        self.say(f"{'seconds':>8} {'steps':>15}   margin over {names}, points a deal")
        if self._console.is_terminal:
            with self._bar:
                yield
        else:
            yield

    def advance(self, progress: float, steps: int, speed: float) -> None:
        self._bar.update(
            self._task, completed=progress, description=f"{steps:,} steps, {speed:,.0f} a second"
        )

    def show(self, point: CurvePoint) -> None:
        margins = (
            f"{margin:+8.2f} +/- {point.margins_ci95[name]:.2f}" for name, margin in point.margins.items()
        )
        self.say(f"{point.seconds:8.0f} {point.steps:15,} {' '.join(margins)}")
