"""The first command of the week: from a download to marks, feedback and a report."""

from pathlib import Path

from ..grading.errors import CannotGrade
from .attempts.importing import import_download
from .batch import Summary, grade_class
from .build import Say, ready_to_grade
from .class_commands import shown
from .folder import Course
from .people.groups import with_members
from .people.people import People
from .report import write_report
from .shared_ids import shared_ids
from .similar.writing import write_similar
from .summary import describe, late_notes


def grade_download(course: Course, name: str, download: Path | None, say: Say) -> Summary:
    with course.locked(), ready_to_grade(course, name, say) as marks:
        assignment = marks.assignment
        if download:
            imported = import_download(course, marks, download)
            say([str(imported), *imported.notes])
        say(
            f"Not looked at: {shown(path)} is not submitted/<student>/<assignment>/."
            for path in course.misplaced()
        )
        if not assignment.students():
            raise CannotGrade(
                f"There is nothing to grade. Give the download: `decision-tree grade {name} DOWNLOAD.zip`."
            )
        summary = grade_class(marks, course.layout.student_id)
        people = People(marks.store)
        everyone = with_members(summary.records, people, name)
        pairs = write_similar(assignment, summary.records, people.groups(name))
        report = write_report(assignment, everyone, people)
        shared = shared_ids(summary.records, people.groups(name))
    say([*summary.notes, *late_notes(summary.records.values(), assignment.settings.time_zone)])
    say(
        f"{student}: Earlier work is in {shown(kept)}."
        for student, record in summary.records.items()
        if record.problem and (kept := assignment.submission(student).originals).exists()
    )
    say([f"Pairs with similar work, which the report shows: {pairs}."] * bool(pairs))
    say([*describe(name, summary, shared), f"Report, with links to the feedback: {shown(report)}"])
    return summary
