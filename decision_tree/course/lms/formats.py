"""Tell which LMS a download or a sheet is from."""

import os
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path

from ...grading.errors import CannotGrade
from .base import ClassSheet, Lms, Read
from .blackboard import Blackboard
from .brightspace import Brightspace
from .canvas import Canvas
from .moodle import Moodle
from .placed import Placed, holds_work
from .plain import PLAIN, place_plain
from .sheets import readings
from .table import Table

# The most telling pattern first.
BY_NAMES: list[Lms] = [Moodle(), Blackboard(), Brightspace(), Canvas()]
# Moodle's worksheet is known only by its shape, so it is tried last.
BY_SHEET: list[Lms] = [Canvas(), Brightspace(), Blackboard(), Moodle()]
NAMED = {lms.name: lms for lms in [*BY_NAMES, PLAIN]}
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
    work = [path for path in paths if holds_work(path)] or paths
    wrapper = os.path.commonprefix([path.split("/")[:-1] for path in work])
    students = {student.casefold() for student in known}

    def entry(path: str) -> str:
        """A student can name many files, but only within their own entry."""
        return path.split("/")[len(wrapper)]

    def standing(lms: Lms) -> tuple[int, int]:
        placed = [found[lms][path] for path in work if path in found[lms]]
        depth = min((item.depth for item in placed), default=0)
        return len({entry(item.path) for item in placed}), -depth

    found = {lms: _matches(lms, paths, students) for lms in BY_NAMES}
    lms = max(BY_NAMES, key=standing)
    placed = [*found[lms].values()]
    if 2 * standing(lms)[0] < len({*map(entry, work)}) or not placed:
        lms, placed = PLAIN, place_plain(paths, assignment, list(others), known)
    lms.complete(placed, assignment, read)
    for item in placed:  # A name on a disk need not be valid text.
        item.key, item.name, item.label = (
            text.encode(errors="replace").decode() for text in (item.key, item.name, item.label)
        )
    return lms, placed


def _matches(lms: Lms, paths: list[str], known: set[str]) -> dict[str, Placed]:
    """Where an LMS makes no folders, one around everything is the lecturer's, whatever its name."""
    skipped = os.path.commonprefix([path.split("/")[:-1] for path in paths])
    skipped = [] if lms.has_folders or known & {*map(str.casefold, skipped)} else skipped
    found = {path: lms.match(path.split("/", len(skipped))[-1], known) for path in paths}
    return {
        path: replace(item, path=path, depth=item.depth + len(skipped))
        for path, item in found.items()
        if item
    }


def read_sheet(path: Path, any_list: bool = False) -> ClassSheet:
    """An LMS's grade sheet or, with `any_list`, any list of students with their ids."""
    tables = []
    for sheet in readings(path):
        filled = [row for row in sheet.rows if any(cell.strip() for cell in row)]
        tables += [
            Table(sheet, top, filled[n + 1 :]) for n, top in enumerate(filled[:HEADER_WITHIN])
        ]
    plain_lists: list[Lms] = [PLAIN] if any_list else []
    for formats in (BY_SHEET, plain_lists):
        for table, lms in ((table, lms) for table in tables for lms in formats):
            if (rows := lms.rows(table)) is not None:
                return ClassSheet(lms, table, rows)
    plain = (
        " Any list with a Username, Student ID or Email column, and names or groups, will do too."
    )
    raise NoSheet(
        f"{path} has no header of a Canvas, Moodle, Brightspace or Blackboard grade sheet. "
        "Give Canvas's gradebook, Moodle's grading worksheet for an assignment marked in points, "
        f"Brightspace's grades, or Blackboard's Grade Center in English.{plain if any_list else ''}"
    )


def is_sheet(path: Path) -> bool:
    try:
        return bool(read_sheet(path))
    except CannotGrade as error:  # One that cannot be read whole may be a sheet all the same.
        return not isinstance(error, NoSheet)
