"""Stochastic subgradient descent on the primal of the soft-margin SVM.

The objective ½‖w‖² + C Σ max(0, 1 − yᵢ f(xᵢ)) is a sum of n shares,

    ‖w‖² / 2n + C max(0, 1 − yᵢ f(xᵢ)),

and a step moves against a subgradient of one share. b is in no penalty, so it never shrinks.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import count
from typing import TypeAlias

import numpy as np

from kernelcourse.arrays import Indices, Matrix, Signs, Vector
from kernelcourse.solvers.rows import FeatureSpace, Rows

# From each ‖φ(xᵢ)‖² to each epoch's order and step sizes.
Schedule: TypeAlias = Callable[[Vector], Iterable[tuple[Indices, Vector]]]


def sgd_epoch(
    X: Matrix, y: Signs, C: float, w: Vector, b: float, order: Indices, etas: Vector
) -> float:
    """Step on each point in turn, changing w in place. Return the new b."""
    n = len(y)
    for i, eta in zip(order, etas, strict=True):
        is_violation = y[i] * (X[i].dot(w) + b) < 1
        w *= 1 - eta / n
        if is_violation:
            w += eta * C * y[i] * X[i]
            b += eta * C * y[i]
    return b


def kernel_sgd_epoch(
    K: Rows,
    y: Signs,
    C: float,
    beta: Vector,
    b: float,
    order: Indices,
    etas: Vector,
) -> float:
    """The same steps for w = Σ βᵢ φ(xᵢ), changing β in place."""
    n = len(y)
    for i, eta in zip(order, etas, strict=True):
        is_violation = y[i] * (K.row(i).dot(beta) + b) < 1
        beta *= 1 - eta / n
        if is_violation:
            beta[i] += eta * C * y[i]
            b += eta * C * y[i]
    return b


def decaying_steps(squared_lengths: Vector, C: float) -> Iterator[Vector]:
    """Yield each epoch's step sizes, n / (t + t₀) at step t."""
    n = len(squared_lengths)
    t_0 = n * C * (squared_lengths.mean() + 1)
    for done in count(0, n):
        t = done + np.arange(1, n + 1)
        yield n / (t + t_0)


def solve(
    space: FeatureSpace, y: Signs, C: float, schedule: Schedule, *, average: bool
) -> tuple[Vector, float, Vector]:
    """w or β, then b, then the objective after each epoch."""
    if (X := space.features) is None:
        K = space.gram_rows()
        epoch, squared_lengths = partial(kernel_sgd_epoch, K), np.abs(K.diagonal)
    else:
        epoch, squared_lengths = partial(sgd_epoch, X), np.sum(X**2, axis=1)

    def objective(v: Vector, b: float) -> float:
        scores = K.combine(np.flatnonzero(v), v[v != 0]) if X is None else X @ v
        squared_norm = v @ (scores if X is None else v)
        return float(squared_norm / 2 + C * np.maximum(0, 1 - y * (scores + b)).sum())

    # Start at the best constant classifier. At small C, b's steps are too short to get there.
    weights, b = np.zeros(len(y) if X is None else X.shape[1]), float(np.sign(y.sum()))
    kept, kept_b, objectives = weights.copy(), b, []
    for number, (order, etas) in enumerate(schedule(squared_lengths), start=1):
        b = epoch(y, C, weights, b, order, etas)
        share = 2 / (number + 1) if average else 1.0  # weights each epoch by its number
        kept, kept_b = (1 - share) * kept + share * weights, (1 - share) * kept_b + share * b
        objectives.append(objective(kept, kept_b))
    return kept, float(kept_b), np.array(objectives)
