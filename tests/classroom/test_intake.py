"""Whose each file is, which one counts, and what cannot be graded."""

import struct

import pytest
from made_up import CODE, PROOF, WRITTEN_PLAN, zip_of


@pytest.fixture
def course(course):
    course.assign(WRITTEN_PLAN)
    return course


def test_the_student_comes_from_the_name_of_the_file(course):
    notebook = course.notebook()
    course.grade(
        {
            "studenta_101_9001_hw1.ipynb": notebook,
            "student_b_LATE_102_9002_my_hw_1_2_final.ipynb": notebook,
            "Zoë Student_7_assignsubmission_file/hw1.ipynb": notebook,
            "Student E_8_assignsubmission_file_/a_1_2_b.ipynb": notebook,
            "all/Student F_9_assignsubmission_file_hw1.ipynb": notebook,
            "all/stu.g.ipynb": notebook,
            "stu-h/hw1.ipynb": notebook,
            "stu-i.zip": zip_of({"x/hw1.ipynb": notebook, "x/.ipynb_checkpoints/a.ipynb": ""}),
            "stu-k/Copy of hw1 (2).ipynb": notebook,
            "l_2027_01_15.ipynb": notebook,
            "__MACOSX/._stu-j.ipynb": b"",
            "all/.DS_Store": b"",
        }
    )
    grades = course.grades()
    plain = ["stu.g", "stu-h", "stu-i", "stu-k", "l_2027_01_15"]
    assert list(grades) == ["101", "102", "7", "8", "9", *plain]
    assert {row["status"] for row in grades.values()} == {"graded"}
    assert [name for name, row in grades.items() if row["late"]] == ["102"]
    assert grades["7"]["name"] == "Zoë Student"


def test_what_cannot_be_graded_gets_a_blank_and_a_reason(course):
    whole = str(course.notebook())
    reasons = {
        "cut.ipynb": (whole[:500], "cut short"),
        "empty.ipynb": (b"", "empty"),
        "paper.pdf": (b"%PDF-1.7", "No notebook was handed in, only paper.pdf"),
        "renamed.ipynb": (b"%PDF-1.7", "is a PDF"),
        "binary.ipynb": (bytes(range(256)), "not a notebook"),
        "list.ipynb": ("[1]", "not a notebook"),
        "deep.ipynb": ("[" * 10**5, "not a notebook"),
        "other.ipynb": ('{"cells": [{"cell_type": "code", "source": "1"}]}', "wrong notebook"),
        "hw2.ipynb": ('{"cells": [{"source": "The kernel perceptron"}]}', "wrong notebook"),
        "two.zip": (zip_of({"a.ipynb": whole, "b.ipynb": whole}), "holds 2 notebooks"),
        "huge.ipynb": (b" " * 51_000_000, "larger than 50 MB"),
    }
    course.grade({name: content for name, (content, _) in reasons.items()} | {"ok.ipynb": whole})
    assert course.grades()["ok"]["status"] == "graded"
    course.assign(WRITTEN_PLAN.replace("[", f"[{CODE}, "))
    course.grade()
    grades = course.grades()
    ok = grades.pop("ok")
    assert ok[CODE] == "" and "added later" in ok["notes"]
    for row, (_, words) in zip(grades.values(), reasons.values(), strict=True):
        assert (row["status"], row["auto"], row[PROOF], row["total"]) == ("not graded", "", "", "")
        assert words in row["notes"]


def test_missing_students_are_listed_and_a_login_can_name_a_file(course):
    course.assign(None, "--roster", "gradebook.csv")
    printed = course.grade(
        {"STU-A.ipynb": course.notebook(), "b_102_5_hw1.ipynb": course.notebook()}
    )
    assert "Missing: 103 (Student, C)" in printed
    assert [row["status"] for row in course.grades().values()] == ["graded", "graded", "missing"]
    assert course.grades()["103"]["auto"] == ""


def test_files_with_one_name_are_told_apart_by_their_folders(course):
    course.assign(None, "--roster", "gradebook.csv")
    course.grade({f"stu-{x}/final.ipynb": course.notebook().write(x) for x in "ab"})
    for name in ("ada", "bob"):
        (course.root / name).mkdir()
        (course.root / name / "hw1.ipynb").write_text(str(course.notebook().write(name)))
    printed = course.run("grade", "hw1", "ada", "bob/hw1.ipynb")
    graded = [name for name, row in course.grades().items() if row["status"] == "graded"]
    assert graded == ["101", "102"] and "  ada/hw1.ipynb\n  bob/hw1.ipynb" in printed


def test_a_zip_keeps_what_lies_beside_its_notebook(course):
    course.grade({"a.zip": (data := zip_of({"hw1.ipynb": course.notebook(), "proof.jpg": "x"}))})
    (kept,) = (course.folder / "records" / "submissions").glob("*.zip")
    assert kept.read_bytes() == data and kept.name in course.page("answers.html")
    assert course.grades()["a"]["status"] == "graded"


