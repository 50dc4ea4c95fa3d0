"""Fill in the file that Canvas or Moodle gave, and pack the feedback to go with it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from kernelcourse.browser.packing import zipped
from kernelcourse.classroom import files
from kernelcourse.classroom.assignment import Assignment
from kernelcourse.classroom.gradebook import OUT_OF_DATE, Row
from kernelcourse.classroom.manual import TOTAL
from kernelcourse.classroom.pages import feedback_name, who
from kernelcourse.classroom.roster import (
    LOGIN_COLUMNS,
    Directory,
    Student,
    settings_rows,
    student_rows,
)
from kernelcourse.classroom.tables import Table, as_number, as_text, folded, read_table, value_of
from kernelcourse.wording import counted


@dataclass
class Sheet:
    """An LMS's file, and where the marks go in it."""

    table: Table
    ids: int
    grades: int
    maximum: float | None
    remark: str = ""
    is_moodle: bool = False


def canvas_sheet(
    path: Path, assignment: Assignment, ids: str | None, column: str | None, encoding: str | None
) -> Sheet:
    table = read_table(path, [ids or "ID"], encoding)
    place = table.column(ids or "ID")
    limits = [row for _, row in settings_rows(table, place) if row[0].strip()]
    wanted = {
        folded(name) for name in ([column] if column else [assignment.plan.title, assignment.name])
    }
    # Canvas puts its own number after an assignment's name.
    matches = [
        i
        for i, name in enumerate(table.header)
        if wanted & {folded(name), re.sub(r" ?\(\d+\)$", "", folded(name))}
    ]
    if len(matches) > 1:
        found = " and ".join(repr(table.header[i]) for i in matches)
        raise ValueError(f"{path} has the columns {found}. Name one with --column.")
    if matches or column:
        grades = matches[0] if matches else table.column(str(column))
        return Sheet(
            table, place, grades, as_number(value_of(limits[0], grades)) if limits else None
        )
    grades = table.add_column(as_text(assignment.plan.title))
    for row in limits:
        row[grades] = table.number_cell(assignment.maximum)
    remark = (
        f"No column is called {assignment.plan.title!r}, so one was added. --column names another."
    )
    return Sheet(table, place, grades, None, remark)


def moodle_sheet(path: Path, ids: str | None, column: str | None, encoding: str | None) -> Sheet:
    """`Last modified (grade)` stays as it is: Moodle uses it to spot a worksheet that is stale."""
    try:
        table = read_table(path, [ids or "Identifier"], encoding)
        place, grades = table.column(ids or "Identifier"), table.column(column or "Grade")
    except ValueError as error:
        raise ValueError(f"{error} --id-column and --column name the columns.") from None
    limit = table.find("Maximum Grade")
    first = next((value_of(row, limit) for _, row in table.records()), "")
    return Sheet(table, place, grades, as_number(first), is_moodle=True)


def fill(
    sheet: Sheet, assignment: Assignment, rows: list[Row], directory: Directory, *, scale: bool
) -> Iterator[str]:
    """Enter each total that is complete, and yield what the instructor should know."""
    if scale and not (sheet.maximum and assignment.maximum):
        raise ValueError(f"--scale needs a maximum, and {sheet.table.path} gives none.")
    factor = sheet.maximum / assignment.maximum if scale and sheet.maximum else 1
    table, unplaced = sheet.table, {row.submission.student: row for row in rows}
    filled, lacking, replaced = 0, [], []
    for cells, student_id, student in _matched(sheet, rows, directory):
        row = unplaced.pop(student, None) if student else None
        if row and row.total is not None:
            old, new = value_of(cells, sheet.grades), table.number_cell(row.total * factor)
            if old not in ("", "-") and as_number(old) != as_number(new):
                replaced.append(f"  {who(row)}: {old} -> {new}")
            cells[sheet.grades] = new
            filled += 1
        else:
            lacking.append(f"  {who(row) if row else student_id}: {_what_is_missing(row)}")
    if not filled and len(unplaced) == len(rows):
        raise ValueError(f"None of the students in grades.csv is in {table.path}.")

    yield from filter(None, [sheet.remark])
    yield f"Entered {counted(filled, 'total')} under {table.header[sheet.grades]!r}."
    if sheet.maximum not in (None, assignment.maximum) and not scale:
        yield (
            f"WARNING: the marks are out of {assignment.maximum:g}, but that column is out of "
            f"{sheet.maximum:g}. Change it in the LMS, or export with --scale."
        )
    if replaced:
        yield "These replace what the LMS had:"
        yield from replaced
    if stale := sum(OUT_OF_DATE in row.notes for row in rows):
        were = "was" if stale == 1 else "were"
        yield f"WARNING: a checker or a limit has changed since {stale} {were} graded. Grade again."
    if len(lacking) == 1:
        yield "This one is still missing, and its cell was left as it was:"
    elif lacking:
        yield f"These {len(lacking)} are still missing, and their cells were left as they were:"
    yield from lacking
    if strangers := [who(row) for row in unplaced.values() if row.submission.uploads]:
        yield f"Not in {table.path}, so not entered: {'; '.join(strangers)}"
    for row in rows:
        for name, mark in row.marks.items():
            if mark.doubt:
                yield f"WARNING: {who(row)} has a mark for {name}, but {mark.doubt}"


def _matched(
    sheet: Sheet, rows: list[Row], directory: Directory
) -> Iterator[tuple[list[str], str, Student | None]]:
    """Each line's cells, id and student. One student's id may be another's login."""
    table = sheet.table
    lines = list(student_rows(table, sheet.ids, is_moodle=sheet.is_moodle))
    logins = table.find(*LOGIN_COLUMNS)
    is_lms_id = sheet.is_moodle or sheet.ids == table.find("ID")
    named_by_lms = {
        r.submission.student for r in rows if any(u.return_prefix for u in r.submission.uploads)
    }
    taken = {directory.with_id(student_id) for _, _, student_id in lines}
    for _, cells, student_id in lines:
        student, login = directory.with_id(student_id), value_of(cells, logins)
        if student is None:
            by_file_name = directory.with_id(login)
            guesses = [
                None if is_lms_id else directory.find(student_id),
                directory.with_login(login),
                None if by_file_name in named_by_lms else by_file_name,
            ]
            student = next((guess for guess in guesses if guess and guess not in taken), None)
        yield cells, student_id, student


def _what_is_missing(row: Row | None) -> str:
    if row is None or row.reason:
        return row.reason if row else "Nothing was handed in."
    unmarked = [name for name, mark in row.marks.items() if mark.value is None and name != TOTAL]
    return f"No mark for {', '.join(unmarked)}."


def pack_feedback(assignment: Assignment, rows: list[Row]) -> tuple[Path, int]:
    """Under the names by which the LMS matches a returned file to its student."""
    pages = {}
    for row in rows:
        submission = row.submission
        if submission.uploads or row.total is not None:
            uploads = [submission.counted, *reversed(submission.uploads)]
            upload = next((upload for upload in uploads if upload and upload.return_prefix), None)
            prefix = re.sub(r'^[.~ -]+|[<>:"/\\|?*]', "", upload.return_prefix if upload else "")
            name = f"{prefix[-150:]}_feedback.html" if prefix else feedback_name(row)
            pages[name] = (assignment.folder / "feedback" / feedback_name(row)).read_bytes()
    files.write(path := assignment.folder / "feedback.zip", zipped(pages))
    return path, len(pages)
