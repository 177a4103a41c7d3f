"""Group work. One student's row holds the submission, and the other members share its record."""

from collections.abc import Mapping
from dataclasses import replace

from ...grading.gradebook.records import Origin, SubmissionRecord
from ..lms.formats import NAMED
from ..lms.placed import Placed
from .people import People


def group_of(
    holder: str | None, lms: str, named: Origin | Placed | None, groups: Mapping[str, str]
) -> str:
    """The group whose work this is: the one that it is named for, or else the holder's own."""
    own = groups.get(holder or "", "")
    for group in {*groups.values()} if named else ():
        if named and NAMED[lms].is_named_for(group, named):
            return group if own in ("", group) else ""
    return own


def adopt_roster_groups(people: People, assignment: str, lms: str, names: list) -> None:
    """A download that is named for groups shows that the assignment is group work."""
    latest = people.groups("")
    if not people.groups(assignment) and any(group_of(None, lms, named, latest) for named in names):
        people.set_groups(assignment, latest)


def settle_groups(people: People, assignment: str) -> list[str]:
    """Note each submission's group, and give it the longest extension of any member."""
    store, notes = people.store, []
    origins, extensions = store.origins(assignment), store.extensions(assignment)
    for lms in {origin.lms for origin in origins.values()}:
        adopt_roster_groups(people, assignment, lms, [o for o in origins.values() if o.lms == lms])
    groups, changed = people.groups(assignment), {}
    for holder, origin in origins.items() if groups else ():
        if (group := group_of(holder, origin.lms, origin, groups)) != origin.group:
            changed[holder] = replace(origin, group=group)
        if not group and holder in groups:
            notes.append(
                f"Not shared: {holder} is in {groups[holder]}, but the work is named {origin.name}."
            )
        if group and holder not in groups and holder in people.known:
            people.known[holder].holds_a_group = True
            people.changed.add(holder)
        if group and (granted := [extensions[s] for s in extensions if groups.get(s) == group]):
            store.extend(assignment, holder, max(granted))
    store.save_origins(assignment, changed)
    return notes


def with_members(
    records: Mapping[str, SubmissionRecord], people: People, assignment: str
) -> dict[str, SubmissionRecord]:
    """`records`, and one for each member of a group that has exactly one submission."""
    groups, held = people.groups(assignment), dict[str, list[SubmissionRecord]]()
    for holder, record in records.items():
        group = record.origin.group if record.origin else groups.get(holder, "")
        held.setdefault(group, []).append(record)
    shared = {}
    for member, group in groups.items():
        if member in records or not (found := held.get(group)):
            continue
        name, submitters = people.name(member), [record.student for record in found]
        if len(found) == 1:
            shared[member] = replace(found[0], student=member, name=name, holder=submitters[0])
        else:
            obstacle = f"{group} has work from both {' and '.join(submitters)}."
            shared[member] = SubmissionRecord(member, name, obstacle=obstacle)
    holders = {record.holder for record in shared.values() if people.is_a_group(record.holder)}
    return dict(sorted(({s: r for s, r in records.items() if s not in holders} | shared).items()))
