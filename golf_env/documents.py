"""Reads the YAML and JSON files that people write: rules files and training configs."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeVar

import yaml
from pydantic import BaseModel, ValidationError

from golf_env.errors import GolfError

Model = TypeVar("Model", bound=BaseModel)


def read_document(path: Path) -> dict[str, Any]:
    """The keys and values in a file."""
    try:
        return dict(yaml.safe_load(path.read_bytes()))
    except (OSError, yaml.YAMLError) as error:
        raise GolfError(f"{path}: {error}") from None


def read_value(text: str) -> Any:
    """One value as typed on a command line."""
    return yaml.safe_load(text)


def validate(model: type[Model], content: Mapping[str, Any], source: str) -> Model:
    """Checks `content` against a model. An error names `source`, the key and the cause."""
    try:
        return model.model_validate(content)
    except ValidationError as error:
        raise GolfError(f"{source}: {error}") from None
