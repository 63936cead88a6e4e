"""From plain data to a pydantic model. Each field's type decides how its value is read."""

from collections.abc import Callable, Mapping, Sequence
from enum import Enum
from pathlib import Path
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, TypeVar, Union, get_args, get_origin

from pydantic import BaseModel, ValidationError

from golf_env.documents import spelling
from golf_env.documents.spelling import find_name, plain, shown
from golf_env.errors import GolfError, suggestion

Model = TypeVar("Model", bound=BaseModel)
Keys = tuple[object, ...]

_SCALARS: dict[Any, Callable[[Any], Any]] = {
    bool: spelling.read_flag,
    int: spelling.read_whole_number,
    float: lambda value: float(spelling.read_number(value)),
}
_CAUSES = {
    "missing": "this key is missing",
    "greater_than_equal": "{value} is too small; the least is {ge}",
    "greater_than": "{value} is too small; it must be above {gt}",
    "less_than_equal": "{value} is too large; the limit is {le}",
    "less_than": "{value} is too large; it must be below {lt}",
    "value_error": "{error}",
    "literal_error": "{value} is unknown; choose {expected}",
    "string_type": "{value} is not a text",
    **dict.fromkeys(("int_type", "float_type"), "{value} is not a number"),
    **dict.fromkeys(("list_type", "tuple_type"), "{value} is not a list; write it as [a, b]"),
    **dict.fromkeys(("dict_type", "model_type"), "{value} is not a map; write it as {{key: value}}"),
}


def validate(model: type[Model], content: Mapping[str, Any], source: str) -> Model:
    """Checks `content` against a model. An error names `source`, the key and the cause."""
    content = tidy(model, content, source)
    try:
        return model.model_validate(content)
    except ValidationError as error:
        raise GolfError(f"{source}: {_describe(error.errors()[0], content)}") from None


def tidy(model: type[BaseModel], content: Mapping[str, Any], source: str) -> dict[str, Any]:
    """`content` with keys and values spelt as the model spells them. It may be a part, to be merged."""
    content = {key: value for key, value in content.items() if key != "$schema"}  # That one is for editors.
    try:
        return _section(model, content, ())
    except GolfError as error:
        raise GolfError(f"{source}: {error}") from None


def _section(model: type[BaseModel], content: Mapping[Any, Any], keys: Keys) -> dict[str, Any]:
    fields, section = _fields(model), {}
    for key, value in content.items():
        name = key if key in fields else find_name(key, fields)
        if name is None:
            raise _error(keys, f"unknown key {shown(key)}; {_nearest_key(key, fields)}")
        if name in section:
            raise _error((*keys, name), f"duplicate key, spelt {shown(key)}; keep one of the two")
        section[name] = _value(fields[name], value, (*keys, name))
    return section


def _fields(model: type[BaseModel]) -> dict[str, Any]:
    return {field.alias or name: field.annotation for name, field in model.model_fields.items()}


def _nearest_key(key: object, fields: dict[str, Any]) -> str:
    for name, annotation in fields.items():
        for kind in filter(_is_model, _kinds(annotation)):
            if inner := find_name(plain(key).removeprefix(f"{name}."), _fields(kind)):
                nearest = suggestion(plain(key), fields)
                others = f", or {nearest}" if nearest.startswith("did") and f"'{name}'" not in nearest else ""
                return f"put {inner!r} under {name!r}{others}"
    return suggestion(plain(key)[:100], fields)


def _value(annotation: Any, value: Any, keys: Keys) -> Any:
    """Tries each type of a union, text last. What fits none in shape is left for pydantic to judge."""
    kinds = sorted(_kinds(annotation), key=lambda kind: kind in (str, Path))
    if value is None:
        return {} if all(map(_is_model, kinds)) else None
    errors = []
    for kind in filter(lambda kind: _has_shape(kind, value), kinds):
        try:
            return _read(kind, value, keys)
        except GolfError as error:
            errors.append(error)
    if NoneType in kinds and plain(value) in ("none", "null"):
        return None
    if errors:
        raise errors[0]
    return value


def _kinds(annotation: Any) -> list[Any]:
    """The members of a union, without their annotations."""
    if get_origin(annotation) is Annotated:
        return _kinds(get_args(annotation)[0])
    if get_origin(annotation) in (Union, UnionType):
        return [kind for member in get_args(annotation) for kind in _kinds(member)]
    return [annotation]


def _is_model(kind: Any) -> bool:
    return isinstance(kind, type) and issubclass(kind, BaseModel)


def _choices(kind: Any) -> list[Any]:
    if isinstance(kind, type) and issubclass(kind, Enum):
        return [member.value for member in kind]
    return list(get_args(kind)) if get_origin(kind) is Literal else []


def _has_shape(kind: Any, value: Any) -> bool:
    if isinstance(value, Mapping):
        return _is_model(kind) or get_origin(kind) in (dict, Mapping)
    if isinstance(value, list | tuple):
        return get_origin(kind) in (list, tuple, Sequence)
    if kind in (str, Path):
        return isinstance(value, str | int | float)
    return not isinstance(value, BaseModel | Enum) and (kind in _SCALARS or bool(_choices(kind)))


def _read(kind: Any, value: Any, keys: Keys) -> Any:
    if _is_model(kind):
        return _section(kind, value, keys)
    if isinstance(value, Mapping):
        return _map(*get_args(kind), content=value, keys=keys)
    if isinstance(value, list | tuple):
        items = [item for item in get_args(kind) if item is not ...]
        return [_value(items[min(at, len(items) - 1)], item, keys) for at, item in enumerate(value)]
    if kind in (str, Path):
        return plain(value) if isinstance(value, bool) else str(value)
    try:
        if kind in _SCALARS:
            return _SCALARS[kind](value)
        choices = {str(choice): choice for choice in _choices(kind)}
        if all(type(choice) is int for choice in choices.values()):
            value = spelling.read_whole_number(value)
        return choices[spelling.read_name(value, choices)]
    except GolfError as error:
        raise _error(keys, str(error)) from None


def _map(key_type: Any, value_type: Any, *, content: Mapping[Any, Any], keys: Keys) -> dict[Any, Any]:
    result = {}
    for key, value in content.items():
        name = _value(key_type, key, keys)
        if name in result:
            raise _error((*keys, name), f"duplicate key, spelt {shown(key)}; keep one of the two")
        result[name] = _value(value_type, value, (*keys, name))
    return result


def _describe(error: Any, content: Any) -> str:
    keys = []
    for key in error["loc"]:  # Pydantic adds the names of a union's members, which are not keys.
        if isinstance(content, Mapping) and (key in content or error["type"] == "missing"):
            keys.append(key)
            content = content.get(key)
    cause = _CAUSES.get(error["type"], "{value} is not allowed: {message}")
    facts = {"value": shown(error["input"]), "message": error["msg"].lower(), **error.get("ctx", {})}
    return str(_error(tuple(keys), cause.format(**facts)))


def _error(keys: Keys, cause: str) -> GolfError:
    return GolfError(f"{'.'.join(str(key)[:40] for key in keys)}: {cause}" if keys else cause)
