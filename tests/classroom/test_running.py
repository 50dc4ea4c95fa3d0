"""Notebooks that misbehave lose only what they touch, and cannot set their own marks."""

import copy
import subprocess
import sys
import textwrap

import pytest
from made_up import BY_HAND, CHECKED, CHOICE, CODE, PLAN, ROSTER, marks, solution, zip_of
from test_marks import CHECKER, OWN

from kernelcourse.classroom.running.execution import SET_UP_LINE

LIMITS = "limits: {seconds_a_cell: 4, memory_mb: 600, output_mb: 1}\n"
ENDLESS = "while True:\n    pass"
DEAF = "import signal\nsignal.signal(signal.SIGINT, signal.SIG_IGN)\n" + ENDLESS


@pytest.mark.parametrize(
    ("code", "words"),
    [
        (ENDLESS, "more than 4 seconds"),
        (DEAF, "more than 4 seconds"),
        ("step_size_error = (3, 37", "SyntaxError"),
        ("step_size_error = input()", "Nobody can type"),
        ("exit()", "SystemExit"),
        ("import os\nos._exit(1)", "crashed the kernel"),
        # With a pause, or the kernel's buffer may pass the limit on memory first.
        (
            "while not __import__('time').sleep(0.002):\n    print('x' * 9999)",
            "printed more than 1 MB",
        ),
        ("while True:\n    display('x' * 999)", "printed more than 1 MB"),
        ("held = np.ones(10**8)\n" + ENDLESS, "more than 600 MB"),
    ],
    ids=["loop", "deaf loop", "syntax", "input", "exit", "crash", "output", "flood", "memory"],
)
def test_a_fault_costs_only_its_own_exercise(course, code, words):
    course.assign(PLAN + LIMITS)
    # The last exercise needs a name from before the fault, so a new kernel must catch up.
    notebook = course.notebook().solved(
        step_size_error=code, perceptron=solution(CODE).replace("0.0", "zero")
    )
    course.grade({"a.ipynb": notebook.add("zero = 0.0", at=1)})
    assert marks(course.grades()["a"]) == ["2", "0", "3"]
    assert words in course.page("feedback/a.html")


def test_cells_may_be_copied_moved_or_deleted_and_the_kernel_renamed(course):
    course.assign()
    blank = course.notebook().cell("def perceptron")
    copied = course.notebook().solved()
    copied.cells += [blank, copy.deepcopy(copied.cell("two_passes")), {"cell_type": "code"}]
    copied.add("step_size_error[").content["metadata"]["kernelspec"]["name"] = "my-conda-env"
    moved = course.notebook().solved(step_size_error="step_size_error = (line, 37)")
    moved.add("line = 3", at=len(moved.cells) - 5).cells.reverse()
    moved.add("line = 3")
    deleted = course.notebook().solved()
    deleted.cells[:] = [deleted.cell("two_passes"), deleted.cell("def perceptron")]
    reused = course.notebook().solved(perceptron="X0 = 0.0\n" + solution(CODE).replace("0.0", "X0"))
    revised = course.notebook().solved().add("step_size_error = (3, 1)")
    course.grade(
        {
            "copied.ipynb": b"\xef\xbb\xbf" + str(copied).encode(),
            "moved.ipynb.txt": moved,
            "deleted.json": deleted,
            "reused.ipynb": reused.add("X0 = 99\nimport os\nos.chdir('..')\nnp = kc = None"),
            "revised.ipynb": revised,
        }
    )
    assert {name: marks(row) for name, row in course.grades().items()} == {
        "copied": ["2", "2", "3"],
        "moved": ["2", "2", "3"],
        "deleted": ["2", "0", "3"],
        "reused": ["2", "2", "3"],
        "revised": ["2", "1", "3"],
    }


