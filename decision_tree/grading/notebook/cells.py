"""Read what a cell is for and what its code defines."""

import ast
import functools
import json
from pathlib import Path
from typing import Any

from nbformat import NotebookNode, from_dict
from nbformat.v4 import to_notebook_json

from ..files import digest
from ..runner.statements import (
    DEFINITIONS,
    IMPORTS,
    as_python,
    bound_names,
    is_stub,
    readable_statements,
    timed_statements,
)

OURS = "decision_tree"  # Our key in a notebook's metadata.
NOTES_ID = "notes"  # Of the cell in which the grader writes to staff.
DEMO, SKIP = "demo", "skip-when-grading"  # Tags for locked cells.


def role(cell: NotebookNode) -> str:
    """One of "answer", "test", "locked", or "own" for a cell that nbgrader knows nothing of."""
    marked = cell["metadata"].get("nbgrader", {})
    if marked.get("solution"):
        return "answer"
    if marked.get("grade") and cell["cell_type"] == "code":
        return "test"
    return "locked" if any(map(marked.get, ("grade", "locked", "task"))) else "own"


def grade_id(cell: NotebookNode) -> str:
    return str(cell["metadata"].get("nbgrader", {}).get("grade_id", ""))


def points(cell: NotebookNode) -> float:
    return float(cell.metadata.get("nbgrader", {}).get("points", 0))


def is_students(cell: NotebookNode) -> bool:
    return role(cell) in ("answer", "own")


def exercise_of(cell_id: str) -> str:
    """The answer that a graded cell is about."""
    return cell_id.partition("_tests")[0]


def tags(cell: NotebookNode) -> list[str]:
    return cell.metadata.get("tags", [])


def failure_text(cell: NotebookNode) -> str:
    return " ".join(line for output in cell.outputs for line in output.get("traceback", []))


def new_cell(kind: str, source: str) -> NotebookNode:
    """Like nbformat's, which spends most of its time validating."""
    code: dict[str, Any] = {"outputs": [], "execution_count": None} if kind == "code" else {}
    return from_dict({"cell_type": kind, "metadata": {}, "source": source, **code})


def read_own_notebook(path: Path) -> NotebookNode:
    """A notebook that the grader wrote, and so need not be validated."""
    return to_notebook_json(json.loads(path.read_bytes()))


def content_digest(notebook: bytes) -> str:
    """Of what an author wrote. Running the notebook and saving it again changes nothing."""
    try:
        saved = json.loads(notebook)
        cells = [from_dict({"metadata": {}} | cell) for cell in saved["cells"]]
        marked = [(grade_id(c), role(c), points(c), *tags(c)) for c in cells]
        texts = [(c.cell_type, "".join(c.source), c.get("attachments") or None) for c in cells]
        return digest(json.dumps([saved["metadata"].get(OURS), marked, texts], sort_keys=True))
    except (ValueError, LookupError, TypeError, AttributeError):
        return digest(notebook)  # A build will say what is wrong with it.


def squeezed(source: str) -> str:
    return "".join(source.split())


@functools.lru_cache(maxsize=512)
def statements(source: str) -> tuple[ast.stmt, ...]:
    found = readable_statements(as_python(source))
    return tuple(inner for s in found for inner in timed_statements(s) or [s])


def defined_names(source: str) -> set[str]:
    """What `source` defines, other than by an import or a stub."""
    real = [s for s in statements(source) if not isinstance(s, IMPORTS) and not is_stub(s)]
    return {name for statement in real for name in bound_names(statement)}


def defined_functions(source: str) -> set[str]:
    """The functions and classes among `defined_names`."""
    return {s.name for s in statements(source) if isinstance(s, DEFINITIONS) and not is_stub(s)}


def nodes(statement: ast.AST, kind: Any) -> list[Any]:
    """Those of one kind, anywhere in `statement`."""
    return [node for node in _walked(statement) if isinstance(node, kind)]


_walked = functools.lru_cache(maxsize=2048)(lambda statement: [*ast.walk(statement)])


@functools.lru_cache(maxsize=512)
def called_names(source: str) -> frozenset[str]:
    calls = [call for statement in statements(source) for call in nodes(statement, ast.Call)]
    return frozenset(call.func.id for call in calls if isinstance(call.func, ast.Name))


def value_names(source: str) -> set[str]:
    """The names that `source` uses other than by calling them, or as in `np.sum`."""
    code = statements(source)
    tools = {node.func for s in code for node in nodes(s, ast.Call)}
    tools |= {node.value for s in code for node in nodes(s, ast.Attribute)}
    return {node.id for s in code for node in nodes(s, ast.Name) if node not in tools}


def names_in(statement: ast.AST, context: type = ast.Load) -> set[str]:
    return {node.id for node in nodes(statement, ast.Name) if isinstance(node.ctx, context)}


def imports(statement: ast.AST) -> dict[str, str]:
    """Each name that is imported anywhere in `statement`, and the module that it comes from."""
    found = {}
    for node in nodes(statement, IMPORTS):
        for alias in node.names:
            module = (node.module or "") if isinstance(node, ast.ImportFrom) else alias.name
            found[alias.asname or alias.name.partition(".")[0]] = module
    return found
