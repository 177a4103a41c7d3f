"""Grade what has changed, on every core, with this process as the gradebook's one writer."""

from collections.abc import Iterator
from concurrent.futures import Executor, as_completed
from contextlib import contextmanager
from dataclasses import dataclass

from tqdm import tqdm

from ..grading.autograde import open_pipeline
from ..grading.feedback import stamp
from ..grading.files import write_whole
from ..grading.gradebook import Store, SubmissionRecord
from ..grading.gradebook.lateness import assign_late_penalties
from ..grading.notebook.master import Master
from ..grading.sandbox.self_test import require_confinement
from .build import build_if_changed
from .folder import Course
from .freshness import checked_records, is_current
from .workers import Submission, grade_submission, start_workers, write_feedback


@dataclass
class Summary:
    records: dict[str, SubmissionRecord]
    regraded: list[str]  # The students whose work was run this time.


def grade(course: Course, assignment: str) -> Summary:
    build_if_changed(course, assignment)
    with _batch(course, assignment) as batch:
        regraded = batch.grade_what_changed()
        assign_late_penalties(batch.store, course.config, assignment)
        return Summary(batch.update_feedback(batch.store.records(assignment)), regraded)


def current_records(
    course: Course, assignment: str
) -> tuple[list[Master], dict[str, SubmissionRecord]]:
    """Without grading: bring the feedback up to date, and withhold marks that are out of date."""
    with _batch(course, assignment) as batch:
        assign_late_penalties(batch.store, course.config, assignment)
        records = checked_records(course, batch.store, assignment)
        return list(batch.pipeline.masters.values()), batch.update_feedback(records)


@contextmanager
def _batch(course: Course, assignment: str) -> Iterator["Batch"]:
    with course.store() as store:
        batch = Batch(course, assignment, store)
        try:
            yield batch
        finally:
            batch.workers.shutdown(cancel_futures=True)


class Batch:
    def __init__(self, course: Course, assignment: str, store: Store) -> None:
        self.course, self.assignment, self.store = course, assignment, store
        self.pipeline = open_pipeline(course.layout, store, assignment)
        self.workers: Executor = start_workers(self.pipeline)
        self.submissions = Submission.all(course, assignment)

    def grade_what_changed(self) -> list[str]:
        require_confinement(self.pipeline.settings)
        self._write_timestamps()
        records = self.store.records(self.assignment)
        changed = [
            s for s in self.submissions if not is_current(self.pipeline, s, records.get(s.student))
        ]
        running = {self.workers.submit(grade_submission, s): s.student for s in changed}
        progress = tqdm(
            as_completed(running),
            f"Grading {self.assignment}",
            len(running),
            leave=False,
            disable=None,
        )
        for future in progress:
            results, timestamp = future.result()
            self.store.record(self.assignment, running.pop(future), results, timestamp=timestamp)
        return [submission.student for submission in changed]

    def update_feedback(self, records: dict[str, SubmissionRecord]) -> dict[str, SubmissionRecord]:
        stale = [
            s
            for s in self.submissions
            if s.student in records and self._needs_page(s, records[s.student])
        ]
        list(
            self.workers.map(
                write_feedback, stale, [records[s.student] for s in stale], chunksize=8
            )
        )
        return records

    def _needs_page(self, submission: Submission, record: SubmissionRecord) -> bool:
        if record.problem or not submission.autograded.exists():
            return False
        first_line = stamp(record).encode()
        for name in record.results:
            if not (path := submission.feedback / f"{name}.html").exists():
                return True
            with path.open("rb") as page:
                if page.readline() != first_line:
                    return True
        return False

    def _write_timestamps(self) -> None:
        """From the LMS's times. It is done at each run, as the time zone may have been set since."""
        origins = self.store.origins(self.assignment)
        for submission in self.submissions:
            if (origin := origins.get(submission.student)) and origin.time:
                path = submission.submitted / "timestamp.txt"
                timestamp = origin.timestamp(self.pipeline.settings.time_zone).encode()
                if not path.exists() or path.read_bytes() != timestamp:
                    write_whole(path, timestamp)
