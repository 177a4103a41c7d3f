"""The second command of the week: marks into a sheet, and feedback into a zip."""

import re
from collections.abc import Iterator
from pathlib import Path

from ..grading.assignment import Assignment
from ..grading.errors import CannotGrade
from ..grading.gradebook.marks import Marks
from .batch import update_feedback
from .export import export_exercises, export_term, refuse_course_file
from .folder import Course
from .lms.base import ClassSheet
from .lms.formats import is_sheet, read_sheet
from .lms.returning import zip_feedback
from .lms.table import Column, Row
from .people.filling import Options, fill
from .people.groups import settle_groups, with_members
from .people.matching import Matched, match
from .people.people import People
from .people.roster import enter
from .report import write_report
from .summary import late_notes, status

WORKBOOKS = (".xlsx", ".xls", ".ods")


def hand_back(
    course: Course, name: str | None, to: Path, into: Path | None, options: Options
) -> list[str]:
    """Write the sheet, the feedback and the report, of one assignment or of all that are graded.

    Returns what the instructor should know.
    """
    sheet = read_sheet(into) if into else None
    _refuse_to_lose_a_file(course, to, into)
    with course.store() as store:
        people, notes = People(store), [*store.notes]
        built = {assignment.name: assignment for assignment in store.assignments()}
        chosen = [built[n] for n in course.assignments(name) if n in built and built[n].masters]
        parts = [
            Part(people, assignment, options)
            for assignment in chosen
            if assignment.students() or name
        ]
        if not (parts := [part for part in parts if part.records]):
            raise CannotGrade(
                f"Nothing is graded yet. Run `decision-tree grade {name or 'ASSIGNMENT'}`."
            )
        if sheet:
            parts = _with_columns(parts, sheet, notes, every=name is None)
            for part in parts:
                part.fill(sheet)
            people.save()
            store.db.commit()  # First, since a mark that we wrote and forgot would count as typed.
            sheet.table.sheet.write(to)
        elif name:
            missing = people.missing(parts[0].records) if options.zero_missing else {}
            export_exercises(to, parts[0].assignment, parts[0].records, parts[0].totals, missing)
        else:
            totals = {part.assignment.name: part.totals for part in parts}
            assignments, everyone = [part.assignment for part in parts], people.missing({})
            export_term(to, assignments, totals, everyone, options.zero_missing)
        for part in parts:
            title = part.assignment.name
            feedback = to.with_name(f"{to.stem if name else f'{to.stem}-{title}'}-feedback.zip")
            notes += [note if name else f"{title}: {note}" for note in part.finish(feedback)]
            column = f" (column {part.column.title})" if part.column else ""
            notes.append(f"Wrote {to}{column} and {feedback}")
    return notes


def _refuse_to_lose_a_file(course: Course, to: Path, into: Path | None) -> None:
    if into and to.resolve() == into.resolve():
        raise CannotGrade(
            "--to must not be the sheet itself, which is your record of the old marks."
        )
    refuse_course_file(course.layout, to)
    if to.suffix.lower() in WORKBOOKS:
        raise CannotGrade(f"--to is written as CSV. Name it {to.with_suffix('.csv')}.")
    if to.is_file() and re.search(rb"answer\W+out_of\W+points", to.read_bytes()[:1000]):
        raise CannotGrade(f"{to} is a marker's file, and may hold marks. Choose another name.")
    is_ours = to.with_name(f"{to.stem}-feedback.zip").exists()
    if not into and to.exists() and not is_ours and is_sheet(to):
        raise CannotGrade(f"{to} is an LMS's sheet, and would be lost. Give it with --into.")


def _with_columns(
    parts: list["Part"], sheet: ClassSheet, notes: list[str], every: bool
) -> list["Part"]:
    """Those of `parts` that have a column to themselves, and rows. Nothing is changed yet."""
    for part in parts:
        try:
            column = sheet.lms.column(
                sheet.table, sheet.rows, part.assignment.name, part.options.column
            )
            part.matched = match(sheet, part.people, part.records, by_number_only=every)
            part.column = column
        except CannotGrade as error:
            if not every:
                raise
            notes.append(f"Left out {part.assignment.name}. {error}")
    numbers = [part.column.number for part in parts if part.column]
    kept = [part for part in parts if part.column and numbers.count(part.column.number) == 1]
    notes += [
        f"Left out {p.assignment.name}, whose column may be another's."
        for p in parts
        if p.column and p not in kept
    ]
    if not kept:
        raise CannotGrade(" ".join(["No column can be filled.", *notes]))
    return kept


class Part:
    """One assignment's part of an export."""

    def __init__(self, people: People, assignment: Assignment, options: Options) -> None:
        self.people, self.assignment, self.options = people, assignment, options
        self.column: Column | None = None
        self.matched, self.notes = Matched(), list[str]()
        self._read()

    def _read(self) -> None:
        self.own = Marks(self.people.store, self.assignment).current()
        self.records = with_members(self.own, self.people, self.assignment.name)
        tests, auto_only = self.assignment.tests, self.options.auto_only
        self.totals = {
            s: r.autograded(tests) if auto_only else r.total for s, r in self.records.items()
        }

    def fill(self, sheet: ClassSheet) -> None:
        column, points, name = self.column, self.assignment.points, self.assignment.name
        assert column
        rows = [row for row in sheet.rows if "email" in row.ids]
        if rows and not sheet.lms.has_stable_ids:
            self._learn_from(sheet, rows)
        if column.maximum is None:
            self.notes.append(f"The sheet gives no maximum, so the marks are out of {points:g}.")
        scale = (column.maximum or points) / (points or 1)
        scaled = {student: total and total * scale for student, total in self.totals.items()}
        self.notes += self.matched.notes
        self.notes += fill(
            self.people.store, name, sheet, column, self.matched, scaled, self.options
        )
        if sheet.lms.name == "Canvas" and any(record.penalty for record in self.records.values()):
            self.notes.append(
                "These marks include our late penalties. Canvas must not apply its own too."
            )

    def _learn_from(self, sheet: ClassSheet, rows: list[Row]) -> None:
        """Only its worksheet says who Moodle's participants are, and who is in which group."""
        students, notes = enter(self.people, sheet, rows)
        if groups := {students[row]: row.group for row in students if row.group}:
            self.people.set_groups(self.assignment.name, groups)
            notes += settle_groups(self.people, self.assignment.name)
        self.notes += notes
        self._read()
        self.matched = match(sheet, self.people, self.records)

    def finish(self, feedback: Path) -> Iterator[str]:
        """Write the feedback and the report."""
        assignment, records = self.assignment, self.records.values()
        rows: dict[str, list[Row]] = {}
        for row, student in self.matched.students.items():
            rows.setdefault(student, []).append(row)
        update_feedback(assignment, self.own)
        zip_feedback(assignment, self.records, rows if self.column else None, feedback)
        write_report(assignment, self.records, self.people)
        yield from self.notes
        yield from (f"Late penalty: {r.student}. {r.lateness}" for r in records if r.penalty)
        yield from late_notes(records, assignment.settings.time_zone)
        blank = [record for record in records if self.totals[record.student] is None]
        yield from (f"Left blank: {record.student}, {status(record)}" for record in blank)
        if any(not record.problem for record in blank):
            yield f"Mark the rest with `decision-tree mark {assignment.name}`, or export with --auto-only."
        if self.options.auto_only:
            yield "These are the autograded points alone, on the scale of the whole assignment."
