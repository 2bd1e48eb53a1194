"""What theory allows, without simulating."""

from typing import Any

import numpy as np

from bendixson.dynamics.defaults import rule_for
from bendixson.dynamics.rule import Rule
from bendixson.dynamics.rules.forel import FoReL
from bendixson.model.arrays import Floats
from bendixson.model.errors import InputError
from bendixson.model.game import Game
from bendixson.model.kinds import Kind
from bendixson.model.stores import Tensor
from bendixson.theory.certificates.theorem import ANY_KIND, STEEP_RULES, Family
from bendixson.theory.deduction import Deduction
from bendixson.theory.prediction import Prediction, Unmet
from bendixson.theory.structure.setting import Setting

FULL_COUPLINGS = 5_000_000
QUICK_COUPLINGS = 200_000
"""The most couplings that are read from a normal-form game of three or more players."""


def predict(game: Game, rule: Rule | None = None, *, start: Any = None) -> Prediction:
    """The kinds of limit set that no theorem excludes, and a certificate for each theorem that applies.

    Without `start`, the answer holds for every interior start, even one on a stable manifold.
    """
    rule = rule_for(game, rule)
    if len(game.stages) > 1:
        raise InputError("No theorem here covers a schedule. Use classify, or ask about one phase's game.")
    if isinstance(rule, FoReL):
        rule.equation(game)  # Refuses lists that do not have one entry for each player.
    x = None if start is None else game.profile(start, "the start")
    family = Family.of(rule)
    if family is None:
        return Prediction(rule, x, ANY_KIND, (), ())
    if _tensor_couplings(game) > FULL_COUPLINGS:
        unmet = Unmet("every theorem", f"nothing was checked: the game has over {FULL_COUPLINGS:,} couplings")
        return Prediction(rule, x, ANY_KIND, (), (unmet,))
    deduction = Deduction(family, thorough=True)
    possible = deduction.possible(_setting(game, rule, family, x))
    return Prediction(rule, x, possible, tuple(deduction.certificates), tuple(deduction.unmet))


def possible_kinds(game: Game, rule: Rule, start: Floats | None) -> tuple[frozenset[Kind], tuple[str, ...]]:
    """The kinds that fully proved theorems leave from a flat start, and the names of those theorems.

    This quick check compiles nothing and calls no solver. It may leave more kinds than `predict`.
    """
    family = Family.of(rule)
    if family is None or len(game.stages) > 1 or _tensor_couplings(game) > QUICK_COUPLINGS:
        return ANY_KIND, ()
    deduction = Deduction(family, thorough=False)
    possible = deduction.possible(_setting(game, rule, family, start))
    names = dict.fromkeys(certificate.name for certificate in deduction.certificates)
    return possible, () if possible == ANY_KIND else tuple(names)


def _setting(game: Game, rule: Rule, family: Family, start: Floats | None) -> Setting:
    kept = start > 0 if start is not None and family in STEEP_RULES else np.ones(game.size, dtype=bool)
    return Setting(game, rule, start, kept)


def _tensor_couplings(game: Game) -> float:
    if not isinstance(game.store, Tensor) or game.count < 3:
        return 0
    switches = 1 - 1 / np.array(game.shape)
    return game.store.tensors[0].size * (switches.sum() ** 2 - switches @ switches)
