"""Show how far a long search has got, if tqdm is installed, and leave nothing behind."""

import io
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from typing import Any

DELAY = 2.0  # seconds before anything is shown


@contextmanager
def progress(what: str, total: int | None = None) -> Iterator[Callable[[], Any]]:
    """Gives a function to call after each step. A log file gets nothing."""
    shell = getattr(sys.modules.get("IPython"), "get_ipython", lambda: None)()
    screen = _CellOutput() if hasattr(shell, "kernel") else sys.stderr
    if screen is None or not screen.isatty() or not find_spec("tqdm"):
        yield lambda: None
        return
    from tqdm import tqdm

    with tqdm(desc=what, total=total, file=screen, delay=DELAY, leave=False) as bar:
        yield bar.update


class _CellOutput(io.StringIO):
    """An output that starts and ends empty. tqdm's own widget would stay in the saved notebook."""

    encoding, handle = "utf-8", None

    def isatty(self) -> bool:
        return True

    def write(self, text: str) -> int:
        from IPython.display import display

        self.handle = self.handle or display({}, raw=True, display_id=True)
        self.handle.update({"text/plain": text.strip()} if text.strip() else {}, raw=True)
        return len(text)
