"""Among the parts that teach, imports run one way."""

import ast

import pytest

from kernelcourse.documents.book import PACKAGE

LAYERS = ["figures", "exercises playgrounds", "documents", "browser", "publishing classroom", "cli"]
LEVELS = {part: level for level, parts in enumerate(LAYERS) for part in parts.split()}


def imported_by(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import | ast.ImportFrom):
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            names = [(prefix + alias.name).split(".") for alias in node.names]
            yield from (name[1] for name in names if name[0] == "kernelcourse" and name[1:])


@pytest.mark.parametrize("part", [part for part in LEVELS if part != "cli"])
def test_a_part_imports_only_the_layers_below_it(part):
    imported = {name for path in (PACKAGE / part).rglob("*.py") for name in imported_by(path)}
    assert imported
    assert {name for name in imported - {part} if LEVELS.get(name, -1) >= LEVELS[part]} == set()
