"""The subsequence kernel: by recursion on a pair or, if there are few, from its features."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from kernelcourse.arrays import Indices, Matrix, Points, Vector, blocks
from kernelcourse.kernels.base import Basis

MOST_FEATURES = 5000  # up to here, listing the features beats the recursion
PADDING = -1  # the code of no letter


def subsequence_kernel(match: NDArray[Any], length: int, decay: float) -> Any:
    """k(x, z), where match[i, j] says whether x[i] equals z[j]."""
    # E[i, j] is the weight of the common subsequences that end at x[i] and z[j].
    E = decay**2 * match
    for _ in range(length - 1):
        earlier = decayed_sums(decayed_sums(E, decay, axis=0), decay, axis=1)
        E = decay**2 * match * earlier
    return E.sum(axis=(0, 1))


def decayed_sums(E: Matrix, decay: float, axis: int) -> Matrix:
    """Along the axis, S[i] = E[i − 1] + decay·E[i − 2] + decay²·E[i − 3] + …"""
    E = E.swapaxes(0, axis)
    S = np.zeros(E.shape)
    for i in range(1, len(E)):
        S[i] = E[i - 1] + decay * S[i - 1]
    return S.swapaxes(0, axis)


def subsequence_basis(Z: Points, length: int, decay: float) -> Basis:
    if length > max(map(len, Z), default=0):
        return lambda X: np.zeros((len(X), len(Z)))
    alphabet, codes = _code_book(Z)
    if len(alphabet) ** length <= MOST_FEATURES:
        of_z = _features(codes, len(alphabet), length, decay)
        return lambda X: _features(_encode(X, alphabet), len(alphabet), length, decay) @ of_z.T

    def row(x: str) -> Matrix:
        # A third axis carries many of the strings z through the recursion at once.
        letters = np.array([alphabet.get(letter, PADDING - 1) for letter in x])[:, None, None]
        parts = blocks(len(Z), len(x) * codes.shape[1])
        return np.concatenate(
            [subsequence_kernel(letters == codes[p].T, length, decay) for p in parts]
        )

    return lambda X: np.array([row(x) for x in X])


def subsequence_diagonal(X: Points, length: int, decay: float) -> Vector:
    if length > max(map(len, X), default=0):
        return np.zeros(len(X))
    alphabet, codes = _code_book(X)
    if len(alphabet) ** length <= MOST_FEATURES:
        parts = blocks(len(X), len(alphabet) ** length)
        features = (_features(codes[p], len(alphabet), length, decay) for p in parts)
        return np.concatenate([(phi**2).sum(axis=1) for phi in features])
    unpadded = (row[row != PADDING] for row in codes)
    return np.array([subsequence_kernel(x[:, None] == x, length, decay) for x in unpadded])


def _code_book(X: Points) -> tuple[dict[str, int], Indices]:
    alphabet = {letter: code for code, letter in enumerate(sorted(set("".join(X))))}
    return alphabet, _encode(X, alphabet)


def _encode(X: Points, alphabet: dict[str, int]) -> Indices:
    """One row a string. A letter outside the alphabet matches nothing, and is only a gap."""
    codes = np.full((len(X), max(map(len, X))), PADDING)
    for row, x in zip(codes, X, strict=True):
        row[: len(x)] = [alphabet.get(letter, PADDING) for letter in x]
    return codes


def _features(codes: Indices, n_letters: int, length: int, decay: float) -> Matrix:
    """φ(x) for each row, reading all the strings one position at a time."""
    n = len(codes)
    # weights[m][row, u]: the occurrences so far of the m letters u, spanning up to here.
    weights = [np.ones((n, 1))] + [np.zeros((n, n_letters**m)) for m in range(1, length + 1)]
    for letters in codes.T:
        rows = np.flatnonzero(letters != PADDING)
        for m in range(length, 0, -1):
            if m < length:  # a finished subsequence spans no further
                weights[m] *= decay
            weights[m].reshape(n, n_letters, -1)[rows, letters[rows]] += (
                decay * weights[m - 1][rows]
            )
    return weights[length]
