"""Linear and integer programs, solved by HiGHS so that Ctrl-C need not wait for it."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import Any

from bendixson.engine.threads import check_in

TOLERANCES = {"primal_feasibility_tolerance": 1e-10, "dual_feasibility_tolerance": 1e-10}
"""The tightest that HiGHS takes, for payoffs scaled to a range of 1."""


def linear(*problem: Any, **options: Any) -> Any:
    """The result of SciPy's `linprog`."""
    from scipy.optimize import linprog

    return _aside(lambda: linprog(*problem, options=TOLERANCES | options))


def integer(costs: Any, integrality: Any, matrix: Any, totals: Any, **options: Any) -> Any:
    """The result of SciPy's `milp`, for `matrix @ x == totals`."""
    from scipy.optimize import milp

    equations = matrix, totals, totals
    return _aside(lambda: milp(costs, integrality=integrality, constraints=equations, options=options))


def _aside(job: Callable[[], Any]) -> Any:
    """Run on a thread that can be abandoned, as a pool's cannot."""
    future: Future[Any] = Future()

    def run() -> None:
        try:
            future.set_result(job())
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    while not wait([future], timeout=0.1).done:
        check_in()
    return future.result()
