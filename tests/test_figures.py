import json
import re

import ipywidgets
import matplotlib as mpl
import matplotlib.pyplot as plt
import numpy as np
import pytest
from matplotlib.colors import to_hex
from pytest import approx

from kernelcourse import figures
from kernelcourse.figures.source import TOPICS

mpl.use("Agg")


@pytest.fixture
def ax():
    _, ax = plt.subplots()
    figures.plane(ax, (-3, 3))
    yield ax
    plt.close("all")


@pytest.fixture
def shown(monkeypatch):
    """What would have been displayed in a notebook."""
    bundles = []
    monkeypatch.setattr("IPython.display.display", lambda bundle, raw: bundles.append(bundle))
    return bundles


def line_to(top):
    plt.subplots(figsize=(1, 1))[1].plot([0, 1, top])
    return f"top < {top + 1}</script>"


def live_parts(bundle):
    name = "IPY_MODEL_" + bundle["application/vnd.jupyter.widget-view+json"]["model_id"]
    return ipywidgets.widget_serialization["from_json"](name, None).children


def stored_frames(bundle):
    return json.loads(re.search(r'json">(.*?)</script>', bundle["text/html"])[1])


def test_the_later_label_is_drawn_as_the_positive_class(ax):
    figures.points(ax, [[0, 1], [2, 3]], ["yes", "no"])
    drawn = {
        dots.get_label(): (to_hex(dots.get_facecolor()[0]), dots.get_offsets().tolist())
        for dots in ax.collections
    }
    assert drawn == {"yes": (figures.POSITIVE, [[0, 1]]), "no": (figures.NEGATIVE, [[2, 3]])}


def test_a_hyperplane_and_its_margins_lie_where_they_should(ax):
    figures.hyperplane(ax, [3, 4], -5, margin=0.5)
    distances = [(line.get_xydata() @ [3, 4] - 5) / 5 for line in ax.lines]
    assert np.array(distances) == approx(np.array([[-0.5, -0.5], [0.5, 0.5], [0, 0]]))
    assert ax.get_xlim() == ax.get_ylim() == (-3, 3)


def test_regions_traces_the_levels_of_the_function(ax):
    figures.regions(ax, lambda X: (X**2).sum(axis=1) - 4, margins=True, shade=False)
    for curve, level in zip(ax.collections, [-1, 1, 0], strict=True):
        assert (curve.get_paths()[0].vertices ** 2).sum(axis=1) - 4 == approx(level, abs=1e-3)


def test_points_in_more_than_two_dimensions_are_refused(ax):
    with pytest.raises(ValueError, match="Only 2 features"):
        figures.points(ax, np.eye(3), [1, -1, 1])


def test_a_live_slider_draws_only_the_position_asked_for(shown):
    asked = []
    figures.slider(lambda v: asked.append(v) or line_to(v), [2, 3, 4], label="top", alt="A line.")
    picture, control, note = live_parts(shown[0])
    before = picture.value
    control.index = 2
    assert asked == [2, 4]
    assert picture.value != before and 'alt="A line."' in picture.value
    assert note.value.startswith("top &lt; 5")
    assert plt.get_fignums() == []


def test_a_live_slider_needs_no_method_that_ipywidgets_7_lacks(shown, monkeypatch):
    with monkeypatch.context() as colab:
        colab.delattr(ipywidgets.Widget, "_repr_mimebundle_")
        figures.slider(line_to, [2, 3], label="top", alt="A line.")
    box = live_parts(shown[0])
    view = "application/vnd.jupyter.widget-view+json"
    assert shown[0][view] | {"model_id": box[0].model_id} == box[0]._repr_mimebundle_()[view]


def test_a_live_slider_shows_an_error_in_place_of_a_stale_picture(shown):
    figures.slider(lambda v: line_to(1 / v), [1, 0], label="v", alt="A line.")
    picture, control, note = live_parts(shown[0])
    control.index = 1
    assert picture.value == "" and "ZeroDivisionError" in note.value


def test_a_later_cell_that_reuses_a_name_does_not_change_the_slider(shown, monkeypatch):
    notebook = {"height": 10}
    monkeypatch.setattr("kernelcourse.figures.sliders._notebook_variables", lambda: notebook)
    figures.slider(lambda v: line_to(v * notebook["height"]), [1, 2], label="v", alt="A line.")
    notebook["height"] = 500
    _, control, note = live_parts(shown[0])
    control.index = 1
    assert note.value.startswith("top &lt; 21")
    assert notebook == {"height": 500}


@pytest.mark.parametrize(
    ("values", "names"),
    [
        ([0.1 + 0.2, 1e4, -0.0], ["0.3", "10000", "0"]),
        ([1.0001, 1.0002], ["1.0001", "1.0002"]),
        (np.arange(2), ["0", "1"]),
    ],
)
def test_the_built_book_gets_every_frame_with_its_value(shown, monkeypatch, values, names):
    monkeypatch.setenv("KERNELCOURSE_STATIC", "1")
    figures.slider(line_to, values, label="top", alt="A line.", start=1)
    frames = stored_frames(shown[0])
    assert [frame["value"] for frame in frames] == names
    assert frames[0]["note"].endswith("</script>")
    assert f'<img src="{frames[1]["source"]}"' in shown[0]["text/html"]


@pytest.mark.parametrize(
    ("draw", "values", "start", "message"),
    [
        (line_to, [1], 0, "at least two"),
        (line_to, [1, 2], 2, "start is an index"),
        (lambda value: None, [1, 2], 0, "one figure"),
    ],
)
def test_a_slider_that_cannot_work_fails_its_cell(draw, values, start, message):
    with pytest.raises(ValueError, match=message):
        figures.slider(draw, values, label="v", alt="A line.", start=start)


@pytest.mark.parametrize("topic", TOPICS)
def test_displayed_source_is_python_that_fits_one_screen_of_the_page(shown, topic):
    figures.show_source(topic)
    code = re.fullmatch(r"```python\n(def .*)```", shown[0]["text/markdown"], re.DOTALL)[1]
    compile(code, topic, "exec")
    assert len(code.splitlines()) <= 40
    assert [line for line in code.splitlines() if len(line) > 84] == []


def test_an_unknown_topic_lists_the_known_ones():
    with pytest.raises(ValueError, match="smo-step"):
        figures.show_source("smo")
