"""A two-class problem whose true densities are known, so that errors can be computed."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from kernelcourse.arrays import Indices, Matrix, Seed, Vector
from kernelcourse.datasets.generators import balanced_labels
from kernelcourse.validation.data import as_matrix, as_targets, shaped_like
from kernelcourse.validation.errors import overflow_as_error
from kernelcourse.validation.parameters import as_generator

VARIANCE = 0.2
CELL = 0.02  # the side of a cell in the grid that errors are summed over
GOLDEN_RATIO = (1 + 5**0.5) / 2


@dataclass(frozen=True, eq=False)
class Mixture:
    """Two equally likely classes, each an even mixture of Gaussians with covariance I/5."""

    positive_centres: Matrix
    negative_centres: Matrix

    def sample(self, n: int = 200, *, random_state: Seed = None) -> tuple[Matrix, Indices]:
        """Draw X and y, with half the points from each class."""
        rng = as_generator(random_state)
        y = balanced_labels(n, rng)
        which = rng.integers(len(self.positive_centres), size=n)
        centres = np.stack([self.negative_centres, self.positive_centres])[(y + 1) // 2, which]
        return centres + np.sqrt(VARIANCE) * rng.normal(size=(n, 2)), y

    @overflow_as_error()
    def log_odds(self, X: Any) -> Vector:
        """log P(y = +1 | x) − log P(y = −1 | x). Its sign is the Bayes classifier."""
        X = shaped_like(as_matrix(X), self.positive_centres, "the mixture")
        return _log_density(X, self.positive_centres) - _log_density(X, self.negative_centres)

    def error(self, f: Callable[[Matrix], Any]) -> float:
        """The probability that the sign of f(x) is wrong. `error(log_odds)` is the Bayes error.

        The true densities are summed over a grid of step 0.02 that reaches five deviations
        beyond every centre. For a smooth boundary that gives three decimal places.
        """
        centres = np.vstack([self.positive_centres, self.negative_centres])
        reach = 5 * np.sqrt(VARIANCE)
        axes = [np.arange(c.min() - reach, c.max() + reach, CELL) for c in centres.T]
        grid = np.stack(np.meshgrid(*axes), axis=-1).reshape(-1, 2)
        # Stagger the rows and columns, or a boundary along one would misplace all of it at once.
        grid += CELL * (grid[:, ::-1] / CELL * GOLDEN_RATIO % 1 - 0.5)
        says_positive = as_targets(f(grid), len(grid)) > 0
        wrong = np.concatenate(
            [
                _log_density(grid[says_positive], self.negative_centres),
                _log_density(grid[~says_positive], self.positive_centres),
            ]
        )
        return float(np.exp(wrong).sum() * CELL**2 / 2)


def make_mixture(*, random_state: Seed = None) -> Mixture:
    """Draw ten centres from N((1, 0), I) for y = −1, and ten from N((0, 1), I) for y = +1.

    The recipe is that of Hastie, Tibshirani and Friedman, The Elements of Statistical Learning.
    The result has the methods `sample`, `log_odds` and `error`.
    """
    rng = as_generator(random_state)
    return Mixture(rng.normal([0, 1], size=(10, 2)), rng.normal([1, 0], size=(10, 2)))


def _log_density(X: Matrix, centres: Matrix) -> Vector:
    squared_distances = (X[:, :1] - centres[:, 0]) ** 2 + (X[:, 1:] - centres[:, 1]) ** 2
    exponents = -squared_distances / (2 * VARIANCE)
    top = exponents.max(axis=1)  # factored out, so that far points do not give log 0
    return top + np.log(np.exp(exponents - top[:, None]).mean(axis=1) / (2 * np.pi * VARIANCE))
