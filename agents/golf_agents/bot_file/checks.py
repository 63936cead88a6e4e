"""Looks inside an ONNX file before onnxruntime does.

A model can name other files to read weights from, loop for ever, or ask for a vendor's operators.
A bot does none of that. The `onnx` package is not part of a plain install, so this walks the few
protobuf fields that matter; their numbers are those of onnx.proto.
"""

from collections.abc import Iterator

_MODEL_GRAPH, _MODEL_METADATA = 7, 14
_ENTRY_KEY, _ENTRY_VALUE = 1, 2

_INSIDE = {
    "model": {_MODEL_GRAPH: "graph"},
    "graph": {1: "node", 5: "tensor"},
    "node": {5: "attribute"},
    "attribute": {5: "tensor", 10: "tensor"},
    "tensor": {},
}
"""For each kind of message, the fields that hold further ones."""

_FORBIDDEN = {
    "model": {20: "training steps", 25: "functions"},
    "graph": {15: "sparse weights"},
    "node": {7: "operators from outside the standard"},
    "attribute": {
        6: "loops or branches",
        11: "loops or branches",
        22: "sparse weights",
        23: "sparse weights",
    },
    "tensor": {13: "weights in other files"},
}

_VARINT, _BYTES = 0, 2
_FIXED_SIZES = {1: 8, 5: 4}


def metadata_of(model: bytes) -> dict[str, str]:
    """The model's metadata. Raises ValueError if `model` is not a protobuf message."""
    entries = [
        dict(_fields(entry)) for field, entry in _fields(memoryview(model)) if field == _MODEL_METADATA
    ]
    return {
        str(entry.get(_ENTRY_KEY, b""), "utf-8"): str(entry.get(_ENTRY_VALUE, b""), "utf-8")
        for entry in entries
    }


def forbidden_parts(message: bytes | memoryview, kind: str = "model") -> Iterator[str]:
    """What the model has that no bot needs."""
    for field, content in _fields(memoryview(message)):
        if field in _FORBIDDEN[kind] and len(content):
            yield _FORBIDDEN[kind][field]
        elif field in _INSIDE[kind]:
            yield from forbidden_parts(content, _INSIDE[kind][field])


def _fields(message: memoryview) -> Iterator[tuple[int, memoryview]]:
    """The number and the content of each field that holds text, bytes or a message."""
    position = 0
    while position < len(message):
        tag, position = _varint(message, position)
        field, wire_type = divmod(tag, 8)
        if field == 0 or wire_type not in (_VARINT, _BYTES, *_FIXED_SIZES):
            raise ValueError("it is not an ONNX model")
        if wire_type in _FIXED_SIZES:
            position += _FIXED_SIZES[wire_type]
            continue
        number, position = _varint(message, position)
        if wire_type == _BYTES:
            if position + number > len(message):
                raise ValueError("it is cut short, or not an ONNX model")
            yield (
                field & 0x1FFFFFFF,
                message[position : position + number],
            )  # Protobuf keeps 32 bits of a tag.
            position += number


def _varint(message: memoryview, position: int) -> tuple[int, int]:
    number = 0
    for index, byte in enumerate(message[position : position + 10]):
        number |= (byte & 0x7F) << 7 * index
        if byte < 0x80:
            return number, position + index + 1
    raise ValueError("it is cut short, or not an ONNX model")
