"""The cells that people mark, and the work that a manual mark is for."""

from itertools import takewhile

from nbformat import NotebookNode
from nbgrader.utils import is_grade, is_task

from ..files import Files, digest, digest_files
from ..notebook.cells import grade_id, role, squeezed
from ..notebook.master import is_marked_by_hand
from ..notebook.verdicts import Verdict, title
from ..repair.rebuilding import Repaired
from .figures import as_text, origin

PICTURES = (".png", ".jpg", ".jpeg", ".gif")
LONGEST_TEXT = 20_000


def marker_verdicts(repaired: Repaired, handed_in: bool) -> dict[str, Verdict]:
    """A blank answer gets 0, as in nbgrader. Any other awaits a marker."""
    verdicts = {}
    for cell in repaired.cells:
        if is_marked_by_hand(cell):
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
            found[grade_id(cell)] = digest(*map(_content, _with_added(repaired, place)))
    return found


def answers_to_mark(repaired: Repaired, files: Files) -> dict[str, dict]:
    """For each cell that people mark: the ids of the cells to show, their text, and a key.

    Answers with one key look the same to a marker, down to their outputs and pictures.
    """
    pictures = digest_files(
        {name: data for name, data in files.items() if name.lower().endswith(PICTURES)}
    )
    found = {}
    for place, cell in enumerate(repaired.cells):
        if is_marked_by_hand(cell):
            shown = _with_added(repaired, place)
            if is_task(cell) or grade_id(cell) in repaired.maybe_elsewhere:
                shown = [c for c in repaired.cells if c.id in repaired.added or role(c) == "answer"]
            text, outputs = "\n\n".join(c.source for c in shown), [c.get("outputs") for c in shown]
            found[grade_id(cell)] = {
                "cells": [c.id for c in shown],
                "text": text[:LONGEST_TEXT],
                "has_more": "![" in text or any(outputs) or len(text) > LONGEST_TEXT,
                "key": digest(
                    [*map(_content, shown)],
                    [_shown(o) for each in outputs for o in each or []],
                    "![" in text and pictures,
                ),
            }
            _add_figures(found[grade_id(cell)], repaired, grade_id(cell))
    return found


def _add_figures(answer: dict, repaired: Repaired, name: str) -> None:
    """The same words about other figures are another answer."""
    named = repaired.master.shown_with.get(name, [])
    places = [place for place, cell in enumerate(repaired.cells) if grade_id(cell) in named]
    cells = [c for p in places for c in _with_added(repaired, p) if c.cell_type == "code"]
    if cells := [cell for cell in cells if cell.outputs or grade_id(cell)]:
        answer["figure_cells"] = {cell.id: origin(cell) for cell in cells}
        answer["figures"] = "\n\n".join(f"{origin(c)}:\n{as_text(c)}" for c in cells)[:LONGEST_TEXT]
        answer["key"] = digest(answer["key"], [_shown(o) for cell in cells for o in cell.outputs])


def _with_added(repaired: Repaired, place: int) -> list[NotebookNode]:
    below = takewhile(lambda other: other.id in repaired.added, repaired.cells[place + 1 :])
    return [repaired.cells[place], *below]


def _shown(output: NotebookNode) -> object:
    return [output.get(part) for part in ("text", "data", "evalue")]


def _content(cell: NotebookNode) -> object:
    text = cell.source if cell.cell_type == "code" else squeezed(cell.source)
    return text, cell.get("attachments")
