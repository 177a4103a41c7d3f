"""Marks as CSV. A mark that is not whole is left blank, with the reason beside it."""

import csv
import io
from collections.abc import Iterable
from pathlib import Path

from nbgrader.api import Gradebook
from nbgrader.plugins import ExportPlugin

from ..grading.files import write_whole
from ..grading.gradebook import Store, SubmissionRecord
from ..grading.notebook.cells import exercise_of
from ..grading.notebook.master import Master, total_points
from .folder import Course
from .freshness import checked_records
from .summary import status

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def write_csv(path: Path, rows: Iterable[Iterable[object]], encoding: str) -> None:
    text = io.StringIO()
    csv.writer(text).writerows([_cell(value) for value in row] for row in rows)
    write_whole(path, text.getvalue().encode(encoding, errors="replace"))


def _cell(value: object) -> object:
    if isinstance(value, str) and value.lstrip(" ").startswith(FORMULA_STARTS):
        return f"'{value}"  # Otherwise a spreadsheet would run it.
    return round(value, 4) if isinstance(value, float) else value


def export_exercises(
    path: Path,
    masters: list[Master],
    records: dict[str, SubmissionRecord],
    totals: dict[str, float | None],
) -> None:
    """A row for each student, and a column for each exercise."""
    exercises: dict[str, list[tuple[str, str]]] = {}
    for master in masters:
        for cell in master.points:
            column = f"{master.name}/" * (len(masters) > 1) + exercise_of(cell)
            exercises.setdefault(column, []).append((master.name, cell))
    out_of = total_points(masters)
    rows: list[list[object]] = [
        ["student", "name", *exercises, "late_penalty", "total", "out_of", "status"]
    ]
    for record in records.values():
        scores = [_score(record, cells) for cells in exercises.values()]
        penalty = None if record.problem else record.penalty
        rows.append(
            [
                record.student,
                record.name,
                *scores,
                penalty,
                totals[record.student],
                out_of,
                status(record),
            ]
        )
    write_csv(path, rows, "utf-8-sig")  # Excel needs the byte-order mark to read UTF-8.


def _score(record: SubmissionRecord, cells: list[tuple[str, str]]) -> float | None:
    if record.problem:
        return None
    marks = [record.marks[notebook][cell] for notebook, cell in cells]
    return None if any(mark.awaiting for mark in marks) else sum(mark.score for mark in marks)


class SafeCsvExport(ExportPlugin):
    """`nbgrader export`, with its usual columns and one more, `status`."""

    COLUMNS = (
        "assignment duedate timestamp student_id last_name first_name email "
        "raw_score late_submission_penalty score max_score status"
    )

    def export(self, gradebook: Gradebook) -> None:
        store, rows = Store(gradebook), list[Iterable[object]]([self.COLUMNS.split()])
        course = Course(Path(self.parent.coursedir.root))
        students = [(s.id, s.last_name, s.first_name, s.email) for s in gradebook.students]
        for name, due, points in [(a.name, a.duedate, a.max_score) for a in gradebook.assignments]:
            if self.assignment and name not in map(str, self.assignment):
                continue
            records = checked_records(course, store, name)
            for student in students:
                if self.student and student[0] not in map(str, self.student):
                    continue
                record, scores = records.get(student[0]), list[float | None]([None] * 3)
                if record and record.total is not None:
                    scores = [
                        sum(mark.score for mark in record.every_mark),
                        record.penalty,
                        record.total,
                    ]
                said = status(record) if record else "no graded submission"
                rows.append(
                    [name, due, record and record.timestamp, *student, *scores, points, said]
                )
        self.log.info("Exporting grades to %s", self.to or "grades.csv")
        write_csv(Path(self.to or "grades.csv"), rows, "utf-8")
