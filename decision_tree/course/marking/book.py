"""One question's answers and marks.

The marks are nbgrader's own scores and comments. Our record beside each says which items made it,
and who gave it. If the mark has been changed elsewhere, that record no longer counts.
"""

import contextlib
import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from nbgrader import api
from sqlalchemy import select, update

from ...grading.errors import CannotGrade
from ...grading.files import digest
from ...grading.gradebook import tables
from ...grading.gradebook.store import Store
from ...grading.notebook.verdicts import Result
from .ordering import like_together
from .questions import Question
from .rubric import Entry, Rubric


class Clash(CannotGrade):
    """A mark or an answer is no longer as the marker saw it. Nothing was saved."""


@dataclass
class State:
    """One student's mark for the question."""

    student: str
    id: str  # Of nbgrader's grade. Unlike the student's, it gives no name away.
    notebook_id: str
    score: float | None
    comment: str | None
    awaiting: bool
    flagged: bool
    key: str  # The same for identical answers.

    @property
    def version(self) -> str:
        return digest(self.key, self.score, self.comment or "", self.awaiting)[:8]


class Book:
    def __init__(
        self,
        store: Store,
        assignment: str,
        question: Question,
        results: Mapping[str, dict[str, Result]],
    ) -> None:
        self.store, self.db, self.question = store, store.db, question
        self.place = {
            "assignment": assignment,
            "notebook": question.notebook,
            "cell": question.cell,
        }
        notebook = store.gradebook.find_notebook(question.notebook, assignment)
        query = select(api.BaseCell.type, api.BaseCell.id).filter_by(
            notebook_id=notebook.id, name=question.cell
        )
        ids = dict(self.db.execute(query).all())
        self.grade_cell, self.comment_cell = (
            ids.get(kind, ids.get("TaskCell")) for kind in ("GradeCell", "SolutionCell")
        )
        self.answers = {
            s: answer for s, theirs in results.items() if (answer := self._answer(theirs))
        }
        texts = {answer["key"]: answer["text"] for answer in self.answers.values()}
        keys = sorted(texts)
        self.order = {
            keys[n]: place for place, n in enumerate(like_together([texts[key] for key in keys]))
        }

    def _answer(self, results: Mapping[str, Result]) -> dict[str, Any]:
        return results.get(self.question.notebook, Result()).answers.get(self.question.cell, {})

    def states(self) -> list[State]:
        """With like answers together."""
        grade, comment, notebook = api.Grade, api.Comment, api.SubmittedNotebook
        query = (
            select(api.SubmittedAssignment.student_id, grade.id, notebook.id, grade.manual_score)
            .add_columns(comment.manual_comment, grade.needs_manual_grade, notebook.flagged)
            .select_from(grade)
            .join(notebook, notebook.id == grade.notebook_id)
            .join(api.SubmittedAssignment)
            .outerjoin(
                comment,
                (comment.notebook_id == notebook.id) & (comment.cell_id == self.comment_cell),
            )
            .where(grade.cell_id == self.grade_cell)
        )
        rows = (row for row in self.db.execute(query) if row[0] in self.answers)
        found = [State(*row, self.answers[row[0]]["key"]) for row in rows]  # type: ignore[call-arg]
        return sorted(found, key=lambda state: (self.order[state.key], state.id))

    def is_current(self, states: list[State]) -> bool:
        """Whether these answers are still the ones that were graded last."""
        table, key = tables.results, {name: self.place[name] for name in ("assignment", "notebook")}
        query = select(table.c.student, table.c.content).filter_by(**key)
        stored = self.db.execute(
            query.where(table.c.student.in_([s.student for s in states]))
        ).all()
        keys = {
            s: json.loads(text).get("answers", {}).get(self.question.cell, {}).get("key")
            for s, text in stored
        }
        return keys == {state.student: state.key for state in states}

    def rubric(self) -> Rubric:
        stored = [row.content for row in self.store.rows(tables.rubrics, **self.place)]
        return Rubric.read(self.question.points, "".join(stored), self.question.items)

    def record(self, state: State) -> dict[str, Any]:
        """Ours, if it made the present mark. Otherwise the mark reads as typed, by nobody we know."""
        for row in self.store.rows(tables.marking, student=state.student, **self.place):
            if (record := json.loads(row.content))["made"] == [state.score, state.comment or ""]:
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
            self.db.execute(
                update(api.BaseCell).filter_by(id=self.grade_cell).values(name=self.question.cell)
            )
            stored = [row.content for row in self.store.rows(tables.rubrics, **self.place)]
            yield (rubric := self.rubric())
            if stored != [rubric.to_json()]:
                self._follow(rubric)
            self.db.commit()
        finally:
            self.db.rollback()

    def as_seen(self, seen: Mapping[str, str]) -> list[State]:
        """The states of `seen`, which has a version for each id. Call it inside a `change`."""
        states = [state for state in self.states() if state.id in seen]
        if not states or len(states) < len(seen) or not self.is_current(states):
            raise Clash("The answer has been graded again, and has changed.")
        for state in (state for state in states if state.version != seen[state.id]):
            who = self.record(state)["marker"] or "Somebody"
            raise Clash(f"{who} has changed this mark since you were shown it.")
        return states

    def give(self, states: list[State], entry: Entry, rubric: Rubric, marker: str) -> None:
        score, comment = rubric.mark(entry)
        record = {"entry": vars(entry), "marker": marker[:100], "made": [score, comment]}
        record["time"] = f"{datetime.now(UTC):%Y-%m-%d %H:%M} UTC"
        for state in states:
            earlier = {name: part for name, part in self.record(state).items() if name != "before"}
            before = [state.score, state.comment, state.awaiting, earlier]
            self._write(state, score, comment, False, record | {"before": before})

    def undo(self, states: list[State], rubric: Rubric) -> None:
        for state in states:
            if not (before := self.record(state).get("before")):
                raise Clash("This mark cannot be undone. Change it instead.")
            score, comment, awaiting, record = before
            if "made" in record and record["entry"]["items"]:  # An item may have changed since.
                record["made"] = score, comment = rubric.mark(Entry(**record["entry"]))
            self._write(state, score, comment, awaiting, {"made": None} | record)

    def flag(self, states: list[State], flagged: bool) -> None:
        notebook, ids = api.SubmittedNotebook, [state.notebook_id for state in states]
        self.db.execute(update(notebook).where(notebook.id.in_(ids)).values(flagged=flagged))

    def _follow(self, rubric: Rubric) -> None:
        """Store the rubric, and bring every mark that has its items up to date."""
        self.store.put(tables.rubrics, rubric.to_json(), **self.place)
        records = {
            row.student: json.loads(row.content)
            for row in self.store.rows(tables.marking, **self.place)
        }
        for state in self.states():
            record = records.get(state.student, {})
            if (
                record.get("made") == [state.score, state.comment or ""]
                and record["entry"]["items"]
            ):
                if (made := [*rubric.mark(Entry(**record["entry"]))]) != record["made"]:
                    self._write(state, made[0], made[1], state.awaiting, record | {"made": made})

    def _write(
        self, state: State, score: Any, comment: Any, awaiting: bool, record: dict[str, Any]
    ) -> None:
        grade, comments = api.Grade.__table__, api.Comment.__table__
        self.db.execute(
            grade.update()
            .filter_by(id=state.id)
            .values(manual_score=score, needs_manual_grade=awaiting)
        )
        row = comments.update().filter_by(notebook_id=state.notebook_id, cell_id=self.comment_cell)
        self.db.execute(row.values(manual_comment=comment or None))
        self.store.put(tables.marking, json.dumps(record), **self.place, student=state.student)
