"""Every model keeps scikit-learn's conventions."""

import math
import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from registry import PREDICTORS, changed, having, name_of, outputs, path_to
from sklearn import exceptions
from sklearn.base import clone, is_classifier, is_regressor
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

import kernelcourse as kc

X, y = kc.datasets.make_separable(20, margin=0.3, random_state=0)
X = np.round(10 * X)  # whole numbers survive every conversion
MODELS = {
    **{f"default {name_of(model)}": model for model in PREDICTORS},
    **{name_of(m): changed(m, kernel=kc.Gaussian(4.0)) for m in having("kernel", PREDICTORS)},
    "averaged": kc.Perceptron(average=True),
    "balanced": kc.SVM(kc.Gaussian(4.0), class_weight="balanced"),
    "hard margin": kc.SVM(C=math.inf),
}
CLASSIFIERS = {name: model for name, model in MODELS.items() if is_classifier(model)}


@pytest.fixture(params=MODELS)
def model(request):
    return clone(MODELS[request.param])


@pytest.fixture(params=CLASSIFIERS)
def classifier(request):
    return clone(CLASSIFIERS[request.param])


def test_nested_parameters_are_read_and_set_without_touching_the_old_kernel():
    k = kc.Gaussian(2.0) + 3.0 * kc.Matern()
    model = kc.SVM(k)
    assert model.get_params()["kernel__right__base__nu"] == 1.5
    assert "kernel__left" not in model.get_params(deep=False)
    assert model.set_params(C=5, kernel__left__sigma=7.0, kernel__right__scale=4.0) is model
    assert (model.C, model.kernel) == (5, kc.Gaussian(7.0) + 4.0 * kc.Matern())
    assert k.left.sigma == 2
    assert model.set_params(kernel__degree=5, kernel=kc.Polynomial()).kernel == kc.Polynomial(5)


def test_fitting_returns_the_model_and_leaves_its_parameters(model):
    before = model.get_params()
    assert model.fit(X, y) is model
    assert model.get_params() == before
    assert model.n_features_in_ == 2
    assert is_regressor(model) != is_classifier(model) == hasattr(model, "classes_")


def test_new_parameters_wait_for_the_next_fit():
    for model in map(clone, having("kernel")):
        before = outputs(model.fit(X, y), X)
        assert_array_equal(
            outputs(model.set_params(**{path_to("kernel", model): kc.Matern()}), X), before
        )


def test_a_second_fit_forgets_the_first(model):
    model.fit(pd.DataFrame({"only": [0, 1]}), [5, 6]).fit(X, y)
    assert_array_equal(outputs(model, X), outputs(clone(model).fit(X, y), X))
    assert not hasattr(model, "feature_names_in_")


def test_only_a_linear_svm_has_coefficients():
    model = kc.SVM().fit(X, y)
    assert model.coef_.shape == (2,)
    assert type(model.intercept_) is float
    assert not hasattr(model.set_params(kernel=kc.Gaussian()).fit(X, y), "coef_")


def test_a_pickle_keeps_the_fit_and_a_clone_drops_it(model):
    model.fit(X, y)
    assert_array_equal(outputs(pickle.loads(pickle.dumps(model)), X), outputs(model, X))
    with pytest.raises(kc.NotFittedError, match="Call fit") as caught:
        clone(model).predict(X)
    for error in (caught.value, pickle.loads(pickle.dumps(caught.value))):
        assert isinstance(error, exceptions.NotFittedError)


def test_a_model_works_in_a_pipeline(model):
    scaled = (X - X.mean(axis=0)) / X.std(axis=0)
    pipeline = make_pipeline(StandardScaler(), clone(model)).fit(X, y)
    assert_allclose(pipeline.predict(X), model.fit(scaled, y).predict(scaled))


def test_a_grid_search_over_sigma_scores_as_scikit_learns_svm_does():
    data, sigmas = kc.datasets.make_moons(60, noise=0.3, random_state=0), np.array([0.1, 0.5, 4])
    ours = GridSearchCV(kc.SVM(kc.Gaussian()), {"kernel__sigma": sigmas}).fit(*data)
    theirs = GridSearchCV(SVC(), {"gamma": 0.5 / sigmas**2}).fit(*data)
    assert_allclose(ours.cv_results_["mean_test_score"], theirs.cv_results_["mean_test_score"])


def test_inputs_are_neither_changed_nor_kept(model):
    points, labels = X.copy(), y.astype(float)
    before = outputs(model.fit(points, labels), points)
    predicted = model.predict(points)
    assert_array_equal(points, X)
    assert_array_equal(labels, y)
    points[:], labels[:] = 0, 0
    assert_array_equal(outputs(model, X), before)
    assert_array_equal(model.predict(X), predicted)


def test_a_failed_fit_loses_nothing(model):
    before = outputs(model.fit(X, y), X)
    with pytest.raises(ValueError, match="one for each"):
        model.fit(X[:, :1], y[1:])
    assert_array_equal(outputs(model, X), before)


def test_a_refused_first_fit_leaves_the_model_unfitted():
    model = kc.SVM(C=math.inf)
    with pytest.raises(kc.NotSeparableError):
        model.fit([[1], [1]], [0, 1])
    assert vars(model) == model.get_params()


@pytest.mark.parametrize("kind", [kc.Perceptron, kc.KernelPerceptron])
@pytest.mark.parametrize(
    "bad", [(X, 2 * y), (X[:, :1], y), (np.vstack([X, 1e200 * X]), np.append(-y, y))]
)
def test_a_failed_partial_fit_loses_nothing(kind, bad):
    model, untroubled = (kind(average=True).partial_fit(X, y) for _ in range(2))
    with pytest.raises(ValueError, match=r"classes|features|overflow"):
        model.partial_fit(*bad)
    assert_array_equal(*(outputs(m.partial_fit(X, -y), X) for m in (model, untroubled)))
    assert_array_equal(model.history_.step, untroubled.history_.step)


@pytest.mark.parametrize(
    "convert",
    [
        np.ndarray.tolist,
        np.asfortranarray,
        lambda A: A.astype(np.int8),
        lambda A: A.astype(np.float32),
        lambda A: pd.DataFrame(A, index=range(len(A), 0, -1)).add_prefix("column ").squeeze(),
        lambda A: pd.DataFrame(A).astype("Int64"),
    ],
)
def test_any_table_of_numbers_will_do(model, convert):
    expected = outputs(clone(model).fit(X, y), X)
    assert_array_equal(outputs(model.fit(convert(X), convert(y)), convert(X)), expected)


@pytest.mark.parametrize("wrap", [list, np.array, pd.Series, pd.Categorical])
@pytest.mark.parametrize("classes", [["no", "yes"], [False, True], [3, 7], [-0.5, 0.25]])
def test_any_two_labels_will_do_and_the_later_is_positive(classifier, classes, wrap):
    labels = [classes[int(sign > 0)] for sign in y]
    classifier.fit(X, wrap(labels))
    assert classifier.classes_.tolist() == classes
    assert classifier.predict(X).tolist() == labels
    assert_array_equal(np.sign(classifier.decision_function(X)), y)
    assert classifier.score(X[:4], [*labels[:3], classes[int(y[3] < 0)]]) == 0.75
