"""Rewrite a cell so that a statement which fails does not stop those after it."""

import ast

HANDLER = "__on_error__"
DEEPEST = 4  # Python allows only twenty nested blocks


class CarryOn(ast.NodeTransformer):
    """IPython applies this under cell magics too."""

    def visit_Module(self, node: ast.Module) -> ast.Module:
        # The last expression must stay one, to be the cell's value.
        end = len(node.body) - bool(node.body and isinstance(node.body[-1], ast.Expr))
        node.body[:end] = [_guarded(statement, 0) for statement in node.body[:end]]
        return ast.fix_missing_locations(node)


def _guarded(statement: ast.stmt, depth: int) -> ast.stmt:
    if isinstance(statement, ast.ImportFrom) and statement.module == "__future__":
        return statement
    call = ast.parse(f"{HANDLER}({sorted(_set_by(statement))!r})").body
    # Not `while`, which might never end without the line that failed.
    if depth < DEEPEST and isinstance(statement, ast.If | ast.For | ast.With):
        for block in (statement.body, getattr(statement, "orelse", [])):
            block[:] = [_guarded(inner, depth + 1) for inner in block]
    handler = ast.ExceptHandler(ast.Name("Exception", ast.Load()), None, call)
    return ast.copy_location(ast.Try([statement], [handler], [], []), statement)


def _set_by(node: ast.AST) -> set[str]:
    if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
        return {node.id}
    if isinstance(node, ast.FunctionDef | ast.ClassDef | ast.Lambda | ast.comprehension):
        return set()
    return {name for child in ast.iter_child_nodes(node) for name in _set_by(child)}
