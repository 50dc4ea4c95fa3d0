"""No student is guessed, and work that matches nobody can be given or discarded."""

import pytest
from made_up import PROOF, WRITTEN_PLAN

ROSTER = "ID,login\n12,ada\n15,bob\n101,15\n"


def owners(course, names):
    """Whose notebook each file became, or None."""
    course.grade({name: course.notebook().write(f"Work {i}.") for i, name in enumerate(names)})
    pages = {name: course.folder / "feedback" / f"{name}.html" for name in course.grades()}
    texts = {name: page.read_text("utf-8") for name, page in pages.items() if page.exists()}
    return [next((s for s in texts if f"Work {i}." in texts[s]), None) for i in range(len(names))]


@pytest.fixture
def enrolled(course):
    (course.root / "r.csv").write_text(ROSTER)
    course.assign(WRITTEN_PLAN, "--roster", "r.csv")
    return course


@pytest.mark.parametrize(
    ("name", "owner"),
    [
        ("bob/hw_12_15_2026.ipynb", "15"),
        ("bob/deep/draft_12_3_final.ipynb", "15"),
        ("ada/12.ipynb", "12"),
        ("somebody_12_9001_hw1.ipynb", "12"),
        ("hw_12_15_2026.ipynb", None),
        ("draft_12_3_final.ipynb", None),
        ("hw1_12_2026_final.ipynb", None),
        ("bob_12_9001_hw1.ipynb", None),
        ("bob/ada_12_9001_hw1.ipynb", None),
        ("bob/ada.ipynb", None),
        ("bob/hw/math_12_4567_hw.ipynb", None),
        ("15.ipynb", None),  # one student's id, and another's login
        ("stranger.ipynb", None),
    ],
)
def test_with_a_roster_a_doubtful_file_is_nobodys(enrolled, name, owner):
    assert owners(enrolled, [name]) == [owner]
    assert list(enrolled.grades()) == ["12", "15", "101"]
    assert ("Unmatched files" in enrolled.page("summary.html")) == (owner is None)


@pytest.mark.parametrize(
    "expected",
    [
        {"ada/hw_12_15_2026.ipynb": "ada", "bob/hw_12_15_2026.ipynb": "bob"},
        {"ada/final.ipynb": "ada", "bob/final.ipynb": "bob"},
        {"ada/bob.ipynb": "ada", "bob/hw1.ipynb": "bob"},
        {"ada/v_1_2_x.ipynb": "ada", "bob/v_1_2_x.ipynb": "bob"},
        {"ada_1_2_x.ipynb": "1", "bob_1_2_x.ipynb": "bob_1"},
        {"ada/work/hw1.ipynb": None, "bob/work/hw1.ipynb": None},
        {"ada/solution.ipynb": "ada"},
        {"x/a.ipynb": None, "x/b.ipynb": None, "y/a.ipynb": None, "y/b.ipynb": None},
    ],
)
def test_without_a_roster_two_students_are_never_merged(course, expected):
    course.assign(WRITTEN_PLAN)
    assert owners(course, list(expected)) == list(expected.values())


def test_equal_files_in_two_folders_are_two_submissions(enrolled):
    enrolled.grade({f"{name}/final.ipynb": enrolled.notebook() for name in ("ada", "bob")})
    assert [row["status"] for row in enrolled.grades().values()] == ["graded", "graded", "missing"]


def test_unmatched_work_is_given_or_discarded_once_and_for_all(enrolled):
    work = {
        "team/hw1.ipynb": enrolled.notebook(),
        "team/p.pdf": "%PDF",
        "x/notes.txt": "1",
        "y/notes.txt": "2",
    }
    assert "4 unmatched" in enrolled.grade(work)
    assert "could mean" in enrolled.grade(None, "--discard", "notes.txt", code=1)
    assert "No file or folder" in enrolled.grade(None, "--discard", "absent", code=1)
    assert "no student 'eve'" in enrolled.grade(None, "--give", "team=eve", code=1)
    printed = enrolled.grade(
        None, "--give", "team=ada,bob", "--discard", "x", "--discard", "y/notes.txt"
    )
    assert "2 graded, 1 missing." in printed and "Was given hw1.ipynb" in printed

    (enrolled.root / "submissions.zip").rename(enrolled.root / "again.zip")
    printed = enrolled.run("grade", "hw1", "again.zip")
    assert "0 new files" in printed and "unmatched" not in printed
    enrolled.grade(None, "--give", "team=101")
    assert [row["status"] for row in enrolled.grades().values()] == ["missing", "missing", "graded"]
    assert PROOF in enrolled.page("manual.csv")


def test_one_name_in_two_sources_is_two_files(enrolled):
    for day in ("mon", "tue"):
        (enrolled.root / day).mkdir()
        (enrolled.root / day / "final.ipynb").write_text(str(enrolled.notebook().write(day)))
    enrolled.run("grade", "hw1", "mon", "tue")
    assert "could mean" in enrolled.grade(None, "--give", "final.ipynb=ada", code=1)
    assert "1 unmatched" in enrolled.grade(None, "--give", "mon/final.ipynb=ada")


def test_work_and_marks_follow_a_student_through_changes_of_login_and_id(enrolled):
    enrolled.grade({"ada.ipynb": enrolled.notebook()})
    enrolled.mark("12", PROOF, mark="3")
    for name, login in [("12", "ada@u.edu"), ("T1", "ada@u.edu"), ("T2", "ada@u.edu")]:
        (enrolled.root / "r.csv").write_text(f"ID,login\n{name},{login}\n")
        enrolled.assign(None, "--roster", "r.csv")
        enrolled.grade()
        assert [(s, r["status"], r["total"]) for s, r in enrolled.grades().items()] == [
            (name, "graded", "3")
        ]


def test_a_roster_that_gives_an_id_to_someone_else_is_refused_once_there_is_work(enrolled):
    (enrolled.root / "r.csv").write_text("ID,login\n12,bob\n15,ada\n")
    enrolled.assign(None, "--roster", "r.csv")
    assert owners(enrolled, ["ada.ipynb"]) == ["15"]
    (enrolled.root / "r.csv").write_text(ROSTER)
    assert "The id 12 was bob's" in enrolled.assign(None, "--roster", "r.csv", code=1)
