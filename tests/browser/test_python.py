"""The worker, called from a page that has no playground."""

import pytest

import kernelcourse as kc

pytestmark = [pytest.mark.browser, pytest.mark.usefixtures("browser", "bundled")]

CALL = "([name, ...args]) => callPython(name, args).catch((error) => error.message)"


@pytest.fixture(scope="module")
def page(visit, site):
    with visit(f"{site}notation.html") as page:
        page.add_script_tag(url="../_static/browser/python.js")
        assert page.workers == []
        yield page
        assert page.faults == [] and len(page.workers) == 1


def test_calls_made_together_share_the_loading_and_get_their_own_results(page):
    X, y = [[1, 2], [2, -1], [-1, 0]], [1, 1, -1]
    bound, words, shares = page.evaluate(
        """async (data) => {
          const shares = [];
          const bound = callPython("kernelcourse:mistake_bound", data, (s) => shares.push(s));
          const words = callPython("builtins:sorted", [["γ", "α"]]);
          return [await bound, await words, shares];
        }""",
        [X, y],
    )
    assert bound == pytest.approx(kc.mistake_bound(X, y)) and words == ["α", "γ"]
    assert len(shares) > 1 and shares == sorted(shares)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (["builtins:int", "x"], "ValueError: invalid literal"),
        (["math:absent"], "AttributeError"),
        (["builtins:float", "inf"], "not JSON compliant"),
    ],
)
def test_an_exception_spoils_only_its_own_call(page, call, words):
    page.evaluate(CALL, ["sys:setrecursionlimit", 777])
    assert words in page.evaluate(CALL, call)
    assert page.evaluate(CALL, ["sys:getrecursionlimit"]) == 777
