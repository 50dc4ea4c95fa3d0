"""The graph kernels, against enumeration, in a search, and on bad input."""

import re
from itertools import combinations, product

import numpy as np
import pytest
import registry
from hypothesis import given
from hypothesis import strategies as st
from oracles import assert_agrees
from pytest import approx

import kernelcourse as kc


@st.composite
def graph(draw):
    # Whole-number labels could be confused with the numbers of colours.
    labels = draw(st.lists(st.sampled_from([0, 1, "label"]), min_size=1, max_size=5))
    pairs = combinations(range(len(labels)), 2)
    return kc.Graph([pair for pair in pairs if draw(st.booleans())], labels)


def path(n):
    return kc.Graph([(i, i + 1) for i in range(n - 1)], "a" * n)


def complete(n):
    return kc.Graph(combinations(range(n), 2), "a" * n)


graphs = st.lists(graph(), min_size=1, max_size=3)
KERNELS = [k for k, X in registry.KERNELS if X is registry.GRAPHS]
every_kernel = pytest.mark.parametrize("k", KERNELS, ids=repr)

RINGS = [kc.Graph([*path(n).edges, (0, n - 1)], "a" * n) for n in range(3, 9)]
DUST = [kc.Graph([], "a" * n) for n in range(3, 9)]
GRAPHS, CLASSES = RINGS + DUST, np.repeat(["ring", "dust"], 6)
NEW = [path(3), complete(4)]


def view(x, i, depth):
    """All that node i can see within this many steps, spelt out."""
    if depth == 0:
        return repr(x.labels[i])
    around = [j for j in range(len(x.labels)) if (min(i, j), max(i, j)) in x.edges]
    return f"({view(x, i, depth - 1)}:{','.join(sorted(view(x, j, depth - 1) for j in around))})"


def count_walks(x, steps):
    walks = [(i,) for i in range(len(x.labels))]
    arcs = [*x.edges, *((j, i) for i, j in x.edges)]
    for _ in range(steps):
        walks = [(*walk, j) for walk in walks for i, j in arcs if i == walk[-1]]
    return len(walks)


@given(graphs, graphs, st.integers(0, 3))
def test_weisfeiler_lehman_counts_pairs_of_nodes_with_the_same_view(X, Z, rounds):
    def slow(x, z):
        return sum(
            a == b
            for r in range(rounds + 1)
            for a, b in product(*([view(g, i, r) for i in range(len(g.labels))] for g in (x, z)))
        )

    assert_agrees(kc.WeisfeilerLehman(rounds), slow, X, Z)


@given(graphs, graphs)
def test_random_walk_agrees_with_a_list_of_the_short_walks(X, Z):
    decay = 0.002  # walks of more than four steps add less than 1 part in 10⁷
    walks = {x: [count_walks(x, steps) for steps in range(5)] for x in X + Z}

    def slow(x, z):
        return sum(decay**steps * walks[x][steps] * walks[z][steps] for steps in range(5))

    assert_agrees(kc.RandomWalk(decay), slow, X, Z)


@given(graphs, graphs, st.floats(0.001, 0.062))
def test_random_walk_agrees_with_the_product_graph(X, Z, decay):
    def slow(x, z):
        A = np.kron(x.adjacency(), z.adjacency())
        return np.linalg.inv(np.eye(len(A)) - decay * A).sum()

    assert_agrees(kc.RandomWalk(decay), slow, X, Z)


@given(graph(), st.data())
def test_the_numbering_of_nodes_does_not_matter(x, data):
    new = data.draw(st.permutations(range(len(x.labels))))
    z = kc.Graph([(new[i], new[j]) for i, j in x.edges], [x.labels[i] for i in np.argsort(new)])
    for k in (kc.WeisfeilerLehman(3), kc.RandomWalk(0.05)):
        assert k([x, z]) == approx(np.full((2, 2), k.diag([x])[0]))


@pytest.mark.parametrize(
    ("k", "name", "values"),
    [(kc.WeisfeilerLehman(), "iterations", [0, 1]), (kc.RandomWalk(0.1), "decay", [1e-9, 0.1])],
)
def test_split_and_grid_search(k, name, values):
    X, X_test, y, y_test = kc.split(GRAPHS, CLASSES)
    assert {*X, *X_test} == set(GRAPHS) and len(X_test) == 3
    search = kc.grid_search(kc.SVM(k, C=10), X, y, {f"kernel__{name}": values}, folds=3)
    assert search.best_params == {f"kernel__{name}": values[1]}
    assert search.best_model.score(X_test, y_test) == 1


def test_a_graph_has_one_form():
    x = kc.Graph(np.array([[1, 0], [0, 1], [2, 1]]), np.array(["C", "C", "O"]))
    assert x == kc.Graph([(0, 1), (1, 2)], "CCO")
    assert x.neighbours() == [[1], [0, 2], [1]]
    assert x.adjacency().tolist() == [[0, 1, 0], [1, 0, 1], [0, 1, 0]]


@pytest.mark.parametrize("edges", [None, [0, 1], [(0, 0)], [(0, 2)], [(-1, 0)], [(0, 1.0)], ["01"]])
def test_bad_edges_are_refused(edges):
    with pytest.raises(ValueError, match="edge"):
        kc.Graph(edges, "ab")


@pytest.mark.parametrize("labels", [3, [], {"a"}, {0: "a"}, [np.nan], [["a"]], [(["a"],)]])
def test_bad_labels_are_refused(labels):
    with pytest.raises(ValueError, match="label"):
        kc.Graph([], labels)


@every_kernel
@pytest.mark.parametrize("X", [path(2), [], ["CCO"], [path(2), None], [np.eye(2)]])
def test_what_is_not_a_list_of_graphs_is_refused(k, X):
    for call in (k, k.diag, lambda X: k(NEW, X), k.normalized()):
        with pytest.raises(ValueError, match=r"Graph|list of points|empty"):
            call(X)


@pytest.mark.parametrize("value", [-1, np.nan, np.inf, "1", None, True])
def test_bad_settings_are_refused(value):
    with pytest.raises(ValueError, match="iterations"):
        kc.WeisfeilerLehman(value)
    with pytest.raises(ValueError, match="decay"):
        kc.RandomWalk(value)


def test_divergence_is_refused_at_the_boundary_and_on_either_side():
    for X, Z in [([complete(3)], [path(2)]), ([path(2)], [complete(3)])]:
        with pytest.raises(ValueError, match="diverges"):
            kc.RandomWalk(0.25)(X, Z)


@pytest.mark.parametrize("leaves", [4, 6, 10, 15])
def test_the_advised_decay_works_for_the_whole_list(leaves):
    X = [path(3), kc.Graph([(0, i + 1) for i in range(leaves)], "a" * (leaves + 1))]
    with pytest.raises(ValueError, match="diverges") as refusal:
        kc.RandomWalk(0.9)(X)
    advised = float(re.findall(r"at most (.*)\.$", str(refusal.value))[0])
    assert advised == approx(1 / leaves, rel=0.011)
    assert (kc.RandomWalk(advised)(X) > 0).all()
