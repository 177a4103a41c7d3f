"""Whether a stored mark is for what is in submitted/ now."""

from ..grading.autograde import open_pipeline
from ..grading.errors import NotGraded
from ..grading.gradebook import Store, SubmissionRecord
from ..grading.intake.folders import read_folder
from ..grading.pipeline import Pipeline
from .folder import Course
from .workers import Submission


def is_current(pipeline: Pipeline, submission: Submission, record: SubmissionRecord | None) -> bool:
    if not record or record.problem:
        return False
    try:
        fingerprint = pipeline.fingerprint(read_folder(submission.submitted, pipeline.settings))
    except (NotGraded, OSError):
        return False
    return all(
        result.fingerprint == fingerprint and (submission.autograded / f"{name}.ipynb").exists()
        for name, result in record.results.items()
    )


def checked_records(course: Course, store: Store, assignment: str) -> dict[str, SubmissionRecord]:
    """Everyone who handed something in. Work that has changed since grading shows as not graded."""
    records = store.records(assignment)
    if submissions := Submission.all(course, assignment):
        pipeline = open_pipeline(course.layout, store, assignment)
    for submission in submissions:
        record = records.setdefault(submission.student, SubmissionRecord(submission.student))
        if not (record.results and record.problem):
            record.outdated = not is_current(pipeline, submission, record)
    return records
