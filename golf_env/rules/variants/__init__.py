"""The variants: the complete rules files in this folder, which all other rules start from."""

from functools import cache
from importlib.resources import files
from typing import Any

from golf_env.documents.reading import parse

VARIANTS = (
    "locked6", "knock4", "knock6", "knock9", "classic4", "classic6", "classic9", "eight", "skyjo", "cabo",
)  # fmt: skip


@cache
def variant_file(name: str) -> Any:
    return parse((files(__name__) / f"{name}.yaml").read_text(encoding="utf-8"))
