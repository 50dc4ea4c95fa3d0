"""Bring a folder of format 1 up to date. Every file stays with the student who had it."""

from dataclasses import replace
from pathlib import PurePosixPath
from typing import Any

from kernelcourse.classroom.records import files
from kernelcourse.classroom.records.assignment import FORMAT, RECORD, Assignment
from kernelcourse.classroom.records.uploads import Upload, write_uploads


def migrate(assignment: Assignment) -> None:
    """It is safe to stop half way, and to run again."""
    if assignment.format == FORMAT:
        return
    path = assignment.records / "uploads.json"
    rows = files.read_json(path, list[dict[str, Any]]) or []
    for record in (path, assignment.folder / RECORD):
        assignment.keep_a_copy(record)
    if rows and "sender" in rows[0]:
        write_uploads(assignment, [_upload(assignment, row) for row in rows])
    assignment.format = FORMAT
    assignment.save()


def _upload(assignment: Assignment, row: dict[str, Any]) -> Upload:
    upload = Upload(row["name"], row["time"], row["stored"], row["is_notebook"], row["fault"])
    directory, owner = assignment.directory(), row["sender"]
    if not row["return_prefix"] and not directory.exactly(owner):
        folder = PurePosixPath(upload.name).parent.name
        owner = folder if directory.exactly(folder) else owner
    return replace(upload, given_to=(owner,))
