"""What staff do for one student: see or choose an attempt, give an extension, join two ids."""

from collections.abc import Iterator
from datetime import datetime, timedelta

from nbgrader.utils import parse_utc

from ..grading.errors import CannotGrade
from ..grading.gradebook.backup import back_up
from ..grading.gradebook.lateness import with_zone
from ..grading.gradebook.marks import Marks
from ..grading.gradebook.store import Store
from .attempts.attempt import counting
from .attempts.history import History
from .people import merging
from .people.groups import settle_groups, with_members
from .people.people import People


def attempts(store: Store, name: str, who: str, choose: int | None) -> Iterator[str]:
    people, assignment = People(store), store.assignment(name)
    student = _holder(people, name, who, assignment.students())
    history = History(store, assignment, only=student)
    history.keep_what_is_there(student)
    if not (entries := history.attempts[student]):
        raise CannotGrade(f"{student} has handed in nothing for {name}.")
    if choose is not None:
        history.choose(student, choose)
        history.place(student)
    history.save()
    store.db.commit()
    for number, attempt in enumerate(history.numbered(student), 1):
        star = "*" if attempt is counting(entries) else " "
        when = attempt.origin.time or (f"{attempt.utc} UTC" if attempt.utc else "at no known time")
        folder = history.folder(student, attempt).relative_to(assignment.course)
        yield (
            f"{star} {number}. Handed in {when}{', late' * attempt.origin.late}. "
            f"From {attempt.source}, on {attempt.seen[:10]}: {folder}"
        )
    advice = (
        f"Run `decision-tree grade {name}`" if choose else "Choose another with --choose NUMBER"
    )
    yield f"* counts. {advice}."


def extend(
    store: Store, name: str, who: str, days: float | None, until: str | None
) -> Iterator[str]:
    people, assignment = People(store), store.assignment(name)
    student = people.find(who)
    due = store.gradebook.find_assignment(name).duedate if assignment.masters else None
    if not due:
        raise CannotGrade(
            f"{name} has no due date. Set one in Formgrader, or with `nbgrader db assignment add`."
        )
    by = _moment(until, assignment.settings.time_zone) - due if until else timedelta(days or 0)
    if by < timedelta(0):
        raise CannotGrade(f"That is before the due date, {due} UTC.")
    store.extend(name, student, by)
    yield from settle_groups(people, name)
    people.save()
    Marks(store, assignment).current()
    yield f"{name} is due from {student} at {due + by:%Y-%m-%d %H:%M} UTC."
    yield "Their feedback follows at the next export."


def _moment(text: str, zone: str) -> datetime:
    """In UTC. Only year-month-day is taken, as 01/02 is February in one country and January in another."""
    try:
        moment = datetime.fromisoformat(text.strip())
    except ValueError:
        raise CannotGrade(f"{text!r} is not a time like 2027-03-14 23:59.") from None
    if not (zone or moment.tzinfo):
        raise CannotGrade("Set Grading.time_zone, or add an offset, as in 2027-03-14 23:59+01:00.")
    moment = moment.replace(hour=23, minute=59, second=59) if len(text.strip()) <= 10 else moment
    return parse_utc(moment if moment.tzinfo else with_zone(str(moment), zone))


def merge(store: Store, old: str, new: str) -> Iterator[str]:
    people = People(store)
    old, new = people.find(old), people.find(new)
    if old == new:
        raise CannotGrade(f"Those are both {new} already.")
    backup = back_up(store.gradebook, store.coursedir.root)
    yield from merging.merge(people, old, new)
    yield f"The old gradebook is {backup}."


def _holder(people: People, name: str, who: str, submitters: list[str]) -> str:
    """The student under whose id `who`'s work is kept, which in group work may be another."""
    if who in submitters:
        return who
    student = people.find(who)
    record = with_members(people.store.records(name), people, name).get(student)
    return (record and record.holder) or student
