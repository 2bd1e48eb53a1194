"""The replicator's orbit by heyoka in extended precision, which shares no code with the engine."""

import copy

import heyoka
import numpy as np
from engine import equations, to_profile, to_state
from labels_checks import CutShortError

LONGEST = 11_000
"""Units of time within which the exponential of a score cannot overflow in extended precision."""


class ExtendedRun:
    """What `Run` is, for interior starts."""

    def __init__(self, game, rule, start):
        self.game, self.rule, self.unit = game, rule, 1 / rule.flow(game).speed
        state = to_state(game, "scores", start[None].astype(np.longdouble))[0]
        self.solver = heyoka.taylor_adaptive(
            equations(game, "scores"), state, compact_mode=True, fp_type=np.longdouble
        )

    @property
    def now(self):
        return float(self.solver.time)

    def at(self, times):
        grid, places = np.unique(np.append(0, times).astype(np.longdouble), return_inverse=True)
        if self.now + grid[-1] > LONGEST * self.unit:
            raise CutShortError
        # Where the field looks constant, longer steps would jump over the next switch.
        run = self.solver.propagate_grid(self.solver.time + grid, max_delta_t=np.longdouble(8 * self.unit))
        return to_profile(self.game, "scores", run[-1])[places[1:]].astype(float)

    def reach(self, time):
        self.at(min(time, LONGEST / 3 * self.unit))

    def twin(self):
        twin = copy.copy(self)
        twin.solver = copy.deepcopy(self.solver)
        twin.solver.state[:] += 1e-9 * np.random.default_rng(1).normal(size=len(twin.solver.state))
        return twin
