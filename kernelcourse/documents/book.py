"""Where the book's sources are."""

import json
import re
from pathlib import Path

PACKAGE = Path(__file__).parents[1]
# A wheel carries the book inside the package. A checkout has it alongside.
BOOK = PACKAGE / "course" / "book" if (PACKAGE / "course").is_dir() else PACKAGE.parent / "book"


def chapter_number(page: str | Path) -> int | None:
    """It opens the file's name, so leaving a chapter out does not renumber the rest."""
    match = re.match(r"(\d\d)-", Path(page).name)
    return int(match[1]) if match else None


def chapters(book: Path = BOOK) -> dict[int, Path]:
    paths = sorted(book.glob("*.ipynb"))
    return {number: path for path in paths if (number := chapter_number(path)) is not None}


def prose_of(notebook: Path) -> list[str]:
    cells = json.loads(notebook.read_text(encoding="utf-8"))["cells"]
    return ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "markdown"]
