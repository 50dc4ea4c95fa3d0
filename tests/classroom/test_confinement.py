"""A notebook is kept in. Every file, server and process that it tries is the test's own."""

import os
import signal
import socket
import subprocess
import sys
import threading
import time
import uuid

import psutil
import pytest
from made_up import CHOICE, marks

from kernelcourse.classroom.records.plan import Limits
from kernelcourse.classroom.running import confinement, shells, worker
from kernelcourse.classroom.running.confinement import PACKAGE, Confinement, Method

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="These try Linux's mechanism.")
ONE = f"title: T\nexercises: [{CHOICE}]\n"


@pytest.fixture
def shell(monkeypatch):
    monkeypatch.setenv("KC_TOKEN", "the instructor's")
    confined = shells.Launcher(Confinement(Method.SYSTEM), Limits(memory_mb=500), threading.Event())
    yield confined
    confined.close()
    assert not confined.folder.exists()


def error_of(shell, code):
    if not shell.is_alive:
        shell.start({"mine.txt": b"mine"})
    return shell.ask(60, "run", f"import os, socket, subprocess, sys, time\n{code}").error


def running(word):
    return [p for p in psutil.process_iter(["cmdline"]) if word in (p.info["cmdline"] or [])]


@pytest.mark.parametrize("abi", [1, 3, confinement.NEWEST_LANDLOCK])
def test_it_reaches_no_file_server_or_process_of_ours(shell, tmp_path, monkeypatch, abi):
    monkeypatch.setattr(confinement, "NEWEST_LANDLOCK", abi)
    (bait := tmp_path / "bait").write_text("bait")
    before, file = bait.stat(), repr(str(bait))
    with (
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
        socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as local,
        subprocess.Popen(["cat"], stdin=subprocess.PIPE) as other,
    ):
        udp.bind(("127.0.0.1", 0))
        local.bind(address := f"\0{uuid.uuid4()}")
        attempts = [
            f"open({file})",
            f"open({file}, 'w')",
            f"os.open({file}, os.O_TRUNC | os.O_ACCMODE)",
            f"os.truncate({file}, 0)",
            f"os.remove({file})",
            f"os.rename({file}, 'here')",
            f"os.link({file}, 'here')",
            f"os.symlink({file}, 'link'); open('link')",
            f"os.listdir({str(tmp_path)!r})",
            f"open({str(tmp_path / 'new')!r}, 'w')",
            f"subprocess.run(['cat', {file}], check=True)",
            f"open({str(next(PACKAGE.rglob('bank/*/*.md')))!r})",
            f"open({str(PACKAGE.parent / 'README.md')!r})",
            "import kernelcourse.exercises.catalogue",
            f"socket.create_connection({tcp.getsockname()})",
            f"socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', {udp.getsockname()})",
            f"socket.socketpair(type=socket.SOCK_DGRAM)[0].sendto(b'x', {address!r})",
            f"os.kill({other.pid}, 15)",
            f"os.pidfd_open({other.pid})",
            f"os.setpriority(os.PRIO_PROCESS, {other.pid}, 1)",
            f"import resource; resource.prlimit({other.pid}, resource.RLIMIT_CORE, (0, 0))",
            f"open('/proc/{other.pid}/environ')",
            "os.environ['KC_TOKEN']",
        ]
        assert [attempt for attempt in attempts if not error_of(shell, attempt)] == []
        error_of(shell, f"os.chmod({file}, 0)\nos.utime({file}, (0, 0))")
        assert other.poll() is None
    after = bait.stat()
    assert (after.st_mode, after.st_mtime, bait.read_text()) == (
        before.st_mode,
        before.st_mtime,
        "bait",
    )


