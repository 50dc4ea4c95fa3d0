"""Run an exercise's own code: its starter, its solution and its wrong answers."""

import contextlib
import io
import warnings
from typing import Any

from kernelcourse.exercises.student import Given

SET_UP = """\
import matplotlib.pyplot as plt
import numpy as np

import kernelcourse as kc
from kernelcourse import figures

figures.use_style()"""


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
