"""An ordinary nbgrader notebook: its tests run among the student's cells and share their state."""

from nbformat import NotebookNode
from nbgrader.utils import determine_grade

from ...kit.failures import crashed
from ..errors import NotGraded
from ..notebook.cells import grade_id, ours, role
from ..notebook.master import Master
from ..notebook.verdicts import Verdict, title
from .student_process import Student


def grade_in_order(master: Master, student: Student) -> None:
    student.run_cells()
    released = {grade_id(cell): cell for cell in master.released.cells}
    exposed = False  # Once a hidden test has run, any output could repeat its inputs.
    for cell in student.cells:
        if role(cell) == "test":
            visible = released[grade_id(cell)]
            exposed |= cell.source != visible.source
            try:
                score, points = determine_grade(cell)
            except ValueError:
                raise NotGraded(f"The test {grade_id(cell)} gave more than its points.") from None
            failed = score < points or id(cell) in student.errors
            Verdict(
                title(visible), _reason(cell, visible, exposed, student) if failed else ""
            ).write(cell)
        ours(cell)["withheld"] = exposed


def _reason(cell: NotebookNode, visible: NotebookNode, exposed: bool, student: Student) -> str:
    error = student.errors.get(id(cell))
    if error is None:
        return "Not every part of the test passed."
    if stopped := student.stopped[student.cells.index(cell)]:
        return f"Your code was stopped: {next(iter(stopped.values()))}"
    line = str(error.get("cell_line"))
    shown = line and line in map(str.strip, visible.source.split("\n"))
    where = f"This line failed: {line}" if shown else "A hidden test failed."
    rebuilt = student.reported.rebuild(error)
    if not exposed and str(rebuilt):
        return f"{where}\n{type(rebuilt).__name__}: {rebuilt}"
    return (
        where if isinstance(rebuilt, AssertionError) else f"{where}\n{crashed('', rebuilt).summary}"
    )
