"""Find the rows of a grade sheet that each submission's mark belongs in."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from ...grading.errors import CannotGrade
from ...grading.gradebook.records import Origin, SubmissionRecord
from ..lms.base import ClassSheet
from ..lms.moodle import PARTICIPANT
from ..lms.placed import letters, name_key
from ..lms.table import Row
from .owners import owners_of_rows
from .people import People


@dataclass
class Matched:
    students: dict[Row, str] = field(default_factory=dict)
    doubtful: set[Row] = field(default_factory=set)  # These may be the rows of work without one.
    notes: list[str] = field(default_factory=list)


def match(
    sheet: ClassSheet,
    people: People,
    records: Mapping[str, SubmissionRecord],
    by_number_only: bool = False,
) -> Matched:
    """With `by_number_only`, a worksheet must show by its numbers that it is this assignment's."""
    lms, matched = sheet.lms, Matched()
    origins = {
        s: r.origin
        for s, r in records.items()
        if r.origin and r.origin.lms == lms.name and not r.holder
    }
    numbered = {} if lms.has_stable_ids else origins
    claims = _by_number(sheet, people, numbered)
    # A group's id may be one of its members' numbers by chance.
    is_proven = lms.has_stable_ids or any(
        row.key == origins[s].key and not (row.group and lms.is_named_for(row.group, origins[s]))
        for row in claims
        for s in claims[row]
    )
    if by_number_only and not is_proven:
        raise CannotGrade("Nothing shows that this is its worksheet. If it is, name it.")
    for row, owners in owners_of_rows(people, sheet).items():
        claims.setdefault(row, set()).update(owners & records.keys() - numbered.keys())
    rows_of: dict[str, list[Row]] = {student: [] for student in records}
    for row, students in claims.items():
        for student in students:
            rows_of[student].append(row)
    if not any(claims.values()):
        named = any(row.name or row.key for row in sheet.rows)
        advice = "" if named else " Export it with the students' names."
        raise CannotGrade(
            f"No row of the {lms.name} sheet matches a student who handed this in.{advice}"
        )
    for student, rows in rows_of.items():
        is_one_person = len({row.key or id(row) for row in rows}) == 1 or student in numbered
        if shared := [row for row in rows if len(claims[row]) > 1]:
            matched.notes.append(
                f"Left out, as another student here has the same row ({shared[0]}): {student}"
            )
        elif rows and is_one_person:
            matched.students |= dict.fromkeys(rows, student)
            continue
        else:
            matched.notes.append(f"Not in the sheet, or not uniquely: {student}")
        alike = rows or [row for row in sheet.rows if name_key(row.name) in people.names(student)]
        has_id = student in origins and lms.has_stable_ids and "anon_" not in origins[student].key
        has_left_the_class = has_id and sheet.rows[0].key
        matched.doubtful.update(rows if has_left_the_class else alike or sheet.rows)
    return matched


def _by_number(
    sheet: ClassSheet, people: People, origins: Mapping[str, Origin]
) -> dict[Row, set[str]]:
    """In another assignment's worksheet a number may be somebody else's, so the name must agree."""
    by_key, by_name, by_cell = (dict[str, list[Row]]() for _ in range(3))
    for row in sheet.rows:
        by_key.setdefault(row.key, []).append(row)
        by_name.setdefault(name_key(row.name), []).append(row)
        for text in {*map(letters, row.cells)} - {letters(row.name)}:
            by_cell.setdefault(text, []).append(row)
    spelt = {name_key(origin.name) for origin in origins.values()}
    is_blind = len(origins) > len(spelt) == 1 and not by_name.keys() & spelt
    claims: dict[Row, set[str]] = {}
    for student, origin in origins.items():
        names = {name_key(origin.name), *people.names(student)}
        numbered = by_key.get(origin.key, [])
        rows = [
            row
            for row in numbered
            if is_blind or name_key(row.name) in names or _is_anonymous(row, origin)
        ]
        # A group's work has the group's id, and its members have its name in their rows.
        rows = rows or by_cell.get(letters(origin.name), [])
        words = {word for name in names for word in name.split()}
        is_another = name_key(origin.name) in by_name or not any(
            words.intersection(name_key(row.name).split()) for row in numbered
        )
        if numbered and not rows and is_another:
            raise CannotGrade(
                f"The sheet contradicts the download: there {origin.key} is {origin.name}, and here it is "
                f"{numbered[0]}. Give this assignment's own worksheet, with its Group column if it is group work."
            )
        for row in rows:
            claims.setdefault(row, set()).add(student)
    return claims


def _is_anonymous(row: Row, origin: Origin) -> bool:
    """Under blind marking a download says `Participant`, and a row `Participant 7312`."""
    found = (PARTICIPANT.fullmatch(cell) for cell in row.cells)
    return any(
        each and each[2] == origin.key and letters(each[1]) == letters(origin.name)
        for each in found
    )
