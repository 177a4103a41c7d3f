"""What came of grading one notebook."""

from dataclasses import dataclass, field
from itertools import takewhile

from nbformat import NotebookNode
from nbgrader.utils import compute_checksum, determine_grade, is_grade, is_task

from ..digests import digest
from ..notebook.cells import exercise_of, grade_id, ours, role, squeezed


@dataclass
class Result:
    problem: str | None = None  # Why it was not graded.
    fingerprint: str = ""  # Of the submission and the tests, if the batch graded it.
    repairs: list[str] = field(default_factory=list)
    flags: list[str] = field(default_factory=list)
    scores: dict[str, float | None] = field(default_factory=dict)  # None if it is for a marker.
    work: dict[str, str] = field(default_factory=dict)  # A digest of what each score is for.
    hints: dict[str, str] = field(default_factory=dict)  # For each exercise with a known mistake.
    unanswered: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, notebook: NotebookNode) -> "Result":
        result = cls(repairs=ours(notebook)["repairs"], flags=ours(notebook)["flags"])
        code, everything = (ours(notebook)["digests"][part] for part in ("code", "everything"))
        for place, cell in enumerate(notebook.cells):
            name = grade_id(cell)
            if hint := ours(cell).get("verdict", {}).get("hint"):
                result.hints[exercise_of(name)] = hint
            if is_task(cell):
                result.scores[name] = 0 if ours(notebook).get("missing") else None
                result.work[name] = everything
            elif is_grade(cell):
                result.scores[name] = determine_grade(cell)[0]
                continued = takewhile(_is_added, notebook.cells[place + 1 :])
                answer = digest(*map(_content, [cell, *continued]))
                is_elsewhere = "checksum" not in cell.metadata.nbgrader
                result.work[name] = (
                    code if role(cell) == "test" else everything if is_elsewhere else answer
                )
            if role(cell) == "answer" and cell.metadata.nbgrader.get(
                "checksum"
            ) == compute_checksum(cell):
                result.unanswered.append(name)
        return result


def _is_added(cell: NotebookNode) -> bool:
    return role(cell) == "own" and "given" not in ours(cell)


def _content(cell: NotebookNode) -> object:
    text = cell.source if cell.cell_type == "code" else squeezed(cell.source)
    return text, cell.get("attachments")
