"""Read the class from a list of the instructor's own, or from an LMS's gradebook."""

from dataclasses import replace
from pathlib import Path

from kernelcourse.classroom.lms import SYSTEMS
from kernelcourse.classroom.records.assignment import Assignment
from kernelcourse.classroom.records.students import LOGIN_COLUMNS, Directory, Student, lines_of
from kernelcourse.classroom.records.tables import normalized, read_table, value_of

ID_COLUMNS = ("ID", "Identifier", "student", *LOGIN_COLUMNS)


def read_roster(
    path: Path, id_column: str | None, login_column: str | None, encoding: str | None
) -> tuple[list[Student], dict[str, str]]:
    """The students, and when each last handed in if the file says."""
    own = [system.id_column for system in SYSTEMS.values()]
    landmarks = [id_column] if id_column else [*ID_COLUMNS, *own, *filter(None, [login_column])]
    table = read_table(path, landmarks, encoding)
    ids = table.column(id_column) if id_column else table.find(*landmarks)
    for system in SYSTEMS.values():
        if (lines := system.roster(table, ids)) is not None:
            submitted = system.submitted(table, lines)
            break
    else:
        lines, submitted = list(lines_of(table, table.column(*landmarks))), {}
    students, owners = [], dict[str, int]()
    for line in lines:
        login = line.student.login
        login = value_of(line.cells, table.column(login_column)) if login_column else login
        if login and (first := owners.setdefault(normalized(login), line.number)) != line.number:
            raise table.fault(line.number, f"The login {login!r} is also in row {first}.")
        students.append(replace(line.student, login=login))
    if not students:
        raise ValueError(f"{path} lists no students.")
    return students, submitted


def enrol(assignment: Assignment, students: list[Student]) -> None:
    """Replace the roster. Work and marks follow a student who has left, or whose id has changed."""
    earlier, now = [*assignment.former, *assignment.roster], Directory(students)
    assignment.roster, assignment.former = students, []
    for old in earlier:
        if now.exactly(old.id):
            continue
        longer = [s for s in students if s.id.endswith(old.id) and s.name and s.name == old.name]
        if same := now.with_login(old.login) or (longer[0] if len(longer) == 1 else None):
            assignment.renamed[old.id] = same.id
        else:
            assignment.former.append(old)
