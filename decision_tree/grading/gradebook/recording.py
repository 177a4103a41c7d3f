"""Store one notebook's scores without disturbing what markers have entered."""

from typing import Any

from nbgrader.api import (
    BaseCell,
    Comment,
    Grade,
    GradeCell,
    SolutionCell,
    SubmittedNotebook,
    TaskCell,
)
from sqlalchemy import select

from .results import Result


def record_notebook(db: Any, notebook: SubmittedNotebook, result: Result, before: Result) -> None:
    cells = db.execute(
        select(BaseCell.id, BaseCell.name, BaseCell.type).filter_by(
            notebook_id=notebook.notebook_id
        )
    ).all()
    graded = {
        id: name for id, name, kind in cells if kind in (GradeCell.__name__, TaskCell.__name__)
    }
    commented = {
        id: name for id, name, kind in cells if kind in (SolutionCell.__name__, TaskCell.__name__)
    }
    for name, grade in _rows(db, Grade, notebook, graded):
        grade.auto_score = result.scores.get(name)
        if grade.manual_score is None:
            grade.needs_manual_grade = grade.auto_score is None
        elif name in before.work and before.work[name] != result.work.get(name):
            grade.needs_manual_grade = True  # The old mark stays, for the marker to see.
    for name, comment in _rows(db, Comment, notebook, commented):
        comment.auto_comment = "No response." if name in result.unanswered else None


def _rows(
    db: Any, table: Any, notebook: SubmittedNotebook, names: dict[str, str]
) -> list[tuple[str, Any]]:
    """The notebook's row in `table` for each cell, made if it is missing."""
    query = select(table).where(table.cell_id.in_(names), table.notebook_id == notebook.id)
    rows = {row.cell_id: row for row in db.scalars(query)}
    for cell_id in names.keys() - rows.keys():
        rows[cell_id] = table(cell_id=cell_id, notebook_id=notebook.id)
        db.add(rows[cell_id])
    return [(names[cell_id], row) for cell_id, row in rows.items()]
