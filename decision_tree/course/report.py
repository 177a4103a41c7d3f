"""The class report: one offline page for each assignment."""

import os
import statistics
from collections import Counter
from collections.abc import Callable, Mapping
from pathlib import Path
from urllib.parse import quote

from ..grading.assignment import Assignment
from ..grading.feedback.templates import environment
from ..grading.files import write_whole
from ..grading.gradebook.records import SubmissionRecord
from ..grading.notebook.cells import exercise_of
from ..grading.notebook.master import Master
from ..grading.notebook.verdicts import title

BANDS, MOST_MISTAKES = 10, 10


def write_report(
    assignment: Assignment, records: Mapping[str, SubmissionRecord], missing: Mapping[str, str]
) -> Path:
    """`missing` has the name of each student who has handed in nothing."""
    path = assignment.course / "reports" / f"{assignment.name}.html"
    everyone = list(records.values())
    graded = [record for record in everyone if not record.problem]
    points = assignment.points
    feedback = Path(
        os.path.relpath(assignment.submission("STUDENT").feedback, path.parent)
    ).as_posix()
    page = (
        environment(Path(__file__).parent)
        .get_template("report.html")
        .render(
            assignment=assignment.name,
            records=everyone,
            graded=graded,
            points=points,
            median=statistics.median([record.so_far for record in graded] or [0]),
            attention=_attention(everyone)
            | {"Nothing handed in": [(SubmissionRecord(*who), "") for who in missing.items()]},
            bands=_bands(graded, points),
            checks=_pass_rates(graded, [*assignment.masters.values()]),
            mistakes=Counter(
                item for record in graded for item in hints(record).items()
            ).most_common(MOST_MISTAKES),
            link=lambda record, notebook: quote(
                f"{feedback.replace('STUDENT', record.holder or record.student)}/{notebook}.html",
                errors="replace",
            ),
        )
    )
    write_whole(path, page.encode(errors="replace"))
    return path


def hints(record: SubmissionRecord) -> dict[str, str]:
    """For each exercise with a known mistake."""
    verdicts = [item for result in record.results.values() for item in result.verdicts.items()]
    return {exercise_of(cell): verdict.hint for cell, verdict in verdicts if verdict.hint}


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
    rates = []
    for master in masters:
        for name, cell in master.tests.items():
            marks = [record.marks[master.name][name] for record in graded]
            rates.append((title(cell), sum(mark.auto == mark.points for mark in marks)))
    return rates
