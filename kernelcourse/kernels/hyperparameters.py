"""The fields that a kernel declares tunable, and how its Gram matrix changes with them."""

from collections.abc import Iterator
from dataclasses import replace
from numbers import Real
from typing import Any

import numpy as np

from kernelcourse.arrays import Matrix, Points, Vector
from kernelcourse.kernels.base import Kernel, Pair, Product, Scaled
from kernelcourse.validation.parameters import declarations

DIFFERENCE_STEP = 1e-5  # in the logarithm of a hyperparameter


def hyperparameters(kernel: Kernel) -> list[float]:
    """The kernel's own tunable values, and then those of the kernels that it is made from."""
    own = [getattr(kernel, name) for name in _tunable(kernel)]
    return own + [value for part in _parts(kernel).values() for value in hyperparameters(part)]


def retuned(kernel: Kernel, values: Iterator[float]) -> Kernel:
    """A copy with these values, taken in the order of `hyperparameters`."""
    own = {name: next(values) for name in _tunable(kernel)}
    parts = {name: retuned(part, values) for name, part in _parts(kernel).items()}
    return replace(kernel, **own, **parts) if own or parts else kernel  # type: ignore[type-var]


def gram_derivatives(kernel: Kernel, X: Points) -> Iterator[Matrix]:
    """The derivative of K by the logarithm of each hyperparameter.

    The chain rule goes down through sums and products, so only small kernels are recomputed.
    """
    if isinstance(kernel, Pair):
        for part, other in ((kernel.left, kernel.right), (kernel.right, kernel.left)):
            factor = other(X) if isinstance(kernel, Product) else 1.0
            yield from (factor * dK for dK in gram_derivatives(part, X))
    elif isinstance(kernel, Scaled):
        if kernel.scale > 0:
            yield kernel(X)
        yield from (kernel.scale * dK for dK in gram_derivatives(kernel.base, X))
    else:
        values: Vector = np.array(hyperparameters(kernel))
        for h in DIFFERENCE_STEP * np.eye(len(values)):
            up, down = (retuned(kernel, iter((values * np.exp(s)).tolist())) for s in (h, -h))
            yield (up(X) - down(X)) / (2 * DIFFERENCE_STEP)


def _tunable(kernel: Kernel) -> list[str]:
    kind: Any = type(kernel)
    declared = declarations(kind)
    for name in getattr(kind, "__dataclass_fields__", ()):
        if name not in declared and isinstance(value := vars(kernel).get(name), Real):
            raise ValueError(
                f"{kind.__name__} does not say whether {name} may be tuned. Give it the default "
                f"tunable({value}) or real({value}), from kernelcourse.validation.parameters."
            )
    return [name for name, d in declared.items() if d["tuned"] and getattr(kernel, name) > 0]


def _parts(kernel: Kernel) -> dict[str, Kernel]:
    return {name: value for name, value in vars(kernel).items() if isinstance(value, Kernel)}
