"""The variants: the complete rules files in this folder, which all other rules start from."""

from functools import cache
from importlib.resources import as_file, files
from typing import Any

from golf_env.documents import read_document

VARIANTS = ("locked6", "knock4", "knock6", "knock9", "classic4", "classic6", "classic9", "eight")
BASES = (*VARIANTS, "skyjo", "cabo")


@cache
def variant_file(name: str) -> dict[str, Any]:
    with as_file(files(__name__) / f"{name}.yaml") as path:
        return read_document(path)
