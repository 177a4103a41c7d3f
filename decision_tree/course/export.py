"""Marks as CSV. A mark that is not whole is left blank, with the reason beside it."""

import csv
import io
from collections.abc import Iterable
from pathlib import Path

from nbgrader.api import Gradebook
from nbgrader.coursedir import CourseDirectory
from nbgrader.plugins import ExportPlugin
from sqlalchemy import make_url

from ..grading.assignment import Assignment, course_files
from ..grading.errors import CannotGrade
from ..grading.files import write_whole
from ..grading.gradebook.marks import Marks
from ..grading.gradebook.records import SubmissionRecord
from ..grading.gradebook.store import Store
from ..grading.notebook.cells import exercise_of
from ..grading.sandbox.readable import is_inside
from .summary import status

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def refuse_course_file(layout: CourseDirectory, path: Path) -> None:
    """An export may replace an earlier export, and nothing else of the course's."""
    target, database = path.resolve(), Path(make_url(layout.db_url).database or "").resolve()
    is_other_file = target.is_file() and target.suffix.lower() not in (".csv", ".tsv", ".txt")
    if (
        is_inside(target, course_files(layout))
        or target == database
        or (is_other_file and target.is_relative_to(Path(layout.root).resolve()))
    ):
        raise CannotGrade(f"{path} belongs to the course itself. Export to a new .csv file.")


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
    assignment: Assignment,
    records: dict[str, SubmissionRecord],
    totals: dict[str, float | None],
) -> None:
    """A row for each student, and a column for each exercise."""
    exercises: dict[str, list[tuple[str, str]]] = {}
    masters = assignment.masters.values()
    for master in masters:
        for cell in master.points:
            column = f"{master.name}/" * (len(masters) > 1) + exercise_of(cell)
            exercises.setdefault(column, []).append((master.name, cell))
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
                assignment.points,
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
        try:
            refuse_course_file(self.parent.coursedir, path := Path(self.to or "grades.csv"))
            with Store(self.parent.coursedir, self.config) as store:
                write_csv(path, self._rows(store), "utf-8")
        except CannotGrade as error:
            self.parent.fail("%s", error)
        self.log.info("Exported grades to %s", path)

    def _rows(self, store: Store) -> list[Iterable[object]]:
        gradebook, rows = store.gradebook, list[Iterable[object]]([self.COLUMNS.split()])
        masters = store.masters()
        students = [(s.id, s.last_name, s.first_name, s.email) for s in gradebook.students]
        for name, due, points in [(a.name, a.duedate, a.max_score) for a in gradebook.assignments]:
            if self.assignment and name not in map(str, self.assignment):
                continue
            records = Marks(
                store, Assignment(store.coursedir, self.config, name, masters)
            ).current()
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
        return rows
