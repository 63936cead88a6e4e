"""From a YAML or JSON file to plain data, and the limits of size that hold for files and dicts alike."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import yaml

from golf_env.documents.spelling import MAX_DIGITS, shown
from golf_env.errors import GolfError

MAX_BYTES = 256 * 1024
MAX_DEPTH = 16
MAX_VALUES = 10_000
"""Keys and values in one file. An alias counts as all that it stands for."""

_ENCODINGS = (
    "utf-8",
    "utf-8-sig",
    "cp1252",
    *(f"utf-{bits}{end}" for bits in (16, 32) for end in ("", "le", "be")),
)
_CONSTANTS = {"true": True, "false": False, **dict.fromkeys(("", "~", "null", "Null", "NULL"))}
_TAGS = {f"tag:yaml.org,2002:{name}" for name in ("str", "int", "float", "bool", "null", "seq", "map")}


def read_document(path: Path) -> dict[str, Any]:
    """The keys and values in a file. Keys are always text."""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
        if len(data) > MAX_BYTES:
            raise GolfError(f"the file is larger than the limit of {MAX_BYTES // 1024} KiB")
        content = parse(_decode(data))
    except OSError as error:
        raise GolfError(f"{path}: {error.strerror}") from None
    except ValueError as error:
        raise GolfError(f"{path}: {error}") from None
    if content is None:
        raise GolfError(f"{path}: the file is empty; write lines of `key: value`")
    if not isinstance(content, dict):
        raise GolfError(
            f"{path}: found {shown(content)}; write lines of `key: value`, a space after each colon"
        )
    return content


def read_value(text: str) -> Any:
    """One value as typed on a command line. Only a list, a map or a quoted text is read as YAML."""
    text = text.strip()
    if not text.startswith(("[", "{", '"', "'")):
        return _unquoted(text)
    try:
        return parse(text)
    except ValueError as error:
        raise GolfError(f"{shown(text)}: {error}") from None


def check_size(content: object, source: str) -> None:
    """Refuses data that no file could hold, before any time is spent on it. It may refer to itself."""
    found, characters = [(content, 0)], 0
    try:
        for value, depth in found:
            if isinstance(value, Mapping | list | tuple):
                _check_size(depth, len(found) + len(value))
                parts = (*value, *value.values()) if isinstance(value, Mapping) else value
                found += [(part, depth + 1) for part in parts]
            elif isinstance(value, int) and abs(value) >= 10**MAX_DIGITS:
                raise GolfError(f"a number has more than the limit of {MAX_DIGITS} digits")
            elif isinstance(value, str) and (characters := characters + len(value)) > MAX_BYTES:
                raise GolfError(f"the texts are longer than the limit of {MAX_BYTES // 1024} KiB")
        _check_size(0, len(found))
    except GolfError as error:
        raise GolfError(f"{source}: {error}") from None


def _decode(data: bytes) -> str:
    import chardet  # Slow to import, and only users' files need it.

    encoding = chardet.detect(data, max_bytes=MAX_BYTES, include_encodings=_ENCODINGS)["encoding"]
    if encoding is None:
        raise GolfError("this is not a text file, or it is damaged; save it as UTF-8")
    return data.decode(encoding, errors="replace")


def _as_yaml(text: str) -> str:
    """Mends what editors and web pages add and YAML does not take: tabs, no-break spaces, fences, `//`."""
    text = re.sub(r"(?m)(^|:)[ \xa0]+", lambda gap: gap[0].replace("\xa0", " "), text.expandtabs(4))
    return re.sub(r"(?m)^( *)(```|//)", r"\1#", text).rstrip("\x1a\0")


def parse(text: str) -> Any:
    """The data in a YAML or JSON text."""
    try:
        loader, documents = _Loader(_as_yaml(text)), []
        while loader.check_node():
            documents.append(loader.data(loader.get_node(), depth=0))
    except yaml.MarkedYAMLError as error:
        place = f"line {error.problem_mark.line + 1}: " if error.problem_mark else ""
        cause = ", ".join(filter(None, (error.context, error.problem)))
        hint = "; indent with spaces only" if re.search(r"(?m)^ *\t", text) else ""
        raise GolfError(f"{place}not valid YAML or JSON: {cause}{hint}") from None
    except yaml.YAMLError:
        raise GolfError("this is not a text file: it has control characters") from None
    first, *others = [document for document in documents if document is not None] or [None]
    if others:
        raise GolfError("`---` starts a second document; keep to one")
    return first


class _Loader(yaml.BaseLoader):
    """Builds nothing but text, numbers, lists and maps, whatever tags a file has."""

    _depth = _parsed = _built = 0

    def compose_node(self, parent: Any, index: Any) -> Any:
        self._depth += 1
        self._parsed += 1
        _check_size(self._depth, self._parsed)
        node = super().compose_node(parent, index)
        self._depth -= 1
        return node

    def data(self, node: Any, depth: int) -> Any:
        self._built += 1
        _check_size(depth, self._built)
        if node.tag not in _TAGS:
            raise GolfError(f"{_line(node)}: the tag {node.tag} is not supported; write a plain value")
        if isinstance(node, yaml.SequenceNode):
            return [self.data(item, depth + 1) for item in node.value]
        if isinstance(node, yaml.MappingNode):
            return self._map(node, depth + 1)
        return _text(node) if node.style else _unquoted(node.value)

    def _map(self, node: yaml.MappingNode, depth: int) -> dict[str, Any]:
        content: dict[str, Any] = {}
        for key, value in node.value:
            if not isinstance(key, yaml.ScalarNode):
                raise GolfError(f"{_line(key)}: a key must be a name, not a list or a map")
            name = _text(key)
            if name in content:
                raise GolfError(f"{_line(key)}: duplicate key {shown(name)}; keep one of the two")
            self._built += 1
            content[name] = self.data(value, depth)
        merged = content.pop("<<", [])
        for inherited in merged if isinstance(merged, list) else [merged]:
            if not isinstance(inherited, dict):
                raise GolfError(f"{_line(node)}: `<<` merges a map, not {shown(inherited)}")
            content = inherited | content
        return content


def _check_size(depth: int, values: int) -> None:
    if depth > MAX_DEPTH:
        raise GolfError(f"the nesting is deeper than the limit of {MAX_DEPTH} levels")
    if values > MAX_VALUES:
        raise GolfError(f"more than the limit of {MAX_VALUES:,} keys and values, with aliases written out")


def _line(node: yaml.Node) -> str:
    return f"line {node.start_mark.line + 1}"


def _text(node: yaml.ScalarNode) -> str:
    """JSON escapes some characters as two halves, which YAML leaves apart."""
    return str(node.value).encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _unquoted(text: str) -> Any:
    """A number only where it prints as the same text again, so that a path or a name loses nothing."""
    if text in _CONSTANTS:
        return _CONSTANTS[text]
    if len(text) <= MAX_DIGITS and re.fullmatch(r"-?[0-9]+(\.[0-9]+)?(e[-+][0-9]+)?", text):
        number = int(text) if text.lstrip("-").isdigit() else float(text)
        if str(number) == text:
            return number
    return text
