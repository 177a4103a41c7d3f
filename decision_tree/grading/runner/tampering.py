"""Notice two ways to fool a test in the student's process: a rigged `==`, and a patched helper."""

import ast
import builtins
import contextlib
import unittest
from collections.abc import Callable
from itertools import islice
from types import ModuleType
from typing import Any


class Tampering(ast.NodeTransformer):
    def __init__(self, names: dict[str, Any], is_students: Callable[[str], bool]) -> None:
        self.names, self.is_students_file = names, is_students
        self.helpers: dict[str, set[str]] = {}  # What each function of the instructor's calls.
        self.begin()
        vars(builtins)["__inspected__"] = self._inspected

    def begin(self) -> None:
        self.mentioned, self.called, self.bound, self.signs = (set[str]() for _ in range(4))

    def watched(self, statement: ast.stmt) -> ast.stmt:
        """`statement`, with each `f(x)` in it turned into `__inspected__(f(x))`."""
        for node in ast.walk(statement):
            match node:
                case ast.Name(name, ast.Load()):
                    self.mentioned.add(name)
                case ast.Name(name) | ast.FunctionDef(name) | ast.arg(name):
                    self.bound.add(name)
        if isinstance(statement, ast.FunctionDef):
            calls = [node for node in ast.walk(statement) if isinstance(node, ast.Call)]
            self.helpers[statement.name] = {ast.unparse(call.func) for call in calls} - self.bound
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
        for path in (
            self.called.union(*(self.helpers.get(n, ()) for n in self.mentioned)) - self.bound
        ):
            with contextlib.suppress(Exception):
                self.signs |= {path} if self._looks_patched(*path.split(".")) else set()
        return sorted(self.signs)

    def _inspected(self, value: Any, depth: int = 2) -> Any:
        kind = type(value)
        if kind in (list, tuple, dict) and depth:
            for item in islice(value.values() if kind is dict else value, 4):
                self._inspected(item, depth - 1)
        elif kind.__module__ == "unittest.mock" or self._is_students(kind.__eq__):
            with contextlib.suppress(Exception):
                self.signs |= {"=="} if value == object() else set()
        return value

    def _is_students(self, function: Any) -> bool:
        return self.is_students_file(
            getattr(getattr(function, "__code__", None), "co_filename", "")
        )

    def _looks_patched(self, first: str, *rest: str) -> bool:
        found = owner = (vars(builtins) | self.names | {"self": unittest.TestCase})[first]
        asserts = "assert" in (name := [first, *rest][-1])
        if rest and not (asserts or isinstance(owner, ModuleType)):
            return False
        for part in rest:
            found = getattr(found, part)
        renamed = getattr(found, "__name__", "") != name
        return self._is_students(found) or (renamed and bool(asserts or rest))
