"""Choose what goes on a student's page. No test's source or output is ever among it."""

import re
from dataclasses import replace

from nbformat import NotebookNode

from ..assignment import Assignment
from ..errors import OutOfTime, cpu_limit
from ..files import digest, package_digest
from ..gradebook.records import SubmissionRecord
from ..notebook.cells import NOTES_ID, grade_id, read_own_notebook, role
from ..notebook.master import Master
from ..notebook.verdicts import title
from .exercises import SIGNS, by_exercise
from .templates import environment

SECONDS = 5  # For setting out one student's work. Past that, the page has only the marks.


def stamp(record: SubmissionRecord) -> str:
    """The page's first line, which tells whether the page is still current."""
    return f"<!doctype html><!-- {digest(record, package_digest())} -->\n"


def render_page(assignment: Assignment, name: str, record: SubmissionRecord) -> str:
    master, verdicts = assignment.masters[name], record.results[name].verdicts
    marks, cells = (
        record.marks.get(name, {}),
        {grade_id(cell): cell for cell in master.released.cells},
    )
    # A marker may have found an answer that we took for blank.
    found = {
        c: replace(verdicts[c], reason="", attempted=True)
        for c in marks
        if marks[c].by_marker and c not in master.tests
    }
    parts = {
        "name": name,
        "student": (record.origin and record.origin.group) or record.name or record.student,
        "record": record,
        "total": record.settled(name),
        "points": sum(mark.points for mark in marks.values()),
        "awaiting": sum(mark.points for mark in marks.values() if mark.awaiting),
        "penalty": record.penalties[name],
        "exercises": by_exercise(
            {c: ((verdicts | found)[c], marks[c]) for c in cells if c in marks}
        ),
        "signs": SIGNS,
        "folder": (folder := assignment.submission(record.student).autograded),
        # A comment on an answer that has since changed waits for the marker too.
        "comments": [
            (title(cells[cell]), text, record.results[name].earlier_comments.get(cell) == text)
            for cell, text in record.comments.get(name, {}).items()
            if not (cell in marks and marks[cell].awaiting and marks[cell].by_marker)
        ],
    }
    template = environment().get_template("page.html")
    try:
        with cpu_limit(SECONDS):
            notebook = read_own_notebook(folder / f"{name}.ipynb")
            page = template.render(parts, work=_work(notebook, master))
    except (Exception, OutOfTime):  # The markdown and formula parsers can choke on students' text.
        page = template.render(parts, work=None)
    return stamp(record) + page.encode(errors="replace").decode()


def _work(notebook: NotebookNode, master: Master) -> list[dict]:
    """The student's cells, the question before a written answer, and pictures of their results."""
    released = master.released.cells
    questions = {
        grade_id(cell): re.sub(r"(?m)^Double-click the next cell.*", "", before.source)
        for before, cell in zip(released, released[1:])
        if role(cell) == "answer" != role(before)
        and cell.cell_type == before.cell_type == "markdown"
    }
    shown, exposed, given = [], False, {cell.source for cell in master.full.cells}
    for cell in notebook.cells:
        # In an ordinary notebook, any output after a hidden test could repeat its inputs.
        exposed |= not master.judged and master.has_hidden_tests(cell)
        outputs = [] if exposed else cell.get("outputs", [])
        if role(cell) == "answer" or (
            role(cell) == "own" and cell.source not in given and cell.get("id") != NOTES_ID
        ):
            withheld = exposed and cell.get("outputs")
            question = questions.get(grade_id(cell))
            shown.append(
                {"cell": cell, "question": question, "outputs": outputs, "withheld": withheld}
            )
        elif role(cell) == "locked":
            if pictures := [output for output in outputs if "image/png" in output.get("data", {})]:
                shown.append(
                    {"cell": None, "question": None, "outputs": pictures, "withheld": False}
                )
    return shown
