"""A figure with a slider: recomputed under a live kernel, and drawn ahead for the built book."""

import html
import json
import numbers
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from typing import Any

import matplotlib.pyplot as plt
import numpy as np

from kernelcourse.figures.pictures import as_data_url

STATIC_VARIABLE = "KERNELCOURSE_STATIC"  # set by the book's build, for the chapters' kernels
WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"


@dataclass(frozen=True)
class Frame:
    value: str
    source: str  # the picture, as a data address
    width: int
    note: str


def slider(
    draw: Callable[[Any], str | None],
    values: Iterable[Any],
    *,
    label: str,
    alt: str,
    start: int = 0,
) -> None:
    """Show the figure that `draw(value)` makes, with a slider that runs through `values`.

    `draw` sees the notebook's variables as they were when this cell ran.

    Args:
        draw: Makes one Matplotlib figure, and does not show it. If it returns a sentence,
            that appears under the slider.
        values: The positions: numbers, or anything else with a short `str`.
        label: The name of what the slider changes, as plain text.
        alt: What the figure shows, for readers who cannot see it.
        start: The index in `values` of the position to begin at.
    """
    from IPython.display import display

    values = list(values)
    if len(values) < 2:
        raise ValueError(f"A slider needs at least two values, not {len(values)}.")
    if not isinstance(start, numbers.Integral) or not 0 <= start < len(values):
        raise ValueError(f"start is an index into values, 0 to {len(values) - 1}, not {start!r}.")
    names = _names(values)

    notebook = _notebook_variables()
    variables = dict(notebook)

    def frame_at(position: int) -> Frame:
        with _restored(notebook, variables):
            return _render(draw, values[position], names[position])

    # The first frame is drawn in the cell either way, so an error in `draw` fails the cell.
    summary = f"<Slider for {label}: {len(values)} positions from {names[0]} to {names[-1]}>"
    if os.environ.get(STATIC_VARIABLE):
        frames = [frame_at(position) for position in range(len(values))]
        view: dict[str, Any] = {"text/html": _static_html(frames, label, alt, int(start))}
    else:
        # Not the widget's _repr_mimebundle_, which the ipywidgets 7 of Colab lacks.
        model_id = _widget(frame_at, names, label, alt, start).model_id
        view = {WIDGET_VIEW: {"version_major": 2, "version_minor": 0, "model_id": model_id}}
    display(view | {"text/plain": summary}, raw=True)


def _notebook_variables() -> dict[str, Any]:
    from IPython.core.getipython import get_ipython

    return getattr(get_ipython(), "user_ns", {})


@contextmanager
def _restored(namespace: dict[str, Any], earlier: dict[str, Any]) -> Iterator[None]:
    """Lend names their earlier values. A later cell's `X = …` must not change this figure."""
    rebound = {name: now for name, now in namespace.items() if earlier.get(name, now) is not now}
    namespace.update({name: earlier[name] for name in rebound})
    try:
        yield
    finally:
        namespace.update(rebound)


def _names(values: list[Any]) -> list[str]:
    """Each value in as few digits, three at least, as tell it from the others."""
    for digits in range(3, 18):
        names = [_name(value, digits) for value in values]
        if len(set(names)) == len(set(map(str, values))):
            break
    return names


def _name(value: Any, digits: int) -> str:
    if not isinstance(value, float | np.floating):
        return str(value)
    rounded = float(f"{value:.{digits}g}") + 0.0  # adding 0 turns −0 into 0
    return f"{rounded:.{max(digits, 7)}g}".replace("inf", "∞")


def _render(draw: Callable[[Any], str | None], value: Any, name: str) -> Frame:
    before = set(plt.get_fignums())
    try:
        note = draw(value)
        made = set(plt.get_fignums()) - before
        if len(made) != 1:
            raise ValueError(
                f"draw must make one figure and not call plt.show(), but it left {len(made)}."
            )
        source, width = as_data_url(plt.figure(made.pop()), quality=80)
    finally:
        for number in set(plt.get_fignums()) - before:
            plt.close(number)
    return Frame(name, source, width, note if isinstance(note, str) else "")


def _image(frame: Frame, alt: str) -> str:
    return (
        f'<img src="{frame.source}" alt="{html.escape(alt)}" width="{frame.width}" '
        'style="max-width: 100%; height: auto">'
    )


def _static_html(frames: list[Frame], label: str, alt: str, start: int) -> str:
    """The markup that publishing/static/sliders.js brings to life."""
    first = frames[start]
    data = json.dumps([asdict(frame) for frame in frames]).replace("<", "\\u003c")
    return (
        f'<div class="kc-slider">{_image(first, alt)}'
        f"<label><span>{html.escape(label)}</span>"
        f'<input type="range" min="0" max="{len(frames) - 1}" value="{start}" autocomplete="off" '
        f'aria-label="{html.escape(label)}" disabled>'
        f'<output aria-live="off">{html.escape(first.value)}</output></label>'
        f'<p aria-live="polite">{html.escape(first.note)}</p>'
        f'<script type="application/json">{data}</script></div>'
    )


def _widget(
    frame_at: Callable[[int], Frame], names: list[str], label: str, alt: str, start: int
) -> Any:
    import ipywidgets as widgets

    # An HTML widget, because an Output widget flickers and hides errors from nbclient.
    picture, note = widgets.HTML(), widgets.HTML()
    control = widgets.SelectionSlider(
        options=[(name, position) for position, name in enumerate(names)],
        value=start,
        description=label,
        style={"description_width": "initial"},
        layout={"width": "min(100%, 680px)"},
    )

    def show(position: int) -> None:
        frame = frame_at(position)
        picture.value, note.value = _image(frame, alt), html.escape(frame.note)

    def on_move(change: dict[str, Any]) -> None:
        try:
            show(change["new"])
        except Exception as error:  # Jupyter would only log it, and leave a stale picture
            picture.value, note.value = "", html.escape(f"{type(error).__name__}: {error}")

    show(start)
    control.observe(on_move, names="value")
    return widgets.VBox([picture, control, note]).add_class("kc-slider")
