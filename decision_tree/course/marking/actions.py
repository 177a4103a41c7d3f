"""What the marking page asks for. Each action returns what the page shows next."""

import difflib
import re
from pathlib import Path
from typing import Any

from nbgrader import api
from sqlalchemy import select

from ...grading.errors import CannotGrade, OutOfTime, cpu_limit
from ...grading.feedback.templates import environment
from ...grading.gradebook.hand_marks import State
from ...grading.gradebook.rubric import Entry
from ...grading.notebook.cells import read_own_notebook
from .book import Book, Clash
from .desk import Desk, batch_of, next_to_mark

View = dict[str, Any]
SECONDS, MOST_NAMES, LONGEST_COMPARISON = 2, 20, 3000


class Actions:
    def __init__(self, desk: Desk, question: str, tab: str, marker: str, names: bool) -> None:
        self.desk, self.tab, self.marker, self.names = desk, tab, marker, names
        self.question = question or self._first_open()

    @property
    def book(self) -> Book:
        return self.desk.book(self.question)

    def _first_open(self) -> str:
        names = [*self.desk.questions]
        return next(
            (n for n in names if any(s.awaiting for s in self.desk.book(n).states())), names[0]
        )

    def show(self, at: str = "", move: str = "", student: str = "", again: bool = True) -> View:
        """`move` is "" to stay `at` an answer, "next" for one to mark, or "forward" or "back" through all."""
        book = self.book
        with book.change():
            states, claimed = book.states(), self.desk.claimed(self.question, self.tab)
            state = next((s for s in states if s.id == at or s.student == student), None)
            if student and not state and not again:
                raise CannotGrade(f"{student} has no graded answer to mark.")
            if move in ("forward", "back"):
                state = _beside(states, state, 1 if move == "forward" else -1)
            elif move or not (state or student):
                state = next_to_mark(states, state, claimed)
            self.desk.claim(self.question, self.tab, state.key if state else "")
        # Work may have been graded since the page was opened.
        if again and not (state and book.is_current(batch_of(states, state))):
            self.desk.reload()
            return self.show(state.id if state else at, "" if state else move, student, again=False)
        return self._view(states, state, claimed)

    def save(self, seen: dict[str, str], entry: dict[str, Any], rubric: str) -> View:
        with self.book.change() as current:
            if current.to_json() != rubric:
                raise Clash("The rubric, or what the question is worth, has changed.")
            states = self.book.as_seen(seen)
            self.book.give(states, Entry(**entry), current, self.marker)
            undo = {state.id: state.version for state in self.book.states() if state.id in seen}
        return self.show(states[0].id, "next") | {"undo": undo}

    def undo(self, seen: dict[str, str]) -> View:
        with self.book.change() as rubric:
            self.book.undo(states := self.book.as_seen(seen), rubric)
        return self.show(states[0].id)

    def flag(self, seen: dict[str, str], flagged: bool) -> View:
        with self.book.change():
            self.book.flag(states := self.book.as_seen(seen), flagged)
        return self.show(states[0].id)

    def item(self, at: str, rubric: str, name: str, words: str, points: float) -> View:
        with self.book.change() as current:
            if current.to_json() != rubric:
                raise Clash("Somebody has changed the rubric. Look at it, and try again.")
            current.change(name, words, points)
        return self.show(at)

    def _view(self, states: list[State], state: State | None, claimed: set[str]) -> View:
        book, question, parts = self.book, self.book.question, _parts()
        view = {
            "question": self.question,
            "questions": [*self.desk.questions],
            "text": parts.prose(question.text),
            "model": parts.source(question.model)
            if question.is_code
            else parts.prose(question.model),
            "outOf": question.points,
            "rubric": book.rubric().to_json(),
            "total": len(states),
            "left": sum(other.awaiting for other in states),
            "answer": None,
        }
        if not state:
            return view
        batch, record = batch_of(states, state), book.record(state)
        marked = (
            s for s in states if s.key == state.key and s.score is not None and not s.awaiting
        )
        twin = next(marked, None) if state.score is None and state.awaiting else None
        return view | {
            "answer": {
                "id": state.id,
                "version": state.version,
                "seen": {other.id: other.version for other in batch},
                "html": self._html(state),
                "names": self._names(batch) if self.names else "",
                "awaiting": state.awaiting,
                "score": state.score,
                "flagged": any(other.flagged for other in batch),
                "isClaimed": state.key in claimed,
                "hasTwin": bool(twin),
                **{name: record[name] for name in ("marker", "time")},
                "entry": book.record(twin)["entry"] if twin else record["entry"],
            }
        }

    def _html(self, state: State) -> str:
        question, answer = self.book.question, self.book.answers[state.student]
        folder = self.desk.assignment.submission(state.student).autograded
        was = answer.get("marked") if state.awaiting and state.score is not None else None
        try:
            with cpu_limit(SECONDS):
                notebook = read_own_notebook(folder / f"{question.notebook}.ipynb")
                cells = [cell for cell in notebook.cells if cell.id in answer["cells"]]
                origins = answer.get("figure_cells", {})
                figures = [(origins[c.id], c) for c in notebook.cells if c.id in origins]
                changes = was and _changes(was, answer["text"])
                return _parts().answer(cells, folder, changes, figures)
        except (
            Exception,
            OutOfTime,
        ):  # The markdown and formula parsers can choke on students' text.
            return _parts().plain(f"{answer['text']}\n\n{answer.get('figures', '')}".strip())

    def _names(self, batch: list[State]) -> str:
        student, ids = api.Student, [state.student for state in batch[:MOST_NAMES]]
        rows = self.desk.store.db.execute(
            select(student.id, student.first_name, student.last_name).where(student.id.in_(ids))
        )
        names = [" ".join(filter(None, name)) or who for who, *name in rows]
        return ", ".join(sorted(names)) + f" and {len(batch) - MOST_NAMES} more" * (
            len(batch) > MOST_NAMES
        )


def _parts() -> Any:
    return environment(Path(__file__).parent).get_template("parts.html").module


def _beside(states: list[State], state: State | None, step: int) -> State | None:
    firsts = [*{(other.key, other.version): other for other in states}.values()]
    place = firsts.index(batch_of(states, state)[-1]) if state else min(-step, 0)
    return firsts[(place + step) % len(firsts)] if firsts else None


def _changes(old: str, new: str) -> list[tuple[str, str, str]]:
    """Runs of words: each either kept, or removed and added."""
    was, now = (re.findall(r"\s*\S+", text)[:LONGEST_COMPARISON] for text in (old, new))
    return [
        ("".join(was[a:b]), "", "")
        if kind == "equal"
        else ("", "".join(was[a:b]), "".join(now[c:d]))
        for kind, a, b, c, d in difflib.SequenceMatcher(None, was, now).get_opcodes()
    ]
