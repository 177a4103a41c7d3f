"""The version of what we store, and the steps from each older version to the next."""

import contextlib
import json
from collections.abc import Iterator
from typing import Any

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


def migrate(gradebook: Gradebook, coursedir: CourseDirectory, config: Config) -> list[str]:
    """In one commit, after a backup. Returns what to tell the instructor."""
    db, present, notes = gradebook.db, inspect(gradebook.engine).get_table_names(), []
    stamped = tables.formats.name in present and db.scalar(
        select(func.max(tables.formats.c.version))
    )
    if stamped == FORMAT:
        return []
    version = stamped or (
        1 if tables.masters.name in present and db.scalar(tables.masters.select()) else FORMAT
    )
    if version > FORMAT:
        raise CannotGrade(
            f"A newer release of decision-tree wrote this gradebook (format {version}; this one "
            f"reads up to {FORMAT}). Install that release. Nothing was changed."
        )
    if version < FORMAT:
        notes.append(
            f"The gradebook is now in format {FORMAT}. The old one is {back_up(gradebook, coursedir.root)}."
        )
    tables.metadata.create_all(db.connection())
    db.execute(tables.formats.insert().values(version=FORMAT))
    for step in STEPS[version - 1 :]:
        step(db, coursedir, config)
    db.commit()
    return notes


def _from_format_1(db: Any, coursedir: CourseDirectory, config: Config) -> None:
    """Its verdicts were in the autograded notebooks, and its fingerprints covered the settings."""
    built = [
        json.loads(row.content) for row in db.execute(tables.masters.select().order_by("notebook"))
    ]
    for name in {master["assignment"] for master in built}:
        old = [master for master in built if master["assignment"] == name]
        built_from = [master.pop("built_from") for master in old]
        assignment = Assignment(
            coursedir, config, name, [Master.from_json(json.dumps(m)) for m in old]
        )
        source = assignment.source_digest if all(_same_tests(assignment)) else "edited"
        for master in old:
            row = tables.masters.update().filter_by(assignment=name, notebook=master["name"])
            db.execute(row.values(content=json.dumps(master | {"source_digest": source})))
        limits = {key: getattr(assignment.settings, key) for key in LIMITS_OF_FORMAT_1}
        for *key, content in db.execute(tables.results.select().filter_by(assignment=name)).all():
            result, submission = json.loads(content), assignment.submission(key[1])
            scores, was, result["fingerprint"] = result.pop("scores"), result["fingerprint"], ""
            del result["hints"]
            result["verdicts"] = {cell: {"title": cell, "score": scores[cell]} for cell in scores}
            with contextlib.suppress(NotGraded, OSError):  # It is then to be graded again.
                for cell in read_own_notebook(submission.autograded / f"{key[2]}.ipynb").cells:
                    said = cell.metadata.get(OURS, {}).get("verdict") or {
                        "title": title(cell),
                        "lent": "",
                    }
                    said["substitutes"] = said.pop("lent")
                    result["verdicts"].get(grade_id(cell), {}).update(said)
                files = read_folder(submission.submitted, assignment.settings)
                if source != "edited" and was == digest(built_from, limits, digest_files(files)):
                    result["fingerprint"] = assignment.fingerprint(files)
            row = tables.results.update().filter_by(
                assignment=name, student=key[1], notebook=key[2]
            )
            db.execute(row.values(content=json.dumps(result)))


def _same_tests(assignment: Assignment) -> Iterator[bool]:
    for path in assignment.notebooks:
        master = assignment.masters.get(path.stem)
        built = {(c.source, points(c)) for c in (master.full.cells if master else [])}
        with contextlib.suppress(ValueError):
            tests = [cell for cell in read_own_notebook(path).cells if role(cell) == "test"]
            yield from ((c.source, points(c)) in built or "AUTOTEST" in c.source for c in tests)


LIMITS_OF_FORMAT_1 = """archive_mb cell_seconds check_seconds file_mb files forbidden_libraries
    memory_mb output_kb processes submission_seconds""".split()  # noqa: SIM905
STEPS = [_from_format_1]
FORMAT = len(STEPS) + 1
