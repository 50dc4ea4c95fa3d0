"""The Sphinx extension that `_config.yml` loads. It loads the other three."""

import os
import re
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.environment import BuildEnvironment

from kernelcourse.exercises.catalogue import BANK
from kernelcourse.figures.environment import STATIC_VARIABLE
from kernelcourse.publishing.course import package_files

STATIC_FILES = Path(__file__).parent / "static"
CHAPTER = re.compile(r"(?:.*/)?(\d\d)-[^/]*")
CAPTION = re.compile(r"Figure \w+\.\d+\.")
PUNCTUATION = re.compile(r"[.,;:?)]+")
ARIA = {
    ' aria-label="Toggle hidden content"': "",  # it hides a fold's own words from a screen reader
    'role="doc-biblioentry"': 'role="listitem"',  # a list may hold nothing else
}


def setup(app: Sphinx) -> dict[str, Any]:
    app.connect("config-inited", prepare)
    app.connect("env-get-outdated", outdate_chapters)
    app.connect("doctree-read", join_printed_text)
    app.connect("doctree-read", mark_captions)
    app.connect("doctree-read", keep_punctuation_with_formulas)
    # After Sphinx's own numbering, which runs at the default priority of 500.
    app.connect("env-get-updated", number_by_chapter, priority=900)
    app.connect("html-page-context", drop_thebe, priority=900)
    app.connect("html-page-context", mend_aria)
    app.add_css_file("kernelcourse.css", priority=900)
    for script in ("figures.js", "sliders.js"):
        app.add_js_file(script, loading_method="defer")
    for part in ("exercise", "playground", "download"):
        app.setup_extension(f"kernelcourse.publishing.{part}_extension")
    return {"parallel_read_safe": True, "parallel_write_safe": True}


def prepare(app: Sphinx, config: Config) -> None:
    os.environ[STATIC_VARIABLE] = "1"  # the chapters' kernels inherit it
    os.environ["TQDM_DISABLE"] = "1"  # a progress bar would leave an empty output in the page
    config.html_scaled_image_link = False  # a tap enlarges a figure in place
    config.html_static_path.append(str(STATIC_FILES))


def outdate_chapters(app: Sphinx, env: BuildEnvironment, *_: set[str]) -> list[str]:
    """Sphinx reruns only the notebooks that changed. A change to the package must rerun all."""
    sources = [path for path in package_files() if not path.is_relative_to(BANK)]
    changed = max(path.stat().st_mtime for path in [*sources, Path(__file__)])
    return [
        name
        for name, read_at in env.all_docs.items()  # in microseconds
        if str(env.doc2path(name)).endswith(".ipynb") and read_at < changed * 1e6
    ]


def join_printed_text(app: Sphinx, doctree: nodes.document) -> None:
    """A kernel sends text in pieces cut by a timer. `nb_merge_streams` would break lines there."""
    for block in list(doctree.findall(nodes.literal_block)):
        before = block.previous_sibling()
        is_continuation = (
            isinstance(before, nodes.Element) and before["classes"] == block["classes"]
        )
        if "stream" in block["classes"] and is_continuation:
            text = before.astext() + block.astext()
            before[:], before.rawsource = [nodes.Text(text)], text
            block.parent.remove(block)


def mark_captions(app: Sphinx, doctree: nodes.document) -> None:
    """A caption is a paragraph that opens with **Figure 2.1.**, so that Jupyter shows it too."""
    for strong in doctree.findall(nodes.strong):
        opening = strong.astext()
        if CAPTION.fullmatch(opening) and strong.parent.astext().startswith(opening):
            strong.parent["classes"].append("kc-caption")


def keep_punctuation_with_formulas(app: Sphinx, doctree: nodes.document) -> None:
    """A browser would otherwise start a line with the full stop that follows a formula."""
    for formula in list(doctree.findall(nodes.math)):
        parent = formula.parent
        place = parent.index(formula)
        after = parent[place + 1] if place + 1 < len(parent) else None
        if isinstance(after, nodes.Text) and (marks := PUNCTUATION.match(after)):
            both = nodes.inline("", "", formula, nodes.Text(marks[0]), classes=["kc-unbroken"])
            parent[place : place + 2] = [both, nodes.Text(after[marks.end() :])]


def number_by_chapter(app: Sphinx, env: BuildEnvironment) -> list[str]:
    """Number theorems and equations by the chapter's file name: Theorem 10.1 is in `10-…`.

    Sphinx would count entries in the contents, so leaving a chapter out would renumber the rest.
    Any other page is an appendix, and counts from A.1.
    """
    for name, kinds in env.toc_fignumbers.items():
        chapter: Any = int(match[1]) if (match := CHAPTER.fullmatch(name)) else "A"
        for numbers in kinds.values():
            for count, label in enumerate(sorted(numbers, key=numbers.__getitem__), 1):
                numbers[label] = (chapter, count)
    return []


def mend_aria(app: Sphinx, page: str, template: str, context: dict[str, Any], _: Any) -> None:
    for wrong, right in ARIA.items() if "body" in context else ():
        context["body"] = context["body"].replace(wrong, right)


def drop_thebe(app: Sphinx, page: str, template: str, context: dict[str, Any], _: Any) -> None:
    """The book does not use Thebe, whose scripts are added twice and then throw on every page."""

    def is_thebe(asset: Any) -> bool:
        return (
            "thebe" in f"{getattr(asset, 'filename', '')}{getattr(asset, 'attributes', '')}".lower()
        )

    for kind in ("script_files", "css_files"):
        context[kind][:] = [asset for asset in context[kind] if not is_thebe(asset)]
