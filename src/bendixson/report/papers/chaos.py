"""Sato, Akiyama and Farmer, "Chaos in learning a simple two-person game": the Lyapunov exponents."""

from functools import partial

import bendixson as bx
from bendixson.report.page import Picture
from bendixson.report.papers.exhibits import Claim, Exhibit

REFERENCES = {0.25: 0.046, 0.5: 0.057}
"""The largest exponent from the start k = 1, by the payoff of a tie. These are the values of the reference
cases in the tests, from four independent runs of length 50,000 each, and are not quoted from the paper."""
REGULAR_START = 20
PAIRED = 0.02
"""How nearly opposite exponents cancel, relative to the largest."""
AGREEMENT = 0.25
UNTIL = 1e5
SECTION_STARTS = 1, 4, 5, 7, 10, 14, 20


def exponents() -> Exhibit:
    game, starts = bx.games.sato(0.5), [bx.games.sato(0.5, k).start for k in SECTION_STARTS]
    whole = bx.lyapunov(game, start=game.start)
    unpaired = abs(whole.exponents + whole.exponents[::-1]).max()
    kinds = {k: bx.classify(game, start=bx.games.sato(0.5, k).start).kind for k in (1, REGULAR_START)}
    section = bx.poincare(game, starts=starts, normal=[-1, 1, 0, -1, 1, 0], level=0, crossings=1500)
    return Exhibit(
        "Chaos: rock-paper-scissors with ties",
        "With three actions, two players suffice for chaos. The flow keeps volume, so the exponents come in "
        "pairs that sum to 0. A chaotic orbit sticks to tori for long spells, so finite runs scatter. The "
        "first two claims are those of the paper's abstract. The exponents are set beside reference values "
        f"from independent runs, not beside the paper's table, and agree if they are within {AGREEMENT:.0%}.",
        [
            Claim(
                "Chaos, abstract",
                "orbits for a tie of 0.5",
                "simple or complex, depending on the start",
                ", ".join(f"{kind} from k = {k}" for k, kind in kinds.items()),
                set(kinds.values()) == {"chaotic", "torus"},
            ),
            Claim(
                "Chaos, abstract",
                "the spectrum for a tie of 0.5",
                "Hamiltonian, so in pairs that sum to 0",
                f"sums within {unpaired:.1g} of 0",
                bool(unpaired < PAIRED * whole.exponents[0]),
            ),
            *(_largest(*reference) for reference in REFERENCES.items()),
        ],
        [
            Picture("The four exponents for a tie of 0.5, from the start k = 1.", whole.plot),
            Picture(
                "A Poincaré section for a tie of 0.5: tori amid chaos.",
                partial(section.plot, coordinates=[("row", "rock"), ("column", "paper")]),
            ),
        ],
    )


def _largest(tie: float, reference: float) -> Claim:
    game = bx.games.sato(tie)
    spectrum = bx.lyapunov(game, start=game.start, count=1, until=UNTIL)
    computed, error = spectrum.exponents[0], spectrum.errors[0]
    agrees = bool(abs(computed - reference) <= AGREEMENT * reference)
    figures = f"{reference:g}", f"{computed:.4f} ± {error:.1g}"
    return Claim("Chaos, reference runs", f"largest exponent, tie {tie:g}, k = 1", *figures, agrees)
