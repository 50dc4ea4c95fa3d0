"""Level curves by marching squares, since Matplotlib does not run in the page."""

import numpy as np

from kernelcourse.arrays import Matrix, Vector
from kernelcourse.playgrounds.state import EXTENT

SPACING = 0.1
# Two lines beyond the picture, so that curves close out of sight.
ACROSS, UP = (SPACING * np.arange(-n, n + 1) for n in np.rint(np.divide(EXTENT, SPACING)) + 2)
PLACES = np.stack(np.meshgrid(ACROSS, UP), axis=-1)
GRID = PLACES.reshape(-1, 2)


def contours(heights: Vector) -> list[Matrix]:
    """Closed curves round the region where `heights`, given at each row of GRID, is above 0."""
    height = heights.reshape(PLACES.shape[:2]).copy()
    height[[0, -1]] = np.minimum(height[[0, -1]], 0)
    height[:, [0, -1]] = np.minimum(height[:, [0, -1]], 0)
    is_inside, width = (height > 0).ravel(), len(ACROSS)

    # A cell's corners, anticlockwise. A crossing is named by its edge's (inside, outside) ends.
    first = np.arange(len(GRID)).reshape(height.shape)[:-1, :-1].ravel()
    cells = np.column_stack([first, first + 1, first + width + 1, first + width])
    cells = cells[is_inside[cells].sum(axis=1) % 4 != 0]
    following = {}
    for corners, inside in zip(cells.tolist(), is_inside[cells].tolist(), strict=True):
        for k in range(4):
            if inside[k - 1] and not inside[k]:  # leave here, and go round to the way back in
                back = next(m % 4 for m in range(k + 1, k + 4) if inside[m % 4])
                following[corners[k - 1], corners[k]] = corners[back], corners[back - 1]

    curves = []
    while following:
        loop = [next(iter(following))]
        while loop[-1] in following:
            loop.append(following.pop(loop[-1]))
        start, end = np.array(loop).T
        share = height.flat[start] / (height.flat[start] - height.flat[end])
        curves.append(GRID[start] + share[:, None] * (GRID[end] - GRID[start]))
    return curves
