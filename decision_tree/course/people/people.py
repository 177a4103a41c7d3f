"""The class: a row of nbgrader's student table for each person, and what else we know them by."""

import json
import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field

from nbgrader import api

from ...grading.errors import CannotGrade
from ...grading.gradebook import tables
from ...grading.gradebook.store import Store
from ...grading.intake.archives import safe_name
from ..lms.formats import NAMED
from ..lms.placed import id_key, name_key

HOW_TO_NAME = "Give their id, login or name."


@dataclass
class Person:
    ids: set[str] = field(default_factory=set)  # Such as `Canvas:4821` and `email:jane@uni.edu`.
    names: set[str] = field(default_factory=set)  # Each that they have had, as a `name_key`.
    groups: dict[str, str] = field(default_factory=dict)  # By assignment. "" is the latest roster.
    listed: bool = False  # Whether a list of the whole class has them, so that namesakes are known.
    holds_a_group: bool = False  # Whether it has held the work of a group that it is not in.


class People:
    def __init__(self, store: Store) -> None:
        self.store, self.changed = store, set[str]()
        self.rows = {row.id: row for row in store.db.query(api.Student)}
        self.known = {student: Person(listed=True) for student in self.rows}
        stored = {row.student: json.loads(row.content) for row in store.rows(tables.people)}
        for row in store.rows(tables.origins) if self.rows.keys() - stored.keys() else ():
            if row.student in self.known and row.student not in stored:  # From a download alone.
                lms, key, name = map(json.loads(row.content).get, ("lms", "key", "name"))
                self.known[row.student].listed = False
                self.known[row.student].ids.add(NAMED[lms].identity(key, name))
        for student in stored.keys() & self.rows.keys():
            person = self.known[student] = Person(**stored[student])
            person.ids, person.names = {*person.ids}, {*person.names}
        self._index: dict[str, set[str]] = defaultdict(set)
        for student in self.rows:
            self._reindex(student)

    def having(self, identity: str) -> set[str]:
        """Besides a person's `ids`, there are `student:`, `name:` and nbgrader's `lms_user_id:`."""
        return self._index.get(identity, set()) & self.rows.keys()

    def named(self, name: str) -> set[str]:
        return self.having(f"name:{name_key(name)}") if name_key(name) else set()

    def ids(self, student: str, kind: str) -> set[str]:
        return {i.partition(":")[2] for i in self.known[student].ids if i.startswith(f"{kind}:")}

    def name(self, student: str) -> str:
        row = self.rows[student]
        return " ".join(filter(None, [row.first_name, row.last_name]))

    def names(self, student: str) -> set[str]:
        """Each that they have had, as a `name_key`. A folder in submitted/ may be no student yet."""
        return self.known[student].names if student in self.known else set()

    def called(self, text: str) -> set[str]:
        """Those whose id here, or else whose login, number or address, is `text`."""
        kinds = ("login", "email", "sis", "number", "id")
        others = set().union(*(self.having(f"{kind}:{id_key(text)}") for kind in kinds))
        return {text} & self.rows.keys() or self.having(f"student:{text.casefold()}") or others

    def find(self, text: str) -> str:
        """The student whom staff mean by `text`."""
        found = self.called(text) or self.having(f"lms_user_id:{id_key(text)}") or self.named(text)
        if len(found) != 1:
            hint = f"It could be {' or '.join(sorted(found))}." if found else HOW_TO_NAME
            raise CannotGrade(f"There is no one student {text!r}. {hint}")
        return min(found)

    def is_a_group(self, student: str) -> bool:
        """An LMS may give a group an id of its own, which is nobody."""
        person = self.known.get(student)
        return bool(person and person.holds_a_group and not person.listed)

    def missing(self, handed_in: Collection[str]) -> dict[str, str]:
        """The name of everyone else."""
        others = sorted(self.rows.keys() - {*handed_in})
        return {student: self.name(student) for student in others if not self.is_a_group(student)}

    def add(self, wanted: str) -> str:
        """Enter a new student, under an id like `wanted` that can name a folder on any disk."""
        printable = "".join(
            c if c.isprintable() else " " for c in unicodedata.normalize("NFC", wanted)
        )
        student = safe_name(re.sub(r"[/\[\]]|^[. ]", "_", printable[:100]))
        while self.having(f"student:{student.casefold()}"):
            student += "_"
        self.rows[student], self.known[student] = api.Student(id=student), Person()
        self.store.db.add(self.rows[student])
        self.learn(student, set())
        return student

    def learn(self, student: str, ids: set[str], name: tuple[str, str] = ("", "")) -> None:
        row, person = self.rows[student], self.known[student]
        person.ids |= ids
        if any(name):
            row.first_name, row.last_name = (
                part[:128] for part in name
            )  # Formgrader prints a None.
        self.changed.add(student)
        self._reindex(student)

    def groups(self, assignment: str) -> dict[str, str]:
        return {s: p.groups[assignment] for s, p in self.known.items() if assignment in p.groups}

    def set_groups(self, assignment: str, groups: dict[str, str]) -> None:
        for student in self.groups(assignment).keys() | groups.keys():
            self.known[student].groups.pop(assignment, None)
            if student in groups:
                self.known[student].groups[assignment] = groups[student]
            self.changed.add(student)

    def save(self) -> None:
        """In the session's transaction, which the caller commits."""
        texts = {
            s: json.dumps(vars(self.known[s]), default=sorted)
            for s in self.changed & self.rows.keys()
        }
        self.store.put_all(tables.people, "student", texts)
        self.changed = set()

    def _reindex(self, student: str) -> None:
        row, person = self.rows[student], self.known[student]
        person.names |= {name_key(self.name(student))} - {""}
        person.ids |= {f"email:{id_key(row.email)}"} if row.email else set()
        own = [f"student:{student.casefold()}", f"lms_user_id:{id_key(row.lms_user_id or '')}"]
        for identity in [*own, *person.ids, *(f"name:{name}" for name in person.names)]:
            self._index[identity].add(student)
