"""Answers that students might give, as source code that can go into a solution cell."""

import ast
import functools
import importlib
import inspect
import pkgutil
import re
import runpy
import textwrap
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, TypeVar

from .. import solutions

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
    replaces: Collection[str] = ()  # In a course's own bank: exercises whose packaged answers go.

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


def load_bank(course: Path, assignment: str, set_aside: Collection[str] = ()) -> list[Answer]:
    """The package's answers, but for the exercises `set_aside`, and those in the course's `answers/`."""
    packaged = [answer for answer in packaged_bank(assignment) if answer.exercise not in set_aside]
    return [*packaged, *own_bank(course, assignment).answers]


def packaged_bank(assignment: str) -> list[Answer]:
    """Its slips edit our own solution, so they outlive an instructor's rewriting of theirs."""
    module = None
    if assignment in {found.name for found in pkgutil.iter_modules([str(Path(__file__).parent)])}:
        module = importlib.import_module(f"{__package__}.{assignment}")

    def of_ours(answer: Answer) -> Answer:
        return replace(answer, write=lambda _: answer.write(packaged_solution(answer.exercise)))

    return [*map(of_ours, getattr(module, "bank", Bank()).answers)]


@functools.cache
def packaged_solution(exercise: str) -> str:
    function = solutions.FUNCTIONS.get(exercise)
    return inspect.getsource(function).rstrip() if function else ""


def own_bank(course: Path, assignment: str) -> Bank:
    path = course / "answers" / f"{assignment}.py"
    return runpy.run_path(str(path))["bank"] if path.exists() else Bank()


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
