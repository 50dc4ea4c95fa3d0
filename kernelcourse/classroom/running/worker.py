"""Another process that answers requests, and is watched while it does."""

import contextlib
import json
import os
import pickle
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Any

import psutil

from kernelcourse.validation.wording import quantity

POLL = 0.05  # seconds between looks at the limits
SECONDS_TO_START = 120
GRACE = 2.0  # seconds for an interrupted cell to stop
MOST_REPLY_BYTES = 20_000_000
MOST_PROCESSES, MOST_THREADS = 32, 256
MOST_FILES, MOST_MB_ON_DISK = 5000, 200


class Cancelled(BaseException):
    """The instructor has stopped the run."""


@dataclass(frozen=True)
class Reply:
    content: dict[str, Any] = field(default_factory=dict)
    """From a student's process, so none of it is taken on trust."""
    excess: str = ""
    """The limit that it passed, or the crash."""


@dataclass
class Worker:
    pid: int
    requests: IO[bytes]
    replies: IO[bytes]
    end: Callable[[], object]
    """Kills it and its children, and waits for that."""
    memory_mb: float
    cancelled: threading.Event
    scratch: Path | None = None
    is_alive: bool = True
    _exchange: threading.Thread | None = None

    @classmethod
    def spawn(
        cls, command: list[str], memory_mb: float, cancelled: threading.Event, **options: Any
    ) -> "Worker":
        pipe, nowhere = subprocess.PIPE, subprocess.DEVNULL
        process = subprocess.Popen(
            command, stdin=pipe, stdout=pipe, stderr=nowhere, start_new_session=True, **options
        )
        assert process.stdin and process.stdout

        def end() -> None:
            for member in _family(process.pid):
                with contextlib.suppress(psutil.Error):
                    member.kill()
            process.wait()

        return cls(process.pid, process.stdin, process.stdout, end, memory_mb, cancelled)

    def ask(self, request: tuple[Any, ...], seconds: float) -> Reply:
        """If it has to be killed, or crashes, it is no longer alive."""
        lines: list[bytes] = []

        def exchange() -> None:
            with contextlib.suppress(OSError, ValueError):
                self.requests.write(pickle.dumps(request))
                self.requests.flush()
            with contextlib.suppress(OSError, ValueError):
                lines.append(self.replies.readline(MOST_REPLY_BYTES))

        self._exchange = threading.Thread(target=exchange, daemon=True)
        self._exchange.start()
        deadline, overtime = time.monotonic() + seconds, ""
        while True:
            self._exchange.join(POLL)
            if self.cancelled.is_set():
                raise Cancelled
            if excess := self._excess():
                break
            if not self._exchange.is_alive():
                with contextlib.suppress(ValueError, RecursionError):
                    if isinstance(content := json.loads(b"".join(lines)), dict):
                        return Reply(content, overtime)
                break
            if time.monotonic() > deadline:
                if overtime:
                    break
                overtime, deadline = f"It ran for more than {quantity(seconds, 'second')}.", 0
                if sys.platform != "win32":
                    with contextlib.suppress(ProcessLookupError):
                        os.kill(self.pid, signal.SIGINT)
                    deadline = time.monotonic() + GRACE
        self.stop()
        return Reply(excess=excess or overtime or "It crashed the kernel.")

    def stop(self) -> None:
        if self.is_alive:
            self.is_alive = False
            self.end()
            if exchange := self._exchange:
                exchange.join(GRACE)
            if not (exchange and exchange.is_alive()):  # or closing would wait for it
                for pipe in (self.requests, self.replies):
                    with contextlib.suppress(OSError):
                        pipe.close()

    def _excess(self) -> str:
        family, memory, threads = _family(self.pid), 0, 0
        if len(family) > MOST_PROCESSES:
            return f"It started more than {MOST_PROCESSES} processes."
        for member in family:
            with contextlib.suppress(psutil.Error):
                memory += member.memory_info().rss
                threads += member.num_threads()
        if memory > self.memory_mb * 1e6:
            return f"It used more than {self.memory_mb:g} MB of memory."
        if threads > MOST_THREADS:
            return f"It started more than {MOST_THREADS} threads."
        if self.scratch and _is_full(self.scratch, family):
            return f"It wrote more than {MOST_MB_ON_DISK} MB or {MOST_FILES:,} files."
        return ""


def _family(leader: int) -> list[psutil.Process]:
    """A worker and its children, even those whose parents have gone."""
    found = []
    if sys.platform == "win32":
        with contextlib.suppress(psutil.Error):
            found = [psutil.Process(leader), *psutil.Process(leader).children(recursive=True)]
    else:
        for pid in psutil.pids():
            with contextlib.suppress(OSError, psutil.Error):
                if os.getpgid(pid) == leader:
                    found.append(psutil.Process(pid))
    return [member for member in found if not _has_ended(member)]


def _has_ended(process: psutil.Process) -> bool:
    with contextlib.suppress(psutil.Error):  # its first thread may end before the others
        return process.status() == psutil.STATUS_ZOMBIE and process.num_threads() <= 1
    return True


def _is_full(scratch: Path, family: list[psutil.Process]) -> bool:
    sizes, waiting = {}, [str(scratch)]
    for member in family:  # a file that is deleted and still open takes room too
        with contextlib.suppress(OSError):
            for link in Path(f"/proc/{member.pid}/fd").iterdir():
                if not (facts := link.stat()).st_nlink:
                    sizes[str(facts.st_ino)] = facts.st_size
    while waiting and len(sizes) <= MOST_FILES:
        try:
            with os.scandir(waiting.pop()) as entries:
                for entry in entries:
                    sizes[entry.path] = entry.stat(follow_symlinks=False).st_size
                    waiting += [entry.path] if entry.is_dir(follow_symlinks=False) else []
        except (FileNotFoundError, NotADirectoryError):
            pass
        except OSError:  # a folder that cannot be measured may hold anything
            return True
    return len(sizes) > MOST_FILES or sum(sizes.values()) > MOST_MB_ON_DISK * 1e6
