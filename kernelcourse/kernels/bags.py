"""Kernels whose feature map counts the parts of an item, of which each item has only a few."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from kernelcourse.arrays import Indices, Matrix, Points, Vector, blocks
from kernelcourse.kernels.base import Basis, Kernel

Bag: TypeAlias = Mapping[Hashable, float]  # the features that are not 0

RARE_SHARE = 0.005  # a feature that touches less of the matrix is added entry by entry


class BagKernel(Kernel, ABC):
    is_semidefinite = True

    @abstractmethod
    def feature_map(self) -> Callable[[Any], Bag]:
        """φ. Only bags that come from the same call of this method can be compared."""

    def basis(self, Z: Points) -> Basis:
        phi = self.feature_map()
        columns: dict[Hashable, int] = {}
        in_order = _entries(map(phi, Z), lambda name: columns.setdefault(name, len(columns)))
        of_z = in_order.only(np.argsort(in_order.column, kind="stable"))

        def basis(X: Points) -> Matrix:
            of_x = in_order if X is Z else _entries(map(phi, X), lambda name: columns.get(name, -1))
            return _inner_products(of_x.only(of_x.column >= 0), of_z, len(X), len(Z))

        return basis

    def diagonal(self, X: Points) -> Vector:
        bags = map(self.feature_map(), X)
        return np.array([sum(v * v for v in bag.values()) for bag in bags], dtype=np.float64)


class Entries(NamedTuple):
    """The entries of Φ that are not 0. Φ has a row for each item and a column for each feature."""

    row: Indices
    column: Indices
    value: Vector

    def only(self, chosen: NDArray[Any]) -> "Entries":
        return Entries(self.row[chosen], self.column[chosen], self.value[chosen])

    def dense(self, n_rows: int, columns: Indices) -> Matrix:
        """These columns of Φ, which must be given in increasing order."""
        row, column, value = self.only(np.isin(self.column, columns))
        table = np.zeros((n_rows, len(columns)))
        table[row, np.searchsorted(columns, column)] = value
        return table


def _entries(bags: Iterable[Bag], column_of: Callable[[Hashable], int]) -> Entries:
    sizes: list[int] = []
    columns: list[int] = []
    values: list[float] = []
    for bag in bags:
        sizes.append(len(bag))
        columns.extend(map(column_of, bag))
        values.extend(bag.values())
    rows = np.repeat(np.arange(len(sizes)), sizes)
    return Entries(rows, np.array(columns, np.intp), np.array(values, np.float64))


def _inner_products(x: Entries, z: Entries, n: int, m: int) -> Matrix:
    """The n × m matrix of φ(x)·φ(z). x must be sorted by row, and z by column."""
    in_z = np.bincount(z.column)
    is_common = np.bincount(x.column, minlength=len(in_z)) * in_z >= RARE_SHARE * n * m
    K, common = np.zeros((n, m)), np.flatnonzero(is_common)
    for part in blocks(len(common), max(n, m)):
        K += x.dense(n, common[part]) @ z.dense(m, common[part]).T

    rare, starts = x.only(~is_common[x.column]), np.cumsum(in_z) - in_z
    bounds = np.searchsorted(rare.row, np.arange(n + 1))
    for i in np.unique(rare.row):
        own = slice(bounds[i], bounds[i + 1])
        sizes = in_z[rare.column[own]]
        partners = _ranges(starts[rare.column[own]], sizes)
        products = np.repeat(rare.value[own], sizes) * z.value[partners]
        K[i] += np.bincount(z.row[partners], products, minlength=m)
    return K


def _ranges(starts: Indices, sizes: Indices) -> Indices:
    """range(start, start + size) for each pair, joined end to end."""
    return np.repeat(starts - (np.cumsum(sizes) - sizes), sizes) + np.arange(sizes.sum())
