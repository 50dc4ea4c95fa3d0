"""Check a single parameter, such as C or a seed, or say what is wrong with it."""

import math
import numbers
from typing import Any

import numpy as np

from kernelcourse.arrays import Seed


def check_real(name: str, value: Any) -> None:
    if not _is_real(value) or not math.isfinite(value):
        raise ValueError(f"{name} must be a finite number, not {value!r}.")


def check_positive(name: str, value: Any, *, or_infinite: bool = False) -> None:
    if not (or_infinite and _is_real(value) and value == math.inf):
        check_real(name, value)
    if value <= 0:
        raise ValueError(f"{name} must be greater than 0, not {value}.")


def check_not_negative(name: str, value: Any, because: str = "") -> None:
    check_real(name, value)
    if value < 0:
        raise ValueError(f"{name} must be 0 or more, not {value}. {because}".strip())


def check_whole(name: str, value: Any, *, least: int = 1) -> None:
    if not _is_real(value) or not isinstance(value, numbers.Integral) or int(value) < least:
        raise ValueError(f"{name} must be an integer, {least} or more, not {value!r}.")


def check_flag(name: str, value: Any) -> None:
    if not isinstance(value, bool | np.bool_):
        raise ValueError(f"{name} must be True or False, not {value!r}.")


def as_generator(random_state: Seed) -> "np.random.Generator":
    if isinstance(random_state, np.random.RandomState):
        return np.random.default_rng(random_state.randint(2**31 - 1))
    if random_state is not None and not isinstance(random_state, np.random.Generator):
        check_whole("random_state", random_state, least=0)
    return np.random.default_rng(random_state)


def _is_real(value: Any) -> bool:
    return isinstance(value, numbers.Real) and not isinstance(value, bool)
