"""Confine this process and its children for good, with Landlock and seccomp. It needs no root.

Landlock decides which files may be opened. Seccomp allows only the system calls listed here, which
shuts off the network, other processes, and the changes to files that Landlock does not cover.
"""

import contextlib
import ctypes
import errno
import os
import socket
import struct
from collections.abc import Iterator
from pathlib import Path
from typing import Any

CREATE_RULESET, ADD_RULE, RESTRICT_SELF = 444, 445, 446  # the same on every processor
EXECUTE, WRITE_FILE, READ_FILE, READ_DIR, TRUNCATE = 1, 2, 4, 8, 1 << 14
DEVICES_AND_SOCKETS = 1 << 6 | 1 << 9 | 1 << 11
SCOPE_SIGNAL = 2
SET_NO_NEW_PRIVS, SET_CHILD_SUBREAPER, SET_NAME, GET_NAME = 38, 36, 15, 16
NEW_NAMESPACES = 0x7E020000

ALLOWED = """
    read write readv writev pread64 pwrite64 lseek close close_range dup dup2 dup3 pipe pipe2
    sendfile fsync fdatasync ftruncate flock fadvise64 getdents getdents64 getcwd chdir fchdir umask
    stat lstat fstat newfstatat statx statfs fstatfs access faccessat faccessat2 readlink readlinkat
    mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2 symlink symlinkat link linkat
    brk mmap munmap mremap mprotect madvise msync mbind get_mempolicy membarrier
    poll ppoll select pselect6 epoll_create1 epoll_ctl epoll_wait epoll_pwait eventfd2
    recvfrom sendto getsockname getsockopt shutdown
    rt_sigaction rt_sigprocmask rt_sigreturn rt_sigsuspend rt_sigpending rt_sigtimedwait
    sigaltstack restart_syscall pause alarm setitimer getitimer
    time times gettimeofday clock_gettime clock_getres nanosleep clock_nanosleep
    futex rseq set_robust_list set_tid_address arch_prctl sched_yield sched_getaffinity getcpu
    fork vfork execve wait4 waitid exit exit_group
    getpid gettid getppid getpgrp getuid geteuid getgid getegid getresuid getresgid getgroups
    getrlimit getrusage getrandom uname sysinfo
"""
# These succeed and do nothing: a copy of a file still works, and no child leaves the group.
IGNORED = "chmod fchmod fchmodat utime utimes utimensat setsid setpgid"
REFUSED = "socket connect bind ptrace chown fchown fchownat lchown"

libc = ctypes.CDLL(None, use_errno=True)


def _call(function: Any, *arguments: int | bytes | None) -> int:
    result: int = function(*(ctypes.c_long(a) if isinstance(a, int) else a for a in arguments))
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return result


def adopt_orphans() -> None:
    _call(libc.prctl, SET_CHILD_SUBREAPER, 1, 0, 0, 0)


def become(user: int) -> None:
    os.setgroups([])
    os.setgid(user)
    os.setuid(user)
    _call(libc.prctl, SET_NO_NEW_PRIVS, 1, 0, 0, 0)


def confine(readable: list[str], hidden: list[str], scratch: str, newest_abi: int) -> None:
    try:
        abi = min(newest_abi, _call(libc.syscall, CREATE_RULESET, None, 0, 1))
    except OSError as error:
        raise OSError(f"This Linux does not offer Landlock ({error.strerror}).") from None
    calls = _system_calls(abi)  # first, since loading its library needs other files
    _call(libc.prctl, SET_NO_NEW_PRIVS, 1, 0, 0, 0)
    _call(libc.capset, struct.pack("Ii", 0x20080522, 0), bytes(24))  # root keeps no privilege

    everything = (1 << min(12 + abi, 15)) - 1
    handled = struct.pack("QQQ", everything, 0, SCOPE_SIGNAL if abi >= 6 else 0)
    ruleset = _call(libc.syscall, CREATE_RULESET, handled, len(handled), 0)
    secrets = [Path(name) for name in hidden]
    rules = [rule for name in readable for rule in _around(Path(name), secrets)]
    rules += [(Path(scratch), everything & ~DEVICES_AND_SOCKETS)]
    rules += [(Path(os.devnull), everything & (READ_FILE | WRITE_FILE | TRUNCATE))]
    for path, rights in rules:
        with contextlib.suppress(FileNotFoundError, PermissionError):
            place = os.open(path, os.O_PATH)
            _call(libc.syscall, ADD_RULE, ruleset, 1, struct.pack("=Qi", rights, place), 0)
            os.close(place)
    _call(libc.syscall, RESTRICT_SELF, ruleset, 0)
    os.close(ruleset)
    calls.load()


