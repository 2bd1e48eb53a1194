"""Flushing subnormal numbers to 0. Many x86 processors take a hundred times as long over them."""

import platform
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic

_X86 = platform.machine().lower() in ("x86_64", "amd64")
_FLUSH = 0x8040
"""The bits of the control register that flush results and operands."""


def _control(builder: Any, instruction: str, slot: Any) -> None:
    if _X86:
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t])
        function = cgutils.get_or_insert_function(builder.module, kind, f"llvm.x86.sse.{instruction}")
        builder.call(function, [builder.bitcast(slot, cgutils.voidptr_t)])


@intrinsic
def start_flushing(_: Any) -> Any:
    """Flush on this thread from now on. Give the result to `stop_flushing`."""

    def generate(context: Any, builder: Any, signature: Any, codes: Any) -> Any:
        slot = cgutils.alloca_once(builder, cgutils.int32_t)
        _control(builder, "stmxcsr", slot)
        before = builder.load(slot)
        builder.store(builder.or_(before, before.type(_FLUSH)), slot)
        _control(builder, "ldmxcsr", slot)
        return before

    return types.int32(), generate


@intrinsic
def stop_flushing(_: Any, before: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, codes: Any) -> Any:
        _control(builder, "ldmxcsr", cgutils.alloca_once_value(builder, codes[0]))
        return context.get_dummy_value()

    return types.none(types.int32), generate
