"""The mathematics needs only NumPy, so that it can run in a reader's browser."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

import kernelcourse

PACKAGE = Path(kernelcourse.__file__).parent

WHAT_IS_LOADED = """
import sys
import numpy
before = set(sys.modules)
import kernelcourse
print(*{name.split(".")[0] for name in set(sys.modules) - before} - sys.stdlib_module_names)
"""

WITH_NUMPY_ALONE = """
import math, sys
sys.modules.update(scipy=None, matplotlib=None, sklearn=None, pandas=None, tqdm=None)
import numpy as np
import kernelcourse as kc

X, y = [[-1, -1], [1, 1], [-1, 1], [1, -1]], [-1, -1, 1, 1]
k = (kc.Gaussian() * kc.Matern() + 2 * kc.Periodic() + kc.Polynomial() + kc.Linear()).normalized()
print(np.allclose(k(X).diagonal(), 1))
print(kc.Perceptron().fit(X[1:], y[1:]).converged_)
for model in kc.KernelPerceptron(k), kc.SVM(k, C=100), kc.SVM(k, C=math.inf):
    print(model.fit(X, y).predict(X).tolist() == y)
print(math.isclose(kc.mistake_bound(X, y, kernel=kc.Polynomial(), fit_intercept=False), 4.5))

process = kc.GaussianProcess(noise_variance=1).fit([[0], [1]], [1, 1])
mean, deviation = process.predict([[0]], return_std=True)
c = math.exp(-0.5)
print(np.allclose([mean[0], deviation[0] ** 2], [(1 + c) / (2 + c), 1 - 2 / (4 - c * c)]))
print(process.sample([[0], [2]], n_samples=3).shape == (3, 2))
print(kc.grid_search(kc.SVM(k), 2 * X, 2 * y, {"C": [1, 9]}, folds=2).scores.shape == (2,))
try:
    kc.SVM(C=math.inf).fit(X, y)
except kc.NotSeparableError:
    print(True)
try:
    kc.SVM().predict(X)
except kc.NotFittedError:
    print(True)
"""


def words_printed_by(script):
    command = [sys.executable, "-W", "error", "-c", script]
    result = subprocess.run(command, capture_output=True, text=True, cwd=PACKAGE.parent)
    assert result.returncode == 0, result.stderr
    return result.stdout.split()


def test_importing_the_package_loads_nothing_heavier_than_numpy():
    assert set(words_printed_by(WHAT_IS_LOADED)) - {"numpy"} == {"kernelcourse"}


def test_the_models_work_with_numpy_alone():
    assert words_printed_by(WITH_NUMPY_ALONE) == ["True"] * 11


@pytest.mark.parametrize("word", ["Linear", "Precomputed", "is_linear", "is_precomputed"])
def test_no_model_treats_one_kernel_specially(word):
    for path in (PACKAGE / "models").glob("*.py"):
        nodes = ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        assert word not in {getattr(node, "id", getattr(node, "attr", None)) for node in nodes}
