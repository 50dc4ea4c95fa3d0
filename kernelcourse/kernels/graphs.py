"""Labelled graphs, and kernels on them."""

import math
import numbers
from collections import Counter
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

from kernelcourse.arrays import Matrix, Points, Vector
from kernelcourse.kernels.bags import Bag, BagKernel
from kernelcourse.kernels.base import Basis, Kernel
from kernelcourse.validation.data import as_items
from kernelcourse.validation.parameters import positive, whole

Palette: TypeAlias = dict[Hashable, int]
Modes: TypeAlias = tuple[Vector, Vector]

NEAR_ONE = 1 - 1e-9  # beyond this, rounding in an eigenvalue would swamp the sum of a series


@dataclass(frozen=True, init=False)
class Graph:
    """An undirected graph with a label on each node.

    Args:
        edges: Pairs of different nodes, which are numbered from 0. An edge that is given twice,
            in either direction, counts once.
        labels: One label a node, such as a string or a number.
    """

    edges: tuple[tuple[int, int], ...]
    labels: tuple[Hashable, ...]

    def __init__(self, edges: Iterable[Iterable[int]], labels: Iterable[Hashable]) -> None:
        checked = _as_node_labels(labels)
        if not isinstance(edges, Iterable):
            raise ValueError(f"edges must be a list of pairs of nodes, not {edges!r}.")
        pairs = {_as_edge(edge, len(checked)) for edge in edges}
        vars(self).update(edges=tuple(sorted(pairs)), labels=checked)

    def adjacency(self) -> Matrix:
        """The symmetric matrix with 1 where two nodes are joined, and 0 elsewhere."""
        A = np.zeros((len(self.labels), len(self.labels)))
        for i, j in self.edges:
            A[i, j] = A[j, i] = 1
        return A

    def neighbours(self) -> list[list[int]]:
        """For each node, the nodes that are joined to it."""
        joined: list[list[int]] = [[] for _ in self.labels]
        for i, j in self.edges:
            joined[i].append(j)
            joined[j].append(i)
        return joined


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

    iterations: int = whole(2, least=0)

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

    decay: float = positive()
    is_semidefinite = True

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


def _as_node_labels(labels: Any) -> tuple[Hashable, ...]:
    if not isinstance(labels, Iterable) or isinstance(labels, dict | set | frozenset):
        raise ValueError(f"labels must be a list with one label for each node, not {labels!r}.")
    plain = tuple(label.item() if isinstance(label, np.generic) else label for label in labels)
    if not plain:
        raise ValueError("A graph needs at least one node. Give one label for each node.")
    for node, label in enumerate(plain):
        if not _is_usable(label):
            raise ValueError(f"Node {node} has the label {label!r}. Use a string or a number.")
    return plain


def _is_usable(label: Any) -> bool:
    try:
        hash(label)  # a tuple passes for Hashable even when it holds a list
        return bool(label == label)  # NaN and other marks of a missing value fail here
    except TypeError:
        return False


def _as_edge(edge: Any, n_nodes: int) -> tuple[int, int]:
    ends = list(edge) if isinstance(edge, Iterable) else []
    if len(ends) != 2 or not all(isinstance(end, numbers.Integral) for end in ends):
        raise ValueError(f"An edge must be a pair of node numbers, such as (0, 1), not {edge!r}.")
    i, j = sorted(map(int, ends))
    if i < 0 or j >= n_nodes:
        raise ValueError(
            f"The edge {(i, j)} names a node that has no label: the nodes are 0 to {n_nodes - 1}."
        )
    if i == j:
        raise ValueError(f"The edge {(i, j)} joins a node to itself. Leave it out.")
    return i, j
