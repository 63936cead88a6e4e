"""The training commands. They import torch only when they run."""

import typer


def register(app: typer.Typer) -> None:
    """Adds the commands to `golf`."""
