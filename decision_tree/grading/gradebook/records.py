"""Where a student stands on an assignment."""

from dataclasses import dataclass, field
from datetime import datetime

from .origins import Origin
from .results import Result


@dataclass
class Mark:
    points: float
    auto: float | None
    score: float  # nbgrader's: the marker's or else the grader's, plus any extra credit.
    by_marker: bool
    awaiting: bool


@dataclass
class SubmissionRecord:
    student: str
    name: str = ""
    timestamp: datetime | None = None
    due: datetime | None = None
    origin: Origin | None = None
    flagged: bool = False  # In Formgrader.
    outdated: bool = False  # Whether what was handed in has changed since it was graded.
    # These are by notebook, and then by cell.
    marks: dict[str, dict[str, Mark]] = field(default_factory=dict)
    comments: dict[str, dict[str, str]] = field(default_factory=dict)
    penalties: dict[str, float] = field(default_factory=dict)
    results: dict[str, Result] = field(default_factory=dict)

    @property
    def every_mark(self) -> list[Mark]:
        return [mark for marks in self.marks.values() for mark in marks.values()]

    @property
    def problem(self) -> str | None:
        """Why it is not graded."""
        if self.outdated:
            return "It is new, or has changed since it was graded. Grade it again."
        if problems := [result.problem for result in self.results.values() if result.problem]:
            return " ".join([problems[0], *(self.origin.refusals if self.origin else [])])
        if not self.results:
            return "It has not been through the grader."
        for notebook, result in self.results.items():
            if result.scores != {
                name: mark.auto for name, mark in self.marks.get(notebook, {}).items()
            }:
                return "Its tests or its scores have changed since it was graded. Grade it again."
        return None

    @property
    def awaiting(self) -> bool:
        return any(mark.awaiting for mark in self.every_mark)

    @property
    def penalty(self) -> float:
        return sum(self.penalties.values())

    @property
    def so_far(self) -> float:
        """The points that are settled, after any late penalty."""
        return max(
            0.0, sum(mark.score for mark in self.every_mark if not mark.awaiting) - self.penalty
        )

    @property
    def total(self) -> float | None:
        """None until there is a whole mark."""
        return None if self.problem or self.awaiting else self.so_far

    def autograded(self, tests: list[tuple[str, str]]) -> float | None:
        """The points for `tests` alone, each given by its notebook and its cell."""
        if self.problem:
            return None
        marks = [self.marks[notebook][cell] for notebook, cell in tests]
        return max(
            0.0,
            sum((mark.auto or 0) if mark.awaiting else mark.score for mark in marks) - self.penalty,
        )

    @property
    def handed_in(self) -> str:
        if self.origin and self.origin.time:
            return self.origin.time[:16]
        return f"{self.timestamp:%Y-%m-%d %H:%M} UTC" if self.timestamp else ""

    @property
    def lateness(self) -> str:
        if self.timestamp and self.due and self.timestamp > self.due:
            penalty = f"a penalty of {self.penalty:g}" if self.penalty else "no penalty"
            return f"Handed in {self.handed_in}, with {penalty}."
        return f"{self.origin.lms} marks it as late." if self.origin and self.origin.late else ""

    @property
    def repairs(self) -> list[str]:
        return list(
            dict.fromkeys(note for result in self.results.values() for note in result.repairs)
        )

    @property
    def flags(self) -> list[str]:
        flags = [flag for result in self.results.values() for flag in result.flags]
        refusals = self.origin.refusals if self.origin and not self.problem else []
        return list(dict.fromkeys([*flags, *refusals, *["Flagged in Formgrader."] * self.flagged]))
