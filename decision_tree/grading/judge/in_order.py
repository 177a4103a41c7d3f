"""An ordinary nbgrader notebook: its tests run among the student's cells and share their state."""

import contextlib
import re

from nbformat import NotebookNode
from nbgrader.preprocessors import IgnorePattern
from nbgrader.utils import determine_grade

from ...kit.failures import crashed
from ..errors import NotGraded, OutOfTime
from ..notebook.cells import defined_names, grade_id, points, role
from ..notebook.sanitize import sanitize_outputs
from ..notebook.verdicts import Verdict, partly, title
from .student_process import Ran, Retry, StudentProcess

NUMPY_SCALAR = re.compile(r"np\.(?:\w+\((.*)\)|(\w+)_)")


def judge_in_order(student: StudentProcess) -> dict[str, Verdict]:
    master, ignoring = student.master, IgnorePattern(config=student.settings.config)
    # nbgrader gives a test that it skips all the points.
    verdicts = {name: Verdict(title(cell), points(cell)) for name, cell in master.tests.items()}
    asked = set().union(*map(defined_names, master.solutions.values()))
    exposed, visible_run = False, None
    for number, (cell, ran) in enumerate(zip(student.cells, student.first_run)):
        if role(cell) != "test":
            continue
        # Once a hidden test has run, any output could repeat its inputs.
        exposed |= master.has_hidden_tests(cell)
        if ignoring.enabled:
            ignoring.preprocess_cell(cell, {}, number)
        verdict = verdicts[grade_id(cell)]
        verdict.ending, signs = _ending(cell), {*map(str, ran.tampering)} - asked
        # In a build there is none yet, as this is the reference.
        reference = master.reference.get(
            grade_id(cell), {"ending": verdict.ending, "tampering": []}
        )
        verdict.tampering = sorted(signs - {*reference["tampering"]})
        verdict.score = _score(cell, verdict.ending, reference["ending"])
        if ran.errors:
            verdict.reason = _reason(student, number, exposed)
        elif verdict.score < points(cell):
            shown = Ran() if exposed else ran
            if exposed and _printed(ran) and not master.has_hidden_tests(cell):
                with contextlib.suppress(OutOfTime):
                    visible_run = visible_run or student.run(Retry(hidden_tests=False))
                    shown = visible_run[number]
            verdict.reason = partly(_printed(shown))
    return verdicts


def _ending(cell: NotebookNode) -> float | None:
    """The number in which a test ends. True is all of its points, and False none."""
    results = [o.data["text/plain"] for o in cell.outputs if o.output_type == "execute_result"]
    text = NUMPY_SCALAR.sub(r"\1\2", "".join(results)[:100])
    with contextlib.suppress(ValueError):
        return max(0, float({"True": points(cell), "False": 0}.get(text, text)))
    return None


def _score(cell: NotebookNode, ending: float | None, references: float | None) -> float:
    """nbgrader's, which takes `False`, `-1.0` and any numpy number for full points."""
    try:
        score = determine_grade(cell)[0]
    except ValueError:
        raise NotGraded(f"The test {grade_id(cell)} gave more than its points.") from None
    if ending is None or (references is not None and references < 1e-9):
        return score  # If the reference ends so too, the last line was not meant as a score.
    return min(score, ending) if ending == 0 or references == points(cell) else score


def _printed(ran: Ran) -> str:
    return "".join(output.get("text", "") for output in sanitize_outputs(ran.outputs))


def _reason(student: StudentProcess, number: int, exposed: bool) -> str:
    if stopped := student.stopped[number]:
        return f"Your code was stopped: {next(iter(stopped.values()))}"
    error = student.first_run[number].errors[-1]
    visible = student.master.tests[grade_id(student.cells[number])].source
    line = str(error.get("cell_line"))
    shown = line and line in map(str.strip, visible.split("\n"))
    where = f"This line failed: {line}" if shown else "A hidden test failed."
    rebuilt = student.reported.rebuild(error)
    if not exposed and str(rebuilt):
        return f"{where}\n{type(rebuilt).__name__}: {rebuilt}"
    crash = "" if isinstance(rebuilt, AssertionError) else f"\n{crashed('', rebuilt).summary}"
    return where + crash
