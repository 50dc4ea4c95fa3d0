"""Splits, cross-validation and grid search, against plain loops and scikit-learn."""

from collections import Counter

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from sklearn.kernel_ridge import KernelRidge
from sklearn.model_selection import GridSearchCV, PredefinedSplit, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

import kernelcourse as kc
from kernelcourse.selection import cross_validation

X, Y = kc.datasets.make_moons(42, noise=0.4, random_state=0)
TARGETS = np.sin(2 * X[:, 0]) + X[:, 1]
WORDS = ["".join(word) for word in np.random.default_rng(0).choice(list("abc"), (42, 8))]

seeds = st.integers(0, 2**32 - 1)
class_sizes = st.lists(st.integers(2, 15), min_size=2, max_size=5)


def labels_of(sizes, seed):
    return np.random.default_rng(seed).permutation(np.repeat(list("abcde")[: len(sizes)], sizes))


def folds_of(model, y, folds=5, seed=0, points=None):
    points = np.zeros((len(y), 1)) if points is None else points
    return cross_validation.folds_of(model, points, y, folds, None, seed)


def minus_squared_error(y, predicted):
    return -np.mean((y - predicted) ** 2)


@given(class_sizes, st.floats(0.15, 0.85), seeds)
def test_a_split_is_a_partition_that_gives_each_class_its_share(sizes, share, seed):
    y, n = labels_of(sizes, seed), sum(sizes)
    train, test, y_train, y_test = kc.split(np.arange(n), y, test_share=share, random_state=seed)
    assert sorted([*train, *test]) == list(range(n))
    assert len(test) == round(share * n)
    assert y[train].tolist() == y_train.tolist()
    assert y[test].tolist() == y_test.tolist()
    for label, size in Counter(y).items():
        assert abs(np.sum(y_test == label) - size * len(test) / n) < 1


@pytest.mark.parametrize("y", [list("aaaaaaabbc"), np.linspace(0, 1, 10)])
def test_every_row_is_as_likely_as_any_other_to_be_held_out(y):
    draws = [kc.split(range(10), y, test_share=0.3, random_state=s).X_test for s in range(1500)]
    assert np.bincount(np.concatenate(draws)) / 1500 == approx([0.3] * 10, abs=0.045)


def test_the_rows_that_the_book_holds_out_never_change():
    y = kc.datasets.load_breast_cancer().y
    test = kc.split(np.arange(len(y)), y).X_test
    assert (len(test), test.sum(), test[:4].tolist()) == (142, 38264, [343, 403, 546, 141])


@pytest.mark.parametrize("y", [Y, TARGETS])
@pytest.mark.parametrize("points", [X, X.tolist(), WORDS, np.array(WORDS), pd.Series(WORDS)])
def test_every_kind_of_point_is_split_at_the_same_rows(points, y):
    train, test, _, _ = kc.split(list(range(42)), y)
    parts = kc.split(points, y)
    assert parts.X_train.tolist() == np.array(points)[train].tolist()
    assert parts.X_test.tolist() == np.array(points)[test].tolist()


def test_a_pandas_table_keeps_its_columns_gaps_and_text_and_is_cut_by_position():
    table = pd.DataFrame(
        {"size": [np.nan, *X[1:, 0]], "word": WORDS, "y": Y}, index=range(42, 0, -1)
    )
    parts = kc.split(table, table["y"])
    pd.testing.assert_frame_equal(parts.X_test, table.iloc[kc.split(range(42), Y).X_test])
    assert parts.X_train["y"].tolist() == parts.y_train.tolist()


@given(class_sizes, st.integers(2, 4), seeds, st.booleans())
def test_folds_are_even_in_size_and_in_each_class(sizes, folds, seed, wrapped):
    y = labels_of(sizes, seed)
    fold = folds_of(kc.Standardized(kc.SVM()) if wrapped else kc.SVM(), y, folds, seed)
    for among in [fold, *(fold[y == label] for label in set(y))]:
        assert np.ptp(np.bincount(among, minlength=folds)) <= 1


