"""Machine-level operations that Numba does not offer. They work in compiled code only."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

CACHE_LINE = 64
"""Bytes."""
_WORD = ir.IntType(32)


def _on_gpu(builder: Any) -> bool:
    return bool(builder.module.triple.startswith("nvptx"))


@contextmanager
def _words(builder: Any, size: Any, *records: Any) -> Iterator[list[Any]]:
    """A loop over the 32-bit words of some records, since a GPU's `memcpy` and `memset` go byte by byte."""
    with cgutils.for_range(builder, builder.lshr(size, size.type(2))) as loop:
        yield [builder.gep(builder.bitcast(record, _WORD.as_pointer()), [loop.index]) for record in records]


def _each(_typing: Any, _count: Any) -> Any:
    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        start, stop, step = arguments[0].type(0), arguments[0], arguments[0].type(1)
        if _on_gpu(builder):
            block, size, thread = (_register(builder, name) for name in ("ctaid", "ntid", "tid"))
            start = builder.add(builder.mul(block, size), thread)
            stop = builder.select(builder.icmp_signed("<", start, stop), builder.add(start, step), start)
        return cgutils.make_anonymous_struct(builder, [start, stop, step])

    return types.range_state64_type(types.int64), generate


def _register(builder: Any, name: str) -> Any:
    kind, name = ir.FunctionType(_WORD, []), f"llvm.nvvm.read.ptx.sreg.{name}.x"
    return builder.zext(
        builder.call(cgutils.get_or_insert_function(builder.module, kind, name), []), ir.IntType(64)
    )


def _count(_typing: Any, mask: Any) -> Any:
    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return builder.ctpop(arguments[0])

    return types.int64(types.int64), generate


def _lowest(_typing: Any, mask: Any) -> Any:
    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return builder.and_(builder.cttz(arguments[0], cgutils.true_bit), ir.IntType(64)(63))

    return types.int64(types.int64), generate


def _scratch(_typing: Any, dtype: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, _arguments: Any) -> Any:
        words = cgutils.alloca_once(builder, ir.IntType(64), size=dtype.dtype.size // 8 + 1)
        return builder.bitcast(words, context.get_value_type(signature.return_type))

    return dtype.dtype(dtype), generate


def _copy(_typing: Any, target: Any, source: Any, size: Any) -> Any:
    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        if _on_gpu(builder):
            with _words(builder, arguments[2], *arguments[:2]) as (to, given):
                builder.store(builder.load(given), to)
        else:
            cgutils.raw_memcpy(builder, *arguments, itemsize=1)
        return context.get_dummy_value()

    return types.none(target, target, types.intp), generate


def _clear(_typing: Any, record: Any, size: Any) -> Any:
    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        if _on_gpu(builder):
            with _words(builder, arguments[1], arguments[0]) as (word,):
                builder.store(_WORD(0), word)
        else:
            cgutils.memset(builder, *arguments, 0)
        return context.get_dummy_value()

    return types.none(record, types.intp), generate


def _rows(_typing: Any, floats: Any, start: Any, length: Any, dtype: Any) -> Any:
    records = types.Array(dtype.dtype, 1, "C")

    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        first = builder.gep(context.make_array(floats)(context, builder, arguments[0]).data, [arguments[1]])
        result = context.make_array(records)(context, builder)
        size = context.get_constant(types.intp, dtype.dtype.size)
        data = builder.bitcast(first, result.data.type)
        context.populate_array(
            result, data=data, shape=[arguments[2]], strides=[size], itemsize=size, meminfo=None
        )
        return result._getvalue()

    return records(floats, types.intp, types.intp, dtype), generate


def _spread(_typing: Any, array: Any, start: Any, mask: Any) -> Any:
    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        first = builder.gep(context.make_array(array)(context, builder, arguments[0]).data, [arguments[1]])
        bits = builder.bitcast(builder.trunc(arguments[2], ir.IntType(8)), ir.VectorType(ir.IntType(1), 8))
        eight = ir.VectorType(ir.IntType(8), 8)
        builder.store(builder.zext(bits, eight), builder.bitcast(first, eight.as_pointer()), align=1)
        return context.get_dummy_value()

    return types.none(array, types.intp, types.int64), generate


def _prefetch(_typing: Any, record: Any, start: Any, stop: Any) -> Any:
    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        if _on_gpu(builder):
            return context.get_dummy_value()
        hints = [ir.IntType(32)(hint) for hint in (0, 3, 1)]  # To be read, to be kept, and data.
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, *(hint.type for hint in hints)])
        fetch = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        first = builder.bitcast(arguments[0], cgutils.voidptr_t)
        with cgutils.for_range_slice(builder, *arguments[1:], cgutils.intp_t(CACHE_LINE)) as (offset, _):
            builder.call(fetch, [builder.gep(first, [offset]), *hints])
        return context.get_dummy_value()

    return types.none(record, types.intp, types.intp), generate


each: Callable[[int], range] = intrinsic(_each)
"""`range` for a kernel's outer loop. On a GPU, where that kernel can then run too, each row has a thread."""
count: Callable[[int], int] = intrinsic(_count)
"""How many bits of a mask are set."""
lowest: Callable[[int], int] = intrinsic(_lowest)
"""The position of the lowest set bit of a mask, which must have one."""
scratch: Callable[[Any], Any] = intrinsic(_scratch)
"""An unfilled record of a dtype. It lives until the calling function returns."""
copy_bytes: Callable[[Any, Any, int], None] = intrinsic(_copy)
"""Copies that many leading bytes, a multiple of four, to one record from another of its type."""
clear_bytes: Callable[[Any, int], None] = intrinsic(_clear)
"""Sets that many leading bytes of a record, a multiple of four, to zero."""
rows: Callable[[Any, int, int, Any], Any] = intrinsic(_rows)
"""Part of a contiguous float array, from a position on, seen as that many records of a dtype."""
spread: Callable[[Any, int, int], None] = intrinsic(_spread)
"""Writes the lowest eight bits of a mask as bytes of an array, from a position on."""
prefetch: Callable[[Any, int, int], None] = intrinsic(_prefetch)
"""Has a record's bytes, from one position to another, brought into the processor's cache meanwhile."""
