"""The `golf` command.

Each module beside this one adds a command with its `register`, and training adds its own by entry
point. They import heavy libraries only when their command runs.
"""

import signal
import sys
import warnings
from importlib import import_module
from importlib.metadata import entry_points
from pkgutil import iter_modules
from typing import Annotated

import typer

from golf_agents.console import prepare_streams, printable, say
from golf_agents.stopping import Terminated
from golf_env import GolfError, __version__

EXTRAS = {
    "train": ("torch", "safetensors", "tensorboard", "stable_baselines3", "sb3_contrib"),
    "serve": ("fastapi", "uvicorn"),
    "plots": ("matplotlib",),
    "ray": ("ray",),
    "openspiel": ("pyspiel", "open_spiel"),
}
"""The modules that each extra of the package installs."""


def build() -> typer.Typer:
    app = typer.Typer(
        help="Train, evaluate, export and play bots for the card game Golf.",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
    )
    app.callback()(_common_options)
    for plugin in entry_points(group="golf_agents.commands"):
        plugin.load()(app)
    for module in iter_modules(__path__):
        if not module.name.startswith("_"):
            import_module(f"{__name__}.{module.name}").register(app)
    return app


def main() -> None:
    """Runs a command. Bad input gives a message and status 2."""
    warnings.formatwarning = lambda message, *_where, **_line: printable(f"warning: {message}\n")
    prepare_streams()
    _unwind_on_signals()
    try:
        build()(prog_name="golf")
    except GolfError as error:
        _fail(str(error))
    except OSError as error:
        _fail(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    except ModuleNotFoundError as error:
        module = (error.name or "").partition(".")[0]
        for extra, modules in EXTRAS.items():
            if module in modules:
                _fail(f"this needs {module}; install golf-env's `{extra}` extra: pip install '.[{extra}]'")
        raise


def _show_version(is_asked: bool) -> None:
    if is_asked:
        say(__version__)
        raise typer.Exit


def _common_options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    pass


def _unwind_on_signals() -> None:
    """So that programs are stopped and results given. A signal that `nohup` ignores stays ignored."""
    for number in signal.Signals:
        if number.name in ("SIGTERM", "SIGHUP") and signal.getsignal(number) == signal.SIG_DFL:
            signal.signal(number, _terminate)


def _terminate(number: int, _frame: object) -> None:
    raise Terminated(128 + number)


def _fail(message: str) -> None:
    say(f"error: {message}", err=True)
    sys.exit(2)
