"""An assignment's questions, and which answer each marker gets next."""

import json
import time

from ...grading.errors import CannotGrade
from ...grading.gradebook import tables
from ...grading.gradebook.hand_marks import State
from ...grading.gradebook.store import Store
from ...grading.notebook.questions import questions
from .book import Book

CLAIM_SECONDS = 600  # An answer on one marker's screen goes to no other for this long.


class Desk:
    def __init__(self, store: Store, name: str) -> None:
        self.store, self.assignment = store, store.assignment(name)
        self.questions = {
            question.name: question
            for master in self.assignment.masters.values()
            for question in questions(master)
        }
        self._built = self._masters()
        if self.assignment.masters and not self.questions:
            raise CannotGrade(f"{name} has no cell that is marked by hand.")
        self.reload()
        if not any(result.answers for each in self.results.values() for result in each.values()):
            raise CannotGrade(f"There is nothing to mark yet. Run `decision-tree grade {name}`.")

    def _masters(self) -> list:
        return self.store.rows(tables.masters, assignment=self.assignment.name)

    @property
    def is_stale(self) -> bool:
        """Whether the assignment has been built again, perhaps with other points."""
        return self._built != self._masters()

    def reload(self) -> None:
        self.results, self._books = self.store.results(self.assignment.name), dict[str, Book]()

    def book(self, question: str) -> Book:
        if question not in self.questions:
            raise CannotGrade(f"There is no question {question} now. Reload the page.")
        if question not in self._books:
            name = self.assignment.name
            self._books[question] = Book(self.store, name, self.questions[question], self.results)
        return self._books[question]

    def claimed(self, question: str, tab: str) -> set[str]:
        """The keys of the answers that other browser tabs are showing."""
        rows = self.store.rows(tables.claims, assignment=self.assignment.name)
        claims = [json.loads(row.content) for row in rows if row.tab != tab]
        return {
            key
            for name, key, when in claims
            if name == question and time.time() - when < CLAIM_SECONDS
        }

    def claim(self, question: str, tab: str, key: str) -> None:
        """In the gradebook, since on a hub each marker has a server of their own."""
        claim = json.dumps([question, key, time.time()])
        self.store.put(tables.claims, claim, assignment=self.assignment.name, tab=tab[:100])


def next_to_mark(states: list[State], after: State | None, claimed: set[str]) -> State | None:
    """The next in order. A second marker starts far from the first, so each has a run of like answers."""
    waiting = [state for state in states if state.awaiting]
    taken = [n for n, state in enumerate(waiting) if state.key in claimed]
    start = 0
    if after:
        earlier = {state.id for state in states[: states.index(after) + 1]}
        start = sum(state.id in earlier or state.key == after.key for state in waiting)
    elif taken:
        gaps = zip(taken, [*taken[1:], taken[0] + len(waiting)])
        start = (sum(max(gaps, key=lambda gap: gap[1] - gap[0])) + 1) // 2 % len(waiting)
    return next((s for s in waiting[start:] + waiting[:start] if s.key not in claimed), None)


def batch_of(states: list[State], state: State) -> list[State]:
    """Identical answers that also have the same mark, and so are marked together."""
    return [other for other in states if other.key == state.key and other.version == state.version]
