"""Start shells for students' notebooks, each confined to a scratch folder of its own."""

import contextlib
import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import threading
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import matplotlib

from kernelcourse.browser.packing import zipped
from kernelcourse.classroom.records.plan import Limits
from kernelcourse.classroom.running.confinement import PACKAGE, Confinement, python_path
from kernelcourse.classroom.running.worker import MOST_MB_ON_DISK, SECONDS_TO_START, Worker

FORKS = sys.platform == "linux"
THREAD_COUNTS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")
MAIN = """\
import json, sys
sys.path[1:] = {path!r}
from kernelcourse.classroom.running.inside.start import main
main(json.loads(sys.argv[1]))
"""


@dataclass(frozen=True)
class Ending:
    """How a cell ended."""

    errors: tuple[str, ...] = ()
    was_stopped: bool = False
    """By a limit or a crash, so that it must not be run again."""
    content: dict[str, Any] = field(default_factory=dict)

    @property
    def error(self) -> str:
        return " ".join(self.errors[:3])


class Launcher:
    """It runs one shell at a time."""

    def __init__(
        self, confinement: Confinement, limits: Limits, cancelled: threading.Event
    ) -> None:
        self.confinement, self.limits, self.cancelled = confinement, limits, cancelled
        self.folder = Path(tempfile.mkdtemp(prefix="kc-")).resolve()
        self.folder.chmod(0o711)
        self.own = self.folder / "own"
        self._worker: Worker | None = None
        self._scratch: tempfile.TemporaryDirectory[str] | None = None
        self.own.mkdir()
        for fonts in Path(matplotlib.get_cachedir()).glob("fontlist-*.json"):
            shutil.copy(fonts, self.own)  # it takes seconds to make
        (self.own / "shell.zip").write_bytes(_program())
        if FORKS:
            self._control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
            with theirs:
                self._server = subprocess.Popen(
                    self._command({"control": theirs.fileno(), "folder": str(self.folder)}),
                    env=_environment(self.own),
                    cwd=self.own,
                    pass_fds=[theirs.fileno()],
                    start_new_session=True,
                    stdin=subprocess.DEVNULL,
                    stdout=subprocess.DEVNULL,
                    stderr=subprocess.DEVNULL,
                )

    @property
    def is_alive(self) -> bool:
        return bool(self._worker and self._worker.is_alive)

    def start(
        self, files: Mapping[str, bytes], without: tuple[str, ...] = ("kernelcourse",)
    ) -> None:
        """A new shell, with these files beside it, that cannot read these installed libraries."""
        self.stop()
        self._scratch = tempfile.TemporaryDirectory(dir=self.folder, ignore_cleanup_errors=True)
        scratch = Path(self._scratch.name)
        for folder in ("work", "home"):
            (scratch / folder).mkdir()
        for name, data in files.items():
            with contextlib.suppress(OSError):  # a name that this system does not allow
                (scratch / "work" / name).parent.mkdir(parents=True, exist_ok=True)
                (scratch / "work" / name).write_bytes(data)
        settings = {"scratch": str(scratch), "most_bytes": MOST_MB_ON_DISK * 10**6 + 1}
        if FORKS:
            self._worker = self._fork(settings | self.confinement.on_linux(scratch, without))
        else:
            for fonts in self.own.glob("fontlist-*.json"):
                shutil.copy(fonts, scratch / "home")
            command = self.confinement.elsewhere(scratch, self.own, without)
            options: dict[str, Any] = {"env": _environment(scratch / "home"), "cwd": scratch}
            limits = self.limits.memory_mb, self.cancelled
            self._worker = Worker.spawn(command + self._command(settings), *limits, **options)
        self._worker.scratch = scratch

    def ask(self, seconds: float, *request: Any) -> Ending:
        """Call a method of the `Shell`."""
        assert self._worker is not None
        self._signal("SIGCONT")
        reply = self._worker.ask((self.limits.output_mb * 1e6, *request), seconds)
        self._signal("SIGSTOP")  # nothing runs while nobody is watching its limits
        excess = reply.excess
        if reply.content.get("flooded"):
            excess = f"It printed more than {self.limits.output_mb:g} MB."
        if excess:
            return Ending((excess,), was_stopped=True)
        errors = reply.content.get("errors")
        errors = [str(error)[:300] for error in errors[:10]] if isinstance(errors, list) else []
        return Ending(tuple(errors), content=reply.content)

    def prove_confinement(self) -> None:
        def run(probe: str) -> str:
            self.start({})
            return self.ask(SECONDS_TO_START, "run", probe).error

        self.confinement.prove(run)
        self.stop()

    def stop(self) -> None:
        if self._worker:
            self._worker.stop()
        if self._scratch:
            with contextlib.suppress(RecursionError):  # then it goes with the whole folder
                self._scratch.cleanup()

    def close(self) -> None:
        self.stop()
        if FORKS:
            self._control.close()
            self._server.wait()
        shutil.rmtree(self.folder, ignore_errors=True)

    def _command(self, settings: dict[str, Any]) -> list[str]:
        return [sys.executable, "-I", str(self.own / "shell.zip"), json.dumps(settings)]

    def _signal(self, name: str) -> None:
        if FORKS and self._worker and self._worker.is_alive:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(self._worker.pid, getattr(signal, name))

    def _fork(self, settings: dict[str, Any]) -> Worker:
        (theirs_in, ours_out), (ours_in, theirs_out) = os.pipe(), os.pipe()
        requests, replies = os.fdopen(ours_out, "wb"), os.fdopen(ours_in, "rb")
        try:
            socket.send_fds(self._control, [json.dumps(settings).encode()], [theirs_in, theirs_out])
            pid = int(self._control.recv(32))
        except (OSError, ValueError):
            raise OSError("Python could not be started for the notebooks.") from None
        finally:
            os.close(theirs_in)
            os.close(theirs_out)

        def end() -> None:
            with contextlib.suppress(OSError):
                self._control.send(b".")
                self._control.recv(1)

        return Worker(pid, requests, replies, end, self.limits.memory_mb, self.cancelled)


def _program() -> bytes:
    """The shell's code, in packages that are otherwise empty."""
    paths = [*Path(__file__).resolve().with_name("inside").glob("*.py")]
    paths.append(PACKAGE / "exercises" / "running.py")
    names = {path.relative_to(PACKAGE.parent): path.read_bytes() for path in paths}
    empty = {f"{up.as_posix()}/__init__.py": b"" for name in names for up in name.parents[:-1]}
    members = empty | {name.as_posix(): code for name, code in names.items()}
    return zipped(members | {"__main__.py": MAIN.format(path=python_path()).encode()})


def _environment(home: Path) -> dict[str, str]:
    """None of the instructor's, but for the one without which Windows starts nothing."""
    folders = ("HOME", "USERPROFILE", "TMPDIR", "TEMP", "MPLCONFIGDIR", "IPYTHONDIR")
    return {
        **({"SYSTEMROOT": os.environ["SYSTEMROOT"]} if sys.platform == "win32" else {}),
        **dict.fromkeys(folders, str(home)),
        **dict.fromkeys(THREAD_COUNTS, "1"),
        "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.defpath]),
        "LANG": "C.UTF-8",
        "MPLBACKEND": "agg",
        "PIP_NO_INDEX": "1",  # a notebook that calls pip must not wait
    }
