"""The best and the worst correlated and coarse correlated equilibria, by linear programming.

A mediator draws a pure profile and tells each player its own action. In a correlated equilibrium nobody
gains by switching after hearing it; in a coarse one, nobody gains by committing to one action beforehand.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from bendixson.model.arrays import Floats, Ints
from bendixson.model.results import Result
from bendixson.model.stores import Tensor
from bendixson.theory import programs
from bendixson.theory.equilibria.normal_form import scaled


@dataclass(frozen=True, repr=False, eq=False)
class Distribution(Result):
    """A lottery over pure profiles."""

    profiles: Ints
    """A row for each profile that may be drawn, with the index of each player's action."""
    probabilities: Floats

    def summary(self) -> str:
        draws = zip(self.profiles.tolist(), self.probabilities)
        return ", ".join(f"{tuple(profile)}: {probability:.6g}" for profile, probability in draws)


def temptations(store: Tensor, coarse: bool) -> sparse.csr_array:
    """A row for each way to deviate, with the scaled gain that it brings at each pure profile."""
    tensors, parts = scaled(store).tensors, []
    numbered = np.arange(tensors[0].size).reshape(tensors[0].shape)
    for player, tensor in enumerate(tensors):
        count = tensor.shape[player]
        payoffs, profiles = (np.moveaxis(a, player, 0).reshape(count, -1) for a in (tensor, numbered))
        gain = payoffs[:, None] - payoffs  # By the action taken, the action advised, and the others' actions.
        rows = count if coarse else count**2
        columns, starts = np.tile(profiles.ravel(), count), np.arange(rows + 1) * (gain.size // rows)
        parts.append(sparse.csr_array((gain.ravel(), columns, starts), shape=(rows, tensor.size)))
    return sparse.vstack(parts, format="csr")


def highest(objective: Floats, deviations: sparse.csr_array, seconds: float) -> Distribution | None:
    """The lottery from which no deviation gains that maximises a tensor's mean; None if time runs out."""
    solution = programs.linear(
        (objective.max() - objective.ravel()) / (np.ptp(objective) or 1),
        deviations,
        np.zeros(deviations.shape[0]),
        np.ones((1, objective.size)),
        [1],
        time_limit=seconds,
    )
    if not solution.success:
        return None
    drawn = np.flatnonzero(solution.x > 0)
    profiles = np.transpose(np.unravel_index(drawn, objective.shape))
    return Distribution(profiles, solution.x[drawn] / solution.x[drawn].sum())
