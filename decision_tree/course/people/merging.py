"""Make one student of two, with every file, attempt, mark and comment."""

import contextlib
from pathlib import Path
from typing import Any

from nbgrader import api
from nbgrader.utils import rmtree
from sqlalchemy import select

from ...grading.assignment import Assignment
from ...grading.gradebook import tables
from ...grading.gradebook.store import Store
from ..attempts.history import History
from .people import People

OWN_TABLES = (tables.results, tables.origins, tables.set_aside, tables.extensions, tables.marking)
ENTERED = {"grades": ("manual_score", "extra_credit"), "comments": ("manual_comment",)}


def can_merge_unasked(store: Store, one: str, other: str) -> bool:
    """Whether no assignment has work from both, so that no mark has to give way."""
    query = select(api.SubmittedAssignment.assignment_id)
    first, second = ({*store.db.scalars(query.filter_by(student_id=s))} for s in (one, other))
    return not first & second


def merge(people: People, old: str, new: str) -> list[str]:
    """`old` becomes part of `new`. If anything fails, the folders move back."""
    store, notes = people.store, [f"Merged {old} into {new}."]
    with contextlib.ExitStack() as undo:
        for assignment in store.assignments():
            notes += _merge_work(store, assignment, old, new, undo)
        gone, row = people.known.pop(old), people.rows.pop(old)
        kept = people.known[new]
        kept.names, kept.groups = kept.names | gone.names, gone.groups | kept.groups
        kept.listed |= gone.listed
        for column in ("first_name", "last_name", "email", "lms_user_id"):
            if not getattr(people.rows[new], column):
                setattr(people.rows[new], column, getattr(row, column))
        people.learn(new, gone.ids | {f"student:{old.casefold()}"})
        store.db.execute(tables.people.delete().filter_by(student=old))
        store.db.query(api.Student).filter_by(id=old).delete()
        people.save()
        store.db.commit()
        undo.pop_all()
    for assignment in store.assignments():
        gone_from = assignment.submission(old)
        for step in ("submitted", "originals", "autograded", "feedback"):
            for folder in (getattr(gone_from, step), getattr(gone_from, step).parent):
                with contextlib.suppress(OSError):  # Only an empty one goes.
                    folder.rmdir()
    return notes


def _merge_work(
    store: Store, assignment: Assignment, old: str, new: str, undo: contextlib.ExitStack
) -> list[str]:
    def move(source: Path, target: Path) -> None:
        if source.exists() and not target.exists():
            target.parent.mkdir(parents=True, exist_ok=True)
            undo.callback(source.rename(target).rename, source)

    def submission(student: str) -> api.SubmittedAssignment | None:
        query = select(api.SubmittedAssignment).filter_by(student_id=student).join(api.Assignment)
        return store.db.scalar(query.where(api.Assignment.name == assignment.name))

    source, target = assignment.submission(old), assignment.submission(new)
    both = source.submitted.exists() and target.submitted.exists()
    history = History(store, assignment)
    if both:
        for student in (old, new):
            history.keep_what_is_there(student)
    for folder in [*source.originals.iterdir()] if source.originals.exists() else []:
        move(folder, target.originals / folder.name)
    history.hand_over(old, new)
    move(source.submitted, target.originals / f"merged-{old}" if both else target.submitted)
    for step in ("autograded", "feedback"):
        move(getattr(source, step), getattr(target, step))
        if getattr(source, step).exists():
            rmtree(str(getattr(source, step)))  # Grading makes these again.
    notes, theirs, ours = [], submission(old), submission(new)
    if theirs and ours:
        notes = _merge_marks(store, theirs, ours)
    elif theirs:
        store.db.query(api.SubmittedAssignment).filter_by(id=theirs.id).update({"student_id": new})
    for table in OWN_TABLES:
        key = {"assignment": assignment.name}
        taken = store.rows(table, student=new, **key)
        change = table.delete() if taken else table.update().values(student=new)
        store.db.execute(change.filter_by(student=old, **key))
    if both:
        history = History(store, assignment, only=new)
        number = history.place(new)
        history.save()
        notes.append(
            f"Both had handed in {assignment.name}. Attempt {number} counts: "
            "see `decision-tree attempts`, then grade again."
        )
    return notes


def _merge_marks(
    store: Store, theirs: api.SubmittedAssignment, ours: api.SubmittedAssignment
) -> list[str]:
    """Marking comes across where there is none. Either way a marker must accept what then stands."""
    notes, notebooks = [], {notebook.name: notebook for notebook in ours.notebooks}
    for notebook in theirs.notebooks:
        for kind, columns in ENTERED.items():
            rows = {row.name: row for row in getattr(notebooks[notebook.name], kind)}
            for row in getattr(notebook, kind):
                for given, kept in _carry(row, rows[row.name], columns) if row.name in rows else ():
                    other = f"{theirs.student_id} had {given!r}"
                    notes.append(f"{ours.name}, {row.name}: kept {kept!r}. {other}.")
                store.db.delete(row)
        store.db.delete(notebook)
    ours.extension = ours.extension or theirs.extension
    store.db.delete(theirs)
    store.db.flush()
    return notes


def _carry(source: Any, target: Any, columns: tuple[str, ...]) -> list[tuple[object, object]]:
    """Copy what `target` lacks. Returns the pairs of values that clash."""
    pairs = {column: (getattr(source, column), getattr(target, column)) for column in columns}
    differing = {column: pair for column, pair in pairs.items() if pair[0] not in (None, pair[1])}
    for column, (given, kept) in differing.items():
        setattr(target, column, given if kept is None else kept)
        target.needs_manual_grade = True
    return [(given, kept) for given, kept in differing.values() if kept is not None]
