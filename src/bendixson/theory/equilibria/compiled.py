"""The loops of `pivoting` and `ladders`, compiled. Small games never import this module."""

from numba.extending import register_jitable

from bendixson.engine.compiling import kernel
from bendixson.theory.equilibria import ladders, pivoting

for helper in (
    pivoting.pivot,
    pivoting.place,
    pivoting.steepest,
    pivoting.largest,
    pivoting.hold,
    pivoting.refuted,
    pivoting.open_action,
    pivoting.fork,
    ladders.drive,
    ladders.next_level,
    ladders.close_ring,
    ladders.climb,
):
    register_jitable(helper)

descend = kernel(pivoting.descend)
follow = kernel(pivoting.follow)
arrange = kernel(ladders.arrange)
advance = kernel(ladders.advance)
