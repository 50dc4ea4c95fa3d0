"""What `kc.check` can say without a checker. None of it depends on the right answer's value."""

import textwrap
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import numpy as np

from kernelcourse.exercises.draws import Draw, from_json
from kernelcourse.exercises.feedback import (
    Feedback,
    abridged,
    fault_in_call,
    fault_in_value,
    unmarkable,
    written_out,
)
from kernelcourse.exercises.judging import Wrong, as_numbers, leaves_of, shaped
from kernelcourse.exercises.running import Case, Outcome, attempt
from kernelcourse.exercises.source import Exercise

# {"parts": [form, ...]}, {"shape": [length or None, ...]} for numbers, "text", or None for any.
Form: TypeAlias = Any
TOLERANCE = 2e-3
LATER = "is checked after you hand it in."


@dataclass(frozen=True)
class Sealed:
    exercise: Exercise
    draw: Draw
    wants_function: bool
    form: Form = None
    """Of the answer, or of what a function returns."""
    examples: list[dict[str, Any]] = field(default_factory=list)
    """Each has a `case`, and its `result` unless several are right."""
    drawing_code: str = ""
    """Only where students already have it, and their numbers come from no pool."""

    @property
    def is_seeded(self) -> bool:
        return self.exercise.id in self.draw.pools or bool(self.drawing_code)

    def given(self, login: str) -> Case:
        names: dict[str, Any] = {}
        exec(self.drawing_code, names)
        return self.draw.numbers(self.exercise.id, login, names.get("given"))

    def check(self, answer: Any) -> Feedback:
        cases = [from_json(example["case"]) for example in self.examples]
        outcomes = attempt(
            answer, cases if self.wants_function else None, from_scratch=self.exercise.from_scratch
        )
        if (refusal := unmarkable(outcomes)) is not None:
            return refusal
        if self.wants_function and callable(answer):
            return self._on_examples(cases, outcomes)
        if outcomes[0].fault:
            return fault_in_value(outcomes[0])
        if problem := fault_in_form(outcomes[0].value, self.form, "The answer"):
            return Feedback("incorrect", 0.0, f"Not yet. {problem}")
        return Feedback("unchecked", 0.0, f"The answer has the right form. Its value {LATER}")

    def _on_examples(self, cases: list[Case], outcomes: list[Outcome]) -> Feedback:
        for example, case, outcome in zip(self.examples, cases, outcomes, strict=True):
            problem = fault_in_call(outcome) or fault_in_form(
                outcome.value, self.form, "Its result"
            )
            if not problem and "result" in example and not agree(outcome.value, example["result"]):
                problem = (
                    f"It returned\n    {abridged(outcome.value)}\n"
                    f"and the worked example has\n    {abridged(example['result'])}"
                )
            if problem:
                inputs = textwrap.indent(written_out(case), "    ")
                message = f"Not yet. Your function fails on this example:\n{inputs}\n{problem}"
                return Feedback("error" if outcome.fault == "raised" else "incorrect", 0.0, message)
        if not cases:
            return Feedback("unchecked", 0.0, f"Your function {LATER}")
        are_worked = any("result" in example for example in self.examples)
        news = "agrees with the worked" if are_worked else "gives results of the right form on the"
        message = f"Your function {news} examples. On other inputs it {LATER}"
        return Feedback("unchecked", 0.0, message)


def fault_in_form(value: Any, form: Form, name: str) -> str:
    match form:
        case {"parts": parts}:
            if not isinstance(value, list | dict) or len(value) != len(parts):
                return f"{name} should have {len(parts)} parts."
            if isinstance(value, list):  # a dict names its parts, in any order
                names = [f"Part {i + 1} of {name[0].lower()}{name[1:]}" for i in range(len(parts))]
                return next(filter(None, map(fault_in_form, value, parts, names)), "")
        case {"shape": shape}:
            try:
                if np.isnan(shaped(as_numbers(value, name), tuple(shape), name)).any():
                    return f"{name} holds NaN."
            except Wrong as fault:
                return str(fault)
        case "text" if not all(isinstance(leaf, str) for leaf in leaves_of(value)):
            return f"{name} should be text, in quotes."
    return ""


def agree(value: Any, result: Any) -> bool:
    if isinstance(value, dict) and isinstance(result, dict):
        return value.keys() == result.keys() and all(agree(value[k], result[k]) for k in result)
    ours = leaves_of(list(value.values()) if isinstance(value, dict) else value)
    theirs = leaves_of(result)
    if len(ours) != len(theirs):
        return False
    try:
        return bool(np.allclose(ours, theirs, rtol=TOLERANCE, atol=TOLERANCE, equal_nan=True))
    except (TypeError, OverflowError):
        return ours == theirs
