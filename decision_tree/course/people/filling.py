"""Put marks into a sheet's column, without undoing anything that was typed in the LMS."""

import contextlib
import json
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from ...grading.gradebook import tables
from ...grading.gradebook.store import Store
from ..lms.base import ClassSheet
from ..lms.placed import id_key, letters
from ..lms.table import Column, Row, cell_at
from .matching import Matched

EXCUSED = ("ex", "excused", "exempt", "na")


@dataclass
class Options:
    column: str | None = None
    auto_only: bool = False
    overwrite: bool = False
    zero_missing: bool = False


def fill(
    store: Store,
    assignment: str,
    sheet: ClassSheet,
    column: Column,
    matched: Matched,
    marks: Mapping[str, float | None],
    options: Options,
) -> Iterator[str]:
    """`marks` has each student's mark in the column's own points. Yields what to tell the instructor."""
    written = {
        row.row: json.loads(row.content)
        for row in store.rows(tables.exported, assignment=assignment)
    }
    added, rows_of = {}, Counter(matched.students.values())
    for row in sheet.rows:
        student, present = matched.students.get(row), cell_at(row.cells, column.number)
        is_missing = options.zero_missing and row not in matched.doubtful
        mark = marks[student] if student else 0 if is_missing else None
        who = student if student and rows_of[student] == 1 else str(row)
        ours = written.get(name := _row_name(row), [])
        is_typed = present not in ("", "-") and _number(present) not in ours
        if mark is None and not student:
            doubt = ", as it may be the row of work above" if options.zero_missing else ""
            yield f"Only in the sheet, and left as it was{doubt}: {row}"
        elif letters(present) in EXCUSED:
            yield f"Left as {present}: {who}"
        elif mark is None:
            if present:
                yield f"Kept {present}, as there is no mark to put there: {who}"
        elif (
            is_typed and _number(present) != round(mark, 2) and not (options.overwrite and student)
        ):
            yield f"Kept {present}, which we did not write, in place of {mark:.2f}: {who}"
        else:
            row.cells += [""] * (column.number + 1 - len(row.cells))
            row.cells[column.number] = f"{mark:.2f}".replace(".", column.decimal_mark)
            if not student:
                yield f"Gave 0, as nothing was handed in: {who}"
            if round(mark, 2) not in ours:
                added[name] = json.dumps([*ours, round(mark, 2)])
    store.put_all(tables.exported, "row", added, assignment=assignment)


def _row_name(row: Row) -> str:
    ids = [f"{kind}:{id_key(value)}" for kind, value in row.ids.items() if kind != "email"]
    return (id_key(row.key) or min(ids, default=str(row)))[:128]


def _number(text: str) -> float | None:
    """An LMS may show our 92.86 as 92.860, with either decimal mark."""
    with contextlib.suppress(ValueError):
        return float(text.replace(",", "."))
    return None
