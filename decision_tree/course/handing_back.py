"""The second command of the week: marks into a sheet, and feedback into a zip."""

from pathlib import Path

from ..grading.errors import CannotGrade
from ..grading.gradebook.marks import Marks
from .batch import update_feedback
from .export import export_exercises, refuse_course_file
from .folder import Course
from .lms.filling import fill
from .lms.formats import is_sheet, read_layout
from .lms.returning import zip_feedback
from .report import write_report
from .summary import late_notes, status

WORKBOOKS = (".xlsx", ".xls", ".ods")


def hand_back(
    course: Course,
    name: str,
    to: Path,
    into: Path | None = None,
    column: str | None = None,
    auto_only: bool = False,
) -> list[str]:
    """Write the sheet, the feedback zip and the report. Returns what the instructor should know."""
    layout = read_layout(into, name, column) if into else None
    feedback = to.with_name(f"{to.stem}-feedback.zip")
    if into and to.resolve() == into.resolve():
        raise CannotGrade(
            "--to must not be the sheet itself, which is your record of the old marks."
        )
    refuse_course_file(course.layout, to)
    if to.suffix.lower() in WORKBOOKS:
        raise CannotGrade(f"--to is written as CSV. Name it {to.with_suffix('.csv')}.")
    if not into and to.exists() and not feedback.exists() and is_sheet(to, name):
        raise CannotGrade(f"{to} is an LMS's sheet, and would be lost. Give it with --into.")
    with course.store() as store:
        assignment, notes = store.assignment(name), [*store.notes]
        records = Marks(store, assignment).current() if assignment.masters else {}
    if not records:
        raise CannotGrade(f"Nothing is graded yet. Run `decision-tree grade {name}`.")
    totals = {
        student: record.autograded(assignment.tests) if auto_only else record.total
        for student, record in records.items()
    }
    if layout:
        notes += fill(layout, records, totals, assignment.points)
        layout.sheet.write(to)
    else:
        export_exercises(to, assignment, records, totals)
    notes += [f"Late penalty: {s.student}. {s.lateness}" for s in records.values() if s.penalty]
    notes += late_notes(records.values(), assignment.settings.time_zone)
    blank = [record for student, record in records.items() if totals[student] is None]
    notes += [f"Left blank: {record.student}, {status(record)}" for record in blank]
    if any(not record.problem for record in blank):
        notes.append(
            "Mark the written answers in Formgrader, or export the autograded points alone with --auto-only."
        )
    if auto_only:
        notes.append("These are the autograded points alone, on the scale of the whole assignment.")
    update_feedback(assignment, records)
    zip_feedback(assignment, records, feedback)
    write_report(assignment, records)
    return [*notes, f"Wrote {to}{f' (column {layout.title})' if layout else ''} and {feedback}"]
