"""Processor instructions that Python has no spelling for."""

from collections.abc import Callable
from typing import Any, cast

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from dragoman.kernels.ragged import Array


def _on_bits(emit: Callable[[Any, Any], Any]) -> Callable[[int], int]:
    def typed(_: Any, bits: Any) -> Any:
        return types.int64(types.int64), lambda _context, builder, _signature, args: emit(builder, args[0])

    return cast(Callable[[int], int], intrinsic(typed))


_ZERO_IS_DEFINED = ir.Constant(ir.IntType(1), 0)
count_ones = _on_bits(lambda builder, bits: builder.ctpop(bits))
leading_zeros = _on_bits(lambda builder, bits: builder.ctlz(bits, _ZERO_IS_DEFINED))
trailing_zeros = _on_bits(lambda builder, bits: builder.cttz(bits, _ZERO_IS_DEFINED))


def _prefetch(_: Any, array: Any, index: Any) -> Any:
    def emit(context: Any, builder: Any, _signature: Any, args: Any) -> None:
        view = context.make_array(array)(context, builder, args[0])
        address = cgutils.get_item_pointer(context, builder, array, view, [args[1]])
        pointer, number = cgutils.voidptr_t, ir.IntType(32)
        shape = ir.FunctionType(ir.VoidType(), [pointer, number, number, number])
        hint = builder.module.declare_intrinsic("llvm.prefetch", [pointer], shape)
        for_reading, keep_close, data_cache = number(0), number(3), number(1)
        builder.call(hint, [builder.bitcast(address, pointer), for_reading, keep_close, data_cache])

    return types.void(array, types.intp), emit


prefetch = cast(Callable[[Array, int], None], intrinsic(_prefetch))
"""Starts loading `array[index]` into the cache. Any index is safe."""