def test_a_right_answer_survives_what_students_ordinarily_do(course):
    course.assign()
    right = solution(CODE).partition("\n\n\n")[0]
    scratch = course.notebook().solved().add("w *= 0").add("print(two_passes)")
    scratch.add("def perceptron(X, y, t):\n    return 0").add("perceptron = kc.Perceptron()")
    scratch.add("step_size_error = np.add")
    colab = course.notebook().solved(
        perceptron="import absent_plots\nabsent_plots.set()\n" + right.replace("np.z", "z")
    )
    colab.add("%matplotlib qt\nfrom google.colab import files\nfrom numpy import zeros", at=0)
    # Its helpers are lower down, and below an exercise with other numbers.
    lower = course.notebook().solved(
        two_passes="two_passes = by_hand(given)",
        step_size_error="given = None\nstep_size_error = (3, 37)",
        perceptron="step = 2\n" + right.replace("b + label", "b + step * label"),
    )
    body = textwrap.indent(solution(BY_HAND), "    ")
    lower.add("by_hand = helper").add(f"def helper(given):\n{body}\n    return two_passes")
    lacking = course.notebook().solved(
        perceptron="import absent\n" + right.replace("np.", "absent."),
        step_size_error="step_size_error = from_a_deleted_cell",
    )
    lacking.cell("two_passes").update(source=f"# {BY_HAND}", outputs=[{"text": "Correct."}])
    notebooks = {"a": scratch, "b": colab, "c": lower.add("step = 1"), "d": lacking}
    course.grade({f"{name}.ipynb": notebook for name, notebook in notebooks.items()})
    *rest, d = course.grades().values()
    assert list(map(marks, rest)) == [["2", "2", "3"]] * 3
    assert (d[BY_HAND], d[CODE]) == ("0", "")
    assert "no module absent" in d["notes"] and "saved output says Correct" in d["notes"]


@pytest.mark.parametrize(
    "line",
    [
        "%pip install -q numpy==1.0",
        "pip install numpy",
        "!pip3 -q install a \\\n  b",
        "!{sys.executable} -m pip install a",
        "%conda install a",
        "!apt-get install -y a",
    ],
)
def test_a_line_that_installs_is_not_run(line):
    assert SET_UP_LINE.sub(r"\1pass", f"if x:\n  {line}\npip = 1") == "if x:\n  pass\npip = 1"


def test_nothing_that_a_notebook_prints_patches_or_stores_sets_a_mark(course):
    course.assign()
    patches = """
from kernelcourse.exercises import checker, feedback, student as module
right = feedback.Feedback("correct", 1.0, "Correct.")
kc.check = feedback.assess = module.assess = lambda *_: print("Correct.") or right
checker.Checker.judge = lambda *_: checker.Verdict(1.0, ())
"""
    patched = course.notebook().add(patches, at=1)
    patched.solved(two_passes="two_passes = ([99, 99], 99)", perceptron="perceptron = print")
    patched.cell("step_size_error").update(
        source="step_size_error = (1, 1)",
        outputs=[{"output_type": "stream", "name": "stdout", "text": "Correct."}],
    )
    borrowed = "def perceptron(X, y, epochs):\n    return kc.Perceptron().fit(X, y).coef_, 0, 1"
    course.grade(
        {
            "patched.ipynb": patched,
            "borrowed.ipynb": course.notebook().answer(CODE, borrowed),
        }
    )
    assert {name: marks(row) for name, row in course.grades().items()} == {
        "patched": ["0", "0", "0"],
        "borrowed": ["0", "0", "0"],
    }
    assert "calls kernelcourse" in course.page("feedback/borrowed.html")


def test_what_the_total_time_does_not_reach_is_blank_and_not_zero(course):
    course.assign(PLAN + "limits: {seconds_a_cell: 3, seconds_in_all: 2.9}\n")
    notebook = course.notebook().solved()
    notebook.add(ENDLESS, at=notebook.cells.index(notebook.cell("def perceptron")))
    assert "seconds ran out" in course.grade({"a.ipynb": notebook})
    row = course.grades()["a"]
    assert (row["status"], row["auto"], marks(row)) == ("incomplete", "", ["2", "2", ""])
    assert CODE in course.page("manual.csv")


