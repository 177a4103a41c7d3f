"""What growing a tree needs to know about `y`, be it classes or numbers.

A node's *cost* is its impurity times its number of rows. A cut's *gain* is the cost that it saves.
"""

from typing import NamedTuple, Protocol

import numpy as np

from .batches import Batch
from .tallies import Tally

NOISE = 1e-12  # Impurities that differ by less than this are tied.


class Summary(NamedTuple):
    """Each field has an entry for each node of a batch."""

    values: np.ndarray  # What the node would predict: its class shares or its mean.
    costs: np.ndarray
    mixed: np.ndarray  # Whether its rows differ in `y`.


class Scorer(Protocol):
    """Knows the `y` of one batch, and finds the gains of all its cuts in a block of columns."""

    batch: Batch
    tags: np.ndarray  # For each row, an integer below `n_tags` that stands for its `y`.
    n_tags: int
    n_groups: int  # How many groups of rows `tallied_gains` adds up.

    def summary(self) -> Summary: ...

    def sorted_gains(self, tags: np.ndarray) -> np.ndarray:
        """The gain of a cut after each row, given each node's tags in each column's order, which it may change."""

    def tallied_gains(self, tally: Tally) -> tuple[np.ndarray, np.ndarray]:
        """A line for each of the tally's cuts: its gain in each node, and the rows on its left."""


class Criterion(Protocol):
    most_tabled_cuts: int  # A column with more cuts than this is not worth a `CutTable`.

    def scorer(self, batch: Batch) -> Scorer: ...


def gain_per_square(n_left: np.ndarray, n_right: np.ndarray) -> np.ndarray:
    """A cut saves this much squared error, times the square of its left residuals' sum."""
    left, right = n_left.astype(float), n_right.astype(float)
    return (left + right) / np.maximum(left * right, 1)
