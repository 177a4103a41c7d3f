"""Choose what goes on a student's page. No test's source or output is ever among it."""

from dataclasses import dataclass

from nbformat import NotebookNode

from ..digests import digest, package_digest
from ..gradebook import Mark, SubmissionRecord
from ..notebook.cells import grade_id, ours, role
from ..notebook.master import Master
from ..notebook.verdicts import Verdict
from .templates import environment


@dataclass
class Line:
    verdict: Verdict
    mark: Mark


def stamp(record: SubmissionRecord) -> str:
    """The page's first line, which tells whether the page is still current."""
    return f"<!doctype html><!-- {digest(record, package_digest())} -->\n"


def render_page(notebook: NotebookNode, master: Master, record: SubmissionRecord) -> str:
    marks, comments = record.marks.get(master.name, {}), record.comments.get(master.name, {})
    cells = {grade_id(cell): cell for cell in notebook.cells}
    names = [name for cell in master.released.cells if (name := grade_id(cell)) in marks]
    penalty = record.penalties[master.name]
    return stamp(record) + environment().get_template("page.html").render(
        name=master.name,
        student=record.name or record.student,
        total=max(0, sum(mark.score for mark in marks.values() if not mark.awaiting) - penalty),
        points=sum(mark.points for mark in marks.values()),
        awaiting=sum(mark.points for mark in marks.values() if mark.awaiting),
        penalty=penalty,
        lines=[Line(_verdict(cells[name], marks[name]), marks[name]) for name in names],
        # A comment on an answer that has since changed waits for the marker too.
        comments={
            _title(name): text
            for name, text in comments.items()
            if not (name in marks and marks[name].awaiting and marks[name].by_marker)
        },
        work=_work(notebook, master),
    )


def _verdict(cell: NotebookNode, mark: Mark) -> Verdict:
    if verdict := ours(cell).get("verdict"):
        return Verdict(**verdict)
    blank = mark.auto == 0 and not mark.by_marker
    return Verdict(_title(grade_id(cell)), "No answer was given." if blank else "", not blank)


def _title(cell_id: str) -> str:
    return cell_id.replace("_", " ").capitalize() if cell_id.startswith("written") else cell_id


def _work(notebook: NotebookNode, master: Master) -> list[dict]:
    """The student's cells, the question before a written answer, and pictures of their results."""
    released = master.released.cells
    questions = {
        grade_id(cell): before.source
        for before, cell in zip(released, released[1:])
        if role(cell) == "answer"
        and cell.cell_type == before.cell_type == "markdown"
        and role(before) != "answer"
    }
    shown = []
    for cell in notebook.cells:
        outputs, withheld = cell.get("outputs", []), ours(cell).get("withheld")
        if role(cell) in ("answer", "own") and not ours(cell).get("given"):
            shown.append(
                {
                    "cell": cell,
                    "question": questions.get(grade_id(cell)),
                    "outputs": [] if withheld else outputs,
                    "withheld": withheld and outputs,
                }
            )
        elif role(cell) == "locked" and not withheld:
            if pictures := [output for output in outputs if "image/png" in output.get("data", {})]:
                shown.append({"outputs": pictures})
    return shown
