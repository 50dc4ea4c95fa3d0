"""The string kernels, against enumeration, in a search, and on bad input."""

from collections import Counter
from itertools import combinations, product
from unittest.mock import patch

import numpy as np
import pytest
import registry
from hypothesis import given
from hypothesis import strategies as st
from oracles import assert_agrees
from pytest import approx

import kernelcourse as kc
from kernelcourse.kernels import bags, subsequences

strings = st.lists(st.text("abé \0", max_size=7), min_size=1, max_size=4)
others = st.lists(st.text("abz", max_size=7), min_size=1, max_size=4)
# All features by the matrix product, a mixture, and all entry by entry.
shares = st.sampled_from([0.0, 0.3, 2.0])

KERNELS = [k for k, X in registry.KERNELS if X is registry.STRINGS]
every_kernel = pytest.mark.parametrize("k", KERNELS, ids=repr)

WORDS = [a + "".join(rest) for a in ("ccc", "ggg", "ttt") for rest in product("ab", repeat=3)]
CLASSES = np.repeat(["c", "g", "t"], 8)
NEW, NEW_CLASSES = ["cccabab", "gggx", "tttb"], ["c", "g", "t"]


def equal_words(x, z, length):
    starts = product(range(len(x) - length + 1), range(len(z) - length + 1))
    return [(i, j) for i, j in starts if x[i : i + length] == z[j : j + length]]


def gapped_words(x, length, decay):
    weights = Counter()
    for places in combinations(range(len(x)), length):
        weights["".join(x[i] for i in places)] += decay ** (places[-1] - places[0] + 1)
    return weights


@given(strings, others, st.integers(1, 4), shares)
def test_spectrum_counts_pairs_of_equal_words(X, Z, length, share):
    with patch.object(bags, "RARE_SHARE", share):
        assert_agrees(kc.Spectrum(length), lambda x, z: len(equal_words(x, z, length)), X, Z)


@given(strings, others, st.integers(1, 9), shares)
def test_weighted_degree_counts_those_in_the_same_place(X, Z, p, share):
    def slow(x, z):
        lengths = range(1, p + 1)
        counts = [sum(i == j for i, j in equal_words(x, z, length)) for length in lengths]
        return np.average(counts, weights=lengths[::-1])

    with patch.object(bags, "RARE_SHARE", share):
        assert_agrees(kc.WeightedDegree(p), slow, X, Z)


@pytest.mark.parametrize("most", [0, 5000], ids=["recursion", "features"])
@given(strings, others, st.integers(1, 4), st.floats(0.2, 1))
def test_subsequence_sums_over_all_choices_of_letters(most, X, Z, length, decay):
    def slow(x, z):
        of_x, of_z = gapped_words(x, length, decay), gapped_words(z, length, decay)
        return sum(of_x[word] * of_z[word] for word in of_x)

    with patch.object(subsequences, "MOST_LISTED", most):
        assert_agrees(kc.Subsequence(length, decay), slow, X, Z)


@every_kernel
@pytest.mark.parametrize("most", [0, 5000])
def test_working_in_blocks_changes_nothing(k, most, monkeypatch):
    whole = k(WORDS)
    monkeypatch.setattr(subsequences, "MOST_LISTED", most)
    for module in (bags, subsequences):
        monkeypatch.setattr(
            module, "blocks", lambda n, _: [slice(i, i + 5) for i in range(0, n, 5)]
        )
    assert k(WORDS) == approx(whole)
    assert k.diag(WORDS) == approx(whole.diagonal())


def test_settings_far_longer_than_the_strings_cost_nothing():
    for k in (kc.Spectrum(10**12), kc.Subsequence(10**12)):
        assert not k.normalized()(["ab", ""]).any()
    assert kc.WeightedDegree(10**12)(["ab"])[0, 0] * 10**12 == approx(6)


@every_kernel
def test_a_string_with_no_features_is_normalised_to_zero(k):
    assert k.normalized()(["", "abc"]) == approx(np.diag([0, 1]))


@every_kernel
def test_three_classes(k):
    averaged = kc.OneVsRest(kc.KernelPerceptron(k.normalized(), average=True))
    for model in (kc.SVM(k), kc.OneVsRest(kc.LogisticRegression(k)), averaged):
        assert model.fit(WORDS, CLASSES).predict(NEW).tolist() == NEW_CLASSES


@every_kernel
def test_split_and_grid_search(k):
    X, X_test, y, y_test = kc.split(WORDS, CLASSES)
    assert sorted([*X, *X_test]) == sorted(WORDS)
    name = "kernel__degree" if isinstance(k, kc.WeightedDegree) else "kernel__length"
    search = kc.grid_search(kc.SVM(k), X, y, {name: [2, 3]}, folds=3)
    assert search.best_model.score(X_test, y_test) == 1
    from_matrix = kc.cross_validate(
        kc.SVM(kc.Precomputed()), search.best_model.kernel(X), y, folds=3
    )
    assert from_matrix.mean() == approx(search.best_score)


@every_kernel
def test_any_container_of_strings_will_do(k):
    for container in (tuple, np.array, lambda X: np.array(X, dtype=object)):
        assert k(container(NEW), container(WORDS)) == approx(k(NEW, WORDS))


@every_kernel
@pytest.mark.parametrize("X", ["abc", [], [1, 2], ["a", None], [b"ab"], [["a", "b"]], np.eye(2)])
def test_what_is_not_a_list_of_strings_is_refused(k, X):
    for call in (k, k.diag, lambda X: k(["a"], X), k.normalized()):
        with pytest.raises(ValueError, match=r"strings|list of points|empty"):
            call(X)


@every_kernel
def test_strings_do_not_mix_with_numbers(k):
    with pytest.raises(ValueError):
        (k + kc.Gaussian())(WORDS)
    with pytest.raises(ValueError):
        kc.Standardized(kc.SVM(k)).fit(WORDS, CLASSES)


@pytest.mark.parametrize("kind", [kc.Spectrum, kc.WeightedDegree, kc.Subsequence])
@pytest.mark.parametrize("length", [0, -1, 2.5, "3", None, True])
def test_a_bad_length_is_refused(kind, length):
    with pytest.raises(ValueError, match=r"length|degree"):
        kind(length)


@pytest.mark.parametrize("decay", [0, -0.5, 1.01, np.nan, np.inf, "0.5"])
def test_a_bad_decay_is_refused(decay):
    with pytest.raises(ValueError, match="decay"):
        kc.Subsequence(2, decay)
