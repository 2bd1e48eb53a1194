"""The theorems, one to a file."""

from bendixson.theory.certificates.acyclic import acyclic
from bendixson.theory.certificates.agreeing_pair import agreeing_pair
from bendixson.theory.certificates.centre import centre
from bendixson.theory.certificates.contraction import contraction
from bendixson.theory.certificates.dominance import dominance
from bendixson.theory.certificates.dominant_ring import dominant_ring
from bendixson.theory.certificates.minimax_guarantee import minimax_guarantee
from bendixson.theory.certificates.opposed_pair import opposed_pair
from bendixson.theory.certificates.planar import planar
from bendixson.theory.certificates.poincare_bendixson import poincare_bendixson
from bendixson.theory.certificates.potential import potential
from bendixson.theory.certificates.pure_start import pure_start
from bendixson.theory.certificates.recurrence import recurrence
from bendixson.theory.certificates.ring_centre import ring_centre
from bendixson.theory.certificates.sign_balance import sign_balance
from bendixson.theory.certificates.skew import skew
from bendixson.theory.certificates.stable_states import stable_states
from bendixson.theory.certificates.welfare_guarantee import welfare_guarantee
from bendixson.theory.certificates.zero_sum import zero_sum

THEOREMS = (
    pure_start,
    acyclic,
    dominant_ring,
    agreeing_pair,
    opposed_pair,
    potential,
    contraction,
    dominance,
    skew,
    recurrence,
    planar,
    poincare_bendixson,
    zero_sum,
    sign_balance,
    ring_centre,
    centre,
    stable_states,
    welfare_guarantee,
    minimax_guarantee,
)
"""Stronger and cheaper ones first: a quick check skips those that could exclude nothing more."""

REDUCTIONS = (pure_start, dominance)
"""These exclude no kind themselves, but give the others a smaller game."""
