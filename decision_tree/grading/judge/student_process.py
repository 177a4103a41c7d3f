"""Run a student's cells. After a crash or a time-out, start again without the offender."""

import base64
import json
import os
import time
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Self

from nbformat import NotebookNode

from ...kit import plain
from ...kit.attempts import time_limit
from ...kit.failures import TooSlow
from ..assignment import Assignment
from ..errors import OutOfTime
from ..files import Files
from ..notebook.cells import (
    DEMO,
    SKIP,
    called_names,
    defined_names,
    grade_id,
    is_students,
    role,
    tags,
    value_names,
)
from ..notebook.master import Master
from ..notebook.sanitize import sanitize_outputs
from ..repair.rebuilding import Repaired
from ..sandbox.process import Died, Message, Process
from .reported_errors import ReportedErrors
from .scratch import own_modules, scratch_files

MOST_RESTARTS = 60
SECOND_CHANCE = 0.2  # The share of the time limit for code that has run out of time before.
CELLS_OF_OUTPUT = 10  # A notebook keeps this many times the output allowed to one cell.
LARGEST_QUESTION = 2**20  # To a substitute.


@dataclass
class Retry:
    """How a run differs from the first."""

    substitutes: Mapping[str, Callable[..., Any]] = field(default_factory=dict)
    cells: int | None = None  # Run only this many.
    hidden_tests: bool = True


@dataclass
class Ran:
    """What came of running a cell."""

    outputs: list[Any] = field(default_factory=list)
    defined: list[Any] = field(default_factory=list)  # Graded functions.
    tampering: list[Any] = field(default_factory=list)

    @property
    def errors(self) -> list[Message]:
        return [o for o in self.outputs if isinstance(o, dict) and o.get("output_type") == "error"]


