"""Hard numerics give the right answer, or a warning that the problem deserves.

Optimality is checked in long double. A warning or a refusal must be for the stated reason, and
the problem must really be ill-conditioned, so a model cannot pass by always complaining.
"""

import math
import warnings

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import linprog
from strategies import generators, powers_of_ten, problems, sigmoids

import kernelcourse as kc
from kernelcourse.kernels.vectors import WidthKernel

LONG, EPSILON = np.longdouble, np.finfo(float).eps
needs_long_double = pytest.mark.skipif(
    np.finfo(LONG).eps > 1e-18, reason="long double is no longer than double here"
)
HARDSHIPS = ["duplicates", "units", "far", "groups", "scale"]
each_hardship = pytest.mark.parametrize("hardship", HARDSHIPS)
half_as_many = settings(max_examples=settings().max_examples // 2)

kernels = st.one_of(
    st.just(kc.Linear()),
    st.builds(kc.Polynomial, st.integers(2, 3)),
    st.builds(kc.Gaussian, powers_of_ten(-1, 1) | powers_of_ten(-12, 12)),
    st.builds(kc.Matern, powers_of_ten(-1, 1) | powers_of_ten(-12, 12), st.just(0.5)),
)
prices = powers_of_ten(-2, 4) | powers_of_ten(-15, 15)


@st.composite
def hard_problems(draw, hardship):
    X, y = draw(problems(min_n=4, max_n=25, max_d=6))
    rng, size = draw(generators), draw(powers_of_ten(2, 12))
    if hardship == "duplicates":
        m = rng.integers(1, len(X))
        twins = X[:m] + rng.choice([0, 1 / size]) * rng.normal(size=X[:m].shape)
        return np.vstack([X, twins]), np.append(y, -y[:m])
    if hardship == "units":
        return X * size ** rng.uniform(-1, 1, X.shape[1]), y
    if hardship == "far":
        return X + size * rng.normal(size=X.shape[1]), y
    if hardship == "groups":
        return X + size * rng.normal(size=(3, X.shape[1]))[rng.integers(3, size=len(X))], y
    return X * size ** rng.choice([-1, 1]), y


def exact_gram(kernel, X):
    X = X.astype(LONG)
    distances = np.sqrt(((X[:, None] - X) ** 2).sum(axis=2))
    match kernel:
        case kc.Linear():
            return X @ X.T
        case kc.Polynomial(degree, offset):
            return (X @ X.T + offset) ** degree
        case kc.Sigmoid(slope, offset):
            return np.tanh(slope * X @ X.T + offset)
        case kc.Gaussian(sigma):
            return np.exp(-((distances / sigma) ** 2) / 2)
        case kc.Matern(sigma, 0.5):
            return np.exp(-distances / sigma)


def complaints(model, X, y):
    """Fit, and return the text of the warnings or of the refusal."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", kc.ConvergenceWarning)
        try:
            model.fit(X, y)
        except ValueError as error:
            assert any(cure in str(error) for cure in ("Standardise", "Use a", "Raise")), error
            return str(error)
    return " ".join(str(warning.message) for warning in caught)


def exact_scores(model, X, y):
    """f on the training points, from α and b alone."""
    beta = (model.alpha_ * y).astype(LONG)
    if not isinstance(model.kernel, kc.Linear):
        return exact_gram(model.kernel, X) @ beta + model.intercept_
    # Σβ is 0 only to rounding, which must not be multiplied by the distance to the origin.
    centre = X.astype(LONG).mean(axis=0)
    return (X - centre) @ (beta @ (X - centre)) + centre @ model.coef_ + model.intercept_


def size_of(kernel, X):
    """The largest k(x, x). A model with an intercept may move the linear kernel's origin."""
    X = X - X.mean(axis=0) if isinstance(kernel, kc.Linear) else X
    return float(exact_gram(kernel, X).diagonal().max())


def rounding_of_plane(model, X):
    return EPSILON * (np.abs(X) @ np.abs(model.coef_)).max() if hasattr(model, "coef_") else 0


def condition_number(kernel, X, ridge):
    values = np.linalg.eigvalsh(exact_gram(kernel, X).astype(float))
    return (values[-1] + ridge) / max(values[0] + ridge, EPSILON * values[-1])


def relative_margin(kernel, X, y):
    """A margin that some plane attains, as a share of the features' size. By linear programme."""
    Phi = X
    if not isinstance(kernel, kc.Linear):
        values, vectors = np.linalg.eigh(exact_gram(kernel, X).astype(float))
        Phi = vectors * np.sqrt(np.maximum(values, 0))
    Phi = np.column_stack([Phi / (np.abs(Phi).max() or 1), np.ones(len(y))])
    A, bounds = np.column_stack([-y[:, None] * Phi, np.ones(len(y))]), (-1, 1)
    w = linprog(np.r_[np.zeros(Phi.shape[1]), -1], A, np.zeros(len(y)), bounds=bounds).x[:-1]
    return (y * (Phi @ w)).min()


def assert_feasible(model, y):
    assert model.alpha_.min() >= 0 and model.alpha_.max() <= model.C
    assert abs(model.alpha_ @ y) <= 1e-9 * model.alpha_.sum()


def assert_kkt(model, X, y):
    alpha, allowed = model.alpha_, 3 * model.tol
    assert_feasible(model, y)
    for f in (exact_scores(model, X, y), model.decision_function(X)):
        assert (y * f >= 1 - allowed)[alpha < model.C].all()
        assert (y * f <= 1 + allowed)[alpha > 0].all()


@needs_long_double
@each_hardship
@half_as_many
@given(st.data(), kernels, prices)
def test_the_svm_meets_the_kkt_conditions_or_warns_with_reason(hardship, data, kernel, C):
    X, y = data.draw(hard_problems(hardship))
    model = kc.SVM(kernel, C=C, max_steps=3000)
    if not (said := complaints(model, X, y)):
        return assert_kkt(model, X, y)
    assert_feasible(model, y)
    if "The SVM reached" in said:
        # Kβ is at most this large, and its rounding is 10⁻¹⁶ of that.
        largest = C * len(y) * size_of(kernel, X)
        assert largest > (1e12 if "limits of rounding" in said else 1e8)
    else:
        assert "far from the origin" in said and rounding_of_plane(model, X) > 1e-3


@needs_long_double
@each_hardship
@half_as_many
@given(st.data(), kernels)
def test_the_hard_margin_meets_them_or_warns_with_reason(hardship, data, kernel):
    X, y = data.draw(hard_problems(hardship))
    if said := complaints(model := kc.SVM(kernel, C=math.inf), X, y):
        assert any(why in said for why in ("not separable", "so narrow", "far from the origin"))
        assert hasattr(model, "alpha_") != ("not separable" in said)
        assert relative_margin(kernel, X, y) < (1e-9 if isinstance(kernel, kc.Linear) else 1e-5)
    elif isinstance(kernel, kc.Linear):  # w is found directly, and has more digits than α
        margins = y * (X.astype(LONG) @ model.coef_ + model.intercept_)
        assert margins.min() >= 0.997 and margins[model.support_].max() <= 1.003
    else:
        assert_kkt(model, X, y)


@needs_long_double
@each_hardship
@half_as_many
@given(st.data(), kernels, prices)
def test_logistic_regression_is_stationary_or_warns_with_reason(hardship, data, kernel, C):
    X, y = data.draw(hard_problems(hardship))
    if said := complaints(model := kc.LogisticRegression(kernel, C=C), X, y):
        assert "did not settle" in said and np.isfinite(model.decision_function(X)).all()
        assert C * len(y) * size_of(kernel, X) > 1e8 or rounding_of_plane(model, X) > 1e-3
        return
    if isinstance(kernel, kc.Linear):
        f = X.astype(LONG) @ model.coef_ + model.intercept_
    else:
        f = exact_gram(kernel, X) @ model._f.beta.astype(LONG)
        f += model.intercept_
    assert np.abs(f - model.decision_function(X)).max() <= 1e-2 * max(1, np.abs(f).max())
    wanted = C * y * np.exp(-np.logaddexp(0, y * f))
    assert abs(wanted.sum()) <= 1e-2 * np.abs(wanted).sum()
    if isinstance(kernel, kc.Linear):
        centred = X - X.astype(LONG).mean(axis=0)
        terms = np.abs(wanted) @ np.abs(centred)
        assert (np.abs(wanted @ centred - model.coef_) <= 1e-2 * terms).all()
    else:
        assert np.abs(wanted - model._f.beta.astype(LONG)).max() <= 1e-2 * np.abs(wanted).max()


def assert_solved(model, X, y, ridge):
    fitted = exact_gram(model.kernel, X) @ model.alpha_
    assert np.abs(fitted + ridge * model.alpha_ - y).max() <= 1e-3
    assert np.abs(fitted - model.predict(X)).max() <= 1e-3


@needs_long_double
@each_hardship
@half_as_many
@given(st.data(), kernels, prices)
def test_kernel_ridge_solves_its_equations_or_warns_with_reason(hardship, data, kernel, penalty):
    X, y = data.draw(hard_problems(hardship))
    if said := complaints(model := kc.KernelRidge(kernel, penalty=penalty), X, y):
        assert ("rounding may move" if hasattr(model, "alpha_") else "is singular") in said
        assert condition_number(kernel, X, penalty) > 1e9
    else:
        assert_solved(model, X, y, penalty)


@needs_long_double
@each_hardship
@half_as_many
@given(st.data(), kernels, st.just(0.0) | powers_of_ten(-16, 2))
def test_the_gaussian_process_solves_its_equations_or_warns_with_reason(
    hardship, data, kernel, noise
):
    X, y = data.draw(hard_problems(hardship))
    said = complaints(model := kc.GaussianProcess(kernel, noise_variance=noise), X, y)
    if model.jitter_:
        assert f"jitter of {model.jitter_:.1e}" in said
    if said:
        assert model.jitter_ or "rounding may move" in said
        assert condition_number(kernel, X, noise) > 1e9
    else:
        assert_solved(model, X, y, noise)
        deviations = model.predict(X, return_std=True)[1]
        assert (deviations**2 <= noise + 1e-9 * kernel.diag(X).max()).all()


@pytest.mark.parametrize(
    "make", [kc.SVM, kc.LogisticRegression, lambda k: kc.GaussianProcess(k, noise_variance=50.0)]
)
@half_as_many
@given(problems(max_n=20), sigmoids, st.booleans())
def test_an_indefinite_kernel_is_reported(make, problem, kernel, is_precomputed):
    X, y = problem
    K, centring = exact_gram(kernel, X).astype(float), np.eye(len(y)) - 1 / len(y)
    model, points = (make(kc.Precomputed()), K) if is_precomputed else (make(kernel), X)
    if np.linalg.eigvalsh(centring @ K @ centring)[0] < -1e-4 * np.linalg.norm(K):
        assert "check_psd" in complaints(model, points, y)


def test_a_new_formula_of_the_distance_is_not_taken_on_trust():
    class Box(WidthKernel):
        def formula(self, squared_distance):
            return 1.0 * (squared_distance < self.sigma**2)

    X, y = kc.datasets.make_moons(30, noise=0.3, random_state=0)
    assert "check_psd" in complaints(kc.SVM(Box(), C=0.01), X, y)
    with pytest.raises(ValueError, match="sigma"):
        Box(0.0)


@pytest.mark.parametrize("make", [kc.SVM, kc.LogisticRegression])
def test_a_large_matrix_is_sampled_and_single_precision_is_forgiven(make):
    X, y = kc.datasets.make_moons(300, noise=0.3, random_state=0)
    assert "check_psd" in complaints(make(kc.Sigmoid(0.5)), X, y)
    assert not complaints(make(kc.Precomputed()), kc.Gaussian()(X).astype(np.float32), y)


@pytest.mark.parametrize("make", [kc.SVM, kc.LogisticRegression])
def test_a_negative_direction_that_the_intercept_rules_out_is_harmless(make):
    X, y = kc.datasets.make_moons(30, noise=0.3, random_state=0)
    assert not complaints(make(kc.Precomputed()), kc.Gaussian()(X) - 5, y)


@pytest.mark.parametrize("model", [kc.SVM(kc.Gaussian(), C=100), kc.LogisticRegression(C=100)])
def test_mild_hardships_need_no_warning(model):
    X, y = kc.datasets.make_moons(40, noise=0.3, random_state=0)
    assert not complaints(model, np.vstack([X, X[:9]]) + 1e6, np.append(y, -y[:9]))


@pytest.mark.parametrize("kind", [kc.Gaussian, kc.Matern])
@half_as_many
@given(problems(max_d=6), powers_of_ten(-300, 300))
def test_scaling_the_data_and_the_width_together_changes_nothing(kind, problem, scale):
    X, _ = problem
    K = kind(scale)(X * scale)
    assert np.array_equal(K, K.T) and np.allclose(K, kind(1.0)(X), rtol=0, atol=1e-10)
    assert np.allclose(kind(scale)(X[:1] * scale, X * scale), K[:1], rtol=0, atol=1e-10)


@pytest.mark.parametrize("scale", [1e-200, 1e-160, 1e160, 1e200])
def test_squares_that_vanish_or_overflow_are_refused(scale):
    X = scale * np.array([[1.0, 2.0], [-2.0, 1.0]])
    with pytest.raises(ValueError, match="Standardise"):
        kc.Linear().normalized()(X)
    with pytest.raises(ValueError, match="Standardise"):
        kc.SVM(C=math.inf).fit(X, [0, 1])


@pytest.mark.parametrize("model", [kc.SVM(C=100), kc.SVM(C=math.inf), kc.LogisticRegression(C=100)])
def test_scores_that_lose_their_digits_far_from_the_origin_are_reported(model):
    assert complaints(model, 3e13 + np.array([[0.0], [0.3], [1.0], [1.7]]), [0, 0, 1, 1])


def test_a_process_that_factorises_only_by_luck_warns():
    X, y = [[0.0], [1e-6], [1.0]], [1.0, -1.0, 0.0]
    model = kc.GaussianProcess(noise_variance=0.0)
    assert "rounding may move" in complaints(model, X, y) and model.jitter_ == 0


def test_the_svm_gives_up_early_when_rounding_is_in_the_way():
    rng = np.random.default_rng(2)
    X, y = rng.normal(size=(40, 3)) * [1e-2, 1, 1e2], rng.integers(2, size=40)
    model = kc.SVM(kc.Polynomial(2), C=1e12, max_steps=15_000)
    assert "limits of rounding" in complaints(model, X, y)
