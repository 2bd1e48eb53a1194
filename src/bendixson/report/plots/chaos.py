"""Lyapunov exponents as they converge, Floquet multipliers, and Poincaré sections."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba_array

from bendixson.limits.floquet import Floquet
from bendixson.limits.lyapunov import Spectrum
from bendixson.limits.poincare import Section
from bendixson.model.arrays import Floats
from bendixson.model.errors import InputError
from bendixson.report.plots.spaces import chosen_columns, column_label
from bendixson.report.plots.style import BLUE, GREY, PALETTE, colour, legend, plain_text


def of_spectrum(spectrum: Spectrum, ax: Axes) -> None:
    """The largest exponents' estimates against the length of the run, over their final error bands."""
    entries = []
    for index in np.flatnonzero(np.isfinite(spectrum.exponents))[: len(PALETTE)]:
        exponent, error = spectrum.exponents[index], spectrum.errors[index]
        (line,) = ax.plot(spectrum.times, spectrum.history[:, index], color=colour(index))
        ax.axhspan(exponent - error, exponent + error, color=colour(index), alpha=0.15, linewidth=0)
        entries.append((line, f"{exponent:.3g} ± {error:.1g}"))
    ax.axhline(0, color=GREY, linewidth=0.8, zorder=1)
    ax.set(xlabel=spectrum.rule.clock, ylabel="Lyapunov exponent")
    ax.ticklabel_format(axis="x", scilimits=(-3, 4))
    legend(ax, entries)


def of_floquet(floquet: Floquet, ax: Axes) -> None:
    """The multipliers in the complex plane. One outside the unit circle makes the orbit unstable."""
    unit = np.exp(2j * np.pi * np.linspace(0, 1, 200))
    (circle,) = ax.plot(unit.real, unit.imag, color=GREY, linewidth=0.8)
    (dots,) = ax.plot(floquet.multipliers.real, floquet.multipliers.imag, "o", color=BLUE, clip_on=False)
    if abs(floquet.multipliers).max() > 3:  # The circle would shrink to a dot.
        ax.set_xscale("symlog")
    else:
        ax.set_aspect("equal", "datalim")
    ax.set(xlabel="real part", ylabel="imaginary part")
    legend(ax, [(dots, "Floquet multipliers"), (circle, "unit circle")])


def of_section(section: Section, ax: Axes, coordinates: Any = None) -> None:
    """A dot for each crossing, with a colour for each orbit."""
    columns = _most_telling(section.x) if coordinates is None else chosen_columns(section.game, coordinates)
    if len(columns) != 2:
        raise InputError("A section is flat: coordinates must list two players, or pairs.")
    size = np.clip(5000 / max(len(section.x), 1), 1, 20)
    colours = to_rgba_array(PALETTE[:-1])[section.orbit % (len(PALETTE) - 1)]
    across, up = section.x[:, columns].T
    ax.scatter(across, up, s=size, c=colours, linewidths=0, rasterized=len(section.x) > 1000)
    ax.set(xlabel=column_label(section.game, columns[0]), ylabel=column_label(section.game, columns[1]))
    ax.set_title(plain_text(section.title, 70), size="small")


def _most_telling(x: Floats) -> Any:
    """The probability that varies most, and the one that varies most once that is known."""
    if len(x) < 2:
        return [0, x.shape[1] - 1]
    centred = x - x.mean(axis=0)
    first = centred.std(axis=0).round(9).argmax()
    along = centred[:, first] / (np.linalg.norm(centred[:, first]) or 1)
    left = (centred - np.outer(along, along @ centred)).std(axis=0).round(9)
    left[first] = -1
    return [first, left.argmax()]
