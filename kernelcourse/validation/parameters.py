"""Check a parameter, or declare a field together with its check: `C: float = positive(1.0)`."""

import math
import numbers
from collections.abc import Callable
from dataclasses import MISSING, field, fields, is_dataclass
from functools import cache, partial
from typing import Any

import numpy as np

from kernelcourse.arrays import Seed


def check_real(name: str, value: Any) -> None:
    if not _is_real(value) or not math.isfinite(value):
        raise ValueError(f"{name} must be a finite number, not {value!r}.")


def check_positive(name: str, value: Any, *, also: Any = ...) -> None:
    """`also` is one more value to allow, such as None or infinity."""
    if value is also or (_is_real(value) and value == also):
        return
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


def _declare(check: Callable[..., None], tuned: bool, default: Any = MISSING, **rule: Any) -> Any:
    return field(default=default, metadata={"check": partial(check, **rule), "tuned": tuned})


tunable = partial(_declare, check_positive, True)  # a model may optimise it
positive = partial(_declare, check_positive, False)
not_negative = partial(_declare, check_not_negative, False)
real = partial(_declare, check_real, False)
whole = partial(_declare, check_whole, False)
flag = partial(_declare, check_flag, False)


@cache
def declarations(kind: Any) -> dict[str, Any]:
    """By name. A subclass that only changes a field's default keeps its declaration."""
    every = (f for c in kind.__mro__[::-1] if is_dataclass(c) for f in fields(c))
    return {f.name: f.metadata for f in every if "check" in f.metadata}


def check_declared(owner: Any) -> None:
    for name, declaration in declarations(owner.__class__).items():
        declaration["check"](name, getattr(owner, name))
