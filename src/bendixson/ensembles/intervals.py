"""The confidence interval of a share."""

import numpy as np

from bendixson.model.arrays import Floats

_QUANTILE = 1.959963984540054
"""Of the normal distribution, for two-sided 95% intervals."""


def wilson(shares: Floats, trials: int) -> Floats:
    """Wilson's score interval for each share of some trials: shape (shares, 2)."""
    weight = _QUANTILE**2 / trials
    middle = (shares + weight / 2) / (1 + weight)
    half = np.sqrt(weight * shares * (1 - shares) + weight**2 / 4) / (1 + weight)
    return np.column_stack([np.clip(middle - half, 0, shares), np.clip(middle + half, shares, 1)])
