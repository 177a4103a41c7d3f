"""What top-level statements define, read from their syntax. The grader uses this too."""

import ast
import re
from collections.abc import Iterator
from itertools import accumulate

from IPython.core.inputtransformer2 import TransformerManager

DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
IMPORTS = (ast.Import, ast.ImportFrom)
ASSIGNMENTS = (ast.Assign, ast.AnnAssign)
RESULTS = (ast.Return, ast.Yield, ast.YieldFrom)
MOST_PIECES = 20
STATEMENT_START = re.compile(r"^(?=[@%!\w])(?!(?:else|elif|except|finally)\b)", re.MULTILINE)


def bound_names(statement: ast.stmt) -> set[str]:
    """The names that a definition, import or assignment binds."""
    if isinstance(statement, DEFINITIONS):
        return {statement.name}
    if isinstance(statement, IMPORTS):
        return {alias.asname or alias.name.partition(".")[0] for alias in statement.names}
    if isinstance(statement, ASSIGNMENTS):
        targets = statement.targets if isinstance(statement, ast.Assign) else [statement.target]
        names = [
            node for target in targets for node in ast.walk(target) if isinstance(node, ast.Name)
        ]
        return {name.id for name in names if isinstance(name.ctx, ast.Store)}
    return set()


def is_stub(statement: ast.stmt) -> bool:
    """Whether this is a function that does nothing, or can only say that it is not written."""
    if not isinstance(statement, ast.FunctionDef):
        return False
    if any("dispatch" in ast.unparse(decorator) for decorator in statement.decorator_list):
        return False  # Its cases are registered further down.
    if _says_not_written(statement.body[-1]):
        return not any(isinstance(node, RESULTS) for node in ast.walk(statement))
    return all(_does_nothing(step) for step in statement.body)


def _does_nothing(step: ast.stmt) -> bool:
    match step:
        case ast.Pass() | ast.Expr(ast.Constant()):
            return True
    return _says_not_written(step)


def _says_not_written(step: ast.stmt) -> bool:
    return isinstance(step, ast.Raise) and ast.unparse(step).startswith("raise NotImplementedError")


def as_python(source: str) -> str:
    """`source`, with IPython's magics turned into calls."""
    if "%" not in source and "!" not in source and "?" not in source and source[:1] != " ":
        return source
    try:
        return TransformerManager().transform_cell(source)
    except Exception:
        return source


def timed_statements(statement: ast.stmt) -> list[ast.stmt]:
    """What is under `%%time`, if `statement` is that magic."""
    match statement:
        case ast.Expr(ast.Call(ast.Attribute(attr="run_cell_magic"), [magic, _, body])):
            if isinstance(body, ast.Constant) and ast.unparse(magic) == "'time'":
                return list(readable_statements(as_python(str(body.value))))
    return []


def readable_statements(python: str) -> Iterator[ast.stmt]:
    """The top-level statements of `python`, without those that a syntax error spoils."""
    if module := _parse(python):
        yield from module.body
        return
    pieces, first, line = STATEMENT_START.split(python), 0, 0
    while first < len(pieces):
        # A decorator, or a string with an unindented line, is whole only with the next pieces.
        joined = accumulate(pieces[first : first + MOST_PIECES])
        whole = ((n, module) for n, text in enumerate(joined, 1) if (module := _parse(text)))
        count, module = next(whole, (1, None))
        if module:
            yield from ast.increment_lineno(module, line).body
        line += "".join(pieces[first : first + count]).count("\n")
        first += count


def _parse(python: str) -> ast.Module | None:
    try:
        return ast.parse(python)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None
