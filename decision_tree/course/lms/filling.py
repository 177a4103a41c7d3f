"""Put each student's mark in their row of the LMS's sheet."""

from collections import Counter, defaultdict
from collections.abc import Mapping

from ...grading.errors import CannotGrade
from ...grading.gradebook.records import Origin, SubmissionRecord
from .base import Layout, Row
from .placed import letters, name_key

EXCUSED = ("ex", "excused", "exempt", "na")


def fill(
    layout: Layout,
    records: Mapping[str, SubmissionRecord],
    totals: Mapping[str, float | None],
    points: float,
) -> list[str]:
    """Fill in `layout`'s sheet, and return what the instructor should know."""
    matched = join(layout, records)
    claims = Counter(id(rows[0]) for rows in matched.values())
    rows_of = {student: rows for student, rows in matched.items() if claims[id(rows[0])] == 1}
    notes = [
        f"Left out, as another student here has the same row ({rows[0].name}): {student}"
        for student, rows in matched.items()
        if student not in rows_of
    ]
    if not matched:
        names = (
            ""
            if any(row.name or row.key for row in layout.rows)
            else " Export it with the students' names."
        )
        raise CannotGrade(
            f"No row of the {layout.lms.name} sheet matches a student who handed this in.{names}"
        )
    if layout.maximum is None:
        notes.append(f"The sheet gives no maximum, so the marks are out of {points:g}.")
    scale, mark = (layout.maximum or points) / (points or 1), layout.decimal_mark
    for student, rows in rows_of.items():
        for cells in (row.cells for row in rows):
            cells += [""] * (layout.column + 1 - len(cells))
            if letters(cells[layout.column]) in EXCUSED:
                notes.append(f"Left as {cells[layout.column]}: {student}")
            else:
                total = totals[student]
                cells[layout.column] = (
                    "" if total is None else f"{total * scale:.2f}".replace(".", mark)
                )
    filled = {id(row) for rows in matched.values() for row in rows}
    notes += [
        f"Not in the sheet, or not uniquely: {student}"
        for student in records
        if student not in matched
    ]
    notes += [
        f"Only in the sheet, and left as it was: {row.name or row.key or min(row.ids, default='?')}"
        for row in layout.rows
        if id(row) not in filled
    ]
    return notes


def join(layout: Layout, records: Mapping[str, SubmissionRecord]) -> dict[str, list[Row]]:
    """By the LMS's own id where both sides have it. Otherwise by any id, and last by name."""
    by_key, by_id, by_name = (defaultdict[str, list[Row]](list) for _ in range(3))
    for row in layout.rows:
        by_key[row.key].append(row)
        by_name[name_key(row.name)].append(row)
        for other in {other.lstrip("0") for other in row.ids}:
            by_id[other].append(row)
    names = {student: name_key(record.name or student) for student, record in records.items()}
    namesakes = Counter(names.values())

    def rows_of(student: str, origin: Origin | None) -> list[Row]:
        if origin and origin.lms == layout.lms.name and layout.rows and layout.rows[0].key:
            key = origin.key.casefold()
            rows = by_key[key] or by_key[key.lstrip("0") or key]  # Excel drops leading zeros.
            return [row for row in rows if layout.lms.confirms(row, origin)]
        rows = by_id[student.casefold().lstrip("0")]
        if not rows and names[student] and namesakes[names[student]] == 1:
            rows = by_name[names[student]]
        name, _, key = student.rpartition("_")  # As in `doejane_4821.ipynb`, sent by hand.
        if not rows and name:
            rows = [r for r in by_key[key] if sorted(letters(r.name)) == sorted(letters(name))]
        return rows if len(rows) == 1 else []

    found = {student: rows_of(student, record.origin) for student, record in records.items()}
    return {student: rows for student, rows in found.items() if rows}
