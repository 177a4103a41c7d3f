"""The cells that people mark, and the work that a manual mark is for."""

from itertools import takewhile

from nbformat import NotebookNode
from nbgrader.utils import is_grade, is_task

from ..files import Files, digest, digest_files
from ..notebook.cells import grade_id, role, squeezed
from ..notebook.verdicts import Verdict, title
from ..repair.rebuilding import Repaired


def marker_verdicts(repaired: Repaired, handed_in: bool) -> dict[str, Verdict]:
    """A blank answer gets 0, as in nbgrader. Any other awaits a marker."""
    verdicts = {}
    for cell in repaired.cells:
        if is_task(cell) or (is_grade(cell) and role(cell) != "test"):
            blank = grade_id(cell) in repaired.unanswered or not handed_in
            score, reason = (0, "No answer was given.") if blank else (None, "")
            verdicts[grade_id(cell)] = Verdict(title(cell), score, reason, attempted=not blank)
    return verdicts


def work_digests(repaired: Repaired, handed_in: NotebookNode, modules: Files) -> dict[str, str]:
    """When a cell's digest changes, its manual mark goes back to the marker.

    A test's is of all the code. A task's, or that of an answer which may be in another cell, is
    of everything. Any other answer's is of itself and the cells that the student added below it.
    """
    own, cells = digest_files(modules), handed_in.cells
    code = digest(own, *(cell.source for cell in cells if cell.cell_type == "code"))
    everything = digest(own, *(cell.source for cell in cells))
    found = {}
    for place, cell in enumerate(repaired.cells):
        if is_task(cell) or grade_id(cell) in repaired.maybe_elsewhere:
            found[grade_id(cell)] = everything
        elif role(cell) == "test":
            found[grade_id(cell)] = code
        elif is_grade(cell) or role(cell) == "answer":
            below = takewhile(lambda other: other.id in repaired.added, repaired.cells[place + 1 :])
            found[grade_id(cell)] = digest(*map(_content, [cell, *below]))
    return found


def _content(cell: NotebookNode) -> object:
    text = cell.source if cell.cell_type == "code" else squeezed(cell.source)
    return text, cell.get("attachments")
