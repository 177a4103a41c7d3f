"""Sort a download's files by student, and enter those who are new."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from functools import cached_property

from ...grading.gradebook.records import Origin
from ..lms.base import Lms
from ..lms.placed import Placed, name_key
from ..lms.plain import PLAIN
from ..lms.table import split_name
from .groups import adopt_roster_groups, group_of
from .owners import owners_of_file
from .people import People


class Senders:
    def __init__(
        self,
        people: People,
        lms: Lms,
        assignment: str,
        origins: Mapping[str, Origin],
        notes: list[str],
    ) -> None:
        """`origins` are those of the work that is here already. Doubts are added to `notes`."""
        self.people, self.lms, self.assignment = people, lms, assignment
        self.origins, self.notes = origins, notes
        self.by_key = {
            origin.key: student
            for student, origin in origins.items()
            if origin.lms == lms.name != PLAIN.name and student in people.rows
        }
        self.keyed = {*self.by_key.values()}

    def sort(self, placed: list[Placed]) -> dict[str, list[Placed]]:
        """A group's work goes to the student who holds it already."""
        files, found = defaultdict[str, list[Placed]](list), defaultdict[str, list[Placed]](list)
        for item in placed:
            files[item.key].append(item)
        senders = [items[0] for items in files.values()]
        adopt_roster_groups(self.people, self.assignment, self.lms.name, senders)
        groups = self.people.groups(self.assignment)
        holders = {o.group: student for student, o in self.origins.items() if o.group}
        namesakes = Counter(name_key(item.name) for item in senders)
        for item in senders:
            owners = self._owners(item, namesakes[name_key(item.name)] == 1)
            if len(owners) > 1:
                some = " or ".join(sorted(owners))
                if self.lms is PLAIN:
                    self.notes.append(f"Could not place {item.path}, which may be from {some}.")
                    continue
                self.notes.append(f"{item.key} is here as {some}. See `decision-tree merge`.")
            free = [student for student in sorted(owners) if student not in found]
            student = min(free, key=lambda student: student not in self.origins, default=None)
            group = group_of(student or min(owners, default=None), self.lms.name, item, groups)
            holder = holders.get(group) or self._enter(student, item, group)
            if group:
                holders[group] = holder
            found[holder] += files[item.key]
        return found

    def _owners(self, item: Placed, is_only_one_so_named: bool) -> set[str]:
        if item.key in self.by_key:
            return {self.by_key[item.key]}
        owners = owners_of_file(self.people, self.lms, item, is_only_one_so_named)
        if self.lms.has_stable_ids:
            return owners
        if len(self.people.named(item.name)) > 1 and item.key in self._used_elsewhere:
            return set()  # It may have been a namesake's number. The worksheet will tell.
        return owners - self.keyed  # Nobody has two numbers in one assignment.

    @cached_property
    def _used_elsewhere(self) -> set[str]:
        store = self.people.store
        others = store.built_assignments() - {self.assignment}
        return {origin.key for other in others for origin in store.origins(other).values()}

    def _enter(self, student: str | None, item: Placed, group: str) -> str:
        lms, people = self.lms, self.people
        student = student or people.add(lms.student_id(item.key, item.name))
        person, row = people.known[student], people.rows[student]
        is_own_name = lms.has_full_names and not (group and lms.is_named_for(group, item))
        if is_own_name and item.name:
            person.names.add(name_key(item.name))
        # A download may be older than what we know, so it changes no name that a sheet gave.
        takes_name = (is_own_name and not person.listed) or not people.name(student)
        name = split_name(item.name) if takes_name else ("", "")
        people.learn(student, {lms.identity(item.key, item.name)}, name)
        if lms.has_stable_ids and lms is not PLAIN:
            row.lms_user_id = row.lms_user_id or item.key
        return student
