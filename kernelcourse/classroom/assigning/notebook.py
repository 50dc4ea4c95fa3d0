"""The notebook that students get, and the same one with the solutions filled in."""

from dataclasses import replace

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell

from kernelcourse.classroom.records.assignment import Assignment
from kernelcourse.classroom.records.notebooks import TAG
from kernelcourse.exercises.cells import SET_UP, answer_cell
from kernelcourse.exercises.source import CODE_CELL, Exercise
from kernelcourse.publishing import course
from kernelcourse.publishing.markdown import to_plain
from kernelcourse.publishing.practice import question_of
from kernelcourse.validation.wording import quantity

FIND_PACKAGE = """\
# Run this cell first. It loads the copy of kernelcourse that came with this notebook.
import sys
from pathlib import Path

package = Path("{package}").resolve()
unzipped = package.with_suffix("")  # some browsers unpack what they download
if not package.exists() and not unzipped.exists():
    raise FileNotFoundError(
        "Put the file {package} beside this notebook, and run this cell again. "
        "On Colab, upload it with the folder icon on the left."
    )
sys.path.insert(0, str(package if package.exists() else unzipped))

{set_up}

if not kc.__file__.startswith(sys.path[0]):
    raise ImportError("Another kernelcourse is loaded. Restart the kernel, and run this again.")
{student}"""
OPENING = """\
# {title}

{instructions}

There {are} {points} in all. Replace each `...` or `raise NotImplementedError` with your \
answer, and keep the names that the cells use. You may add cells. Marking runs the notebook afresh \
from the top, and tries each function on new inputs, so before you hand in, restart the kernel and \
run all cells. Hand in this one file, `{name}.ipynb`."""
LOGIN = """\
# Your numbers depend on your login, so type it between the quotes before you start.
student = "\""""
WRITTEN = """\
**Answer to `{id}`**

*Double-click here and write below the first line. Put formulas between dollar signs. You can also \
paste in a photograph of handwritten work.*"""


def handout_cells(assignment: Assignment, *, solved: bool) -> list[NotebookNode]:
    plan, names = assignment.plan, course.reference_names()

    def markdown(myst: str) -> NotebookNode:
        return new_markdown_cell(to_plain(myst, names, local_links=False))

    student = "" if plan.per_student else "student = None  # everyone has the same numbers"
    finder = FIND_PACKAGE.format(package=assignment.package_name, set_up=SET_UP, student=student)
    opening = OPENING.format(
        title=plan.title + (": solutions" if solved else ""),
        instructions=plan.instructions,
        are="is" if assignment.maximum == 1 else "are",
        points=quantity(assignment.maximum, "point"),
        name=assignment.name,
    )
    cells = [new_code_cell(finder.rstrip()), markdown(opening.replace("\n" * 4, "\n" * 2))]
    cells += [new_code_cell(LOGIN)] if plan.per_student else []
    for number, exercise in enumerate(assignment.exercises, 1):
        shown = exercise if plan.hints else replace(exercise, hints=())
        cells.append(markdown(question_of(shown, number)))
        if solved:
            cells += [
                new_code_cell(text) if is_code else markdown(text)
                for is_code, text in _solution(exercise)
            ]
            continue
        if exercise.starter:
            cells.append(new_code_cell(answer_cell(exercise, exercise.starter)))
        if not exercise.auto:
            prompt = WRITTEN.format(id=exercise.id)
            cells.append(new_markdown_cell(prompt, metadata={TAG: exercise.id}))
    return cells


def _solution(exercise: Exercise) -> list[tuple[bool, str]]:
    """The solution's prose and code in turn, between the lines that fetch numbers and check."""
    before, _, after = answer_cell(exercise, "\0").partition("\0")
    pieces, rest = [(True, before)], f"**Solution.**\n\n{exercise.solution}"
    while cell := CODE_CELL.search(rest):
        pieces += [(False, rest[: cell.start()]), (True, cell[2])]
        rest = rest[cell.end() :]
    rubric = "\n".join(f"- ({points:.3g}) {what}" for points, what in exercise.scaled_rubric)
    pieces += [(False, rest), (True, after), (False, rubric and f"**Rubric.**\n\n{rubric}")]
    return [(is_code, text.strip()) for is_code, text in pieces if text.strip()]
