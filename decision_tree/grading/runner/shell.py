"""An IPython shell that runs cells as a kernel would, but saves what it can from a broken one."""

import ast
import builtins
import contextlib
import subprocess
import sys
import traceback
from collections.abc import Callable, Iterator
from types import FrameType, SimpleNamespace
from typing import Any

from IPython.core.async_helpers import get_asyncio_loop
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from decision_tree.failures import up_to_the_cause

from . import refusals
from .namespace import Namespace
from .outputs import Displays, Outputs, Results, Stream
from .statements import as_python, bound_names, readable_statements, timed_statements
from .tampering import Tampering

SHOWN_FRAMES = 6
STUDENTS = ("answer", "own")
HARMLESS_WRITERS = ("warnings", "_py_warnings", "logging", "tqdm")  # To stderr.


class Stopped(BaseException):
    """Raised in place of a statement that crashed or timed out in an earlier run."""


class Shell(InteractiveShell):
    outputs = Outputs()
    kernel = SimpleNamespace(get_parent=dict)  # By this, code tells a notebook from a terminal.
    grades = True  # Tells the kit that no student is at the keyboard.
    namespace: Namespace
    announce: Callable[[], None]  # Called before each statement. It may raise Stopped.
    role: str  # Of the current cell: "answer", "own", "locked" or "test".
    roles: dict[str, str]  # Of each cell so far, by the file name in its tracebacks.
    postponed: list[tuple[ast.stmt, str, str]]

    @classmethod
    def create(cls) -> "Shell":
        # IPython formats every error for its history, which in any other mode is slow.
        config = Config(HistoryManager={"enabled": False}, InteractiveShell={"xmode": "Minimal"})
        shell = cls.instance(config=config, displayhook_class=Results, display_pub_class=Displays)
        shell.set_hook("show_in_pager", lambda *_, **__: None)
        shell.begin({}, lambda: None)
        builtins.input = _no_input
        return shell

    def begin(self, outline: dict[str, list[str]], announce: Callable[[], None]) -> None:
        self.namespace = Namespace(self.user_ns, **outline)
        self.announce, self.roles, self.postponed = announce, {}, []
        self.tampering = Tampering(self.user_ns, self.is_students)

    def is_students(self, file: str) -> bool:
        return self.roles.get(file) in STUDENTS or file.startswith(self.namespace.folder)

    def should_run_async(self, *args: Any, **kwargs: Any) -> bool:
        """A kernel runs every cell inside an event loop."""
        return not get_asyncio_loop().is_running() or super().should_run_async(*args, **kwargs)

    def warm_up(self, source: str) -> None:
        self.run(source, "locked", room=2**20)
        self.reset()
        get_asyncio_loop().close()  # Forked children must not share one.

    def run(self, source: str, role: str, room: int) -> list[dict[str, Any]]:
        self.role, self.outputs = role, Outputs(room)
        sys.stdout = Stream(lambda text: self.outputs.write("stdout", text))
        sys.stderr = Stream(self._write_stderr)
        if role not in STUDENTS and not self.namespace.functions:
            self.namespace.restore_tools()
        result = self.run_cell(source, store_history=True)
        if result.error_before_exec and role in STUDENTS:
            python = as_python(source)
            name = self.compile.cache(python, self.execution_count, raw_code=source)
            self.roles[name] = role
            self._salvage(list(readable_statements(python)), name)
        if not result.success and not any("ename" in item for item in self.outputs.items):
            self.outputs.add(self.describe(Exception("The cell failed, and its error was hidden.")))
        self._run_postponed()
        return self.outputs.finish()

    async def run_ast_nodes(  # type: ignore[override]
        self, nodelist: list[ast.stmt], cell_name: str, interactivity: str = "none", **options: Any
    ) -> bool:
        self.roles[cell_name] = self.role
        if self.role not in STUDENTS and not self.namespace.functions:
            nodelist = [self.tampering.watched(statement) for statement in nodelist]
        for number, statement in enumerate(nodelist):
            if self.namespace.would_erase_answer(statement):
                continue
            shown = interactivity if statement is nodelist[-1] or interactivity == "all" else "none"
            before = self.namespace.before()
            try:
                self.announce()
            except Stopped as stopped:
                self.showtraceback((Stopped, stopped, None))
            else:
                if not await super().run_ast_nodes([statement], cell_name, shown, **options):
                    self.namespace.note(statement, before, self.role)
                    continue
                self.namespace.note_functions(statement, before)  # A block may define, then fail.
            if self.role in STUDENTS:
                self._salvage(nodelist[number + 1 :], cell_name, failed=statement)
            return True
        return False

    def _salvage(
        self, rest: list[ast.stmt], cell_name: str, failed: ast.stmt | None = None
    ) -> None:
        """Quietly run what an error would have skipped: all of an answer, or else the definitions."""
        if failed:
            self._note_failure(failed, cell_name, self.last_error)
            if isinstance(failed, ast.Import) and len(failed.names) > 1:
                alone = [ast.copy_location(ast.Import([alias]), failed) for alias in failed.names]
                rest = [*alone, *rest]
            rest = [*filter(self.namespace.may_run_late, timed_statements(failed)), *rest]
        for statement in rest:
            if self.role == "answer" or self.namespace.may_follow_error(statement):
                self._run_quietly(statement, cell_name)

    def _run_postponed(self) -> None:
        """Retry what needed a name that a later cell has now defined: cells get reordered."""
        while ready := next((item for item in self.postponed if item[2] in self.user_ns), None):
            self.postponed.remove(ready)
            if self.namespace.may_run_late(ready[0]):
                self._run_quietly(ready[0], ready[1])

    def _run_quietly(self, statement: ast.stmt, cell_name: str) -> None:
        if self.namespace.would_erase_answer(statement):
            return
        before = self.namespace.before()
        try:
            with self.muted():
                self.announce()
                exec(compile(ast.Module([statement], []), cell_name, "exec"), self.user_ns)
        except BaseException as error:
            if refusals.behind(error) is not None:
                self.outputs.add(self.describe(error))
            self._note_failure(statement, cell_name, error)
            self.namespace.note_functions(statement, before)
        else:
            self.namespace.note(statement, before, self.roles[cell_name])

    def _note_failure(self, statement: ast.stmt, cell_name: str, error: BaseException) -> None:
        self.namespace.note_failure(statement, error)
        name = error.name if isinstance(error, NameError) else None
        if name and name not in self.user_ns and bound_names(statement):
            self.postponed.append((statement, cell_name, name))

    @contextlib.contextmanager
    def muted(self) -> Iterator[None]:
        outputs, self.outputs = self.outputs, Outputs()
        try:
            yield
        finally:
            self.outputs = outputs

    def _write_stderr(self, text: str) -> None:
        """nbgrader fails a test that writes to stderr. That is fair only if the test itself did."""
        frame: FrameType | None = sys._getframe()
        by_test = self.role == "test"
        while frame and by_test:
            by_student = self.roles.get(frame.f_code.co_filename) in STUDENTS
            package = str(frame.f_globals.get("__name__")).partition(".")[0]
            by_test = not by_student and package not in HARMLESS_WRITERS
            frame = frame.f_back
        self.outputs.write("stdout" if self.role == "test" and not by_test else "stderr", text)

    def describe(self, error: BaseException) -> dict[str, Any]:
        """An error output. Its traceback has only the notebook's own lines."""
        frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename in self.roles]
        frames = up_to_the_cause(frames, error)
        lines = [f"In {f.name}, line {f.lineno}: {f.line}" for f in frames[-SHOWN_FRAMES:]]
        own = [frame for frame in frames if self.roles[frame.filename] in STUDENTS]
        if isinstance(error, SyntaxError):
            lines.append(f"Line {error.lineno}: {(error.text or '').strip()}")
        kind, message = type(error).__name__, _message(error)
        return {
            "output_type": "error",
            "ename": kind,
            "evalue": message,
            "traceback": [*lines, f"{kind}: {message}"],
            "family": next(c.__name__ for c in type(error).__mro__ if c.__module__ == "builtins"),
            "line": own[-1].line if own else "",
            "cell_line": frames[0].line if frames else "",
            "library": self.namespace.missing_library(error),
            "refused": refusals.behind(error),
        }

    def showtraceback(self, exc_tuple: Any = None, *_: Any, **__: Any) -> None:
        self.last_error = (exc_tuple or sys.exc_info())[1] or Exception()
        self.outputs.add(self.describe(self.last_error))

    def showsyntaxerror(self, *_: Any, **__: Any) -> None:
        self.showtraceback()

    showindentationerror = showsyntaxerror

    def system_piped(self, cmd: str) -> None:
        """`!command`, without the terminal that IPython would open for it."""
        done = subprocess.run(
            self.var_expand(cmd, depth=1),
            shell=True,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            errors="replace",
        )
        self.user_ns["_exit_code"] = done.returncode
        print(done.stdout, end="")

    system = system_piped

    def enable_gui(self, gui: str | None = None) -> None:
        """`%matplotlib` calls this. There is no screen."""

    def ask_exit(self) -> None:
        raise SystemExit


def _no_input(prompt: object = "") -> str:
    raise EOFError("input() has nobody to answer it during grading")


def _message(error: BaseException) -> str:
    try:
        return (error.msg if isinstance(error, SyntaxError) else str(error))[:2000]
    except Exception:
        return ""
