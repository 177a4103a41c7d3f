"""Worker processes, and what those of a batch do. These write files, and never the gradebook."""

import multiprocessing
import multiprocessing.util
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from typing import Any

from ..grading.assignment import EXCHANGE_FILES
from ..grading.feedback.page import render_page
from ..grading.files import write_whole
from ..grading.gradebook.records import SubmissionRecord
from ..grading.notebook.verdicts import Result
from ..grading.pipeline import grade
from ..grading.sandbox.self_test import close_launcher
from ..grading.settings import MEGABYTE, Grading
from .quotas import cores, memory

WORKER_MEMORY = 512 * MEGABYTE  # A worker, its warm process and a typical run.

_subject: Any  # What the work is about: an assignment or, for builds, a course.


def worker_count(settings: Grading) -> int:
    return settings.workers or max(1, min(cores(), memory() // WORKER_MEMORY))


def start_workers(settings: Grading, count: int, subject: object) -> ProcessPoolExecutor:
    context = multiprocessing.get_context("fork" if settings.forks else "spawn")
    return ProcessPoolExecutor(count, context, _start_worker, (subject,))


def on_subject(work: Callable[..., Any], *arguments: Any) -> Any:
    return work(_subject, *arguments)


def _start_worker(subject: object) -> None:
    global _subject
    _subject = subject
    signal.signal(signal.SIGINT, lambda *_: _stop())
    multiprocessing.util.Finalize(None, close_launcher, exitpriority=0)
    threading.Thread(target=_stop_with_parent, daemon=True).start()


def _stop_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    _stop()


def _stop() -> None:
    try:
        close_launcher()
    finally:
        os._exit(1)


def grade_student(student: str) -> dict[str, Result]:
    graded = grade(submission := _subject.submission(student))
    graded.write(submission)
    return graded.results


def write_feedback(record: SubmissionRecord) -> None:
    submission = _subject.submission(record.student)
    for name in EXCHANGE_FILES:  # `release_feedback` needs these beside the page.
        if (submission.autograded / name).exists():
            write_whole(submission.feedback / name, (submission.autograded / name).read_bytes())
    for name in record.results:
        page = render_page(_subject, name, record)
        write_whole(submission.feedback / f"{name}.html", page.encode())
