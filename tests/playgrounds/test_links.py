"""Links, and the `Playground` that a notebook holds."""

import subprocess
import sys
from unittest.mock import Mock

import numpy as np
import pytest
from IPython.core.formatters import DisplayFormatter

from kernelcourse.playgrounds import Playground
from kernelcourse.playgrounds.catalogue import KINDS, respond

# Readers keep links, so each of these must open in every later release.
KEPT = {
    "perceptron": "?playground=perceptron&intercept=yes&step=1&n=2&points=1.5,2,1;-1,0.25,-1",
    "kernel-perceptron": "?playground=kernel-perceptron&kernel=cubic&sigma=1&n=1&points=1,2,1",
    "svm": "?playground=svm&kernel=gaussian&sigma=0.7&C=inf&n=2&points=1.5,2,1;-1,0.25,-1",
    "gaussian-process": "?playground=gaussian-process&kernel=rough&sigma=2&noise=0&n=1&points=1,2",
}
OPTIONS = {
    "intercept": "no yes",
    "kernel": "linear quadratic cubic gaussian matern rough periodic",
    "sigma": "0.2 0.3 0.4 0.5 0.7 1 1.4 2 3 5",
    "C": "0.01 0.03 0.1 0.3 1 3 10 30 100 1000 inf",
    "noise": "0 0.01 0.03 0.1 0.2 0.3 0.5 1",
}
DAMAGED = {
    "?playground=svm": "list of points",
    "?playground=svm&n=2&points=1,2,1": "cut short",
    "?playground=sv": "playground=svm",
    "?playground=svm&points=1,2": "Point 1 is not 3 numbers",
    "?playground=svm&points=1,2,1;a,b,c": "Point 2 is not 3 numbers",
    "?playground=svm&points=nan,2,1": "Point 1 is not",
    "?playground=svm&points=1,2,0": "label of point 1",
    "?playground=svm&points=1e300,2,1": "outside the picture",
    "?playground=svm&C=-1&points=": "C must be one of",
    "?playground=svm&step=-1&points=": "whole number",
    "?playground=svm&points=" + "0,0,1;" * 101: "100 points, not 101",
}


def ask(name, link):
    request = {"name": name, "state": {"points": [], "settings": {}}, "link": link}
    return respond(request)


@pytest.mark.parametrize("name", KINDS)
def test_a_kept_link_comes_back_whole_even_after_a_mail_program_has_had_it(name):
    mangled = f"https://example.org/a.html{KEPT[name].replace(',', '%2C')}&utm_source=x#top"
    for link in (KEPT[name], mangled):
        assert ask(name, link)["link"] == f"{KEPT[name]}#playground-{name}"


def test_no_value_that_a_link_could_hold_is_withdrawn():
    offered = {
        (key, value)
        for kind in KINDS.values()
        for key, setting in kind.rules.settings.items()
        for value in setting.options
    }
    assert {(key, v) for key, values in OPTIONS.items() for v in values.split()} == offered


@pytest.mark.parametrize(("link", "words"), DAMAGED.items(), ids=range(len(DAMAGED)))
def test_a_damaged_link_is_named_and_leaves_the_state_alone(link, words):
    answer = ask("svm", link)
    assert words in answer["problem"] and answer["state"]["points"] == []
    with pytest.raises(ValueError, match=words):
        Playground("svm", link=link)


def test_a_notebook_gets_copies_of_the_points_and_a_fitted_model():
    playground = Playground("svm", link=KEPT["svm"])
    playground.X[:], playground.y[:] = 0, 0
    assert playground.X.tolist() == [[1.5, 2], [-1, 0.25]] and playground.y.tolist() == [1, -1]
    model = playground.model()
    assert (model.C, model.kernel.sigma) == (np.inf, 0.7)
    assert np.allclose(model.decision_function(playground.X), [1, -1])
    process = Playground("gaussian-process", link=KEPT["gaussian-process"])
    assert np.allclose(process.model().predict(process.X), [2])


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"name": "SVM"}, "name must be one of"),
        ({"name": "svm", "preset": "xo"}, "preset must be one of .*'xor'"),
        ({"name": "svm", "preset": "xor", "link": KEPT["svm"]}, "not both"),
    ],
)
def test_a_slip_is_refused(arguments, words):
    with pytest.raises(ValueError, match=words):
        Playground(**arguments)


def test_with_numpy_alone_each_is_a_still_picture_that_says_what_to_install():
    script = (
        "import sys; sys.modules.update(scipy=None, matplotlib=None, anywidget=None)\n"
        "from kernelcourse.playgrounds import Playground\n"
        f"for name in {list(KINDS)}:\n"
        "    html = Playground(name)._repr_mimebundle_()['text/html']\n"
        "    print('kc-point' in html and 'install anywidget' in html)"
    )
    printed = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert printed.stdout.split() == ["True"] * 4, printed.stderr


def test_on_colab_a_cells_last_line_names_the_widget_manager(monkeypatch):
    colab = Mock(**{"_widgets._installed_url": "manager.js"})
    monkeypatch.setitem(sys.modules, "google.colab.output", colab)
    data, metadata = DisplayFormatter().format(Playground("svm"))
    view = "application/vnd.jupyter.widget-view+json"
    assert data[view]["model_id"] and data["text/plain"] == "<Playground 'svm' with 40 points>"
    assert metadata == {view: {"colab": {"custom_widget_manager": {"url": "manager.js"}}}}
