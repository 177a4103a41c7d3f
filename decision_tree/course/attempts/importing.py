"""From a download to each student's history, and to submitted/."""

from dataclasses import dataclass, field
from pathlib import Path

from ...grading.errors import CannotGrade
from ...grading.files import Files
from ...grading.gradebook.marks import Marks
from ..folder import Course
from ..lms.formats import place
from ..people.groups import settle_groups
from ..people.people import People
from ..people.senders import Senders
from .attempt import Attempt, counting
from .downloads import open_download
from .history import History
from .reading import AttemptReader
from .wrong_download import refuse_the_wrong_download


@dataclass
class Imported:
    lms: str
    notes: list[str]
    students: list[str] = field(default_factory=list)
    changed: int = 0

    def __str__(self) -> str:
        count, some = len(self.students), ", ".join(self.students[:5])
        who = f"{count} student{'s' * (count != 1)} ({some}{', ...' * (count > 5)})"
        return f"Took in a {self.lms} download: {who}, {self.changed} new or changed."


def import_download(course: Course, marks: Marks, path: Path) -> Imported:
    store, assignment, name = marks.store, marks.assignment, marks.assignment.name
    if path.resolve().is_relative_to(course.root / course.layout.submitted_directory):
        raise CannotGrade(f"{path} is taken in already. Run `decision-tree grade {name}`.")
    people, history = People(store), History(store, assignment)
    others = [other for other in course.assignments() if other != name]
    with open_download(path, assignment.settings) as download:
        lms, placed = place([*download.files], name, download.peek, others, people.rows)
        refuse_the_wrong_download(download, lms, placed, assignment)
        report = Imported(lms.name, [f"Refused: {why}" for why in download.refused])
        for unplaced in sorted(download.files.keys() - {item.path for item in placed}):
            if not unplaced.endswith(lms.own_files):
                report.notes.append(f"Could not place {unplaced}.")
        senders = Senders(people, lms, name, history.origins, report.notes)
        reader = AttemptReader(download, lms, history, report.notes)
        for student, items in senders.sort(placed).items():
            _record(history, student, reader.attempts(student, items), report)
    history.save()
    report.notes += settle_groups(people, name)
    people.save()
    store.db.commit()
    return report


def _record(
    history: History, student: str, found: list[tuple[Attempt, Files]], report: Imported
) -> None:
    attempts = history.attempts[student]
    if not all(history.has(student, attempt) for attempt, _ in found):
        history.keep_what_is_there(student)
    before = counting(attempts) if attempts else None
    for attempt, files in found:
        history.add(student, attempt, files)
    history.place(student)

    after, newest = counting(attempts), counting([attempt for attempt, _ in found])
    report.students.append(student)
    report.changed += after is not before
    notes = history.origins[student].refusals[len(after.origin.refusals) :]
    if newest.identity != after.identity and not notes:
        is_chosen = any(attempt.chosen for attempt in attempts)
        kept = "attempt that staff chose" if is_chosen else "later attempt that was already here"
        notes.append(f"Kept the {kept}.")
    elif before and after is not before and not before.is_known_to_precede(after):
        notes.append(f"Nothing tells the order, so this is taken as newer than {before.source}.")
    report.notes += [f"{student}: {note}" for note in notes]
