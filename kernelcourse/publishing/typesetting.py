"""Small repairs to the pages that Sphinx and the other extensions write."""

import re
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx

CAPTION = re.compile(r"Figure \w+\.\d+\.")
PUNCTUATION = re.compile(r"[.,;:?)]+")
ARIA = {
    ' aria-label="Toggle hidden content"': "",  # it hides the toggle's words from a screen reader
    'role="doc-biblioentry"': 'role="listitem"',  # a list may hold nothing else
}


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


def mend_aria(app: Sphinx, page: str, template: str, context: dict[str, Any], _: Any) -> None:
    for wrong, right in ARIA.items() if "body" in context else ():
        context["body"] = context["body"].replace(wrong, right)


def drop_thebe(app: Sphinx, page: str, template: str, context: dict[str, Any], _: Any) -> None:
    """The book does not use Thebe, whose scripts are added twice and then throw on every page."""

    def is_thebe(asset: Any) -> bool:
        marks = f"{getattr(asset, 'filename', '')}{getattr(asset, 'attributes', '')}"
        return "thebe" in marks.lower()

    for kind in ("script_files", "css_files"):
        context[kind][:] = [asset for asset in context[kind] if not is_thebe(asset)]
