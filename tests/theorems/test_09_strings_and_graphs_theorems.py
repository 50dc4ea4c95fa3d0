"""The results of chapter 9. Each feature vector is written out from its definition."""

from collections import Counter
from itertools import combinations, groupby, product
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

import kernelcourse as kc
from kernelcourse.kernels import subsequences

strings = st.text("ACG", max_size=8)

FUSED = [*((i, (i + 1) % 10) for i in range(10)), (0, 5)]
LINKED = [*((i, i // 5 * 5 + (i + 1) % 5) for i in range(10)), (0, 5)]


@st.composite
def graphs(draw):
    labels = draw(st.text("CO", min_size=1, max_size=6))
    pairs = combinations(range(len(labels)), 2)
    return kc.Graph([pair for pair in pairs if draw(st.booleans())], labels)


def words(length):
    return ["".join(letters) for letters in product("ACG", repeat=length)]


def dot(a, b):
    return sum(a[name] * b[name] for name in a)


def walk_counts(x, n_terms):
    """Exact whole numbers, with no matrix."""
    ending_at, counts = [1] * len(x.labels), []
    for _ in range(n_terms):
        counts.append(sum(ending_at))
        before, ending_at = ending_at, [0] * len(x.labels)
        for i, j in x.edges:
            ending_at[i] += before[j]
            ending_at[j] += before[i]
    return counts


@given(strings, strings, st.integers(1, 3))
def test_the_spectrum_kernel(x, z, length):
    """prop-spectrum-kernel"""

    def phi(x):
        return [sum(x.startswith(q, i) for i in range(len(x))) for q in words(length)]

    starts = product(range(len(x) - length + 1), range(len(z) - length + 1))
    pairs = sum(x[i : i + length] == z[j : j + length] for i, j in starts)
    assert kc.Spectrum(length)([x], [z])[0, 0] == np.dot(phi(x), phi(z)) == pairs


@given(strings, strings, st.integers(1, 4))
def test_the_weighted_degree_kernel(x, z, p):
    """prop-weighted-degree"""
    kappa = {length: 2 * (p - length + 1) / (p * (p + 1)) for length in range(1, p + 1)}
    names = [(i, q) for i in range(8) for length in kappa for q in words(length)]

    def phi(x):
        return [kappa[len(q)] ** 0.5 * x.startswith(q, i) for i, q in names]

    agree = (a == b for a, b in zip(x, z, strict=False))
    runs = [len(list(run)) for same, run in groupby(agree) if same]
    by_runs = sum(kappa[length] * max(r - length + 1, 0) for r in runs for length in kappa)
    assert np.dot(phi(x), phi(z)) == approx(by_runs)
    assert kc.WeightedDegree(p)([x], [z])[0, 0] == approx(by_runs)


@given(strings, strings, st.integers(1, 4), st.floats(0.2, 1), st.sampled_from([0, 5000]))
def test_the_subsequence_recursion(x, z, length, decay, most_features):
    """thm-subsequence-recursion"""

    def phi(x):
        features = Counter()
        for places in combinations(range(len(x)), length):
            features["".join(x[i] for i in places)] += decay ** (places[-1] - places[0] + 1)
        return features

    with patch.object(subsequences, "MOST_LISTED", most_features):
        assert kc.Subsequence(length, decay)([x], [z])[0, 0] == approx(dot(phi(x), phi(z)))


@given(graphs(), graphs(), st.integers(0, 3))
def test_colours_stand_for_descriptions(x, z, rounds):
    """thm-weisfeiler-lehman"""

    def phi(x):
        D, features = list(x.labels), Counter(x.labels)
        for _ in range(rounds):
            around = [[D[sum(e) - i] for e in x.edges if i in e] for i in range(len(D))]
            D = [(own, tuple(sorted(rest))) for own, rest in zip(D, around, strict=True)]
            features.update(D)
        return features

    assert kc.WeisfeilerLehman(rounds)([x], [z])[0, 0] == dot(phi(x), phi(z))


@given(graphs(), graphs(), st.floats(0.01, 0.8))
def test_the_sum_over_walks(x, z, share):
    """thm-random-walk"""
    top = max(1, *(np.linalg.norm(g.adjacency(), 2) for g in (x, z)))
    decay = share / top**2
    terms = zip(walk_counts(x, 120), walk_counts(z, 120), strict=True)
    series = sum(decay**steps * a * b for steps, (a, b) in enumerate(terms))
    assert kc.RandomWalk(decay)([x], [z])[0, 0] == approx(series)


@given(graphs().filter(lambda x: x.edges), st.floats(1, 3))
def test_past_the_limit_no_feature_is_small(x, share):
    """thm-random-walk"""
    decay = share / np.linalg.norm(x.adjacency(), 2) ** 2
    assert all(decay**steps * count**2 >= 1 for steps, count in enumerate(walk_counts(x, 40)))
    with pytest.raises(ValueError, match="diverges"):
        kc.RandomWalk(decay)([x])


@given(graphs(), st.integers(0, 12), st.floats(0.001, 0.039))
def test_two_graphs_that_neither_kernel_tells_apart(z, rounds, decay):
    """prop-graph-twins"""
    twins = [kc.Graph(edges, "C" * 10) for edges in (FUSED, LINKED)]
    assert walk_counts(twins[0], 30) == walk_counts(twins[1], 30)
    # Only one has closed walks of five steps, so they are different graphs.
    assert [np.linalg.matrix_power(x.adjacency(), 5).trace() for x in twins] == [0, 20]
    for k in (kc.WeisfeilerLehman(rounds), kc.RandomWalk(decay)):
        first, second = k(twins, [*twins, z])
        assert first == approx(second)
