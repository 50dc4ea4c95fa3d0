"""Canvas. Its importer takes every cell that differs as a change, and a blank one too."""

import json
import re
from dataclasses import replace
from pathlib import PurePosixPath

from kernelcourse.browser.packing import zipped
from kernelcourse.classroom.lms.system import FeedbackPage, Sender, Sheet, System
from kernelcourse.classroom.records.assignment import Assignment
from kernelcourse.classroom.records.students import Line, Student, lines_of, words_of
from kernelcourse.classroom.records.tables import (
    Table,
    as_number,
    as_text,
    format_number,
    normalized,
    value_of,
)

NAMED = r"(?P<name>.+?)(?P<late>_late)?_(?P<id>[1-9]\d*)"
ANONYMOUS = r"(?P<name>)(?P<late>late_)?(?P<id>anon_[a-z0-9]{5})"
ENDING = r"(?:_(?P<file>[1-9]\d*)_(?P<original>.+)|_(?:link|text)\.html)"
FILE_NAMES = [re.compile(who + ENDING, re.IGNORECASE) for who in (ANONYMOUS, NAMED)]
DATE = re.compile(r"(20\d\d_\d\d?_\d\d?|\d\d?_\d\d?_(20)?\d\d|20\d\d[01]\d[0-3]\d_\d{1,6})(?!\d)")
YEAR_OR_DAY = re.compile(r"20\d\d|20\d\d[01]\d[0-3]\d")
NAMES = ("Student", "LastName", "FirstName")
IDENTITY = (
    *NAMES,
    "ID",
    "SIS User ID",
    "SIS Login ID",
    "Integration ID",
    "Root Account",
    "Section",
)
TEST_STUDENTS_LOGIN = re.compile(r"[0-9a-f]{40}")


class Canvas(System):
    gradebook = "The gradebook that Canvas exports."
    id_column = "ID"
    excused = "EX"

    def sender(self, path: str) -> Sender | None:
        file = PurePosixPath(path).name
        match = next(filter(None, (form.fullmatch(file) for form in FILE_NAMES)), None)
        if not match or DATE.match(file, match.start("id")):
            return None
        name, number = match["name"], match["file"]
        # Canvas numbers the files of a whole site, and writes a name as one lower-case word.
        is_plausible = not number or (len(number) > 3 and not YEAR_OR_DAY.fullmatch(number))
        is_homework = re.fullmatch(r"(hw|homework|assignment|ex|exercise|lab)\d*", name)
        return Sender(
            self,
            match["id"],
            name,
            original=match["original"] or file,
            prefix=file[: match.end("file")] if number else "",
            late=bool(match["late"]),
            order=int(number) if number else None,
            is_certain=is_plausible and name == name.lower() and not is_homework,
        )

    def is_from(self, sender: Sender, student: Student) -> bool:
        """A group's file has the group's name, and the id of one member."""
        letters = "".join(words_of(sender.name))
        words, login = words_of(student.name), "".join(words_of(student.login))
        spellings = [*words, "".join(words), "".join(words[-1:] + words[:-1]), login]
        return sender.is_certain or letters in spellings

    def roster(self, table: Table, ids: int | None) -> list[Line] | None:
        if ids is None or table.find(*NAMES) is None:
            return None
        rows = list(table.records())[len(_settings(table, ids)) :]
        last, first = table.find("LastName"), table.find("FirstName")
        lines = []
        for line in lines_of(table, ids, rows):
            parts = filter(None, [value_of(line.cells, last), value_of(line.cells, first)])
            student = replace(line.student, name=line.student.name or ", ".join(parts))
            is_test = sorted(words_of(student.name)) == ["student", "test"]
            if not (TEST_STUDENTS_LOGIN.fullmatch(student.login) or is_test):
                lines.append(replace(line, student=student))
        return lines

    def sheet(
        self, table: Table, assignment: Assignment, id_column: str | None, column: str | None
    ) -> Sheet:
        place, title = table.column(id_column or self.id_column), assignment.plan.title
        lines = self.roster(table, place)
        lines = list(lines_of(table, place)) if lines is None else lines
        points = [row for row in _settings(table, place) if row[0].strip()]
        wanted = set(map(normalized, [column] if column else [title, assignment.name]))
        # Canvas puts its own number after an assignment's name.
        matches = [
            i
            for i, name in enumerate(map(normalized, table.header))
            if wanted & {name, re.sub(r" ?\(\d+\)$", "", name)}
        ]
        if len(matches) > 1:
            found = " and ".join(repr(table.header[i]) for i in matches)
            raise ValueError(f"{table.path} has the columns {found}. Name one with --column.")
        kept = [i for i in map(table.find, IDENTITY) if i is not None]
        remarks = []
        if matches or column:
            grades = matches[0] if matches else table.column(str(column))
        else:
            grades = table.add_column(as_text(title))
            for row in points:
                row[grades] = format_number(assignment.maximum)
            remarks = [f"No column is called {title!r}, so one was added. --column names another."]
        maximum = as_number(value_of(points[0], grades)) if points else None
        has_own_ids = place == table.find(self.id_column)
        return Sheet(table, lines, place, grades, kept, maximum, points, has_own_ids, remarks)

    def returned(self, sender: Sender, page: FeedbackPage) -> tuple[str, str | bytes] | None:
        """Canvas shows it under the name of the student's file, so it must be of that kind."""
        ending, content = PurePosixPath(sender.original).suffix.lower(), page.markdown
        name = f"{sender.prefix}_feedback{ending}"
        if not sender.prefix or not sender.id.isdecimal():  # Canvas needs both its numbers
            return None
        if ending in (".ipynb", ".json"):
            cell = {"cell_type": "markdown", "id": "feedback", "metadata": {}, "source": content}
            notebook = {"cells": [cell], "metadata": {}, "nbformat": 4, "nbformat_minor": 5}
            return name, json.dumps(notebook, indent=1)
        if ending == ".zip":
            return name, zipped({"feedback.html": page.html})
        if ending in (".html", ".txt", ".md"):
            return name, page.html if ending == ".html" else content
        return None


def _settings(table: Table, ids: int) -> list[list[str]]:
    """The rows above the students, such as Points Possible, in whatever language."""
    section, rows = table.find("Section"), []
    for _, row in table.records():
        is_setting = section is not None or normalized(row[0]) == "points possible"
        if value_of(row, ids) or value_of(row, section) or not is_setting:
            break
        rows.append(row)
    return rows
