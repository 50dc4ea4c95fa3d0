"""The student's own files, laid out as they were beside the notebook."""

import contextlib
import posixpath
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import datetime
from functools import partial

from kernelcourse.classroom.lms import sender_of
from kernelcourse.classroom.marks.submissions import Submission
from kernelcourse.classroom.records.assignment import Assignment
from kernelcourse.classroom.records.uploads import (
    UNREADABLE,
    Entry,
    Upload,
    content_of,
    entries_of_zip,
    notebooks_among,
)

MOST_MB, MOST_FILES = 100, 1000
RESENT = re.compile(r"-\d+(?=\.\w+$)")  # Canvas calls a second helper.py helper-1.py


def files_of(assignment: Assignment, submission: Submission) -> dict[str, bytes]:
    assert submission.chosen is not None
    return within_limits(_entries(assignment, submission, submission.chosen))


def beside(notebook: str, entries: Iterable[Entry]) -> Iterator[Entry]:
    """Those in the notebook's folder or below it, named from there."""
    folder = posixpath.dirname(notebook) + "/" * ("/" in notebook)
    for entry in entries:
        if entry.name.startswith(folder) and entry.name != notebook:
            yield replace(entry, name=entry.name.removeprefix(folder))


def within_limits(entries: Iterable[Entry]) -> dict[str, bytes]:
    """The last of each name, smallest first. No name can lead out of the folder."""
    found, room = dict[str, bytes](), MOST_MB * 1e6
    for entry in sorted({e.name: e for e in entries}.values(), key=lambda e: e.size)[:MOST_FILES]:
        is_inside = not re.search(r"[:\\\0]|(^|/)(\.\.)?(/|$)", entry.name)
        if is_inside and (room := room - entry.size) >= 0:
            with contextlib.suppress(*UNREADABLE):
                found[entry.name] = entry.read()
    return found


def _entries(assignment: Assignment, submission: Submission, notebook: Upload) -> Iterator[Entry]:
    folder = posixpath.dirname(_own_name(notebook)) + "/"
    helpers = {upload.stored for upload in submission.helpers(assignment)}
    for upload in submission.uploads:
        if not upload.stored or upload.stored not in helpers:
            continue
        read, name = partial(content_of, assignment, upload), _own_name(upload)
        inside = entries_of_zip(read()) if upload.stored.endswith(".zip") else []
        if notebooks := notebooks_among(inside, assignment.name):
            with contextlib.suppress(*UNREADABLE):  # other zips hold other versions
                if notebooks[0].read() == content_of(assignment, notebook):
                    yield from beside(notebooks[0].name, inside)
            continue
        name = name.removeprefix(folder) if name.startswith(folder) else posixpath.basename(name)
        size = (assignment.records / "submissions" / upload.stored).stat().st_size
        for known_as in {name, RESENT.sub("", name) if sender_of(upload.name) else name}:
            yield Entry(known_as, size, datetime.min, read)


def _own_name(upload: Upload) -> str:
    sender = sender_of(upload.name)
    return f"./{sender.original if sender else upload.inner_name}"
