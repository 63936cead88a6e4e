"""From plain data to a pydantic model, with errors that name the source, the key and the cause."""

from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from golf_env.documents.reading import check_size
from golf_env.documents.spelling import find_name, shown
from golf_env.documents.validators import reader_of
from golf_env.errors import GolfError

Model = TypeVar("Model", bound=BaseModel)
Result = TypeVar("Result")

_CAUSES = {
    "missing": "this key is missing",
    "greater_than_equal": "{value} is too small; the least is {ge}",
    "greater_than": "{value} is too small; it must be above {gt}",
    "less_than_equal": "{value} is too large; the limit is {le}",
    "less_than": "{value} is too large; it must be below {lt}",
    "too_long": "{value} is too long; the limit is {max_length} entries",
    "value_error": "{error}",
    "literal_error": "{value} is unknown; choose {expected}",
    "bool_type": "{value} is neither true nor false",
    "string_type": "{value} is not a text",
    **dict.fromkeys(("int_type", "float_type"), "{value} is not a number"),
    **dict.fromkeys(("list_type", "tuple_type"), "{value} is not a list; write it as [a, b]"),
    **dict.fromkeys(("dict_type", "model_type"), "{value} is not a map; write it as {{key: value}}"),
}


def validate(model: type[Model], content: Mapping[str, Any], source: str) -> Model:
    """Checks `content` against a model, however its keys and values are spelt."""
    return build(model, tidy(model, content, source), source)


def build(model: type[Model], content: Mapping[str, Any], source: str) -> Model:
    """Checks `content` that is tidy already."""
    return _checked(model.model_validate, content, source)


def tidy(model: type[BaseModel], content: Mapping[str, Any], source: str) -> dict[str, Any]:
    """`content` with keys and values spelt as the model spells them. It may be a part, to be merged."""
    check_size(content, source)
    content = {key: value for key, value in content.items() if key != "$schema"}  # That one is for editors.
    return _checked(reader_of(model).validate_python, content, source)


def _checked(validator: Callable[[Any], Result], content: Any, source: str) -> Result:
    try:
        return validator(content)
    except ValidationError as errors:
        error = errors.errors()[0]
    keys = []
    for key in error["loc"]:  # Pydantic adds the names of a union's members, which are not keys.
        if isinstance(content, Mapping):
            spelt = next((spelt for spelt in content if find_name(spelt, [str(key)])), None)
            if spelt is not None or error["type"] == "missing":
                keys.append(str(key)[:40])
                content = content.get(spelt)
    cause = _CAUSES.get(error["type"], "{value} is not allowed: {message}")
    if error["input"] is None:
        cause += " (this key cannot be empty, `none` or `no`)"
    facts = {"value": shown(error["input"]), "message": error["msg"].lower(), **error.get("ctx", {})}
    raise GolfError(": ".join(filter(None, (source, ".".join(keys), cause.format(**facts)))))
