"""Totals on the left of every cut, found without sorting, for columns with few distinct values."""

from functools import cached_property, reduce
from typing import NamedTuple, Protocol

import numpy as np
from scipy.sparse import csc_array

from .columns import RankedColumns, blocks

# Counts of this many rows fit in 16 bits, which add up several times as fast as 32.
PRODUCT_ROWS = 2**14
FEWEST_PER_RANK = 400


class Groups(NamedTuple):
    """A division of a batch's rows by kind and node. Each row has a whole number as its weight."""

    of_rows: np.ndarray  # Its kind times the number of nodes, plus its node.
    n_kinds: int
    n_nodes: int
    weights: np.ndarray | None = None  # If None, each is 1.


class Tally(Protocol):
    # Two lines: each cut's column, in rising order, and the last rank on its left.
    cuts: np.ndarray

    def left_totals(self, groups: Groups) -> np.ndarray:
        """The weight on the left, by kind, cut and node. numpy is fastest with the longest axis last."""


class Histograms:
    """`ranks` has a line for each of the `columns`."""

    def __init__(self, columns: np.ndarray, ranks: np.ndarray, n_ranks: int) -> None:
        lines, cut_ranks = np.divmod(np.arange(len(ranks) * (n_ranks - 1)), n_ranks - 1)
        self.cuts = np.array([columns[lines], cut_ranks])
        self.ranks, self.n_ranks = ranks, n_ranks

    def left_totals(self, groups: Groups) -> np.ndarray:
        of_rows, n_kinds, n_nodes, weights = groups
        sums = np.zeros((len(self.ranks), self.n_ranks, n_kinds, n_nodes), np.int64)
        for bins, ranks in zip(sums.reshape(len(sums), -1), self.ranks):
            cells = np.multiply(ranks, n_kinds * n_nodes, dtype=np.intp)
            cells += of_rows
            np.add.at(bins, cells, 1 if weights is None else weights)
        return _running_totals(sums[:, :-1].transpose(2, 0, 1, 3)).reshape(n_kinds, -1, n_nodes)


def _running_totals(sums: np.ndarray) -> np.ndarray:
    """Along axis 2, for which `cumsum` is slow unless that is the long one."""
    if sums.size < FEWEST_PER_RANK * sums.shape[2]:
        return sums.cumsum(axis=2)
    totals = sums.copy()
    for rank in range(1, sums.shape[2]):
        totals[:, :, rank] += totals[:, :, rank - 1]
    return totals


class CutTable:
    """For every row and every cut of the columns `dims`, whether the row goes left."""

    def __init__(self, columns: RankedColumns, dims: np.ndarray) -> None:
        self.dims, n_cuts = dims, columns.n_values[dims] - 1
        self.cuts = np.array([dims.repeat(n_cuts), np.concatenate([*map(np.arange, n_cuts)])])
        self._columns = columns

    @cached_property
    def goes_left(self) -> np.ndarray:
        dims, ranks = self.cuts[0], self.cuts[1].astype(self._columns.ranks.dtype)
        table = np.empty((self._columns.n_rows, len(dims)), np.uint8)
        for rows in blocks(*table.shape):
            table[rows] = (self._columns.ranks[dims, rows] <= ranks[:, None]).T
        return table


class Products:
    """One matrix product adds up the left sides of a block of a `CutTable`'s cuts."""

    def __init__(self, table: CutTable, block: slice, rows: np.ndarray) -> None:
        self.goes_left, self.block, self.rows = table.goes_left, block, rows
        self.cuts = table.cuts[:, block]

    def left_totals(self, groups: Groups) -> np.ndarray:
        pieces = range(0, len(self.rows), PRODUCT_ROWS)
        sums = (self._product(groups, slice(first, first + PRODUCT_ROWS)) for first in pieces)
        return reduce(np.add, sums).reshape(groups.n_kinds, groups.n_nodes, -1).transpose(0, 2, 1)

    def _product(self, groups: Groups, piece: slice) -> np.ndarray:
        rows = self.rows[piece]
        weights = np.ones(len(rows), np.uint16) if groups.weights is None else groups.weights[piece]
        members = csc_array(
            (weights, groups.of_rows[piece], np.arange(len(rows) + 1)),
            shape=(groups.n_kinds * groups.n_nodes, len(rows)),
        )
        sums = members @ self.goes_left.take(rows, axis=0)[:, self.block]
        return sums.astype(np.int64, copy=False)
