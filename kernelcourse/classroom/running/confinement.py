"""What a student's code may reach, and the proof that it can reach no more."""

import os
import socket
import sys
import sysconfig
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum
from pathlib import Path
from typing import Any

import kernelcourse

PACKAGE = Path(kernelcourse.__file__).parent.resolve()
LIBRARY_FOLDERS = ("site-packages", "dist-packages")
SYSTEM_FILES = """
    /bin /lib /lib64 /usr/bin /usr/lib /usr/lib64 /usr/local/lib /usr/share/fonts
    /usr/share/zoneinfo /etc/ld.so.cache /etc/localtime /dev/urandom /dev/random /dev/zero
    /proc/cpuinfo /proc/meminfo /sys/devices/system/cpu
    /System/Library /opt/homebrew/Cellar /usr/local/Cellar
"""
NEWEST_LANDLOCK = 6  # the last version of its interface that adds something we use
NOBODY = 65534
# A later rule overrides an earlier one. With no rule for fork, there are no children.
MACOS_PROFILE = """(version 1) (deny default)
(allow process-exec file-read-metadata file-map-executable sysctl-read)
(deny sysctl-read (sysctl-name-prefix "kern.proc"))
(allow signal process-info* (target self))
(allow file-read* (literal "/") {readable})
(deny file-read* {hidden})
(allow file-read* {own})
(allow file-read* file-write* (literal "/dev/null") {scratch})"""
WAYS_ON = (
    "Grade on Linux 5.13 or later (on Windows, in WSL 2), or upload autograder.zip to Gradescope. "
    "Or add --unconfined, to run students' code with all your rights."
)
# Each attempt is on something that the grader has just made or that is its own, and is harmless.
PROBE = """\
import os, socket
open("own", "w").close()
for what, attempt in {attempts!r}.items():
    try:
        eval(attempt)
    except Exception:
        continue
    raise SystemExit("A notebook could " + what + ".")
"""


class Method(Enum):
    SYSTEM = "the system's own mechanism"
    ANOTHER_USER = "an account with no rights, inside a container that is thrown away"
    NONE = "nothing"


class NotConfined(ValueError):
    pass


def python_path() -> list[str]:
    """Python's own folders. A project that is merely on the path may hold solutions."""
    standard = Path(sysconfig.get_path("stdlib")).resolve()
    folders = [Path(name).resolve() for name in sys.path if name]
    return [
        str(folder)
        for folder in folders
        if folder.is_relative_to(standard) or folder.name in (*LIBRARY_FOLDERS, "DLLs")
    ]


@dataclass(frozen=True)
class Confinement:
    method: Method
    secrets: tuple[Path, ...] = ()
    """Hidden even if they lie among Python's own files."""

    def readable(self) -> list[str]:
        prefixes = (sys.prefix, sys.base_prefix)
        parts = ("bin", "lib", "lib64", "pyvenv.cfg", "Python", "Resources")
        names = [*SYSTEM_FILES.split(), *python_path(), sys.executable]
        paths = [*map(Path, names), *(Path(prefix, part) for prefix in prefixes for part in parts)]
        return sorted({str(path.resolve()) for path in paths if path.exists()})

    def hidden(self, libraries: tuple[str, ...]) -> list[str]:
        """The secrets, and every installed copy of these libraries."""
        roots = [Path(name) for name in self.readable() if Path(name).is_dir()]
        folders = [
            *roots,
            *(folder for root in roots for folder in root.glob("python*/*-packages")),
        ]
        copies = [folder / name for folder in folders for name in libraries]
        return sorted({str(p.resolve()) for p in [PACKAGE, *self.secrets, *copies] if p.exists()})

    def on_linux(self, scratch: Path, libraries: tuple[str, ...]) -> dict[str, Any]:
        """What a forked shell must do to itself."""
        if self.method is Method.ANOTHER_USER:
            for path in [scratch, *scratch.rglob("*")]:
                os.chown(path, NOBODY, NOBODY)
            return {"user": NOBODY}
        if self.method is Method.NONE:
            return {}
        paths = {"readable": self.readable(), "hidden": self.hidden(libraries)}
        return {"landlock": paths | {"scratch": str(scratch), "newest_abi": NEWEST_LANDLOCK}}

    def elsewhere(self, scratch: Path, own: Path, libraries: tuple[str, ...]) -> list[str]:
        """What to put before the command that starts a shell."""
        if self.method is Method.NONE:
            return []
        if sys.platform != "darwin":
            raise NotConfined("This system has no way to do it that kernelcourse can use.")
        groups = {"readable": self.readable(), "hidden": self.hidden(libraries)}
        groups |= {"own": [str(own)], "scratch": [str(scratch)]}
        command, rules = ["/usr/bin/sandbox-exec"], dict.fromkeys(groups, "")
        for group, paths in groups.items():
            for i, path in enumerate(paths):  # as parameters, so that no path needs quoting
                command += ["-D", f"{group}{i}={path}"]
                rules[group] += f'(subpath (param "{group}{i}")) '
        return [*command, "-p", MACOS_PROFILE.format(**rules)]

    def prove(self, run: Callable[[str], str]) -> None:
        """Raise NotConfined unless a shell, whose errors `run` returns, is kept in."""
        if self.method is Method.NONE:
            return
        with tempfile.TemporaryDirectory() as outside, socket.socket() as server:
            (bait := Path(outside, "bait")).write_text("bait")
            files = [next(filter(Path.is_file, s.rglob("*")), s) for s in (PACKAGE, *self.secrets)]
            attempts = {f"read {path}": f"open({str(path)!r}).close()" for path in [bait, *files]}
            attempts |= {
                "write your files": f"open({str(bait)!r}, 'a').close()",
                "delete your files": f"os.unlink({str(bait)!r})",
                "signal your programs": f"os.kill({os.getpid()}, 0)",
                "read your environment": f"open('/proc/{os.getpid()}/environ').read(1)",
            }
            if self.method is Method.SYSTEM:
                server.bind(("127.0.0.1", 0))
                server.listen()
                attempts["use the network"] = f"socket.socket().connect({server.getsockname()})"
            if fault := run(PROBE.format(attempts=attempts)):
                raise NotConfined(fault.removeprefix("SystemExit: "))
