"""Arithmetic that writes LLVM instructions: on a double, a vector of doubles, or a dual number of either."""

import math
from dataclasses import dataclass
from typing import Any

from llvmlite import ir
from numba.core import cgutils

SINGLE, DOUBLE, INTEGER = ir.FloatType(), ir.DoubleType(), ir.IntType(64)
_LN2_HIGH, _LN2_LOW = 0.6931471803691238, 1.9082149292705877e-10
_SMALLEST_EXPONENT = -708.0
"""Below this, `exp` is 0 rather than a subnormal number, which many processors handle slowly."""


def vector(element: ir.Type, width: int) -> ir.Type:
    return element if width == 1 else ir.VectorType(element, width)


@dataclass
class Value:
    """A double in each of `width` lanes; or a single, which has no `exp` and no `log`."""

    builder: ir.IRBuilder
    width: int
    code: Any

    @staticmethod
    def broadcast(builder: ir.IRBuilder, width: int, scalar: Any) -> "Value":
        if width > 1:
            first = builder.insert_element(
                vector(scalar.type, width)(ir.Undefined), scalar, ir.IntType(32)(0)
            )
            scalar = builder.shuffle_vector(first, first, vector(ir.IntType(32), width)(None))
        return Value(builder, width, scalar)

    @property
    def _element(self) -> ir.Type:
        return getattr(self.code.type, "element", self.code.type)

    def to(self, element: ir.Type) -> "Value":
        if element == self._element:
            return self
        convert = self.builder.fpext if element == DOUBLE else self.builder.fptrunc
        return self._new(convert(self.code, vector(element, self.width)))

    def _new(self, code: Any) -> "Value":
        return Value(self.builder, self.width, code)

    def _constant(self, element: ir.Type, number: float) -> Any:
        return vector(element, self.width)([number] * self.width if self.width > 1 else number)

    def _code_of(self, other: "Value | float") -> Any:
        return other.code if isinstance(other, Value) else self._constant(self._element, other)

    def _apply(self, instruction: str, other: "Value | float") -> "Value":
        emit = getattr(self.builder, instruction)
        return self._new(emit(self.code, self._code_of(other), flags=("contract",)))

    def _intrinsic(self, name: str) -> "Value":
        name = f"llvm.{name}.{f'v{self.width}' * (self.width > 1)}{self._element.intrinsic_name}"
        signature = ir.FunctionType(self.code.type, [self.code.type])
        function = cgutils.get_or_insert_function(self.builder.module, signature, name)
        return self._new(self.builder.call(function, [self.code]))

    def _on_bits(self, *steps: tuple[str, int]) -> "Value":
        bits = self.builder.bitcast(self.code, vector(INTEGER, self.width))
        for instruction, operand in steps:
            bits = getattr(self.builder, instruction)(bits, self._constant(INTEGER, operand))
        return self._new(self.builder.bitcast(bits, self.code.type))

    def _polynomial(self, coefficients: list[float]) -> "Value":
        """Even and odd terms are summed apart, which halves the chain of dependent operations."""
        square, halves = self * self, []
        for *lower, highest in (coefficients[0::2], coefficients[1::2]):
            total = self._new(self._code_of(highest))
            for coefficient in reversed(lower):
                total = total * square + coefficient
            halves.append(total)
        return halves[1] * self + halves[0]

    def __add__(self, other: "Value | float") -> "Value":
        return self._apply("fadd", other)

    def __sub__(self, other: "Value | float") -> "Value":
        return self._apply("fsub", other)

    def __mul__(self, other: "Value | float") -> "Value":
        return self._apply("fmul", other)

    def __truediv__(self, other: "Value | float") -> "Value":
        return self._apply("fdiv", other)

    def __neg__(self) -> "Value":
        return self._new(self.builder.fneg(self.code))

    def __abs__(self) -> "Value":
        return self._intrinsic("fabs")

    def compare(self, relation: str, other: "Value | float") -> Any:
        return self.builder.fcmp_ordered(relation, self.code, self._code_of(other))

    def unless(self, mask: Any, other: "Value | float") -> "Value":
        """`other` in the lanes of `mask`, and this value in the rest."""
        return self._new(self.builder.select(mask, self._code_of(other), self.code))

    def largest(self) -> "Value":
        """Lanes meet in pairs, at distances that double. A NaN wins."""
        best, distance = self, 1
        while distance < self.width:
            partners = vector(ir.IntType(32), self.width)([lane ^ distance for lane in range(self.width)])
            other = self._new(self.builder.shuffle_vector(best.code, best.code, partners))
            broken = self.builder.fcmp_unordered("uno", other.code, other.code)
            best, distance = (
                best.unless(self.builder.or_(other.compare(">", best), broken), other),
                2 * distance,
            )
        return best

    def sqrt(self) -> "Value":
        return self._intrinsic("sqrt")

    def exp(self) -> "Value":
        """Good to about 2e-16 relative, for arguments up to 709."""
        rounder = 2.0**52 + 1023.0  # Adding it leaves the biased exponent in the low bits.
        vanishes = self.compare("<", _SMALLEST_EXPONENT)
        x = self.unless(vanishes, 0.0)
        biased = x * (1 / math.log(2)) + rounder
        twos = biased - rounder
        rest = x - twos * _LN2_HIGH - twos * _LN2_LOW
        series = rest._polynomial([1 / math.factorial(k) for k in range(13)])
        return (series * biased._on_bits(("shl", 52))).unless(vanishes, 0.0)

    def log(self) -> "Value":
        """Good to about 2e-16, for positive normal numbers. The logarithm of 0 comes out as -709."""
        root_half, one, two_to_52 = 0x3FE6A09E667F3BCD, 0x3FF0000000000000, 0x4330000000000000
        moved = self._on_bits(("add", one - root_half))
        twos = moved._on_bits(("lshr", 52), ("or_", two_to_52)) - (2.0**52 + 1023.0)
        mantissa = moved._on_bits(("and_", 2**52 - 1), ("add", root_half))
        ratio = (mantissa - 1.0) / (mantissa + 1.0)
        series = (ratio * ratio)._polynomial([2 / (2 * k + 1) for k in range(10)])
        return twos * math.log(2) + ratio * series

    def rough_log(self) -> "Value":
        """Good to 0.03. The bits of a positive double, read as a number, are nearly its logarithm."""
        leading = self._on_bits(("lshr", 20), ("or_", 0x4330000000000000)) - 2.0**52
        return leading * (math.log(2) / 2.0**32) + (0.03 - 1023 * math.log(2))