def test_a_regressors_folds_ignore_its_targets_even_if_they_are_whole():
    model = kc.Standardized(kc.KernelRidge())
    assert folds_of(model, np.arange(42) // 3).tolist() == folds_of(model, TARGETS).tolist()


@pytest.mark.parametrize(
    ("model", "points", "y", "metric"),
    [
        (kc.SVM(kc.Gaussian()), X, Y, None),
        (kc.SVM(kc.Gaussian()), X, np.where(Y > 0, "yes", "no"), kc.metrics.recall),
        (kc.OneVsRest(kc.Perceptron(5)), X, np.arange(42) % 3, kc.metrics.balanced_accuracy),
        (kc.SVM(kc.Spectrum(2)), WORDS, Y, None),
        (kc.GaussianProcess(), X, TARGETS, minus_squared_error),
    ],
)
def test_cross_validation_is_the_plain_loop(model, points, y, metric):
    scores = kc.cross_validate(model, points, y, folds=4, metric=metric, random_state=3)
    assert not model.__sklearn_is_fitted__()
    fold, points = folds_of(model, y, 4, 3, points), np.array(points)
    for v in range(4):
        predicted = model.fit(points[fold != v], y[fold != v]).predict(points[fold == v])
        assert scores[v] == approx((metric or kc.metrics.accuracy)(y[fold == v], predicted))


def test_regression_scores_are_scikit_learns():
    model = kc.KernelRidge(kc.Gaussian(1.0), penalty=0.1)
    theirs = KernelRidge(kernel="rbf", gamma=0.5, alpha=0.1)
    expected = cross_val_score(theirs, X, TARGETS, cv=PredefinedSplit(folds_of(model, TARGETS)))
    assert kc.cross_validate(model, X, TARGETS) == approx(expected)


def test_a_grid_search_with_scaling_is_scikit_learns():
    prices, widths, stretched = [0.3, 3, 30], np.array([0.3, 2]), X * [1, 1000]
    model = kc.Standardized(kc.SVM(kc.Gaussian(), tol=1e-8))
    ours = kc.grid_search(model, stretched, Y, {"model__C": prices, "model__kernel__sigma": widths})
    theirs = GridSearchCV(
        make_pipeline(StandardScaler(), SVC(tol=1e-8)),
        {"svc__C": prices, "svc__gamma": 1 / (2 * widths**2)},
        cv=PredefinedSplit(folds_of(model, Y)),
    ).fit(stretched, Y)
    for v in range(5):
        assert ours.fold_scores[..., v].ravel() == approx(
            theirs.cv_results_[f"split{v}_test_score"]
        )
    assert ours.scores == approx(theirs.cv_results_["mean_test_score"].reshape(3, 2))
    assert ours.best_score == approx(theirs.best_score_)
    assert ours.best_params["model__C"] == theirs.best_params_["svc__C"]
    scores = theirs.decision_function(stretched)
    assert ours.best_model.decision_function(stretched) == approx(scores, abs=1e-4)
    assert model.get_params()["model__kernel__sigma"] == 1


@pytest.mark.parametrize(
    ("make", "y"),
    [
        (kc.SVM, Y),
        (lambda kernel: kc.OneVsOne(kc.SVM(kernel)), np.arange(42) % 3),
        (kc.KernelRidge, TARGETS),
    ],
)
def test_a_gram_matrix_is_cut_both_ways(make, y):
    k = kc.Gaussian(0.7)
    expected = kc.cross_validate(make(k), X, y)
    assert kc.cross_validate(make(kc.Precomputed()), k(X), y) == approx(expected)


@pytest.mark.parametrize(
    ("kernel", "points"), [(kc.Spectrum(2), WORDS), (kc.Precomputed(), kc.Gaussian()(X))]
)
def test_a_grid_may_supply_the_kernel_that_can_read_the_points(kernel, points):
    search = kc.grid_search(kc.SVM(), points, Y, {"kernel": [kernel]})
    assert search.fold_scores[0] == approx(kc.cross_validate(kc.SVM(kernel), points, Y))


def test_all_settings_share_their_folds_and_the_first_of_equals_wins():
    grid = {"cache_mb": [30, 10, 20]}
    search = kc.grid_search(kc.SVM(), X, Y, grid, random_state=np.random.default_rng(0))
    assert np.ptp(search.fold_scores, axis=0).max() == 0
    assert search.best_params == {"cache_mb": 30}


def test_pandas_gives_the_same_scores_and_the_winner_knows_its_columns():
    table = pd.DataFrame(X, columns=["a", "b"], index=range(42, 0, -1))
    labels = pd.Series(np.where(Y > 0, "yes", "no"), index=table.index, dtype="category")
    search = kc.grid_search(kc.SVM(), table, labels, {"C": [1]})
    assert search.fold_scores[0] == approx(kc.cross_validate(kc.SVM(), X, Y))
    assert search.best_model.feature_names_in_.tolist() == ["a", "b"]


def test_leaving_one_out_of_a_regression_needs_a_metric_other_than_r_squared():
    with pytest.raises(ValueError, match="R² means nothing"):
        kc.cross_validate(kc.KernelRidge(), X, TARGETS, folds=22)
    scores = kc.cross_validate(kc.KernelRidge(), X, TARGETS, folds=42, metric=minus_squared_error)
    assert len(scores) == 42
    assert np.all(scores < 0)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"test_share": 0}, "greater than 0"),
        ({"test_share": 25}, "between 0 and 1"),
        ({"test_share": 1e308}, "between 0 and 1"),
        ({"test_share": 0.001}, "one part empty"),
        ({"test_share": "half"}, "finite number"),
        ({"random_state": -1}, "random_state"),
        ({"y": Y[1:]}, "42 points but y has 41"),
        ({"y": [None, *Y[1:]]}, "None in row 0"),
        ({"X": "abc"}, "list of points"),
        ({"X": []}, "empty"),
    ],
)
def test_a_bad_split_is_refused(change, message):
    with pytest.raises(ValueError, match=message):
        kc.split(**{"X": X, "y": Y} | change)


