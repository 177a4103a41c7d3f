"""What the gradebook holds on one student's submission."""

import math
from dataclasses import dataclass, field
from datetime import datetime

from ..notebook.verdicts import Result


@dataclass
class Origin:
    """What an LMS's download said of a submission."""

    lms: str
    key: str  # The LMS's id for the student.
    name: str
    label: str  # How a file's name must start for the LMS to return it to the student.
    time: str  # On the LMS's clock, whose zone the download does not give. May be empty.
    late: bool
    upload: int
    digest: str
    refusals: list[str] = field(default_factory=list)  # And other notes for staff.
    file: str = ""  # The name of the upload that `label` is of.
    group: str = ""
    attempt: str = ""  # Such as "2 of 3".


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
    holder: str = ""  # In group work, the student under whose id it is stored, if that is another.
    flagged: bool = False  # In Formgrader.
    obstacle: str = ""  # Why its marks do not count, such as a change since it was graded.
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
        if problems := [result.problem for result in self.results.values() if result.problem]:
            return " ".join([problems[0], *(self.origin.refusals if self.origin else [])])
        for notebook, result in self.results.items():
            stored = {name: mark.auto for name, mark in self.marks.get(notebook, {}).items()}
            if stored != {name: verdict.score for name, verdict in result.verdicts.items()}:
                return "Its tests or its scores have changed since it was graded. Grade it again."
        return self.obstacle or None

    @property
    def awaiting(self) -> bool:
        return any(mark.awaiting for mark in self.every_mark)

    @property
    def penalty(self) -> float:
        return sum(self.penalties.values())

    def settled(self, notebook: str) -> float:
        """A notebook's points that await no marker, after any late penalty."""
        earned = sum(m.score for m in self.marks.get(notebook, {}).values() if not m.awaiting)
        return max(0.0, earned - self.penalties.get(notebook, 0))

    @property
    def so_far(self) -> float:
        return sum(map(self.settled, self.marks), 0.0)

    @property
    def total(self) -> float | None:
        """None until there is a whole mark."""
        return None if self.problem or self.awaiting else self.so_far

    def autograded(self, tests: list[tuple[str, str]]) -> float | None:
        """The points for `tests` alone, each given by its notebook and its cell."""
        if self.problem or any(self.is_held(*test) for test in tests):
            return None
        marks = [self.marks[notebook][cell] for notebook, cell in tests]
        earned = sum((mark.auto or 0) if mark.awaiting else mark.score for mark in marks)
        return max(0.0, earned - self.penalty)

    def is_held(self, notebook: str, cell: str) -> bool:
        verdict = self.results.get(notebook, Result()).verdicts.get(cell)
        return bool(verdict and verdict.held and self.marks[notebook][cell].awaiting)

    @property
    def handed_in(self) -> str:
        if self.origin and self.origin.time:
            return self.origin.time[:16]
        return f"{self.timestamp:%Y-%m-%d %H:%M} UTC" if self.timestamp else ""

    @property
    def delay(self) -> str:
        """How late it is, if that has cost anything. Otherwise the time may be of unknown zone."""
        if not (self.penalty and self.timestamp and self.due):
            return ""
        hours, minutes = divmod(math.ceil((self.timestamp - self.due).total_seconds() / 60), 60)
        parts = {"d": hours // 24, "h": hours % 24, "min": minutes}
        return " ".join(f"{count} {unit}" for unit, count in parts.items() if count)

    @property
    def lateness(self) -> str:
        if self.timestamp and self.due and self.timestamp > self.due:
            penalty = f"a penalty of {round(self.penalty, 2):g}" if self.penalty else "no penalty"
            return f"Handed in {self.handed_in}, with {penalty}."
        return f"{self.origin.lms} marks it as late." if self.origin and self.origin.late else ""

    @property
    def penalty_notes(self) -> list[str]:
        return [self.lateness] if self.penalty else []

    @property
    def repairs(self) -> list[str]:
        return [*dict.fromkeys(note for result in self.results.values() for note in result.repairs)]

    @property
    def flags(self) -> list[str]:
        flags = [flag for result in self.results.values() for flag in result.flags]
        refusals = self.origin.refusals if self.origin and not self.problem else []
        return list(dict.fromkeys([*flags, *refusals, *["Flagged in Formgrader."] * self.flagged]))