@dataclass
class Dual:
    """A value and its derivative along a tangent vector."""

    value: Value
    slope: Value

    def __add__(self, other: "Dual") -> "Dual":
        return Dual(self.value + other.value, self.slope + other.slope)

    def __sub__(self, other: "Dual") -> "Dual":
        return Dual(self.value - other.value, self.slope - other.slope)

    def __mul__(self, other: "Dual") -> "Dual":
        return Dual(self.value * other.value, self.slope * other.value + self.value * other.slope)

    def __truediv__(self, other: "Dual") -> "Dual":
        quotient = self.value / other.value
        return Dual(quotient, (self.slope - quotient * other.slope) / other.value)

    def __neg__(self) -> "Dual":
        return Dual(-self.value, -self.slope)

    def __abs__(self) -> "Dual":
        return self.unless(self.value.compare("<", 0.0), -self)

    def compare(self, relation: str, other: "Dual") -> Any:
        return self.value.compare(relation, other.value)

    def unless(self, mask: Any, other: "Dual") -> "Dual":
        return Dual(self.value.unless(mask, other.value), self.slope.unless(mask, other.slope))

    def sqrt(self) -> "Dual":
        root = self.value.sqrt()
        return Dual(root, self.slope / (root + root))

    def exp(self) -> "Dual":
        power = self.value.exp()
        return Dual(power, power * self.slope)

    def log(self) -> "Dual":
        return Dual(self.value.log(), self.slope / self.value)
