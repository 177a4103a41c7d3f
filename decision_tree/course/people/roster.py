"""Enter the class, and its groups, from an LMS's sheet."""

import shlex
from collections import Counter
from collections.abc import Iterator

from ...grading.errors import CannotGrade
from ...grading.gradebook.store import Store
from ..lms.base import ClassSheet, Lms
from ..lms.placed import id_key, letters
from ..lms.table import Row, cell_at
from .groups import settle_groups
from .merging import can_merge_unasked, merge
from .owners import owners_of_rows
from .people import People


def enter(people: People, sheet: ClassSheet, rows: list[Row]) -> tuple[dict[Row, str], list[str]]:
    """Returns the student of each of `rows` that has one, and what to tell the instructor."""
    lms, owners, students, notes = sheet.lms, owners_of_rows(people, sheet), dict[Row, str](), []
    claims = Counter(student for found in owners.values() for student in {*found})
    copies = Counter(row.key for row in sheet.rows if row.key)
    new = set[str]()
    for row in rows:
        found = sorted(owners[row], key=lambda student: (not people.known[student].listed, student))
        if any(claims[student] > max(copies[row.key], 1) for student in found):
            notes.append(f"Left out {row}: {' or '.join(found)} has another row too.")
            continue
        # Moodle's download and its worksheet each know a person by something else.
        if len(found) == 2 and not lms.has_stable_ids and can_merge_unasked(people.store, *found):
            notes += merge(people, found.pop(), found[0])
        if len(found) > 1:
            command = shlex.join(["decision-tree", "merge", found[-1], found[0]])
            notes.append(f"{row} is here under several ids. Run `{command}`.")
        elif not found and (namesakes := people.named(row.name) - claims.keys() - new):
            some = " or ".join(sorted(namesakes))
            notes.append(f"{row} may be {some}. If so, join them with `decision-tree merge`.")
        if not found:
            found = [_new_student(people, lms, row)]
            new.update(found)
        students[row] = found[0]
        for student in found:
            _learn(people, lms, student, row)
    return students, notes


def _new_student(people: People, lms: Lms, row: Row) -> str:
    if row.key and (entered := people.having(lms.identity(row.key, row.name))):
        return min(entered)  # The sheet has this row twice.
    key = row.key or row.ids.get("login") or next(iter(row.ids.values()))
    return people.add(lms.student_id(key, row.name))


def _learn(people: People, lms: Lms, student: str, row: Row) -> None:
    ids = {f"{kind}:{id_key(value)}" for kind, value in row.ids.items()}
    if row.key:
        ids.add(lms.identity(row.key, row.name))
    people.learn(student, ids, (row.first, row.last))
    people.known[student].listed, record = True, people.rows[student]
    record.email = row.ids.get("email", record.email)
    if row.key and lms.has_stable_ids:
        record.lms_user_id = row.key


def take_roster(
    store: Store, sheet: ClassSheet, assignment: str | None, column: str | None
) -> Iterator[str]:
    """With `assignment`, the sheet's groups are that assignment's, and it is group work."""
    if column:
        if not (numbers := sheet.table.find(letters(column))):
            raise CannotGrade(f"The sheet has no column {column}.")
        for row in sheet.rows:
            row.group = cell_at(row.cells, numbers[0])
    if assignment and not any(row.group for row in sheet.rows):
        raise CannotGrade("The sheet has no groups. Name their column with --column.")
    people = People(store)
    has_names = any(row.name for row in sheet.rows)  # Then a row without one is a total, or a note.
    lacks = {
        row: "no id" if not (row.ids or row.key) else "no name" * (has_names and not row.name)
        for row in sheet.rows
    }
    before, rows = len(people.rows), [row for row in sheet.rows if not lacks[row]]
    students, notes = enter(people, sheet, rows)
    yield from notes
    yield from (f"Left out {row}, who has {what}." for row, what in lacks.items() if what)
    named: dict[str, set[str]] = {}
    for row, student in students.items():
        named.setdefault(student, set()).update({row.group} - {""})
    yield from (f"{s} is in several groups, and so in none." for s in named if len(named[s]) > 1)
    groups = {student: min(found) for student, found in named.items() if len(found) == 1}
    if groups:
        people.set_groups(assignment or "", groups)
        for name in sorted(store.built_assignments()):
            yield from settle_groups(people, name)
    people.save()
    store.db.commit()
    new, count = max(len(people.rows) - before, 0), len({*groups.values()})
    yield f"Entered {len(named)} students ({new} new){f', in {count} groups' * bool(groups)}."
