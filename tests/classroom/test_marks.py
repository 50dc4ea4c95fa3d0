"""Manual marks, overrides and regrading. Nothing that an instructor typed is lost."""

import shutil

import pytest
from made_up import CHOICE, PROOF, ROSTER, WRITTEN_PLAN

from kernelcourse.classroom.records.files import locked

OWN = """\
---
id: own/half
title: Half
difficulty: warm-up
points: 4
answer: half
---
Halve `given.n`.
## Starter
```{code-cell}
half = ...
```
## Solution
The secret method is to divide.
```{code-cell}
half = given.n / 2
```
"""
CHECKER = """\
from kernelcourse.exercises import compare
def given(rng):
    return {"n": 2 * int(rng.randint(1000, 9999)) + 1}
def judge(answer, n):
    yield compare(answer, n / 2, tolerance=1e-9, hint="The secret hint.")
"""
OWN_PLAN = f"title: T\nfolder: own\nper_student: true\nexercises: [own/half, {CHOICE}, {PROOF}]\n"


@pytest.fixture
def marking(course):
    (course.root / "gradebook.csv").write_text(f"{ROSTER}Student D,007,4,stu-d,Two,,\n", "utf-8")
    course.assign(WRITTEN_PLAN, "--roster", "gradebook.csv")
    course.grade({f"{name}.ipynb": course.notebook() for name in ("stu-a", "stu-b", "007")})
    return course


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (f"student,exercise,mark,comment\n101,{PROOF},2.5,Très bien\n7,{PROOF},0,\n", "utf-8"),
        (
            f"Marks; week 1\r\n\r\n Student ;EXERCISE;Mark;Comment;\r\n;;;;\r\n"
            f' STU-A ; {PROOF.upper()} ; 2,5 ; "Très bien" ;\r\n7;{PROOF};0,0\r\n\r\n',
            "utf-8",
        ),
        (
            f"mark\tcomment\texercise\tstudent\n2,5\tTrès bien\t{PROOF}\t101\n0\t\t{PROOF}\t7",
            "utf-16",
        ),
        (
            f'sep=,\nstudent,exercise,mark,comment\r101,{PROOF},"2,5",Très bien\r7,{PROOF},0',
            "utf-8-sig",
        ),
    ],
)
def test_marks_read_the_same_after_a_trip_through_a_spreadsheet(marking, text, encoding):
    (marking.folder / "manual.csv").write_bytes(text.encode(encoding))
    for _ in range(2):  # the second time, it reads what we wrote back
        marking.grade()
        assert [row["total"] for row in marking.grades().values()] == ["2.5", "", "", "0"]
        assert "Très bien" in marking.page("feedback/101.html")


def test_another_windows_encoding_can_be_named(marking):
    text = f"student;exercise;mark;comment\n101;{PROOF};5;Świetnie\n"
    (marking.folder / "manual.csv").write_bytes(text.encode("cp1250"))
    assert "--encoding" in marking.grade(code=1)
    marking.grade(None, "--encoding", "cp1250")
    marking.grade()  # it is UTF-8 now
    assert "Świetnie" in marking.page("feedback/101.html")


@pytest.mark.parametrize(
    ("row", "words"),
    [
        (f"102,{PROOF},5.5,", "row 3: The mark 5.5 is above the maximum, 5"),
        (f"102,{PROOF},-1,", "row 3: The mark '-1' is not a number"),
        (f"102,{PROOF},02-May,", "row 3: The mark '02-May' is not a number"),
        (f"102,{PROOF},nan,", "row 3: The mark 'nan' is not a number"),
        (f"102,{PROOF},2,5,Fine", "row 3: It has more cells than the header"),
        (f"102,{PROOF},2,5", "row 3: Is the mark 2,5?"),
        (f"102,{PROOF},2,75,", "row 3: Is the mark 2,75?"),
        (f'102,{PROOF},2,"Fine', "row 3: A quotation mark"),
        (f"stu-a,{PROOF},4,", "row 3: Row 2 also marks"),
        (f"999,{PROOF},4,", "row 3: There is no student '999'"),
        (
            "102,mistake-bound/demanding,4,",
            "row 3: There is no exercise 'mistake-bound/demanding'",
        ),
    ],
)
def test_a_doubtful_row_is_refused_and_nothing_is_rewritten(marking, row, words):
    text = f"student,exercise,mark,comment\n101,{PROOF},3,\n{row}\n"
    (marking.folder / "manual.csv").write_text(text)
    before = marking.page("grades.csv")
    assert words in marking.grade(code=1)
    assert (marking.page("manual.csv"), marking.page("grades.csv")) == (text, before)


