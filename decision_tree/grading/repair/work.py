"""Tell a student's work from the instructor's text."""

import ast
import contextlib

from nbformat import NotebookNode
from nbgrader.utils import compute_checksum

from ..notebook.cells import defined_functions, nodes, squeezed, statements
from ..runner.statements import ASSIGNMENTS, IMPORTS, bound_names, is_stub

BARE_STUBS = {"", "YOURANSWERHERE", "#YOURCODEHEREraiseNotImplementedError()"}


def is_untouched(cell: NotebookNode, released: NotebookNode | None = None) -> bool:
    """Whether `cell` reads as it was handed out, in this release or in an earlier one."""
    if released and squeezed(cell.source) == squeezed(released.source):
        return True
    with contextlib.suppress(AttributeError, KeyError, TypeError, ValueError):
        return compute_checksum(cell) == cell.metadata.nbgrader.checksum
    return False


def is_blank(cell: NotebookNode, released: NotebookNode | None = None) -> bool:
    return squeezed(cell.source) in BARE_STUBS or is_untouched(cell, released)


def is_prose(cell: NotebookNode) -> bool:
    """Markdown, or words typed into a cell of another type."""
    code = cell.cell_type == "code" and (
        statements(cell.source) or cell.source.lstrip()[:1] in "!%"
    )
    return not code


def is_quoted_prose(cell: NotebookNode) -> bool:
    """Code that is mostly sentences in quotes, perhaps to be printed."""
    constants = [node for s in statements(cell.source) for node in nodes(s, ast.Constant)]
    texts = [node.value for node in constants if isinstance(node.value, str)]
    sentences = sum(len(text) for text in texts if len(text.split()) > 4)
    return not defined_functions(cell.source) and sentences > len(cell.source) / 2


def additions(cell: NotebookNode, released: NotebookNode, taken: set[str], asked: set[str]) -> str:
    """What was added to a locked cell and may be needed: definitions, or lines of text.

    If it gives a value to a name that is `asked` for and not `taken`, all of it is that answer.
    """
    if released.cell_type != "code":
        given = set(released.source.splitlines())
        return "\n".join(line for line in cell.source.splitlines() if line not in given).strip()
    given = {ast.dump(statement) for statement in statements(released.source)}
    added = [s for s in statements(cell.source) if ast.dump(s) not in given and not is_stub(s)]
    is_answer = any(isinstance(s, ASSIGNMENTS) and bound_names(s) & (asked - taken) for s in added)
    return "\n".join(ast.unparse(s) for s in added if is_answer or _is_safe(s, taken))


def _is_safe(statement: ast.stmt, taken: set[str]) -> bool:
    """Whether an answer may need `statement`, and running it cannot upset the tests."""
    if isinstance(statement, ASSIGNMENTS):
        return bool(names := bound_names(statement)) and not names & taken
    guarded_import = isinstance(statement, ast.Try) and isinstance(statement.body[0], IMPORTS)
    return (
        bool(bound_names(statement))
        or guarded_import
        or ast.unparse(statement).startswith("sys.path.")
    )
