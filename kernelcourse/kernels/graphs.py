"""Kernels on graphs."""

import math
from collections import Counter
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

from kernelcourse.arrays import Matrix, Points, Vector
from kernelcourse.kernels.bags import Bag, BagKernel
from kernelcourse.kernels.base import Basis, Kernel
from kernelcourse.kernels.labelled_graph import Graph
from kernelcourse.validation.data import as_items
from kernelcourse.validation.parameters import check_positive, check_whole

Palette: TypeAlias = dict[Hashable, int]
Modes: TypeAlias = tuple[Vector, Vector]

NEAR_ONE = 1 - 1e-9  # beyond this, rounding in an eigenvalue would swamp the sum of a series


def colour_counts(graph: Graph, iterations: int, palette: Palette) -> Bag:
    """How many nodes have each colour, in round 0 and after each iteration.

    The palette numbers the colours, and all the graphs must share it.
    """

    def number(key: Hashable) -> int:
        return palette.setdefault(key, len(palette))

    colours = [number(("label", label)) for label in graph.labels]
    counts: Counter[Hashable] = Counter(colours)
    for _ in range(iterations):
        colours = [
            number((colours[i], tuple(sorted(colours[j] for j in around))))
            for i, around in enumerate(graph.neighbours())
        ]
        counts.update(colours)
    return counts


def walk_modes(graph: Graph) -> Modes:
    """λ and a, such that the graph has Σᵢ aᵢ λᵢ^ℓ walks of ℓ steps."""
    eigenvalues, vectors = np.linalg.eigh(graph.adjacency())
    return eigenvalues, vectors.sum(axis=0) ** 2


def walk_terms(x: Modes, z: Modes, decay: float) -> Matrix:
    """One geometric series for each pair of eigenvalues. They sum to k(x, z)."""
    (lambda_x, a_x), (lambda_z, a_z) = x, z
    return np.outer(a_x, a_z) / (1 - decay * np.outer(lambda_x, lambda_z))


class GraphKernel(Kernel):
    def as_points(self, X: Any, name: str = "X") -> Points:
        return as_items(X, Graph, f"{type(self).__name__} compares objects of type Graph", name)


@dataclass(frozen=True)
class WeisfeilerLehman(GraphKernel, BagKernel):
    """The number of pairs of nodes, one from each graph, with the same colour, over all rounds.

    In round 0 a node's colour is its label. In each later round it is the node's last colour
    together with those of its neighbours.

    Args:
        iterations: The number of rounds after round 0.
    """

    iterations: int = 2
    tunable = ()

    def check_fields(self) -> None:
        check_whole("iterations", self.iterations, least=0)

    def feature_map(self) -> Callable[[Graph], Bag]:
        palette: Palette = {}
        return lambda graph: colour_counts(graph, self.iterations, palette)


@dataclass(frozen=True)
class RandomWalk(GraphKernel):
    """The sum over ℓ ≥ 0 of decay^ℓ × (walks of ℓ steps in x) × (walks of ℓ steps in z).

    Labels play no part.

    Args:
        decay: A positive number. The sum is finite only if decay·λ² < 1, where λ is a graph's
            largest eigenvalue, and other graphs are refused. Anything below 1 / (the most
            neighbours of any node)² is safe.
    """

    decay: float
    tunable = ()
    is_semidefinite = True

    def check_fields(self) -> None:
        check_positive("decay", self.decay)

    def basis(self, Z: Points) -> Basis:
        eigenvalues, weights = zip(*self._modes(Z), strict=True)
        of_z = np.concatenate(eigenvalues), np.concatenate(weights)
        starts = np.cumsum([0, *map(len, weights)])[:-1]

        def row(x: Modes) -> Vector:
            return np.add.reduceat(walk_terms(x, of_z, self.decay).sum(axis=0), starts)

        return lambda X: np.array([row(x) for x in self._modes(X)])

    def diagonal(self, X: Points) -> Vector:
        return np.array([walk_terms(x, x, self.decay).sum() for x in self._modes(X)])

    def _modes(self, graphs: Points) -> list[Modes]:
        modes = [walk_modes(graph) for graph in graphs]
        top = max(np.abs(eigenvalues).max() for eigenvalues, _ in modes)
        if self.decay * top**2 > NEAR_ONE:
            # Round down, so that the advice works for all of these graphs.
            limit = NEAR_ONE / top**2
            unit = 10.0 ** (math.floor(math.log10(limit)) - 2)
            raise ValueError(
                f"With decay={self.decay:g} the sum over walks diverges for a graph whose largest "
                f"eigenvalue is {top:.4g}. Use a decay of at most {limit // unit * unit:.3g}."
            )
        return modes
