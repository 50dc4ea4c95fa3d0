"""Hand a kernel to a solver, as rows of the training points' Gram matrix."""

import numpy as np

from kernelcourse.arrays import Indices, Matrix, Points
from kernelcourse.kernels.base import Kernel
from kernelcourse.solvers.rows import RowCache, Rows, WholeMatrix

CACHE_MB = 1024.0
CHEAP_ROWS_MB = 256.0  # rows that are quick to compute again are not worth more
SAMPLE_SIZE = 200  # points on which a kernel is tested: so few that it costs next to nothing


def gram_rows(kernel: Kernel, X: Points, cache_mb: float = CACHE_MB) -> Rows:
    """The whole matrix if that fits and is the quicker way, and otherwise a bounded cache."""
    if kernel.is_precomputed:
        return WholeMatrix(X)
    n, max_bytes, basis = len(X), cache_mb * 2**20, kernel.checked_basis(X)
    # One matrix product beats many single rows, unless rows are cheap and few will be needed.
    rows_are_cheap = X.ndim == 2 and X.shape[1] < 16 and n > 500
    if 8 * n * n <= max_bytes and not rows_are_cheap:
        return WholeMatrix(basis(X))
    if rows_are_cheap:
        max_bytes = min(max_bytes, CHEAP_ROWS_MB * 2**20)
    return RowCache(lambda indices: basis(X[indices]), kernel.diag(X), max_bytes)


def is_indefinite(
    kernel: Kernel, K: Rows, used: Indices | None = None, *, has_intercept: bool = True
) -> bool:
    """Whether βᵀKβ can plainly be negative. A large K is tried on a sample of the used rows."""
    if kernel.is_semidefinite:
        return False
    n = len(K.diagonal)
    rows = np.arange(n) if used is None or n <= SAMPLE_SIZE else used
    part = K.square(rows[:: 1 + (len(rows) - 1) // SAMPLE_SIZE]) if len(rows) else np.zeros((1, 1))
    if not part.any():
        return False
    part = part / np.abs(part).max()
    allowance = 1e-6 * np.linalg.norm(part)  # for a matrix computed in single precision
    if has_intercept:  # then Σβ = 0, and other directions do not matter
        part -= part.mean(axis=0)
        part -= part.mean(axis=1, keepdims=True)
    try:
        np.linalg.cholesky(part + allowance * np.eye(len(part)))
    except np.linalg.LinAlgError:
        return True
    return False


class SharedGram(Kernel):
    """A kernel on the row numbers of X, so that fits to many parts of X share one Gram matrix."""

    def __init__(self, kernel: Kernel, X: Points) -> None:
        self.kernel, self.K = kernel, kernel(X)

    def evaluate(self, X: Indices, Z: Indices) -> Matrix:
        part = np.empty((len(X), len(Z)))
        for place, row in zip(part, X, strict=True):  # several times faster than K[np.ix_(X, Z)]
            self.K[row].take(Z, out=place, mode="clip")
        return part

    @property
    def is_semidefinite(self) -> bool:
        return self.kernel.is_semidefinite

    def as_points(self, X: Indices, name: str = "X") -> Indices:
        return X

    def check_symmetry(self, X: Indices) -> None:
        """The kernel's own points have been tried already."""

    def _stays_finite(self) -> bool:
        return True
