"""The LMS's own file gives an upload that holds the final totals, and can undo nothing."""

import zipfile

import nbformat
import pytest
from made_up import PROOF, ROSTER, WRITTEN_PLAN, zip_of

WORKSHEET = """\
Identifier,Full name,Email address,Status,Grade,Maximum Grade,Last modified (grade)
Participant 7,Student Ä,a@example.org,Submitted,,10.00,-
Participant 8,Student B,b@example.org,Submitted,1.00,10.00,"Monday, 4 January 2027, 9:00 AM"
"""


def marked(course, first, second):
    course.assign(WRITTEN_PLAN)
    course.grade({first: course.notebook().write("Mine"), second: course.notebook()})
    course.mark(next(iter(course.grades())), PROOF, mark="4.5", comment="Well argued")


def returned(course):
    with zipfile.ZipFile(course.folder / "feedback.zip") as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


def test_canvas_gets_the_complete_totals_and_hears_of_the_rest(course):
    marked(course, "studenta_LATE_101_9001_hw1.ipynb", "studentb_102_9002_hw1.ipynb")
    printed = course.run("export", "hw1", "--canvas", "gradebook.csv", "-o", "upload.csv")
    assert (course.root / "upload.csv").read_text(encoding="utf-8").splitlines() == [
        "Student,ID,SIS User ID,SIS Login ID,Section,Homework 1 (78)",
        "    Points Possible,,,,,12.00",
        '"Student, Ä",101,0001,stu-a,One,4.5',
    ]
    assert (
        f"102 (studentb): No mark for {PROOF}" in printed
        and "103 (Student, C): Nothing was" in printed
    )
    assert "out of 5, but that column is out of 12" in printed
    pages = returned(course)
    assert list(pages) == [
        "studenta_LATE_101_9001_feedback.ipynb",
        "studentb_102_9002_feedback.ipynb",
    ]
    page = pages["studenta_LATE_101_9001_feedback.ipynb"]
    assert "Well argued" in page and "4.5 / 5" in page
    nbformat.validate(nbformat.reads(page, 4))


def test_canvas_needs_no_sis_columns_no_points_row_and_no_column_yet(course):
    marked(course, "a_101_1_hw1.ipynb", "z_999_2_hw1.ipynb")
    (course.root / "g.csv").write_bytes("Student;ID;Section\r\nÄ;101;One\r\n".encode("cp1252"))
    printed = course.run("export", "hw1", "--canvas", "g.csv", "--encoding", "cp1252")
    expected = "Student,ID,Section,Homework 1\r\nÄ,101,One,4.5\r\n".encode()
    assert (course.folder / "upload.csv").read_bytes() == expected
    assert "one was added" in printed and "not entered: 999" in printed


@pytest.mark.parametrize("is_german", [False, True])
def test_moodle_in_any_language(course, is_german):
    marked(
        course,
        "Student Ä_7_assignsubmission_file/hw1.ipynb",
        "Student B_8_assignsubmission_file_a.ipynb",
    )
    text, options = WORKSHEET, ["--scale"]
    if is_german:
        text = text.replace("Identifier", "ID").replace("Grade", "Bewertung")
        text = text.replace("Participant ", "Teilnehmer/in")
        options = ["--id-column", "id", "--column", "bewertung"]
    (course.root / "w.csv").write_bytes(text.encode("utf-8-sig"))
    if is_german:
        assert "--id-column" in course.run("export", "hw1", "--moodle", "w.csv", code=1)
    course.run("export", "hw1", "--moodle", "w.csv", *options)
    (row,) = course.table("hw1/upload.csv")
    assert list(row.values())[-3:] == ["a@example.org", "4.5" if is_german else "9", "-"]
    assert "Student Ä_7_assignsubmission_file_feedback.html" in returned(course)


