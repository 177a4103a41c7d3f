"""Decide each test cell: first its visible part, then the whole of it."""

import contextlib
import functools
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
from nbformat import NotebookNode

from ...kit.diagnosis import Diagnosis, diagnose
from ...kit.failures import CheckFailed, crashed
from ..errors import NotGraded
from ..notebook.cells import exercise_of, grade_id, role
from ..notebook.master import Master
from ..notebook.verdicts import Verdict, set_score, stand_ins, title
from ..sandbox.process import Died
from .proxies import Answers
from .scripts import execute, is_setup, new_namespace, reference, surroundings, taking_lists
from .student_process import Student


class Benefit(NamedTuple):
    """What is granted to a check that has failed, so that it fails only for its own function."""

    lent: tuple[str, ...] = ()  # Prerequisites that the reference answers.
    as_at_test: bool = False  # Whether cells after the check's own are disregarded.


NONE = Benefit()


@dataclass
class Outcome:
    failure: CheckFailed | None = None
    share: float = 1.0
    benefit: Benefit = NONE


def judge(
    cells: list[NotebookNode], master: Master, student: Student, side_files: Mapping[str, bytes]
) -> None:
    student.run_cells()
    with surroundings(side_files):
        court = Judge(master, Answers(master, student))
        # Feedback quotes what the student's code returned, but only from before it saw a hidden
        # input. That is why all the visible parts go first.
        visible = court.run(master.released, {})
        whole = court.run(master.full, visible)
        wrong = {exercise_of(name) for name, outcome in whole.items() if outcome.failure}
        diagnoses = {exercise: court.diagnose(exercise) for exercise in sorted(wrong)}
    titles = {grade_id(cell): title(cell) for cell in master.released.cells if role(cell) == "test"}
    for cell in cells:
        if role(cell) == "test":
            name = grade_id(cell)
            _pronounce(
                cell, titles[name], visible[name], whole[name], diagnoses.get(exercise_of(name))
            )


class Judge:
    def __init__(self, master: Master, answers: Answers) -> None:
        self.master, self.answers = master, answers
        tested = {exercise_of(name) for name in master.autograded_points}
        self.proven = tested & {*answers.defined}  # Until one of their checks fails.

    @functools.cached_property
    def reference(self) -> dict[str, Any]:
        return reference(self.master)

    def run(self, notebook: NotebookNode, earlier: dict[str, Outcome]) -> dict[str, Outcome]:
        namespace, outcomes = new_namespace(), {}
        for cell in notebook.cells:
            if is_setup(cell):
                self._attempt(cell, namespace, NONE)
            elif role(cell) == "test":
                outcomes[grade_id(cell)] = self._check(
                    cell, namespace, earlier.get(grade_id(cell), Outcome())
                )
        return outcomes

    def diagnose(self, exercise: str) -> Diagnosis | None:
        """With its prerequisites lent, so that the hint is about this exercise's own mistake."""
        answers = self.answers
        if exercise in answers.values:
            return diagnose(exercise, answers.values[exercise], self.master.mistakes)
        if exercise not in answers.defined or any(name == exercise for name, _ in answers.slow):
            return None
        answers.begin_check(self._lend(self.master.prerequisites(exercise)))
        with contextlib.suppress(Died):
            return diagnose(exercise, answers.names.get(exercise), self.master.mistakes)
        return None

    def _lend(self, names: Iterable[str]) -> dict[str, Any]:
        loans = {name: self.reference[name] for name in names}
        if loans.keys() <= self.proven:  # Passing them what they cannot take is the caller's fault.
            return loans
        return {name: taking_lists(function) for name, function in loans.items()}

    def _check(self, cell: NotebookNode, namespace: dict[str, Any], earlier: Outcome) -> Outcome:
        if earlier.failure:  # It is run only for the names that later tests may need.
            self._attempt(cell, namespace, NONE, muted=True)
            return earlier
        exercise, outcomes = exercise_of(grade_id(cell)), []
        loans = dict.fromkeys([(), tuple(self.master.prerequisites(exercise))])
        moments = [False, True] if exercise in self.answers.disturbed else [False]
        benefits = [Benefit(lent, as_at_test) for as_at_test in moments for lent in loans]
        for benefit in benefits[benefits.index(earlier.benefit) :]:
            outcomes.append(self._attempt(cell, namespace, benefit))
            if outcomes[-1].share == 1:
                break
        if outcomes[0].share < 1:
            self.proven.discard(exercise)
        # Of equal failures, the one with right prerequisites is this function's own.
        return max(outcomes, key=lambda tried: (tried.share, len(tried.benefit.lent)))

    def _attempt(
        self, cell: NotebookNode, namespace: dict[str, Any], benefit: Benefit, muted: bool = False
    ) -> Outcome:
        name = grade_id(cell)
        exercise = exercise_of(name)
        self.answers.begin_check(
            self._lend(benefit.lent), muted, exercise if benefit.as_at_test else None
        )
        values = self.answers.earlier_values if benefit.as_at_test else self.answers.values
        namespace |= self.answers.names | values
        try:
            if values.get(exercise, ...) is None:
                raise self.answers.absence(exercise)
            result = execute(cell.source, namespace)
        except Died as died:
            said = f"Your code was stopped: {died}"
            return Outcome(CheckFailed(said, said), 0, benefit)
        except Exception as error:
            return Outcome(_as_failure(error, name), 0, benefit)
        points = cell.metadata.nbgrader.get("points")
        if isinstance(result, bool | np.bool_):
            return Outcome(
                None if result else CheckFailed("The test came out False."), float(result), benefit
            )
        if isinstance(result, Real) and points:  # nbgrader's way to give part of the points.
            return Outcome(
                None, min(float(result) / points, 1) if float(result) > 0 else 0, benefit
            )
        return Outcome(benefit=benefit)


def _as_failure(error: Exception, cell_id: str) -> CheckFailed:
    cause = error.__cause__ if isinstance(error, CheckFailed) and error.__cause__ else error
    if isinstance(cause, NotGraded):
        raise cause
    if hasattr(cause, "student_line"):
        return error if isinstance(error, CheckFailed) else crashed("Your function", error)
    if isinstance(cause, NameError | ImportError | SyntaxError | OSError):
        raise NotGraded(f"The instructor's cell {cell_id} is broken: {cause!r}.") from cause
    return error if isinstance(error, CheckFailed) else CheckFailed(f"The test failed: {error!r}.")


def _pronounce(
    cell: NotebookNode, title: str, visible: Outcome, whole: Outcome, diagnosis: Diagnosis | None
) -> None:
    verdict, said = Verdict(title), f"✓ {title}"
    if failure := whole.failure:
        verdict.attempted = failure.attempted
        lent = visible.benefit.lent
        opening = f"With {stand_ins(lent)}, the" if lent else "The"
        hidden = f"{opening} examples in the notebook pass, but a hidden case does not. {failure.summary}"
        verdict.reason = failure.detail if visible.failure else hidden
        said = f"✗ {title}\n{failure.detail}"
        if diagnosis:
            verdict.hint, verdict.example = diagnosis
            said += f"\nHint: {diagnosis.hint}"
    elif whole.share < 1:
        verdict.reason, said = "Not every part of the test passed.", f"Partly: {title}"
    if whole.benefit.lent and whole.share:
        verdict.lent = stand_ins(whole.benefit.lent)
        said += f"\nChecked with the reference's {', '.join(whole.benefit.lent)}."
    set_score(cell, whole.share * cell.metadata.nbgrader.points, said)
    verdict.write(cell)
