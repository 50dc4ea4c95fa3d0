"""Move all the free variables of SMO's programme at once.

At large C the dual is a long narrow valley, and steps on pairs zigzag down it. If the variables
at their bounds stay there, the best move δ of the others solves a linear system:

    Kδ + b = g,   Σ δ = 0.

Go along δ until a variable meets its bound, fix that one, and solve again.
"""

import numpy as np

from kernelcourse.arrays import EPSILON, Indices, Matrix, Vector
from kernelcourse.solvers.rows import Rows


def move_free_variables(
    K: Rows, beta: Vector, g: Vector, lower: Vector, upper: Vector, free: Indices
) -> float:
    """Update β and g in place, and return the work done, counted in SMO steps."""
    K_free, g_free, now = K.square(free), g[free], beta[free]
    low, high = lower[free], upper[free]
    system, moving = _bordered(K_free), np.ones(len(free))
    solves = 0
    while solves < len(free) - 1:
        solves += 1
        delta = _direction(system, g_free, moving)
        change = K_free @ delta
        slope, curvature = g_free @ delta, delta @ change
        if not slope > 0:
            break

        bound = np.where(delta > 0, high, low)
        room = np.divide(bound - now, delta, out=np.full(len(free), np.inf), where=delta != 0)
        first = int(room.argmin())
        is_blocked = slope >= room[first] * curvature
        t = room[first] if is_blocked else slope / curvature
        now = np.minimum(high, np.maximum(low, now + t * delta))
        if not is_blocked:
            break
        g_free -= t * change
        # Fix that variable, by making its equation say that it does not move.
        now[first], moving[first] = bound[first], 0
        system[first] = system[:, first] = 0
        system[first, first] = 1
    g -= K.combine(free, now - beta[free])
    beta[free] = now
    return solves * cost_in_steps(len(free), len(beta))


def cost_in_steps(n_free: int, n: int) -> float:
    """Roughly what one solve costs. A formula, not a clock, so that fits are repeatable."""
    solve, step = 30 + n_free**2 / 60 + n_free**3 / 25_000, 20 + n / 100
    return solve / step


def _bordered(K: Matrix) -> Matrix:
    """The system's matrix. A tiny ridge turns a flat direction into a very long step."""
    m = len(K)
    system = np.ones((m + 1, m + 1))
    system[:m, :m] = K / (np.abs(K.diagonal()).max() or 1.0)
    system.flat[:: m + 2] += 4 * m * EPSILON  # the diagonal
    system[m, m] = 0
    return system


def _direction(system: Matrix, g: Vector, moving: Vector) -> Vector:
    """δ, or 0 if there is none. `moving` is 1 for each variable that may move, and else 0."""
    count, target = moving @ moving, np.zeros(len(system))
    target[:-1] = (g - g @ moving / count) * moving
    try:
        delta = np.linalg.solve(system, target)[:-1]
    except np.linalg.LinAlgError:
        return np.zeros(len(g))
    return (delta - delta @ moving / count) * moving
