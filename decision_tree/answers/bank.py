"""Answers that students might give, as source code that can go into a solution cell."""

import ast
import importlib
import inspect
import pkgutil
import re
import runpy
import textwrap
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

Function = TypeVar("Function", bound=Callable[..., Any])


@dataclass(frozen=True, eq=False)
class Answer:
    exercise: str
    name: str
    # From the source of the reference solution, to its own. Empty if it no longer applies.
    write: Callable[[str], str]
    hint: str | None = None  # Only mistakes have one.
    example: tuple[Any, ...] = ()  # The smallest arguments that show the mistake.


@dataclass
class Bank:
    answers: list[Answer] = field(default_factory=list)

    def right(self, exercise: str) -> Callable[[Function], Function]:
        """Marks a function as another right answer."""
        return self._function(exercise, None, ())

    def mistake(
        self, exercise: str, example: tuple[Any, ...], hint: str
    ) -> Callable[[Function], Function]:
        """Marks a function as a wrong answer."""
        return self._function(exercise, hint, example)

    def slip(
        self,
        exercise: str,
        name: str,
        edits: Mapping[str, str],
        example: tuple[Any, ...],
        hint: str,
    ) -> None:
        """Add the wrong answer that comes of making these replacements in the reference."""

        def write(solution: str) -> str:
            for old, new in edits.items():
                if old not in solution:
                    return ""
                solution = solution.replace(old, new)
            return solution

        self.answers.append(Answer(exercise, name, write, hint, example))

    def number(self, exercise: str, name: str, expression: str, hint: str | None = None) -> None:
        """Add an answer to a by-hand exercise: a wrong one if it has a hint."""
        self.answers.append(Answer(exercise, name, lambda _: f"{exercise} = {expression}", hint))

    def _function(
        self, exercise: str, hint: str | None, example: tuple[Any, ...]
    ) -> Callable[[Function], Function]:
        def add(function: Function) -> Function:
            write = lambda _: _renamed(function, exercise)  # noqa: E731
            self.answers.append(Answer(exercise, function.__name__, write, hint, example))
            return function

        return add


def load_bank(course: Path, assignment: str) -> list[Answer]:
    """The package's answers to `assignment`, and those in the course's `answers/` folder."""
    module = None
    if assignment in {found.name for found in pkgutil.iter_modules([str(Path(__file__).parent)])}:
        module = importlib.import_module(f"{__package__}.{assignment}")
    return [*getattr(module, "bank", Bank()).answers, *own_bank(course, assignment)]


def own_bank(course: Path, assignment: str) -> list[Answer]:
    path = course / "answers" / f"{assignment}.py"
    return runpy.run_path(str(path))["bank"].answers if path.exists() else []


def _renamed(function: Callable[..., Any], name: str) -> str:
    """The function as a student would write it: under the exercise's name, and without types."""
    (tree,) = ast.parse(textwrap.dedent(inspect.getsource(function))).body
    assert isinstance(tree, ast.FunctionDef)
    tree.decorator_list = [d for d in tree.decorator_list if not ast.unparse(d).startswith("bank.")]
    for node in ast.walk(tree):
        if isinstance(node, ast.arg):
            node.annotation = None
        elif isinstance(node, ast.FunctionDef):
            node.returns = None
    return re.sub(rf"(?<![\w.]){function.__name__}\(", f"{name}(", ast.unparse(tree))
