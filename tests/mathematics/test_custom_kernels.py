"""FunctionKernel and Precomputed work in every model."""

import math
import pickle
from functools import partial

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from oracles import gram, kernel_value
from registry import ANY_KERNEL, NEEDS_POINTS, changed, name_of, outputs, path_to
from sklearn.model_selection import cross_val_score
from sklearn.svm import SVC

import kernelcourse as kc
from kernelcourse.kernels.vectors import WidthKernel

K = kc.Gaussian(0.6)
X, y = kc.datasets.make_moons(24, noise=0.2, random_state=1)
Z = np.random.default_rng(2).normal(size=(7, 2))

MODELS = [changed(m, tol=1e-10) if path_to("tol", m) else m for m in ANY_KERNEL] + [
    kc.KernelPerceptron(average=True),
    kc.SVM(tol=1e-10, cache_mb=1e-3),
    kc.SVM(C=math.inf),
]
each_model = pytest.mark.parametrize(
    "make", [lambda k, m=m: changed(m, kernel=k) for m in MODELS], ids=map(name_of, MODELS)
)


def shared(a, b):
    return len(set(a) & set(b))


@each_model
def test_a_function_and_a_matrix_give_the_same_model_as_the_kernel(make):
    expected = outputs(make(K).fit(X, y), Z)
    function = kc.FunctionKernel(partial(kernel_value, K))
    assert_allclose(outputs(make(function).fit(X, y), Z), expected, atol=1e-7)
    if not isinstance(model := make(kc.Precomputed()), NEEDS_POINTS):
        assert_allclose(outputs(model.fit(gram(K, X), y), gram(K, Z, X)), expected, atol=1e-7)


@each_model
@pytest.mark.parametrize("kind", ["".join, set, lambda word: [ord(letter) for letter in word]])
def test_points_need_not_be_vectors(make, kind):
    words, labels, new = ["ab", "abc", "cd", "cde", "ae"], [1, 1, -1, -1, 1], ["bd"]
    bags, new_bag = ([[letter in w for letter in "abcde"] for w in ws] for ws in (words, new))
    model = make(kc.FunctionKernel(shared)).fit([kind(word) for word in words], labels)
    expected = outputs(make(1.0 * kc.Linear()).fit(bags, labels), new_bag)
    assert_allclose(outputs(model, [kind(word) for word in new]), expected, atol=1e-7)


@each_model
@pytest.mark.parametrize("points", [[{1}, {1, 2}, {3}], np.arange(12.0).reshape(3, 2, 2)])
def test_changing_such_points_later_does_not_change_the_model(make, points):
    def overlap(a, b):
        return shared(a, b) if isinstance(a, set) else np.sum(a * b)

    training = pickle.loads(pickle.dumps(points))
    model = make(kc.FunctionKernel(overlap)).fit(training, [1, 1, -1])
    before = outputs(model, points)
    for point in training:
        point -= point
    assert_array_equal(outputs(model, points), before)


def test_a_function_takes_part_in_the_algebra():
    k = (2 * kc.FunctionKernel(np.dot) + K).normalized() * kc.FunctionKernel(np.dot)
    assert_allclose(k(X, Z), gram(k, X, Z), atol=1e-13)
    assert_allclose(k.diag(X), gram(k, X).diagonal())
    assert pickle.loads(pickle.dumps(kc.FunctionKernel(shared)))(["ab"], ["bc"]) == [[1]]


def test_a_function_cannot_change_the_table():
    with pytest.raises(ValueError, match="read-only"):
        kc.FunctionKernel(lambda x, z: x.fill(0))(X)


def test_the_diagonal_of_a_precomputed_matrix_is_its_own():
    assert_array_equal(kc.Precomputed().diag([[2, 1], [1, 3]]), [2, 3])


def test_cross_validation_cuts_a_precomputed_matrix_both_ways():
    ours, theirs = (
        cross_val_score(model, gram(K, X), y, cv=3)
        for model in (kc.SVM(kc.Precomputed()), SVC(kernel="precomputed"))
    )
    assert_array_equal(ours, theirs)


def test_a_kernel_of_the_distance_need_not_be_one_on_the_diagonal():
    class InverseMultiquadric(WidthKernel):
        def formula(self, squared_distance):
            return 1 / np.sqrt(self.sigma**2 + squared_distance)

    assert_allclose(InverseMultiquadric(2.0).diag(X), 0.5)
