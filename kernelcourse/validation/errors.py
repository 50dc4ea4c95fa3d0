"""The package's exceptions and warnings."""

import functools
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np


class NotSeparableError(ValueError):
    """A hard margin was asked for, and no hyperplane separates the classes."""


class ConvergenceWarning(UserWarning):
    """A solver could not give the answer to the accuracy that was asked for."""


class NotFittedError(ValueError, AttributeError):
    """A model was used before `fit`."""

    def __reduce__(self) -> tuple[Any, ...]:
        # The subclass made below has no importable name, so pickle rebuilds it.
        return not_fitted_error, self.args


def warn(message: str) -> None:
    """Give a ConvergenceWarning at the line that called the package, however deep this is."""
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_globals.get("__name__", "").startswith("kernelcourse."):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, ConvergenceWarning, stacklevel=level)


@contextmanager
def singular_as_error(matrix: str, cure: str) -> Iterator[None]:
    try:
        yield
    except np.linalg.LinAlgError:
        raise ValueError(
            f"{matrix} is singular. {cure}, or standardise the features, "
            "and use a kernel that passes check_psd."
        ) from None


def refuse_old_names(subclass: type, **renamed: str) -> None:
    """A method under its old name would never be called, and nothing would say so."""
    for old, new in renamed.items():
        if hasattr(subclass, old):
            raise TypeError(f"{subclass.__name__} defines {old}, which {new} has replaced.")


def not_fitted_error(message: str) -> NotFittedError:
    """Make a NotFittedError that is also scikit-learn's, if scikit-learn is loaded."""
    theirs = sys.modules.get("sklearn.exceptions")
    kind = _joined_with(theirs.NotFittedError) if theirs else NotFittedError
    return kind(message)


@functools.cache
def _joined_with(other: type) -> type[NotFittedError]:
    return type("NotFittedError", (NotFittedError, other), {"__module__": __name__})
