"""Read and write the gradebook through one connection."""

import json
from dataclasses import asdict
from datetime import datetime
from typing import Any

from nbgrader.api import (
    Assignment,
    BaseCell,
    Comment,
    Grade,
    Gradebook,
    Notebook,
    Student,
    SubmittedAssignment,
    SubmittedNotebook,
)
from sqlalchemy import Select, Table, select

from ..notebook.master import Master
from . import tables
from .origins import Origin
from .recording import record_notebook
from .records import Mark, SubmissionRecord
from .results import Result


class Store:
    def __init__(self, gradebook: Gradebook) -> None:
        self.gradebook, self.db = gradebook, gradebook.db
        tables.metadata.create_all(gradebook.engine)

    def masters(self, assignment: str | None = None) -> list[Master]:
        """Those of the notebooks that nbgrader still has."""
        known = self.db.execute(select(Assignment.name, Notebook.name).join(Notebook)).all()
        rows = self.db.execute(select(tables.masters).order_by(tables.masters.c.notebook))
        return [
            Master.from_json(text)
            for *key, text in rows
            if tuple(key) in known and assignment in (None, key[0])
        ]

    def save_master(self, master: Master) -> None:
        self._put(
            tables.masters, master.to_json(), assignment=master.assignment, notebook=master.name
        )
        self.db.commit()

    def record(
        self, assignment: str, student: str, results: dict[str, Result], **details: datetime | None
    ) -> None:
        """Store the results of a submission's notebooks, in one commit."""
        try:
            submission = self._submission(assignment, student)
            for name, value in details.items():
                setattr(submission, name, value)
            earlier = self.results(assignment, student).get(student, {})
            for notebook in submission.notebooks:
                if result := results.get(name := notebook.notebook.name):
                    before = earlier.get(name, Result())
                    if result.problem:  # Remember what any manual marks were given for.
                        result.work = before.work
                    record_notebook(self.db, notebook, result, before)
                    content = json.dumps(asdict(result))
                    self._put(
                        tables.results,
                        content,
                        assignment=assignment,
                        student=student,
                        notebook=name,
                    )
            self.db.commit()
        except BaseException:
            self.db.rollback()
            raise

    def _submission(self, name: str, student: str) -> SubmittedAssignment:
        """Like `Gradebook.update_or_create_submission`, which would commit."""
        assignment = self.gradebook.find_assignment(name)
        query = select(SubmittedAssignment).filter_by(
            assignment_id=assignment.id, student_id=student
        )
        if submission := self.db.scalar(query):
            return submission
        if not self.db.get(Student, student):
            self.db.add(Student(id=student))
        submission = SubmittedAssignment(assignment_id=assignment.id, student_id=student)
        submission.notebooks = [SubmittedNotebook(notebook_id=nb.id) for nb in assignment.notebooks]
        self.db.add(submission)
        self.db.flush()
        return submission

    def results(self, assignment: str, student: str | None = None) -> dict[str, dict[str, Result]]:
        key = {"assignment": assignment} | ({"student": student} if student else {})
        found: dict[str, dict[str, Result]] = {}
        for row in self.db.execute(select(tables.results).filter_by(**key)):
            found.setdefault(row.student, {})[row.notebook] = Result(**json.loads(row.content))
        return found

    def origins(self, assignment: str, student: str | None = None) -> dict[str, Origin]:
        key = {"assignment": assignment} | ({"student": student} if student else {})
        rows = self.db.execute(select(tables.origins).filter_by(**key))
        return {row.student: Origin(**json.loads(row.content)) for row in rows}

    def students(self) -> set[str]:
        return set(self.db.scalars(select(Student.id)))

    def save_origins(self, assignment: str, origins: dict[str, Origin]) -> None:
        """Also enters each student who is new, by name, for Formgrader."""
        known = self.students()
        for student, origin in origins.items():
            self._put(
                tables.origins, json.dumps(asdict(origin)), assignment=assignment, student=student
            )
            if student not in known:
                first, _, last = origin.name.rpartition(" ")
                self.db.add(
                    Student(
                        id=student,
                        first_name=first or None,
                        last_name=last or None,
                        lms_user_id=origin.key,
                    )
                )
        self.db.commit()

    def records(self, assignment: str, student: str | None = None) -> dict[str, SubmissionRecord]:
        """Everyone's marks, in a fixed number of queries."""

        def rows(table: Any, *columns: Any) -> Any:
            query = _notebooks(assignment, student).add_columns(*columns)
            if table:
                query = query.join(BaseCell, BaseCell.notebook_id == Notebook.id).join(
                    table,
                    (table.cell_id == BaseCell.id) & (table.notebook_id == SubmittedNotebook.id),
                )
            return self.db.execute(query)

        found, results = dict[str, SubmissionRecord](), self.results(assignment, student)
        origins = self.origins(assignment, student)
        about = (
            Student.first_name,
            Student.last_name,
            SubmittedAssignment.timestamp,
            Assignment.duedate,
            SubmittedAssignment.extension,
        )
        state = (SubmittedNotebook.late_submission_penalty, SubmittedNotebook.flagged)
        for who, notebook, first, last, time, due, extension, penalty, flagged in rows(
            None, *about, *state
        ):
            name, due = (
                " ".join(filter(None, [first, last])),
                due + extension if due and extension else due,
            )
            record = found.setdefault(
                who,
                SubmissionRecord(
                    who, name, time, due, origins.get(who), results=results.get(who, {})
                ),
            )
            record.penalties[notebook] = penalty or 0
            record.flagged |= bool(flagged)
        marks = (
            Grade.max_score,
            Grade.auto_score,
            Grade.score,
            Grade.manual_score.isnot(None),
            Grade.needs_manual_grade,
        )
        for who, notebook, cell, *mark in rows(Grade, BaseCell.name, *marks):
            found[who].marks.setdefault(notebook, {})[cell] = Mark(*mark)
        for who, notebook, cell, comment in rows(Comment, BaseCell.name, Comment.manual_comment):
            if comment:
                found[who].comments.setdefault(notebook, {})[cell] = comment
        self.db.commit()
        return found

    def correct_timestamps(self, assignment: str, times: dict[str, datetime]) -> None:
        query = select(SubmittedAssignment).join(Assignment).where(Assignment.name == assignment)
        for submission in self.db.scalars(query.where(SubmittedAssignment.student_id.in_(times))):
            submission.timestamp = times[submission.student_id]
        self.db.commit()

    def late_or_penalised(
        self, assignment: str, student: str | None = None
    ) -> list[SubmittedNotebook]:
        """The notebooks on which a late penalty may need to be set or lifted."""
        late = SubmittedAssignment.timestamp > Assignment.duedate
        query = _notebooks(assignment, student).where(
            late | (SubmittedNotebook.late_submission_penalty > 0)
        )
        return list(self.db.scalars(query.with_only_columns(SubmittedNotebook)))

    def _put(self, table: Table, content: str, **key: str) -> None:
        self.db.execute(table.delete().filter_by(**key))
        self.db.execute(table.insert().values(content=content, **key))


def _notebooks(assignment: str, student: str | None) -> Select:
    """The student and the name of each notebook handed in for `assignment`."""
    return (
        select(Student.id, Notebook.name)
        .select_from(SubmittedNotebook)
        .join(SubmittedAssignment)
        .join(Student)
        .join(Notebook, Notebook.id == SubmittedNotebook.notebook_id)
        .join(Assignment, Assignment.id == SubmittedAssignment.assignment_id)
        .where(Assignment.name == assignment, *([Student.id == student] if student else []))
        .order_by(Student.id)
    )
