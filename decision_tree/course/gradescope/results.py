"""Gradescope's results.json. All its texts are plain, so that a student's words stay text."""

import re
from collections.abc import Iterator
from typing import Any

from ...grading.assignment import Assignment
from ...grading.notebook.cells import statements
from ...grading.notebook.verdicts import Example, Result, Verdict, title

Json = dict[str, Any]
Results = dict[str, Result]  # By notebook.
UNFINISHED = (
    "The grader did not finish, so a score of 0 is no mark. Look for code that is very slow or "
    "uses much memory, and submit again. If this repeats, tell the course staff."
)
ADVICE = (
    "Upload {names} as Jupyter saves it, with no other version of it, and only the files and "
    "libraries that the assignment uses. If you have done so, tell the course staff."
)
FOR_STAFF = re.compile(r" \(Grading\.\w+\)|(?<=\.) [^.]*Grading\..*")


def unfinished() -> Json:
    return {
        "score": 0,
        "output": UNFINISHED,
        "output_format": "text",
        "stdout_visibility": "hidden",
    }


def results(assignment: Assignment, visible: Results, whole: Results | None, when: str) -> Json:
    """What students see at once comes from `visible` alone. `whole` is None until it is graded."""
    return {
        "output": _summary(assignment, visible, when),
        "output_format": "text",
        "stdout_visibility": "hidden",
        "tests": [*_visible_tests(assignment, visible), *_marks(assignment, whole, when)],
    }


def _summary(assignment: Assignment, visible: Results, when: str) -> str:
    if problem := _problem(assignment, visible):
        return problem
    later = "after the due date" if when == "after_due_date" else "when the grades are published"
    lines = [
        f"These are your notebook's own checks. Your points, with the hidden checks, show {later}."
    ]
    for name, result in visible.items():
        tests = assignment.masters[name].tests
        blank = [v.title for cell, v in result.verdicts.items() if cell not in tests and v.reason]
        lines += [*result.repairs, *(f"{title}: no answer was found." for title in blank)]
    return "\n".join(dict.fromkeys(lines))


def _problem(assignment: Assignment, graded: Results) -> str | None:
    problem = next((result.problem for result in graded.values() if result.problem), None)
    advice = ADVICE.format(names=" and ".join(f"{name}.ipynb" for name in assignment.masters))
    return (
        problem
        and f"Not graded, so a score of 0 is no mark. {FOR_STAFF.sub('', problem)}\n{advice}"
    )


def _visible_tests(assignment: Assignment, visible: Results) -> Iterator[Json]:
    for name, cell in assignment.tests:
        verdict = visible[name].verdicts.get(cell)
        if verdict and statements(assignment.masters[name].tests[cell].source):
            yield _test(f"Visible: {verdict.title}", _explained(verdict), 0, 0, "visible")


def _marks(assignment: Assignment, whole: Results | None, when: str) -> Iterator[Json]:
    problem = _problem(assignment, whole) if whole else UNFINISHED
    for name, cell in assignment.tests:
        master = assignment.masters[name]
        if problem or not whole:
            verdict = Verdict(title(master.tests[cell]), 0, str(problem))
        elif (verdict := whole[name].verdicts[cell]).held:
            held = f"The course staff must look at this check. It would earn {verdict.score:g}."
            verdict = Verdict(verdict.title, 0, f"{held}\n{verdict.reason}")
        yield _test(
            verdict.title, _explained(verdict), verdict.score or 0, master.points[cell], when
        )


def _test(name: str, fault: str, score: float, most: float, visibility: str) -> Json:
    return {
        "name": name,
        "score": score,
        "max_score": most,
        "status": "failed" if fault else "passed",
        "output": fault,
        "output_format": "text",
        "visibility": visibility,
    }


def _explained(verdict: Verdict) -> str:
    """Empty for a check that passed."""
    if not verdict.reason:
        return ""
    parts = [*map(_example, verdict.examples)] or [verdict.reason]
    parts += [f"Hint: {verdict.hint}"] * bool(verdict.hint and not verdict.examples)
    parts += [f"Checked with {verdict.substitutes}."] * bool(verdict.substitutes)
    return "\n\n".join(parts)


def _example(example: Example) -> str:
    labelled = {
        "Run this in your notebook to see it fail:\n    ": example.call,
        "Yours gives: ": example.result,
        "A right result: ": example.expected,
        "": " ".join(filter(None, [example.fault, example.size])),
        **{f"{heading}:\n": drawing for heading, drawing in example.trees},
        "Hint: ": example.hint,
    }
    return "\n".join(label + text for label, text in labelled.items() if text)
