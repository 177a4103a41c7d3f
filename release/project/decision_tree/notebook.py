"""Make the notebook's own cells say what to do next, and see the names that the grader would."""

import builtins
import os
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from types import ModuleType
from typing import Any

from .attempts import few_lines, time_limit
from .failures import CheckFailed, TooSlow, crashed, student_line

OUR_CELLS = ("with check(", "with experiment(")
name = ""  # The notebook's, once it is set up.


def set_up(notebook: str) -> None:
    """Choose the hints of `notebook`. In Jupyter, also shorten the errors of unfinished work."""
    global name
    shell: Any = getattr(builtins, "get_ipython", lambda: None)()
    if shell and not name and not hasattr(shell, "grades"):
        shell.set_custom_exc((NotImplementedError, NameError), _in_one_line)
        keeper = NameKeeper(shell.user_ns)
        shell.events.register("pre_run_cell", keeper.before_cell)
        shell.events.register("post_run_cell", keeper.after_cell)
    name = notebook


def is_interactive() -> bool:
    """Whether this is a person's own kernel, in which no mark is given."""
    return hasattr(builtins, "get_ipython") and os.environ.get("NBGRADER_EXECUTION") != "autograde"


def _in_one_line(shell: Any, kind: type, error: Any, trace: Any, tb_offset: Any = None) -> None:
    function, _ = student_line(error)
    is_in_the_cell = function == "your code"
    if kind is NotImplementedError and not error.args:
        where = "in this cell" if is_in_the_cell else f"in {function}"
        said = f"○ Put your answer in place of `raise NotImplementedError()` {where}, and run it."
        error._render_traceback_ = lambda: [said]
    elif is_in_the_cell and getattr(error, "name", None):
        error._render_traceback_ = lambda: [f"○ {_undefined(error)} Or is it misspelt?"]
    shell.showtraceback((kind, error, trace), tb_offset=tb_offset)


def _undefined(error: NameError) -> str:
    return f"`{error.name}` is not defined yet. Run the cells above first."


class NameKeeper:
    """After scratch work such as `sum = 0` or `entropy = 0.97`, our cells still get the functions."""

    def __init__(self, names: dict[str, Any]) -> None:
        self.names, self.displaced = names, dict[str, Any]()
        self.tools = {key: value for key, value in names.items() if _is_tool(value)}
        self.imported = {key for key in self.tools if not _is_students(self.tools[key])}

    def before_cell(self, cell: Any) -> None:
        if any(opening in cell.raw_cell for opening in OUR_CELLS):
            history = "\n".join([*self.names.get("In", []), cell.raw_cell])
            shadowed = vars(builtins).keys() & self.names.keys()
            tools = {key: vars(builtins)[key] for key in shadowed if f"{key}(" in history}
            for key, tool in (tools | self.tools).items():
                if self.names.get(key, tool) is not tool:
                    self.displaced[key], self.names[key] = self.names[key], tool

    def after_cell(self, _: Any) -> None:
        self.names |= self.displaced
        self.displaced = {}
        for key, value in self.names.items():
            earlier = self.tools.get(key)
            is_the_kits = key in self.imported and "decision_tree" in str(_home(earlier))
            # A library's `entropy`, imported to compare with, replaces no answer.
            if _is_tool(value) and not is_the_kits and _is_students(value) >= _is_students(earlier):
                self.tools[key] = value


def _is_tool(value: Any) -> bool:
    return callable(value) or isinstance(value, ModuleType)


def _home(value: Any) -> Any:
    return getattr(value, "__module__", None)


def _is_students(value: Any) -> bool:
    return _home(value) == "__main__"


@contextmanager
def experiment(seconds: float = 20) -> Iterator[None]:
    """Run a cell that uses the student's functions, with bounded time and output."""
    cell = sys._getframe(2).f_code.co_filename
    try:
        with time_limit(seconds), few_lines(exempt=cell):
            yield
    except (Exception, TooSlow) as error:
        failure = _as_failure(error, cell)
        failure.title = "This cell needs the work above"
        raise failure from error


def _as_failure(error: BaseException, cell: str) -> CheckFailed:
    lines = {
        frame.line for frame in traceback.extract_tb(error.__traceback__) if frame.filename == cell
    }
    if student_line(error)[1] not in lines:
        return crashed("The cell", error)
    if isinstance(error, NameError):
        return CheckFailed(_undefined(error), attempted=False)
    return CheckFailed(
        f"It cannot use what the cells above gave it ({type(error).__name__}). "
        "Run the cells above again, and get their checks to pass first."
    )


def in_notebook(function: Any) -> bool:
    """False at grading, for a slow check that the hidden tests repeat with other data."""
    return not hasattr(function, "runs_elsewhere")
