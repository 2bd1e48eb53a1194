import numpy as np

from bendixson.theory.certificates.scope import Scope
from bendixson.theory.certificates.theorem import CELLS_PAPER, ELLIPSES, Family, Finding, theorem
from bendixson.theory.structure.spectrum import orbit_start


@theorem("ring centre", Family.GRADIENT, source=f"{CELLS_PAPER}, Theorem 6, with the rest point corrected")
def ring_centre(scope: Scope) -> Finding:
    """On a ring the eigenvalues are the Nth roots of the product of u, and two may be imaginary."""
    network, graph, setting = scope.require_root_cycle(), scope.graph, scope.setting
    sizes, (d0, d1) = graph.cycle_sizes, network.ends
    scope.require_switching_cycle()
    negative = setting.component_sums((d0 < 0) & (sizes > 0)) % 2 == 1
    scope.require(
        (sizes == 0) | (sizes % 4 == np.where(negative, 2, 0)),
        lambda i: (
            f"the ring of {scope.name(i)} has {sizes[i]:,} players "
            f"and a {'negative' if negative[i] else 'positive'} product of u"
        ),
    )
    ring = graph.root_cycle(scope.members[0])
    slopes = (d0 - d1)[ring]
    logs = np.log(abs(slopes))
    heights = np.cumsum(logs - logs.mean())
    phases = np.cumprod(np.sign(slopes)) * np.resize([1, -1j, -1, 1j], len(ring))
    start = orbit_start(network.thresholds(np.roll(ring, -1)), phases * np.exp(heights - heights.max()))
    return Finding(
        "Some starts are periodic: a ring of 4k players with a positive product of u, or of 4k + 2 with "
        "a negative one, has a plane of ellipses round its interior rest point.",
        {
            "root_cycle": setting.names(ring),
            "start": setting.profile([(ring, start)]),
            "period": 2 * np.pi / np.exp(logs.mean()),
        },
        starts=ELLIPSES,
    )
