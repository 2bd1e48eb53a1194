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
