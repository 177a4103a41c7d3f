"""Read and write the gradebook through one connection."""

import json
from datetime import timedelta
from typing import Any, Self

from nbgrader import api
from nbgrader.coursedir import CourseDirectory
from sqlalchemy import Select, Table, bindparam, select
from traitlets.config import Config

from ..assignment import Assignment
from ..notebook.master import Master
from ..notebook.verdicts import Result
from . import location, tables  # noqa: F401
from .migrations import migrate
from .records import Mark, Origin, SubmissionRecord


class Store:
    def __init__(self, coursedir: CourseDirectory, config: Config) -> None:
        """nbgrader makes `coursedir` before it has read the settings, so its `config` is not whole."""
        self.coursedir, self.config = coursedir, config
        self.gradebook = api.Gradebook(coursedir.db_url, coursedir.course_id)
        self.db = self.gradebook.db
        self.notes = migrate(self.gradebook, coursedir, config)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.gradebook.close()

    def assignment(self, name: str) -> Assignment:
        return Assignment(self.coursedir, self.config, name, self.masters())

    def assignments(self) -> list[Assignment]:
        masters, names = self.masters(), self.db.scalars(select(api.Assignment.name))
        return [Assignment(self.coursedir, self.config, name, masters) for name in names.all()]

    def built_assignments(self) -> set[str]:
        return set(self.db.scalars(select(tables.masters.c.assignment)))

    def graded_notebooks(self, assignment: str) -> set[str]:
        """Those that nbgrader has submissions of, and those that were removed after grading."""
        query = submitted_notebooks(assignment, None).with_only_columns(api.Notebook.name)
        present = set(self.db.scalars(query))
        query = select(tables.results.c.notebook).filter_by(assignment=assignment)
        return present and present | set(self.db.scalars(query))

    def masters(self, assignment: str | None = None) -> list[Master]:
        """Those of the notebooks that nbgrader still has."""
        query = select(api.Assignment.name, api.Notebook.name).join(api.Notebook)
        known = self.db.execute(query).all()
        rows = self.db.execute(select(tables.masters).order_by(tables.masters.c.notebook))
        return [
            Master.from_json(text)
            for *key, text in rows
            if tuple(key) in known and assignment in (None, key[0])
        ]

    def results(self, assignment: str, student: str | None = None) -> dict[str, dict[str, Result]]:
        found: dict[str, dict[str, Result]] = {}
        for row in self.rows(tables.results, assignment=assignment, student=student):
            found.setdefault(row.student, {})[row.notebook] = Result.from_json(row.content)
        return found

    def origins(self, assignment: str, student: str | None = None) -> dict[str, Origin]:
        rows = self.rows(tables.origins, assignment=assignment, student=student)
        return {row.student: Origin(**json.loads(row.content)) for row in rows}

    def save_origins(self, assignment: str, origins: dict[str, Origin]) -> None:
        texts = {student: json.dumps(vars(origin)) for student, origin in origins.items()}
        self.put_all(tables.origins, "student", texts, assignment=assignment)

    def extensions(self, assignment: str) -> dict[str, timedelta]:
        """nbgrader can hold one only for work that has been graded."""
        rows = self.rows(tables.extensions, assignment=assignment)
        return {row.student: timedelta(seconds=float(row.content)) for row in rows}

    def extend(self, assignment: str, student: str, by: timedelta) -> None:
        self.put(tables.extensions, str(by.total_seconds()), assignment=assignment, student=student)

    def records(self, assignment: str, student: str | None = None) -> dict[str, SubmissionRecord]:
        """As they are stored, in a fixed number of queries. `Marks.current` says which count."""
        submitted, handed_in, cell = api.SubmittedNotebook, api.SubmittedAssignment, api.BaseCell
        notebooks, found = submitted_notebooks(assignment, student), dict[str, SubmissionRecord]()

        def rows(*columns: Any, of: Any = None) -> Any:
            query = notebooks.add_columns(*columns)
            if of:
                query = query.join(of, of.notebook_id == submitted.id).join(cell, of.cell)
            return self.db.execute(query)

        results, origins = self.results(assignment, student), self.origins(assignment, student)
        names = (api.Student.first_name, api.Student.last_name)
        times = (handed_in.timestamp, api.Assignment.duedate, handed_in.extension)
        about = rows(*names, *times, submitted.late_submission_penalty, submitted.flagged)
        for who, notebook, first, last, time, due, extension, penalty, flagged in about:
            name = " ".join(filter(None, [first, last]))
            due = due + extension if due and extension else due
            record = found.setdefault(who, SubmissionRecord(who, name, time, due, origins.get(who)))
            record.penalties[notebook] = penalty or 0
            if result := results.get(who, {}).get(notebook):
                record.results[notebook] = result
            record.flagged |= bool(flagged)
        grade = api.Grade
        scores = (grade.max_score, grade.auto_score, grade.score, grade.manual_score.isnot(None))
        for who, notebook, name, *mark in rows(
            cell.name, *scores, grade.needs_manual_grade, of=grade
        ):
            found[who].marks.setdefault(notebook, {})[name] = Mark(*mark)
        for who, notebook, name, text in rows(
            cell.name, api.Comment.manual_comment, of=api.Comment
        ):
            if text:
                found[who].comments.setdefault(notebook, {})[name] = text
        self.db.commit()
        return found

    def rows(self, table: Table, **key: str | None) -> Any:
        given = {name: value for name, value in key.items() if value is not None}
        return self.db.execute(select(table).filter_by(**given)).all()

    def put(self, table: Table, content: str, **key: str) -> None:
        name, value = key.popitem()
        self.put_all(table, name, {value: content}, **key)

    def put_all(self, table: Table, column: str, contents: dict[str, str], **key: str) -> None:
        """Write a row for each value of `column` in `contents`. The caller commits."""
        if rows := [{column: name, "content": text, **key} for name, text in contents.items()]:
            old = table.delete().filter_by(**key).where(table.c[column] == bindparam("value"))
            self.db.connection().execute(old, [{"value": name} for name in contents])
            self.db.execute(table.insert(), rows)


def submitted_notebooks(assignment: str, student: str | None) -> Select:
    """The student and the name of each notebook handed in for `assignment`."""
    return (
        select(api.Student.id, api.Notebook.name)
        .select_from(api.SubmittedNotebook)
        .join(api.SubmittedAssignment)
        .join(api.Student)
        .join(api.Notebook, api.Notebook.id == api.SubmittedNotebook.notebook_id)
        .join(api.Assignment, api.Assignment.id == api.SubmittedAssignment.assignment_id)
        .where(api.Assignment.name == assignment, *([api.Student.id == student] if student else []))
        .order_by(api.Student.id, api.Notebook.name)
    )
