"""Set out the checks by exercise, so that each thing is said once."""

from dataclasses import dataclass, field

from ..gradebook.records import Mark
from ..notebook.cells import exercise_of
from ..notebook.verdicts import Example, Verdict

SIGNS = {"awaiting": "…", "passed": "✓", "partial": "◐", "failed": "✗", "blank": "○"}


@dataclass
class Exercise:
    name: str
    score: float = 0
    points: float = 0
    lines: list[tuple[Verdict, Mark, str, str]] = field(default_factory=list)  # State, and reason.
    examples: list[Example] = field(default_factory=list)
    hint: str = ""  # One that stands under no example.
    substitutes: str = ""


def by_exercise(checks: dict[str, tuple[Verdict, Mark]]) -> list[Exercise]:
    exercises: dict[str, Exercise] = {}
    for cell, (verdict, mark) in checks.items():
        exercise = exercises.setdefault(exercise_of(cell), Exercise(exercise_of(cell)))
        state, reason = _state(verdict, mark), ""
        if state != "passed":
            exercise.examples += verdict.examples
            exercise.hint = exercise.hint or verdict.hint * (not verdict.examples)
            # An example says more than the reasons do.
            is_said = exercise.examples or any(line[3] == verdict.reason for line in exercise.lines)
            reason = "" if is_said else verdict.reason
        exercise.lines.append((verdict, mark, state, reason))
        exercise.score += 0 if mark.awaiting else mark.score
        exercise.points += mark.points
        exercise.substitutes = exercise.substitutes or verdict.substitutes
    return [*exercises.values()]


def _state(verdict: Verdict, mark: Mark) -> str:
    if mark.awaiting:
        return "awaiting"
    if mark.score >= mark.points and (mark.by_marker or not verdict.reason):
        return "passed"
    return "partial" if mark.score else "failed" if verdict.attempted else "blank"
