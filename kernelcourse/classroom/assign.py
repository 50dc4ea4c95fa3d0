"""Make an assignment's folder from its plan, or bring the folder up to date."""

import os
import secrets
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from kernelcourse.classroom import files
from kernelcourse.classroom.assignment import RECORD, Assignment, blamed_on, is_private
from kernelcourse.classroom.bundle import student_package
from kernelcourse.classroom.gradescope import autograder
from kernelcourse.classroom.handout import handout_cells
from kernelcourse.classroom.plan import read_plan
from kernelcourse.classroom.roster import Directory, read_roster
from kernelcourse.documents.notebooks import notebook_text
from kernelcourse.exercises.cells import Workspace
from kernelcourse.exercises.checker import Checker
from kernelcourse.exercises.feedback import assess
from kernelcourse.exercises.handout import Draw, frozen
from kernelcourse.exercises.running import attempt
from kernelcourse.exercises.source import Exercise, code_in
from kernelcourse.wording import counted

POOL = 1000
OURS = ("student", "solution", "feedback", "manual.csv", "grades.csv", "autograder.zip")


def assign(
    plan_file: Path,
    folder: Path,
    roster: Path | None = None,
    *,
    id_column: str | None = None,
    login_column: str | None = None,
    encoding: str | None = None,
) -> Iterator[str]:
    """Write the folder, and yield what the instructor should know. A refusal changes nothing."""
    assignment = _planned(plan_file, folder)
    if roster:
        named = {"id_column": id_column, "login_column": login_column}
        columns = {key: named[key] or assignment.roster_columns.get(key) for key in named}
        earlier = [*assignment.former, *assignment.roster]
        assignment.roster = read_roster(roster, **columns, encoding=encoding)
        ids, logins = Directory(assignment.roster).with_id, {s.login for s in assignment.roster}
        assignment.former = [s for s in earlier if not ids(s.id) and s.id not in logins]
        assignment.roster_columns = columns
    elif id_column or login_column:
        raise ValueError("--id-column and --login-column name columns of a --roster.")
    _check_names(assignment)
    _draw_private_numbers(assignment)
    assignment.check_numbers()
    for exercise in filter(is_private, assignment.exercises):
        _check_solution(assignment, exercise)

    cells = handout_cells(assignment, solved=False)
    printed = {files.digest(cell.source) for cell in cells}
    assignment.printed_cells = sorted({*assignment.printed_cells, *printed})
    if assignment.ever_assigned:
        assignment.added_later += [
            name for name in assignment.plan.exercises if name not in assignment.ever_assigned
        ]
    assignment.private_files = [
        exercise.path.relative_to(str(assignment.private_folder)).as_posix()
        for exercise in filter(is_private, assignment.exercises)
    ]
    assignment.ever_assigned = sorted({*assignment.ever_assigned, *assignment.plan.exercises})
    package = student_package(assignment)
    notebooks = {"student": cells, "solution": handout_cells(assignment, solved=True)}

    files.write_json(folder / RECORD, assignment.record())
    assignment.copy_private_exercises()
    if not (folder / ".gitignore").exists():
        files.write(
            folder / ".gitignore", "# Solutions, the roster and marks: do not publish.\n*\n"
        )
    for side, content in notebooks.items():
        path, text = folder / side / f"{assignment.name}.ipynb", notebook_text(content)
        if path.exists() and path.read_bytes() != text.encode("utf-8"):
            assignment.keep_a_copy(path)
        files.write(path, text)
        files.write(folder / side / assignment.package_name, package)
    files.write(folder / "autograder.zip", autograder(assignment))
    yield from _advice(assignment)


def _planned(plan_file: Path, folder: Path) -> Assignment:
    plan = read_plan(plan_file)
    if plan.folder is not None:
        private = (plan_file.parent / plan.folder).resolve()
        if not private.is_dir():
            raise ValueError(f"There is no folder of exercises at {private}.")
        if folder.resolve().is_relative_to(private):
            raise ValueError(f"{folder} is inside the folder of exercises. Name another with -o.")
        plan = replace(plan, folder=_route(folder.resolve(), private).as_posix())
    if (folder / RECORD).exists():
        assignment = Assignment.load(folder)
        if plan.per_student != assignment.draw.per_student:
            raise ValueError(
                "Changing per_student would change everyone's numbers. Assign into a new folder."
            )
        return replace(assignment, plan=plan, private_files=[])
    if taken := [name for name in OURS if (folder / name).exists()]:
        raise ValueError(f"{folder} already holds {taken[0]}, and is no assignment. Name another.")
    name = folder.resolve().name
    if not all(letter.isalnum() or letter in "-_. " for letter in name):
        raise ValueError(f"The folder's name, {name!r}, names the notebook. Use a plainer one.")
    # The salt is no secret, and so the same plan gives the same numbers if the folder is lost.
    draw = Draw(files.digest([name, plan.title]), plan.per_student)
    return Assignment(folder, name, plan, draw, secret=secrets.token_hex(16))


def _route(start: Path, end: Path) -> Path:
    try:
        return Path(os.path.relpath(end, start))
    except ValueError:  # on Windows, no relative path leads to another drive
        return end


def _check_names(assignment: Assignment) -> None:
    owners: dict[str, str] = {}
    for e in assignment.exercises:
        if e.answer and (first := owners.setdefault(e.answer, e.id)) != e.id:
            raise ValueError(f"{first} and {e.id} both call their answer {e.answer}. Rename one.")


def _draw_private_numbers(assignment: Assignment) -> None:
    draw = assignment.draw
    for exercise in filter(is_private, assignment.exercises):
        if exercise.auto and exercise.id not in draw.pools:
            checker = Checker(exercise)
            seeds = [f"{draw.salt}/{i}" for i in range(POOL if draw.per_student else 1)]
            if checker.is_seeded:
                with blamed_on(exercise.id):
                    draw.pools[exercise.id] = [frozen(checker.given(seed)) for seed in seeds]


def _check_solution(assignment: Assignment, exercise: Exercise) -> None:
    if exercise.answer is None:
        return
    checker, cases = assignment.checkers[exercise.id], assignment.hidden_cases[exercise.id]
    workspace = Workspace(checker.given(""))
    try:
        workspace.run(code_in(exercise.solution))
        outcomes = attempt(workspace.names[exercise.answer], cases)
        problem = "" if (feedback := assess(checker, outcomes, cases, "")) else feedback.message
    except Exception as error:
        problem = repr(error)
    if problem:
        raise ValueError(f"The solution in {exercise.path} does not pass its checker. {problem}")


def _advice(assignment: Assignment) -> Iterator[str]:
    folder, exercises = assignment.folder, assignment.exercises
    yield f"Wrote {assignment.plan.title!r}, out of {counted(assignment.maximum, 'point')}."
    yield f"Give students the two files in {folder / 'student'}, and nothing else."
    seeded = {name for name, checker in assignment.checkers.items() if checker.is_seeded}
    if public := [e.id for e in exercises if not is_private(e)]:
        yield "These are public. The package has their solutions, and the hand-out their checkers:"
        for name in public:
            yield f"  {name}" + (" (worked for other numbers)" if name in seeded else "")
    if not assignment.plan.per_student:
        return
    if not seeded:
        yield "per_student is on, but none of these exercises draws numbers."
    if not assignment.roster:
        yield "With no --roster, a login can be compared only with the name of the student's file."
    elif lacking := [
        student.name or student.id for student in assignment.roster if not student.login
    ]:
        yield f"With no login in the roster, these must type their id: {'; '.join(lacking[:10])}"
    else:
        yield f"Students must type their login as in the roster: {assignment.roster[0].login}, …"
