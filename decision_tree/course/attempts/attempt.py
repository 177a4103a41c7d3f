"""An attempt, and the one rule for which of a student's attempts counts."""

import json
from dataclasses import dataclass, replace

from ...grading.gradebook.records import Origin
from ..lms.plain import PLAIN


@dataclass
class Attempt:
    origin: Origin  # What the download said of it.
    source: str  # The download's name.
    seen: str  # When it was first taken in.
    has_notebook: bool = True
    utc: str = ""  # When it was handed in, if the time and its zone are both known.
    chosen: bool = False  # Whether this entry repeats an earlier one, because staff chose that.

    def to_json(self) -> str:
        return json.dumps(self, default=vars)

    @classmethod
    def from_json(cls, text: str) -> "Attempt":
        parts = json.loads(text)
        return cls(Origin(**parts.pop("origin")), **parts)

    @property
    def identity(self) -> tuple:
        return self.origin.lms, self.origin.time, self.origin.upload, self.origin.digest

    def is_known_to_precede(self, other: "Attempt") -> bool:
        mine, theirs = self.origin, other.origin
        if mine.lms == theirs.lms != PLAIN.name and (mine.time or mine.upload):
            return (mine.time, mine.upload) < (theirs.time, theirs.upload)
        return bool(self.utc) and self.utc < other.utc


def counting(attempts: list[Attempt]) -> Attempt:
    """The one that staff chose last. Otherwise, the latest that has a notebook.

    `attempts` are in the order in which they were first seen, which decides where neither the LMS's
    times nor its numbers do.
    """
    if chosen := [attempt.identity for attempt in attempts if attempt.chosen]:
        return next(attempt for attempt in attempts if attempt.identity == chosen[-1])
    able = [attempt for attempt in attempts if attempt.has_notebook] or attempts
    latest = [a for a in able if not any(a.is_known_to_precede(other) for other in able)]
    return (latest or able)[-1]


def origin_of(attempts: list[Attempt]) -> Origin:
    """What grading needs to know of the attempt that counts."""
    counts = counting(attempts)
    origin, earlier = counts.origin, attempts[: attempts.index(counts)]
    # A file sent by hand takes the place of the LMS's, and so has its time.
    if origin.lms == PLAIN.name and not counts.utc and (mended := _last_from_lms(earlier)):
        origin = replace(origin, time=mended.time, late=mended.late)
    if last := _last_from_lms(attempts):  # The LMS takes feedback only for what it has last.
        origin = replace(
            origin, lms=last.lms, key=last.key, name=last.name, label=last.label, file=last.file
        )
    numbered = [attempt for attempt in attempts if not attempt.chosen]
    return replace(
        origin,
        refusals=[*origin.refusals, *_passed_over(attempts, counts)],
        attempt=f"{numbered.index(counts) + 1} of {len(numbered)}",
    )


def _last_from_lms(attempts: list[Attempt]) -> Origin | None:
    from_lms = [a for a in attempts if a.origin.lms != PLAIN.name and not a.chosen]
    return counting(from_lms).origin if from_lms else None


def _passed_over(attempts: list[Attempt], counts: Attempt) -> list[str]:
    """A note for staff, if an attempt has come after the one that counts."""
    since = max(n for n, attempt in enumerate(attempts) if attempt.chosen or attempt is counts)
    later = [a for a in attempts[since + 1 :] if not a.is_known_to_precede(counts)]
    if any(attempt.has_notebook for attempt in later):
        return ["Another attempt has come since staff chose this one."]
    if later or any(counts.is_known_to_precede(a) and not a.has_notebook for a in attempts):
        return ["Set aside a later attempt, which has no notebook."]
    return []
