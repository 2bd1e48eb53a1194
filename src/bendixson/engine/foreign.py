"""Users' own functions, which enter compiled code through one fixed signature and so compile apart."""

from collections.abc import Callable
from typing import Any

import numba
from llvmlite import ir
from numba.core import errors, types
from numba.extending import intrinsic

from bendixson.engine.structs import Pointer, at, flat, inline, lane_count
from bendixson.model.errors import InputError

_DOUBLES = types.CPointer(types.float64)
_SIGNATURE = types.void(_DOUBLES, _DOUBLES, _DOUBLES, types.int64, types.int64)


def foreign(wrapper: Callable[..., None], what: str) -> Any:
    """Compile `wrapper(first, second, third, count, stride)`, which calls a user's function.

    It gets one lane of three pointers: entry i is at `i * stride`. Keep the result while its address is used.
    """
    try:
        return numba.cfunc(_SIGNATURE, error_model="numpy")(wrapper)
    except errors.NumbaError as error:
        raise InputError(
            f"{what} cannot be compiled. Use only arithmetic, math and NumPy in it.\n{error}"
        ) from None


@intrinsic
def _call(_: Any, address: Any, first: Any, second: Any, third: Any, count: Any, stride: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, codes: Any) -> Any:
        kind = ir.FunctionType(ir.VoidType(), [code.type for code in codes[1:]])
        builder.call(builder.inttoptr(codes[0], kind.as_pointer()), codes[1:])
        return context.get_dummy_value()

    return types.none(types.int64, *_SIGNATURE.args), generate


@intrinsic
def on_stack(_: Any, count: Any) -> Any:
    """Room for some doubles until the caller returns. An array of its own would cost more than most rules."""
    return _DOUBLES(types.int64), lambda _, builder, __, codes: builder.alloca(ir.DoubleType(), codes[0])


@intrinsic
def _row_length(_: Any, pointer: Any) -> Any:
    doubles = pointer.dtype.width * (2 if pointer.dtype.dual else 1)
    return types.int64(pointer), lambda *_: ir.IntType(64)(doubles)


@intrinsic
def has_tangent(_: Any, pointer: Any) -> Any:
    """1 if the numbers behind a pointer are dual, or else 0. Their tangents lie half a row on."""
    return types.int64(pointer), lambda *_: ir.IntType(64)(int(pointer.dtype.dual))


@inline
def in_each_lane(address: int, first: Pointer, second: Pointer, third: Pointer, count: int) -> None:
    """Call a `foreign` function on each lane of three runs of numbers. It does not see their tangents."""
    for lane in range(lane_count(first)):
        one, two, three = at(flat(first), lane), at(flat(second), lane), at(flat(third), lane)
        _call(address, one, two, three, count, _row_length(first))
