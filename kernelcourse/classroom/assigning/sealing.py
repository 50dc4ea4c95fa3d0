"""Work out, from an exercise's solution, the little that a sealed hand-out may say about it."""

import ast
import contextlib
import itertools
from collections.abc import Callable
from typing import Any

import numpy as np

from kernelcourse.classroom.records.assignment import Assignment, blamed_on
from kernelcourse.exercises.cells import Workspace
from kernelcourse.exercises.checker import Checker
from kernelcourse.exercises.draws import to_json
from kernelcourse.exercises.feedback import assess
from kernelcourse.exercises.judging import leaves_of
from kernelcourse.exercises.running import Case, attempt
from kernelcourse.exercises.sealed import TOLERANCE, Form, agree
from kernelcourse.exercises.source import Exercise, code_in

EXAMPLES = 3
LOGINS = ("", "a", "b", "c", "d")


def guidance(assignment: Assignment, exercise: Exercise) -> dict[str, Any]:
    """The answer's form, and a function's examples. A solution that fails is refused."""
    checker = assignment.checkers[exercise.id]
    if not checker.wants_function:
        varies = checker.is_seeded and assignment.plan.per_student
        logins = LOGINS if varies else LOGINS[:1]
        values = [
            attempt(_solution(assignment, exercise, login), None)[0].value for login in logins
        ]
        return {"form": _form(values, _template(exercise))}

    function = _solution(assignment, exercise, "")
    with blamed_on(exercise.id):
        used = [to_json(case) for case in assignment.hidden_cases[exercise.id] or []]
        drawn = checker.cases(f"{assignment.draw.salt}/examples") or []
        cases = [case for case in drawn if to_json(case) not in used]
    results = [outcome.value for outcome in attempt(function, cases)]
    examples = [
        {"case": to_json(case)} | ({"result": result} if _is_only(result, checker, case) else {})
        for case, result in zip(cases, results, strict=True)
    ]
    examples.sort(key=lambda example: "result" not in example)
    sample = function(*cases[0].values()) if cases else None
    template = tuple(... for _ in sample) if isinstance(sample, tuple) else ...
    return {"form": _form(results, template), "examples": examples[:EXAMPLES]}


def _solution(assignment: Assignment, exercise: Exercise, login: str) -> Any:
    checker, cases = assignment.checkers[exercise.id], assignment.hidden_cases[exercise.id]
    workspace = Workspace(checker.given(login))
    try:
        workspace.run(code_in(exercise.solution), strict=False)
        answer = workspace.names[str(exercise.answer)]
        if feedback := assess(checker, attempt(answer, cases), cases, login):
            return answer
        problem = feedback.message
    except Exception as error:
        problem = repr(error)
    raise ValueError(f"The solution in {exercise.path} does not pass its checker. {problem}")


def _template(exercise: Exercise) -> Any:
    """What the starter sets the answer to, such as ([..., ...], ...)."""
    with contextlib.suppress(SyntaxError, ValueError):
        for line in reversed(ast.parse(exercise.starter).body):
            if isinstance(line, ast.Assign) and ast.unparse(line.targets[0]) == exercise.answer:
                return ast.literal_eval(line.value)
    return ...


def _form(values: list[Any], template: Any) -> Form:
    """What these answers have in common. A length may be a secret, unless the starter shows it."""
    length = len(template) if isinstance(template, list | tuple) else 0
    fits = length > 1 and all(isinstance(v, list) and len(v) == length for v in values)
    if fits and isinstance(template, tuple):
        return {"parts": [_form([v[i] for v in values], part) for i, part in enumerate(template)]}
    leaves = leaves_of(values)
    if leaves and all(isinstance(leaf, str) for leaf in leaves):
        return "text"
    if leaves and all(isinstance(leaf, int | float) for leaf in leaves):
        with contextlib.suppress(ValueError):  # ragged, or not all of one rank
            (rank,) = {np.ndim(value) for value in values}
            is_shown = fits and all(entry is ... for entry in template)
            return {"shape": [length if is_shown and not i else None for i in range(rank)]}
    return None


def _is_only(result: Any, checker: Checker, case: Case) -> bool:
    """Whether the checker refuses nearby results, which `kc.check` would tell from this one."""

    def changed(change: Callable[[Any], Any], only: int | None = None) -> Any:
        places = itertools.count()

        def visit(item: Any) -> Any:
            if isinstance(item, list):
                return [visit(part) for part in item]
            is_chosen = only in (next(places), None) and type(item) in (int, float)
            return change(item) if is_chosen else item

        return visit(result)

    changes = [
        lambda x: x + 3 * TOLERANCE * (1 + abs(x)),
        lambda x: x - 3 * TOLERANCE * (1 + abs(x)),
        lambda x: -x,
        lambda x: 2 * x,
    ]
    last = len(leaves_of(result)) - 1
    others = [changed(change, only) for change in changes for only in (None, 0, last)]
    for other in [*others, result[::-1] if isinstance(result, list) else result]:
        with contextlib.suppress(Exception):  # a judge need not expect such an answer
            if not agree(other, result) and not checker.judge(other, case).hints:
                return False
    return True


def drawing_code(exercise: Exercise) -> str:
    """The checker's `given`, with what it uses, and nothing else."""
    lines = ast.parse(exercise.checker_path.read_bytes()).body
    needed, kept = {"given"}, set[int]()
    while more := [i for i, line in enumerate(lines) if i not in kept and _defines(line) & needed]:
        kept.update(more)
        needed |= {n.id for i in more for n in ast.walk(lines[i]) if isinstance(n, ast.Name)}
    return "\n".join(ast.unparse(lines[i]) for i in sorted(kept))


def _defines(line: ast.stmt) -> set[str]:
    if isinstance(line, ast.FunctionDef | ast.ClassDef):
        return {line.name}
    if isinstance(line, ast.Import | ast.ImportFrom):
        return {(alias.asname or alias.name).partition(".")[0] for alias in line.names}
    names = [node for node in ast.walk(line) if isinstance(node, ast.Name)]
    return {name.id for name in names if isinstance(name.ctx, ast.Store)}
