"""The marks that people give for one question.

They are nbgrader's own scores and comments. Our record beside each says which rubric items made it,
and who gave it. If the mark has been changed elsewhere, that record no longer counts.
"""

import contextlib
import json
import math
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from nbgrader import api
from sqlalchemy import literal, select, update

from ..errors import CannotGrade
from ..files import digest
from ..notebook.questions import Question
from . import tables
from .rubric import Entry, Rubric
from .store import Store

Record = dict[str, Any]


@dataclass
class State:
    """One student's mark for the question."""

    student: str
    id: str  # Of their notebook in the gradebook. Unlike the student's, it gives no name away.
    score: float | None
    comment: str | None
    awaiting: bool
    flagged: bool
    out_of: float
    key: str = ""  # The same for identical answers.

    @property
    def version(self) -> str:
        return digest(self.key, self.score, self.out_of, self.comment or "", self.awaiting)[:8]


class HandMarks:
    def __init__(self, store: Store, assignment: str, question: Question) -> None:
        self.store, self.db, self.question = store, store.db, question
        self.place = {
            "assignment": assignment,
            "notebook": question.notebook,
            "cell": question.cell,
        }
        notebook, cell = store.gradebook.find_notebook(question.notebook, assignment), api.BaseCell
        query = select(cell.type, cell.id).filter_by(notebook_id=notebook.id, name=question.cell)
        ids = dict(self.db.execute(query).all())
        self.grade_cell = ids.get("GradeCell", ids.get("TaskCell"))
        self.comment_cell = ids.get("SolutionCell", ids.get("TaskCell"))

    def states(self) -> list[State]:
        grade, comment, notebook = api.Grade, api.Comment, api.SubmittedNotebook
        has_comment = (comment.notebook_id == notebook.id) & (comment.cell_id == self.comment_cell)
        query = (
            select(api.SubmittedAssignment.student_id, notebook.id, grade.manual_score)
            .add_columns(comment.manual_comment, grade.needs_manual_grade, notebook.flagged)
            .add_columns(literal(self.question.points))
            .select_from(grade)
            .join(notebook, notebook.id == grade.notebook_id)
            .join(api.SubmittedAssignment)
            .outerjoin(comment, has_comment)
            .where(grade.cell_id == self.grade_cell)
        )
        return [State(*row) for row in self.db.execute(query)]

    def rubric(self) -> Rubric:
        return Rubric.read(self.question.points, self._stored_rubric(), self.question.items)

    def _stored_rubric(self) -> str:
        return "".join(row.content for row in self.store.rows(tables.rubrics, **self.place))

    def record(self, state: State) -> Record:
        """Ours, if it made the present mark. Otherwise the mark reads as typed, by nobody we know."""
        for row in self.store.rows(tables.marking, student=state.student, **self.place):
            if record := _behind(state, row.content):
                return record
        return {
            "entry": vars(Entry([], state.score, state.comment or "")),
            "marker": "",
            "time": "",
        }

    @contextlib.contextmanager
    def change(self) -> Iterator[Rubric]:
        """One commit, or none. It starts with a write that alters nothing, so that others wait."""
        try:
            cell = update(api.BaseCell).filter_by(id=self.grade_cell)
            if not self.db.execute(cell.values(name=self.question.cell)).rowcount:
                raise CannotGrade("The assignment has just been built again. Reload the page.")
            stored = self._stored_rubric()
            yield (rubric := self.rubric())
            if stored != rubric.to_json():
                self._follow(rubric)
            self.db.commit()
        finally:
            self.db.rollback()

    def follow_the_source(self) -> None:
        """After a build, which may have changed the points of the cell or of its items."""
        if self._stored_rubric() and self.question.points:  # At 0, the marks are set aside.
            with self.change():
                pass

    def give(self, states: list[State], entry: Entry, rubric: Rubric, marker: str) -> None:
        score, comment = rubric.mark(entry)
        record = {"entry": vars(entry), "marker": marker[:100], "made": [score, comment]}
        record["time"] = f"{datetime.now(UTC):%Y-%m-%d %H:%M} UTC"
        for state in states:
            before = [state.score, state.comment, state.awaiting, self.record(state)]
            self._write(state, score, comment, False, record | {"before": before})

    def undo(self, states: list[State], rubric: Rubric) -> None:
        for state in states:
            if not (before := self.record(state).get("before")):
                raise CannotGrade("This mark cannot be undone. Change it instead.")
            score, comment, awaiting, record = before
            if record["entry"]["items"]:  # An item may have changed since.
                record["made"] = score, comment = rubric.mark(Entry(**record["entry"]))
            self._write(state, score, comment, awaiting, record)

    def flag(self, states: list[State], flagged: bool) -> None:
        notebook, ids = api.SubmittedNotebook, [state.id for state in states]
        self.db.execute(update(notebook).where(notebook.id.in_(ids)).values(flagged=flagged))

    def _follow(self, rubric: Rubric) -> None:
        """Store the rubric, and bring every mark that has its items up to date."""
        self.store.put(tables.rubrics, rubric.to_json(), **self.place)
        stored = {row.student: row.content for row in self.store.rows(tables.marking, **self.place)}
        for state in HandMarks.states(self):
            if (record := _behind(state, stored.get(state.student, "{}"))) and record["entry"][
                "items"
            ]:
                if (made := [*rubric.mark(Entry(**record["entry"]))]) != [
                    state.score,
                    state.comment,
                ]:
                    self._write(state, made[0], made[1], state.awaiting, record | {"made": made})

    def _write(
        self, state: State, score: Any, comment: Any, awaiting: bool, record: Record
    ) -> None:
        grade = api.Grade.__table__.update().filter_by(
            notebook_id=state.id, cell_id=self.grade_cell
        )
        self.db.execute(grade.values(manual_score=score, needs_manual_grade=awaiting))
        row = api.Comment.__table__.update().filter_by(
            notebook_id=state.id, cell_id=self.comment_cell
        )
        self.db.execute(row.values(manual_comment=comment or None))
        text = json.dumps(record | {"out_of": state.out_of})
        self.store.put(tables.marking, text, **self.place, student=state.student)


def _behind(state: State, stored: str) -> Record | None:
    """The record, if it made this mark. Both are rescaled when the cell's points change."""
    if "made" not in (record := json.loads(stored)) or state.score is None:
        return None
    (score, comment), entry = record["made"], record["entry"]
    scale = state.out_of / record["out_of"] if record["out_of"] else 1
    if comment != (state.comment or "") or not math.isclose(score * scale, state.score):
        return None
    if scale != 1:
        typed = None if entry["points"] is None else min(state.score, state.out_of)
        record |= {
            "entry": entry | {"points": typed},
            "made": [state.score, comment],
            "before": None,
        }
    return record
