"""Grade what has changed, on every core, with this process as the gradebook's one writer."""

from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, as_completed
from dataclasses import dataclass, field

from tqdm import tqdm

from ..grading.assignment import Assignment
from ..grading.feedback.page import stamp
from ..grading.gradebook.marks import Marks
from ..grading.gradebook.records import SubmissionRecord
from ..grading.notebook.verdicts import Result
from ..grading.pipeline import Graded
from .build import ready_to_grade
from .folder import Course
from .workers import grade_student, start_workers, worker_count, write_feedback

KILLED = "The grader's own process was killed twice while grading it, perhaps for want of memory."


@dataclass
class Summary:
    records: dict[str, SubmissionRecord]
    regraded: list[str]  # The students whose work was run this time.
    notes: list[str] = field(default_factory=list)


def grade(course: Course, assignment: str) -> Summary:
    with ready_to_grade(course, assignment) as marks:
        return grade_class(marks, course.layout.student_id)


def grade_class(marks: Marks, chosen: str) -> Summary:
    """`chosen` is a pattern for the students' ids."""
    assignment, notes = marks.assignment, list[str]()
    students = marks.to_grade(assignment.students(chosen))
    if students:
        assignment.launcher()  # Proves the confinement, and is warmed up once for every worker.
    graded = _grade_all(assignment, students, notes)
    for student, results in tqdm(
        graded, f"Grading {assignment.name}", len(students), False, disable=None
    ):
        marks.record(student, results)
    records = marks.current()
    update_feedback(assignment, records)
    return Summary(records, students, notes)


def _grade_all(
    assignment: Assignment, students: list[str], notes: list[str]
) -> Iterator[tuple[str, dict[str, Result]]]:
    """If a worker is killed, those that may have been in hand are graded again, each alone."""
    waiting, count, suspects = (
        dict.fromkeys(students),
        worker_count(assignment.settings),
        list[str](),
    )
    while waiting:
        alone = suspects.pop(0) if suspects else None
        workers = start_workers(
            assignment.settings, 1 if alone else min(count, len(waiting)), assignment
        )
        try:
            running = {workers.submit(grade_student, s): s for s in ([alone] if alone else waiting)}
            for future in as_completed(running):
                results, student = future.result(), running.pop(future)
                del waiting[student]
                yield student, results
        except BrokenExecutor:
            if alone:
                del waiting[alone]
                assignment.submission(alone).clear()
                yield alone, Graded.failed(assignment, KILLED).results
            else:
                suspects = [*waiting][:count]
                notes[:] = ["A grading process was killed, so the work in hand was graded again."]
        finally:
            workers.shutdown(cancel_futures=True)


def update_feedback(assignment: Assignment, records: dict[str, SubmissionRecord]) -> None:
    def is_stale(record: SubmissionRecord) -> bool:
        submission, first_line = assignment.submission(record.student), stamp(record).encode()
        for name in record.results if submission.autograded.exists() else ():
            if not (path := submission.feedback / f"{name}.html").exists():
                return True
            with path.open("rb") as page:
                if page.readline() != first_line:
                    return True
        return False

    if stale := [record for record in records.values() if not record.problem and is_stale(record)]:
        with start_workers(
            assignment.settings, worker_count(assignment.settings), assignment
        ) as workers:
            list(workers.map(write_feedback, stale, chunksize=8))