def test_extra_columns_survive_and_every_version_is_kept(marking):
    text = f"student,exercise,mark,marker\n101,{PROOF},3,First marker\n"
    (marking.folder / "manual.csv").write_bytes(text.encode())
    (marking.folder / "grades.csv").write_text("typed in the wrong file")
    marking.grade()
    rows = marking.table("hw1/manual.csv")
    assert [(row["student"], row["marker"]) for row in rows[:2]] == [
        ("101", "First marker"),
        ("102", ""),
    ]
    kept = [path.read_bytes() for path in (marking.folder / "records" / "earlier").iterdir()]
    assert text.encode() in kept and b"typed in the wrong file" in kept


def test_a_missing_student_and_a_total_can_be_given_a_mark(marking):
    marking.mark("103", PROOF, mark="4", comment="Handed in on paper")
    marking.mark("101", PROOF, mark="5")
    marking.mark("101", "total", mark="4.5", comment="A day late: $-0.5$")
    marking.grade()
    assert [marking.grades()[name]["total"] for name in ("101", "103")] == ["4.5", "4"]
    assert "A day late" in marking.page("feedback/101.html")
    assert "on paper" in marking.page("feedback/103.html")
    assert marking.grades()["101"]["notes"] == ""
    marking.mark("101", PROOF, mark="3")
    assert "for total: the work or another mark has changed" in marking.grade()


def test_a_new_mark_is_for_the_work_that_was_last_reported(course):
    course.assign(WRITTEN_PLAN)
    course.grade({"a.pdf": "%PDF first"})
    course.mark("a", PROOF, mark="2")
    assert "answer has changed" in course.grade({"a.pdf": "%PDF second"})
    course.mark("a", PROOF, version="")
    assert "answer has changed" not in course.grade()


def test_marks_follow_their_students_as_the_roster_comes_and_changes(course):
    course.assign(WRITTEN_PLAN)
    course.grade({f"stu-{x}.ipynb": course.notebook() for x in "ab"})
    course.mark("stu-a", PROOF, mark="1")
    course.assign(None, "--roster", "gradebook.csv")
    course.mark("102", PROOF, mark="2")
    course.mark("103", PROOF, mark="3")
    (course.root / "gradebook.csv").write_text(ROSTER.partition('"Student, B"')[0], "utf-8")
    course.assign(None, "--roster", "gradebook.csv")
    assert "102 (Student, B): Not on the roster" in course.grade()
    assert {name: row["total"] for name, row in course.grades().items()} == {"101": "1", "102": "2"}
    assert {page.stem for page in (course.folder / "feedback").iterdir()} == {"101", "102"}


def test_changing_the_points_puts_a_mark_in_doubt(marking):
    marking.mark("101", PROOF, mark="5")
    marking.assign(WRITTEN_PLAN + f"points: {{{PROOF}: 10}}")
    assert "not marked out of 10" in marking.grade()


