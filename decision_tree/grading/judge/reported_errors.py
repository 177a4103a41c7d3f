"""Errors that a student's process reports. Nothing in them is trusted."""

import ast
import builtins
import functools
from typing import Any

from ...kit.failures import RemoteError
from ..notebook.cells import nodes, statements
from ..notebook.sanitize import clean_text


class ReportedErrors:
    def __init__(self, students_code: list[str]) -> None:
        self.code = students_code
        self.libraries: set[str] = set()  # Missing ones that an answer or the notebook needed.
        self.refusals: dict[str, bool] = {}  # By path: whether it was more than scratch work.

    def note(self, error: dict[str, Any], role: str) -> None:
        """Remember what the grader lacked or refused, in a cell of that role or in a "call"."""
        if error.get("library") and role in ("locked", "test", "call"):
            self.libraries.add(str(error["library"]).partition(".")[0][:60])
        if isinstance(path := error.get("refused"), str):
            self.refusals[path] = self.refusals.get(path, False) or role not in ("own", "demo")

    def rebuild(self, error: dict[str, Any]) -> RemoteError:
        """A like error, of a built-in kind. Its function and line are quoted from the source."""
        family = getattr(builtins, str(error.get("family")), None)
        if not (isinstance(family, type) and issubclass(family, BaseException)):
            family = Exception
        ordinary = issubclass(family, Exception) and not issubclass(family, BaseExceptionGroup)
        bases = (RemoteError, family) if ordinary else (RemoteError,)
        line = str(error.get("line"))
        where = (self._functions[line], line) if line in self._functions else ("your code", "")
        return type(family.__name__, bases, {})(clean_text(str(error.get("evalue"))[:2000]), *where)

    @functools.cached_property
    def _functions(self) -> dict[str, str]:
        """Each line of the student's code, and the function that it is in."""
        found: dict[str, str] = {}
        for source in self.code:
            lines = [line.strip() for line in source.split("\n")]
            found |= dict.fromkeys(lines, "your code") | found
            for node in (
                node for top in statements(source) for node in nodes(top, ast.FunctionDef)
            ):
                found |= dict.fromkeys(lines[node.lineno - 1 : node.end_lineno], node.name)
        return found
