"""Progress shows in a terminal and in a notebook, and leaves nothing behind in either."""

import re
import subprocess
import sys
from ast import literal_eval

import nbformat
import pytest
from nbclient import NotebookClient

from kernelcourse.publishing.refresh import refresh

# The environment decides whether the search counts as slow, so the notebook's text is the same.
SEARCH = """\
import os
import kernelcourse as kc
from kernelcourse.estimators import progress

progress.DELAY = float(os.environ["DELAY"])
shown, publish = [], get_ipython().display_pub.publish
get_ipython().display_pub.publish = lambda **k: shown.append(k["data"]) or publish(**k)
X, y = kc.datasets.make_moons(30, noise=0.3, random_state=0)
print("before", flush=True)
search = kc.grid_search(kc.SVM(kc.Gaussian()), X, y, {"C": [1, 10]})
print("after")
if progress.DELAY > 1 or "TQDM_DISABLE" in os.environ:
    assert not shown
else:
    assert "Fits: 100%" in str(shown) and shown[-1] == {}
search.scores.shape"""


# tqdm reads its variables once, on import, so each search runs in a new process.
IN_A_TERMINAL = """\
import io, sys
import kernelcourse as kc
from kernelcourse.estimators import progress

progress.DELAY, sys.stderr = {delay}, io.StringIO()
sys.stderr.isatty = lambda: {is_terminal}
X, y = kc.datasets.make_moons(30, noise=0.3, random_state=0)
try:
    kc.grid_search(kc.SVM(kc.Gaussian()), X, y, {{"C": [1, 10, float("inf")]}}, folds=2)
    with progress.progress("Tries") as advance:
        advance()
        raise KeyboardInterrupt
except KeyboardInterrupt:
    print(ascii(sys.stderr.getvalue()))
"""


@pytest.fixture(autouse=True)
def every_step_is_shown(monkeypatch):
    monkeypatch.delenv("TQDM_DISABLE", raising=False)
    monkeypatch.setenv("TQDM_MININTERVAL", "0")
    monkeypatch.setenv("TQDM_MINITERS", "1")


def written(*, delay=0, is_terminal=True, first=""):
    script = first + IN_A_TERMINAL.format(delay=delay, is_terminal=is_terminal)
    return literal_eval(subprocess.check_output([sys.executable, "-c", script], text=True))


def test_a_terminal_counts_every_fit_on_one_line_and_wipes_it_even_after_an_error():
    fits, tries = written().split("Tries", 1)
    assert re.findall(r"(\d)/6", fits) == list("0123456") and "1it" in tries
    for text in (fits, tries):
        assert "\n" not in text and re.search(r"\r +\r+$", text)


def test_a_log_file_a_quick_search_and_a_python_without_tqdm_show_nothing():
    assert not written(is_terminal=False)
    assert not written(delay=1e9)
    assert not written(first="import sys; sys.modules['tqdm'] = None\n")


def test_a_slow_search_refreshes_to_the_same_bytes_and_passes_nbval(tmp_path, monkeypatch):
    path = tmp_path / "search.ipynb"
    nbformat.write(nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(SEARCH)]), path)
    monkeypatch.setenv("DELAY", "1e9")
    assert refresh(path)
    monkeypatch.setenv("DELAY", "0")
    assert not refresh(path)
    command = [sys.executable, "-m", "pytest", "--nbval", "--nbval-current-env", path.name]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout


def test_the_variable_that_the_books_build_sets_leaves_no_output_at_all(monkeypatch):
    monkeypatch.setenv("DELAY", "0")
    monkeypatch.setenv("TQDM_DISABLE", "1")
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(SEARCH)])
    outputs = NotebookClient(notebook).execute().cells[0].outputs
    assert {output.output_type for output in outputs} == {"stream", "execute_result"}
