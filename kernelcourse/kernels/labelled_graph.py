"""The labelled graph that the graph kernels compare."""

import numbers
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from kernelcourse.arrays import Matrix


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