def _around(path: Path, secrets: list[Path]) -> Iterator[tuple[Path, int]]:
    """Landlock can only allow, so a folder that holds a secret is allowed piece by piece."""
    path = path.resolve() if path.is_symlink() else path
    name = f"{path}/"
    if any(name.startswith(f"{secret}/") for secret in secrets):
        return
    if any(str(secret).startswith(name) for secret in secrets):
        yield path, READ_DIR
        for child in path.iterdir():
            if not (child.is_symlink() and path.is_relative_to(child.resolve())):
                yield from _around(child, secrets)
    else:
        yield path, EXECUTE | READ_FILE | (READ_DIR if path.is_dir() else 0)


def _system_calls(abi: int) -> Any:
    import fcntl
    import termios

    from pyseccomp import ALLOW, EQ, ERRNO, MASKED_EQ, Arg, SyscallFilter

    # "No such call" makes the C library fall back on an older one.
    calls = SyscallFilter(ERRNO(errno.ENOSYS))

    def rule(action: int, names: str, *conditions: Any) -> None:
        for name in names.split():
            with contextlib.suppress(OSError):  # this processor has no such call
                calls.add_rule(action, name, *conditions)

    rule(ALLOW, ALLOWED)
    rule(ERRNO(0), IGNORED)
    rule(ERRNO(errno.EACCES), REFUSED)
    rule(ERRNO(errno.ENOTSUP), "listxattr llistxattr flistxattr")  # which a copy asks for
    rule(ALLOW, "clone", Arg(0, MASKED_EQ, NEW_NAMESPACES, 0))
    rule(ALLOW, "prlimit64", Arg(0, EQ, 0))
    # A stream, since a datagram could be addressed to any socket.
    is_stream = Arg(1, MASKED_EQ, 0xF, socket.SOCK_STREAM)
    rule(ALLOW, "socketpair", Arg(0, EQ, socket.AF_UNIX), is_stream)
    for option in (SET_NAME, GET_NAME):
        rule(ALLOW, "prctl", Arg(0, EQ, option))
    for name in ("F_DUPFD", "F_DUPFD_CLOEXEC", "F_GETFD", "F_SETFD", "F_GETFL", "F_SETFL"):
        rule(ALLOW, "fcntl", Arg(1, EQ, getattr(fcntl, name)))
    for name in ("TCGETS", "TIOCGWINSZ", "FIONBIO", "FIONREAD", "FIOCLEX", "FIONCLEX"):
        rule(ALLOW, "ioctl", Arg(1, EQ, getattr(termios, name)))
    # Early versions of Landlock overlook signals, and a file that is emptied as it is opened.
    rule(ALLOW, "kill tgkill", *([] if abi >= 6 else [Arg(0, EQ, os.getpid())]))
    for name, flags in (("open", 1), ("openat", 2)):
        rule(ALLOW, name, Arg(flags, MASKED_EQ, os.O_TRUNC, 0))
        for mode in (os.O_WRONLY, os.O_RDWR):
            rule(ALLOW, name, Arg(flags, MASKED_EQ, os.O_TRUNC | os.O_ACCMODE, os.O_TRUNC | mode))
    return calls
