"""Notice two ways to fool a test in the student's process: a rigged `==`, and a patched helper."""

import ast
import builtins
import contextlib
from collections.abc import Callable
from itertools import islice
from types import ModuleType
from typing import Any


class Tampering(ast.NodeTransformer):
    def __init__(self, names: dict[str, Any], is_students: Callable[[Any], bool]) -> None:
        self.names, self.is_students = names, is_students
        self.mentioned, self.called, self.signs = set[str](), set[str](), set[str]()
        vars(builtins)["__inspected__"] = self._inspected

    def watched(self, statement: ast.stmt) -> ast.stmt:
        """`statement`, with each `f(x)` in it turned into `__inspected__(f(x))`."""
        self.mentioned |= {node.id for node in ast.walk(statement) if isinstance(node, ast.Name)}
        return ast.fix_missing_locations(self.visit(statement))

    def visit_Call(self, call: ast.Call) -> ast.AST:
        self.called.add(ast.unparse(call.func))
        wrapped = ast.Call(ast.Name("__inspected__", ast.Load()), [call], [])
        self.generic_visit(call)
        return ast.copy_location(wrapped, call)

    def take_signs(self) -> list[str]:
        """For the cell that has just run: "==", and the names of the helpers that look patched."""
        for name in self.mentioned:
            self._inspected(self.names.get(name))
        for path in self.called:
            with contextlib.suppress(Exception):
                self.signs |= {path} if self._looks_patched(*path.split(".")) else set()
        signs, self.mentioned, self.signs = sorted(self.signs), set(), set()
        return signs

    def _inspected(self, value: Any, depth: int = 2) -> Any:
        kind = type(value)
        if kind in (list, tuple, dict) and depth:
            for item in islice(value.values() if kind is dict else value, 4):
                self._inspected(item, depth - 1)
        elif kind.__module__ == "unittest.mock" or self.is_students(kind.__eq__):
            with contextlib.suppress(Exception):
                self.signs |= {"=="} if value == object() else set()
        return value

    def _looks_patched(self, first: str, *rest: str) -> bool:
        found = owner = (vars(builtins) | self.names)[first]
        asserts = "assert" in (name := [first, *rest][-1])
        if rest and not (asserts or isinstance(owner, ModuleType)):
            return False
        for part in rest:
            found = getattr(found, part)
        renamed = getattr(found, "__name__", "") != name
        return self.is_students(found) or (renamed and bool(asserts or rest))
