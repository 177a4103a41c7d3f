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
from .people.groups import with_members
from .people.people import People
from .summary import status

MISSING = "nothing handed in"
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
    zeroed: dict[str, str],
) -> None:
    """A row for each student, and a column for each exercise. The `zeroed` handed in nothing."""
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
    for student, name in zeroed.items():
        rows.append(
            [student, name, *[None] * len(exercises), None, 0.0, assignment.points, MISSING]
        )
    write_csv(path, rows, "utf-8-sig")  # Excel needs the byte-order mark to read UTF-8.


def export_term(
    path: Path,
    assignments: list[Assignment],
    totals: dict[str, dict[str, float | None]],
    names: dict[str, str],
    zero_missing: bool,
) -> None:
    """A column for each assignment. The total is blank while any work that came in has no mark."""
    out_of = sum(assignment.points for assignment in assignments)
    rows: list[list[object]] = [["student", "name", *totals, "total", "out_of", "status"]]
    for student in sorted(names.keys() | {s for column in totals.values() for s in column}):
        marks = [column.get(student, 0.0 if zero_missing else None) for column in totals.values()]
        said = [f"{name}: {MISSING}" for name, column in totals.items() if student not in column]
        waiting = [
            f"{name}: no mark yet"
            for name, column in totals.items()
            if column.get(student, 0) is None
        ]
        total = None if waiting else sum(filter(None, marks), 0.0)
        rows.append(
            [student, names.get(student, ""), *marks, total, out_of, "; ".join(waiting + said)]
        )
    write_csv(path, rows, "utf-8-sig")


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
        assignments, people = {a.name: a for a in store.assignments()}, People(store)
        students = [(s.id, s.last_name, s.first_name, s.email) for s in gradebook.students]
        for name, due, points in [(a.name, a.duedate, a.max_score) for a in gradebook.assignments]:
            if self.assignment and name not in map(str, self.assignment):
                continue
            records = with_members(Marks(store, assignments[name]).current(), people, name)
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
