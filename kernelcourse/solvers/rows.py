"""A solver's view of a Gram matrix: its diagonal, and whichever rows it asks for."""

from collections import OrderedDict
from collections.abc import Callable
from typing import Protocol, TypeAlias

import numpy as np

from kernelcourse.arrays import EPSILON, Indices, Matrix, Vector, blocks


def rounding_error(diagonal: Vector, beta: Vector) -> float:
    """About how wrong Kβ is, given that each Kᵢⱼ has an error of up to ε √(Kᵢᵢ Kⱼⱼ).

    Large weights of opposite signs cancel in the sum, and leave their rounding behind.
    """
    lengths = np.sqrt(np.abs(diagonal))
    return float(EPSILON * lengths.max(initial=0) * (lengths @ np.abs(beta)))


class WholeMatrix:
    """A symmetric matrix K. Callers never write to what they are given."""

    def __init__(self, K: Matrix) -> None:
        self.K = K
        self.diagonal = K.diagonal().copy()

    def row(self, i: int) -> Vector:
        return self.K[i]

    def square(self, indices: Indices) -> Matrix:
        """The rows and columns with these indices."""
        return self.K[indices[:, None], indices]

    def combine(self, indices: Indices, weights: Vector) -> Vector:
        """The weighted sum of these rows."""
        if 8 * len(indices) < len(self.K):
            return weights @ self.K.take(indices, axis=0)
        return np.bincount(indices, weights, len(self.K)) @ self.K  # cheaper than copying rows


class RowCache:
    """The same, computed on demand. Beyond `max_bytes` it forgets the least recently used row."""

    def __init__(
        self, compute: Callable[[Indices], Matrix], diagonal: Vector, max_bytes: float
    ) -> None:
        self.compute = compute
        self.diagonal = diagonal
        self.capacity = max(2, int(max_bytes // diagonal.nbytes))  # a step needs two rows
        self.kept: OrderedDict[int, Vector] = OrderedDict()

    def row(self, i: int) -> Vector:
        if i in self.kept:
            self.kept.move_to_end(i)
        else:
            if len(self.kept) == self.capacity:
                self.kept.popitem(last=False)
            self.kept[i] = self.compute(np.array([i]))[0]
        return self.kept[i]

    def square(self, indices: Indices) -> Matrix:
        return np.array([self.row(i)[indices] for i in indices])

    def combine(self, indices: Indices, weights: Vector) -> Vector:
        total = np.zeros(len(self.diagonal))
        is_kept = np.array([i in self.kept for i in indices], dtype=bool)
        for i, weight in zip(indices[is_kept], weights[is_kept], strict=True):
            total += weight * self.kept[i]
        indices, weights = indices[~is_kept], weights[~is_kept]
        for part in blocks(len(indices), len(total)):
            total += weights[part] @ self.compute(indices[part])
        return total


Rows: TypeAlias = WholeMatrix | RowCache


class FeatureSpace(Protocol):
    """The points φ(xᵢ). A solver finds w if it has their `features`, and β if it has only K."""

    @property
    def features(self) -> Matrix | None: ...

    @property
    def gram(self) -> Matrix: ...

    def gram_rows(self) -> Rows: ...
