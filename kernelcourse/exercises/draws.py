"""How an assignment gives each student numbers."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from kernelcourse.exercises.checker import Checker, random_state
from kernelcourse.exercises.running import Case
from kernelcourse.exercises.source import Exercise


@dataclass(frozen=True)
class Draw:
    salt: str
    per_student: bool
    pools: dict[str, list[Any]] = field(default_factory=dict)
    """Each exercise's numbers, drawn in advance because the code might betray the answer."""

    def numbers(self, exercise_id: str, login: str, given: Callable[[Any], Case] | None) -> Case:
        """From the pool. An exercise that was handed out without one draws them with `given`."""
        seed = f"{self.salt}/{login if self.per_student else ''}"
        if pool := self.pools.get(exercise_id):
            return from_json(pool[random_state(exercise_id, "pool", seed).randint(len(pool))])
        return dict(given(random_state(exercise_id, "given", seed))) if given else {}


class AssignedChecker(Checker):
    def __init__(self, exercise: Exercise, draw: Draw, source: str | None = None) -> None:
        super().__init__(exercise, source)
        self.draw = draw
        self.is_seeded |= self.id in draw.pools

    def given(self, login: str) -> Case:
        return self.draw.numbers(self.id, login, getattr(self._module, "given", None))


def to_json(value: Any) -> Any:
    """Numbers as JSON, with arrays and tuples marked so that they come back as they were."""
    if isinstance(value, np.ndarray):
        # RandomState draws 32-bit integers on Windows, and a folder must open on any system.
        dtype = np.dtype(np.int64) if value.dtype == np.int32 else value.dtype
        return {"array": value.tolist(), "dtype": dtype.str}
    if isinstance(value, dict):
        return {"dict": [[to_json(key), to_json(item)] for key, item in value.items()]}
    if isinstance(value, list | tuple):
        items = [to_json(item) for item in value]
        return items if isinstance(value, list) else {"tuple": items}
    value = value.item() if isinstance(value, np.generic) else value
    if not isinstance(value, bool | int | float | str | None):
        raise ValueError(f"Numbers must be plain values or arrays, not a {type(value).__name__}.")
    return value


def from_json(value: Any) -> Any:
    match value:
        case {"array": entries, "dtype": dtype}:
            return np.array(entries, dtype=dtype)
        case {"dict": pairs}:
            return {from_json(key): from_json(item) for key, item in pairs}
        case {"tuple": items}:
            return tuple(map(from_json, items))
        case list():
            return [from_json(item) for item in value]
    return value
