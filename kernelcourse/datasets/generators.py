"""Made-up problems. Each returns X and y, with y = ±1 in equal numbers and in random order."""

import numpy as np

from kernelcourse.arrays import Indices, Matrix, Seed
from kernelcourse.validation.parameters import (
    as_generator,
    check_not_negative,
    check_positive,
    check_whole,
)


def make_separable(
    n: int = 100, *, d: int = 2, margin: float = 0.1, random_state: Seed = None
) -> tuple[Matrix, Indices]:
    """Points in the unit ball whose widest margin is exactly `margin`, and whose radius is 1.

    The widest separator passes through the origin, with normal (1, …, 1)/√d. Two points of each
    class lie on the margin to pin it there, so n is at least 4 and d at least 2.
    """
    check_whole("n", n, least=4)
    check_whole("d", d, least=2)
    check_positive("margin", margin)
    if margin >= 1:
        raise ValueError(f"margin must be less than the radius, 1, not {margin}.")
    rng = as_generator(random_state)
    y = np.resize([1, -1], n)
    u = np.ones(d) / np.sqrt(d)

    along = rng.uniform(margin, 1, n)
    across = rng.normal(size=(n, d))
    across -= np.outer(across @ u, u)
    across /= np.linalg.norm(across, axis=1, keepdims=True)
    reach = rng.uniform(size=n) ** (1 / (d - 1))
    along[:4], reach[:4], across[:4] = margin, 1, np.outer([1, 1, -1, -1], across[0])
    X = np.outer(y * along, u) + (reach * np.sqrt(1 - along**2))[:, None] * across
    order = rng.permutation(n)
    return X[order], y[order]


def make_blobs(
    n: int = 100, *, distance: float = 4.0, random_state: Seed = None
) -> tuple[Matrix, Indices]:
    """Two round Gaussian clouds of deviation 1, their centres `distance` apart on the diagonal."""
    check_not_negative("distance", distance)
    rng = as_generator(random_state)
    y = balanced_labels(n, rng)
    return rng.normal(size=(n, 2)) + y[:, None] * distance / np.sqrt(8), y


def make_rings(
    n: int = 100, *, noise: float = 0.1, random_state: Seed = None
) -> tuple[Matrix, Indices]:
    """A circle of radius 1 (y = −1) inside one of radius 2 (y = +1), with Gaussian noise."""
    rng = as_generator(random_state)
    y = balanced_labels(n, rng)
    X = np.where(y > 0, 2.0, 1.0)[:, None] * _on_circle(rng.uniform(0, 2 * np.pi, n))
    return _with_noise(X, noise, rng), y


def make_moons(
    n: int = 100, *, noise: float = 0.1, random_state: Seed = None
) -> tuple[Matrix, Indices]:
    """Two interlocking half circles of radius 1, centred on the origin, with Gaussian noise."""
    rng = as_generator(random_state)
    y = balanced_labels(n, rng)
    X = y[:, None] * (_on_circle(rng.uniform(0, np.pi, n)) - [0.5, 0.25])
    return _with_noise(X, noise, rng), y


def make_xor(
    n: int = 100, *, noise: float = 0.3, random_state: Seed = None
) -> tuple[Matrix, Indices]:
    """Clouds at the corners (±1, ±1), with y = +1 where the corner's two signs differ."""
    check_whole("n", n, least=4)
    rng = as_generator(random_state)
    corners = np.array([[1, -1], [1, 1], [-1, 1], [-1, -1]])[rng.permutation(n) % 4]
    return _with_noise(corners, noise, rng), -corners.prod(axis=1)


def balanced_labels(n: int, rng: "np.random.Generator") -> Indices:
    check_whole("n", n, least=2)
    return rng.permutation(np.resize([1, -1], n))


def _on_circle(angles: Matrix) -> Matrix:
    return np.column_stack([np.cos(angles), np.sin(angles)])


def _with_noise(X: Matrix, noise: float, rng: "np.random.Generator") -> Matrix:
    check_not_negative("noise", noise)
    return X + noise * rng.normal(size=X.shape)
