"""Run the instructor's code in this process."""

import ast
import contextlib
import copy
import functools
import inspect
import io
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from types import CodeType
from typing import Any
from unittest.mock import Mock

import matplotlib
import numpy as np

from ...specification import Specification
from ..files import Files, importable, write_files
from ..notebook.cells import DEMO, SKIP, grade_id, role, tags
from ..notebook.master import Master
from ..runner.statements import as_python


def new_namespace() -> dict[str, Any]:
    return {"__name__": "__main__", "get_ipython": Mock, "display": print}


def is_setup(cell: Any) -> bool:
    """Whether the judge runs this cell, for the data and imports that the tests use."""
    return role(cell) == "locked" and cell.cell_type == "code" and not {DEMO, SKIP} & {*tags(cell)}


def execute(source: str, namespace: dict[str, Any]) -> Any:
    """Run a cell, and return the value of its last line."""
    body, last = _compile(source)
    exec(body, namespace)
    return eval(last, namespace) if last else None


def reference(master: Master) -> dict[str, Any]:
    """The notebook's names, when its solution cells hold the instructor's solutions."""
    namespace = new_namespace()
    for cell in master.full.cells:
        if is_setup(cell) or grade_id(cell) in master.answers:
            execute(master.solutions.get(grade_id(cell), cell.source), namespace)
    return namespace


_specified: dict[tuple[str, ...], dict[str, Specification]] = {}  # By build, for the worker's life.


def specifications(master: Master) -> dict[str, Specification]:
    """Found by running the cells that check one, against the instructor's solutions."""
    key = (master.assignment, master.name, master.source_digest, master.built_by)
    cells = [c for c in master.full.cells if role(c) == "test" and ".check(" in c.source]
    if key not in _specified:
        found, solved = dict[str, Specification](), reference(master) if cells else {}
        for cell in cells:
            watched = {name: _Watched(solved[name], found) for name in master.functions}
            with contextlib.suppress(Exception):  # The check is then an ordinary part of its cell.
                execute(cell.source, solved | watched)
        _specified[key] = found
    return _specified[key]


class _Watched:
    runs_elsewhere = True

    def __init__(self, function: Callable[..., Any], found: dict[str, Specification]) -> None:
        self.__name__, self.function, self.found = function.__name__, function, found

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self.function(*copy.deepcopy(args), **copy.deepcopy(kwargs))

    def defers(self, specification: Specification) -> bool:
        self.found[self.__name__] = specification
        return True


def taking_lists(function: Callable[..., Any]) -> Callable[..., Any]:
    """A student may pass lists to their own function where the reference declares arrays."""

    def call(*args: Any, **kwargs: Any) -> Any:
        bound = signature.bind(*args, **kwargs)
        for name, value in bound.arguments.items():
            if signature.parameters[name].annotation is np.ndarray:
                bound.arguments[name] = np.asarray(value)
        return function(*bound.args, **bound.kwargs)

    signature = inspect.signature(function)
    return call


@contextlib.contextmanager
def surroundings(side_files: Files) -> Iterator[None]:
    """Silence, no windows, and a folder with the assignment's side files."""
    matplotlib.use("agg")
    with contextlib.ExitStack() as stack:
        stack.enter_context(contextlib.redirect_stdout(io.StringIO()))
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        write_files(Path(folder), side_files)
        stack.enter_context(contextlib.chdir(folder))
        stack.enter_context(importable(folder))
        stack.callback(_forget_modules, folder, {*sys.modules})
        yield


def _forget_modules(folder: str, earlier: set[str]) -> None:
    """Another assignment may have a side file of the same name."""
    for name in sys.modules.keys() - earlier:
        if folder in repr(getattr(sys.modules[name], "__spec__", "")):
            del sys.modules[name]


@functools.lru_cache(maxsize=512)
def _compile(source: str) -> tuple[CodeType, CodeType | None]:
    module, last = ast.parse(as_python(source)), None
    if module.body and isinstance(expression := module.body[-1], ast.Expr):
        module.body.pop()
        last = compile(ast.Expression(expression.value), "<test>", "eval")
    return compile(module, "<test>", "exec"), last
