"""Read what a cell is for and what its code defines."""

import ast
import functools
import json
from pathlib import Path
from typing import Any

from nbformat import NotebookNode, from_dict
from nbformat.v4 import to_notebook_json
from nbgrader import utils

from ..runner.statements import (
    DEFINITIONS,
    IMPORTS,
    as_python,
    bound_names,
    is_stub,
    readable_statements,
    timed_statements,
)

OURS = "decision_tree"  # Our key in a notebook's and a cell's metadata.
DEMO, SKIP = "demo", "skip-when-grading"  # Tags for locked cells.


def role(cell: NotebookNode) -> str:
    """One of "answer", "test", "locked", or "own" for a cell that nbgrader knows nothing of."""
    if utils.is_solution(cell):
        return "answer"
    if utils.is_grade(cell) and cell.cell_type == "code":
        return "test"
    return "locked" if utils.is_locked(cell) or utils.is_task(cell) else "own"


def grade_id(cell: NotebookNode) -> str:
    return str(cell.metadata.get("nbgrader", {}).get("grade_id", ""))


def exercise_of(cell_id: str) -> str:
    """The answer that a graded cell is about."""
    return cell_id.partition("_tests")[0]


def tags(cell: NotebookNode) -> list[str]:
    return cell.metadata.get("tags", [])


def ours(cell_or_notebook: NotebookNode) -> dict[str, Any]:
    return cell_or_notebook.metadata.setdefault(OURS, NotebookNode())


def new_cell(kind: str, source: str) -> NotebookNode:
    """Like nbformat's, which spends most of its time validating."""
    code: dict[str, Any] = {"outputs": [], "execution_count": None} if kind == "code" else {}
    return from_dict({"cell_type": kind, "metadata": {}, "source": source, **code})


def read_own_notebook(path: Path) -> NotebookNode:
    """A notebook that the grader wrote, and so need not be validated."""
    return to_notebook_json(json.loads(path.read_bytes()))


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


@functools.lru_cache(maxsize=512)
def called_names(source: str) -> frozenset[str]:
    calls = [node for s in statements(source) for node in ast.walk(s) if isinstance(node, ast.Call)]
    return frozenset(call.func.id for call in calls if isinstance(call.func, ast.Name))


def value_names(source: str) -> set[str]:
    """The names that `source` uses other than by calling them, or as in `np.sum`."""
    nodes = [node for statement in statements(source) for node in ast.walk(statement)]
    tools = {node.func for node in nodes if isinstance(node, ast.Call)}
    tools |= {node.value for node in nodes if isinstance(node, ast.Attribute)}
    return {node.id for node in nodes if isinstance(node, ast.Name) and node not in tools}


def imports(tree: ast.AST) -> dict[str, str]:
    """Each name that is imported anywhere in `tree`, and the module that it comes from."""
    found = {}
    for node in ast.walk(tree):
        if isinstance(node, IMPORTS):
            for alias in node.names:
                module = (node.module or "") if isinstance(node, ast.ImportFrom) else alias.name
                found[alias.asname or alias.name.partition(".")[0]] = module
    return found
