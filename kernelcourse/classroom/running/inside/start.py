"""Start students' shells. On Linux each is forked from one process that has loaded the libraries.

That process never sees a notebook, a seed or a solution, so a fork has nothing to find in memory.
"""

import contextlib
import importlib
import json
import os
import signal
import socket
import sys
import tempfile
from pathlib import Path
from typing import Any, NoReturn

import numpy as np

from kernelcourse.classroom.running.inside.pipes import serve
from kernelcourse.classroom.running.inside.shell import Shell


def main(settings: dict[str, Any]) -> None:
    if "control" in settings:
        _fork_on_request(socket.socket(fileno=settings["control"]), settings["folder"])
    else:
        _be_shell(Shell(), settings)


def _be_shell(shell: Shell, settings: dict[str, Any]) -> NoReturn:
    home = str(Path(settings["scratch"], "home"))
    os.environ.update(HOME=home, TMPDIR=home)
    tempfile.tempdir = None
    os.chdir(Path(settings["scratch"], "work"))
    np.random.seed()  # noqa: NPY002 (or every fork would draw the same numbers)
    for name in [name for name in sys.modules if name.partition(".")[0] == "kernelcourse"]:
        del sys.modules[name]  # the notebook must get the copy that it was handed
    sys.path[0] = ""
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_FSIZE, (settings["most_bytes"],) * 2)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    shell.take_over()
    serve(shell.answer)


def _fork_on_request(control: socket.socket, folder: str) -> None:
    """One shell at a time. It ends, with all its children, when the grader says so or dies."""
    import psutil

    from kernelcourse.classroom.running.inside import linux

    for name in ("scipy.optimize", "pyseccomp"):
        with contextlib.suppress(Exception):  # only to save time
            importlib.import_module(name)
    linux.adopt_orphans()
    shell = Shell()
    with contextlib.suppress(ConnectionError):
        while (request := socket.recv_fds(control, 1 << 20, 2))[0]:
            if not (child := os.fork()):
                control.close()
                _be_forked_shell(shell, json.loads(request[0]), request[1], linux)
            try:
                for pipe in request[1]:
                    os.close(pipe)
                control.send(str(child).encode())
                control.recv(1)
            finally:
                for kill in (os.killpg, os.kill):
                    with contextlib.suppress(ProcessLookupError):
                        kill(child, signal.SIGKILL)
                # Without Landlock and seccomp, a child can leave the group.
                while strays := psutil.Process().children():
                    for stray in strays:
                        stray.kill()
                        os.waitpid(stray.pid, 0)
            control.send(b".")
    os.execlp("rm", "rm", "-rf", folder)


def _be_forked_shell(shell: Shell, settings: Any, pipes: list[int], linux: Any) -> NoReturn:
    try:
        os.setsid()
        for stream, pipe in enumerate(pipes):
            os.dup2(pipe, stream)
            os.close(pipe)
        with contextlib.suppress(OSError):  # if memory runs out, Linux must end this and not us
            Path("/proc/self/oom_score_adj").write_text("1000")
        if "user" in settings:
            linux.become(settings["user"])
        if "landlock" in settings:
            linux.confine(**settings["landlock"])
        _be_shell(shell, settings)
    except Exception as error:
        os.write(1, json.dumps({"errors": [str(error)]}).encode() + b"\n")
    finally:
        os._exit(1)
