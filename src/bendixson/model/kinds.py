"""The kinds of limit set."""

from enum import StrEnum


class Kind(StrEnum):
    """Where an orbit ends up."""

    EQUILIBRIUM = "equilibrium"
    PERIODIC = "periodic"
    HETEROCLINIC = "heteroclinic"
    TORUS = "torus"
    CHAOTIC = "chaotic"
    UNDECIDED = "undecided"


WANDERING = frozenset({Kind.TORUS, Kind.CHAOTIC})
"""The kinds whose orbits never repeat an itinerary or a state."""
