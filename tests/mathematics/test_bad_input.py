"""Bad input gets a ValueError that names the cause, and nothing returns NaN."""

import math
from functools import partial

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from registry import CLASSIFIERS, MODELS, ON_MATRICES, PREDICTORS, changed, having, name_of, outputs
from scipy import sparse
from sklearn.base import clone
from strategies import powers_of_ten, problems, sigmoids, simple_kernels

import kernelcourse as kc
from kernelcourse import datasets

X, y = np.array([[0.0, 1], [1, 0], [2, 3], [3, 1]]), [0, 0, 1, 1]
K, FRAME = X @ X.T, pd.DataFrame(X, columns=["a", "b"])
LOPSIDED = kc.FunctionKernel(lambda x, z: x[0] - 2 * z[0])
WRAPPED = [model for model in having("class_weight") if hasattr(model, "model")] + [
    kc.OneVsOne(kc.SVM())
]
SEARCHES = [
    lambda X, y, **options: kc.cross_validate(kc.SVM(**options), X, y, folds=2),
    lambda X, y, **options: kc.grid_search(kc.SVM(**options), X, y, {"tol": [0.1]}, folds=2),
]
CLASSIFYING = [
    *(clone(model).fit for model in CLASSIFIERS),
    *SEARCHES,
    kc.separability,
    kc.mistake_bound,
]
ONLINE = [clone(model).partial_fit for model in MODELS if hasattr(model, "partial_fit")]


def each(models):
    return pytest.mark.parametrize("model", [clone(model) for model in models], ids=name_of)