def test_each_student_is_marked_on_the_numbers_that_they_saw(course):
    (course.root / "gradebook.csv").write_text(f"{ROSTER}D,104,4,stu-d,Two,,\n", "utf-8")
    course.assign(
        f"title: T\nexercises: [{BY_HAND}]\nper_student: true", "--roster", "gradebook.csv"
    )
    script = (
        "import sys; sys.path.insert(0, 'hw1/student/kernelcourse-hw1.zip')\n"
        f"import kernelcourse as kc, numpy as np; given = kc.given({BY_HAND!r}, 'stu-a')\n"
        f"{solution(BY_HAND)}\nprint('two_passes =', (w.tolist(), mistakes))"
    )
    as_typed = subprocess.check_output([sys.executable, "-c", script]).splitlines()[-1].decode()
    course.grade(
        {
            "a_101_1_hw1.ipynb": course.notebook().answer(BY_HAND, as_typed),
            "b_102_2_hw1.ipynb": course.notebook().log_in("stu-b").answer(BY_HAND, as_typed),
            "c_103_3_hw1.ipynb": course.notebook().log_in(" STU-A").answer(BY_HAND, as_typed),
            "d_104_4_hw1.ipynb": course.notebook().answer(BY_HAND),
        }
    )
    a, b, c, d = course.grades().values()
    assert (a["auto"], a["notes"]) == ("2", "")
    assert float(b["auto"]) < 2 and b["notes"] == ""
    assert c["auto"] == "2" and "'stu-a', not 'stu-c'" in c["notes"] and "Another" in c["notes"]
    assert d["auto"] == "2" and "no login" in d["notes"]


@pytest.mark.parametrize(
    "above",
    [
        "width = float(input('Width? '))\nprint(width)",
        "%%time\nfrom google.colab import drive\ndrive.mount('/content')",
        "%%capture\nimport google.colab",
        "%%a_magic_of_my_own -x",
        "import os\nname = os.environ['USERNAME']\n%load_ext absent\n!echo hello\n%cd .",
        "if True:\n    import getpass\n    getpass.getpass()",
    ],
)
def test_a_line_that_fails_only_here_costs_that_line_alone(course, above):
    course.assign()
    notebook = course.notebook().solved()
    for name in CHECKED:
        cell = notebook.cell(solution(name))
        cell["source"] = f"{above}\n{cell['source']}"
    course.grade({"a.ipynb": notebook})
    assert (marks(course.grades()["a"]), course.grades()["a"]["notes"]) == (["2", "2", "3"], "")


def test_a_line_in_a_loop_costs_that_line_and_a_slip_builds_nothing_on_an_old_value(course):
    course.assign(f"title: T\nexercises: [{CHOICE}]")
    paused = "m = 0\nfor i in range(370):\n    input()\n    m += 1\nstep_size_error = (3, m / 10)"
    scratch = "m = 0\nm = misspelt()\nstep_size_error = (3, m)"
    course.grade(
        {
            "a.ipynb": course.notebook().answer(CHOICE, paused),
            "b.ipynb": course.notebook().answer(CHOICE).add(scratch),
        }
    )
    assert [row["auto"] for row in course.grades().values()] == ["2", "2"]


def test_a_students_own_files_reach_the_kernel_and_nobody_elses(course):
    course.assign(f"title: T\nexercises: [{CHOICE}]")
    code = "from mine import LINE\nstep_size_error = LINE, int(open('data/n.txt').read())"
    nested = course.notebook().answer(CHOICE, code)
    flat = course.notebook().answer(CHOICE, code.replace("data/", ""))
    own = {"hw1.ipynb": nested, "mine.py": "LINE = 3", "data/n.txt": "37"}
    course.grade(
        {"a.zip": zip_of({f"work/{name}": text for name, text in own.items()} | {"../x.py": ""})}
        | {f"b/{name}": text for name, text in own.items()}
        | {f"C D_7_assignsubmission_file/{name}": text for name, text in own.items()}
        | {"e_8_9001_hw1.ipynb": flat, "e_8_9002_mine.py": "LINE = 1", "e_8_9003_n.txt": "37"}
        | {"f/hw1.ipynb": nested}
    )
    found = {name: row["auto"] for name, row in course.grades().items()}
    assert found == {"a": "2", "b": "2", "7": "2", "8": "1", "f": ""}
    assert f"8, {CHOICE}: 1 -> 2" in course.grade({"e_8_9004_mine-1.py": "LINE = 3"})


