"""Pydantic validators that turn what people write into what a model expects. The model judges the result."""

from collections.abc import Callable, Mapping
from functools import cache, partial, reduce
from operator import or_
from types import GenericAlias, NoneType, UnionType
from typing import Annotated, Any, Literal, TypeGuard, Union, get_args, get_origin

from pydantic import BaseModel, Field, PlainValidator, TypeAdapter, ValidationError, WrapValidator
from typing_extensions import TypedDict

from golf_env.documents import spelling
from golf_env.documents.reading import MAX_VALUES
from golf_env.documents.spelling import find_name, plain, shown
from golf_env.errors import GolfError, suggestion

Read = Callable[[Any], Any]

_SCALARS: dict[Any, Read] = {
    bool: spelling.read_flag,
    int: spelling.read_whole_number,
    float: lambda value: float(spelling.read_number(value)),
    str: spelling.read_text,
}


@cache
def reader_of(model: type[BaseModel]) -> TypeAdapter[dict[str, Any]]:
    """Reads any part of a model's content."""
    return TypeAdapter(_lenient(model))


def _lenient(kind: Any) -> Any:
    """A type of the same shape as `kind`, with validators of spellings in place of its limits."""
    origin, parts = get_origin(kind), get_args(kind)
    if origin in (Annotated, Union, UnionType):
        either = reduce(or_, map(_lenient, parts[:1] if origin is Annotated else parts))
        words = [word for part in parts[1:] if get_origin(part) is Literal for word in get_args(part)]
        return Annotated[either, WrapValidator(partial(_or_words, words))] if words else either
    if origin in (list, tuple):
        kind = Annotated[GenericAlias(list, _lenient(parts[0])), Field(max_length=MAX_VALUES)]
    elif origin in (dict, Mapping):
        kind = Annotated[
            GenericAlias(dict, tuple(map(_lenient, parts))), WrapValidator(partial(_entries, None))
        ]
    elif _is_model(kind):
        fields = {name: _lenient(field.annotation) for name, field in kind.model_fields.items()}
        section = TypedDict("section", fields, total=False)  # type: ignore[misc]
        kind = Annotated[section, WrapValidator(partial(_entries, kind))]
    elif read := partial(spelling.read_choice, parts) if origin is Literal else _SCALARS.get(kind):
        kind = Annotated[Any, PlainValidator(lambda value: read(value))]
    return kind if kind is NoneType else Annotated[kind, WrapValidator(_or_null)]


def _or_null(value: Any, read: Read) -> Any:
    try:
        return read(value)
    except ValidationError:
        if plain(value) in spelling.NOTHING:
            return None
        raise


def _or_words(words: list[str], value: Any, read: Read) -> Any:
    """Pydantic reports a union's first member first, which would leave its words unmentioned."""
    try:
        return read(value)
    except ValidationError as errors:
        cause = errors.errors()[0].get("ctx", {}).get("error", f"{shown(value)} is not allowed")
        raise GolfError(f"{cause}; this key also takes {' or '.join(map(repr, words))}") from None


def _entries(model: type[BaseModel] | None, content: Any, read: Read) -> Any:
    """Reads a model's section, or else a map, entry by entry: two spellings may turn out to be one key."""
    if model and (content is None or isinstance(content, model)):
        return content or {}
    if not isinstance(content, Mapping):
        return read(content)
    entries: dict[Any, Any] = {}
    for key, value in content.items():
        entry = read({_field_named(model, key) if model else key: value})
        if twice := entry.keys() & entries.keys():
            raise GolfError(f"duplicate key {shown(*twice)}, also spelt {shown(key)}; keep one of the two")
        entries |= entry
    return entries


def _field_named(model: type[BaseModel], key: object) -> str:
    if name := find_name(key, model.model_fields):
        return name
    advice = suggestion(plain(key)[:100], model.model_fields)
    for name, field in model.model_fields.items():
        for section in filter(_is_model, (field.annotation, *get_args(field.annotation))):
            if inner := find_name(plain(key).removeprefix(f"{name}."), section.model_fields):
                others = f", or {advice}" if advice.startswith("did") and f"'{name}'" not in advice else ""
                raise GolfError(f"unknown key {shown(key)}; put {inner!r} under {name!r}{others}")
    raise GolfError(f"unknown key {shown(key)}; {advice}")


def _is_model(kind: Any) -> TypeGuard[type[BaseModel]]:
    return isinstance(kind, type) and issubclass(kind, BaseModel)
