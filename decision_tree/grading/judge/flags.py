"""What keeps its marks, but staff may want to look at."""

import ast
from collections.abc import Iterable
from typing import Any

from nbformat import NotebookNode

from ..notebook.cells import imports, role, statements
from ..notebook.master import Master

SHORTCUTS = {"sklearn": "scikit-learn"}

IMPORT_ERRORS = ("ImportError", "ModuleNotFoundError")


def flags(cells: list[NotebookNode], master: Master) -> list[str]:
    """The graded functions that use a library shortcut, themselves or through a helper."""
    sources = [c.source for c in cells if c.cell_type == "code" and role(c) in ("answer", "own")]
    found = []
    for module, library in SHORTCUTS.items():
        if not any(module in source for source in sources):
            continue
        code = [statement for source in sources for statement in statements(source)]
        uses = {s.name: _names(s) for s in code if isinstance(s, ast.FunctionDef)}
        origins = [item for statement in code for item in imports(statement).items()]
        tainted = {name for name, origin in origins if origin.partition(".")[0] == module}
        while more := {name for name, used in uses.items() if used & tainted} - tainted:
            tainted |= more
        found += [f"{name} uses {library}." for name in master.functions if name in tainted]
    return found


def _names(function: ast.FunctionDef) -> set[str]:
    return {node.id for node in ast.walk(function) if isinstance(node, ast.Name)}


def missed_modules(left_out: Iterable[str], errors: Iterable[dict[str, Any]]) -> list[str]:
    """For files that were kept out of the run, and that an import then failed for."""
    failed = " ".join(str(e.get("evalue")) for e in errors if e.get("family") in IMPORT_ERRORS)
    return [
        f"An import needs {path}, which was left out since it hides a library or the kit."
        for path in sorted(left_out)
        if path.endswith(".py") and f"'{path[:-3].replace('/', '.')}'" in failed
    ]
