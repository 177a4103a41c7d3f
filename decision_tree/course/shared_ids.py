"""Submissions in which students have typed the same id."""

from collections.abc import Mapping

from ..grading.gradebook.records import SubmissionRecord

HEADING = "The same id"


def shared_ids(
    records: Mapping[str, SubmissionRecord], groups: Mapping[str, str]
) -> dict[str, str]:
    """A line for each student whose id is also another's. Members of one group may share one."""
    users: dict[str, list[str]] = {}
    for student, record in records.items():
        for typed in {result.own_id for result in record.results.values()}:
            if typed is not None:
                users.setdefault(typed, []).append(student)

    def team(student: str) -> str:
        origin = records[student].origin
        return groups.get(student) or (origin and origin.group) or f"student {student}"

    notes = {}
    for typed, students in users.items():
        for student in students:
            if others := [other for other in students if team(other) != team(student)]:
                listed = ", ".join(others[:5]) + f" and {len(others) - 5} more" * (len(others) > 5)
                said = f"The id is {typed}" if typed else "The id is blank"
                notes[student] = f"{said}, as it is for {listed}."
    return notes
