"""Counter-based random numbers: a draw is a function of a key and a counter, and has no state.

Any thread can therefore make any draw, and results do not depend on how the work is divided. The
function is the output stage of SplitMix64 (Steele, Lea and Flood, 2014), whose draws serve as new keys.
"""

from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir
from numba.core import types
from numba.extending import intrinsic
from numpy.typing import NDArray

from bendixson.engine.compiling import kernel
from bendixson.engine.inlining import inline_methods, unsigned
from bendixson.engine.structs import inline
from bendixson.model.arrays import Floats, Ints, frozen

Keys = NDArray[np.uint64]

_STRIDE = np.uint64(0x9E3779B97F4A7C15)
_FIRST, _SECOND = np.uint64(0xBF58476D1CE4E5B9), np.uint64(0x94D049BB133111EB)
_QUICK_STRIDE, _QUICK_MASK = np.uint64(0xA0761D6478BD642F), np.uint64(0xE7037ED1A0B428DB)
HALF = 2**32
"""Half of a draw is a whole number below this."""


@inline
def bits(key: Any, counter: Any) -> Any:
    """64 random bits."""
    mixed = key + (np.uint64(counter) + np.uint64(1)) * _STRIDE
    mixed = (mixed ^ (mixed >> np.uint64(30))) * _FIRST
    mixed = (mixed ^ (mixed >> np.uint64(27))) * _SECOND
    return mixed ^ (mixed >> np.uint64(31))


@intrinsic
def _folded_product(_: Any, first: Any, second: Any) -> Any:
    """The upper word of a 128-bit product, exclusive-or its lower word."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        wide = ir.IntType(128)
        product = builder.mul(*(builder.zext(value, wide) for value in values))
        return builder.trunc(builder.xor(product, builder.lshr(product, wide(64))), values[0].type)

    return types.uint64(types.uint64, types.uint64), generate


@inline
def quick_bits(key: Any, counter: Any) -> Any:
    """64 random bits from one multiplication, as in Wang Yi's wyrand. Only for kernels, and not as keys."""
    state = key + np.uint64(counter) * _QUICK_STRIDE
    return _folded_product(state, state ^ _QUICK_MASK)


@inline
def halves(draw: Any) -> tuple[Any, Any]:
    """Two independent whole numbers below `HALF`."""
    return draw >> np.uint64(32), draw & np.uint64(HALF - 1)


@inline
def below(half: Any, count: Any) -> tuple[Any, Any]:
    """A whole number below `count`, and the unused randomness, which again lies below `HALF`."""
    return halves(half * np.uint64(count))


@inline
def fraction(draw: Any) -> Any:
    """A uniform number in [0, 1)."""
    return np.int64(draw >> np.uint64(11)) * 2.0**-53


def replicate_keys(seed: int, count: int, first: int = 0) -> Keys:
    """A key for each of `count` replicates, which are numbered from `first`."""
    return bits(np.random.SeedSequence(seed).generate_state(1, np.uint64), first + np.arange(count))


@inline_methods
class Neighbours(NamedTuple):
    """Draws a weighted neighbour in constant time, by Walker's alias method."""

    indptr: NDArray[np.uint32]
    indices: NDArray[np.uint32]
    aliases: NDArray[np.uint32]
    """For each edge, the odds of keeping it and the neighbour to take if not. Empty for equal weights."""

    def drawn(self, node: int, draw: Any) -> tuple[Any, Any]:
        """A neighbour (the node itself if it has none) and a spare half. Leaves the first half unused."""
        first, last = self.indptr[unsigned(node)], self.indptr[unsigned(node + 1)]
        place, spare = below(halves(draw)[1], last - first)
        if first == last:
            return np.uint32(node), halves(draw)[1]
        if len(self.aliases) == 0:
            return self.indices[first + place], spare
        toss, spare = halves(quick_bits(draw, 0))
        kept, alias = self.indices[first + place], self.aliases[first + place, 1]
        return (kept if toss < self.aliases[first + place, 0] else alias), spare


def neighbours(indptr: Ints, indices: Ints, weights: Floats) -> Neighbours:
    """The sampler for the rows of a sparse matrix with positive weights."""
    rows, columns = (frozen(a.astype(np.int32, copy=False).view(np.uint32)) for a in (indptr, indices))
    equal = len(weights) == 0 or weights.min() == weights.max()
    aliases = np.empty((0 if equal else len(weights), 2), dtype=np.uint32)
    if not equal:
        most = np.diff(indptr).max()
        _fill_aliases(rows, columns, weights, aliases, np.empty(most), np.empty((2, most), dtype=np.int64))
    return Neighbours(rows, columns, aliases)


@kernel
def _fill_aliases(
    indptr: Ints, indices: Ints, weights: Floats, aliases: Ints, load: Floats, stacks: Ints
) -> None:
    """Each light edge is topped up to the mean weight by a heavy one, which becomes its alias."""
    for node in range(len(indptr) - 1):
        first, degree = np.int64(indptr[node]), np.int64(indptr[node + 1] - indptr[node])
        total, light, heavy = 0.0, 0, 0
        for place in range(degree):
            total += weights[first + place]
        for place in range(degree):
            load[place] = weights[first + place] / total * degree
            aliases[first + place, 0], aliases[first + place, 1] = 0, indices[first + place]
            stacks[0, light] = stacks[1, heavy] = place
            light, heavy = light + (load[place] < 1), heavy + (load[place] >= 1)
        while light and heavy:
            place, donor = stacks[0, light - 1], stacks[1, heavy - 1]
            aliases[first + place, 0], aliases[first + place, 1] = load[place] * HALF, indices[first + donor]
            load[donor] -= 1 - load[place]
            stacks[0, light - 1] = donor
            light, heavy = light - (load[donor] >= 1), heavy - (load[donor] < 1)
