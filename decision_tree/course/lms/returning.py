"""The class's feedback as one zip, named so that the LMS can give each page to its student."""

import zipfile
from collections.abc import Mapping
from pathlib import Path

from ...grading.assignment import Assignment
from ...grading.gradebook.records import SubmissionRecord


def zip_feedback(
    assignment: Assignment, records: Mapping[str, SubmissionRecord], path: Path
) -> None:
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for student, record in records.items():
            label = (record.origin and record.origin.label) or f"{student}/"
            for notebook in [] if record.problem else record.results:
                page = assignment.submission(student).feedback / f"{notebook}.html"
                if page.exists():  # It does not, if the submission's folder has been deleted.
                    archive.write(page, f"{label}{notebook}-feedback.html")
