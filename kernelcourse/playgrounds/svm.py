"""The support vector machine, with its margins, slack and support vectors."""

import numpy as np

from kernelcourse.arrays import Matrix, Vector
from kernelcourse.models.svm import SVM
from kernelcourse.playgrounds import classifiers
from kernelcourse.playgrounds.contours import GRID, contours
from kernelcourse.playgrounds.scene import Kind, Preset, Scene, three_digits
from kernelcourse.playgrounds.state import EXTENT, Rules, State, slider_setting
from kernelcourse.validation.errors import NotSeparableError

TOL = 1e-6
NEGLIGIBLE = 100 * TOL  # slack and weights below this are the solver's doing
RINGS = {"free": "Free: 0 < α < C", "capped": "Capped, right side", "wrong": "Capped, wrong side"}


def svm(state: State) -> SVM:
    return SVM(classifiers.kernel_of(state), C=float(state.settings["C"]), tol=TOL, max_steps=5000)


def draw(state: State) -> Scene:
    X, y = state.X, state.y
    try:
        model = svm(state).fit(X, y)
    except NotSeparableError:
        if classifiers.is_separable_in_theory(state):
            return Scene(
                "This kernel separates the points, but by a margin too narrow to compute. "
                "Lower C or σ.",
                "Not separable at this precision",
            )
        return Scene(
            "Not separable with this kernel, so there is no hard margin. "
            "Lower C, change the kernel, or move a point.",
            "Not separable",
        )
    slack = np.where(model.slack_ > NEGLIGIBLE, model.slack_, 0)
    scene = Scene(f"The boundary depends on {len(model.support_)} of the {len(y)} points.")
    for i in model.support_.tolist():
        is_free = model.alpha_[i] < model.C
        scene.rings[i] = "free" if is_free else "capped" if slack[i] < 1 - NEGLIGIBLE else "wrong"
    for i, alpha in enumerate(model.alpha_):
        scene.remarks[i] = f"α = {three_digits(alpha)}, ξ = {three_digits(slack[i])}"
    is_flat = model.margin_ > 1 / NEGLIGIBLE
    scene.numbers = {
        "Margin 1/‖w‖": "∞" if is_flat else three_digits(model.margin_),
        "Total slack Σξ": three_digits(slack.sum()),
        **{name: str(list(scene.rings.values()).count(ring)) for ring, name in RINGS.items()},
    }
    if is_flat:
        scene.message = "The best w is 0: every place gets the same score, so there is no boundary."
        return scene

    scores = model.decision_function(GRID)
    if scores.min() > 0 or scores.max() < 0:
        scene.message = "One class is predicted everywhere in the picture, so no boundary shows."
    margins = {side: contours(side * scores - 1) for side in (1.0, -1.0)}
    segments = [_slack_segment(X[i], margins[y[i]]) for i in np.flatnonzero(slack)]
    scene.curves = classifiers.regions(scores)
    scene.curves["margin"] = margins[1] + margins[-1]
    scene.curves["slack"] = [segment for segment in segments if segment is not None]
    return scene


def _slack_segment(x: Vector, margin: list[Matrix]) -> Matrix | None:
    """The line from x to the nearest place on its margin, if that is in the picture."""
    if not margin:
        return None
    starts, ends = np.vstack([c[:-1] for c in margin]), np.vstack([c[1:] for c in margin])
    along = ends - starts
    share = ((x - starts) * along).sum(axis=1) / np.maximum((along**2).sum(axis=1), 1e-12)
    places = starts + np.clip(share, 0, 1)[:, None] * along
    nearest = places[((places - x) ** 2).sum(axis=1).argmin()]
    return np.array([x, nearest]) if (np.abs(nearest) <= EXTENT).all() else None


def _presets() -> dict[str, Preset]:
    return {
        "moons": Preset(
            "Two moons",
            "Move an unmarked point, and nothing changes until it meets a margin. "
            "Then move a marked one.",
            classifiers.moons(),
            {"sigma": "1.4"},
        ),
        "outlier": Preset(
            "An outlier",
            "One blue point squeezes the hard margin. Lower C, and the SVM gives up on it.",
            classifiers.clouds_and((-1.6, -0.55)),
            {"kernel": "linear", "C": "inf"},
        ),
        "overlap": Preset(
            "Overlap",
            "Drag a point across its margin and then the boundary, and watch its mark change.",
            classifiers.clouds(2.6, 24) * [1.5, 1.5, 1],
            {"kernel": "linear", "C": "1"},
        ),
        "xor": Preset(
            "XOR",
            "No line will do, so the hard margin fails. Choose the quadratic kernel.",
            classifiers.xor(),
            {"kernel": "linear", "C": "inf"},
        ),
        "rings": Preset(
            "Two rings",
            "Narrow the kernel, and more and more points become support vectors.",
            classifiers.rings(),
            {"sigma": "2"},
        ),
        "empty": Preset("No points", "Place points of your own.", [], {"kernel": "linear"}),
    }


SUPPORT_VECTOR_MACHINE = Kind(
    "Support vector machine",
    Rules(
        {
            "kernel": classifiers.KERNEL,
            "sigma": classifiers.SIGMA,
            "C": slider_setting("Price C", "0.01 0.03 0.1 0.3 1 3 10 30 100 1000 inf", "10"),
        }
    ),
    draw,
    svm,
    _presets,
    classifiers.LEGEND
    | {
        "margin": "margins",
        "slack": "slack, back to the margin",
        "free": "free",
        "capped": "capped",
        "wrong": "capped and wrong",
    },
    ("Margin 1/‖w‖", "Total slack Σξ", *RINGS.values()),
    "The solver stopped short of the optimum, so the picture is approximate. Lower C.",
)
