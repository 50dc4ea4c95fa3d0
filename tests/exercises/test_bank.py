"""The book's own exercises."""

import json
from collections import Counter
from pathlib import Path

import pytest
from bank_rules import chapter_problems, lint_problems

import kernelcourse as kc
from kernelcourse.exercises.catalogue import BANK, read_folders
from kernelcourse.exercises.checker import Checker
from kernelcourse.exercises.draws import to_json
from kernelcourse.exercises.running import plain
from kernelcourse.exercises.verification import problems_of
from kernelcourse.solvers.rows import WholeMatrix
from kernelcourse.solvers.smo import smo_step

HERE = Path(__file__).parent
EXERCISES = read_folders([BANK])
SEEDED = [e.id for e in EXERCISES if e.auto and Checker(e).is_seeded]
FROM_SCRATCH = {
    "mistake-bound/write-the-perceptron": lambda X, y, _: kc.Perceptron().fit(X, y).coef_,
    "kernel-trick/write-the-kernel-perceptron": lambda K, y, *_: (
        kc.KernelPerceptron(kc.Precomputed()).fit(K, y).alpha_
    ),
    "gaussian-kernel/write-the-gram-matrix": lambda X, Z, sigma: kc.Gaussian(sigma)(X, Z),
    "gaussian-processes/write-the-posterior": lambda X, y, Z, *_: (
        kc.GaussianProcess().fit(X, y).predict(Z, return_std=True)
    ),
    "training/write-an-smo-step": lambda K, y, beta, C: smo_step(WholeMatrix(K), beta, y, 0, C, 0),
    "training/write-hinge-sgd": lambda X, y, C, *_: kc.SGDSVM(C=C, epochs=1).fit(X, y).coef_,
}


@pytest.mark.parametrize("exercise", EXERCISES, ids=lambda exercise: exercise.id)
def test_the_solution_passes_and_the_starter_and_wrong_answers_do_not(exercise):
    assert problems_of(exercise) == []


@pytest.mark.parametrize("chapter", range(1, 17))
def test_each_chapter_has_a_full_set(chapter):
    assert chapter_problems([e for e in EXERCISES if e.chapter == chapter]) == []


def test_the_code_inside_the_markdown_passes_ruff():
    assert lint_problems(EXERCISES) == ""


def test_no_two_exercises_share_the_name_of_an_answer():
    names = Counter(e.answer for e in EXERCISES if e.auto)
    assert [name for name, count in names.items() if count > 1] == []


def test_the_ids_are_the_pinned_ones():
    assert sorted(e.id for e in EXERCISES) == (HERE / "ids.txt").read_text("utf-8").split()


@pytest.mark.parametrize("exercise_id", SEEDED)
def test_the_draws_are_the_pinned_ones(exercise_id):
    pinned = json.loads((HERE / "draws.json").read_text(encoding="utf-8"))[exercise_id]
    assert [plain(vars(kc.given(exercise_id, who))) for who in (None, "ada")] == pinned


@pytest.mark.parametrize("exercise_id", FROM_SCRATCH)
def test_a_call_to_the_packages_version_is_noticed(exercise_id):
    feedback = kc.check(exercise_id, FROM_SCRATCH[exercise_id])
    assert (feedback.status, feedback.credit) == ("incorrect", 0)
    assert "calls kernelcourse" in feedback.message


def test_every_code_exercise_has_cases_that_a_secret_seed_can_hide():
    for checker in (Checker(e) for e in EXERCISES if e.auto):
        if checker.wants_function:
            public, hidden = (to_json(checker.cases(seed)) for seed in ("", "secret"))
            assert sum(case not in public for case in hidden) >= 4, checker.id
