"""The number type of compiled equations: one orbit per vector lane, with or without a tangent.

Numbers take `+ - * /`, `abs`, `min`, `max` and `math.exp`, `math.log` and `math.sqrt`, and mix with
floats. An array of singles gives numbers in single precision, which mix with the others and take no
`exp` or `log`. Comparisons give a mask, for `where` and `some`: no branch may depend on one lane alone.
"""

import functools
import math
import operator
from collections.abc import Callable
from typing import Any, TypeAlias

from llvmlite import ir
from numba.core import codegen, config, types
from numba.core.typeconv import Conversion
from numba.core.typing import templates
from numba.extending import lower_builtin, lower_cast, models, overload, register_model

from bendixson.engine.emitting import DOUBLE, SINGLE, Dual, Value, vector

Number: TypeAlias = Any
Mask: TypeAlias = Any

_CPU = codegen.get_host_cpu_features() if config.CPU_FEATURES is None else config.CPU_FEATURES
_FEATURES = _CPU.split(",")
WIDTH = 32 if "+avx512f" in _FEATURES else 16 if "+avx" in _FEATURES else 8
"""Lanes in a number: four registers, which is enough independent work to hide an instruction's latency."""


class NumberType(types.Type):
    def __init__(self, width: int, dual: bool, single: bool = False) -> None:
        self.width, self.dual, self.single = width, dual, single
        super().__init__(name=f"{'Dual' if dual else 'Singles' if single else 'Lanes'}{width}")

    @property
    def element(self) -> ir.Type:
        return SINGLE if self.single else DOUBLE

    def unify(self, _: Any, other: types.Type) -> types.Type | None:
        return _common(self, other)

    def can_convert_from(self, _: Any, other: types.Type) -> Conversion | None:
        if self.single and other == NumberType(self.width, False):
            return Conversion.unsafe
        return Conversion.safe if _common(self, other) == self else None


class MaskType(types.Type):
    def __init__(self, width: int) -> None:
        self.width = width
        super().__init__(name=f"Mask{width}")


@register_model(NumberType)
class _NumberModel(models.PrimitiveModel):
    def __init__(self, manager: Any, number: NumberType) -> None:
        lanes = vector(number.element, number.width)
        super().__init__(manager, number, ir.LiteralStructType([lanes, lanes]) if number.dual else lanes)


@register_model(MaskType)
class _MaskModel(models.PrimitiveModel):
    def __init__(self, manager: Any, mask: MaskType) -> None:
        super().__init__(manager, mask, vector(ir.IntType(1), mask.width))


def _common(*kinds: types.Type) -> NumberType | None:
    """The type that holds all of these, if they are numbers and at least one is ours."""
    ours = [kind for kind in kinds if isinstance(kind, NumberType | MaskType)]
    if not ours or not all(kind in ours or isinstance(kind, types.Float | types.Integer) for kind in kinds):
        return None
    numbers = [kind for kind in ours if isinstance(kind, NumberType)]
    single = bool(numbers) and all(kind.single for kind in numbers)
    return NumberType(ours[0].width, any(kind.dual for kind in numbers), single)


def _unpack(context: Any, builder: Any, code: Any, kind: types.Type, wanted: NumberType) -> Any:
    if isinstance(kind, MaskType):
        return code
    if not isinstance(kind, NumberType):
        scalar = context.cast(builder, code, kind, types.float32 if wanted.single else types.float64)
        value = Value.broadcast(builder, wanted.width, scalar)
    elif kind.dual:
        return Dual(*(Value(builder, kind.width, builder.extract_value(code, part)) for part in (0, 1)))
    else:
        value = Value(builder, kind.width, code).to(wanted.element)
    return Dual(value, Value.broadcast(builder, wanted.width, DOUBLE(0.0))) if wanted.dual else value


def _pack(builder: Any, result: Any) -> Any:
    if isinstance(result, Dual):
        pair = ir.LiteralStructType([result.value.code.type] * 2)(ir.Undefined)
        return builder.insert_value(builder.insert_value(pair, result.value.code, 0), result.slope.code, 1)
    return result.code if isinstance(result, Value) else result


@lower_cast(types.Number, NumberType)
@lower_cast(NumberType, NumberType)
def _promote(context: Any, builder: Any, source: types.Type, target: NumberType, code: Any) -> Any:
    return _pack(builder, _unpack(context, builder, code, source, target))


