"""One assignment's marks: record a result, and say which marks count now."""

from dataclasses import replace
from typing import Any

from nbgrader import api
from sqlalchemy import select

from ..assignment import Assignment
from ..errors import NotGraded
from ..intake.folders import read_folder
from ..notebook.verdicts import Result
from . import tables
from .lateness import apply_lateness
from .records import SubmissionRecord
from .store import Store

CHANGED = "It is new, or it or its source has changed since it was graded. Grade it again."


class Marks:
    def __init__(self, store: Store, assignment: Assignment) -> None:
        self.store, self.assignment, self.db = store, assignment, store.db
        self._fingerprints: dict[str, str | None] = {}  # So that no folder is read twice.

    def to_grade(self, students: list[str]) -> list[str]:
        """Those for whom grading could now give another result."""
        records = self.store.records(self.assignment.name)

        def is_done(record: SubmissionRecord) -> bool:
            folder = self.assignment.submission(record.student).autograded
            graders = {r.graded_by for r in record.results.values()}
            written = all((folder / f"{name}.ipynb").exists() for name in record.results)
            same = graders == {self.assignment.grader_digest}
            return same and written and not record.problem and self._is_current(record)

        return [s for s in students if not (s in records and is_done(records[s]))]

    def current(self, student: str | None = None) -> dict[str, SubmissionRecord]:
        """The records, with late penalties up to date. Whatever shows a mark reads it here."""
        students = [student] if student else self.assignment.students()
        unreadable = apply_lateness(self.store, self.assignment, students, student)
        records = self.store.records(self.assignment.name, student)
        for who in students:
            record = records.setdefault(who, SubmissionRecord(who))
            if self.assignment.submission(who).submitted.exists() and not self._is_current(record):
                record.obstacle = CHANGED
            record.obstacle = unreadable.get(who, record.obstacle)
        return records

    def _is_current(self, record: SubmissionRecord) -> bool:
        if not (
            record.results and self.assignment.masters
        ):  # Stock marks stand if we cannot build.
            return bool(record.marks) and not self.assignment.masters
        if record.student not in self._fingerprints:
            try:
                folder = self.assignment.submission(record.student).submitted
                files = read_folder(folder, self.assignment.settings)
                self._fingerprints[record.student] = self.assignment.fingerprint(files)
            except (NotGraded, OSError):
                return False
        now = self._fingerprints[record.student]
        return all(result.fingerprint == now for result in record.results.values())

    def record(self, student: str, results: dict[str, Result]) -> None:
        """Store a submission's results in one commit, without disturbing what markers entered."""
        key = {"assignment": self.assignment.name, "student": student}
        earlier = self.store.results(**key).get(student, {})
        try:
            # Writing first keeps a marker from saving between our reading a mark and our commit.
            self.db.execute(tables.results.update().filter_by(**key).values(student=student))
            for notebook in self._submission(student).notebooks:
                result, before = results[notebook.name], earlier.get(notebook.name, Result())
                result = replace(result, earlier_comments={**before.earlier_comments})
                self._record_scores(notebook, result, before)
                # What a manual mark was for is remembered while its cell, or its notebook, is away.
                stored = replace(result, work=before.work | result.work).to_json()
                self.store.put(tables.results, stored, notebook=notebook.name, **key)
                self._fingerprints[student] = result.fingerprint
            self.db.commit()
        finally:
            self.db.rollback()

    def _submission(self, student: str) -> api.SubmittedAssignment:
        """Like `Gradebook.update_or_create_submission`, which would commit."""
        assignment = self.store.gradebook.find_assignment(self.assignment.name)
        key = {"assignment_id": assignment.id, "student_id": student}
        if submission := self.db.scalar(select(api.SubmittedAssignment).filter_by(**key)):
            return submission
        if not self.db.get(api.Student, student):
            self.db.add(api.Student(id=student))
        notebooks = [api.SubmittedNotebook(notebook=notebook) for notebook in assignment.notebooks]
        self.db.add(submission := api.SubmittedAssignment(notebooks=notebooks, **key))
        self.db.flush()
        return submission

    def _record_scores(
        self, notebook: api.SubmittedNotebook, result: Result, before: Result
    ) -> None:
        def has_changed(cell: str) -> bool:
            return len({before.work.get(cell), result.work.get(cell)} - {None}) > 1

        for name, grade in self._rows(api.Grade, notebook, "GradeCell").items():
            verdict, old = result.verdicts.get(name), before.verdicts.get(name)
            changed = has_changed(name)
            grade.auto_score = verdict and verdict.score
            if grade.manual_score is None:
                accepted = old and old.held and not changed and not grade.needs_manual_grade
                held = verdict and verdict.held and not accepted
                grade.needs_manual_grade = bool(grade.auto_score is None or held)
            elif changed or grade.needs_manual_grade:
                # The old mark stays, with the answer that it was for, for the marker to see.
                was = before.answers.get(name, {})
                if name in result.answers:
                    text = was.get("marked" if grade.needs_manual_grade else "text")
                    result.answers[name] |= {"marked": text}
                grade.needs_manual_grade = True
        for name, comment in self._rows(api.Comment, notebook, "SolutionCell").items():
            comment.auto_comment = "No response." if name in result.unanswered else None
            # Where the cell has points, the marker sees the comment again in any case.
            if comment.manual_comment and has_changed(name) and name not in result.verdicts:
                result.earlier_comments[name] = comment.manual_comment

    def _rows(self, table: Any, notebook: api.SubmittedNotebook, kind: str) -> dict[str, Any]:
        """The notebook's row in `table` for each task and each cell of `kind`, made if missing."""
        cell = api.BaseCell
        query = select(cell.id, cell.name).filter_by(notebook_id=notebook.notebook_id)
        names = dict(self.db.execute(query.where(cell.type.in_([kind, "TaskCell"]))).all())
        query = select(table).where(table.cell_id.in_(names), table.notebook_id == notebook.id)
        rows = {row.cell_id: row for row in self.db.scalars(query)}
        for cell_id in names.keys() - rows.keys():
            rows[cell_id] = table(cell_id=cell_id, notebook_id=notebook.id)
            self.db.add(rows[cell_id])
        return {names[cell_id]: row for cell_id, row in rows.items()}
