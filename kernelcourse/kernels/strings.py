"""Kernels on strings that count their substrings."""

import math
from collections import Counter
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any

from kernelcourse.arrays import Points
from kernelcourse.kernels.bags import Bag, BagKernel
from kernelcourse.kernels.base import Kernel
from kernelcourse.validation.data import as_items
from kernelcourse.validation.parameters import whole


def spectrum_features(x: str, length: int) -> Bag:
    """How often each substring of this length occurs in x, overlaps included."""
    return Counter(x[i : i + length] for i in range(len(x) - length + 1))


def weighted_degree_features(x: str, degree: int) -> Bag:
    """A feature for each substring of x at its position, up to this length."""
    features: dict[Hashable, float] = {}
    for length in range(1, min(degree, len(x)) + 1):
        root = math.sqrt(2 * (degree - length + 1) / (degree * (degree + 1)))
        for i in range(len(x) - length + 1):
            features[i, x[i : i + length]] = root
    return features


class StringKernel(Kernel):
    def as_points(self, X: Any, name: str = "X") -> Points:
        return as_items(X, str, f"{type(self).__name__} compares strings", name)


@dataclass(frozen=True)
class Spectrum(StringKernel, BagKernel):
    """The number of pairs of equal substrings, one from each string, wherever they stand.

    Args:
        length: The length of the substrings. A shorter string has no features.
    """

    length: int = whole(3)

    def feature_map(self) -> Callable[[str], Bag]:
        return lambda x: spectrum_features(x, self.length)


@dataclass(frozen=True)
class WeightedDegree(StringKernel, BagKernel):
    """A weighted count of the substrings that two strings have at the same position.

    Positions count from the start, so the strings should be aligned. They may differ in length.

    Args:
        degree: p, the longest substring. A match of length ℓ has the weight
            2(p − ℓ + 1) / (p(p + 1)). These weights sum to 1.
    """

    degree: int = whole(3)

    def feature_map(self) -> Callable[[str], Bag]:
        return lambda x: weighted_degree_features(x, self.degree)