def test_the_later_submission_counts_unless_the_other_is_picked(course):
    first, second = course.notebook().write("First try"), course.notebook().write("Second try")
    course.grade({"a_101_900_hw1.ipynb": first, "b_102_901_hw1.ipynb": first})
    course.mark("101", PROOF, mark="4", comment="Good")
    printed = course.grade({"a_LATE_101_1000_hw1-1.ipynb": second}, time=(2020, 1, 1, 0, 0, 0))
    assert (
        "hw1-1.ipynb (2020-01-01 00:00, late). It counts" in printed
        and "answer has changed" in printed
    )
    row = course.grades()["101"]
    assert (row["late"], row[PROOF], list(course.grades())) == ("late", "4", ["101", "102"])
    assert "Second try" in course.page("answers.html")

    assert "answer has changed" not in course.grade(None, "--pick", "101=1")
    assert "hw1.ipynb (2027-01-10 12:00). It counts, as picked" in course.grade()
    assert course.grades()["101"]["late"] == "" and "Second" not in course.page("answers.html")
    assert "answer has changed" in course.grade(None, "--pick", "101=latest")
    course.mark("101", PROOF, version="")
    assert "answer has changed" not in course.grade()
    assert "none of them" in course.grade(None, "--pick", "101=3", code=1)
    assert "no student" in course.grade(None, "--pick", "999=1", code=1)


def test_without_canvas_the_files_time_decides_order_and_lateness(course):
    course.assign(WRITTEN_PLAN + "due: '2027-01-10'\n")
    same = course.notebook().write("Unchanged")
    course.grade(
        {"a.ipynb": course.notebook().write("Newer"), "b.ipynb": same}, time=(2027, 1, 12, 0, 0, 0)
    )
    course.grade({"a.ipynb": course.notebook().write("Older"), "b.ipynb": same})
    course.grade({"a.ipynb": course.notebook().write("Older")}, time=(2028, 1, 1, 0, 0, 0))
    assert "Newer" in course.page("answers.html")  # though the older has been copied since
    a, b = course.grades().values()
    assert (a["late"], b["late"], b["notes"]) == ("late", "", "")


def test_no_name_in_an_archive_becomes_a_path_or_a_formula(course):
    names = [
        "../../out",
        "/tmp/kc-out",
        "..\\up",
        "=1+1",
        "@a",
        "con",
        "<b>x",
        "a" * 400,
        "\x1b[2J",
    ]
    before = set(course.root.iterdir())
    printed = course.grade({f"{name}.ipynb": course.notebook() for name in [*names, ".."]})
    assert set(course.root.iterdir()) == before | {course.root / "submissions.zip"}
    assert not list(course.root.parent.glob("out*")) and "\x1b" not in printed
    assert len(list((course.folder / "feedback").iterdir())) == len(names) + 1
    for table in ("grades.csv", "manual.csv"):
        cells = [cell for row in course.table(f"hw1/{table}") for cell in row.values()]
        assert "'=1+1" in cells and not [cell for cell in cells if cell.startswith(tuple("=+-@"))]
    assert "<b>" not in course.page("summary.html") + course.page("answers.html")
    course.mark("'=1+1", PROOF, mark="3")
    course.grade()
    assert course.grades()["'=1+1"]["total"] == "3"


def test_an_archive_past_the_stated_size_is_refused_before_it_is_unpacked(course):
    data = bytearray(zip_of({"a.ipynb": "x", "b.ipynb": "y"}))
    for place in (data.find(b"PK\x01\x02"), data.rfind(b"PK\x01\x02")):
        struct.pack_into("<I", data, place + 24, 3 * 10**9)  # the unpacked size
    (course.root / "big.zip").write_bytes(data)
    (course.root / "cut.zip").write_bytes(data[:40])
    assert "more than 4 GB" in course.run("grade", "hw1", "big.zip", code=1)
    assert "not a whole zip" in course.run("grade", "hw1", "cut.zip", code=1)
    assert "absent" in course.run("grade", "hw1", "absent", code=1)
    assert "holds the assignment" in course.run("grade", "hw1", ".", code=1)
    assert not (course.folder / "records" / "submissions").exists()


def test_submissions_are_only_read_and_taking_them_in_twice_changes_nothing(course):
    (course.root / "in").mkdir()
    (path := course.root / "in" / "a.ipynb").write_text(str(course.notebook()))
    before = path.read_bytes(), path.stat().st_mtime_ns
    assert "1 new file from" in course.run("grade", "hw1", "in")
    assert "0 new files from" in course.run("grade", "hw1", "in")
    assert (path.read_bytes(), path.stat().st_mtime_ns) == before
    assert list(path.parent.iterdir()) == [path]
