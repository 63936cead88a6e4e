"""A number for each slot, or for each rank, that compiled code works on all at once.

Lanes take `+`, `-` and `*` with each other and with single numbers. They live in the processor's vector
registers, and need no loop or branch, which matters because no processor can predict the cards.
"""

import operator
from collections.abc import Callable
from functools import partial, reduce
from itertools import repeat
from typing import Any, TypeAlias

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from golf_env.limits import MAX_SLOTS

Lanes: TypeAlias = Any

_INDEX = ir.IntType(32)
_PIECE = ir.VectorType(ir.FloatType(), 4)
"""Lanes are an array of these, which every processor has. LLVM takes a vector of 12 or 20 apart."""


class _Lanes(types.Type):  # type: ignore[misc]
    def __init__(self, width: int) -> None:
        self.pieces = width // _PIECE.count
        super().__init__(f"Lanes({width})")


@register_model(_Lanes)
class _Model(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: _Lanes) -> None:
        super().__init__(manager, kind, ir.ArrayType(_PIECE, kind.pieces))


def _repeated(builder: Any, number: Any) -> Any:
    first = builder.insert_element(ir.VectorType(number.type, 4)(ir.Undefined), number, _INDEX(0))
    return _shuffled(builder, first, [0, 0, 0, 0])


def _shuffled(builder: Any, piece: Any, order: list[int]) -> Any:
    return builder.shuffle_vector(piece, piece, ir.VectorType(_INDEX, 4)(order))


def _larger(builder: Any, left: Any, right: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", left, right), left, right)


def _define(function: Any, build: Callable[[Any, Any, Any], Any]) -> None:
    """Makes a function of two arguments take lanes in either place."""

    def lower(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        def pieces(kind: Any, value: Any) -> Any:
            if isinstance(kind, _Lanes):
                return cgutils.unpack_tuple(builder, value)
            return repeat(_repeated(builder, context.cast(builder, value, kind, types.float32)))

        return cgutils.pack_array(
            builder, [*map(partial(build, builder), *map(pieces, signature.args, arguments))]
        )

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
_define(differ, lambda builder, a, b: builder.select(builder.fcmp_ordered("==", a, b), _PIECE(0), _PIECE(1)))


def _addresses(context: Any, builder: Any, kind: Any, field: Any) -> list[Any]:
    piece = ir.VectorType(context.get_data_type(kind.dtype), 4)
    first = builder.bitcast(context.make_array(kind)(context, builder, field).data, piece.as_pointer())
    return [builder.gep(first, [_INDEX(index)]) for index in range(kind.shape[0] // 4)]


def _lanes(_typing: Any, field: Any) -> Any:
    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        pieces = [builder.load(at, align=1) for at in _addresses(context, builder, field, arguments[0])]
        return cgutils.pack_array(
            builder, [piece if piece.type == _PIECE else builder.sitofp(piece, _PIECE) for piece in pieces]
        )

    return _Lanes(field.shape[0])(field), generate


def _store(_typing: Any, field: Any, _numbers: Any) -> Any:
    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        for index, address in enumerate(_addresses(context, builder, field, arguments[0])):
            builder.store(builder.extract_value(arguments[1], index), address, align=4)
        return context.get_dummy_value()

    return types.none(field, _Lanes(field.shape[0])), generate


def _flags(_typing: Any, _mask: Any) -> Any:
    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        masks, pieces = _repeated(builder, builder.trunc(arguments[0], _INDEX)), []
        for first in range(0, MAX_SLOTS, 4):
            bits = masks.type([1 << slot for slot in range(first, first + 4)])
            is_set = builder.icmp_signed("==", builder.and_(masks, bits), bits)
            pieces.append(builder.select(is_set, _PIECE(1), _PIECE(0)))
        return cgutils.pack_array(builder, pieces)

    return _Lanes(MAX_SLOTS)(types.int64), generate


def _reduction(build: Callable[[Any, Any, Any], Any]) -> Any:
    def typing(_typing: Any, numbers: Any) -> Any:
        def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
            piece = reduce(partial(build, builder), cgutils.unpack_tuple(builder, arguments[0]))
            for order in ([2, 3, 0, 1], [1, 0, 3, 2]):
                piece = build(builder, piece, _shuffled(builder, piece, order))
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
