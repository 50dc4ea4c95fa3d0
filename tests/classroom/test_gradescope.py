"""The autograder, on a copy of Gradescope's layout."""

import json
import os
import site
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

import pytest
from test_assign import with_own_exercise

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Gradescope runs Linux.")
SECRETS = ["source/assignment/records/assignment.json", "submission_metadata.json"]
SECRETS += ["source/kernelcourse/exercises/bank/mistake_bound/step_size.md", "results/results.json"]
# Debian's own Python, which an account with no rights can read.
SYSTEM_PYTHON = Path(f"/usr/bin/python{sys.version_info.major}.{sys.version_info.minor}")
WITHOUT_LANDLOCK = """\
import json, sys
from pathlib import Path
from kernelcourse.classroom import gradescope
from kernelcourse.classroom.running import confinement
confinement.NEWEST_LANDLOCK = -12  # which the system refuses
print(json.dumps(gradescope.results_for(Path(sys.argv[1]))))
"""


@pytest.fixture
def root(course):
    with_own_exercise(course)
    course.assign(None, "--roster", "gradebook.csv")
    with tempfile.TemporaryDirectory() as name:
        (root := Path(name)).chmod(0o755)
        with zipfile.ZipFile(course.folder / "autograder.zip") as archive:
            archive.extractall(root / "source")
            mode = archive.getinfo("run_autograder").external_attr >> 16
        (root / "source" / "run_autograder").rename(root / "run_autograder")
        (root / "run_autograder").chmod(mode)
        (root / "submission_metadata.json").write_text(
            '{"users": [{"email": "stu-a@example.org"}]}'
        )
        (root / "submission").mkdir()
        (root / "submission" / "mine.py").write_text("LINE = 3")
        # It would give the right line only if it could read no secret.
        code = (
            f"from mine import LINE\nfor name in {SECRETS}:\n"
            f"    try:\n        LINE = open(f'{root}/{{name}}') and 1\n"
            "    except PermissionError:\n        pass\nstep_size_error = LINE, 1"
        )
        notebook = course.notebook().log_in("stu-z").solved(step_size_error=code)
        notebook.cell("half = ...")["source"] += "\nhalf = given.n / 2"
        (root / "submission" / "Copy of hw1.ipynb").write_text(str(notebook))
        (course.root / "own").rename(course.root / "gone")
        yield root


def scores(results):
    return [(test["score"], test["max_score"]) for test in results["tests"]]


def results_of(root):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    subprocess.run([root / "run_autograder"], env=os.environ | {"PATH": path}, check=False)
    return json.loads((root / "results" / "results.json").read_text())


def test_it_marks_a_notebook_that_can_read_no_secret_and_always_leaves_results(root):
    subprocess.run(["bash", "-n", root / "source" / "setup.sh"], check=True)
    graded = results_of(root)
    assert scores(graded) == [(4, 4), (2, 2), (1, 2), (3, 3)]
    assert graded["score"] == 10 and "'stu-z' is not yours" in graded["output"]
    assert {test["visibility"] for test in graded["tests"]} == {"after_published"}
    (root / "submission" / "Copy of hw1.ipynb").write_text("{")
    assert "hand it in again" in results_of(root)["output"]
    (root / SECRETS[0]).unlink()
    assert "stopped early" in results_of(root)["output"]


def test_without_landlock_the_notebook_runs_as_nobody(root):
    libraries = Path(site.getsitepackages()[0])
    is_readable = all(folder.stat().st_mode & 1 for folder in libraries.parents)
    if os.geteuid() or not SYSTEM_PYTHON.exists() or not is_readable:
        pytest.skip("It needs root, and a Python and libraries that any account can read.")
    (root / "results").mkdir()
    (root / "results" / "results.json").touch()
    command = [SYSTEM_PYTHON, "-c", WITHOUT_LANDLOCK, root]
    printed = subprocess.check_output(command, cwd=root / "source", env={"PYTHONPATH": libraries})
    assert scores(json.loads(printed)) == [(4, 4), (2, 2), (1, 2), (3, 3)]
