"""The function that a kernel method learns: f(x) = w·φ(x) + b, with w = Σ βᵢ φ(xᵢ)."""

from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from kernelcourse.arrays import Matrix, Points, Vector, blocks
from kernelcourse.kernels.base import Kernel


@dataclass(frozen=True, eq=False)
class Expansion:
    """f(x) = Σ βᵢ k(xᵢ, x) + b, in blocks so that the cross matrix is never held whole."""

    kernel: Kernel
    centres: Points  # only the xᵢ whose βᵢ is not 0
    beta: Vector
    b: float = 0.0

    def __call__(self, X: Points) -> Vector:
        if len(beta := self.beta[self.beta != 0]) == 0:
            return np.full(len(X), self.b)
        basis = self.kernel.checked_basis(self.centres)
        return np.concatenate([basis(X[r]) @ beta for r in blocks(len(X), len(beta))]) + self.b


@dataclass(frozen=True, eq=False)
class Hyperplane:
    """f(x) = w·x + b: the linear kernel's expansion, summed in advance."""

    w: Vector
    b: float

    def __call__(self, X: Matrix) -> Vector:
        return X @ self.w + self.b


Function: TypeAlias = Expansion | Hyperplane
