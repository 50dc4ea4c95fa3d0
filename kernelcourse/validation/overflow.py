"""Turn an overflow into an error that says what to do."""

from typing import Any

import numpy as np

from kernelcourse.arrays import Matrix


def finite(values: Matrix) -> Matrix:
    """A result of LAPACK or of threaded BLAS, which overflow without telling NumPy."""
    if not np.isfinite(values).all():
        _refuse_overflow()
    return values


def overflow_as_error() -> np.errstate:
    """Stop where arithmetic would otherwise go on with infinities and end in NaN."""
    return np.errstate(over="call", call=_refuse_overflow)


def _refuse_overflow(*_details: Any) -> None:
    raise ValueError(
        "The arithmetic met an overflow. Standardise the data, or choose milder settings."
    )
