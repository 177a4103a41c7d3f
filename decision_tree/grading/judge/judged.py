"""A judged notebook: its tests run here, in the grader, and call proxies of the student's answers."""

import contextlib
import functools
import io
import math
from collections.abc import Callable
from dataclasses import replace
from numbers import Real
from typing import Any

import numpy as np
from nbformat import NotebookNode

from ...kit.failures import CheckFailed, RemoteError, crashed
from ..errors import NotGraded, OutOfTime
from ..notebook.cells import exercise_of, grade_id, points, role
from ..notebook.verdicts import Verdict
from ..sandbox.process import Died
from .explaining import explain
from .outcomes import Outcome, outputs, verdict
from .proxies import Proxies
from .retries import retries
from .scripts import execute, is_setup, new_namespace, surroundings
from .student_process import Ran, Retry, StudentProcess


def judge_apart(student: StudentProcess) -> dict[str, Verdict]:
    master = student.master
    with surroundings(student.assignment.side_files):
        judge = Judge(student)
        best = judge.examine(student.first_run, [*master.tests])
        judge.check_specifications(best, [*judge.proxies.specified])
        failed = _failed(best | judge.breaches)
        proven = {*map(exercise_of, best)} - {*failed}
        with contextlib.suppress(OutOfTime):  # The results so far then stand.
            for exercise, plan in [(name, [*retries(student, name, proven)]) for name in failed]:
                judge.retry(exercise, plan, best)
        best |= judge.breaches
        rescued = {*failed} - {*_failed(best)}
        verdicts = {name: verdict(master.tests[name], best[name], rescued) for name in best}
        with contextlib.suppress(OutOfTime):
            explain(judge.proxies, best, verdicts)
    for cell in student.cells:
        if role(cell) == "test":
            cell.outputs = outputs(verdicts[grade_id(cell)], best[grade_id(cell)])
    return verdicts


class Judge:
    def __init__(self, student: StudentProcess) -> None:
        self.student, self.master, self.proxies = student, student.master, Proxies(student)
        # The instructor's names before each test cell's visible part, and before the whole of it.
        self.namespaces: dict[tuple[str, bool], dict[str, Any]] = {}
        # Where an exercise passes its test cells but breaks its specification, by the cell charged.
        self.breaches: dict[str, Outcome] = {}

    def examine(self, ran: list[Ran], tests: list[str]) -> dict[str, Outcome]:
        """Feedback quotes what visible checks returned, so they all go before any hidden input."""
        self.proxies.begin_run(ran)
        visible = self._run(tests, tests, hidden=False)
        whole = self._run(tests, [name for name in tests if not visible[name].failure], hidden=True)
        differing = [n for n in whole if whole[n].failure or whole[n].share != visible[n].share]
        return visible | {name: whole[name] for name in differing}

    def retry(self, exercise: str, plan: list[Retry], best: dict[str, Outcome]) -> None:
        """Put into `best` whatever another run of the notebook does better."""
        tests = [name for name in best if exercise_of(name) == exercise]
        for retry in plan:
            outcomes = self.examine(self.student.run(retry), tests)
            for name, outcome in outcomes.items():
                best[name] = max(best[name], replace(outcome, retry=retry), key=Outcome.merit)
            self.check_specifications(best, [exercise])
            if exercise not in _failed(best | self.breaches):
                return

    def check_specifications(self, best: dict[str, Outcome], exercises: list[str]) -> None:
        """Only where every test cell has passed. A breach then costs the cheapest one."""
        proxies, passed = self.proxies, {*map(exercise_of, best)} - {*_failed(best)}
        for exercise in [e for e in exercises if e in proxies.specified and e in passed]:
            specification = proxies.specified[exercise]
            own = [name for name in reversed(best) if exercise_of(name) == exercise]
            cell = min(own, key=lambda name: self.master.points[name] or math.inf)
            run = functools.partial(proxies.calls, exercise, seconds=self.student.seconds / 20)
            check = functools.partial(
                specification.check_by, functools.partial(run, graded=True), run
            )
            outcome = self._outcome(check, cell)
            self.breaches.pop(cell, None)
            if outcome.failure:
                title = f"{exercise} follows every rule of the exercise, on any input"
                retry = self.student.retry or Retry()
                self.breaches[cell] = replace(outcome, hidden=True, retry=retry, title=title)
            elif self.student.retry:
                best[cell] = replace(best[cell], retry=self.student.retry)

    def _run(self, tests: list[str], wanted: list[str], hidden: bool) -> dict[str, Outcome]:
        """The `wanted` ones of `tests`. The rest are run only for the names that they define."""
        cells = (self.master.full if hidden else self.master.released).cells
        places = [place for place, cell in enumerate(cells) if grade_id(cell) in tests]
        earlier = self.namespaces.get((tests[0], hidden)) if tests else None
        namespace, outcomes = dict(earlier or new_namespace()), {}
        for cell in cells[places[0] if earlier else 0 : max(places, default=0) + 1]:
            if role(cell) == "test":
                self.namespaces.setdefault((grade_id(cell), hidden), dict(namespace))
            if (name := grade_id(cell)) in wanted:
                outcomes[name] = replace(self._check(cell, namespace), hidden=hidden)
            elif is_setup(cell) or role(cell) == "test":
                self._check(cell, namespace, muted=role(cell) == "test")
        return outcomes

    def _check(self, cell: NotebookNode, namespace: dict[str, Any], muted: bool = False) -> Outcome:
        proxies, exercise = self.proxies, exercise_of(grade_id(cell))

        def run_cell() -> Any:
            namespace.update(proxies.functions | proxies.values)
            if proxies.values.get(exercise, ...) is None:
                raise proxies.absence(exercise)
            return execute(cell.source, namespace)

        return self._outcome(run_cell, grade_id(cell), points(cell), muted)

    def _outcome(
        self,
        test: Callable[[], Any],
        name: str,
        worth: float = 0,
        muted: bool = False,
        again: bool = True,
    ) -> Outcome:
        self.proxies.begin_check(muted)
        try:
            with contextlib.redirect_stdout(io.StringIO()) as printed:
                result = test()
        except Died as died:
            if died.by_signal and again:  # It is the student's doing only if it happens again.
                return self._outcome(test, name, worth, again=False)
            return Outcome(0, CheckFailed(said := f"Your code was stopped: {died}", said))
        except Exception as error:
            return Outcome(0, _as_failure(error, name))
        if isinstance(result, bool | np.bool_) and not result:
            return Outcome(0, CheckFailed("The test came out False."))
        share = 1.0
        if isinstance(result, Real) and result is not True and worth:  # As in nbgrader.
            share = min(float(result) / worth, 1) if float(result) > 0 else 0
        return Outcome(share, printed=printed.getvalue())


def _failed(outcomes: dict[str, Outcome]) -> list[str]:
    return [*dict.fromkeys(exercise_of(name) for name in outcomes if outcomes[name].share < 1)]


def _as_failure(error: Exception, cell_id: str) -> CheckFailed:
    cause = error.__cause__ if isinstance(error, CheckFailed) and error.__cause__ else error
    if isinstance(cause, NameError | ImportError | SyntaxError | OSError):
        if not isinstance(cause, RemoteError):
            raise NotGraded(f"The instructor's cell {cell_id} is broken: {cause!r}.") from cause
    if isinstance(error, RemoteError):
        return crashed("Your function", error)
    return error if isinstance(error, CheckFailed) else CheckFailed(f"The test failed: {error!r}.")
