"""One question's answers, with their marks."""

import json
from collections.abc import Mapping
from typing import Any

from sqlalchemy import select

from ...grading.errors import CannotGrade
from ...grading.gradebook import tables
from ...grading.gradebook.hand_marks import HandMarks, State
from ...grading.gradebook.store import Store
from ...grading.notebook.questions import Question
from ...grading.notebook.verdicts import Result
from .ordering import like_together


class Clash(CannotGrade):
    """A mark or an answer is no longer as the marker saw it. Nothing was saved."""


class Book(HandMarks):
    def __init__(
        self,
        store: Store,
        assignment: str,
        question: Question,
        results: Mapping[str, dict[str, Result]],
    ) -> None:
        super().__init__(store, assignment, question)
        self.answers: dict[str, dict[str, Any]] = {
            student: answer
            for student, theirs in results.items()
            if (answer := theirs.get(question.notebook, Result()).answers.get(question.cell))
        }
        texts = {answer["key"]: answer["text"] for answer in self.answers.values()}
        keys = sorted(texts)
        order = like_together([texts[key] for key in keys])
        self.order = {keys[number]: place for place, number in enumerate(order)}

    def states(self) -> list[State]:
        """Of those whose work is graded, with like answers together."""
        states = [state for state in super().states() if state.student in self.answers]
        for state in states:
            state.key = self.answers[state.student]["key"]
        return sorted(states, key=lambda state: (self.order[state.key], state.id))

    def is_current(self, states: list[State]) -> bool:
        """Whether these answers are still the ones that were graded last."""
        table, keys = tables.results, {state.student: state.key for state in states}
        query = select(table.c.student, table.c.content).where(table.c.student.in_(keys))
        query = query.filter_by(
            assignment=self.place["assignment"], notebook=self.question.notebook
        )
        stored = {who: json.loads(text).get("answers", {}) for who, text in self.db.execute(query)}
        return keys == {who: stored[who].get(self.question.cell, {}).get("key") for who in stored}

    def as_seen(self, seen: Mapping[str, str]) -> list[State]:
        """The states of `seen`, which has a version for each id. Call it inside a `change`."""
        states = [state for state in self.states() if state.id in seen]
        if not states or len(states) < len(seen) or not self.is_current(states):
            raise Clash("The answer has been graded again, and has changed.")
        for state in (state for state in states if state.version != seen[state.id]):
            if state.awaiting:
                raise Clash("The answer or its mark has changed since you were shown it.")
            who = self.record(state)["marker"] or "Somebody"
            raise Clash(f"{who} has changed this mark since you were shown it.")
        return states
