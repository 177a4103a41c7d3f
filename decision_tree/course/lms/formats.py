"""Tell which LMS a download or a sheet is from."""

from collections.abc import Collection, Sequence
from pathlib import Path

from ...grading.errors import CannotGrade
from .base import Layout, Lms, Read, Table
from .blackboard import Blackboard
from .brightspace import Brightspace
from .canvas import Canvas
from .moodle import Moodle
from .placed import Placed, holds_work
from .plain import PLAIN, place_plain
from .sheets import readings

# The most telling pattern first.
BY_NAMES: list[Lms] = [Moodle(), Blackboard(), Brightspace(), Canvas()]
BY_SHEET = [Canvas(), Brightspace(), Blackboard(), Moodle()]  # Moodle's is known only by its shape.
HEADER_WITHIN = 20  # Rows. A title may stand above it.


class NoSheet(CannotGrade):
    """The file is no LMS's grade sheet."""


def place(
    paths: list[str],
    assignment: str,
    read: Read,
    others: Sequence[str] = (),
    known: Collection[str] = (),
) -> tuple[Lms, list[Placed]]:
    """The download's format, and those of its files whose owner it gives."""
    work = {path for path in paths if holds_work(path)} or {*paths}
    found = {lms: lms.match(paths) for lms in BY_NAMES}
    matched = {lms: sum(item.path in work for item in found[lms]) for lms in found}
    lms = max(matched, key=lambda lms: matched[lms])
    placed = found[lms]
    if 2 * matched[lms] < len(work):
        lms, placed = PLAIN, place_plain(paths, assignment, list(others), known)
    lms.complete(placed, assignment, read)
    for item in placed:  # A name on a disk need not be valid text.
        item.key, item.name, item.label = (
            text.encode(errors="replace").decode() for text in (item.key, item.name, item.label)
        )
    return lms, placed


def read_layout(path: Path, assignment: str, column: str | None) -> Layout:
    for sheet in readings(path):
        filled = [row for row in sheet.rows if any(cell.strip() for cell in row)]
        for number, header in enumerate(filled[:HEADER_WITHIN]):
            table = Table(sheet, header, filled[number + 1 :], assignment, column)
            for lms in BY_SHEET:
                if layout := lms.layout(table):
                    return layout
    raise NoSheet(
        f"{path} has no header of a Canvas, Moodle, Brightspace or Blackboard grade sheet. "
        "Give Canvas's gradebook, Moodle's grading worksheet for an assignment marked in points, "
        "Brightspace's grades, or Blackboard's Grade Center in English."
    )


def is_sheet(path: Path, assignment: str) -> bool:
    try:
        return bool(read_layout(path, assignment, None))
    except CannotGrade as error:  # One whose column is unclear is a sheet all the same.
        return not isinstance(error, NoSheet)
