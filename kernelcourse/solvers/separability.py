"""The two linear programmes of separability. In exact arithmetic, exactly one has a solution."""

from typing import Any

import numpy as np

from kernelcourse.arrays import Matrix, Signs, Vector


def find_separator(X: Matrix, y: Signs) -> Vector | None:
    """Some w with yᵢ w·xᵢ ≥ 1 for every i, or None."""
    n, d = X.shape
    rows = -y[:, None] * X  # negated, because the solver wants ≤
    return feasible_point(d, A_ub=rows, b_ub=-np.ones(n), bounds=(None, None))


def find_hull_weights(X: Matrix, y: Signs) -> Vector | None:
    """Weights hᵢ ≥ 0 with Σ hᵢ yᵢ xᵢ = 0 and Σ hᵢ = 1, or None."""
    n, d = X.shape
    equations = np.vstack([(y[:, None] * X).T, np.ones(n)])
    totals = np.append(np.zeros(d), 1)
    return feasible_point(n, A_eq=equations, b_eq=totals, bounds=(0, None))


def feasible_point(n_unknowns: int, **constraints: Any) -> Vector | None:
    """Any point that meets the constraints: a linear programme with nothing to minimise.

    None means only that the solver found none, so callers look for proof of the opposite.
    """
    from scipy.optimize import linprog

    result = linprog(np.zeros(n_unknowns), **constraints)
    return result.x if result.success else None
