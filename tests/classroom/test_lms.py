"""Every learning system, from its roster and download to its upload. A new one is a line here."""

from dataclasses import dataclass

import pytest
from made_up import PROOF, ROSTER, WRITTEN_PLAN

from kernelcourse.classroom.lms import SYSTEMS

MOODLE = """\
Identifier,Full name,Email address,Status,Group,Grade,Maximum Grade,Grade can be changed,\
Last modified (submission),Last modified (grade),Feedback comments
Participant 7,Student Ä,a@example.org,Submitted,Team A,,5.00,Yes,\
"Sunday, 3 January 2027, 9:00 AM",-,
Participant 12,Student C,c@example.org,Submitted,Team B,,5.00,Yes,\
"Monday, 11 January 2027, 9:00 AM",-,Old
"""
SPANISH = """\
Identificador;Nombre completo;Dirección de correo;Estado;Calificación;Calificación máxima;Cambio;\
Última modificación (entrega);Última modificación (calificación);Comentarios
Participante7;Student Ä;a@example.org;Enviado;;5,00;Sí;domingo, 3 de enero de 2027, 09:00;-;
Participante12;Student C;c@example.org;Enviado;;5,00;Sí;-;-;
"""


@dataclass
class Sample:
    system: str
    gradebook: str
    file: str
    """Handed in by the gradebook's first student, who has this id, and Ä in their name."""
    id: str
    column: str
    """Where the mark goes."""
    foreign_column: str
    """One that the upload must leave out."""


SAMPLES = [
    Sample("canvas", ROSTER, "studentä_101_9001_hw1.ipynb", "101", "Homework 1 (78)", "Quiz (77)"),
    Sample(
        "moodle",
        MOODLE,
        "Student Ä_7_assignsubmission_file/a.ipynb",
        "7",
        "Grade",
        "Feedback comments",
    ),
    Sample(
        "moodle",
        SPANISH,
        "Student Ä_7_assignsubmission_file_a.ipynb",
        "7",
        "Calificación",
        "Comentarios",
    ),
]


def test_every_system_has_a_sample():
    assert {sample.system for sample in SAMPLES} == set(SYSTEMS)


@pytest.mark.parametrize("name", SYSTEMS)
def test_no_system_is_certain_of_a_name_that_a_student_or_another_system_made(name):
    made_up = [
        "hw1",
        "hw1--final",
        "ada - hw 1",
        "ada_hw1_2",
        "hw_12_15_2026",
        "2027-01-15 ada (2)",
    ]
    paths = [f"in/101/{stem}.ipynb" for stem in made_up]
    paths += [f"in/{sample.file}" for sample in SAMPLES if sample.system != name]
    senders = {path: SYSTEMS[name].sender(path) for path in paths}
    assert [path for path, sender in senders.items() if sender and sender.is_certain] == []


@pytest.mark.parametrize("has_roster", [True, False])
@pytest.mark.parametrize("sample", SAMPLES, ids=lambda sample: sample.column)
def test_a_mark_reaches_its_student_and_the_upload_holds_no_more(course, sample, has_roster):
    (course.root / "g.csv").write_text(sample.gradebook, "utf-8")
    course.assign(WRITTEN_PLAN, *["--roster", "g.csv"] * has_roster)
    course.grade({sample.file: course.notebook()})
    course.mark(sample.id, PROOF, mark="4.5")
    assert "1 page of feedback" in course.run("export", "hw1", f"--{sample.system}", "g.csv")
    rows = [row for row in course.table("hw1/upload.csv") if "Points" not in str(row)]
    assert [row[sample.column] for row in rows] == ["4.5"] and "Ä" in str(rows[0])
    assert sample.foreign_column in sample.gradebook and sample.foreign_column not in rows[0]


@pytest.mark.parametrize("has_roster", [True, False])
def test_a_moodle_groups_number_is_never_a_participants(course, has_roster):
    (course.root / "g.csv").write_text(MOODLE, "utf-8")
    course.assign(WRITTEN_PLAN, *["--roster", "g.csv"] * has_roster)
    team, alone = "Team A_12_assignsubmission_file", "Student Ä_7_assignsubmission_file"
    printed = course.grade({f"{name}/hw1.ipynb": course.notebook() for name in (team, alone)})
    assert ("1 unmatched" in printed) == has_roster
    for name in ["7"] + ["12"] * (not has_roster):
        course.mark(name, PROOF, mark="3")
    course.run("export", "hw1", "--moodle", "g.csv")
    assert [row["Identifier"] for row in course.table("hw1/upload.csv")] == ["Participant 7"]


def test_moodles_numbers_differ_from_one_assignment_to_the_next(course):
    (course.root / "g.csv").write_text(MOODLE, "utf-8")
    course.assign(WRITTEN_PLAN, "--roster", "g.csv")
    course.grade({"a@example.org.ipynb": course.notebook()})
    course.mark("7", PROOF, mark="3")
    swapped = MOODLE.replace("t 7", "t 99").replace("t 12", "t 7")
    (course.root / "g.csv").write_text(swapped, "utf-8")
    course.run("export", "hw1", "--moodle", "g.csv")
    assert [row["Identifier"] for row in course.table("hw1/upload.csv")] == ["Participant 99"]


def test_on_moodle_the_worksheet_says_who_was_late_and_the_download_does_not(course):
    course.assign(WRITTEN_PLAN + "due: 2027-01-05")
    names = ["Student Ä_7", "Student C_12"]
    printed = course.grade({f"{n}_assignsubmission_file/a.ipynb": course.notebook() for n in names})
    assert "whether 2 submissions came in time" in printed
    assert [row["late"] for row in course.grades().values()] == ["", ""]
    (course.root / "g.csv").write_text(MOODLE, "utf-8")
    assert "download it afresh" in course.run("export", "hw1", "--moodle", "g.csv")
    assert "came in time" not in course.grade()
    assert [row["late"] for row in course.grades().values()] == ["", "late"]


def test_canvass_other_names_and_its_test_student(course):
    test_student = f'"Student, Test",999,,{"a1" * 20},One,,\n'
    (course.root / "gradebook.csv").write_text(ROSTER + test_student, "utf-8")
    course.assign(WRITTEN_PLAN, "--roster", "gradebook.csv")
    names = [
        "teamone_101_9001_hw1.ipynb",
        "LATE_anon_a1B2c_9002_hw1.ipynb",
        "studentc_LATE_103_link.html",
    ]
    printed = course.grade(dict.fromkeys(names, course.notebook()) | {names[2]: "<a>"})
    statuses = {name: row["status"] for name, row in course.grades().items()}
    assert statuses == {"101": "graded", "102": "missing", "103": "not graded"}
    assert "If that is a group" in printed and "1 unmatched" in printed
    course.grade(None, "--give", "LATE_anon_a1B2c_9002_hw1.ipynb=102")
    assert [row["late"] for row in course.grades().values()] == ["", "late", "late"]
