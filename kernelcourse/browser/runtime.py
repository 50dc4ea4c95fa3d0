"""Write what static/worker.js loads: Pyodide, NumPy, the package, and the list of them."""

import hashlib
import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from kernelcourse.browser import packing, pyodide

NOT_IN_THE_PAGE = (*packing.NOT_FOR_STUDENTS, "datasets/data/", "figures/", "playgrounds/static/")


def write_runtime(folder: Path, cache: Path, modules: Sequence[str] = ()) -> str:
    """Compile `modules` ahead, and return a sentence on where Python will come from."""
    package = packing.zipped(packing.package_members(NOT_IN_THE_PAGE))
    name = f"kernelcourse-{hashlib.sha256(package).hexdigest()[:8]}.zip"  # never stale in a cache
    (folder / name).write_bytes(package)
    runtime: dict[str, Any] = {"archives": [name], "bytes": pyodide.DOWNLOAD_BYTES}
    try:
        runtime["pyodide"], numpy = pyodide.bundle(folder, cache)
        runtime["archives"].append(numpy)
        report = "The pages' Python is bundled in the site."
        try:
            pyodide.precompile(folder, runtime["pyodide"], runtime["archives"], modules)
        except pyodide.UnavailableError as error:
            report += f" It will be slower to start, because {error}"
    except pyodide.UnavailableError as error:
        runtime |= {"pyodide": pyodide.CDN, "packages": ["numpy"]}
        report = f"The pages will load Python from {pyodide.CDN}, because {error}"
    (folder / "runtime.json").write_text(json.dumps(runtime), encoding="utf-8")
    return report
