"""The one way from an exercise to its blocks of text and code, for a page or for a notebook."""

from dataclasses import dataclass

from kernelcourse.exercises.checker import Checker
from kernelcourse.exercises.source import Block, Exercise, blocks_in
from kernelcourse.validation.wording import quantity


@dataclass(frozen=True)
class Layout:
    """Homework folders store digests of the question's text, so a change to it is a new format."""

    heading: str
    statement: str
    hints: dict[str, str]  # by title
    starter: str  # the whole cell that a student works in, if there is one
    given: str  # the code before any answer, which fetches its numbers
    check: str  # and the code after it
    solution: list[Block]  # ending with the rubric, if there is one


def lay_out(exercise: Exercise, number: int | None = None) -> Layout:
    """`number` is its place in an assignment. Without one, it has the book's number."""
    given, check = _around_the_answer(exercise)
    return Layout(
        heading=_heading(exercise, number),
        statement=exercise.statement,
        hints={f"Hint {i}": hint for i, hint in enumerate(exercise.hints, 1)},
        starter=given + exercise.starter + check,
        given=given,
        check=check,
        solution=blocks_in(exercise.solution) + _rubric(exercise),
    )


def _heading(exercise: Exercise, number: int | None) -> str:
    points = quantity(exercise.points, "point")
    facts = ", ".join(filter(None, [exercise.difficulty.capitalize(), exercise.kind, points]))
    if number and exercise.chapter:  # an assignment's own number no longer says which
        facts += f", on chapter {exercise.chapter}"
    place = number or f"{exercise.chapter}.{exercise.number}"
    return f"## Exercise {place}. {exercise.title}\n\n*{facts}.* `{exercise.id}`"


def _around_the_answer(exercise: Exercise) -> tuple[str, str]:
    """Each cell fetches its own numbers, so any order of runs works."""
    if not exercise.answer:
        return "", ""
    quoted, checker = f'"{exercise.id}"', Checker(exercise)
    if not checker.is_seeded:
        gap = "\n\n\n" if checker.wants_function else "\n\n"
        return "", gap + _call("kc.check", quoted, exercise.answer)
    return (
        _call("given = kc.given", quoted, "student") + "\nprint(given)\n\n",
        "\n\n" + _call("kc.check", quoted, exercise.answer, "student"),
    )


def _call(function: str, *arguments: str) -> str:
    inside = ", ".join(arguments)
    fits = len(function) + len(inside) + 2 <= 84
    return f"{function}({inside})" if fits else f"{function}(\n    {inside}\n)"


def _rubric(exercise: Exercise) -> list[Block]:
    rows = "\n".join(
        f"- **{quantity(round(points, 3), 'point')}.** {what}"
        for points, what in exercise.scaled_rubric
    )
    return [Block(f"**Rubric**, out of {exercise.points:g}.\n\n{rows}")] if rows else []
