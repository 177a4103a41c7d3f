"""The loans of the project. data/README.md gives their source."""

import functools

import numpy as np

from .datasets import Table, read_rows
from .ids import shuffled_for

SAMPLE_ROWS = 1000
# A name with "=" is one category of a column, as 1 for yes and 0 for no.
CREDIT_COLUMNS = (
    *("seniority", "time", "expenses", "income", "assets", "debt", "amount", "price"),
    "records=yes",
    *(f"job={kind}" for kind in ("fixed", "freelance", "partime", "others")),
    *(f"home={kind}" for kind in ("owner", "rent", "parents", "priv", "other", "ignore")),
    "age",
    *(f"marital={kind}" for kind in ("married", "single", "separated", "widow", "divorced")),
)


def load_credit(student_id: object, others: bool = False) -> Table:
    """The 1,000 loans that are this id's own sample, or else the `others`. A bad loan is 1."""
    X, y, columns = _released()
    order = shuffled_for(student_id, len(y))
    rows = order[SAMPLE_ROWS:] if others else order[:SAMPLE_ROWS]
    return Table(X[rows], y[rows], [*columns])


@functools.cache
def _released() -> Table:
    return as_credit_table(read_rows("credit"))


def as_credit_table(rows: list[dict[str, str]]) -> Table:
    """A missing value becomes NaN, in each column that is made from it."""
    columns = []
    for name, _, kind in (column.partition("=") for column in CREDIT_COLUMNS):
        texts = [row[name] for row in rows]
        columns.append([np.nan if t == "NA" else float(t == kind if kind else t) for t in texts])
    y = np.array([int(row["status"] == "bad") for row in rows])
    return Table(np.column_stack(columns), y, [*CREDIT_COLUMNS])
