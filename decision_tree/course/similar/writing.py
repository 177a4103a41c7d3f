"""Read the class's notebooks, and write the pairs as a table and side by side."""

import contextlib
import csv
import io
from collections.abc import Iterator, Mapping
from pathlib import Path

from nbformat import NotebookNode

from ...grading.assignment import Assignment
from ...grading.errors import CannotGrade, NotGraded
from ...grading.feedback.templates import environment
from ...grading.files import write_whole
from ...grading.gradebook.records import SubmissionRecord
from ...grading.intake.reading import read_notebook
from ...grading.settings import MEGABYTE
from ..export import write_csv
from .traits import Handout, Work, side_by_side

COLUMNS = ["student_a", "student_b", "score", "reason"]
REASONS = {
    "words": "unusual words in the written answer",
    "passages": "whole passages of the written answer",
    "structure": "code of the same rare structure",
    "wording": "comments or names of variables",
    "mistakes": "the same odd mistake",
    "cells": "an added cell with the same id, so from the same file",
}


def path_of(course: Path, assignment: str, ending: str) -> Path:
    return course / "reports" / f"{assignment}-similar.{ending}"


def listed(assignment: Assignment) -> list[dict[str, str]]:
    """The pairs that `grade` found last."""
    path = path_of(assignment.course, assignment.name, "csv")
    text = path.read_text("utf-8-sig", "replace") if path.exists() else ""
    return [row for row in csv.DictReader(io.StringIO(text)) if {*COLUMNS} <= row.keys()]


def write_similar(
    assignment: Assignment, records: Mapping[str, SubmissionRecord], groups: Mapping[str, str]
) -> int:
    """Returns the number of pairs. `groups` has each student's group, if they are in one."""
    # The report reads only the table, and need not wait for SciPy.
    from .pairs import WORTH_A_LOOK, ranked

    works = read_class(assignment, records)
    current, works = len(works), works | dict(_earlier_years(assignment))
    names, every = [*works], [*works.values()]
    own_groups = [
        f"group {groups[name]}" if name in groups else f"student {name}" for name in names
    ]
    pairs = ranked(every, own_groups, current) if current else []
    rows = [
        {
            "student_a": names[pair.one],
            "student_b": names[pair.other],
            "score": round(min(pair.score, 1), 2),
            "reason": "They share " + "; ".join(REASONS[kind] for kind in pair.kinds) + ".",
            "sides": side_by_side(every[pair.one], every[pair.other]),
        }
        for pair in pairs
        if pair.score >= WORTH_A_LOOK
    ]
    table = [COLUMNS, *([row[column] for column in COLUMNS] for row in rows)]
    write_csv(path_of(assignment.course, assignment.name, "csv"), table, "utf-8-sig")  # type: ignore[arg-type]
    page = (
        environment(Path(__file__).parent)
        .get_template("similar.html")
        .render(assignment=assignment.name, pairs=rows)
    )
    write_whole(path_of(assignment.course, assignment.name, "html"), page.encode(errors="replace"))
    return len(rows)


def read_class(assignment: Assignment, records: Mapping[str, SubmissionRecord]) -> dict[str, Work]:
    handout, works = Handout([master.released for master in assignment.masters.values()]), {}
    for student in (student for student, record in records.items() if not record.problem):
        work = works[student] = handout.own_work(
            _notebooks(assignment, assignment.submission(student).submitted)
        )
        for verdict in (
            v for result in records[student].results.values() for v in result.verdicts.values()
        ):
            work.traits["mistakes"] |= {
                repr([e.call, e.result, e.trees]) for e in verdict.examples if not e.hint
            }
    return works


def _earlier_years(assignment: Assignment) -> Iterator[tuple[str, Work]]:
    for name in assignment.settings.earlier_courses:
        if (
            not (folder := assignment.course / Path(name).expanduser())
            .joinpath("submitted")
            .is_dir()
        ):
            raise CannotGrade(
                f"Grading.earlier_courses names {name}, which has no folder submitted/."
            )
        released = [*_notebooks(assignment, folder / "release" / assignment.name)]
        handout = Handout([*released, *(master.released for master in assignment.masters.values())])
        for student in sorted(folder.glob("submitted/*")):
            if notebooks := [*_notebooks(assignment, student / assignment.name)]:
                yield f"{student.name} ({folder.resolve().name})", handout.own_work(notebooks)


def _notebooks(assignment: Assignment, folder: Path) -> Iterator[NotebookNode]:
    """Grading has put each under its proper name."""
    for path in (folder / f"{name}.ipynb" for name in assignment.masters):
        with contextlib.suppress(OSError, NotGraded):
            if (
                not path.is_symlink()
                and path.stat().st_size <= assignment.settings.file_mb * MEGABYTE
            ):
                yield read_notebook(path.name, path.read_bytes())
