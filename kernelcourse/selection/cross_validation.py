"""Judge a model on points that it was not fitted to."""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np

from kernelcourse.arrays import Indices, Labels, Seed, Vector
from kernelcourse.estimators.base import Estimator
from kernelcourse.estimators.nested_parameters import fresh_copy
from kernelcourse.estimators.progress import progress
from kernelcourse.selection.splits import deal, shuffled_by_class
from kernelcourse.validation.data import as_labels, as_targets, check_not_continuous
from kernelcourse.validation.parameters import as_generator, check_real, check_whole
from kernelcourse.validation.wording import quantity

Metric: TypeAlias = Callable[[Labels, Labels], float]
Trial: TypeAlias = Callable[[Any, Indices, Indices], Any]  # a score, or one for each of a path


def held_out_scores(model: Estimator, fold: Indices, trial: Trial) -> Vector:
    """For each fold, fit a fresh model to the other points and score it here."""
    scores = []
    for held_out in range(fold.max() + 1):
        train = np.flatnonzero(fold != held_out)
        validation = np.flatnonzero(fold == held_out)
        scores.append(trial(fresh_copy(model), train, validation))
    return np.array(scores)


def cross_validate(
    model: Any,
    X: Any,
    y: Any,
    *,
    folds: int = 5,
    metric: Metric | None = None,
    random_state: Seed = 0,
) -> Vector:
    """The score on each fold of a copy of the model that was fitted to the other folds.

    Args:
        folds: The number of folds. For a classifier, each has its share of each class.
            The points are shuffled first, which does not suit a time series.
        metric: A function of the true and the predicted y, where higher is better.
            None means the model's own `score`.
        random_state: The seed that deals the points into folds.
    """
    check_model(model)
    fold = folds_of(model, X, y, folds, metric, random_state)
    with progress("Fits", folds) as advance:
        return held_out_scores(model, fold, trial_of(model, X, y, metric, advance))


def trial_of(
    model: Estimator, X: Any, y: Any, metric: Metric | None, advance: Callable[[], Any]
) -> Trial:
    """The function that fits a model like this one to some rows, and scores it on others."""
    if metric is not None and not callable(metric):
        raise ValueError(f"metric must be a function such as metrics.recall, not {metric!r}.")
    kernel = model._chosen_kernel()
    kernel.check_symmetry(points := kernel.as_points(X))  # before a precomputed matrix is cut
    labels = as_labels(y, len(points))

    def trial(candidate: Any, train: Indices, validation: Indices) -> float:
        candidate.fit(kernel.subset(points, train, train), labels[train])
        advance()
        unseen = kernel.subset(points, validation, train)
        if metric is None:
            return candidate.score(unseen, labels[validation])
        return measured(metric, labels[validation], candidate.predict(unseen), candidate)

    return trial


def measured(metric: Metric, truth: Labels, predicted: Labels, model: Any) -> float:
    check_real(f"The metric's value for {model!r}", score := metric(truth, predicted))
    return float(score)


def check_model(model: Any) -> None:
    if not isinstance(model, Estimator) or not hasattr(model, "predict"):
        raise ValueError(f"model must be one of this package's, such as SVM(), not {model!r}.")


def folds_of(
    model: Estimator, X: Any, y: Any, folds: int, metric: Metric | None, seed: Seed
) -> Indices:
    """Each point's fold."""
    y, rng = as_labels(y, len(model._chosen_kernel().as_points(X))), as_generator(seed)
    check_whole("folds", folds, least=2)
    if folds > len(y):
        raise ValueError(f"{quantity(len(y), 'point')} cannot fill {folds} folds. Use fewer folds.")
    if model._kind != "classifier":
        as_targets(y, len(y))  # now, so that a bad value is named by its row in y and not in a fold
        if metric is None and 2 * folds > len(y):
            raise ValueError(
                f"With {folds} folds of {len(y)} points some fold has one point, where R² means "
                "nothing. Use fewer folds, or a metric such as minus the mean squared error."
            )
        return deal(rng.permutation(len(y)), folds)
    classes, sizes = np.unique(y, return_counts=True)
    check_not_continuous(classes)
    if sizes.min() < 2:
        raise ValueError(
            f"The class {classes.tolist()[sizes.argmin()]!r} has only one point, so no model can "
            "both learn from it and be tested on it. Drop it, or merge it with another class."
        )
    return deal(shuffled_by_class(y, rng), folds)
