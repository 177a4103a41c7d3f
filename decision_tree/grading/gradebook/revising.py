"""Add, remove and reweight cells after grading, which nbgrader refuses to do.

Markers' work on a cell that goes or is reweighted is set aside. It is put back, in proportion to
the new points, as soon as a cell of that id is there again.
"""

import json
from collections.abc import Iterator
from typing import Any

from nbgrader import api
from nbgrader.api import Comment, Grade, GradeCell, SolutionCell, SourceCell, TaskCell

from . import tables
from .backup import back_up
from .store import Store

Cells = dict[type, dict[str, dict[str, Any]]]  # By kind and name, the columns of each cell.
ROWS = {GradeCell: [Grade], SolutionCell: [Comment], TaskCell: [Grade, Comment], SourceCell: []}
ENTERED = {
    Grade: ("manual_score", "extra_credit", "needs_manual_grade"),
    Comment: ("manual_comment",),
}


def revise(store: Store, notebook: api.Notebook, wanted: Cells) -> list[str]:
    """Give `notebook` the `wanted` cells, in one commit. Returns what to tell the instructor."""
    db, key = store.db, {"assignment": notebook.assignment.name, "notebook": notebook.name}
    have = {
        (kind, c.name): c
        for kind in ROWS
        for c in db.query(kind).filter_by(notebook_id=notebook.id)
    }
    want = {(kind, name): columns for kind in wanted for name, columns in wanted[kind].items()}
    kept = {
        k
        for k in have.keys() & want
        if getattr(have[k], "max_score", None) == want[k].get("max_score")
    }
    if kept == have.keys() == want.keys():
        return []
    notes = [
        f"Cells changed after grading. The old gradebook is {back_up(store.gradebook, store.coursedir.root)}."
    ]
    students = {nb.id: nb.assignment.student_id for nb in notebook.submissions}
    aside = {
        (r.cell, r.student): json.loads(r.content) for r in store.rows(tables.set_aside, **key)
    }
    for kind, name in have.keys() - kept:
        for row in [
            r
            for table in ROWS[kind]
            for r in db.query(table).filter_by(cell_id=have[kind, name].id)
        ]:
            entered = {column: getattr(row, column) for column in ENTERED[type(row)]}
            if any(value is not None and not isinstance(value, bool) for value in entered.values()):
                out_of = {"out_of": have[kind, name].max_score} if isinstance(row, Grade) else {}
                aside.setdefault((name, students[row.notebook_id]), {}).update(entered | out_of)
            db.delete(row)
        db.flush()
        db.delete(have[kind, name])
    db.flush()
    for kind, name in [k for k in want if k not in kept]:
        db.add(cell := kind(name=name, notebook_id=notebook.id, **want[kind, name]))
        db.flush()
        for table, (nb, student) in ((t, s) for t in ROWS[kind] for s in students.items()):
            db.add(row := table(cell_id=cell.id, notebook_id=nb))
            notes += _put_back(aside.get((name, student), {}), row, cell)
    db.execute(tables.set_aside.delete().filter_by(**key))
    for (name, student), entered in aside.items():
        if entered:
            store.put(tables.set_aside, json.dumps(entered), cell=name, student=student, **key)
            notes.append(
                f"Manual marks and comments of {name} are kept, and return with that cell."
            )
    db.commit()
    return [*dict.fromkeys(notes)]


def _put_back(entered: dict[str, Any], row: Any, cell: Any) -> Iterator[str]:
    """Move what fits `row` out of `entered`. No mark can be scaled to 0 points, or up from them."""
    if isinstance(row, Grade) and "out_of" in entered:
        old, new = entered["out_of"], cell.max_score
        if old != new and not (old and new):
            return
        if entered.pop("out_of") != new and entered["manual_score"] is not None:
            entered["manual_score"] *= new / old
            yield f"Manual marks of {cell.name} are rescaled in proportion, from {old:g} to {new:g} points."
    for column in entered.keys() & {*ENTERED[type(row)]}:
        setattr(row, column, entered.pop(column))
