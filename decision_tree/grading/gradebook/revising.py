"""Add, remove and reweight cells after grading, which nbgrader refuses to do."""

import contextlib
import sqlite3
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from nbgrader.api import (
    Comment,
    Grade,
    Gradebook,
    GradeCell,
    Notebook,
    SolutionCell,
    SourceCell,
    TaskCell,
)

from ..errors import CannotGrade

Cells = dict[type, dict[str, dict[str, Any]]]  # By kind and name, the columns of each cell.
ROWS = {GradeCell: [Grade], SolutionCell: [Comment], TaskCell: [Grade, Comment], SourceCell: []}


def revise(gradebook: Gradebook, notebook: Notebook, wanted: Cells) -> Path | None:
    """Give `notebook` the `wanted` cells. Returns the backup, if a change called for one."""
    db = gradebook.db
    present = {
        kind: {cell.name: cell for cell in db.query(kind).filter_by(notebook_id=notebook.id)}
        for kind in wanted
    }
    reweighted = [
        cell
        for kind in (GradeCell, TaskCell)
        for name, cell in present[kind].items()
        if name in wanted[kind] and cell.max_score != wanted[kind][name]["max_score"]
    ]
    if not reweighted and all(present[kind].keys() == wanted[kind].keys() for kind in wanted):
        return None
    backup = back_up(gradebook)
    for kind, cells in wanted.items():
        for name in present[kind].keys() - cells.keys():
            for table in ROWS[kind]:
                db.query(table).filter_by(cell_id=present[kind][name].id).delete()
            db.delete(present[kind][name])
        for name in [name for name in cells if name not in present[kind]]:
            db.add(cell := kind(name=name, notebook_id=notebook.id, **cells[name]))
            db.flush()
            db.add_all(
                table(cell_id=cell.id, notebook_id=nb.id)
                for table in ROWS[kind]
                for nb in notebook.submissions
            )
    for cell in reweighted:
        cell.max_score = wanted[type(cell)][cell.name]["max_score"]
        grades = db.query(Grade).filter_by(cell_id=cell.id)
        grades.update({"auto_score": None})  # Out of the old points, so it must be graded again.
        grades.filter(Grade.manual_score > cell.max_score).update({"needs_manual_grade": True})
    db.commit()
    return backup


def back_up(gradebook: Gradebook) -> Path:
    url = gradebook.engine.url
    if url.get_backend_name() != "sqlite":
        raise CannotGrade(
            "Cells can change after grading only in a SQLite gradebook, which can be backed up."
        )
    path = Path(url.database)
    backup = path.with_name(f"{path.name}.{datetime.now(UTC):%Y%m%dT%H%M%S.%f}.backup")
    with (
        contextlib.closing(sqlite3.connect(path)) as source,
        contextlib.closing(sqlite3.connect(backup)) as copy,
    ):
        source.backup(copy)
    return backup