def test_one_of_anything_is_not_plural(course):
    assert "out of 1 point." in course.assign(WRITTEN_PLAN + f"points: {{{PROOF}: 1}}")
    assert "There is 1 point in all" in course.page("student/hw1.ipynb")
    course.grade({"a_101_1_hw1.ipynb": course.notebook()})
    assert "has 1 submission, and" in course.grade(None, "--pick", "101=2", code=1)
    course.mark("101", PROOF, mark="1")
    (course.root / "g.csv").write_text("Student,ID,Section\nA,101,x\nB,102,x\n")
    printed = course.run("export", "hw1", "--canvas", "g.csv")
    assert "1 total under" in printed and "This one is" in printed and "1 page of" in printed


def test_files_named_by_login_reach_the_right_rows(course):
    marked(course, "stu-b.ipynb", "stu-a.ipynb")
    course.run("export", "hw1", "--canvas", "gradebook.csv", "--column", "homework 1", "--scale")
    assert [list(row.values())[3::2] for row in course.table("hw1/upload.csv")[1:]] == [
        ["stu-b", "10.8"]
    ]


def test_an_excused_student_stays_excused(course):
    marked(course, "stu-b.ipynb", "stu-a.ipynb")
    printed = course.run("export", "hw1", "--canvas", "gradebook.csv", "--column", "quiz")
    assert [row["Quiz (77)"] for row in course.table("hw1/upload.csv")] == ["10.00", "EX"]
    assert "Still excused: stu-b" in printed


def test_canvas_feedback_is_of_the_kind_that_the_student_handed_in(course):
    course.assign(WRITTEN_PLAN)
    notebook = course.notebook()
    course.grade(
        {
            "studenta_101_9001_<b>*a*.zip": zip_of({"hw1.ipynb": notebook}),
            "studentb_102_9002_hw1.pdf": "%PDF",
            "studentc_103_text.html": "<p>Here</p>",
        }
    )
    printed = course.run("export", "hw1", "--canvas", "gradebook.csv")
    with zipfile.ZipFile(course.folder / "feedback.zip") as archive:
        assert archive.namelist() == ["studenta_101_9001_feedback.zip"]
        inner = zipfile.ZipFile(archive.open(archive.namelist()[0]))
        assert b"&lt;b&gt;" in inner.read("feedback.html")
    assert "feedback: 102 (studentb); 103 (studentc)" in printed


def test_an_id_is_never_taken_for_the_login_of_someone_else(course):
    header = "Student,ID,SIS Login ID,Section,Homework 1\n"
    course.assign(WRITTEN_PLAN)
    course.grade({"a_101_1_hw1.ipynb": course.notebook(), "b_555_2_hw1.ipynb": course.notebook()})
    course.mark("101", PROOF, mark="1")
    course.mark("555", PROOF, mark="2")
    (course.root / "g.csv").write_text(f"{header}C,7,101,x,\nB,555,b,x,\nA,101,555,x,5\n")
    assert "101 (a): 5 -> 1" in course.run("export", "hw1", "--canvas", "g.csv")
    assert [row["Homework 1"] for row in course.table("hw1/upload.csv")] == ["2", "1"]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["-o", "gradebook.csv"], "would overwrite"),
        (["-o", "hw1/manual.csv"], "would overwrite"),
        (["--column", "Exam"], "no column 'Exam'"),
        ([], "None of the students"),
    ],
)
def test_a_doubtful_export_is_refused(course, options, words):
    marked(course, "x.ipynb", "y.ipynb")
    assert words in course.run("export", "hw1", "--canvas", "gradebook.csv", *options, code=1)
    assert (course.root / "gradebook.csv").read_text(encoding="utf-8") == ROSTER
    assert not (course.folder / "upload.csv").exists()


def test_a_rosters_own_ids_are_not_taken_for_canvass(course):
    (course.root / "r.csv").write_text("ID,login\n102,stu-a\n7,stu-b\n")
    course.assign(WRITTEN_PLAN, "--roster", "r.csv")
    course.grade({"stu-a.ipynb": course.notebook()})
    course.mark("102", PROOF, mark="5")
    course.run("export", "hw1", "--canvas", "gradebook.csv")
    assert [row["SIS Login ID"] for row in course.table("hw1/upload.csv")[1:]] == ["stu-a"]
