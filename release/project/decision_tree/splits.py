"""Every way to cut a table in two with one question."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from .inputs import as_labels, as_numbers


class Split(NamedTuple):
    """The question "is column `dim` at most `pos`?". Yes goes left, and no goes right."""

    dim: int
    pos: float
    X_left: np.ndarray
    y_left: np.ndarray
    counts_left: Counter | None
    X_right: np.ndarray
    y_right: np.ndarray
    counts_right: Counter | None


def split_generator(X: ArrayLike, y: ArrayLike, keep_counts: bool = True) -> Iterator[Split]:
    """Yield every split of the rows, column by column and in rising order of `pos`.

    Without `keep_counts`, the labels are not counted and both counts are None.
    """
    table = as_numbers(X)
    return _splits(table, as_labels(y, rows=len(table)), keep_counts)


def _splits(X: np.ndarray, y: np.ndarray, keep_counts: bool) -> Iterator[Split]:
    for dim in range(X.shape[1]):
        order = np.argsort(X[:, dim], kind="stable")
        rows, labels = X[order], y[order]
        values = rows[:, dim].tolist()
        for cut in range(1, len(values)):
            if values[cut - 1] < values[cut]:
                # Copies, so that changing one split cannot spoil the next.
                left, right = labels[:cut].copy(), labels[cut:].copy()
                yield Split(
                    dim=dim,
                    pos=midpoint(values[cut - 1], values[cut]),
                    X_left=rows[:cut].copy(),
                    y_left=left,
                    counts_left=Counter(left.tolist()) if keep_counts else None,
                    X_right=rows[cut:].copy(),
                    y_right=right,
                    counts_right=Counter(right.tolist()) if keep_counts else None,
                )


def midpoint(lower: float, upper: float) -> float:
    """A threshold with `lower` on its left and `upper` on its right."""
    middle = lower / 2 + upper / 2  # Halving first cannot overflow.
    return middle if lower <= middle < upper else lower