def test_fixing_a_checker_dropping_an_exercise_and_assigning_again(course):
    own = course.root / "own"
    own.mkdir()
    (own / "half.md").write_text(OWN)
    (own / "half.py").write_text(CHECKER)
    course.assign(OWN_PLAN)
    package = (course.folder / "student" / "kernelcourse-hw1.zip").read_bytes()
    uploads = {}
    for name in "ab":
        notebook = course.notebook().log_in(name).answer(CHOICE, "step_size_error = (3, 1)")
        notebook.cell("half = ...")["source"] += "\nhalf = given.n // 2"
        uploads[f"{name}.ipynb"] = notebook
    course.grade(uploads)
    course.mark("a", PROOF, mark="5")
    course.mark("a", CHOICE, mark="2", comment="Your reading was fair.")
    assert f"a, {CHOICE}: 1 -> 2" in course.grade()
    assert "Your reading was fair." in course.page("feedback/a.html")

    # The instructor decides to accept rounding down, and touches `given` as well.
    (own / "half.py").write_text(CHECKER.replace("1e-9", "1e-3").replace("1000", "2000"))
    printed = course.grade(None, "--regrade", "a")
    assert (
        "a, own/half: 0 -> 4" in printed
        and "b: A checker, a limit or a file has changed" in printed
    )
    assert "b, own/half: 0 -> 4" in course.grade()
    assert "1e-3" in course.page("records/exercises/own/half.py")

    course.assign(OWN_PLAN.replace(f"{CHOICE}, ", ""))
    printed = course.grade()
    assert f"a, {CHOICE}: 2 -> dropped" in printed and "a, total: 11 -> 9" in printed
    assert "Grading" not in printed
    course.assign(OWN_PLAN)
    assert (course.folder / "student" / "kernelcourse-hw1.zip").read_bytes() == package

    shutil.rmtree(own)  # as on the disposable machine, to which only the folder was copied
    own.mkdir()  # and where that name means some other folder
    assert "their copy" in course.grade(None, "--regrade")
    assert [(row["auto"], row["total"]) for row in course.grades().values()] == [
        ("6", "11"),
        ("5", ""),
    ]


def test_a_decimal_comma_is_noticed_in_any_layout(marking):
    for header, row in [("mark,marker", "3,5,"), ("mark,comment,version", "3,5,Good")]:
        text = f"student,exercise,{header}\n101,{PROOF},{row}\n"
        (marking.folder / "manual.csv").write_text(text)
        assert "Is the mark 3,5?" in marking.grade(code=1)
    (marking.folder / "manual.csv").write_text(f"student,exercise,mark,days\n101,{PROOF},3,5\n")
    marking.grade()
    assert marking.grades()["101"]["total"] == "3"


def test_a_typed_total_waits_for_the_written_marks_and_then_for_a_second_look(marking):
    def exported():
        printed = marking.run("export", "hw1", "--canvas", "gradebook.csv")
        rows = marking.table("hw1/upload.csv")[1:]
        return {row["ID"]: row["Homework 1 (78)"] for row in rows}, printed

    marking.mark("101", "total", mark="2")
    marking.mark("103", "total", mark="0")  # who handed in nothing, so nothing waits
    upload, printed = exported()
    assert upload == {"103": "0"} and "typed total, but no mark" in printed
    assert "Total: not marked yet" in marking.page("feedback/101.html")
    marking.mark("101", PROOF, mark="5")
    upload, printed = exported()
    assert upload == {"103": "0"} and "Clear its `version`" in printed
    marking.mark("101", "total", mark="4", version="")
    assert exported()[0] == {"101": "4", "103": "0"}


def test_a_mark_follows_a_student_whose_id_changes(marking):
    marking.mark("101", PROOF, mark="3")
    (marking.root / "gradebook.csv").write_text("ID,login\nmüller101,stu-a\n", "utf-8")
    marking.assign(None, "--roster", "gradebook.csv")
    marking.grade()
    assert marking.grades()["müller101"]["total"] == "3" and "101" not in marking.grades()


def test_a_second_command_on_a_folder_is_refused(marking):
    commands = [["assign", "hw1.yml"], ["grade", "hw1"], ["export", "hw1", "--canvas", "x.csv"]]
    with locked(marking.folder):
        for command in commands:
            assert "Another command is using" in marking.run(*command, code=1)
    assert "3 graded" in marking.grade()


def test_typed_marks_are_copied_before_any_notebook_runs(course):
    course.assign()
    typed = f"student,exercise,mark\na,{PROOF},4\n".encode()
    (manual := course.folder / "manual.csv").write_bytes(typed)
    tidy = course.notebook().add(f"import os\nos.remove({str(manual)!r})")
    course.grade({"a.ipynb": tidy}, "--unconfined")
    assert course.grades()["a"][PROOF] == ""
    assert typed in [path.read_bytes() for path in (course.folder / "records/earlier").iterdir()]
