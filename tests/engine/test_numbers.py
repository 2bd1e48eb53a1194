import math
import os
import subprocess
import sys

import numba
import numpy as np
from numpy.testing import assert_allclose

import bendixson as bx
from bendixson.dynamics.linear import jacobians
from bendixson.dynamics.recording import slopes_at
from bendixson.engine.loops import Rolled
from bendixson.engine.numbers import WIDTH
from bendixson.engine.structs import Pointer, Struct, Task, aligned


class Values(Struct):
    given: Pointer
    exponentials: Pointer
    logarithms: Pointer
    rows: int


def evaluate(values):
    for row in range(values.rows):
        values.exponentials[row] = math.exp(values.given[row])
        values.logarithms[row] = math.log(values.exponentials[row])


def test_exp_and_log_are_good_to_rounding():
    values = Values(*(aligned(500, WIDTH) for _ in range(3)), 500)
    values.given.flat = np.concatenate([np.linspace(-707, 709, 250 * WIDTH), np.linspace(-2, 2, 250 * WIDTH)])
    Task(evaluate, values)()
    assert_allclose(values.exponentials, np.exp(values.given), rtol=1e-15)
    assert_allclose(values.logarithms, np.log(values.exponentials), rtol=1e-15, atol=1e-16)


def test_tangent_equations_agree_with_differences():
    game = bx.Game.normal_form(*np.random.default_rng(0).normal(size=(4, 2, 3, 3, 2)))
    rule = bx.FoReL([bx.Entropy(), bx.Tsallis(0.4), bx.Separable(lambda x: -1 / x + x), bx.Euclidean()])
    flow, state = rule.flow(game), rule.states(game, bx.simulate(game, until=0).start[None])
    shift = 1e-6 * np.eye(game.size)
    differences = (slopes_at(flow, state + shift) - slopes_at(flow, state - shift)).T / 2e-6
    assert_allclose(jacobians(flow, state)[0], differences, atol=1e-7)


def test_a_processor_without_wide_vectors_gives_the_same_orbit():
    code = (
        "import bendixson as bx; from bendixson.engine.numbers import WIDTH\n"
        "print(WIDTH, *bx.simulate(bx.games.asymmetric_pennies(), starts=9, until=5).final[8])"
    )
    generic = os.environ | {"NUMBA_CPU_NAME": "generic"}
    width, *final = subprocess.check_output([sys.executable, "-c", code], env=generic).split()
    assert int(width) == 8
    ours = bx.simulate(bx.games.asymmetric_pennies(), starts=9, until=5).final[8]
    assert_allclose(list(map(float, final)), ours, atol=1e-12)


def test_a_loop_of_unknown_length_stays_rolled():
    @numba.njit(
        "float64(float64[::1])", pipeline_class=Rolled, no_cpython_wrapper=True, no_cfunc_wrapper=True
    )
    def total(values):
        found = 0.0
        for i in range(len(values)):
            found += values[i]
        return found

    assert total.inspect_llvm(total.signatures[0]).count("fadd") == 1
