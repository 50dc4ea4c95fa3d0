"""The support vector machine, with its margins, slack and support vectors."""

import numpy as np

from kernelcourse.arrays import Matrix, Vector
from kernelcourse.models.svm import SVM
from kernelcourse.playgrounds import classes
from kernelcourse.playgrounds.contours import GRID, outlines
from kernelcourse.playgrounds.scene import Kind, Preset, Scene, Shape, figure
from kernelcourse.playgrounds.state import REACH, Rules, State, scale
from kernelcourse.validation.errors import NotSeparableError

TOL = 1e-6
BLUR = 100 * TOL  # slack and weights below this are the solver's doing
KINDS = {"free": "Free: 0 < α < C", "capped": "Capped, right side", "wrong": "Capped, wrong side"}


def svm(state: State) -> SVM:
    return SVM(classes.kernel_of(state), C=float(state.settings["C"]), tol=TOL, max_steps=5000)


def draw(state: State) -> Scene:
    X, y = classes.data_of(state)
    if scene := classes.too_few(y):
        return scene
    try:
        model = svm(state).fit(X, y)
    except NotSeparableError:
        if classes.is_separable_in_theory(state):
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
    slack = np.where(model.slack_ > BLUR, model.slack_, 0)
    scene = Scene(f"The boundary depends on {len(model.support_)} of the {len(y)} points.")
    for i in model.support_.tolist():
        is_free = model.alpha_[i] < model.C
        scene.rings[i] = "free" if is_free else "capped" if slack[i] < 1 - BLUR else "wrong"
    scene.remarks = {
        i: f"α = {figure(model.alpha_[i])}, ξ = {figure(slack[i])}" for i in range(len(y))
    }
    is_flat = model.margin_ > 1 / BLUR
    scene.numbers = {
        "Margin 1/‖w‖": "∞" if is_flat else figure(model.margin_),
        "Total slack Σξ": figure(slack.sum()),
        **{name: str(list(scene.rings.values()).count(kind)) for kind, name in KINDS.items()},
    }
    if is_flat:
        scene.message = "The best w is 0: every place gets the same score, so there is no boundary."
        return scene

    scores = model.decision_function(GRID)
    if scores.min() > 0 or scores.max() < 0:
        scene.message = "One class is predicted everywhere in the picture, so no boundary shows."
    margins = {side: outlines(side * scores - 1) for side in (1.0, -1.0)}
    ways = [_way_back(X[i], margins[y[i]]) for i in np.flatnonzero(slack)]
    scene.shapes = [
        *classes.regions(scores),
        Shape("margin", margins[1] + margins[-1]),
        Shape("slack", [way for way in ways if way is not None]),
    ]
    return scene


def _way_back(x: Vector, margin: list[Matrix]) -> Matrix | None:
    """The line from x to the nearest place on its margin, if that is in the picture."""
    if not margin:
        return None
    starts, ends = np.vstack([c[:-1] for c in margin]), np.vstack([c[1:] for c in margin])
    along = ends - starts
    share = ((x - starts) * along).sum(axis=1) / np.maximum((along**2).sum(axis=1), 1e-12)
    places = starts + np.clip(share, 0, 1)[:, None] * along
    nearest = places[((places - x) ** 2).sum(axis=1).argmin()]
    return np.array([x, nearest]) if (np.abs(nearest) <= REACH).all() else None


def _presets() -> dict[str, Preset]:
    return {
        "moons": Preset(
            "Two moons",
            "Move an unmarked point, and nothing changes until it meets a margin. "
            "Then move a marked one.",
            classes.moons(),
            {"sigma": "1.4"},
        ),
        "outlier": Preset(
            "An outlier",
            "One blue point squeezes the hard margin. Lower C, and the SVM gives up on it.",
            classes.clouds_and((-1.6, -0.55)),
            {"kernel": "linear", "C": "inf"},
        ),
        "overlap": Preset(
            "Overlap",
            "Drag a point across its margin and then the boundary, and watch its mark change.",
            classes.clouds(2.6, 24) * [1.5, 1.5, 1],
            {"kernel": "linear", "C": "1"},
        ),
        "xor": Preset(
            "XOR",
            "No line will do, so the hard margin fails. Choose the quadratic kernel.",
            classes.xor(),
            {"kernel": "linear", "C": "inf"},
        ),
        "rings": Preset(
            "Two rings",
            "Narrow the kernel, and more and more points become support vectors.",
            classes.rings(),
            {"sigma": "2"},
        ),
        "empty": Preset("No points", "Place points of your own.", [], {"kernel": "linear"}),
    }


SUPPORT_VECTOR_MACHINE = Kind(
    "Support vector machine",
    Rules(
        {
            "kernel": classes.KERNEL,
            "sigma": classes.SIGMA,
            "C": scale("Price C", "0.01 0.03 0.1 0.3 1 3 10 30 100 1000 inf", "10"),
        }
    ),
    draw,
    svm,
    _presets,
    classes.LEGEND
    | {
        "margin": "margins",
        "slack": "slack, back to the margin",
        "free": "free",
        "capped": "capped",
        "wrong": "capped and wrong",
    },
    ("Margin 1/‖w‖", "Total slack Σξ", *KINDS.values()),
    "The solver stopped short of the optimum, so the picture is approximate. Lower C.",
)
