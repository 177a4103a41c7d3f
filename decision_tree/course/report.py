"""The class report: one offline page for each assignment."""

import os
import statistics
from collections import Counter
from collections.abc import Callable, Mapping
from pathlib import Path
from urllib.parse import quote

from ..grading.feedback.templates import environment
from ..grading.files import write_whole
from ..grading.gradebook import SubmissionRecord
from ..grading.notebook.cells import grade_id, role
from ..grading.notebook.master import Master, total_points
from ..grading.notebook.verdicts import title
from .folder import Course

BANDS, MOST_MISTAKES = 10, 10


def write_report(course: Course, assignment: str, records: Mapping[str, SubmissionRecord]) -> Path:
    path = course.root / "reports" / f"{assignment}.html"
    with course.store() as store:
        masters = store.masters(assignment)
    everyone = list(records.values())
    graded = [record for record in everyone if not record.problem]
    points = total_points(masters)
    feedback = Path(
        os.path.relpath(course.path("feedback", assignment, "STUDENT"), path.parent)
    ).as_posix()
    page = (
        environment(Path(__file__).parent)
        .get_template("report.html")
        .render(
            assignment=assignment,
            records=everyone,
            graded=graded,
            points=points,
            median=statistics.median([record.so_far for record in graded] or [0]),
            attention=_attention(everyone),
            bands=_bands(graded, points),
            checks=_pass_rates(graded, masters),
            mistakes=Counter(
                item
                for s in graded
                for result in s.results.values()
                for item in result.hints.items()
            ).most_common(MOST_MISTAKES),
            link=lambda record, notebook: quote(
                f"{feedback.replace('STUDENT', record.student)}/{notebook}.html", errors="replace"
            ),
        )
    )
    write_whole(path, page.encode(errors="replace"))
    return path


def _attention(records: list[SubmissionRecord]) -> dict[str, list[tuple[SubmissionRecord, str]]]:
    reasons: dict[str, Callable[[SubmissionRecord], object]] = {
        "Not graded": lambda s: s.problem,
        "Flagged": lambda s: " ".join(s.flags),
        "Awaiting marking": lambda s: (
            not s.problem
            and ", ".join(
                cell.replace("_", " ")
                for marks in s.marks.values()
                for cell, mark in marks.items()
                if mark.awaiting
            )
        ),
        "Late": lambda s: s.lateness,
        "Repaired": lambda s: " ".join(s.repairs),
    }
    return {
        heading: [(s, str(why)) for s in records if (why := reason(s))]
        for heading, reason in reasons.items()
    }


def _bands(graded: list[SubmissionRecord], points: float) -> list[tuple[str, int]]:
    """How many students there are for each whole point or, on a larger scale, each tenth."""
    width = 1 if points <= 2 * BANDS else points / BANDS
    last = int(points / width + 1e-9)
    counts = Counter(min(int(record.so_far / width + 1e-9), last) for record in graded)
    return [(f"{round(band * width, 1):g}", counts[band]) for band in range(last + 1)]


def _pass_rates(graded: list[SubmissionRecord], masters: list[Master]) -> list[tuple[str, int]]:
    tests = [
        (master.name, cell)
        for master in masters
        for cell in master.released.cells
        if role(cell) == "test"
    ]
    rates = []
    for notebook, cell in tests:
        name = grade_id(cell)
        marks = [record.marks[notebook][name] for record in graded]
        rates.append((title(cell), sum(mark.auto == mark.points for mark in marks)))
    return rates
