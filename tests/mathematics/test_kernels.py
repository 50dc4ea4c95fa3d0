"""The kernels on vectors and their combinations, against their definitions."""

import dataclasses
import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from oracles import gram, is_defined
from registry import KERNELS, VECTORS
from strategies import generators, kernels, point_pairs, points, powers_of_ten, sigmoids

import kernelcourse as kc

ON_VECTORS = [k for k, X in KERNELS if X is VECTORS and is_defined(k)]
SEMIDEFINITE = [k for k, X in KERNELS if X is VECTORS and k.is_semidefinite]
STATIONARY = [kc.Gaussian(), kc.Matern(nu=0.5), kc.Matern(nu=2.5), kc.Periodic(period=0.7)]


def each(named, drawn):
    """Run a test on every named kernel, and then on random combinations."""
    cases = [pytest.param(st.just(k), id=repr(k)) for k in named]
    return pytest.mark.parametrize("source", [*cases, pytest.param(drawn, id="combinations")])


any_kernel = kernels | sigmoids
each_kernel = each(ON_VECTORS, any_kernel)


def assert_close(ours, theirs):
    assert_allclose(ours, theirs, rtol=1e-10, atol=1e-12 * (1 + np.abs(theirs).max()))


@each_kernel
@given(st.data(), point_pairs())
def test_the_matrices_and_the_diagonal_match_the_definition(source, data, pair):
    k, (X, Z) = data.draw(source), pair
    K = k(X)
    assert_close(K, gram(k, X))
    assert_close(k(X, Z), gram(k, X, Z))
    assert_close(k.diag(X), gram(k, X).diagonal())
    assert_array_equal(K, K.T)


@each(SEMIDEFINITE, kernels)
@given(st.data(), points(max_n=25))
def test_gram_matrices_are_semidefinite(source, data, X):
    values = np.linalg.eigvalsh(data.draw(source)(X))
    assert values[0] >= -1e-13 * values[-1]


@given(any_kernel)
def test_a_kernel_is_rebuilt_by_its_repr_and_by_pickle(k):
    for copy in (eval(repr(k), dict(vars(kc))), pickle.loads(pickle.dumps(k))):
        assert copy == k
        assert hash(copy) == hash(k)


@given(any_kernel)
def test_a_kernel_is_frozen(k):
    for name in [field.name for field in dataclasses.fields(k)] or ["anything"]:
        with pytest.raises(dataclasses.FrozenInstanceError):
            setattr(k, name, 1.0)


def test_the_algebra_names_its_parts():
    a, b = kc.Linear(), kc.Gaussian()
    assert ((a + b).left, (a + b).right, (a * b).left, (a * b).right) == (a, b, a, b)
    assert ((3 * b).scale, (b * 3).base, b.normalized().base) == (3, b, b)
    assert a + b != a * b


def test_numpy_scalars_become_plain_numbers():
    assert repr(np.float64(2) * kc.Gaussian(np.float64(0.5))) == "2.0 * Gaussian(sigma=0.5)"
    assert_close(kc.Gaussian(np.int8(100))([[0]], [[100]]), [[np.exp(-0.5)]])


@pytest.mark.parametrize("k", STATIONARY, ids=repr)
@given(generators, st.sampled_from([1, 3, 4, 60]), powers_of_ten(0, 12), st.integers(1, 3))
def test_groups_far_from_the_origin_and_from_each_other_lose_no_digits(k, rng, d, far, n_groups):
    centres = far * rng.normal(size=(n_groups, d))
    X = centres[np.arange(6) % n_groups] + rng.normal(size=(6, d)) / d
    expected = gram(k, X)
    assert_close(k(X), expected)
    assert_close(k(X[:2], X[2:]), expected[:2, 2:])


@pytest.mark.parametrize("kind", [kc.Gaussian, kc.Matern, kc.Periodic])
@pytest.mark.parametrize("d", [1, 8])
def test_extreme_widths_give_the_identity_and_all_ones(kind, d):
    X = np.random.default_rng(0).normal(size=(5, d))
    assert_array_equal(kind(1e-300)(X), np.eye(5))
    assert_array_equal(kind(1e300)(X), np.ones((5, 5)))


def test_a_point_with_no_features_normalises_to_zero():
    k, X = kc.Linear().normalized(), [[0, 0], [3, 4]]
    assert_close(k(X), [[0, 0], [0, 1]])
    assert_close(k.diag(X), [0, 1])


@given(generators, st.integers(1, 6), st.integers(-100, 100))
def test_the_gaussian_stays_finite_where_distances_overflow(rng, d, power):
    X = rng.uniform(-1.7, 1.7, (8, d)) * 10.0 ** rng.choice([-300, 0, 154, 200, 308], (8, 1))
    k = kc.Gaussian(10.0**power)
    for K in (k(X), k(X.copy(), X)):
        assert ((K >= 0) & (K <= 1)).all()
        assert_array_equal(K.diagonal(), 1)


@pytest.mark.parametrize("d", [2, 5])
def test_a_gram_matrix_built_in_parts_equals_the_cross_matrix(d):
    X = np.random.default_rng(0).normal(size=(500, d))
    K = kc.Gaussian()(X)
    assert_array_equal(K, K.T)
    assert_allclose(K, kc.Gaussian()(X.copy(), X), rtol=1e-10)
