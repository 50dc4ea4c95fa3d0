"""Maximise a Gaussian log likelihood over the logarithms θ of its covariance's parameters."""

from collections.abc import Callable, Iterable
from typing import TypeAlias

import numpy as np

from kernelcourse.arrays import Matrix, Vector
from kernelcourse.solvers.cholesky import solve_lower

# log p(y), the Cholesky factor L of the covariance, α = (LLᵀ)⁻¹y, and each ∂(LLᵀ)/∂θⱼ.
Evaluation: TypeAlias = tuple[float, Matrix, Vector, Iterable[Matrix]]
Likelihood: TypeAlias = Callable[[Vector], Evaluation]

MAX_MOVE = np.log(1e5)  # of any θⱼ from its start
MAX_RUNS = 20
LEAST_GAIN = 1e-3  # a run that raises log p(y) by less than this ends the search


def maximize(likelihood: Likelihood, start: Vector) -> tuple[float, Vector, bool]:
    """A local maximum by L-BFGS: its log p(y), its θ, and whether the search converged."""
    value, theta = -np.inf, start
    for _ in range(MAX_RUNS):
        before = value
        value, theta = _run(likelihood, theta, start - MAX_MOVE, start + MAX_MOVE)
        if value - before < LEAST_GAIN:
            return value, theta, True
    return value, theta, False


def _run(likelihood: Likelihood, theta: Vector, low: Vector, high: Vector) -> tuple[float, Vector]:
    from scipy.optimize import minimize

    # A period can be a million times stiffer than a width, and would stall the search.
    units = np.maximum(1, _fisher_diagonal(likelihood, theta)) ** -0.5
    # L-BFGS-B's first step is the whole gradient, which can leap over the hill to the plain
    # where all is noise. Shrink the units until it changes no logarithm by more than 1.
    units /= max(1, np.abs(units**2 * _value_and_gradient(likelihood, theta)[1]).max()) ** 0.5

    def loss(move: Vector) -> tuple[float, Vector]:
        value, gradient = _value_and_gradient(likelihood, theta + units * move)
        return -value, -units * gradient

    bounds = list(zip((low - theta) / units, (high - theta) / units, strict=True))
    found = minimize(loss, np.zeros(len(theta)), jac=True, method="L-BFGS-B", bounds=bounds)
    return -float(found.fun), theta + units * found.x


def _value_and_gradient(likelihood: Likelihood, theta: Vector) -> tuple[float, Vector]:
    value, L, alpha, derivatives = likelihood(theta)
    # A small change dK in the covariance changes log p(y) by Σᵢⱼ Wᵢⱼ dKᵢⱼ.
    W = (np.outer(alpha, alpha) - _inverse(L)) / 2
    return value, np.array([np.vdot(W, dK) for dK in derivatives])


def _inverse(L: Matrix) -> Matrix:
    L_inverse = solve_lower(L, np.eye(len(L)))
    return L_inverse.T @ L_inverse


def _fisher_diagonal(likelihood: Likelihood, theta: Vector) -> Vector:
    """The expected curvature along each θⱼ."""
    _, L, _, derivatives = likelihood(theta)
    inverse = _inverse(L)
    return np.array([np.vdot(A := inverse @ dK, A.T) / 2 for dK in derivatives])
