"""An autograder for Gradescope: the zip to upload, and the program that runs inside it."""

import asyncio
import json
import sys
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path
from typing import Any

from kernelcourse.browser.packing import package_members, zipped
from kernelcourse.classroom import files
from kernelcourse.classroom.assignment import RECORD, Assignment
from kernelcourse.classroom.bundle import student_package
from kernelcourse.classroom.grading import grade_cells
from kernelcourse.classroom.notebooks import Unreadable, read_cells
from kernelcourse.classroom.roster import Directory
from kernelcourse.exercises.checker import login_of

NEEDS = [
    "ipykernel",
    "markdown-it-py",
    "matplotlib",
    "mdit-py-plugins",
    "nbclient",
    "nbformat",
    "numpy",
    "psutil",
    "pydantic",
    "pyyaml",
    "scikit-learn",
    "scipy",
]
SETUP = """\
#!/usr/bin/env bash
set -euo pipefail
cd "$(dirname "$0")"
python=python3
$python -c 'import sys; sys.exit(sys.version_info < (3, 11))' || python=python3.11
if ! $python -c 'import ensurepip' 2>/dev/null; then
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "$python" "$python-venv"
fi
$python -m venv venv
venv/bin/python -m pip install --quiet -r requirements.txt
"""
RUN = """\
#!/usr/bin/env bash
set -euo pipefail
# Gradescope runs a copy of this script from the folder above source/.
root=$(cd "$(dirname "$0")" && pwd)
[ -d "$root/source" ] || root=$(dirname "$root")
cd "$root/source"
python=venv/bin/python
[ -x $python ] || python=python3
exec $python -m kernelcourse.classroom.gradescope "$root"
"""


def autograder(assignment: Assignment) -> bytes:
    plan = assignment.plan
    moved = replace(assignment, plan=replace(plan, folder=plan.folder and "records/exercises"))
    members: dict[str, str | bytes] = {
        "setup.sh": SETUP,
        "run_autograder": RUN,
        # No newer than here. Gradescope's Python may be older, and need older releases.
        "requirements.txt": "".join(f"{name}<={version(name)}\n" for name in NEEDS),
        f"assignment/{RECORD.as_posix()}": json.dumps(moved.record()),
    }
    for path in sorted((assignment.records / "exercises").rglob("*.*")):
        members[f"assignment/{path.relative_to(assignment.folder).as_posix()}"] = path.read_bytes()
    members |= package_members()
    return zipped(members, executable=("setup.sh", "run_autograder"))


def results_for(root: Path) -> dict[str, Any]:
    assignment = Assignment.load(root / "source" / "assignment")
    found = [
        p
        for p in sorted((root / "submission").rglob("*.ipynb"))
        if "/." not in f"/{p.relative_to(root).as_posix()}"
    ]
    found = [path for path in found if path.stem == assignment.name] or found
    try:
        if len(found) != 1:
            raise Unreadable(f"There should be one .ipynb file, and there are {len(found)}.")
        cells = read_cells(found[0], assignment)
    except Unreadable as reason:  # Gradescope has no blank, but the student can try again at once
        message = f"This could not be graded. {reason} Please hand it in again."
        return {"score": 0, "output": message, "visibility": "visible"}

    expected = _expected_login(root, assignment)
    result = asyncio.run(
        grade_cells(assignment, cells, expected or "", student_package(assignment))
    )
    lines = [f"{found[0].name} was read. Its marks appear when grades are published."]
    tests: list[dict[str, Any]] = []
    for number, exercise in enumerate(assignment.exercises, 1):
        name = f"{number}. {exercise.title}"
        if not (marked := result.marked.get(exercise.id)):
            lines.append(f"{name} is marked by hand, out of {exercise.points:g}.")
            continue
        if marked.credit is None:
            lines.append(f"{name} could not be marked. {marked.message}")
        tests.append(
            {
                "name": name,
                "score": round((marked.credit or 0) * exercise.points, 2),
                "max_score": exercise.points,
                "output": marked.message,
                "visibility": "after_published",  # the feedback shows hidden cases
            }
        )
    for login in sorted({m.login for m in result.marked.values() if m.login is not None}):
        if not login or (expected is not None and login != login_of(expected)):
            lines.append(f"The login {login!r} is not yours. You were marked on its numbers.")
    score = round(sum(float(test["score"]) for test in tests), 2)
    return {"score": score, "output": "\n".join(lines), "tests": tests}


def _expected_login(root: Path, assignment: Assignment) -> str | None:
    directory = Directory(assignment.roster)
    for user in files.read_json(root / "submission_metadata.json", {}).get("users", []):
        email = str(user.get("email", ""))
        for name in (email, email.partition("@")[0], str(user.get("sid", ""))):
            if student := directory.exactly(name):
                return student.login or student.id
    return None


if __name__ == "__main__":
    ROOT = Path(sys.argv[1])
    files.write_json(ROOT / "results" / "results.json", results_for(ROOT))
