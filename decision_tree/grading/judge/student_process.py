"""Step 3: run a student's cells. After a crash or a time-out, start again without the offender."""

import json
import time
from collections import Counter
from collections.abc import Callable, Mapping
from typing import Any

from nbformat import NotebookNode

from ...kit import plain
from ...kit.attempts import time_limit
from ...kit.failures import TooSlow
from ..errors import NotGraded
from ..notebook.cells import (
    DEMO,
    SKIP,
    called_names,
    defined_names,
    exercise_of,
    grade_id,
    role,
    tags,
    value_names,
)
from ..notebook.master import Master
from ..notebook.sanitize import sanitize_outputs
from ..sandbox.launcher import Launcher
from ..sandbox.process import Died, Message, Process
from .reported_errors import ReportedErrors

MOST_RESTARTS = 60
SECOND_CHANCE = 0.2  # The share of the time limit for code that has run out of time before.
CELLS_OF_OUTPUT = 10  # A notebook keeps this many times the output allowed to one cell.
LARGEST_QUESTION = 2**20  # To a function that the judge lends.


class Student:
    def __init__(
        self,
        launcher: Launcher,
        files: Mapping[str, bytes],
        cells: list[NotebookNode],
        master: Master,
    ) -> None:
        self.launcher, self.files, self.judged = launcher, files, master.judged
        self.seconds = (
            launcher.settings.check_seconds if master.judged else launcher.settings.cell_seconds
        )
        self.cells = [cell for cell in cells if cell.cell_type == "code" and SKIP not in tags(cell)]
        run_here = [cell for cell in self.cells if not self._is_for_judge(cell)]
        tests = [cell.source for cell in run_here if role(cell) == "test"]
        defined = Counter(
            name for source in master.solutions.values() for name in defined_names(source)
        )
        self.outline = {
            "functions": master.functions,
            "called": sorted(set().union(*(called_names(cell.source) for cell in run_here))),
            "asked_twice": [name for name, count in defined.items() if count > 1],
            "tested_values": sorted(set().union(*map(value_names, tests))),
        }
        own_code = [cell.source for cell in self.cells if _is_students(cell)]
        self.reported = ReportedErrors(own_code, launcher.settings)
        self.process: Process | None = None
        self.stopped: list[dict[int, str]] = [{} for _ in self.cells]  # Statements to leave out.
        self.errors: dict[int, Message] = {}  # By the `id` of the cell.
        self.spent, self.starts, self.time_outs = 0.0, 0, 0

    def _is_for_judge(self, cell: NotebookNode) -> bool:
        return self.judged and role(cell) == "test"

    def run_cells(self) -> None:
        """Give each cell its outputs."""
        room = CELLS_OF_OUTPUT * self.launcher.settings.output_kb * 1024
        for count, (cell, outputs) in enumerate(zip(self.cells, self._start()), 1):
            errors = [o for o in outputs if isinstance(o, dict) and o.get("output_type") == "error"]
            size = len(json.dumps(outputs))
            if size > room:
                outputs = [o for o in outputs if len(json.dumps(o)) < 4096][-20:]
            room -= size
            cell.outputs, cell.execution_count = sanitize_outputs(outputs), count
            if errors:
                self.errors[id(cell)] = errors[-1]
                if not _is_students(cell) and DEMO not in tags(cell):
                    self.reported.require_library(
                        errors[-1].get("library"), needed_by="The notebook"
                    )

    def _start(self) -> list[list[Any]]:
        while True:
            self.close()
            self.starts += 1
            if self.starts > MOST_RESTARTS:
                raise NotGraded(f"Its code crashed or was stopped more than {MOST_RESTARTS} times.")
            self.process = Process(self.launcher, self.files, self.outline)
            try:
                return [self._run(number, self.process) for number in range(len(self.cells))]
            except Died as died:
                self.time_outs += died.out_of_time

    def _run(self, number: int, process: Process) -> list[Any]:
        cell, stopped, step = self.cells[number], self.stopped[number], 0
        if 0 in stopped:
            return [
                {
                    "output_type": "error",
                    "ename": "Stopped",
                    "evalue": stopped[0],
                    "traceback": [f"Stopped: {stopped[0]}"],
                }
            ]
        if self.time_outs and DEMO in tags(cell) and not stopped:
            return []

        # One endless function must not use up the whole submission's time, test after test.
        seconds = self.seconds * (
            SECOND_CHANCE if role(cell) == "test" and self.time_outs > 2 else 1
        )

        def next_step(message: Message) -> bool:
            nonlocal step
            if isinstance(message.get("step"), int):
                step = message["step"]
                self._within_budget()
                process.watchdog.allow(seconds)
            return "step" in message

        try:
            process.watchdog.allow(self.seconds)
            if self._is_for_judge(cell):  # Only its exercise's name goes to the student's process.
                process.request(do="remember", exercise=exercise_of(grade_id(cell)))
                return []
            reply = process.request(
                next_step, do="run", source=cell.source, role=role(cell), stopped=stopped
            )
        except Died as died:
            stopped[0 if step in stopped else step] = str(died)  # Step 0 is the whole cell.
            raise
        self._within_budget()
        outputs = reply.get("outputs")
        return outputs if isinstance(outputs, list) else []

    def settle(self, values: list[str]) -> Message:
        """Get ready for calls, starting again if need be, and say which answers are defined."""
        if not self.process or self.process.exit_code is not None:
            self._start()
        assert self.process
        self.process.watchdog.allow(self.seconds)
        return self.process.request(do="settle", values=values)

    def begin_check(self, seconds: float) -> None:
        assert self.process
        if self.process.exit_code is not None:
            self.settle([])
        self._within_budget()
        self.process.watchdog.allow(seconds)

    def call(
        self,
        name: str,
        args: Any,
        kwargs: Any,
        lent: Mapping[str, Callable[..., Any]],
        as_at: str | None,
    ) -> Any:
        process = self.process
        assert process
        if process.exit_code is not None:
            raise Died("it had been stopped earlier in this check.")

        def answer(message: Message) -> bool:
            if "ask" in message:
                process.send(**self._answer(message, lent))
            return "ask" in message

        arguments = plain.encode([args, kwargs])
        return self.unwrap(
            process.request(
                answer, do="call", name=name, arguments=arguments, lent=list(lent), as_at=as_at
            )
        )

    def _answer(self, question: Message, lent: Mapping[str, Callable[..., Any]]) -> Message:
        began = time.process_time()
        try:
            if len(json.dumps(question)) > LARGEST_QUESTION:
                return {}
            args, kwargs = plain.decode(question["arguments"])
            with time_limit(self.seconds):  # The student chose the arguments.
                return {"value": plain.encode(lent[question["ask"]](*args, **kwargs))}
        except (Exception, TooSlow) as error:
            # Only its kind: a message could tell the student something about the reference.
            return {"error": type(error).__name__}
        finally:
            self.spent += time.process_time() - began
            self._within_budget()

    def unwrap(self, reply: Message) -> Any:
        """The value in `reply`. If it has an error, a like one is raised here."""
        if isinstance(reply.get("error"), dict):
            self.reported.require_library(reply["error"].get("library"))
            raise self.reported.rebuild(reply["error"])
        try:
            return plain.decode(reply["value"])
        except Exception:
            return plain.Unknown("unreadable result")

    def _within_budget(self) -> None:
        running = self.process.watchdog.cpu + self.process.watchdog.asleep if self.process else 0
        if self.spent + running > (limit := self.launcher.settings.submission_seconds):
            raise NotGraded(
                f"It ran for more than {limit:g} s in all (Grading.submission_seconds)."
            )

    def close(self) -> None:
        if process := self.process:
            process.close()
            self.spent += process.watchdog.cpu + process.watchdog.asleep
            self.process = None


def _is_students(cell: NotebookNode) -> bool:
    return role(cell) in ("answer", "own")
