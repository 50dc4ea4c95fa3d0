"""Fetch Pyodide from npm and its NumPy from PyPI, to serve them with the book."""

import hashlib
import shutil
import subprocess
import sys
import tarfile
import zipfile
from collections.abc import Sequence
from pathlib import Path

VERSION = "314.0.8"
CDN = f"https://cdn.jsdelivr.net/pyodide/v{VERSION}/full/"
DOWNLOAD_BYTES = 17_950_000  # about what the worker fetches, for its progress bar
FILES = (
    "pyodide.mjs",
    "pyodide.asm.mjs",
    "pyodide.asm.wasm",
    "python_stdlib.zip",
    "pyodide-lock.json",
)
# The first NumPy with a wheel on PyPI for this Pyodide's platform.
NUMPY, PLATFORM, PYTHON = "2.6.0rc1", "pyemscripten_2026_0_wasm32", "3.14"
TARBALL, WHEEL = f"pyodide-{VERSION}.tgz", f"numpy-{NUMPY}-cp314-cp314-{PLATFORM}.whl"
SHA256 = {
    TARBALL: "9a52704e0ae5b07aaacb8e4fed9f1658e8024694a078695ea45ac79dee4cefcb",
    WHEEL: "e716de8a724cf127b8a0accf200d13cc1f985021dfa99894085ea60c16755da8",
}
TIMEOUT = 180  # seconds


class UnavailableError(Exception):
    """The message finishes a sentence that ends in "because"."""


def bundle(folder: Path, cache: Path) -> tuple[str, str]:
    """Put both in the folder, and return the names of Pyodide's folder and of NumPy's zip."""
    tarball = _fetch(cache / TARBALL, "npm", ["npm", "pack", f"pyodide@{VERSION}"])
    pip = [sys.executable, "-m", "pip", "download", "--no-deps", "--only-binary=:all:"]
    wanted = [f"--platform={PLATFORM}", f"--python-version={PYTHON}", f"numpy=={NUMPY}"]
    wheel = _fetch(cache / WHEEL, "pip", pip + wanted)

    home, numpy = f"pyodide-{VERSION}/", f"numpy-{NUMPY}.zip"
    (folder / home).mkdir(exist_ok=True)
    with tarfile.open(tarball) as package:
        for member in package:
            name = member.name.removeprefix("package/")
            if name in FILES and (file := package.extractfile(member)):
                (folder / home / name).write_bytes(file.read())
    with zipfile.ZipFile(wheel) as whole, zipfile.ZipFile(folder / numpy, "w") as lean:
        for entry in whole.infolist():
            is_for_developers = entry.filename.endswith((".pyi", ".a", ".h", ".pxd"))
            if not is_for_developers and "/tests/" not in entry.filename:
                lean.writestr(entry, whole.read(entry))
    return home, numpy


def precompile(folder: Path, home: str, archives: list[str], modules: Sequence[str]) -> None:
    script = Path(__file__).with_name("precompile.mjs")
    command = ["node", str(script), str(folder.resolve()), home, ",".join(archives), *modules]
    _run("node", command, folder, "could not run Pyodide")


def _fetch(path: Path, tool: str, command: list[str]) -> Path:
    if _has_checksum(path):
        return path
    path.parent.mkdir(parents=True, exist_ok=True)
    path.unlink(missing_ok=True)
    _run(tool, command, path.parent, f"could not fetch {path.name}")
    if not _has_checksum(path):
        raise UnavailableError(f"the {path.name} that {tool} fetched has the wrong checksum.")
    return path


def _run(tool: str, command: list[str], folder: Path, failure: str) -> None:
    if not (program := shutil.which(command[0])):
        raise UnavailableError(f"{tool} is not on PATH.")
    try:
        command = [program, *command[1:]]
        subprocess.run(command, cwd=folder, check=True, capture_output=True, timeout=TIMEOUT)
    except (subprocess.SubprocessError, OSError) as error:
        said = (getattr(error, "stderr", None) or b"").decode(errors="replace").strip()
        reason = said.splitlines()[0][:200] if said else error
        raise UnavailableError(f"{tool} {failure}: {reason}") from error


def _has_checksum(path: Path) -> bool:
    return path.exists() and hashlib.sha256(path.read_bytes()).hexdigest() == SHA256[path.name]
