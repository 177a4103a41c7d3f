"""The version of what we store, and the steps from each older version to the next."""

import contextlib
import functools
import json
from collections.abc import Callable, Iterator
from typing import Any

from nbformat import NotebookNode
from nbgrader.api import Gradebook
from nbgrader.coursedir import CourseDirectory
from sqlalchemy import func, inspect, select
from traitlets.config import Config

from ..assignment import Assignment
from ..errors import CannotGrade, NotGraded
from ..files import digest, digest_files
from ..intake.folders import read_folder
from ..notebook.cells import OURS, grade_id, points, read_own_notebook, role
from ..notebook.master import Master
from ..notebook.verdicts import title
from . import tables
from .backup import back_up

AssignmentOf = Callable[[str, list[Master]], Assignment]


def migrate(gradebook: Gradebook, coursedir: CourseDirectory, config: Config) -> list[str]:
    """In one commit, after a backup. Returns what to tell the instructor."""
    db, present = gradebook.db, inspect(gradebook.engine).get_table_names()
    version = 1 if tables.masters.name in present else 0  # Format 1 had no stamp. 0 is not ours.
    if tables.formats.name in present:
        version = db.scalar(select(func.max(tables.formats.c.version))) or version
    if version > FORMAT:
        raise CannotGrade(
            f"A newer release of decision-tree wrote this gradebook (format {version}; this one "
            f"reads up to {FORMAT}). Install that release. Nothing was changed."
        )
    if version == FORMAT:
        return []
    backup = version and back_up(gradebook, coursedir.root)
    tables.metadata.create_all(db.connection())
    db.execute(tables.formats.insert().values(version=FORMAT))
    for step in STEPS[version - 1 :] if version else []:
        step(db, functools.partial(Assignment, coursedir, config))
    db.commit()
    return [f"The gradebook is now in format {FORMAT}. The old one is {backup}."] if backup else []


def _from_format_1(db: Any, assignment_of: AssignmentOf) -> None:
    """Its verdicts were in the autograded notebooks, and its fingerprints covered the settings."""
    rows = db.execute(tables.masters.select().order_by("notebook")).all()
    for name in {row.assignment for row in rows}:
        old = [json.loads(row.content) for row in rows if row.assignment == name]
        built_from = [parts.pop("built_from") for parts in old]
        assignment = assignment_of(name, [Master.from_json(json.dumps(parts)) for parts in old])
        unedited = all(_same_tests(assignment))
        for master in assignment.masters.values():
            master.source_digest = assignment.source_digest if unedited else ""
            row = tables.masters.update().filter_by(assignment=name, notebook=master.name)
            db.execute(row.values(content=master.to_json()))
        limits = {key: getattr(assignment.settings, key) for key in LIMITS_OF_FORMAT_1}
        for _, student, notebook, text in db.execute(
            tables.results.select().filter_by(assignment=name)
        ).all():
            result, submission = json.loads(text), assignment.submission(student)
            scores, was, _ = (result.pop(part) for part in ("scores", "fingerprint", "hints"))
            result["verdicts"] = {cell: {"title": cell, "score": scores[cell]} for cell in scores}
            with contextlib.suppress(NotGraded, OSError, ValueError):
                files = read_folder(submission.submitted, assignment.settings)
                if unedited and was == digest(built_from, limits, digest_files(files)):
                    result["fingerprint"] = assignment.fingerprint(files)
                for cell in read_own_notebook(submission.autograded / f"{notebook}.ipynb").cells:
                    said = {"title": title(cell)} | cell.metadata.get(OURS, {}).get("verdict", {})
                    said["substitutes"] = said.pop("lent", "")
                    if example := said.pop("example", ""):
                        said["reason"] += f"\nFor example, {example}"
                    result["verdicts"].get(grade_id(cell), {}).update(said)
            row = tables.results.update().filter_by(assignment=name, student=student)
            db.execute(row.filter_by(notebook=notebook).values(content=json.dumps(result)))


def _same_tests(assignment: Assignment) -> Iterator[bool]:
    for path in assignment.notebooks:
        master = assignment.masters.get(path.stem)
        with contextlib.suppress(ValueError):
            cells = read_own_notebook(path).cells
            now, then = _graded(cells), _graded(master.full.cells if master else [])
            # A header or AUTOTEST makes what was built differ from its source.
            is_plain = not any("AUTOTEST" in cell.source for cell in cells)
            yield not is_plain or (
                now <= then if assignment.settings.config.IncludeHeaderFooter else now == then
            )


def _graded(cells: list[NotebookNode]) -> set[tuple[str, float, str]]:
    return {(grade_id(c), points(c), c.source * (role(c) == "test")) for c in cells if points(c)}


LIMITS_OF_FORMAT_1 = """archive_mb cell_seconds check_seconds file_mb files forbidden_libraries
    memory_mb output_kb processes submission_seconds""".split()  # noqa: SIM905
STEPS = [_from_format_1]
FORMAT = len(STEPS) + 1
