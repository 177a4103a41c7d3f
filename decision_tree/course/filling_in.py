"""Fill in a released notebook, as a made-up student."""

import json
from collections.abc import Iterable, Mapping

from nbformat import NotebookNode, from_dict

from ..answers import Answer
from ..grading.files import write_whole
from ..grading.notebook.cells import grade_id, role
from ..grading.notebook.master import Master
from .folder import Course

WRITTEN = (
    "This is a made-up answer. The split with $G = 0$ on one side leaves fewer labels in doubt."
)


def filled_in(
    master: Master, answers: Iterable[Answer] = (), sources: Mapping[str, str] | None = None
) -> NotebookNode:
    """The release, completed with `sources` and `answers` where given, and otherwise rightly."""
    own = {answer.exercise: answer.write(master.solution(answer.exercise)) for answer in answers}
    own |= sources or {}
    notebook = from_dict(master.released)
    for cell in notebook.cells:
        if role(cell) == "answer":
            right = master.solution(grade_id(cell)) if cell.cell_type == "code" else WRITTEN
            cell.source = own.get(grade_id(cell), right)
    return notebook


def hand_in(course: Course, master: Master, student: str, notebook: NotebookNode) -> None:
    path = course.path("submitted", master.assignment, student) / f"{master.name}.ipynb"
    write_whole(path, json.dumps(notebook, indent=1).encode())