@pytest.mark.parametrize("run", [kc.cross_validate, lambda **a: kc.grid_search(grid={}, **a)])
@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"model": SVC()}, "one of this package's"),
        ({"model": kc.SVM}, "one of this package's"),
        ({"model": kc.SVM(kc.Precomputed())}, "square Gram matrix"),
        ({"folds": 1}, "2 or more"),
        ({"folds": 2.5}, "integer"),
        ({"folds": 43}, "cannot fill"),
        ({"metric": "accuracy"}, "must be a function"),
        ({"metric": lambda *_: np.nan}, "finite number"),
        ({"metric": kc.metrics.confusion_matrix}, "finite number"),
        ({"y": TARGETS}, "looks continuous"),
        ({"y": [7, *Y[1:]]}, "class 7 has only one point"),
        ({"y": Y[1:]}, "42 points but y has 41"),
        ({"X": np.vstack([X[:-1], [0, np.nan]])}, "NaN in row 41"),
    ],
)
def test_a_bad_cross_validation_is_refused(run, change, message):
    with pytest.raises(ValueError, match=message):
        run(**{"model": kc.SVM(), "X": X, "y": Y} | change)


@pytest.mark.parametrize(
    ("grid", "message"),
    [
        ([{"C": [1]}], "must be a dict"),
        ({"C": 1}, "list of values"),
        ({"C": []}, "list of values"),
        ({"C": "12"}, "list of values"),
        ({"gamma": [1]}, "no parameter 'gamma'"),
        ({"C": [1, -1]}, "greater than 0"),
    ],
)
def test_a_bad_grid_is_refused(grid, message):
    with pytest.raises(ValueError, match=message):
        kc.grid_search(kc.SVM(), X, Y, grid)
