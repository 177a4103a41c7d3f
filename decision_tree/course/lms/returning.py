"""The class's feedback as one zip, named so that the LMS can give each page to its student."""

import zipfile
from collections.abc import Mapping
from pathlib import Path

from ...grading.assignment import Assignment
from ...grading.gradebook.records import SubmissionRecord
from .base import feedback_under
from .formats import NAMED
from .table import Row


def zip_feedback(
    assignment: Assignment,
    records: Mapping[str, SubmissionRecord],
    rows: Mapping[str, list[Row]] | None,
    path: Path,
) -> None:
    """`rows` has each student's in the LMS's sheet, if there was one.

    Whatever the LMS cannot be trusted to deliver goes in a folder named for the student.
    """
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        written = set[str]()
        for student, record in records.items():
            folder = assignment.submission(record.holder or student).feedback
            paths = {name: folder / f"{name}.html" for name in record.results if not record.problem}
            # There is none if the submission's folder has been deleted.
            pages = {name: path.read_text("utf-8") for name, path in paths.items() if path.exists()}
            files = {}
            if pages and (origin := record.origin):
                lms = NAMED[origin.lms]
                own = [None] if rows is None or lms.has_stable_ids else rows.get(student, [])
                files = {
                    name: data
                    for row in own
                    for name, data in lms.feedback_files(origin, row, pages).items()
                }
            if not files.keys() - written:
                files = feedback_under(f"{student}/", pages)
            for name in files.keys() - written:
                archive.writestr(name, files[name])
            written |= files.keys()
