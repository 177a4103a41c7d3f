"""The outcome of a judged test cell, and how it is put to the student and to staff."""

import re
import textwrap
from dataclasses import dataclass, field

from nbformat import NotebookNode

from ...kit.failures import CheckFailed
from ..notebook.cells import points
from ..notebook.sanitize import sanitize_outputs
from ..notebook.verdicts import Verdict, partly, title
from .student_process import Retry

WIDTH, LONGEST_CALL = 100, 6000  # In Formgrader.


@dataclass
class Outcome:
    """Of one test cell in one run."""

    share: float = 1.0
    failure: CheckFailed | None = None
    printed: str = ""
    hidden: bool = False  # Whether this is of the hidden part. Its values are then for staff only.
    retry: Retry = field(default_factory=Retry)  # The run.
    title: str = ""  # If not the cell's own.

    @property
    def substitutes(self) -> list[str]:
        return [*self.retry.substitutes]

    def merit(self) -> tuple[float, bool]:
        """Of equal failures, the one with right prerequisites is the exercise's own."""
        return self.share, self.share < 1 and bool(self.substitutes)


def verdict(released: NotebookNode, outcome: Outcome, rescued: set[str]) -> Verdict:
    """The `rescued` functions turned out right, so it does not say that they were replaced."""
    said = Verdict(outcome.title or title(released), outcome.share * points(released))
    names, words = [name for name in outcome.substitutes if name not in rescued], ""
    if len(names) > 2:  # A long list would cast doubt on those that are right.
        words = "right versions of your earlier functions"
    elif names:
        words = f"a right {' and '.join(names)} in place of yours"
    said.substitutes = words
    if failure := outcome.failure:
        hidden = "The examples in the notebook pass, but a hidden case does not."
        said.reason = f"{hidden} {failure.summary}" if outcome.hidden else failure.detail
        said.attempted = failure.attempted
    elif outcome.share < 1:
        said.reason = partly("" if outcome.hidden else outcome.printed)
    return said


def outputs(said: Verdict, outcome: Outcome) -> list[NotebookNode]:
    """What staff see in Formgrader. nbgrader's own scoring reads the verdict's score from it."""
    notes = [f"Hint: {said.hint}"] if said.hint else []
    notes += [f"Checked with the reference's {name}." for name in outcome.substitutes]
    if outcome.failure:
        if (call := outcome.failure.call) and len(call.code) < LONGEST_CALL:
            notes.append(f"To run it again: {call.code}")
        lines = [f"✗ {said.title}", *outcome.failure.detail.split("\n"), *notes]
        lines = [wrapped for line in lines for wrapped in _wrapped(line)]
        error = {"output_type": "error", "ename": "CheckFailed", "evalue": "", "traceback": lines}
        return sanitize_outputs([error])
    lines = [f"{'✓' if outcome.share == 1 else 'Partly:'} {said.title}", *notes, ""]
    text = {"output_type": "stream", "name": "stdout", "text": "\n".join(lines)}
    score = {"output_type": "execute_result", "data": {"text/plain": str(said.score)}}
    return sanitize_outputs([text] if outcome.share == 1 else [text, score])


def _wrapped(line: str) -> list[str]:
    """No line ends inside a string, so that a call still runs."""
    joined = re.sub(r"(?<=[(\[ {])'[^']*'", lambda found: found[0].replace(" ", "\0"), line)
    return [
        part.replace("\0", " ") for part in textwrap.wrap(joined, WIDTH, break_on_hyphens=False)
    ]