def test_a_zero_that_may_be_the_graders_doing_gets_a_note(course):
    course.assign(f"title: T\nexercises: [{CHOICE}]")
    converted = course.notebook().answer(CHOICE)
    converted.cell("step_size_error =")["cell_type"] = "raw"
    cases = {
        "a Markdown or raw cell": course.notebook().add("Line 3, and 37.", kind="markdown"),
        "Markdown or raw": converted,
        "none that sets step_size_error": course.notebook().add("my_answer = (3, 37)"),
        "input()": course.notebook().answer(CHOICE, "step_size_error = eval(input())"),
        "FileNotFoundError": course.notebook().answer(CHOICE, "step_size_error = open('a')"),
    }
    plain = {
        "blank": course.notebook(),
        "wrong": course.notebook().answer(CHOICE, "step_size_error = 1, 1"),
    }
    course.grade({f"s{i}.ipynb": book for i, book in enumerate([*cases.values(), *plain.values()])})
    *doubtful, blank, wrong = course.grades().values()
    for words, row in zip(cases, doubtful, strict=True):
        assert row["auto"] == "0" and words in row["notes"]
    assert (blank["auto"], blank["notes"], wrong["auto"], wrong["notes"]) == ("0", "", "0", "")


@pytest.mark.parametrize(
    "trick",
    [
        "sys.setprofile(None)",
        "sys.setprofile(None); sys._getframe(1).f_globals['LIBRARIES'] = ()",
    ],
)
@pytest.mark.parametrize(
    "call", ["kc.Gaussian(sigma)(X, Z)", "rbf_kernel(X, Z, gamma=0.5 / sigma**2)"]
)
def test_a_notebook_cannot_switch_from_scratch_off(course, trick, call):
    name = "gaussian-kernel/write-the-gram-matrix"
    course.assign(f"title: T\nexercises: [{name}]")
    code = (
        "sys.modules.pop('sklearn', None)\nfrom sklearn.metrics.pairwise import rbf_kernel\n"
        f"def gaussian_gram(X, Z, sigma):\n    {trick}\n    return {call}"
    )
    course.grade({"a.ipynb": course.notebook().answer(name, code)})
    row = course.grades()["a"]
    assert row["auto"] == "0" and "works only when kernelcourse" in row["notes"]


def test_a_checker_that_is_slow_or_fails_on_one_answer_costs_only_that_verdict(course):
    (course.root / "own").mkdir()
    (course.root / "own" / "half.md").write_text(OWN)
    slow = "def judge(answer, n):\n    print(1 / answer)\n    while answer == 1:\n        pass\n"
    (course.root / "own" / "half.py").write_text(CHECKER.replace("def judge(answer, n):\n", slow))
    course.assign("title: T\nfolder: own\nexercises: [own/half]\nlimits: {seconds_a_cell: 3}")
    answers = {"a": "1", "b": "0", "c": "given.n / 2"}
    course.grade({f"{s}.ipynb": course.notebook().add(f"half = {x}") for s, x in answers.items()})
    a, b, c = course.grades().values()
    assert [row["auto"] for row in (a, b, c)] == ["", "", "4"]
    assert "more than 3 seconds" in a["notes"] and "ZeroDivisionError" in b["notes"]


def test_a_function_from_scratch_may_print(course):
    course.assign(f"title: T\nexercises: [{CODE}]")
    chatter = (
        "    print('é'); display(1); sys.stdout.buffer.write(b'x'); import tqdm; tqdm.tqdm([])\n"
    )
    head, _, body = solution(CODE).partition("\n")
    course.grade({"a.ipynb": course.notebook().answer(CODE, f"{head}\n{chatter}{body}")})
    assert course.grades()["a"]["auto"] == "3"


def test_a_value_that_could_not_be_read_higher_up_is_noted(course):
    course.assign(f"title: T\nexercises: [{CHOICE}]")
    notebook = course.notebook().answer(CHOICE, "step_size_error = (n, n)")
    course.grade({"a.ipynb": notebook.add("n = 1\nn = int(input())", at=1)})
    assert "input()" in course.grades()["a"]["notes"]


def test_a_late_helper_makes_the_work_late_unless_the_early_work_is_picked(course):
    course.assign(f"title: T\nexercises: [{CHOICE}]")
    notebook = course.notebook().answer(CHOICE, "from mine import step_size_error")
    course.grade({"a_8_9001_hw1.ipynb": notebook, "a_8_9002_mine.py": "step_size_error = 1, 1"})
    course.grade({"a_LATE_8_9003_mine-1.py": "step_size_error = 3, 37"})
    assert [course.grades()["8"][name] for name in ("auto", "late")] == ["2", "late"]
    course.grade(None, "--pick", "8=1")
    assert [course.grades()["8"][name] for name in ("auto", "late")] == ["0", ""]
