"""A model for checks, whose results tell which rows it was given."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike


@dataclass(frozen=True)
class Spy:
    """Column 0 must name each row by a different positive number. It has no gaps.

    A row that it has learnt from gets -1. Any other gets its own number, and a few thousandths
    that depend on every training row, on its label, and on the gaps in both tables.
    """

    def __call__(self, X: ArrayLike, y: ArrayLike, X_new: ArrayLike) -> np.ndarray:
        old, new = np.asarray(X, dtype=float), np.asarray(X_new, dtype=float)
        trace = old[:, 0] @ (1 + np.asarray(y)) + np.isnan(old).sum() + np.isnan(new).sum(axis=1)
        return np.where(np.isin(new[:, 0], old[:, 0]), -1, new[:, 0] + trace / 1000)
