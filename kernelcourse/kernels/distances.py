"""Squared distances between many points, fast and without losing digits."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from kernelcourse.arrays import Matrix, blocks, strips
from kernelcourse.kernels.base import Basis

Formula: TypeAlias = Callable[[Matrix], Matrix]

TILE = 184  # the side of a square that stays in the processor's cache


def of_squared_distances(formula: Formula, Z: Matrix) -> Basis:
    """The function X ↦ the matrix of formula(‖x − z‖²)."""
    return (_by_differences if Z.shape[1] <= 3 else _by_inner_products)(formula, Z)


def _by_differences(formula: Formula, Z: Matrix) -> Basis:
    columns = np.ascontiguousarray(Z.T)

    def strip(X: Matrix, left: int = 0) -> Matrix:
        squares = X[:, :1] - columns[0, left:]
        squares *= squares
        for j in range(1, len(columns)):
            gaps = X[:, j : j + 1] - columns[j, left:]
            squares += np.square(gaps, out=gaps)
        return formula(squares)

    def basis(X: Matrix) -> Matrix:
        if len(X) == 1:
            return strip(X)
        values = np.empty((len(X), len(Z)))
        for rows in strips(len(X), len(Z)):
            left = rows.start if X is Z else 0
            values[rows, left:] = strip(X[rows], left)
            if left:  # the rest of a Gram matrix's strip mirrors what lies above it
                values[rows, :left] = values[:left, rows].T
        return values

    return basis


def _by_inner_products(formula: Formula, Z: Matrix) -> Basis:
    """Use ‖x‖² + ‖z‖² − 2x·z, whose rounding error grows with ‖x‖² + ‖z‖²: so centre first."""
    centre = Z.mean(axis=0)
    B = Z - centre
    # With two more columns, one matrix product gives the whole of that sum.
    B = np.column_stack([B, np.ones(len(B)), np.einsum("ij,ij->i", B, B)])

    def basis(X: Matrix) -> Matrix:
        is_gram = X is Z  # then work out the upper triangle alone, and mirror it
        values = np.empty((len(X), len(Z)))
        width = TILE * max(1, TILE // max(1, len(X)))
        for top in range(0, len(X), TILE):
            rows = slice(top, top + TILE)
            A = X[rows] - centre
            A = np.column_stack([-2 * A, np.einsum("ij,ij->i", A, A), np.ones(len(A))])
            # Below this, the subtraction has cancelled four digits or more. That can happen
            # only if ‖z‖ is close to ‖x‖, so one threshold serves a whole row.
            least = 2.1e-4 * A[:, -2:-1]
            surely_safe = least.max()
            for left in range(top if is_gram else 0, len(Z), width):
                columns = slice(left, left + width)
                squares = A @ B[columns].T
                if not squares.min() > surely_safe:
                    _redo_cancelled(squares, least, X[rows], Z[columns])
                if is_gram and left == top:
                    squares = np.minimum(squares, squares.T)  # the two may differ by rounding
                values[rows, columns] = tile = formula(squares)
                if is_gram and left > top:
                    values[columns, rows] = tile.T
        return values

    return basis


def _redo_cancelled(squares: Matrix, least: Matrix, X: Matrix, Z: Matrix) -> None:
    """Take differences wherever a squared distance is not above its row's `least`."""
    doubtful = np.flatnonzero(~(squares > least))
    for part in blocks(len(doubtful), Z.shape[1]):
        i, j = np.divmod(doubtful[part], len(Z))
        squares[i, j] = ((X[i] - Z[j]) ** 2).sum(axis=1)
