"""The loops of `pivoting` and `ladders`, compiled. Small games never import this module."""

from numba.extending import register_jitable

from bendixson.engine.compiling import kernel
from bendixson.theory.equilibria import ladders, pivoting

for helper in (
    pivoting.pivot,
    pivoting.place,
    pivoting.lowest,
    pivoting.steepest,
    pivoting.largest,
    pivoting.hold,
    pivoting.refuted,
    pivoting.neglect,
    pivoting.open_action,
    pivoting.fork,
    ladders.drive,
    ladders.next_level,
    ladders.close_ring,
    ladders.climb,
):
    register_jitable(_nrt=False)(helper)  # They allocate nothing, and counting references is slow.

follow = kernel(pivoting.follow)
arrange = kernel(ladders.arrange)
advance = kernel(ladders.advance)
descend = kernel(pivoting.descend)
