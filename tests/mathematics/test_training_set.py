"""The seams that a new model is built on: the training set, the bases, and the warnings."""

import math
import warnings
from dataclasses import dataclass

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from registry import VECTORS as X
from sklearn.preprocessing import KernelCenterer

import kernelcourse as kc
from kernelcourse.estimators.base import Regressor, Transformer
from kernelcourse.estimators.classifier import Classifier, ExpansionClassifier
from kernelcourse.estimators.training import TrainingSet

y, Z = np.resize([1.0, -1, -1], 12), X[:5] + 0.5


@dataclass(eq=False)
class NearestMean(ExpansionClassifier):
    """A reader's own: which class has the nearer mean, in feature space?"""

    kernel: object = None
    class_weight: object = None

    def _fit(self, data):
        self.weights_ = data.weights
        beta = data.y / np.where(data.y > 0, (data.y > 0).sum(), (data.y < 0).sum())
        self._f = data.expansion(beta, -np.abs(beta) @ data.gram @ beta / 2)


@dataclass(eq=False)
class Centred(Transformer):
    """The inner products with the training points, once their mean is taken from both."""

    kernel: object = None

    def _fit(self, data):
        basis, means = data.kernel.basis(data.kernel.centres(data.X)), data.gram.mean(axis=0)
        self._f = lambda X: (K := basis(X) - means) - K.mean(axis=1, keepdims=True)


def test_a_model_that_knows_only_k_gets_coefficients_matrices_and_many_classes():
    model = NearestMean().fit(X, y)
    assert_allclose(model.coef_, X[y > 0].mean(axis=0) - X[y < 0].mean(axis=0))
    from_matrix = NearestMean(kc.Precomputed()).fit(X @ X.T, y)
    assert_allclose(from_matrix.decision_function(Z @ X.T), model.decision_function(Z))
    assert NearestMean(kc.Gaussian(0.01)).fit(X, np.arange(12) % 3).score(X, np.arange(12) % 3) == 1


@pytest.mark.parametrize("k", [kc.Linear(), kc.Gaussian()], ids=repr)
def test_the_intercept_can_be_moved(k):
    for model in (kc.SVM(k), kc.KernelPerceptron(k)):
        before = model.fit(X, y).decision_function(Z)
        model.intercept_ += 2
        assert_allclose(model.decision_function(Z), before + 2)
        assert not hasattr(model.fit(X, np.arange(12) % 3), "intercept_")


@pytest.mark.parametrize(
    ("given", "weights"), [(None, [1, 1, 1]), ({1: 3}, [3, 1, 1]), ("balanced", [1.5, 0.75, 0.75])]
)
def test_class_weights_become_the_weights_of_the_points(given, weights):
    assert_array_equal(NearestMean(class_weight=given).fit(X, y).weights_, 4 * weights)


def test_any_models_class_weights_come_from_all_the_classes():
    labels, model = np.repeat([0, 1, 2], [2, 4, 6]), NearestMean(class_weight="balanced")
    assert_allclose(kc.OneVsOne(model).fit(X, labels).estimators_[0].weights_, [2, 2, 1, 1, 1, 1])
    with pytest.raises(ValueError, match="One-vs-rest merges classes"):
        NearestMean(class_weight={0: 2}).fit(X, labels)


@pytest.mark.parametrize("k", [kc.Linear(), kc.Gaussian()], ids=repr)
def test_to_the_svm_a_weight_is_a_number_of_copies(k):
    counts = np.arange(12) % 4 + 1
    repeated = kc.SVM(k, tol=1e-9).fit(X.repeat(counts, axis=0), y.repeat(counts))
    weighted = kc.SVM(k, tol=1e-9).fit(X, y)
    weighted._fit(TrainingSet(k, X, y, counts.astype(float)))
    assert weighted.dual_objective_ == pytest.approx(repeated.dual_objective_)
    assert_allclose(weighted.decision_function(Z), repeated.decision_function(Z), atol=1e-6)


def test_centring_changes_the_gram_matrix_but_not_the_function():
    data, beta = TrainingSet(kc.Linear(), X + 7, y, np.ones(12)).centred(), y - y.mean()
    assert_allclose(data.gram.sum(axis=0), 0, atol=1e-12)
    assert_allclose(data.expansion(beta, 2.0)(X + 7), data.gram @ beta + 2)


def test_a_transformer_takes_any_kernel_and_needs_no_y():
    k = kc.Gaussian()
    theirs = KernelCenterer().fit(k(X))
    assert_allclose(Centred(k).fit_transform(X), theirs.transform(k(X)))
    assert_allclose(
        Centred(kc.Precomputed()).fit(k(X)).transform(k(Z, X)), theirs.transform(k(Z, X))
    )
    with pytest.raises(ValueError, match="one of this package's"):
        kc.cross_validate(Centred(), X, y)


@pytest.mark.parametrize("old", ["_fit_signs", "_scores"])
def test_a_method_under_its_old_name_is_refused(old):
    with pytest.raises(TypeError, match=f"Own defines {old}, which .* has replaced"):
        type("Own", (kc.SVM,), {old: lambda self: None})


@pytest.mark.parametrize("base", [Classifier, Regressor, Transformer])
def test_a_model_without_mathematics_says_what_it_lacks(base):
    with pytest.raises(NotImplementedError, match=r"Own must define _fit\(data\)"):
        dataclass(type("Own", (base,), {}))().fit(X, y)


HASTY, THREE = kc.SVM(kc.Gaussian(), max_steps=1), np.arange(12) % 3
TWICE = np.vstack([X, X]), np.append(y, -y)
CALLS = {
    "two classes": lambda: HASTY.fit(X, y),
    "three classes": lambda: HASTY.fit(X, THREE),
    "one-vs-rest": lambda: kc.OneVsRest(HASTY).fit(X, THREE),
    "nested wrappers": lambda: kc.Standardized(kc.OneVsOne(HASTY)).fit(X, THREE),
    "cross-validation": lambda: kc.cross_validate(kc.Standardized(HASTY), X, THREE, folds=2),
    "a path": lambda: kc.grid_search(HASTY, X, THREE, {"C": [1, 2]}, folds=2),
    "hard margin": lambda: kc.SVM(kc.Gaussian(3.0), C=math.inf, tol=1e-17).fit(X, THREE),
    "logistic": lambda: kc.LogisticRegression(kc.Sigmoid()).fit(X, THREE),
    "ridge": lambda: kc.Standardized(kc.KernelRidge(penalty=1e-13)).fit(*TWICE),
    "process": lambda: kc.Standardized(kc.GaussianProcess(noise_variance=0)).fit(*TWICE),
}


@pytest.mark.parametrize("name", CALLS)
def test_a_warning_points_at_the_callers_line(name):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", kc.ConvergenceWarning)
        CALLS[name]()
    line = CALLS[name].__code__.co_firstlineno
    assert {(warning.filename, warning.lineno) for warning in caught} == {(__file__, line)}


def test_a_search_for_hyperparameters_that_runs_out_of_steps_warns(monkeypatch):
    monkeypatch.setattr("kernelcourse.solvers.likelihood.MAX_RUNS", 1)
    with pytest.warns(kc.ConvergenceWarning, match="still rising") as caught:
        kc.GaussianProcess(noise_variance=0.1, optimize=True).fit(X, y)
    assert caught[0].filename == __file__
