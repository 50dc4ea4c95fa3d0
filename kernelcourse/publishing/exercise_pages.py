"""Write the book's page of exercises for each chapter, running the code of each solution."""

import base64
import io
import re
from collections.abc import Collection
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt

from kernelcourse.exercises.catalogue import unknown_id
from kernelcourse.exercises.cells import Workspace, answer_cell
from kernelcourse.exercises.checker import Checker
from kernelcourse.exercises.feedback import written_out
from kernelcourse.exercises.source import CODE_CELL, Exercise
from kernelcourse.exercises.student import mark
from kernelcourse.figures.sliders import DENSITY
from kernelcourse.publishing.practice import by_chapter, heading_of
from kernelcourse.validation.wording import quantity

OPENING = """\
# Exercises for chapter {number}

These go with [chapter {number}](../{name}). To have your answers checked, work in the chapter's \
practice notebook, from this web page's download menu. The front page explains \
[how the checks work](../index.ipynb#working-the-exercises)."""


def withheld_ids(setting: Any, exercises: list[Exercise]) -> set[str]:
    """The setting is "all", or a list of ids and chapter numbers. A slip in it stops the build."""
    withheld: set[str] = set()
    for entry in setting if isinstance(setting, list | tuple) else [setting]:
        chapter = int(entry) if str(entry).isdecimal() else None
        chosen = {e.id for e in exercises if entry in ("all", e.id) or e.chapter == chapter}
        if not chosen:
            advice = unknown_id(str(entry), [exercise.id for exercise in exercises])
            raise ValueError(f'withhold_solutions takes "all", ids or chapter numbers. {advice}')
        withheld |= chosen
    return withheld


def write_pages(book: Path, withheld: Collection[str]) -> None:
    """Write `exercises/NN-name.md` for each chapter."""
    folder = book / "exercises"
    folder.mkdir(exist_ok=True)
    for chapter, exercises in by_chapter(book):
        opening = OPENING.format(number=int(chapter.name[:2]), name=chapter.name)
        sections = [section(e, show_solution=e.id not in withheld) for e in exercises]
        page = "\n\n".join([opening, *sections]) + "\n"
        (folder / f"{chapter.stem}.md").write_text(page, encoding="utf-8")


def section(exercise: Exercise, *, show_solution: bool) -> str:
    numbers = Checker(exercise).given("") if exercise.auto else {}
    blocks = [f"(ex-{exercise.id.replace('/', '-')})=\n{heading_of(exercise)}", exercise.statement]
    if exercise.starter:
        blocks.append(f"```python\n{answer_cell(exercise, exercise.starter)}\n```")
    if numbers:
        blocks.append(_printed(written_out(numbers)))
    blocks += [_folded(f"Hint {i}", hint, "kc-hint") for i, hint in enumerate(exercise.hints, 1)]
    if show_solution:
        blocks.append(_folded("Solution", _worked(exercise, numbers), "kc-solution"))
    else:
        blocks.append("*Your instructor has withheld this solution.*")
    return "\n\n".join(blocks)


def _worked(exercise: Exercise, numbers: dict[str, Any]) -> str:
    """The solution, with the output of each cell after it, and the rubric if there is one."""
    workspace = Workspace(numbers)

    def with_output(cell: re.Match[str]) -> str:
        printed = workspace.run(cell[2]).rstrip()
        shown = [f"```python\n{cell[2]}```", _printed(printed) if printed else ""]
        shown += [_picture(number, cell[1]) for number in plt.get_fignums()]
        return "\n\n".join(filter(None, shown))

    try:
        text = CODE_CELL.sub(with_output, exercise.solution)
        if exercise.answer:
            feedback = mark(exercise, Checker(exercise), workspace.names[exercise.answer], "")
            if not feedback:
                raise ValueError(feedback.message)
    except Exception as error:
        raise ValueError(f"The solution in {exercise.path} fails: {error!r}") from error
    if not exercise.rubric:
        return text
    rows = [f"- **{quantity(points, 'point')}.** {what}" for points, what in exercise.rubric]
    return "\n".join([text, "", f"**Rubric**, out of {exercise.points:g}.", "", *rows])


def _printed(text: str) -> str:
    return f"```{{code-block}} text\n:class: kc-printed\n\n{text}\n```"


def _picture(number: int, alt: str | None) -> str:
    """In the page itself, so that no file is left behind when its solution is withheld."""
    figure, picture = plt.figure(number), io.BytesIO()
    figure.savefig(picture, format="webp", dpi=100 * DENSITY, pil_kwargs={"quality": 85})
    plt.close(figure)
    if not alt:
        raise ValueError("A cell that draws must open with a line `:alt: What it shows`.")
    address = "data:image/webp;base64," + base64.b64encode(picture.getvalue()).decode("ascii")
    width = round(100 * figure.get_figwidth())
    options = f":alt: {alt}\n:width: {width}px\n:align: center\n:class: no-scaled-link"
    return f"```{{image}} {address}\n{options}\n```"


def _folded(title: str, body: str, style: str) -> str:
    return f"::::::{{dropdown}} {title}\n:class-container: {style}\n\n{body}\n::::::"
