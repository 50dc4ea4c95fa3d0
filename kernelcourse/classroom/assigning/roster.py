"""Read the class from a list of the instructor's own, or from an LMS's gradebook."""

from dataclasses import replace
from pathlib import Path

from kernelcourse.classroom.lms import SYSTEMS
from kernelcourse.classroom.records.assignment import Assignment
from kernelcourse.classroom.records.students import (
    LOGIN_COLUMNS,
    Directory,
    Student,
    lines_of,
    words_of,
)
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
    now, present_ids = Directory(students), {}
    has_work = (assignment.records / "uploads.json").exists()
    earlier = [*assignment.former, *assignment.roster]
    assignment.roster, assignment.former = students, []
    for old in earlier:
        namesakes = [student for student in students if old.name and student.name == old.name]
        by_id, by_login = now.with_id(old.id), now.with_login(old.login)
        # An earlier release cut an id such as müller1 down to its digits.
        longer = [student for student in namesakes if student.id.endswith(old.id)]
        same = (
            by_login or by_id or now.with_login(old.id) or (longer[0] if len(longer) == 1 else None)
        )
        if by_id and by_id != by_login and (by_login or _is_another(old, by_id, namesakes)):
            if has_work:  # which is filed under the old ids
                raise ValueError(
                    f"The id {old.id} was {old.name or old.login}'s, and this roster gives it to "
                    f"{by_id.name or by_id.login}. Keep the ids of the earlier roster."
                )
        elif same is None:
            assignment.former.append(old)
        elif same != old:
            present_ids[old.id] = same.id
            assignment.aliases.append((old, old.id))
    assignment.aliases = [(s, present_ids.get(name, name)) for s, name in assignment.aliases]


def _is_another(old: Student, new: Student, namesakes: list[Student]) -> bool:
    """Part of a name may change, but not all of it."""
    if old.name == new.name or not (old.name and new.name):
        return False
    return bool(namesakes) or not set(words_of(old.name)) & set(words_of(new.name))
