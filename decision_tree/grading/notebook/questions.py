"""The cells that people mark, each with its model answer and rubric from the source notebook."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from nbformat import NotebookNode
from nbgrader.utils import is_task

from .cells import grade_id
from .master import Master

# `- (0.5) Weighs each side.` in a solution or a mark scheme. In code, it follows a `#`.
ITEM = re.compile(r"^[# ]*[-*] +\(([+-]?\d*\.?\d+)\) +(\S.*)\n?", re.M)
NOT_FOR_MARKERS = re.compile(
    r"^.*(BEGIN|END) (SOLUTION|MARK SCHEME).*\n?|^[# ]*Rubric:? *$|^Double-click the next cell.*",
    re.M,
)
SCHEME = re.compile(r"^.*BEGIN MARK SCHEME", re.M)

REGION = re.compile(r"^[^\n]*BEGIN (MARK SCHEME|HIDDEN TESTS).*?END \1[^\n]*\n?", re.M | re.S)
# From "Rubric:" or "Marking:" on: the rest of a written solution, or of a comment in code.
NOTES = {
    "markdown": re.compile(r"^[# *]*(Rubric|Marking)(:|[ *]*$)(.*\n?)*", re.M),
    "code": re.compile(r"^ *# *(Rubric|Marking)(:| *$).*\n?( *#.*\n?)*", re.M),
}


@dataclass
class Question:
    notebook: str
    cell: str
    points: float
    text: str  # In Markdown.
    model: str
    is_code: bool
    items: dict[str, float]  # The rubric as the source has it: points, by their words.

    @property
    def name(self) -> str:
        return f"{self.notebook}/{self.cell}"


def questions(master: Master) -> Iterator[Question]:
    cells = master.released.cells
    for place, cell in enumerate(cells):
        if (name := grade_id(cell)) in master.points and name not in master.tests:
            model = master.models.get(name, "")
            model = "".join(SCHEME.split(model)[1:]) if is_task(cell) else model
            yield Question(
                master.name,
                name,
                master.points[name],
                _tidied(cell.source if is_task(cell) else _asked_in(cells[:place])),
                _tidied(ITEM.sub("", model)),
                cell.cell_type == "code",
                {words.strip(): float(points) for points, words in ITEM.findall(model)},
            )


def without_marking_notes(answer: NotebookNode) -> str:
    """A solution cell as students may see it after the deadline."""
    notes = NOTES.get(answer.cell_type, NOTES["markdown"])
    return _tidied(ITEM.sub("", notes.sub("", REGION.sub("", answer.source))))


def _asked_in(before: list[NotebookNode]) -> str:
    prose = (c for c in reversed(before) if c.cell_type == "markdown")
    return next((c.source for c in prose if not c.metadata.get("nbgrader", {}).get("solution")), "")


def _tidied(text: str) -> str:
    return NOT_FOR_MARKERS.sub("", text).strip()