BAD_POINTS = {
    "NaN in row 2, column 1": np.where(X == 3, np.nan, X),
    "infinity in row 2, column 0": np.where(X == 2, np.inf, X),
    "NaN in row 0, column 1": [[0, None]] * 4,
    r"NaN in row 2 \(index 7\), column 1 \(named 'b'\)": pd.DataFrame(
        np.where(X == 3, np.nan, X), [9, 8, 7, 6], ["a", "b"]
    ),
    "missing value in row 1, column 1.*fill": FRAME.assign(b=pd.array([1, None, 3, 4], "Int64")),
    "missing value in row 3, column 1.*fill": FRAME.assign(b=["1", "2", "3", " "]),
    "'3,750' in row 2, column 1.*Correct it": FRAME.assign(b=["1", "2", "3,750", "4"]),
    "empty": np.empty((0, 2)),
    "empty.*4, 0": np.empty((4, 0)),
    "1-D.*reshape": X[:, 0],
    "must be 2-D": X[:, :, None],
    "differ in length": [[0, 1], [1], [2, 3], [3, 1]],
    "'tall' in row 0, column 1.*encode": FRAME.assign(b="tall"),
    "not a number": [[0, 10**400]] * 4,
    "strings.*Spectrum": ["ab", "cd", "ef", "gh"],
    "sparse.*toarray": sparse.csr_array(X),
    "masked": np.ma.masked_equal(X, 3),
    "complex": X + 1j,
    "array or a list": None,
}
BAD_LABELS = {
    "4 points but y has 3": [0, 1, 1],
    "only one class, 'a'": ["a"] * 4,
    "continuous.*GaussianProcess": [0.1, 0.2, 0.3, 0.4],
    "NaN in row 1": [0, np.nan, 1, 1],
    "nan in row 3": ["a", "a", "b", np.nan],
    "inf in row 2": np.array([0, 1, math.inf, 1], dtype=object),
    r"nan in row 1 \(index 8\)": pd.Series(["a", np.nan, "b", "b"], [9, 8, 7, 6]),
    "None in row 2": [0, 1, None, 1],
    "mixes strings and numbers": ["a", "a", 1, 1],
    "one value for each point": np.eye(4),
}
BAD_CALLS = {
    # Kernels
    "sigma must be greater than 0": lambda: kc.Gaussian(0),
    "sigma must be a finite number, not nan": lambda: kc.Matern(math.nan),
    "sigma must be a finite number, not '1'": lambda: kc.Periodic("1"),
    "period must be greater than 0": lambda: kc.Periodic(period=-1),
    "nu must be 0.5, 1.5 or 2.5": lambda: kc.Matern(nu=2),
    "slope must be a finite": lambda: kc.Sigmoid(math.inf),
    "degree must be an integer": lambda: kc.Polynomial(2.5),
    "negative offset does not give a kernel": lambda: kc.Polynomial(offset=-1),
    "negative multiple is not a kernel": lambda: -1 * kc.Linear(),
    "constant kernel is 1": lambda: kc.Linear() + 1,
    "constant kernel is 2": lambda: 2 + kc.Linear(),
    "Only kernels can be combined, not 'rbf'": lambda: kc.Linear() + "rbf",
    "cannot be normalised": lambda: kc.Sigmoid(-1.0).normalized()(X),
    "multiplier must be 0 or more": lambda: kc.Gaussian() * -2,
    "X is sparse": lambda: kc.Spectrum()(sparse.csr_array(X)),
    "2 features, but Z has 1": lambda: kc.Linear()(X, X[:, :1]),
    "difference of kernels": lambda: kc.Gaussian() - kc.Linear(),
    "'x' in row 3": lambda: kc.cross_validate(kc.KernelRidge(), X, ["1", "2", "3", "x"], folds=2),
    "is a set. Give the points as a list": lambda: kc.Spectrum()({"ab", "cd"}),
    "overflowed.*lower degree": lambda: kc.Polynomial(400)(X),
    "never builds them": lambda: kc.Polynomial(9).features(np.ones((1, 99))),
    "degree must be 170 or less": lambda: kc.Polynomial(2000).features([[0.1]]),
    "order must be 170 or less": lambda: kc.Gaussian().features(X, 171),
    "order must be an integer": lambda: kc.Gaussian().features(X, -1),
    "n_features must be an integer": lambda: kc.Gaussian().fourier_features(X, 0, 0),
    "needs a function": lambda: kc.FunctionKernel(3),
    "must return one number": lambda: kc.FunctionKernel(np.multiply)(X),
    "gave NaN": lambda: kc.FunctionKernel(lambda x, z: math.nan)(X),
    "must be a list of points": lambda: kc.FunctionKernel(max)("abc"),
    "Give at least one point": lambda: kc.FunctionKernel(max)([]),
    "Combine the matrices": lambda: 2 * kc.Precomputed(),
    # Models
    "kernel must be a kernel object": lambda: kc.SVM("rbf").fit(X, y),
    "C must be greater than 0": lambda: kc.SVM(C=0).fit(X, y),
    "C must be a finite number": lambda: kc.SVM(C=math.nan).fit(X, y),
    "tol must be greater": lambda: kc.SVM(tol=0).fit(X, y),
    "cache_mb must be greater": lambda: kc.SVM(cache_mb=-1).fit(X, y),
    "max_steps must be an integer": lambda: kc.SVM(max_steps=0).fit(X, y),
    "key 2, but the labels": lambda: kc.SVM(class_weight={2: 1}).fit(X, y),
    "class_weight must be a dict": lambda: kc.SVM(class_weight="even").fit(X, y),
    "class_weight.1. must be greater": lambda: kc.SVM(class_weight={1: 0}).fit(X, y),
    "no feature space": lambda: kc.SVM(kc.Sigmoid(), C=math.inf).fit(X, y),
    "epochs must be an integer": lambda: kc.Perceptron(0).fit(X, y),
    "average must be True or False": lambda: kc.Perceptron(average="no").fit(X, y),
    "random_state must be an integer": lambda: kc.Perceptron(random_state=0.5).fit(X, y),
    "Name them all": lambda: kc.Perceptron().partial_fit(X[:1], y[:1]),
    "Use fit to change them": lambda: kc.Perceptron().fit(X, y).partial_fit(X, y, classes=[1, 2]),
    "fit_intercept has changed": lambda: (
        kc.KernelPerceptron().fit(X, y).set_params(fit_intercept=False).partial_fit(X, y)
    ),
    "partial_fit needs the points": lambda: kc.KernelPerceptron(kc.Precomputed()).partial_fit(K, y),
    "without Standardized": lambda: kc.Standardized(kc.SVM(kc.Spectrum())).fit(list("abcd"), y),
    "'a' in row 0.*use a classifier": lambda: kc.KernelRidge().fit(X, list("aabb")),
    "y is 5.*Use those": lambda: kc.SVM().fit(X, y).score(X, [5, 0, 1, 1]),
    "met an overflow": lambda: kc.Perceptron().fit(1e200 * X, y),
    "no parameter 'gamma'": lambda: kc.SVM(kc.Gaussian()).set_params(kernel__gamma=1),
    "Set kernel first": lambda: kc.SVM().set_params(kernel__sigma=1),
    "noise_variance must be 0 or more": lambda: kc.GaussianProcess(noise_variance=-1).fit(X, y),
    "y has infinity in row 3": lambda: kc.GaussianProcess().fit(X, [0, 0, 0, math.inf]),
    "even with 1.0e-06 added": lambda: kc.GaussianProcess(kc.Sigmoid(0.0, -9.0)).fit(X, y),
    "overflow. Standardise": lambda: kc.GaussianProcess(
        1e-300 * kc.Gaussian(), noise_variance=0
    ).fit(X, 1e10 * X[:, 0]),
    "not both": lambda: kc.GaussianProcess().fit(X, y).predict(X, return_std=True, return_cov=True),
    "n_samples must be an integer": lambda: kc.GaussianProcess().sample(X, n_samples=0),
    # Theory and data
    r"\(4, 2\). Pass the square Gram matrix": lambda: kc.check_psd(X),
    r"K\[0, 1\] is 2 and K\[1, 0\] is 3": lambda: kc.check_psd([[1, 2], [3, 1]]),
    "an overflow": lambda: kc.check_psd([[1e308, 1.7e308], [1.7e308, 1e308]]),
    "arithmetic met an": lambda: kc.separability([[1e308], [1.7e308]], [0, 1]),
    "negative eigenvalue": lambda: kc.mistake_bound(X, y, kernel=kc.Sigmoid()),
    "less than the radius": lambda: datasets.make_separable(margin=1),
    "n must be an integer, 2 or more": lambda: datasets.make_moons(1),
    "noise must be 0 or more": lambda: datasets.make_rings(noise=-1),
    "species must be chosen from": lambda: datasets.load_penguins(species=["Emperor"]),
    "the mixture has 2": lambda: datasets.make_mixture().log_odds([[1]]),
}


