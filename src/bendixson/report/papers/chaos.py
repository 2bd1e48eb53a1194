"""Sato, Akiyama and Farmer, "Chaos in learning a simple two-person game": the Lyapunov exponents."""

from functools import partial

import bendixson as bx
from bendixson.report.page import Picture
from bendixson.report.papers.exhibits import Claim, Exhibit

PUBLISHED = {
    (0.0, 1): 0.0010,
    (0.25, 1): 0.0490,
    (0.25, 2): 0.0353,
    (0.25, 3): 0.0166,
    (0.25, 5): 0.0004,
    (0.5, 1): 0.0616,
    (0.5, 2): 0.0350,
    (0.5, 3): 0.0281,
    (0.5, 5): 0.0002,
}
"""The largest exponent in the paper's table 1, by the payoff of a tie and the start k."""
REGULAR = 0.002
"""The paper's runs leave exponents up to about this size on orbits that are not chaotic."""
AGREEMENT = 0.25
UNTIL = 1.5e5
SECTION_STARTS = 1, 4, 5, 7, 10, 14, 20


def exponents() -> Exhibit:
    games = {key: bx.games.sato(*key) for key in PUBLISHED}
    spectra = {key: bx.lyapunov(game, start=game.start, count=1, until=UNTIL) for key, game in games.items()}
    starts = [bx.games.sato(0.5, k).start for k in SECTION_STARTS]
    whole = bx.lyapunov(games[0.5, 1], start=games[0.5, 1].start)
    section = bx.poincare(games[0.5, 1], starts=starts, normal=[-1, 1, 0, -1, 1, 0], level=0, crossings=1500)
    return Exhibit(
        "Chaos: rock-paper-scissors with ties",
        "With three actions, two players suffice for chaos. The flow keeps volume, so the exponents come in "
        "pairs that sum to 0. A chaotic orbit sticks to tori for long spells, so finite runs scatter. An "
        f"exponent agrees if it is within {AGREEMENT:.0%} or two standard errors of the published one, or if "
        f"both are below {REGULAR}. The claims are {len(PUBLISHED)} entries of the paper's table.",
        [_claim(*key, spectrum) for key, spectrum in spectra.items()],
        [
            Picture("The four exponents for a tie of 0.5, from the start k = 1.", whole.plot),
            Picture(
                "A Poincaré section for a tie of 0.5: tori amid chaos.",
                partial(section.plot, coordinates=[("row", "rock"), ("column", "paper")]),
            ),
        ],
    )


def _claim(tie: float, k: int, spectrum: "bx.Spectrum") -> Claim:
    claimed, computed, error = PUBLISHED[tie, k], spectrum.exponents[0], spectrum.errors[0]
    allowed = max(AGREEMENT * claimed, 2 * error)
    agrees = max(claimed, abs(computed)) < REGULAR or abs(computed - claimed) <= allowed
    figures = f"{claimed:.4f}", f"{computed:.4f} ± {error:.1g}"
    return Claim("Chaos, table 1", f"largest exponent, tie {tie:g}, k = {k}", *figures, bool(agrees))
