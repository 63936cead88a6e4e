"""A number for each slot, or for each rank, that compiled code works on all at once.

Lanes take `+`, `-` and `*` with each other and with single numbers. They live in the processor's vector
registers, and need no loop or branch, which matters because no processor can predict the cards.
"""

import operator
from collections.abc import Callable, Iterator, Sequence
from functools import partial, reduce
from typing import Any, TypeAlias

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from golf_env.limits import MAX_SLOTS

Lanes: TypeAlias = Any

_INDEX = ir.IntType(32)


class _Lanes(types.Type):  # type: ignore[misc]
    """Vectors of eight numbers, and one of four for the rest: LLVM takes a vector of 12 or 20 apart."""

    def __init__(self, width: int) -> None:
        self.spans = [range(first, min(first + 8, width)) for first in range(0, width, 8)]
        super().__init__(f"Lanes({width})")


@register_model(_Lanes)
class _Model(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: _Lanes) -> None:
        super().__init__(manager, kind, ir.LiteralStructType([_vector(span) for span in kind.spans]))


def _vector(span: range) -> Any:
    return ir.VectorType(ir.FloatType(), len(span))


def _pieces(builder: Any, numbers: Any) -> list[Any]:
    return [builder.extract_value(numbers, index) for index in range(len(numbers.type))]


def _repeated(builder: Any, number: Any, span: range) -> Any:
    first = builder.insert_element(ir.VectorType(number.type, 1)(ir.Undefined), number, _INDEX(0))
    return _picked(builder, first, [0] * len(span))


def _picked(builder: Any, piece: Any, order: Sequence[int]) -> Any:
    return builder.shuffle_vector(piece, piece, ir.VectorType(_INDEX, len(order))(list(order)))


def _ones(builder: Any, condition: Any) -> Any:
    kind = _vector(range(condition.type.count))
    return builder.select(condition, kind(1), kind(0))


def _larger(builder: Any, left: Any, right: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", left, right), left, right)


def _define(function: Any, build: Callable[[Any, Any, Any], Any]) -> None:
    """Makes a function of two arguments take lanes in either place."""

    def lower(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        def pieces(kind: Any, value: Any) -> list[Any]:
            if isinstance(kind, _Lanes):
                return _pieces(builder, value)
            number = context.cast(builder, value, kind, types.float32)
            return [_repeated(builder, number, span) for span in signature.return_type.spans]

        both = map(pieces, signature.args, arguments)
        return cgutils.make_anonymous_struct(builder, [*map(partial(build, builder), *both)])

    def result(left: Any, right: Any) -> Any:
        return next((kind for kind in (left, right) if isinstance(kind, _Lanes)), None)

    type_callable(function)(lambda _context: result)
    for other in (_Lanes, types.Number, types.Boolean):
        lower_builtin(function, _Lanes, other)(lower)
    lower_builtin(function, types.Number, _Lanes)(lower)


def larger(left: Lanes, right: Lanes) -> Lanes:
    """The larger number in each lane."""
    raise NotImplementedError("it works in compiled code only")


def differ(left: Lanes, right: Lanes) -> Lanes:
    """1 in each lane where the two differ, and otherwise 0."""
    raise NotImplementedError("it works in compiled code only")


_define(operator.add, ir.IRBuilder.fadd)
_define(operator.sub, ir.IRBuilder.fsub)
_define(operator.mul, ir.IRBuilder.fmul)
_define(larger, _larger)
_define(differ, lambda builder, left, right: _ones(builder, builder.fcmp_ordered("!=", left, right)))


def _addresses(context: Any, builder: Any, kind: Any, field: Any) -> Iterator[tuple[Any, range]]:
    first = context.make_array(kind)(context, builder, field).data
    for span in _Lanes(kind.shape[0]).spans:
        piece = ir.VectorType(context.get_data_type(kind.dtype), len(span))
        yield builder.bitcast(builder.gep(first, [_INDEX(span.start)]), piece.as_pointer()), span


def _lanes(_typing: Any, field: Any) -> Any:
    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        pieces = []
        for address, span in _addresses(context, builder, field, arguments[0]):
            piece = builder.load(address, align=field.dtype.bitwidth // 8)
            pieces.append(piece if field.dtype == types.float32 else builder.sitofp(piece, _vector(span)))
        return cgutils.make_anonymous_struct(builder, pieces)

    return _Lanes(field.shape[0])(field), generate


def _store(_typing: Any, field: Any, _numbers: Any) -> Any:
    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        for index, (address, _) in enumerate(_addresses(context, builder, field, arguments[0])):
            builder.store(builder.extract_value(arguments[1], index), address, align=4)
        return context.get_dummy_value()

    return types.none(field, _Lanes(field.shape[0])), generate


def _flags(_typing: Any, _mask: Any) -> Any:
    def generate(_context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        pieces = []
        for span in signature.return_type.spans:
            masks = _repeated(builder, builder.trunc(arguments[0], _INDEX), span)
            bits = masks.type([1 << slot for slot in span])
            pieces.append(_ones(builder, builder.icmp_signed("==", builder.and_(masks, bits), bits)))
        return cgutils.make_anonymous_struct(builder, pieces)

    return _Lanes(MAX_SLOTS)(types.int64), generate


def _reduction(build: Callable[[Any, Any, Any], Any]) -> Any:
    def typing(_typing: Any, numbers: Any) -> Any:
        def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
            fours = [
                _picked(builder, piece, range(first, first + 4))
                for piece in _pieces(builder, arguments[0])
                for first in range(0, piece.type.count, 4)
            ]
            piece = reduce(partial(build, builder), fours)
            for order in ([2, 3, 0, 1], [1, 0, 3, 2]):
                piece = build(builder, piece, _picked(builder, piece, order))
            return builder.extract_element(piece, _INDEX(0))

        return types.float32(numbers), generate

    return intrinsic(typing)


lanes: Callable[[Any], Lanes] = intrinsic(_lanes)
"""The numbers in an array field of a record."""
store: Callable[[Any, Lanes], None] = intrinsic(_store)
"""Fills a float array field of a record."""
flags: Callable[[int], Lanes] = intrinsic(_flags)
"""1 for each slot of a mask, and 0 for the others."""
total: Callable[[Lanes], Any] = _reduction(ir.IRBuilder.fadd)
highest: Callable[[Lanes], Any] = _reduction(_larger)
