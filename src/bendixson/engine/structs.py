"""Structs and tasks: how compiled parts hold their data and call each other.

A task is a compiled function of one struct, called through its address. So the driver, each stepper,
each observer and each rule compile and cache apart, and combine freely at run time.
"""

import array
import ctypes
import dataclasses
import functools
import hashlib
import math
import struct
from collections.abc import Callable
from typing import Any, TypeAlias, TypeVar, dataclass_transform

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.core.typing import templates
from numba.extending import (
    intrinsic,
    lower_getattr_generic,
    models,
    overload,
    register_jitable,
    register_model,
)
from numba.mviewbuf import memoryview_get_buffer

from bendixson.engine.compiling import cached
from bendixson.engine.loops import Rolled
from bendixson.engine.numbers import NumberType

Pointer: TypeAlias = Any
"""An array, which compiled code sees as a bare pointer. One axis: plain values. Axes (rows, lanes):
numbers. Axes (rows, 2, lanes): dual numbers. Make the last two with `aligned`."""
Function = TypeVar("Function", bound=Callable[..., Any])

_WORD = ir.IntType(64)
_OPTIONS = {"_nrt": False, "error_model": "numpy", "pipeline_class": Rolled}
_INLINE = {"forceinline": True, "no_cfunc_wrapper": True, **_OPTIONS}
_ENTRY = ctypes.CFUNCTYPE(None, ctypes.c_void_p)
_ALIGNMENT = 256
"""Bytes: LLVM takes a vector to be aligned to its whole size."""


def inline(function: Function) -> Function:
    """A helper of compiled tasks. It allocates nothing, and is inlined into its callers."""
    return register_jitable(**_INLINE)(function)


def inline_if(path: str, value: int) -> Callable[[Function], Function]:
    """Like `inline`, for a helper called only if a `Fixed` field of its first argument has this value.

    Otherwise it is not even compiled. `path` leads to the field, as in "layout.actions".
    """

    def decorate(function: Function) -> Function:
        @overload(function, strict=False, jit_options=_INLINE)
        def choose(*kinds: Any) -> Any:
            found = functools.reduce(lambda kind, name: dict(kind.members)[name], path.split("."), kinds[0])
            return function if found == value else lambda *_: None

        return function

    return decorate


def address_of(values: Any) -> int:
    return memoryview_get_buffer(values, True)  # Ten times as fast as `values.ctypes.data`.


def aligned(*shape: int, single: bool = False) -> Pointer:
    """Zeros, placed so that compiled code may load them as vectors."""
    size = math.prod(shape)
    raw = np.zeros(size + _ALIGNMENT // 8)
    skip = -address_of(raw) % _ALIGNMENT // 8
    return (raw[skip:].view(np.float32) if single else raw[skip:])[:size].reshape(shape)


class Fixed(int):
    """An integer field that is compiled in: each value compiles anew."""


class StructType(types.Type):
    def __init__(self, name: str, members: tuple[tuple[str, Any], ...]) -> None:
        self.members = members
        super().__init__(name=f"{name}_{hashlib.sha256(str(members).encode()).hexdigest()[:10]}")


@register_model(StructType)
class _StructModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: StructType) -> None:
        super().__init__(manager, kind, _WORD.as_pointer())


@templates.infer_getattr
class _Members(templates.AttributeTemplate):
    key = StructType

    def generic_resolve(self, kind: StructType, name: str) -> Any:
        member = dict(kind.members).get(name)
        return types.int64 if isinstance(member, int) else member


@lower_getattr_generic(StructType)
def _member(context: Any, builder: Any, kind: StructType, words: Any, name: str) -> Any:
    place, member = next((i, member) for i, (known, member) in enumerate(kind.members) if known == name)
    if isinstance(member, int):
        return _WORD(member)
    slot = builder.bitcast(builder.gep(words, [_WORD(place)]), context.get_value_type(member).as_pointer())
    loaded = builder.load(slot)
    loaded.set_metadata("invariant.load", builder.module.add_metadata([]))
    return loaded


@functools.cache
def _numba_type(sketch: Any) -> Any:
    """The type that a sketch stands for. Sketches are plain tuples, because Numba's types hash slowly."""
    match sketch:
        case ("struct", name, fields, parts):
            return StructType(name, tuple(zip(fields, map(_numba_type, parts))))
        case ("fixed", value):
            return value
        case ("array", dtype, ()):
            return types.CPointer(numba.from_dtype(np.dtype(dtype)))
        case ("array", dtype, lanes):
            return types.CPointer(NumberType(lanes[-1], dual=len(lanes) == 2, single=dtype == "f"))
    return types.float64 if sketch == "float" else types.int64


