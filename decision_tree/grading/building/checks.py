"""Slips in an instructor's source that would cost students marks or leak answers. A build stops."""

import ast
import difflib
import re
from collections.abc import Iterator
from itertools import permutations

from nbformat import from_dict

from ...answers.bank import own_bank
from ..assignment import Assignment
from ..errors import CannotGrade, NotGraded, OutOfTime, cpu_limit
from ..intake.taking_in import TakenIn, as_handed_in
from ..notebook.cells import defined_names, failure_text, grade_id, role, statements
from ..notebook.master import Master
from ..pipeline import grade_one

REGION = r"(BEGIN|END)\s+(SOLUTION|HIDDEN|MARK SCHEME)"
MARKER = re.compile(rf"{REGION}|(?i:^[^\w\n#]*#[^\w\n]*{REGION})", re.M)
FOR_THE_JUDGE = re.compile(r"(?<=from )decision_tree\.(hidden|solutions|specification)\b")
JUPYTERS_NAMES = re.compile(r"Untitled\d*|.*-Copy\d+")


def check_assignment(assignment: Assignment, graded: set[str]) -> Iterator[str]:
    """Yields warnings, and fills in each `Master.reference`. `graded` notebooks have had marks."""
    masters = [*assignment.masters.values()]
    for name, why in _strays(masters, graded):
        raise CannotGrade(f"{name}.ipynb {why}. Students would get it: move it away.")
    for name, content in assignment.released_files.items():
        check_stripped(name, content.decode(errors="replace"))
    exercises = {name for master in masters for name in master.solutions}
    own = own_bank(assignment.course, assignment.name)
    for name in {*own.replaces, *(answer.exercise for answer in own.answers)} - exercises:
        raise CannotGrade(f"answers/{assignment.name}.py names {name}, which is no answer's id.")
    for master in masters:
        if changed := ", ".join(name for name in master.set_aside if name not in own.replaces):
            yield f"Set aside the packaged answers and hints for {changed}: your solution differs."
        yield from _unknown_cells(master)
        master.reference = _run_reference(assignment, master) if master.is_python else {}
        for name, verdict in master.reference.items():
            if (score := verdict["score"]) < (points := master.points[name]):
                yield f"Your own solution earns only {score:g} of the {points:g} points of {name}."


def _unknown_cells(master: Master) -> Iterator[str]:
    shown = master.shown_with
    named = {master.options.get("own_id", ""), *shown}.union(*shown.values())
    for name in sorted(named - {"", *map(grade_id, master.full.cells)}):
        yield f"The metadata of {master.name}.ipynb names {name}, which is no cell's id."


def check_stripped(name: str, text: str) -> None:
    """nbgrader strips only notebooks, and only at markers that are spelled just so."""
    if marker := MARKER.search(text):
        raise CannotGrade(f"{name} would reach students with `{marker[0].strip()}` still in it.")


def check_names(master: Master) -> None:
    """Those of a judged notebook's answers and prerequisites, and those that only it can import."""
    for cell in master.full.cells:
        if (
            not master.judged
            and role(cell) == "test"
            and (found := FOR_THE_JUDGE.search(cell.source))
        ):
            raise CannotGrade(
                f"{grade_id(cell)} uses {found[0]}, which works only in a judged notebook. Add "
                '"decision_tree": {"judged": true} to the notebook\'s metadata.'
            )
    for name in master.answers:
        source = master.solutions[name]
        if name not in defined_names(source):
            raise CannotGrade(f"The solution cell {name} must define {name}.")
        if any(isinstance(s, ast.ClassDef) and s.name == name for s in statements(source)):
            raise CannotGrade(f"{name} is a class. A judged answer must be a function or a value.")
    for name, needed in master.options.get("prerequisites", {}).items():
        if name in master.answers:
            for other in {*needed} - {*master.functions}:
                raise CannotGrade(f"The prerequisite {other} of {name} is no function here.")
        elif difflib.get_close_matches(name, master.answers, cutoff=0.8):  # Else it was taken out.
            raise CannotGrade(f"There are prerequisites for {name}, which is no answer's id.")


def _strays(masters: list[Master], graded: set[str]) -> Iterator[tuple[str, str]]:
    for one, other in permutations(sorted(masters, key=lambda master: -len(master.name)), 2):
        code = {source for source in other.solutions.values() if source}
        shared = len(code & {*one.solutions.values()}), len(one.points.keys() & other.points.keys())
        lines = {line.strip() for source in code for line in source.split("\n") if len(line) > 20}
        given = "\n".join(cell.source for cell in other.released.cells)
        loose = "\n".join(cell.source for cell in one.released.cells if not one.solutions)
        if JUPYTERS_NAMES.fullmatch(one.name):
            yield one.name, "looks like a stray"
        elif 2 * shared[0] > len(code) and 2 * shared[1] > len(other.points):
            yield one.name, f"is a copy of {other.name}.ipynb"
        elif any(line in loose and line not in given for line in lines):
            yield one.name, f"holds an answer to {other.name}.ipynb"
    for name in {master.name for master in masters} - graded if graded else ():
        yield name, "is new since work was graded"


def _run_reference(assignment: Assignment, master: Master) -> dict[str, dict]:
    """Grade the instructor's own solutions, and return each test's verdict."""
    solved = from_dict(master.released)
    for cell in solved.cells:
        cell.source = master.solutions.get(grade_id(cell)) or cell.source
    work = TakenIn({master.name: as_handed_in(solved)})
    try:
        with cpu_limit(assignment.settings.submission_seconds):
            notebook, result = grade_one(assignment, master, work)
    except (NotGraded, OutOfTime) as error:
        raise CannotGrade(f"The reference solution cannot be graded. {error}") from None
    for cell in notebook.cells:
        verdict = result.verdicts.get(name := grade_id(cell))
        if name in master.tests and verdict and verdict.reason and not verdict.score:
            cause = " ".join([failure_text(cell) or verdict.reason, *result.flags[:1]])
            raise CannotGrade(f"The reference solution fails the test {name}: {cause[-600:]}")
    return {name: vars(result.verdicts[name]) for name in master.tests}
