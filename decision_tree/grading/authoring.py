"""Slips in an instructor's source that would cost students marks or leak answers. A build stops."""

import ast
import difflib
import re
from collections.abc import Mapping
from itertools import permutations

from nbformat import from_dict

from ..answers.bank import own_bank
from .assignment import Assignment
from .errors import CannotGrade, NotGraded, OutOfTime, cpu_limit
from .intake.taking_in import TakenIn, as_handed_in
from .notebook.cells import defined_names, grade_id, statements
from .notebook.master import Master
from .pipeline import grade_one

MARKER = re.compile(r"^\W*#+\s*(BEGIN|END)\s+(SOLUTION|HIDDEN|MARK SCHEME)", re.I | re.M)
JUPYTERS_NAMES = re.compile(r"Untitled\d*|.*-Copy\d+")


def check_stripped(texts: Mapping[str, str]) -> None:
    """nbgrader strips only notebooks, and only at markers that are spelled just so."""
    for name, text in texts.items():
        if marker := MARKER.search(text):
            raise CannotGrade(
                f"{name} would reach students with the region `{marker[0].strip()}` still in it."
            )


def check_names(master: Master) -> None:
    """Those of a judged notebook's answers and prerequisites."""
    for name in master.answers:
        source = master.solutions[name]
        if name not in defined_names(source):
            raise CannotGrade(f"The solution cell {name} must define {name}.")
        if any(isinstance(s, ast.ClassDef) and s.name == name for s in statements(source)):
            raise CannotGrade(f"{name} is a class. A judged answer must be a function or a value.")
    for name, needed in master.options.get("prerequisites", {}).items():
        # A name like no other is that of an exercise which was taken out.
        if name not in master.answers and difflib.get_close_matches(
            name, master.answers, cutoff=0.8
        ):
            raise CannotGrade(
                f"The metadata gives prerequisites for {name}, which is no answer's id."
            )
        for other in needed if name in master.answers else []:
            if other not in master.functions:
                raise CannotGrade(
                    f"The prerequisite {other} of {name} is no function of this notebook."
                )


def check_bank(assignment: Assignment) -> None:
    exercises = {name for master in assignment.masters.values() for name in master.solutions}
    for answer in own_bank(assignment.course, assignment.name):
        if answer.exercise not in exercises:
            raise CannotGrade(
                f"answers/{assignment.name}.py names {answer.exercise}, which is no answer's id."
            )


def check_strays(masters: list[Master], handed_in: set[str]) -> None:
    """Each notebook counts towards the mark. `handed_in` names those that have been graded."""
    strays = {
        m.name: "looks like a stray"
        for m in masters
        if len(masters) > 1 and JUPYTERS_NAMES.fullmatch(m.name)
    }
    for one, other in permutations(masters, 2):
        same = [
            name
            for name, source in one.solutions.items()
            if source and other.solutions.get(name) == source
        ]
        if (
            one.points == other.points
            and 2 * len(same) > len(one.solutions)
            and len(one.name) >= len(other.name)
        ):
            strays.setdefault(one.name, f"is a copy of {other.name}.ipynb")
    strays |= {
        m.name: "is new since work was graded"
        for m in masters
        if handed_in and m.name not in handed_in
    }
    for name, why in strays.items():
        raise CannotGrade(
            f"{name}.ipynb {why}, and would count towards the mark. Move it out of the source folder."
        )


def run_reference(assignment: Assignment, master: Master) -> dict[str, dict]:
    """Grade the instructor's own solutions. Returns their verdicts, for `Master.reference`."""
    solved = from_dict(master.released)
    for cell in solved.cells:
        cell.source = master.solutions.get(grade_id(cell)) or cell.source
    try:
        with cpu_limit(assignment.settings.submission_seconds):
            notebook, result = grade_one(
                assignment, master, TakenIn({master.name: as_handed_in(solved)})
            )
    except (NotGraded, OutOfTime) as error:
        raise CannotGrade(f"The reference solution cannot be graded. {error}") from None
    for cell in notebook.cells:
        verdict = result.verdicts.get(name := grade_id(cell))
        if name in master.tests and verdict and verdict.reason and not verdict.score:
            said = [line for output in cell.outputs for line in output.get("traceback", [])]
            cause = " ".join([*(said or [verdict.reason]), *result.flags[:1]])
            raise CannotGrade(f"The reference solution fails the test {name}: {cause[-600:]}")
    return {name: vars(result.verdicts[name]) for name in master.tests}