@pytest.mark.parametrize("words", BAD_POINTS)
def test_bad_points_are_refused_everywhere(words):
    for call in [*CLASSIFYING, *(clone(model).fit for model in MODELS), *ONLINE]:
        with pytest.raises(ValueError, match=words):
            call(BAD_POINTS[words], y)
    maps = [kc.Gaussian(), kc.Linear().diag, kc.Polynomial().features, kc.GaussianProcess().sample]
    for call in [*maps, *(partial(outputs, clone(model).fit(X, y)) for model in MODELS)]:
        with pytest.raises(ValueError, match=words):
            call(BAD_POINTS[words])


@pytest.mark.parametrize("words", BAD_LABELS)
def test_bad_labels_are_refused_everywhere(words):
    for call in CLASSIFYING:
        with pytest.raises(ValueError, match=words):
            call(X, BAD_LABELS[words])


@pytest.mark.parametrize("call", [kc.separability, kc.mistake_bound])
def test_a_question_about_two_classes_refuses_three(call):
    with pytest.raises(ValueError, match="3 classes"):
        call(X, [0, 1, 2, 2])


@pytest.mark.parametrize("words", BAD_CALLS)
def test_a_bad_call_is_explained(words):
    with pytest.raises(ValueError, match=words):
        BAD_CALLS[words]()


@each(PREDICTORS)
def test_a_model_needs_one_y_for_each_point(model):
    with pytest.raises(ValueError, match="one value for each point, not None"):
        model.fit(X, None)
    for call in (model.fit, model.fit(X, y).score):
        with pytest.raises(ValueError, match="4 points but y has 3"):
            call(X, y[:3])
        with pytest.raises(ValueError, match="y has NaN in row 1"):
            call(X, [0, np.nan, 1, 1])


@each(MODELS)
def test_a_model_must_be_fitted_first(model):
    for name in ("predict", "decision_function", "predict_proba", "transform", "score"):
        if hasattr(model, name):
            with pytest.raises(kc.NotFittedError, match="Call fit"):
                getattr(model, name)(*((X, y) if name == "score" else (X,)))


@pytest.mark.parametrize("sigma", [0, -1])
@pytest.mark.parametrize("kind", [kc.Gaussian, kc.Matern, kc.Periodic])
def test_a_width_must_be_positive(kind, sigma):
    with pytest.raises(ValueError, match="sigma must be greater than 0"):
        kind(sigma)
    with pytest.raises(ValueError, match="sigma must be greater than 0"):
        kc.SVM(kind()).set_params(kernel__sigma=sigma)


