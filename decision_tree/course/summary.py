"""What the commands print about a class."""

from collections.abc import Iterable, Iterator, Mapping

from ..grading.gradebook.records import SubmissionRecord
from .batch import Summary
from .shared_ids import HEADING


def status(record: SubmissionRecord) -> str:
    if record.problem:
        return f"not graded: {record.problem}"
    return "awaiting marking" if record.awaiting else "graded"


def late_notes(records: Iterable[SubmissionRecord], time_zone: str) -> Iterator[str]:
    if not time_zone and any(s.due and s.origin and s.origin.time for s in records):
        yield "The LMS's times bring no late penalty until you set Grading.time_zone."


def describe(assignment: str, summary: Summary, shared_ids: Mapping[str, str]) -> Iterator[str]:
    records = summary.records.values()
    graded = [record for record in records if not record.problem]
    sections = {
        "Repaired": {s.student: s.repairs for s in graded if s.repairs},
        "For review": {s.student: s.flags for s in graded if s.flags},
        HEADING: {student: [said] for student, said in shared_ids.items()},
        "Late penalties": {s.student: s.penalty_notes for s in graded if s.penalty},
        "Not graded": {s.student: [s.problem] for s in records if s.problem},
    }
    for heading, notes in sections.items():
        if notes:
            yield f"{heading}:"
            yield from (f"  {student}: {' '.join(texts)}" for student, texts in notes.items())
    unchanged = len({s.student for s in graded} - {*summary.regraded})
    yield (
        f"{assignment}: {len(graded)} graded ({unchanged} unchanged), {len(sections['Repaired'])} repaired, "
        f"{len(sections['Not graded'])} not graded, {sum(s.awaiting for s in graded)} awaiting marking."
    )
