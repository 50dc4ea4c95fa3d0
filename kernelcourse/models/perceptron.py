"""The perceptron: whenever yᵢ w·xᵢ ≤ 0, add yᵢxᵢ to w. The intercept is a constant's weight."""

from collections.abc import Iterable
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property

import numpy as np

from kernelcourse.arrays import Indices, Matrix, Seed, Signs, Vector
from kernelcourse.estimators.online import History, Mistakes, OnlineClassifier
from kernelcourse.estimators.training import TrainingSet
from kernelcourse.validation.parameters import flag, whole


def perceptron_pass(X: Matrix, y: Signs, w: Vector, order: Indices) -> Mistakes:
    """Visit the points in order, changing w in place. Yield each mistake's row."""
    for i in order:
        if y[i] * (w @ X[i]) <= 0:
            w += y[i] * X[i]
            yield i


@dataclass(frozen=True, eq=False)
class WeightHistory(History):
    """A run's mistakes, and the weights after each."""

    _updates: Matrix = field(repr=False)  # y·(x, 1) for each row

    @cached_property
    def coef(self) -> Matrix:
        """w after each mistake, one row a mistake."""
        return self._updates[self.index, :-1].cumsum(axis=0)

    @cached_property
    def intercept(self) -> Vector:
        """b after each mistake."""
        return self._updates[self.index, -1].cumsum()


@dataclass(eq=False)
class Perceptron(OnlineClassifier):
    """Start from w = 0, and add y·x to w whenever y f(x) ≤ 0.

    Args:
        epochs: The most passes over the data. Fitting stops after a pass with no mistake.
        fit_intercept: Learn b as the weight of a constant feature 1.
        average: Predict with the mean of the weights after every step, mistake or not.
        shuffle: Visit the points in a new random order on each pass.
        random_state: The seed for shuffling.

    Attributes:
        coef_, intercept_: w and b.
        n_mistakes_: The number of updates.
        converged_: Whether the last pass had no mistake.
        history_: The `step`, row `index`, `coef` and `intercept` at each mistake.
    """

    epochs: int = whole(100)
    _: KW_ONLY
    fit_intercept: bool = flag(True)
    average: bool = flag(False)
    shuffle: bool = flag(False)
    random_state: Seed = None

    def _start(self, X: Matrix) -> None:
        super()._start(X)
        self._w = np.zeros(X.shape[1] + 1)
        self._updates = np.empty((0, X.shape[1] + 1))

    def _learn(self, data: TrainingSet, orders: Iterable[Indices]) -> None:
        X = np.column_stack([data.X, np.full(len(data.X), float(self.fit_intercept))])
        y, w = data.y, self._w.copy()
        self._run(lambda order: perceptron_pass(X, y, w, order), orders)
        self._w, self._updates = w, np.vstack([self._updates, y[:, None] * X])
        self.history_ = WeightHistory(self._mistakes.step, self._mistakes.index, self._updates)
        if self.average:
            w = self._averaged_alpha() @ self._updates
        self.coef_, self.intercept_ = w[:-1].copy(), float(w[-1])

    def _f(self, X: Matrix) -> Vector:
        return X @ self.coef_ + self.intercept_