@pytest.mark.parametrize("C", [0, -1])
@each(having("C"))
def test_a_price_must_be_positive(model, C):
    with pytest.raises(ValueError, match="C must be greater than 0"):
        changed(model, C=C).fit(X, y)


@each(MODELS)
def test_no_parameter_goes_unchecked(model):
    clone(model).fit(X, y)
    for name in model.get_params():
        with pytest.raises(ValueError):
            outputs(changed(model, **{name.split("__")[-1]: "nonsense"}).fit(X, y), X)


def test_a_class_weight_must_belong_to_a_label():
    weights = {"1": 2.0}
    for model in WRAPPED:
        with pytest.raises(ValueError, match="key '1', but the labels"):
            changed(model, class_weight=weights).fit(X, y)
    for search in SEARCHES:
        with pytest.raises(ValueError, match="key '1', but the labels"):
            search(X, y, class_weight=weights)


@each(having("kernel"))
def test_a_kernel_that_overflows_is_named(model):
    with pytest.raises(ValueError, match=r"Polynomial.*overflowed.*lower degree"):
        fitted = changed(model, kernel=kc.Polynomial(4000)).fit(X, y)
        if hasattr(fitted, "transform"):  # which may not have needed the kernel yet
            fitted.transform(X)


@each(MODELS)
def test_new_points_need_the_training_columns(model):
    model.fit(FRAME, y)
    with pytest.raises(ValueError, match=r"1 features, but .* 2 .*training data, \['a', 'b'\]"):
        outputs(model, X[:, :1])
    with pytest.raises(ValueError, match="in that order"):
        outputs(model, FRAME[["b", "a"]])


@each(ON_MATRICES)
def test_a_kernel_of_ones_own_must_be_square_and_symmetric(model):
    with pytest.raises(ValueError, match="square Gram matrix"):
        changed(model, kernel=kc.Precomputed()).fit(X, y)
    with pytest.raises(ValueError, match="not symmetric"):
        changed(model, kernel=kc.Precomputed()).fit(np.triu(K), y)
    with pytest.raises(ValueError, match="not symmetric"):
        changed(model, kernel=LOPSIDED).fit(X, y)
    with pytest.raises(ValueError, match="each of the 4 training points"):
        outputs(changed(model, kernel=kc.Precomputed()).fit(K, y), K[:, :3])


@pytest.mark.parametrize("option", ["return_std", "return_cov"])
def test_a_spread_needs_a_true_kernel_among_the_new_points(option):
    with pytest.raises(ValueError, match="only the mean"):
        kc.GaussianProcess(kc.Precomputed()).fit(K, y).predict(K, **{option: True})
    with pytest.raises(ValueError, match="variance in row 0 is negative"):
        kc.GaussianProcess(kc.Sigmoid()).fit([[1]], [1]).predict([[3]], **{option: True})


@pytest.mark.filterwarnings("ignore::kernelcourse.ConvergenceWarning")
@pytest.mark.parametrize(
    "make",
    [
        pytest.param(lambda k, size: kc.Perceptron(3, average=True), id="perceptron"),
        pytest.param(lambda k, size: kc.KernelPerceptron(k, epochs=3), id="kernel perceptron"),
        pytest.param(lambda k, size: kc.SVM(k, C=size, max_steps=200), id="soft margin"),
        pytest.param(lambda k, size: kc.SVM(k, C=math.inf), id="hard margin"),
        pytest.param(lambda k, size: kc.GaussianProcess(size * k), id="process"),
    ],
)
@given(problems(), simple_kernels | sigmoids, st.tuples(*[powers_of_ten(-300, 300)] * 2))
def test_at_any_scale_there_is_an_explanation_or_an_answer_without_nan(make, problem, k, sizes):
    X, y = sizes[0] * problem[0], problem[1]
    try:
        model = make(k, sizes[1]).fit(X, y)
        scores = getattr(model, "decision_function", model.predict)(X)
    except ValueError as error:
        assert any(cure in str(error) for cure in ("Standardise", "finite C", "check_psd"))
    else:
        assert np.isfinite(scores).all()
        fitted = [value for name, value in vars(model).items() if name.endswith("_")]
        assert not any(np.isnan(v).any() for v in fitted if isinstance(v, float | np.ndarray))
