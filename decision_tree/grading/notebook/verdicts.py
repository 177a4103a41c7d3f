"""What a graded cell earned, and why."""

import ast
import json
from dataclasses import dataclass, field

from nbformat import NotebookNode

from .cells import grade_id, statements


@dataclass
class Example:
    """A public call on which a function fails."""

    call: str
    result: str = ""  # These two are empty where the trees show them.
    expected: str = ""
    fault: str = ""  # The rule that it breaks, or how it crashed.
    size: str = ""  # If only a large input fails.
    hint: str = ""
    trees: list[list[str]] = field(default_factory=list)  # Each a title, and a drawing in text.


@dataclass
class Verdict:
    """The texts here may be shown to the student."""

    title: str
    score: float | None  # None if it is for a marker to give.
    reason: str = ""  # Why points were lost.
    attempted: bool = True
    # These two are for the whole exercise, and only its first failed check has them.
    hint: str = ""  # If the mistake is a known one.
    examples: list[Example] = field(default_factory=list)
    substitutes: str = ""  # In words, the prerequisites that the reference stood in for.
    held: bool = False  # Whether the score counts only once staff have accepted it.
    # Only in an ordinary notebook, to compare with the reference's: see `in_order`.
    ending: float | None = None
    tampering: list[str] = field(default_factory=list)


@dataclass
class Result:
    """What came of grading one notebook. The gradebook stores this."""

    problem: str | None = None  # Why it was not graded.
    fingerprint: str = ""  # See `Assignment.fingerprint`.
    graded_by: str = ""  # See `Assignment.grader_digest`.
    repairs: list[str] = field(default_factory=list)
    flags: list[str] = field(default_factory=list)
    verdicts: dict[str, Verdict] = field(default_factory=dict)
    work: dict[str, str] = field(default_factory=dict)  # A digest of what each score is for.
    unanswered: list[str] = field(default_factory=list)
    answers: dict[str, dict] = field(default_factory=dict)  # See `marked.answers_to_mark`.
    own_id: str | None = None  # See `judge.own_id`.
    # A marker's comments on work that has changed since, by cell.
    earlier_comments: dict[str, str] = field(default_factory=dict)

    def to_json(self) -> str:
        return json.dumps(self, default=vars)

    @classmethod
    def from_json(cls, text: str) -> "Result":
        parts = json.loads(text)
        verdicts = {cell: Verdict(**said) for cell, said in parts.pop("verdicts").items()}
        for verdict in verdicts.values():
            verdict.examples = [Example(**example) for example in verdict.examples]  # type: ignore[arg-type]
        return cls(**parts, verdicts=verdicts)


def title(released: NotebookNode) -> str:
    """The title that a test cell gives to `check`, or else its id."""
    for statement in statements(released.source) if released.cell_type == "code" else ():
        match statement:
            case ast.With([ast.withitem(ast.Call(ast.Name("check"), [ast.Constant(str(text))]))]):
                return text
    name = grade_id(released)
    return name.replace("_", " ").capitalize() if name.startswith("written") else name


def partly(printed: str) -> str:
    """The reason for a test that raised no error but kept back points."""
    lines = [line[:200] for line in printed.splitlines() if line.strip() and line[0] != "✓"]
    return "\n".join(["Not every part of the test passed.", *lines[-10:]])
