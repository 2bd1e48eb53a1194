"""What one noisy orbit does in a window of time: rest near a point, oscillate, or neither."""

import math
from typing import NamedTuple

import numpy as np

from bendixson.dynamics.stochastic.runs import Runs, paced
from bendixson.model.arrays import Floats, Ints
from bendixson.model.game import Game
from bendixson.model.kinds import Kind

SAMPLES, SEGMENTS, WATCHED = 2048, 8, 32
"""Profiles in a window, its parts whose means reveal a drift, and the probabilities searched for a period."""
WELFARE_STRIDE = 7
"""Welfare costs more than a profile does, so it is computed for one sample in so many."""
NEAR = 0.1
"""The largest standard deviation of a probability that counts as near a point."""
STILL = 1e-9
"""A standard deviation that is only rounding."""
DRIFTING = 0.5
"""The share of a probability's variance between the segments' means, above which it drifts."""
COHERENT, SHARP = 0.4, 0.8
"""The correlation after one period that makes an oscillation, if it is wide and if it stays `NEAR`."""
FEWEST_PERIODS, FEWEST_SAMPLES = 6, 6
"""Periods in a window, and samples in a period."""
LOUD = 0.25
"""Probabilities with this share of the largest variance must all have the period."""


class Behaviour(NamedTuple):
    kind: Kind
    mean: Floats
    spread: float
    """The largest standard deviation of a probability."""
    welfare: float
    rounds: tuple[int, int]
    period: float = math.nan
    amplitude: float = math.nan
    coherence: float = math.nan
    restless: float = 0.0
    """The share of the probabilities that drift or stray from their mean."""


class Window(NamedTuple):
    """Statistics of several replicates, along a first axis, at evenly spaced rounds."""

    rounds: Ints
    mean: Floats
    variance: Floats
    between: Floats
    """The part of the variance that lies between the segments' means."""
    series: Floats
    """The watched probabilities, with shape (replicates, samples, watched)."""
    welfare: Floats

    def loudest(self) -> Ints:
        """The probabilities to watch next: a spread of those that vary most."""
        loud = [np.flatnonzero(row >= LOUD * row.max()) for row in self.variance]
        return np.array([spread_over(columns, self.series.shape[2]) for columns in loud])

    def behaviour(self, replicate: int) -> Behaviour:
        variance, rounds = self.variance[replicate], (int(self.rounds[0]), int(self.rounds[-1]))
        spread = math.sqrt(variance.max())
        seen = Behaviour(Kind.UNDECIDED, self.mean[replicate], spread, float(self.welfare[replicate]), rounds)
        if spread < STILL:
            return seen._replace(kind=Kind.EQUILIBRIUM)
        series, spacing = self.series[replicate], int(self.rounds[1] - self.rounds[0])
        lag, coherence = _recurrence(series)
        if coherence >= (SHARP if spread <= NEAR else COHERENT) and (lag >= FEWEST_SAMPLES or spacing == 1):
            low, high = np.quantile(series, [0.005, 0.995], axis=0)
            amplitude = float((high - low).max() / 2)
            return seen._replace(
                kind=Kind.PERIODIC, period=lag * spacing, amplitude=amplitude, coherence=coherence
            )
        restless = (self.between[replicate] > DRIFTING * variance + STILL**2) | (variance > NEAR**2)
        kind = Kind.UNDECIDED if restless.any() else Kind.EQUILIBRIUM
        return seen._replace(kind=kind, restless=float(restless.mean()))


def spread_over(columns: Ints, count: int) -> Ints:
    return columns[np.arange(count) * len(columns) // count]


def watch(game: Game, runs: Runs, spacing: int, watched: Ints, pooled: bool) -> Window:
    """Advance the runs by a window. If `pooled`, what varies is the mean strategy of all players."""
    rounds, count = max(runs.now, 0) + spacing * np.arange(1, SAMPLES + 1), len(watched)
    width = game.shape[0] if pooled else game.size
    total, squares = np.zeros((count, game.size)), np.zeros((count, width))
    sums = np.zeros((SEGMENTS, count, width))
    series, welfare = np.empty((count, SAMPLES, watched.shape[1])), np.zeros((count, SAMPLES))
    for stretch, profiles in paced(runs, rounds):
        samples = np.arange(stretch.start, stretch.stop)
        if (paid := samples % WELFARE_STRIDE == 0).any():
            welfare[:, samples[paid]] = game.player_payoffs(profiles[:, paid]).sum(axis=2)
        varying = profiles
        if pooled:
            varying = profiles.reshape(count, len(samples), game.count, width).mean(axis=2)
        series[:, stretch] = np.take_along_axis(varying, watched[:, None] % width, axis=2)
        for place, sample in enumerate(samples):  # One by one, so that pauses cannot change the rounding.
            if sample == 0:
                origin = varying[:, 0].copy()
            shift = varying[:, place] - origin
            total += profiles[:, place]
            sums[sample * SEGMENTS // SAMPLES] += shift
            squares += shift * shift
    means = sums / (SAMPLES // SEGMENTS)
    variance = np.maximum(squares / SAMPLES - means.mean(axis=0) ** 2, 0)
    mean_welfare = welfare[:, ::WELFARE_STRIDE].mean(axis=1)
    return Window(rounds, total / SAMPLES, variance, means.var(axis=0), series, mean_welfare)


def _recurrence(series: Floats) -> tuple[float, float]:
    """The lag of the autocorrelation's first peak, and the least correlation of a loud probability there."""
    variances = series.var(axis=0)
    if variances.max() < STILL**2:
        return math.nan, 0.0
    loud = series.T[variances >= LOUD * variances.max()]
    power = abs(np.fft.rfft(loud - loud.mean(axis=1, keepdims=True), 2 * SAMPLES)) ** 2
    lags = np.arange(2 * SAMPLES // FEWEST_PERIODS)
    correlations = np.fft.irfft(power)[:, lags] / (SAMPLES - lags)
    correlations /= correlations[:, :1].copy()
    common = correlations.mean(axis=0)
    crossings = np.flatnonzero(np.diff(common > 0)) + 1
    if len(crossings) < 3:
        return math.nan, 0.0
    peak = crossings[1] + common[crossings[1] : crossings[2]].argmax()
    if peak > SAMPLES / FEWEST_PERIODS:
        return math.nan, 0.0
    before, top, after = common[peak - 1 : peak + 2]
    return float(peak + (after - before) / (2 * (2 * top - before - after))), float(
        correlations[:, peak].min()
    )
