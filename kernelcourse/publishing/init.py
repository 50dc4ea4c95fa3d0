"""Copy the course out of the package, into a folder that an instructor can change and build."""

from collections.abc import Iterator
from pathlib import Path

from kernelcourse.documents.book import BOOK
from kernelcourse.publishing.practice import write_if_missing, write_practice

PATTERNS = (
    "_config.yml",
    "_toc.yml",
    "assignments/*.yml",
    "book/*.ipynb",
    "book/*.md",
    "book/*.bib",
    "docs/*.md",
)
IGNORED = "_build/\nbook/exercises/\nbook/practice/\n.ipynb_checkpoints/\n"


def write_course(folder: Path) -> Iterator[tuple[Path, bool]]:
    """Write the files that are missing, and say of each whether it is new."""
    root = BOOK.parent
    sources = [path for pattern in PATTERNS for path in sorted(root.glob(pattern))]
    files = {path.relative_to(root): path.read_bytes() for path in sources}
    files[Path(".gitignore")] = IGNORED.encode()
    for place in {folder / name.parent for name in files} | {folder / "book" / "practice"}:
        if blocked := [p for p in (place, *place.parents) if p.exists() and not p.is_dir()]:
            raise ValueError(f"{blocked[0]} is a file, and the course needs a folder there.")
    for name, content in files.items():
        yield write_if_missing(folder / name, content)
    yield from write_practice(folder / "book" / "practice")
