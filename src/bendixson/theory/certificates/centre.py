from typing import Any

import numpy as np

from bendixson.model.arrays import Ints
from bendixson.theory.certificates.scope import Scope, UnmetError
from bendixson.theory.certificates.theorem import CELLS_PAPER, ELLIPSES, Family, Finding, theorem
from bendixson.theory.structure.interior import interior_rest_point
from bendixson.theory.structure.spectrum import imaginary_mode, orbit_start


@theorem("centre", Family.GRADIENT, source=f"{CELLS_PAPER}, Theorems 1 and 2, corrected")
def centre(scope: Scope) -> Finding:
    """Round an interior rest point, a pair of purely imaginary eigenvalues carries a plane of ellipses."""
    scope.require_interaction()
    scope.require_two_actions()
    network, setting = scope.require_network(), scope.setting

    def ellipse(players: Ints) -> dict[str, Any]:
        matrix, constant = network.system(players)
        mode = imaginary_mode(matrix)
        if mode is None:
            raise UnmetError("no pair of eigenvalues of UE was shown to be purely imaginary")
        rest = interior_rest_point(matrix, constant, setting.counts[players], scope.thorough)
        if rest is None:
            raise UnmetError("no interior rest point was found")
        frequency, vector = mode
        start = setting.profile([(players, orbit_start(rest, vector))])
        return {"players": setting.names(players), "start": start, "period": 2 * np.pi / frequency}

    return Finding(
        "Some starts are periodic. No orbit converges that stays off the walls and has a component "
        "in their plane.",
        scope.require_each(ellipse, enough=1)[0],
        starts=ELLIPSES,
    )
