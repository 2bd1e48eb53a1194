"""What kernels need to work on arrays at no cost: methods of named tuples, unchecked views, prefetching."""

import functools
import inspect
from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.core.typing.templates import AttributeTemplate, infer_getattr
from numba.extending import intrinsic, overload_method

from bendixson.engine.structs import inline

Class = TypeVar("Class", bound=type)

# Without the runtime, a helper cannot allocate, and so does not count references to its arrays.
_OPTIONS = {"_nrt": False, "forceinline": True, "no_cfunc_wrapper": True, "error_model": "numpy"}
_aliases: dict[tuple[type, str], str] = {}


def inline_methods(cls: Class) -> Class:
    """Let kernels call the methods of a NamedTuple. The class is resolved when the kernel compiles."""
    for name, method in vars(cls).items():
        if inspect.isfunction(method) and not name.startswith("_"):
            _aliases[cls, name] = f"{cls.__module__}.{method.__qualname__}"
            _declare(_aliases[cls, name], method)
    return cls


def _declare(alias: str, method: Callable[..., Any]) -> None:
    # Numba gives a method to all named tuples, so under its own name it would hide other tuples' fields.
    choose = functools.wraps(method)(lambda *_: method)
    overload_method(types.BaseNamedTuple, alias, strict=False, jit_options=_OPTIONS)(choose)


@infer_getattr
class _Methods(AttributeTemplate):
    key = types.BaseNamedTuple

    def generic_resolve(self, instance: Any, name: str) -> Any:
        alias = _aliases.get((instance.instance_class, name))
        return self.context.resolve_getattr(instance, alias) if alias else None


@intrinsic
def window(_: Any, array: Any, first: Any, count: Any, step: Any) -> Any:
    """`array[first::step][:count]` of a flat array, without the checks that would stop vectorisation."""
    strided = array.copy(layout="A")

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        view = context.make_array(strided)(context, builder, values[0])
        view.data = builder.gep(view.data, [values[1]])
        view.nitems = values[2]
        view.shape = builder.insert_value(view.shape, values[2], 0)
        size = context.get_constant(types.intp, array.dtype.bitwidth // 8)
        view.strides = builder.insert_value(view.strides, builder.mul(values[3], size), 0)
        return view._getvalue()

    return strided(array, types.intp, types.intp, types.intp), generate


@intrinsic
def prefetch(_: Any, array: Any, index: Any) -> Any:
    """Ask for an entry to be brought into the cache. An index past the end does no harm."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        data = context.make_array(array)(context, builder, values[0]).data
        address = builder.bitcast(builder.gep(data, [values[1]]), cgutils.voidptr_t)
        kind = ir.FunctionType(ir.VoidType(), [address.type, *[cgutils.int32_t] * 3])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [address, *map(cgutils.int32_t, (0, 3, 1))])  # To read, to keep, and data.
        return context.get_dummy_value()

    return types.none(array, types.intp), generate


@inline
def unsigned(index: Any) -> Any:
    """An index that cannot count from the end, which saves the test."""
    return np.uint64(index)


@inline
def signed(index: Any) -> Any:
    """An index as the one type that all branches and callers can share."""
    return np.int64(index)
