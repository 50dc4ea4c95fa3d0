"""Finding written answers, and showing them as text, formulas and pictures alone."""

import copy
import html.parser
from xml.etree import ElementTree

import pytest
from made_up import CHOICE, PICTURE, PROOF, WRITTEN_PLAN

from kernelcourse.classroom.marks.rendering import to_html


class Tags(html.parser.HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.found = []
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.found.append((tag, dict(attributes)))


def test_an_answer_is_found_wherever_it_was_written(course):
    course.assign(WRITTEN_PLAN)
    below = course.notebook().add("In a new cell", kind="markdown").add("print('in code')")
    bare = course.notebook()
    bare.cell("**Answer to").update(source="With no first line and no metadata", metadata={})
    moved = course.notebook()
    moved.cell("**Answer to")["source"] = "Moved to the top"
    moved.cells.reverse()
    in_question = course.notebook()
    in_question.cell("## Exercise")["source"] += "\n\nTyped under the question"
    twice = course.notebook().write("First copy")
    twice.cells.append(copy.deepcopy(twice.cells[-1]) | {"source": "Second copy"})
    notebooks = [below, bare, moved, in_question, twice, course.notebook()]
    course.grade({f"s{i}.ipynb": notebook for i, notebook in enumerate(notebooks)})

    sections = course.page("answers.html").split('<section class="answer">')
    expected = [
        "Rubric",
        "new cell",
        "no metadata",
        "Moved to",
        "Typed under",
        "Second",
        "No answer",
    ]
    assert [words in section for words, section in zip(expected, sections, strict=True)] == [
        True
    ] * 7
    assert "in code" in sections[1] and "First copy" in sections[5]
    assert "Double-click" not in "".join(sections) and "import" not in sections[3]


def test_work_on_a_checked_exercise_is_not_part_of_the_written_one_above(course):
    course.assign(f"title: T\nexercises: [{PROOF}, {CHOICE}]")
    course.grade({"a.ipynb": course.notebook().write("A proof").answer(CHOICE).add("scratch = 1")})
    answers = course.page("answers.html")
    assert "A proof" in answers and "scratch" not in answers and "step_size" not in answers


def test_formulas_and_photographs_are_in_the_page_itself(course):
    course.assign(WRITTEN_PLAN)
    notebook = course.notebook().write(
        "So $\\|w\\|^2 < t$ and\n$$\\begin{aligned} a &= b \\\\ &\\le c \\end{aligned}$$\n\n"
        '![page 1](attachment:page%201.png) <img src="attachment:two.png" width=200>\n'
        f"![](data:image/png;base64,{PICTURE}) ![](https://example.org/a.png) $\\frac{{1$"
    )
    notebook.cell("**Answer to")["attachments"] = {
        "page 1.png": {"image/png": PICTURE},
        "two.png": {"image/jpeg": [PICTURE[:8], "\n", PICTURE[8:]]},
        "never shown.png": {"image/gif": PICTURE},
    }
    course.grade({"a.ipynb": notebook})
    for page in (course.page("feedback/a.html"), course.page("answers.html").split("<section")[1]):
        tags = Tags(page).found
        kinds = [attributes["src"].partition(";")[0] for tag, attributes in tags if tag == "img"]
        assert kinds == [f"data:image/{kind}" for kind in ("png", "jpeg", "png", "gif")]
        assert [tag for tag, _ in tags].count("mtr") == 2 and "‖" in page
        assert "not in the notebook" in page and ">$\\frac{1$</code>" in page


@pytest.mark.parametrize(
    "text",
    [
        "<script>alert(1)</script> <b onclick=x>b</b> </section>",
        "[a](javascript:alert(1)) <iframe src=x>",
        r"$\text{<script>alert(1)</script>}$ $\text{&#x3C;b&#x3E;}$",
        r'$\href{javascript:x}{a} \style{color:red}{a} \hspace{1" onclick="x} \color{"><b>}a$',
        '![" onerror="x](attachment:"><script>) ![a](data:image/svg+xml;base64,AAAA)',
        '```html"><script>\n<b>\n```\n\n$$a$$ ("><script>)',
    ],
)
def test_a_students_text_stays_text(text):
    for tag, attributes in Tags(to_html(text)).found:
        assert tag in ("p", "em", "pre", "code", "span", "div") or tag.startswith("m")
        assert not {"href", "src", "style"} & set(attributes)
        assert not [name for name in attributes if name.startswith("on")]


@pytest.mark.parametrize(
    "text",
    [
        "Expand:\n$$\n\\|x\\|^2\n- 2x\n+ z\n$$\nand so on.",
        "Expand: $$\\|x\\|^2\n- 2x\n=\nz$$",
        "So $\\|x\\|^2\n- 2x$, and $a_1 * b_1 * c$.",
        "So $ \\|x\\| $2 and 3$y$.",
        "So $\\bigl\\|x\\bigr\\| \\not= 0$.",
        "> $$\\|x\\|\n> - 1$$",
        "    indented $\\|x\\|$",
        "| a | b |\n|---|---|\n| $\\|x\\|$ | $|y|$ |",
        "Then\n\\begin{align}\n\\|x\\| &= a \\\\\n&- b \\tag{1}\n\\end{align}",
        "\\begin{gather*}\n\\lVert x \\rVert \\\\\n- b\n\\end{gather*}",
        "So \\\\(\\|x\\|\\\\) and \\[\n\\|x\\|\n- 1\n\\]",
    ],
)
def test_a_formula_keeps_its_signs_and_norms_wherever_it_stands(text):
    page = to_html(text)
    tags = {tag for tag, _ in Tags(page).found}
    assert "math" in tags and not tags & {"li", "em", "h1", "h2"}
    assert page.count("‖") == 2 * (text.count("\\|x") + text.count("lVert")) and "$" not in page


@pytest.mark.parametrize(
    "typed",
    [
        "$\\norm{x}$",
        "$a \\not\\le b$",
        "$\\newcommand{\\R}{\\mathbb{R}}$",
        "$$\\begin{tikzcd} a \\end{tikzcd}$$",
        "$$\n\\|x\\|\n\n- 1\n$$",
        "$$\n\\|x\\|\n- 1",
        "$\\|x\\| * a * b",
        "\\|",
    ],
)
def test_what_cannot_be_typeset_is_shown_as_typed(typed):
    assert f">{typed}</code>" in to_html(f"So {typed}") and "<math" not in to_html(typed)


def test_code_and_escaped_dollars_are_not_formulas():
    page = to_html("`$a$` costs \\$5 or \\$6.\n\n```\n$$b$$\n```")
    assert "<code>$a$</code> costs $5 or $6." in page and "$$b$$" in page and "<math" not in page


@pytest.mark.parametrize("base", [r"\begin{pmatrix}a&b\\[4pt]c&d\end{pmatrix}", r"\binom{n}{k}"])
def test_a_power_of_something_in_brackets_is_a_power(base):
    page = to_html(f"${base}^{{-1}}$")
    (power,) = ElementTree.fromstring(page).iter("msup")
    assert len(power) == 2 and "".join(power[1].itertext()) == "−1" and "4pt" not in page
