"""Choose a model's parameters by cross-validation."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np

from kernelcourse.arrays import Indices, Matrix, Seed
from kernelcourse.estimators.classifier import Classifier
from kernelcourse.estimators.nested_parameters import fresh_copy
from kernelcourse.estimators.progress import progress
from kernelcourse.kernels.gram import SharedGram
from kernelcourse.metrics import accuracy
from kernelcourse.selection.cross_validation import (
    Metric,
    Trial,
    check_model,
    folds_of,
    held_out_scores,
    measured,
    trial_of,
)
from kernelcourse.validation.data import as_labels
from kernelcourse.validation.memory import limit_in_gb

TIE = 1e-12  # mean scores that are this close differ only by rounding


@dataclass(frozen=True, eq=False)
class Search:
    """What `grid_search` found."""

    best_params: dict[str, Any]
    """The settings with the highest mean score. Of equals, the first in the grid."""
    best_score: float
    """Their mean score. It was picked for being high, so it is no estimate of future scores."""
    best_model: Any
    """A model with those settings, fitted to all the data."""
    scores: Matrix
    """Every mean score, with one axis for each parameter, in the order of the grid."""
    fold_scores: Matrix
    """The scores before averaging, with a last axis for the fold."""


def grid_search(
    model: Any,
    X: Any,
    y: Any,
    grid: Mapping[str, Iterable[Any]],
    *,
    folds: int = 5,
    metric: Metric | None = None,
    random_state: Seed = 0,
) -> Search:
    """Cross-validate every combination of settings on the same folds, and refit the best.

    The result has `.best_params`, `.best_score`, `.best_model`, `.scores` and `.fold_scores`.
    Kernel SVMs that differ only in C share one Gram matrix, and each starts from the last.

    Args:
        grid: The values to try, by name: `{"C": [1, 10], "kernel__sigma": [0.5, 1, 2]}`.
        folds, metric, random_state: As for `cross_validate`.
    """
    check_model(model)
    axes = _as_axes(grid)
    settings = [dict(zip(axes, values, strict=True)) for values in product(*axes.values())]
    models = [fresh_copy(model).set_params(**setting) for setting in settings]
    # The grid may replace the kernel, and with it the kind of point that X holds.
    fold = folds_of(models[0], X, y, folds, metric, random_state)
    fold_scores = np.empty((len(models), folds))
    with progress("Fits", fold_scores.size) as advance:
        for path in _paths(models, len(fold)):
            trial = _trial_of_path([models[i] for i in path], X, y, metric, advance)
            fold_scores[path] = held_out_scores(models[path[0]], fold, trial).T
            del trial  # which holds a Gram matrix
    scores = fold_scores.mean(axis=1)
    best = int(np.argmax(scores >= scores.max() - TIE * abs(scores.max())))
    shape = tuple(map(len, axes.values()))
    return Search(
        settings[best],
        float(scores[best]),
        models[best].fit(X, y),
        scores.reshape(shape),
        fold_scores.reshape(*shape, folds),
    )


def _paths(models: list[Any], n: int) -> list[list[int]]:
    """The models' places. Those that lie on one path come together, in its order."""
    paths: list[tuple[dict[str, Any] | None, list[int]]] = []
    names = [_path_parameter(model, n) for model in models]
    for i, (model, name) in enumerate(zip(models, names, strict=True)):
        others = model.get_params(deep=False) | {name: None} if name else None
        alike = (places for theirs, places in paths if others and theirs == others)
        if (places := next(alike, None)) is None:
            paths.append((others, places := []))
        places.append(i)
    return [sorted(p, key=lambda i: getattr(models[i], names[i] or "", 0)) for _, p in paths]


def _path_parameter(model: Any, n: int) -> str | None:
    # The linear kernel has methods of its own, which lose fewer digits than its Gram matrix.
    name = model._path_parameter(n) if isinstance(model, Classifier) else None
    can_share = name and not model._chosen_kernel().is_linear and 8 * n * n / 1e9 <= limit_in_gb()
    return name if can_share else None


def _trial_of_path(
    models: list[Any], X: Any, y: Any, metric: Metric | None, advance: Callable[[], Any]
) -> Trial:
    """The function that scores all these models on a fold, from one Gram matrix."""
    trial, first = trial_of(models[0], X, y, metric, advance), models[0]
    if len(models) == 1:
        return trial
    points = first._chosen_kernel().as_points(X)
    labels, name = as_labels(y, len(points)), first._path_parameter(len(points))
    on_rows = fresh_copy(first).set_params(kernel=SharedGram(first._chosen_kernel(), points))
    values = [getattr(model, name) for model in models]

    def trial_of_all(_: Any, train: Indices, validation: Indices) -> list[float]:
        scores = []
        predictions = on_rows._predict_path(values, train, labels[train], validation)
        for model, predicted in zip(models, predictions, strict=False):
            scores.append(measured(metric or accuracy, labels[validation], predicted, model))
            advance()
        # Where the path stopped short, a model's own fit says what went wrong.
        return scores + [trial(fresh_copy(m), train, validation) for m in models[len(scores) :]]

    return trial_of_all


def _as_axes(grid: Any) -> dict[str, list[Any]]:
    if not isinstance(grid, Mapping) or not all(isinstance(name, str) for name in grid):
        raise ValueError(f'grid must be a dict such as {{"C": [1, 10]}}, not {grid!r}.')
    axes = {}
    for name, values in grid.items():
        is_list = isinstance(values, Iterable) and not isinstance(values, str | Mapping)
        axes[name] = (
            [v.item() if isinstance(v, np.generic) else v for v in values] if is_list else []
        )
        if not axes[name]:
            raise ValueError(f"grid[{name!r}] must be a list of values to try, not {values!r}.")
    return axes
