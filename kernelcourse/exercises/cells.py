"""Run an exercise's own code: its starter, its solution and its wrong answers."""

import contextlib
import io
import warnings
from typing import Any

from kernelcourse.exercises.checker import Checker
from kernelcourse.exercises.source import Exercise
from kernelcourse.exercises.student import Given

SET_UP = """\
import matplotlib.pyplot as plt
import numpy as np

import kernelcourse as kc
from kernelcourse import figures

figures.use_style()"""


def answer_cell(exercise: Exercise, code: str) -> str:
    """The cell that a student works in. It fetches its own numbers, so any order of runs works."""
    if not exercise.auto:
        return code
    quoted, checker = f'"{exercise.id}"', Checker(exercise)
    if not checker.is_seeded:
        gap = "\n\n\n" if checker.wants_function else "\n\n"
        return code + gap + _call("kc.check", quoted, exercise.answer)
    return "\n".join(
        [
            _call("given = kc.given", quoted, "student"),
            f"print(given)\n\n{code}\n",
            _call("kc.check", quoted, exercise.answer, "student"),
        ]
    )


def _call(function: str, *arguments: Any) -> str:
    inside = ", ".join(arguments)
    fits = len(function) + len(inside) + 2 <= 84
    return f"{function}({inside})" if fits else f"{function}(\n    {inside}\n)"


class Workspace:
    """A namespace like that of a fresh practice notebook, which draws off screen."""

    def __init__(self, numbers: dict[str, Any]) -> None:
        import matplotlib.pyplot as plt

        plt.close("all")
        plt.switch_backend("agg")
        self.names: dict[str, Any] = {"__name__": "__main__", "given": Given(**numbers)}
        self.run(SET_UP)

    def run(self, code: str, *, strict: bool = True) -> str:
        """Run code, and return what it printed. If strict, a warning is an error."""
        with contextlib.redirect_stdout(io.StringIO()) as printed, warnings.catch_warnings():
            warnings.simplefilter("error" if strict else "ignore")
            warnings.filterwarnings("ignore", "FigureCanvasAgg is non-interactive")
            exec(compile(code, "<cell>", "exec"), self.names)
        return printed.getvalue()
