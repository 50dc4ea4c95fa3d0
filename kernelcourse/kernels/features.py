"""Explicit feature maps: the vectors φ(x) whose inner products the kernels compute."""

from __future__ import annotations

import math
from collections import Counter
from itertools import combinations_with_replacement
from typing import TYPE_CHECKING

import numpy as np

from kernelcourse.arrays import Matrix

if TYPE_CHECKING:  # numpy.random is slow to load
    from numpy.random import Generator


def monomial_features(X: Matrix, p: int) -> Matrix:
    """The compact map of (x·z)ᵖ: each monomial, times √(its orderings)."""
    n, d = X.shape
    phi = np.empty((n, math.comb(p + d - 1, p)))
    for column, factors in enumerate(combinations_with_replacement(range(d), p)):
        exponents = Counter(factors).values()
        orderings = math.factorial(p) // math.prod(map(math.factorial, exponents))
        phi[:, column] = math.sqrt(orderings) * X[:, list(factors)].prod(axis=1)
    return phi


def polynomial_features(X: Matrix, p: int, c: float) -> Matrix:
    """The map of (x·z + c)ᵖ: give each point the extra coordinate √c."""
    if c > 0:
        X = np.column_stack([np.full(len(X), math.sqrt(c)), X])
    return monomial_features(X, p)


def taylor_features(X: Matrix, sigma: float, order: int) -> Matrix:
    """The Gaussian kernel's infinite map, cut off after degree `order`."""
    X = X / sigma
    g = np.exp(-0.5 * (X**2).sum(axis=1, keepdims=True))
    degrees = []
    for p in range(order + 1):
        degrees.append(monomial_features(X, p) / math.sqrt(math.factorial(p)))
    return g * np.hstack(degrees)


def fourier_features(X: Matrix, sigma: float, M: int, rng: Generator) -> Matrix:
    """M random waves, whose inner product is the Gaussian kernel on average."""
    omega = rng.normal(scale=1 / sigma, size=(X.shape[1], M))
    theta = rng.uniform(0, 2 * np.pi, size=M)
    return math.sqrt(2 / M) * np.cos(X @ omega + theta)