@dataclass_transform(eq_default=False)
class Struct:
    """A dataclass of pointers, numbers, tasks and structs, which compiled code reads by name.

    Its fields never change. What changes lies behind its pointers.
    """

    def __init_subclass__(cls) -> None:
        dataclasses.dataclass(eq=False, repr=False)(cls)

    def __post_init__(self) -> None:
        fields, words, parts = vars(self), array.array("q"), []
        for value in fields.values():
            part: Any = "int"
            if isinstance(value, np.ndarray):
                assert value.flags.c_contiguous
                part = "array", value.dtype.char, value.shape[1:]
                value = address_of(value)
            elif isinstance(value, (Struct, Task)):
                part, value = value.sketch, value.address
            elif isinstance(value, Fixed):
                part = ("fixed", int(value))
            elif isinstance(value, float):
                value, part = struct.unpack("q", struct.pack("d", value))[0], "float"
            words.append(value)
            parts.append(part)
        self.sketch: Any = ("struct", type(self).__name__, tuple(fields), tuple(parts))
        self._words = words
        self.address: int = words.buffer_info()[0]


@functools.cache
def _compiled(function: Callable[[Any], None], sketch: Any) -> Any:
    enclosed = (cell.cell_contents.__module__ for cell in function.__closure__ or ())
    with cached(function.__module__, *enclosed):
        return numba.cfunc(types.void(_numba_type(sketch)), cache=True, **_OPTIONS)(function)


class Task:
    """`function(owner)`, compiled. Python calls it, without the GIL; compiled code uses `perform`."""

    sketch = "int"

    def __init__(self, function: Callable[[Any], None], owner: Struct) -> None:
        self._bind(_compiled(function, owner.sketch).address, owner, owner.address)

    def _bind(self, entry: int, owner: object, argument: int) -> None:
        self._owner = owner
        self._words = array.array("q", (entry, argument))
        self.address = self._words.buffer_info()[0]

    def __call__(self) -> None:
        _ENTRY(self._words[0])(self._words[1])


class PythonTask(Task):
    """A task that calls back into Python. It must not raise."""

    def __init__(self, function: Callable[[], object]) -> None:
        entry = _ENTRY(lambda _: function() and None)
        self._bind(ctypes.cast(entry, ctypes.c_void_p).value or 0, entry, 0)


class _Nothing(Task):
    def __init__(self) -> None:
        self.address = 0


NOTHING: Task = _Nothing()
"""A task that `perform` skips. It is false in compiled code."""


@intrinsic
def perform(_: Any, task: Any) -> Any:
    """Run a task."""

    def generate(context: Any, builder: Any, signature: Any, codes: Any) -> Any:
        with builder.if_then(cgutils.is_not_null(builder, codes[0])):
            words = builder.inttoptr(codes[0], _WORD.as_pointer())
            entry, owner = (builder.load(builder.gep(words, [_WORD(i)])) for i in (0, 1))
            builder.call(
                builder.inttoptr(entry, ir.FunctionType(ir.VoidType(), [_WORD]).as_pointer()), [owner]
            )
        return context.get_dummy_value()

    return types.none(types.int64), generate


@intrinsic
def at(_: Any, pointer: Any, row: Any) -> Any:
    """The pointer, moved on by some rows."""
    return pointer(pointer, types.int64), lambda context, builder, _, codes: builder.gep(codes[0], codes[1:])


@intrinsic
def flat(_: Any, pointer: Any) -> Any:
    """Numbers as plain doubles, lane after lane and row after row."""
    doubles = types.CPointer(types.float64)

    def generate(context: Any, builder: Any, signature: Any, codes: Any) -> Any:
        return builder.bitcast(codes[0], context.get_value_type(doubles))

    return doubles(pointer), generate


@intrinsic
def gather(_: Any, pointer: Any, places: Any) -> Any:
    """The number whose lane i is `flat(pointer)[places[i]]`. It has several lanes and no tangent."""
    number = pointer.dtype

    def generate(context: Any, builder: Any, signature: Any, codes: Any) -> Any:
        values = builder.bitcast(codes[0], number.element.as_pointer())
        found = context.get_constant_null(number)
        if number.width == 1 or number.dual:  # Numba also lowers branches that a `Fixed` field rules out.
            return found
        for lane in range(number.width):
            place = builder.load(builder.gep(codes[1], [_WORD(lane)]))
            found = builder.insert_element(found, builder.load(builder.gep(values, [place])), _WORD(lane))
        return found

    return number(pointer, places), generate


@intrinsic
def lane_count(_: Any, pointer: Any) -> Any:
    """How many lanes the numbers behind a pointer have."""
    return types.int64(pointer), lambda *_: _WORD(pointer.dtype.width)


@intrinsic
def is_single(_: Any, pointer: Any) -> Any:
    """Whether the numbers behind a pointer are in single precision."""
    return types.boolean(pointer), lambda *_: ir.IntType(1)(pointer.dtype.single)