def test_ordinary_work_is_not_hindered(shell):
    code = """
import shutil, tempfile, asyncio, concurrent.futures, multiprocessing, pathlib
import matplotlib.pyplot as plt, scipy.stats, sklearn.svm, sklearn.model_selection
shutil.copy2("mine.txt", "copy.txt")
pathlib.Path("copy.txt").touch()
assert open("copy.txt").read() == "mine" and tempfile.TemporaryFile().write(b"x")
plt.title("$x^2$"); plt.savefig("a.png"); plt.show()
assert subprocess.check_output([sys.executable, "-c", "import numpy; print(1)"]) == b"1\\n"
assert concurrent.futures.ThreadPoolExecutor().submit(abs, -1).result() == 1
asyncio.run(asyncio.sleep(0))
X, y = [[i] for i in range(10)], [0, 1] * 5
sklearn.model_selection.cross_val_score(sklearn.svm.SVC(), X, y, n_jobs=2)
files = !ls
assert "a.png" in files
"""
    assert error_of(shell, code) == ""


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("for i in range(3):\n    open(str(i), 'wb').write(bytes(10**6))", "wrote more than 2 MB"),
        (
            "import tempfile\nheld = [tempfile.TemporaryFile() for _ in 'abc']\n"
            "for file in held:\n    file.write(bytes(10**6))",
            "wrote more than 2 MB",
        ),
        ("for i in range(60):\n    os.mkdir(str(i))", "or 50 files"),
        ("for _ in range(6):\n    subprocess.Popen(['sleep', '60'])", "more than 5 processes"),
        (
            "child = 'import time; held = b\"x\" * 450_000_000; time.sleep(50)'\n"
            "subprocess.run([sys.executable, '-c', child], start_new_session=True)",
            "more than 500 MB",
        ),
    ],
    ids=["disk", "deleted files", "files", "processes", "a child's memory"],
)
def test_the_limits_cover_its_folder_and_its_children(shell, monkeypatch, code, words):
    for name, most in {"MOST_MB_ON_DISK": 2, "MOST_FILES": 50, "MOST_PROCESSES": 5}.items():
        monkeypatch.setattr(worker, name, most)
    assert words in error_of(shell, code)
    assert error_of(shell, "assert os.listdir() == ['mine.txt']") == ""


def test_nothing_outlives_it(shell):
    word = f"60.{uuid.uuid4().int % 10**9}"
    assert (
        error_of(shell, f"subprocess.run('setsid sleep {word} &', shell=True)\ntime.sleep(1)") == ""
    )
    assert running(word)
    shell.stop()
    assert not running(word)


@pytest.mark.parametrize("way", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_run_leaves_no_process_and_resumes(course, way):
    course.assign(ONE + "limits: {seconds_a_cell: 60}")
    word = f"60.{uuid.uuid4().int % 10**9}"
    (course.root / "in").mkdir()
    right = course.notebook().answer(CHOICE)
    (course.root / "in" / "a.ipynb").write_text(str(right))
    (course.root / "in" / "b.ipynb").write_text(str(right.add(f"!sleep {word}")))
    command = [sys.executable, "-m", "kernelcourse.cli", "grade", "hw1", "in", "--jobs", "1"]
    grader = psutil.Popen(
        command, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler)
    )
    while grader.poll() is None and not running(word):
        time.sleep(0.1)
    family = grader.children(recursive=True)
    grader.send_signal(way)
    assert grader.wait() == (130 if way == signal.SIGINT else -way)
    psutil.wait_procs(family, timeout=5)
    assert not [p for p in family if p.is_running() and p.status() != psutil.STATUS_ZOMBIE]

    course.grade(None, "--regrade", "a", "--discard", "b.ipynb")
    assert len(list((course.folder / "records" / "results").iterdir())) == 1
    assert course.grades()["a"]["auto"] == "2"


@pytest.mark.parametrize("fault", ["leaks", "absent"])
def test_without_proof_of_confinement_nothing_is_run(course, monkeypatch, fault):
    course.assign()
    if fault == "leaks":
        monkeypatch.setattr(Confinement, "on_linux", lambda *_: {})
    else:
        monkeypatch.setattr(shells, "FORKS", False)  # as on Windows
    sign = course.root / "it ran"
    notebook = course.notebook().solved().add(f"open({str(sign)!r}, 'w').close()", at=1)
    printed = course.grade({"a.ipynb": notebook}, code=1)
    assert all(way in printed for way in ("WSL", "Gradescope", "--unconfined"))
    assert not sign.exists()
    course.grade(None, "--unconfined")
    assert sign.exists() and marks(course.grades()["a"]) == ["2", "2", "3"]


def test_a_secret_among_pythons_own_files_is_hidden_and_its_neighbours_are_not(
    tmp_path, monkeypatch
):
    folder = tmp_path / "site-packages"
    for name in ("kernelcourse/bank.md", "hw1/seed", "library/code.py"):
        (folder / name).parent.mkdir(parents=True)
        (folder / name).touch()
    (folder / "shortcut").symlink_to(folder / "hw1")
    monkeypatch.syspath_prepend(folder)
    hiding = Confinement(Method.SYSTEM, (folder / "hw1",))
    shell = shells.Launcher(hiding, Limits(), threading.Event())
    try:
        paths = [*folder.glob("*/*")]
        readable = [
            path.name for path in paths if not error_of(shell, f"open({os.fspath(path)!r})")
        ]
    finally:
        shell.close()
    assert readable == ["code.py"] and len(paths) == 4
