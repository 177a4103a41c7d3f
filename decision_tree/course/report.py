"""The class report: a page for each assignment, as a file or live."""

import os
import statistics
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from datetime import datetime
from pathlib import Path
from urllib.parse import quote, urlencode

from ..grading.assignment import Assignment
from ..grading.feedback.templates import environment
from ..grading.files import write_whole
from ..grading.gradebook.records import SubmissionRecord
from ..grading.notebook.cells import exercise_of
from ..grading.notebook.master import Master
from ..grading.notebook.questions import questions
from ..grading.notebook.verdicts import title
from .people.people import People
from .shared_ids import HEADING, shared_ids
from .similar.writing import listed

BANDS = 10
Records = Mapping[str, SubmissionRecord]


def write_report(assignment: Assignment, records: Records, people: People) -> Path:
    path = assignment.course / "reports" / f"{assignment.name}.html"
    write_whole(path, render_report(assignment, records, people).encode(errors="replace"))
    return path


def render_report(
    assignment: Assignment,
    records: Records,
    people: People,
    work: Mapping[tuple[str, str], str] | None = None,
) -> str:
    """For the live page, `work` has Formgrader's address for each student and notebook."""
    missing, shared = people.missing(records), shared_ids(records, people.groups(assignment.name))
    everyone = list(records.values())
    graded = [record for record in everyone if not record.problem]
    folder = os.path.relpath(assignment.submission("\1").feedback, assignment.course / "reports")
    is_marked_by_hand = any(any(questions(master)) for master in assignment.masters.values())

    def links(record: SubmissionRecord) -> Iterator[tuple[str, str]]:
        student = record.holder or record.student
        for notebook in () if record.problem else record.results:
            which = f" ({notebook})" * (len(record.results) > 1)
            if work is None:
                path = Path(folder.replace("\1", student), f"{notebook}.html").as_posix()
                yield f"feedback{which}", quote(path, errors="replace")
            else:
                yield f"work{which}", work.get((student, notebook), "")
                yield (
                    f"feedback{which}",
                    "feedback?" + urlencode({"student": student, "notebook": notebook}),
                )
        if work is not None and is_marked_by_hand and record.results and not record.problem:
            yield "marking", "mark?" + urlencode({"student": student})

    template = environment(Path(__file__).parent).get_template("report.html")
    return template.render(
        assignment=assignment.name,
        now=f"{datetime.now().astimezone():%Y-%m-%d %H:%M %Z}",
        is_live=work is not None,
        is_marked_by_hand=is_marked_by_hand,
        records=everyone,
        graded=graded,
        points=assignment.points,
        median=statistics.median([record.so_far for record in graded] or [0]),
        attention=_attention(everyone, shared)
        | {"Nothing handed in": [(SubmissionRecord(*who), "") for who in missing.items()]},
        bands=_bands(graded, assignment.points),
        checks=_pass_rates(graded, [*assignment.masters.values()]),
        mistakes=_mistakes([record for record in graded if not record.holder], assignment),
        pairs=listed(assignment),
        links=links,
    )


def _mistakes(
    graded: list[SubmissionRecord], assignment: Assignment
) -> dict[str, list[tuple[str, int]]]:
    """By exercise, in the notebook's order: each hint, and how many students got it."""
    found = {exercise_of(cell): Counter[str]() for _, cell in assignment.tests}
    for record in graded:
        for exercise, hint in hints(record).items():
            found[exercise][hint] += 1
    return {exercise: counts.most_common() for exercise, counts in found.items() if counts}


def hints(record: SubmissionRecord) -> dict[str, str]:
    """For each exercise with a known mistake."""
    verdicts = [item for result in record.results.values() for item in result.verdicts.items()]
    return {exercise_of(cell): verdict.hint for cell, verdict in verdicts if verdict.hint}


def _attention(
    records: list[SubmissionRecord], shared: Mapping[str, str]
) -> dict[str, list[tuple[SubmissionRecord, str]]]:
    reasons: dict[str, Callable[[SubmissionRecord], object]] = {
        "Not graded": lambda s: s.problem,
        "Nothing attempted": lambda s: _is_untouched(s) and "It may be the wrong file, or unsaved.",
        "Flagged": lambda s: " ".join(s.flags),
        HEADING: lambda s: shared.get(s.student),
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


def _is_untouched(record: SubmissionRecord) -> bool:
    verdicts = [v for result in record.results.values() for v in result.verdicts.values()]
    return bool(verdicts) and not any(verdict.attempted for verdict in verdicts)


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