class StudentProcess:
    def __init__(self, assignment: Assignment, repaired: Repaired, files: Files) -> None:
        master, cells, self.unanswered = repaired.master, repaired.cells, repaired.unanswered
        self.assignment, self.master, self.settings = assignment, master, assignment.settings
        self.seconds = self.settings.check_seconds if master.judged else self.settings.cell_seconds
        skipped = {SKIP, self.settings.skip_tag}
        self.cells = [c for c in cells if c.cell_type == "code" and not skipped & {*tags(c)}]
        self.files = scratch_files(assignment, files)
        self.left_out = files.keys() - self.files.keys()
        self.own_modules = own_modules(assignment, self.files)
        self.outline = _outline(master, self.cells)
        self.reported = ReportedErrors([cell.source for cell in self.cells if is_students(cell)])
        self.process: Process | None = None
        self.retry: Retry | None = None
        self.stopped: list[dict[int, str]] = [{} for _ in self.cells]  # Statements to leave out.
        self.spent, self.restarts, self.time_outs = 0.0, 0, 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if process := self.process:
            process.close()
            self.spent += process.watchdog.cpu + process.watchdog.asleep
            self.process = None

    def run_cells(self) -> None:
        """The first run, which gives each cell its outputs."""
        self.first_run, room = self.run(None), CELLS_OF_OUTPUT * self.settings.output_kb * 1024
        for count, (cell, ran) in enumerate(zip(self.cells, self.first_run), 1):
            outputs, size = ran.outputs, len(json.dumps(ran.outputs))
            if size > room:
                outputs = [o for o in outputs if len(json.dumps(o)) < 4096][-20:]
            room -= size
            cell.outputs, cell.execution_count = sanitize_outputs(outputs), count
            for error in ran.errors:
                self.reported.note(error, "demo" if DEMO in tags(cell) else role(cell))

    def run(self, retry: Retry | None) -> list[Ran]:
        """Run the cells in a fresh process, which then stays for calls."""
        self.retry, killed_at = retry, set[tuple[int, int]]()
        while True:
            self.__exit__()
            self.place = (-1, 0)  # The cell that is running, and its statement.
            try:
                return self._run_once(retry or Retry())
            except Died as died:
                number, step = self.place
                if number >= 0 and (not died.by_signal or self.place in killed_at):
                    stopped = self.stopped[number]
                    stopped[0 if step in stopped else step] = str(died)  # 0 is the whole cell.
                    self.time_outs += died.out_of_time
                killed_at.add(self.place)
            self.restarts += 1
            if self.restarts > MOST_RESTARTS:
                raise OutOfTime(f"Its code crashed or was stopped more than {MOST_RESTARTS} times.")

    def _run_once(self, retry: Retry) -> list[Ran]:
        outline = self.outline | {"substituted": [*retry.substitutes]}
        self.process = Process(self.assignment.launcher(), self.files, outline)
        self.unwritten = self.assignment.hidden_files
        ran = [self._run_cell(n, cell, retry) for n, cell in enumerate(self.cells[: retry.cells])]
        self.place = (-1, 0)
        self.lacking = self.request(self.seconds, do="settle").get("lacking")
        return ran

    def _run_cell(self, number: int, cell: NotebookNode, retry: Retry) -> Ran:
        self.place, stopped, source = (number, 0), self.stopped[number], cell.source
        if self.master.judged and role(cell) == "test":
            return Ran()
        if self.master.has_hidden_tests(cell) and not retry.hidden_tests:
            source = self.master.tests[grade_id(cell)].source
        elif self.master.has_hidden_tests(cell) and self.unwritten:
            # No sooner, as feedback shows what cells print until now.
            files = {n: base64.b64encode(data).decode() for n, data in self.unwritten.items()}
            self.request(self.seconds, do="write", files=files)
            self.unwritten = {}
        if 0 in stopped:
            error = {"ename": "Stopped", "evalue": stopped[0], "traceback": [stopped[0]]}
            return Ran([{"output_type": "error", **error}])
        if (
            DEMO in tags(cell)
            and (self.time_outs or retry.substitutes or retry.cells)
            and not stopped
        ):
            return Ran()
        # One endless function must not use up the whole submission's time, test after test.
        share = SECOND_CHANCE if role(cell) == "test" and self.time_outs > 2 else 1
        reply = self.request(
            self.seconds * share, do="run", source=source, role=role(cell), stopped=stopped
        )
        parts = (reply.get(name) for name in ("outputs", "defined", "tampering"))
        return Ran(*(part if isinstance(part, list) else [] for part in parts))

    def revive(self) -> None:
        if not self.process or self.process.exit_code is not None:
            self.run(self.retry)

    def request(self, seconds: float | None, **request: Any) -> Message:
        """With `seconds`, the clock starts afresh, and again at each statement of a cell."""
        process = self.process
        assert process
        if process.exit_code is not None:
            raise Died("it had been stopped earlier in this check.")

        def start_clock() -> None:
            used = self.spent + process.watchdog.cpu + process.watchdog.asleep
            if used > (limit := self.settings.submission_seconds):
                raise OutOfTime(
                    f"It ran for more than {limit:g} s in all (Grading.submission_seconds)."
                )
            if seconds:
                process.watchdog.allow(seconds)

        def handle(message: Message) -> bool:
            if "ask" in message:
                process.send(**self._answer(message))
            elif isinstance(message.get("step"), int) and request["do"] == "run":
                self.place = (self.place[0], message["step"])
                start_clock()
            return "ask" in message or "step" in message

        start_clock()
        reply = process.request(handle, **request)
        refused, missing = (_texts(reply.get(name)) for name in ("refused", "missing"))
        for path in [*refused, *filter(os.path.exists, missing)]:
            self.reported.note({"refused": path}, request.get("role", "call"))
        return reply

    def _answer(self, question: Message) -> Message:
        """Call a substitute for the student's code, which chose the arguments."""
        began = time.process_time()
        try:
            if not self.retry or len(json.dumps(question)) > LARGEST_QUESTION:
                return {}
            args, kwargs = plain.decode(question["arguments"])
            with time_limit(self.seconds):
                result = self.retry.substitutes[question["ask"]](*args, **kwargs)
                return {"value": plain.encode(result)}
        except (Exception, TooSlow) as error:
            # Only its kind: a message could tell the student something about the reference.
            return {"error": type(error).__name__}
        finally:
            self.spent += time.process_time() - began


def _texts(sent: object) -> list[str]:
    return [text for text in sent if isinstance(text, str)] if isinstance(sent, list) else []


def _outline(master: Master, cells: list[NotebookNode]) -> Message:
    """The arguments of the runner's `Namespace`."""
    run = [cell for cell in cells if not (master.judged and role(cell) == "test")]
    tests = [cell.source for cell in run if role(cell) == "test"]
    asked = Counter(name for source in master.solutions.values() for name in defined_names(source))
    return {
        "functions": master.functions,
        "called": sorted(set().union(*(called_names(cell.source) for cell in run))),
        "asked_twice": [name for name, count in asked.items() if count > 1],
        "tested_values": sorted(set().union(*map(value_names, tests))),
    }
