"""A made-up class, and ways to fill in its notebooks."""

import csv
import io
import json
import zipfile
from pathlib import Path

from kernelcourse.cli import main
from kernelcourse.exercises.catalogue import find
from kernelcourse.exercises.source import code_in

BY_HAND, CHOICE = "mistake-bound/run-by-hand", "mistake-bound/step-size"
CODE, PROOF = "mistake-bound/write-the-perceptron", "mistake-bound/demanding-a-margin"
CHECKED = [BY_HAND, CHOICE, CODE]  # worth 2, 2 and 3. The proof is worth 5.
PLAN = f"title: Homework 1\nexercises: [{BY_HAND}, {CHOICE}, {CODE}, {PROOF}]\n"
# With no checked exercise there is no kernel to start, so tests of the paperwork are quick.
WRITTEN_PLAN = f"title: Homework 1\nexercises: [{PROOF}]\n"
ROSTER = """\
Student,ID,SIS User ID,SIS Login ID,Section,Quiz (77),Homework 1 (78)
    Points Possible,,,,,10.00,12.00
"Student, Ä",101,0001,stu-a,One,9.00,
"Student, B",102,0002,stu-b,One,EX,
"Student, C",103,0003,stu-c,Two,,7.00
"""
PICTURE = (  # one pixel
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADU"
    "lEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg=="
)


def zip_of(members):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, content in members.items():
            archive.writestr(name, str(content))
    return buffer.getvalue()


def marks(row):
    return [row[name] for name in CHECKED]


def solution(exercise_id):
    return code_in(find(exercise_id).solution)


class Notebook:
    """The hand-out, as JSON that a test can mistreat."""

    def __init__(self, path):
        self.content = json.loads(Path(path).read_text(encoding="utf-8"))
        self.cells = self.content["cells"]
        for cell in self.cells:
            cell["source"] = "".join(cell["source"])

    def cell(self, words):
        return next(cell for cell in self.cells if words in cell["source"])

    def answer(self, exercise_id, code=None):
        starter = find(exercise_id).starter
        cell = self.cell(starter)
        cell["source"] = cell["source"].replace(starter, code or solution(exercise_id))
        return self

    def solved(self, **instead):
        """With every checked exercise right, but for those given by the name of their answer."""
        for exercise_id in CHECKED:
            self.answer(exercise_id, instead.get(find(exercise_id).answer))
        return self

    def write(self, text):
        self.cell("**Answer to")["source"] = f"**Answer to `{PROOF}`**\n\n{text}"
        return self

    def log_in(self, login):
        self.cell('student = ""')["source"] = f"student = {login!r}"
        return self

    def add(self, code, at=None, kind="code"):
        cell = {"cell_type": kind, "metadata": {}, "source": code, "outputs": []}
        self.cells.insert(len(self.cells) if at is None else at, cell)
        return self

    def __str__(self):
        return json.dumps(self.content)


class Course:
    def __init__(self, root, capsys):
        self.root, self.folder, self.capsys = root, root / "hw1", capsys

    def run(self, *arguments, code=0):
        """Run a command, and give what it printed."""
        result = main([str(argument) for argument in arguments])
        printed = "".join(self.capsys.readouterr())
        assert result == code, printed
        return printed

    def assign(self, plan=None, *options, code=0):
        if plan:
            (self.root / "hw1.yml").write_text(plan, encoding="utf-8")
        return self.run("assign", "hw1.yml", "-o", "hw1", *options, code=code)

    def notebook(self):
        return Notebook(self.folder / "student" / "hw1.ipynb")

    def grade(self, uploads=None, *options, time=(2027, 1, 10, 12, 0, 0), code=0):
        if uploads is None:
            return self.run("grade", "hw1", *options, code=code)
        with zipfile.ZipFile(self.root / "submissions.zip", "w") as archive:
            for name, content in uploads.items():
                data = content if isinstance(content, bytes) else str(content)
                archive.writestr(zipfile.ZipInfo(name, time), data)
        return self.run("grade", "hw1", "submissions.zip", *options, code=code)

    def table(self, name):
        with (self.root / name).open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))

    def grades(self):
        return {row["student"]: row for row in self.table("hw1/grades.csv")}

    def mark(self, student, exercise, **cells):
        """Edit or add a row of manual.csv."""
        rows = self.table("hw1/manual.csv")
        key = {"student": student, "exercise": exercise}
        if not any(key.items() <= row.items() for row in rows):
            rows.append(key)
        next(row for row in rows if key.items() <= row.items()).update(cells)
        header = ["student", "name", "exercise", "out of", "mark", "comment", "version"]
        with (self.folder / "manual.csv").open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, header)
            writer.writeheader()
            writer.writerows(rows)

    def page(self, name):
        return (self.folder / name).read_text(encoding="utf-8")
