"""The subsequence kernel: by recursion on a pair or, if there are few, from its features."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kernelcourse.arrays import Indices, Matrix, Points, Vector, blocks
from kernelcourse.kernels.base import Basis
from kernelcourse.kernels.strings import StringKernel
from kernelcourse.validation.parameters import positive, whole

MOST_LISTED = 5000  # up to here, listing the features beats the recursion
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


@dataclass(frozen=True)
class Subsequence(StringKernel):
    """A weighted count of the pairs of equal subsequences, which may have gaps.

    Args:
        length: The number of letters in a subsequence. A shorter string has no features.
        decay: A number in (0, 1]. An occurrence that spans m letters, gaps included, has the
            weight decayᵐ.
    """

    length: int = whole(2)
    decay: float = positive(0.5)
    is_semidefinite = True

    def check_fields(self) -> None:
        if self.decay > 1:
            raise ValueError(f"decay must be at most 1, not {self.decay}: gaps would be rewarded.")

    def basis(self, Z: Points) -> Basis:
        if self.length > max(map(len, Z), default=0):
            return lambda X: np.zeros((len(X), len(Z)))
        codes = _encode(Z, alphabet := _alphabet(Z))
        if len(alphabet) ** self.length <= MOST_LISTED:
            of_z = self._features(codes, len(alphabet))
            return lambda X: self._features(_encode(X, alphabet), len(alphabet)) @ of_z.T

        def row(x: str) -> Matrix:
            # A third axis carries many of the strings z through the recursion at once.
            letters = np.array([alphabet.get(letter, PADDING - 1) for letter in x])[:, None, None]
            matches = (letters == codes[p].T for p in blocks(len(Z), len(x) * codes.shape[1]))
            return np.concatenate([subsequence_kernel(m, self.length, self.decay) for m in matches])

        return lambda X: np.array([row(x) for x in X])

    def diagonal(self, X: Points) -> Vector:
        if self.length > max(map(len, X), default=0):
            return np.zeros(len(X))
        codes = _encode(X, alphabet := _alphabet(X))
        if (size := len(alphabet) ** self.length) <= MOST_LISTED:
            features = (self._features(codes[p], len(alphabet)) for p in blocks(len(X), size))
            return np.concatenate([(phi**2).sum(axis=1) for phi in features])
        matches = (x[:, None] == x for x in (row[row != PADDING] for row in codes))
        return np.array([subsequence_kernel(m, self.length, self.decay) for m in matches])

    def _features(self, codes: Indices, n_letters: int) -> Matrix:
        """φ(x) for each row, reading all the strings one position at a time."""
        n, length, decay = len(codes), self.length, self.decay
        # phi[m][row, u]: the occurrences so far of the m letters u, spanning up to here.
        phi = [np.ones((n, 1))] + [np.zeros((n, n_letters**m)) for m in range(1, length + 1)]
        for letters in codes.T:
            rows = np.flatnonzero(letters != PADDING)
            for m in range(length, 0, -1):
                if m < length:  # a finished subsequence spans no further
                    phi[m] *= decay
                phi[m].reshape(n, n_letters, -1)[rows, letters[rows]] += decay * phi[m - 1][rows]
        return phi[length]


def _alphabet(X: Points) -> dict[str, int]:
    return {letter: code for code, letter in enumerate(sorted(set("".join(X))))}


def _encode(X: Points, alphabet: dict[str, int]) -> Indices:
    """One row a string. A letter outside the alphabet matches nothing, and is only a gap."""
    codes = np.full((len(X), max(map(len, X))), PADDING)
    for row, x in zip(codes, X, strict=True):
        row[: len(x)] = [alphabet.get(letter, PADDING) for letter in x]
    return codes