def _define(
    function: Any,
    patterns: list[tuple[Any, ...]],
    emit: Callable[..., Any],
    result: Callable[[NumberType], types.Type] = lambda number: number,
) -> None:
    """Teach Numba `function` for arguments that match a pattern. `emit` gets the builder and the operands."""

    class Typing(templates.AbstractTemplate):
        key = function

        def generic(self, kinds: tuple[types.Type, ...], _: Any) -> Any:
            matches = any(len(p) == len(kinds) and all(map(isinstance, kinds, p)) for p in patterns)
            number = _common(*kinds) if matches else None
            return None if number is None else result(number)(*map(types.unliteral, kinds))

    def generate(context: Any, builder: Any, signature: Any, codes: Any) -> Any:
        number = _common(*signature.args)
        assert number is not None
        operands = (
            _unpack(context, builder, code, kind, number) for code, kind in zip(codes, signature.args)
        )
        return _pack(builder, emit(builder, *operands))

    templates.infer_global(function, types.Function(Typing))
    for pattern in patterns:
        lower_builtin(function, *pattern)(generate)


def where(mask: Mask, then: Number, otherwise: Number) -> Number:
    """`then` in the lanes of `mask`, and `otherwise` in the rest."""


def some(mask: Mask) -> Any:
    """Whether the mask holds in any lane."""


def primal(number: Number) -> Number:
    """The number without its tangent."""


def rough_log(number: Number) -> Number:
    """The logarithm of a number that has no tangent, to within 0.03."""


def across_lanes(number: Number) -> Number:
    """The largest of all lanes, or NaN if one is, in each lane. The number has no tangent."""


def _any_lane(builder: Any, mask: Any) -> Any:
    bits = ir.IntType(getattr(mask.type, "count", 1))
    return builder.icmp_unsigned("!=", builder.bitcast(mask, bits), bits(0))


def _mask(number: NumberType) -> MaskType:
    return MaskType(number.width)


def _plainly(operation: Callable[..., Any], _: Any, *operands: Any) -> Any:
    return operation(*operands)


_ONE: list[tuple[Any, ...]] = [(NumberType,)]
_TWO: list[tuple[Any, ...]] = [
    (NumberType, NumberType),
    (NumberType, types.Number),
    (types.Number, NumberType),
]

for _name in ("add", "sub", "mul", "truediv"):
    for _function in (getattr(operator, _name), getattr(operator, f"i{_name}")):
        _define(_function, _TWO, functools.partial(_plainly, getattr(operator, _name)))
for _name, _relation in {"lt": "<", "le": "<=", "gt": ">", "ge": ">="}.items():
    _define(getattr(operator, _name), _TWO, lambda _, a, b, r=_relation: a.compare(r, b), _mask)
for _name in ("exp", "log", "sqrt"):
    _define(getattr(math, _name), _ONE, functools.partial(_plainly, operator.methodcaller(_name)))
_define(rough_log, _ONE, lambda _, a: a.rough_log())
_define(across_lanes, _ONE, lambda _, a: a.largest())
_define(operator.neg, _ONE, lambda _, a: -a)
_define(abs, _ONE, lambda _, a: abs(a))
# Like Python's own, both keep their first argument unless the second beats it, so a first NaN stays.
_define(min, _TWO, lambda _, a, b: a.unless(b.compare("<", a), b))
_define(max, _TWO, lambda _, a, b: a.unless(b.compare(">", a), b))
_define(primal, _ONE, lambda _, a: getattr(a, "value", a), lambda number: NumberType(number.width, False))
_define(
    where,
    [(MaskType, *pair) for pair in [*_TWO, (types.Number, types.Number)]],
    lambda _, mask, then, otherwise: otherwise.unless(mask, then),
)
_define(some, [(MaskType,)], _any_lane, lambda _: types.boolean)
_define(operator.and_, [(MaskType, MaskType)], lambda builder, a, b: builder.and_(a, b), _mask)
_define(operator.or_, [(MaskType, MaskType)], lambda builder, a, b: builder.or_(a, b), _mask)
_define(operator.invert, [(MaskType,)], lambda builder, a: builder.not_(a), _mask)


@overload(where, strict=False)
def _where_of_one_truth(mask: Any, then: Any, otherwise: Any) -> Any:
    return (lambda mask, then, otherwise: then if mask else otherwise) if mask == types.boolean else None


@overload(some, strict=False)
def _some_of_one_truth(mask: Any) -> Any:
    return (lambda mask: mask) if mask == types.boolean else None
