"""What the batch's worker processes do. They write files, and never the gradebook."""

import json
import multiprocessing
import multiprocessing.util
import os
import signal
import threading
import traceback
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

import psutil
from nbgrader.utils import parse_utc, rmtree

from ..grading.errors import CannotGrade, NotGraded
from ..grading.feedback import render_page
from ..grading.files import write_whole
from ..grading.gradebook import Result, SubmissionRecord
from ..grading.intake.folders import Files, read_folder
from ..grading.intake.taking_in import ORIGINALS
from ..grading.notebook.cells import read_own_notebook
from ..grading.pipeline import Pipeline
from ..grading.sandbox.self_test import close_launcher
from .folder import Course

# `release_feedback` needs these beside the page.
EXCHANGE_FILES = ("timestamp.txt", "submission_secret.txt")
PICTURES = (".png", ".jpg", ".jpeg", ".gif")

_pipeline: Pipeline


@dataclass(frozen=True)
class Submission:
    student: str
    submitted: Path
    originals: Path
    autograded: Path
    feedback: Path

    @classmethod
    def all(cls, course: Course, assignment: str) -> list["Submission"]:
        steps = ("submitted", ORIGINALS, "autograded", "feedback")
        return [
            cls(student, *(course.path(step, assignment, student) for step in steps))
            for student in course.submitters(assignment)
        ]


def start_workers(pipeline: Pipeline) -> ProcessPoolExecutor:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else psutil.cpu_count()
    context = multiprocessing.get_context("fork" if pipeline.settings.forks else "spawn")
    return ProcessPoolExecutor(
        pipeline.settings.workers or cores, context, _start_worker, (pipeline,)
    )


def _start_worker(pipeline: Pipeline) -> None:
    global _pipeline
    _pipeline = pipeline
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


def grade_submission(submission: Submission) -> tuple[dict[str, Result], datetime | None]:
    for folder in (submission.feedback, submission.autograded):
        if folder.exists():
            rmtree(str(folder))
    timestamp = None
    try:
        files = read_folder(submission.submitted, _pipeline.settings)
        timestamp = _timestamp(files)
        return _grade(submission, files), timestamp
    except CannotGrade:
        raise
    except NotGraded as error:
        problem = str(error)
    except Exception as error:  # One submission must not stop the rest.
        traceback.print_exc()
        problem = f"The grader failed: {error!r}"
    return {name: Result(problem=problem) for name in _pipeline.masters}, timestamp


def _grade(submission: Submission, files: Files) -> dict[str, Result]:
    _pipeline.take_in(submission.submitted, files, submission.originals)
    results = {}
    outputs = {
        n: data for n, data in files.items() if n in EXCHANGE_FILES or n.lower().endswith(PICTURES)
    }
    for name in _pipeline.masters:
        notebook = _pipeline.repair(name, _pipeline.read(name, files), files)
        notebook = _pipeline.run_and_judge(name, notebook, files)
        outputs[f"{name}.ipynb"] = json.dumps(notebook).encode()
        results[name] = Result.of(notebook)
        results[name].fingerprint = _pipeline.fingerprint(files)
    for name, content in outputs.items():
        write_whole(submission.autograded / name, content)
    return results


def _timestamp(files: Files) -> datetime | None:
    text = files.get("timestamp.txt", b"").decode("utf-8-sig", errors="replace").strip()
    try:
        return parse_utc(text) if text else None
    except (ValueError, OverflowError):
        raise NotGraded(f"timestamp.txt holds {text[:40]!r}, which is not a time.") from None


def write_feedback(submission: Submission, record: SubmissionRecord) -> None:
    for name in EXCHANGE_FILES:
        if (submission.autograded / name).exists():
            write_whole(submission.feedback / name, (submission.autograded / name).read_bytes())
    for name in record.results:  # `nbgrader autograde` has none for a notebook not handed in.
        master = _pipeline.masters[name]
        notebook = read_own_notebook(submission.autograded / f"{name}.ipynb")
        write_whole(
            submission.feedback / f"{name}.html", render_page(notebook, master, record).encode()
        )
