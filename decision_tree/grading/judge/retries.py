"""Which runs of the notebook may show that a failed exercise is right after all."""

import ast
from collections.abc import Iterator

from ..notebook.cells import exercise_of, grade_id, is_students, names_in, nodes, role, statements
from ..runner.statements import ASSIGNMENTS, IMPORTS, bound_names
from .scripts import reference, taking_lists
from .student_process import Retry, StudentProcess

OPERANDS = (ast.Name, ast.Constant, ast.BinOp, ast.UnaryOp)


def retries(student: StudentProcess, exercise: str, proven: set[str]) -> Iterator[Retry]:
    """With the reference for its prerequisites, and then only as far as its tests."""
    master, run = student.master, [*zip(student.cells, student.first_run)]
    sources = {name: cell.source for cell, ran in run for name in map(str, ran.defined)}
    if exercise in master.functions and exercise not in sources and exercise in student.unanswered:
        return
    count = max(
        number
        for number, (cell, ran) in enumerate(run, 1)
        # The last definition counts, even if it comes after the tests.
        if exercise in ran.defined
        or (role(cell) == "test" and exercise_of(grade_id(cell)) == exercise)
    )
    needed, disturbed = master.prerequisites(exercise), _may_be_disturbed(student, exercise, count)
    if not disturbed and all(sources.get(name) == master.solution(name) for name in needed):
        return
    solved = reference(master) if needed else {}
    # Passing a right function what it cannot take is the caller's own fault.
    adapt = (lambda function: function) if {*needed} <= proven else taking_lists
    substitutes = {name: adapt(solved[name]) for name in needed}
    if substitutes:
        yield Retry(substitutes)
    if disturbed:
        yield Retry(substitutes, count)


def _may_be_disturbed(student: StudentProcess, exercise: str, count: int) -> bool:
    """Whether cells after the first `count`, or other checks, could change what `exercise` does."""
    run = [(n, cell) for n, cell in enumerate(student.cells) if role(cell) != "test"]
    by_hand = {*student.master.answers} - {*student.master.functions}
    used, rebound = {exercise}, set[str]()
    for number, cell in run:
        for statement in statements(cell.source):
            if is_students(cell) and not _only_defines(statement, by_hand):
                return True
            if number >= count:
                rebound |= bound_names(statement)
                if not isinstance(statement, ast.FunctionDef):
                    rebound |= names_in(statement, ast.Store)
            elif isinstance(statement, ast.FunctionDef | ast.ClassDef):
                parameters = {node.arg for node in nodes(statement, ast.arg)}
                used |= names_in(statement) - names_in(statement, ast.Store) - parameters
    return bool(used & rebound or student.own_modules)


def _only_defines(statement: ast.stmt, by_hand: set[str]) -> bool:
    """Whether it is a plain function, a library's import, a number, a by-hand answer or a stub's `raise`."""
    if isinstance(statement, ast.FunctionDef):
        return not (statement.decorator_list or nodes(statement, ast.Global))
    if isinstance(statement, ASSIGNMENTS):
        names = bound_names(statement)
        return bool(names & by_hand) or all(
            isinstance(node, OPERANDS) for node in nodes(statement, ast.expr)
        )
    return isinstance(statement, (ast.Raise, *IMPORTS)) and "*" not in bound_names(statement)
