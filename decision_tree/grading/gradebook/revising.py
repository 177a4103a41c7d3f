"""Add, remove and reweight cells after grading, which nbgrader refuses to do.

Markers' work on a cell that goes or is reweighted is set aside. It is put back, in proportion to
the new points, as soon as a cell of that id is there again.
"""

import json
from collections import defaultdict
from collections.abc import Iterator
from itertools import product
from typing import Any

from nbgrader import api
from nbgrader.api import Comment, Grade, GradeCell, SolutionCell, SourceCell, TaskCell

from . import tables
from .backup import back_up
from .store import Store

Cells = dict[type, dict[str, dict[str, Any]]]  # By kind and name, the columns of each cell.
ROWS = {GradeCell: [Grade], SolutionCell: [Comment], TaskCell: [Grade, Comment], SourceCell: []}
ENTERED = {Grade: ["manual_score", "extra_credit"], Comment: ["manual_comment"]}


def revise(store: Store, notebook: api.Notebook, wanted: Cells) -> list[str]:
    """Give `notebook` the `wanted` cells, in one commit. Returns what to tell the instructor."""
    db, key = store.db, {"assignment": notebook.assignment.name, "notebook": notebook.name}
    old, new = [], {(kind, name): wanted[kind][name] for kind in wanted for name in wanted[kind]}
    for cell in (c for kind in ROWS for c in db.query(kind).filter_by(notebook_id=notebook.id)):
        columns = new.get((type(cell), cell.name))
        if columns is not None and columns.get("max_score") == getattr(cell, "max_score", None):
            del new[type(cell), cell.name]
        else:
            old.append(cell)
    if not (old or new):
        return []
    backup = back_up(store.gradebook, store.coursedir.root)
    notes = [f"Cells changed after grading. The old gradebook is {backup}."]
    students = {nb.id: nb.assignment.student_id for nb in notebook.submissions}
    aside = defaultdict[tuple[str, str], dict[str, Any]](dict)
    for row in store.rows(tables.set_aside, **key):
        aside[row.cell, row.student] = json.loads(row.content)
    for cell in old:
        for row in (r for table in ROWS[type(cell)] for r in db.query(table).filter_by(cell=cell)):
            _set_aside(row, cell, aside[cell.name, students[row.notebook_id]])
            db.delete(row)
        db.delete(cell)
    db.flush()
    for (kind, name), columns in new.items():
        db.add(cell := kind(name=name, notebook_id=notebook.id, **columns))
        for table, nb in product(ROWS[kind], students):
            db.add(row := table(cell=cell, notebook_id=nb))
            notes += _put_back(row, cell, aside[name, students[nb]])
    db.execute(tables.set_aside.delete().filter_by(**key))
    for (name, student), entered in aside.items():
        if entered:
            store.put(tables.set_aside, json.dumps(entered), cell=name, student=student, **key)
            notes.append(f"The marking of {name} is kept, and returns with that cell.")
    db.commit()
    return [*dict.fromkeys(notes)]


def _set_aside(row: Any, cell: Any, aside: dict[str, Any]) -> None:
    entered = {column: getattr(row, column) for column in ENTERED[type(row)]}
    if any(value is not None for value in entered.values()):
        if isinstance(row, Comment):
            aside |= entered
        elif cell.max_score or "out_of" not in aside:
            aside |= entered | {"out_of": cell.max_score, "awaiting": row.needs_manual_grade}


def _put_back(row: Any, cell: Any, aside: dict[str, Any]) -> Iterator[str]:
    if isinstance(row, Grade) and "out_of" in aside:
        old, new = aside["out_of"], cell.max_score
        if old and not new:  # The mark stays aside, as it could not be scaled up again from 0.
            row.manual_score, row.needs_manual_grade = 0, False
            return
        row.needs_manual_grade = aside.pop("awaiting") or bool(new and not old)
        if aside.pop("out_of") not in (0, new) and aside["manual_score"] is not None:
            aside["manual_score"] *= new / old
            yield f"Manual marks of {cell.name} are rescaled, from {old:g} to {new:g} points."
    for column in aside.keys() & {*ENTERED[type(row)]}:
        setattr(row, column, aside.pop(column))
