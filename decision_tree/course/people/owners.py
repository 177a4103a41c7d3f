"""Whose a download's file or a sheet's row is. Where that is in doubt, it is nobody's."""

from collections import Counter

from ..lms.base import ClassSheet, Lms
from ..lms.placed import Placed, id_key, letters, name_key
from ..lms.plain import PLAIN
from ..lms.table import Row
from .people import People


def owners_of_file(people: People, lms: Lms, item: Placed, is_only_one_so_named: bool) -> set[str]:
    """Those whom we know by the id in a file's name. More than one may be the same person."""
    if lms is PLAIN:
        name, _, key = item.key.rpartition("_")  # As in `doejane_4821.ipynb`, sent by hand.
        by_key = people.having(f"lms_user_id:{id_key(key)}") if name else set()
        spelt = {
            student
            for student in by_key
            if any(
                sorted(letters(known)) == sorted(letters(name)) for known in people.names(student)
            )
        }
        return people.called(item.key) or spelt
    found = _by_lms_id(people, lms, item.key, item.name)
    namesakes = people.named(item.name) if lms.has_full_names and is_only_one_so_named else set()
    if found or len(namesakes) != 1:
        return found
    # A name is proof only if the whole class is known, and no other id of that person contradicts it.
    return {
        s
        for s in namesakes
        if people.known[s].listed and not (lms.has_stable_ids and people.ids(s, lms.name))
    }


def _by_lms_id(people: People, lms: Lms, key: str, name: str) -> set[str]:
    found = people.having(lms.identity(key, name))
    if lms.has_stable_ids:  # A roster from `nbgrader db student import` may have it.
        entered = people.having(f"lms_user_id:{id_key(key)}")
        if lms.has_usernames:
            entered |= people.having(f"student:{key.casefold()}")
            entered |= people.having(f"login:{id_key(key)}")
        words = {*name_key(name).split()} if lms.has_full_names else set()
        for student in entered:
            theirs = {word for known in people.known[student].names for word in known.split()}
            if not people.ids(student, lms.name) and (words & theirs or not (words and theirs)):
                found.add(student)
    return found


def owners_of_rows(people: People, sheet: ClassSheet) -> dict[Row, set[str]]:
    """By the LMS's own id, by any other id that only this row has, and last by a unique name."""
    lms, holders = sheet.lms, dict[str, set[str]]()
    for row in sheet.rows:  # A row that is there twice has the same key twice.
        for value in row.ids.values():
            holders.setdefault(id_key(value), set()).add(row.key or str(id(row)))
    names = Counter(name_key(row.name) for row in sheet.rows)

    def may_be(student: str, row: Row) -> bool:
        theirs = people.ids(student, lms.name) if row.key and lms.has_stable_ids else set()
        by_email = people.having(f"email:{id_key(row.ids.get('email', ''))}")
        if not lms.has_stable_ids and by_email and people.ids(student, "email"):
            return student in by_email  # An address says more than a number that changes.
        return not theirs or id_key(row.key) in theirs

    def owners(row: Row) -> set[str]:
        found = _by_lms_id(people, lms, row.key, row.name) if row.key else set()
        for kind, value in row.ids.items():
            if len(holders[id_key(value)]) == 1:
                spellings = {value, id_key(value)}
                found |= people.having(f"{kind}:{id_key(value)}")
                found |= {s for text in spellings for s in people.having(f"student:{text}")}
        if row.key:
            found |= people.having(f"student:{lms.student_id(row.key, row.name).casefold()}")
        namesakes = people.named(row.name)
        if names[name_key(row.name)] == 1 and len(namesakes) == 1 and not found:
            (student,) = namesakes
            ids = [(people.ids(student, kind), id_key(value)) for kind, value in row.ids.items()]
            differs = any(theirs and value not in theirs for theirs, value in ids)
            # Moodle gave this person another number, which may be a namesake's.
            has_number = not lms.has_stable_ids and people.ids(student, lms.name)
            unproven = has_number and not people.known[student].listed
            found = set() if differs or unproven else namesakes
        return {student for student in found if may_be(student, row)}

    return {row: owners(row) for row in sheet.rows}
