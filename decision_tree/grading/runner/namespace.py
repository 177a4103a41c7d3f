"""Keep track of a student's definitions, so that later scratch work cannot undo them."""

import ast
import builtins
import functools
import os
import sys
from collections.abc import Callable, Sequence
from types import ModuleType
from typing import Any

from .statements import DEFINITIONS, IMPORTS, bound_names, is_stub, timed_statements
from .substitutes import substitute


class Namespace:
    def __init__(
        self,
        names: dict[str, Any],
        functions: Sequence[str] = (),
        called: Sequence[str] = (),
        asked_twice: Sequence[str] = (),
        tested_values: Sequence[str] = (),
    ) -> None:
        self.names = names
        self.functions = functions  # The graded ones.
        self.asked_twice = asked_twice  # Two exercises define these, so a stub does replace them.
        self.tested_values = tested_values  # Tests read these as values: never restore them.
        self.references: dict[str, Callable[..., Any]] = {}  # To put in place of the student's.
        self.folder = os.getcwd()
        self.definitions: dict[str, Any] = {}
        self.stubs: dict[str, Any] = {}
        self.instructors: dict[str, Any] = {}
        self.called = {*called}
        # Functions and modules, such as `sum` and `np`, to restore if a value takes their name.
        self.tools = {name: vars(builtins)[name] for name in self.called & vars(builtins).keys()}
        self.lacking: dict[str, str] = {}  # A name, and the missing library that it needed.

    def use(self, references: dict[str, Callable[..., Any]]) -> None:
        """Before any cell runs, so that they also serve where the student has defined nothing."""
        self.references = references
        self.names |= references
        self.definitions |= references

    def would_erase_answer(self, statement: ast.stmt) -> bool:
        return is_stub(statement) and all(
            callable(self.names.get(name))
            and not self.is_open(name)
            and name not in self.asked_twice
            for name in bound_names(statement)
        )

    def is_open(self, name: str) -> bool:
        """Whether `name` has no value yet, or only a stub."""
        return name not in self.names or self.names[name] is self.stubs.get(name, self)

    def before(self) -> dict[str, Any]:
        return {name: self.names.get(name) for name in self.functions}

    def note(self, statement: ast.stmt, before: dict[str, Any], role: str) -> None:
        """Remember what `statement`, which has just run, defined."""
        bound = {name: self.names[name] for name in bound_names(statement) if name in self.names}
        if is_stub(statement):
            self.stubs |= bound
            return
        if role == "locked" and isinstance(statement, IMPORTS):
            self.instructors |= bound
        for name, value in bound.items():
            self.lacking.pop(name, None)
            if isinstance(value, ModuleType) or (name in self.called and callable(value)):
                self.tools[name] = value
            elif role != "own" and not self.functions:  # An ordinary notebook means to reuse it.
                self.tools.pop(name, None)
        self.note_functions(statement, before)

    def note_functions(self, statement: ast.stmt, before: dict[str, Any]) -> None:
        stubs = [bound_names(s) for s in timed_statements(statement) if is_stub(s)]
        for name, earlier in before.items():
            value = self.names.get(name)
            if value is not earlier and callable(value) and {name} not in stubs:
                # A loop variable, or a library's `entropy` to compare with, replaces no answer.
                in_passing = isinstance(statement, ast.For) or self._is_from_library(value)
                if not (in_passing and name in self.definitions):
                    if name in self.references:
                        value = self.names[name] = substitute(value, self.references[name])
                    self.definitions[name] = value

    def _is_from_library(self, function: Any) -> bool:
        while isinstance(function, functools.partial):
            function = function.func
        module = getattr(function, "__module__", None)
        file = getattr(sys.modules.get(module or ""), "__file__", None) or ""
        return module != "__main__" and not file.startswith(self.folder)

    def note_failure(self, statement: ast.stmt, error: BaseException) -> None:
        if library := self.missing_library(error):
            self.lacking |= dict.fromkeys(bound_names(statement), library)

    def missing_library(self, error: BaseException) -> str | None:
        if isinstance(error, ModuleNotFoundError):
            return error.name
        if isinstance(error, NameError):
            return self.lacking.get(error.name or "") or self.lacking.get("*")
        return None

    def may_run_late(self, statement: ast.stmt) -> bool:
        """Whether `statement` can run out of its turn without replacing a value."""
        names = bound_names(statement)
        return bool(names) and all(map(self.is_open, names))

    def may_follow_error(self, statement: ast.stmt) -> bool:
        return isinstance(statement, DEFINITIONS + IMPORTS) or self.may_run_late(statement)

    def restore_tools(self) -> None:
        """Give back the functions and modules whose names were reused for values."""
        for name, tool in self.tools.items():
            if not (_is_tool(self.names.get(name, tool)) or name in self.tested_values):
                self.names[name] = tool

    def restore(self) -> None:
        self.restore_tools()
        self.names |= self.instructors | self.definitions


def _is_tool(value: Any) -> bool:
    return callable(value) or isinstance(value, ModuleType)
