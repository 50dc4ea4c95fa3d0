"""An IPython shell that runs a notebook's cells, and reads its answers as plain values."""

import builtins
import io
import re
import signal
import sys
from dataclasses import asdict
from typing import Any, cast

import matplotlib.pyplot as plt
from IPython.core.error import UsageError
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from kernelcourse.classroom.running.inside.statements import HANDLER, CarryOn
from kernelcourse.exercises.running import Case, attempt

# What may well have worked on the student's own machine.
ONLY_HERE = (ImportError, OSError, EOFError, UsageError)
CELL_MAGIC = re.compile(r"\s*%%(\w+).*\n")
MOST_ERRORS = 100


class _Counter(io.RawIOBase):
    """Counts output and keeps none of it, since nothing that a notebook prints sets a mark."""

    room = 0.0

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        self.room -= len(data)
        if self.room < 0:
            raise KeyboardInterrupt
        return len(data)


class Shell:
    def __init__(self) -> None:
        config = Config({"HistoryManager": {"enabled": False}})
        self.ipython = cast(Any, InteractiveShell.instance(config=config))
        self.ipython.ast_transformers.append(CarryOn())
        self.ipython.system = self.ipython.system_raw  # the other needs a terminal
        self.ipython.db = {}
        self.ipython.showtraceback = self.ipython.showsyntaxerror = self._note_error
        self.ipython.showindentationerror = self.ipython.show_usage_error = self._note_error
        self.output, self.is_busy = _Counter(), False
        self.errors: list[BaseException] = []
        self.hidden: dict[str, Any] = {}

    def take_over(self) -> None:
        def no_input(prompt: object = "") -> str:
            raise EOFError("Nobody can type into input() while a notebook is marked.")

        def interrupt(*_: object) -> None:
            if self.is_busy:
                raise KeyboardInterrupt

        vars(builtins).update({HANDLER: self._carry_on, "input": no_input})
        text = io.TextIOWrapper(cast(Any, self.output), "utf-8", "replace", write_through=True)
        sys.stdout = sys.stderr = text
        signal.signal(signal.SIGINT, interrupt)

    def answer(self, most_output: float, command: str, *arguments: Any) -> dict[str, Any]:
        self.output.room, self.errors, reply = most_output, [], dict[str, Any]()
        try:
            self.is_busy = True
            reply = getattr(self, command)(*arguments) or {}
        except BaseException:
            self._note_error()
        finally:
            self.is_busy = False
        errors = dict.fromkeys(f"{type(e).__name__}: {_words(e)}" for e in self.errors)
        return reply | {"errors": list(errors)[:10], "flooded": self.output.room < 0}

    def run(self, source: str) -> None:
        magic = CELL_MAGIC.match(source)
        # These would hide the cell's statements from us, and change nothing that is marked.
        if magic and (magic[1] in ("prun", "debug") or not self.ipython.find_cell_magic(magic[1])):
            source = source[magic.end() :]
        try:
            self.ipython.run_cell(source)
        finally:
            for name, value in self.hidden.items():
                self.ipython.user_ns.setdefault(name, value)
            self.hidden = {}
            plt.close("all")

    def read(self, name: str, cases: list[Case] | None, from_scratch: bool) -> dict[str, Any]:
        names = self.ipython.user_ns
        outcomes = attempt(names.get(name), cases, from_scratch=from_scratch)
        login = str(names["student"]) if isinstance(names.get("student"), str | int) else ""
        return {"login": login, "outcomes": [asdict(outcome) for outcome in outcomes]}

    def _note_error(self, *_: object, **__: object) -> None:
        error = sys.exception()
        follows_another = isinstance(error, NameError) and error.name in self.hidden
        if error and not follows_another and len(self.errors) < MOST_ERRORS:
            self.errors.append(error)

    def _carry_on(self, names: list[str]) -> None:
        """Hide what a faulty statement was to set, so that nothing is built on an old value."""
        self._note_error()
        if not isinstance(sys.exception(), ONLY_HERE):
            known = self.ipython.user_ns
            self.hidden |= {name: known.pop(name) for name in names if name in known}


def _words(error: BaseException) -> str:
    try:
        return str(error)[:300]
    except Exception:
        return ""
