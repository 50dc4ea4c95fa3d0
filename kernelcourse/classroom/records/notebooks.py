"""Read a submitted notebook, however it has been treated."""

import json
import re
import warnings
from dataclasses import dataclass
from typing import Any

from kernelcourse.exercises.source import Exercise

TAG = "kernelcourse_answer"  # in a cell's metadata: the exercise that it answers
PICTURE_TYPES = ("image/png", "image/jpeg", "image/gif", "image/webp")
MOST_PRINTED = 3000


class Unreadable(Exception):
    """Why a file cannot be graded."""


@dataclass(frozen=True)
class Cell:
    is_code: bool
    source: str
    tag: str = ""
    pictures: tuple[tuple[str, str], ...] = ()
    """The name and data address of each attachment, or of each picture that the cell drew."""
    printed: str = ""
    is_raw: bool = False


def read_cells(data: bytes, exercises: list[Exercise]) -> list[Cell]:
    """Nothing is validated: a copied cell has a repeated id, and is still the student's work."""
    if data.startswith(b"%PDF"):
        raise Unreadable("It is a PDF, though it is named as a notebook.")
    try:
        with warnings.catch_warnings(action="ignore"):
            content = json.loads(data)
            if "cells" not in content:
                import nbformat  # slow to load, and needed only for its old formats

                content = nbformat.reads(json.dumps(content), as_version=4)
            cells = [_cell(cell) for cell in content["cells"] if isinstance(cell, dict)]
    except Exception:
        state = "empty" if not data.strip() else "cut short or damaged, or is not a notebook"
        raise Unreadable(f"The file is {state}.") from None
    if not any(holds(cells, exercise) for exercise in exercises):
        raise Unreadable("It holds none of this assignment's exercises. Is it the wrong notebook?")
    return cells


def holds(cells: list[Cell], exercise: Exercise) -> bool:
    """An answer's name may be a common word, so it counts only where code defines it."""
    return any(
        mentions(f"{cell.source} {cell.tag}", exercise.id)
        or (cell.is_code and exercise.answer and defines(cell.source, exercise.answer))
        for cell in cells
    )


def defines(source: str, name: str) -> bool:
    return bool(re.search(rf"^[ \t]*(def +{name}\b|{name} *=(?!=))", source, re.MULTILINE))


def mentions(source: str, name: str) -> bool:
    """Whether a variable, or an exercise's id, stands in the text as a whole word."""
    ending = r"[\w-]" if "/" in name else r"\w"
    return bool(re.search(rf"(?<![\w/]){re.escape(name)}(?!{ending})", source))


def _cell(raw: dict[str, Any]) -> Cell:
    outputs = [output for output in _a(list, raw.get("outputs")) if isinstance(output, dict)]
    bundles = [*_a(dict, raw.get("attachments")).items(), *(("", o.get("data")) for o in outputs)]
    pictures = [
        (name, f"data:{kind};base64,{re.sub(r'[^A-Za-z0-9+/=]', '', _text(data))}")
        for name, bundle in bundles
        for kind, data in _a(dict, bundle).items()
        if kind in PICTURE_TYPES
    ]
    texts = [o.get("text") or _a(dict, o.get("data")).get("text/plain") for o in outputs]
    return Cell(
        is_code=raw.get("cell_type") == "code",
        source=_text(raw.get("source")).replace("\r\n", "\n"),
        tag=_text(_a(dict, raw.get("metadata")).get(TAG)),
        pictures=tuple(pictures),
        printed="".join(map(_text, texts))[:MOST_PRINTED],
        is_raw=raw.get("cell_type") == "raw",
    )


def _a(kind: type, value: Any) -> Any:
    return value if isinstance(value, kind) else kind()


def _text(value: Any) -> str:
    text = "".join(map(str, value)) if isinstance(value, list) else _a(str, value)
    return text.encode("utf-8", "replace").decode("utf-8")  # JSON can hold half a character
