"""Totals on the left of every cut, found without sorting, for columns with few distinct values."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial, reduce
from typing import NamedTuple, Protocol

import numpy as np
from scipy.sparse import coo_array, csc_array

from .batches import Batch
from .columns import RankedColumns, blocks, pick

RUN = 255  # A count of up to this many rows fits in a byte, and eight bytes add up as one word.
PRODUCT_ROWS = 2**14  # Weighted rows are added up this many at a time, to bound the memory.
FEWEST_PER_RANK = 400  # Sums, from which a loop over the ranks beats `cumsum`.
SPARSE, FEWEST_SPARSE = (
    0.3,
    2**14,
)  # The share of ranks above 0, and the cells, to pass over the rest.


class Groups(NamedTuple):
    """A division of a batch's rows by kind and node. Each row has a whole number as its weight."""

    of_rows: np.ndarray  # Its kind times the number of nodes, plus its node.
    totals: np.ndarray  # Of the weights: a line for each kind, and a column for each node.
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
        self.is_sparse = (
            ranks.size > FEWEST_SPARSE and np.count_nonzero(ranks) < SPARSE * ranks.size
        )

    def left_totals(self, groups: Groups) -> np.ndarray:
        of_rows, totals, weights = groups
        n_kinds, n_nodes = totals.shape
        sums = np.zeros((len(self.ranks), self.n_ranks, n_kinds, n_nodes), np.int64)
        for bins, ranks in zip(sums.reshape(len(sums), -1), self.ranks):
            # The rows of rank 0 are what the others leave of the totals, so they can be passed over.
            rows = (ranks != 0).nonzero()[0] if self.is_sparse else None
            cells = np.multiply(_some(ranks, rows), n_kinds * n_nodes, dtype=np.intp)
            cells += _some(of_rows, rows)
            np.add.at(bins, cells, 1 if weights is None else _some(weights, rows))
        right = _running_totals(sums[:, :0:-1].transpose(2, 0, 1, 3))[:, :, ::-1]
        return np.subtract(totals[:, None, None], right, order="C").reshape(n_kinds, -1, n_nodes)


def _some(by_row: np.ndarray, rows: np.ndarray | None) -> np.ndarray:
    return by_row if rows is None else pick(by_row, rows)


def _running_totals(sums: np.ndarray) -> np.ndarray:
    """Along axis 2, for which `cumsum` is slow unless that is the long one."""
    if sums.size < FEWEST_PER_RANK * sums.shape[2]:
        return sums.cumsum(axis=2)
    for rank in range(1, sums.shape[2]):
        sums[:, :, rank] += sums[:, :, rank - 1]
    return sums


class CutTable:
    """For every row and every cut of the columns `dims`, whether the row goes left."""

    def __init__(self, columns: RankedColumns, dims: np.ndarray) -> None:
        self.dims, n_cuts = dims, columns.n_values[dims] - 1
        self.cuts = np.array([dims.repeat(n_cuts), np.concatenate([*map(np.arange, n_cuts)])])
        self._columns = columns

    @cached_property
    def goes_left(self) -> np.ndarray:
        dims, ranks = self.cuts[0], self.cuts[1].astype(self._columns.ranks.dtype)
        table = np.zeros((self._columns.n_rows, -(-len(dims) // 8) * 8), np.uint8)  # Whole words.
        for rows in blocks(*table.shape):
            table[rows, : len(dims)] = (self._columns.ranks[dims, rows] <= ranks[:, None]).T
        return table


class Products:
    """One matrix product adds up the left sides of a `CutTable`'s cuts. Each `block` is a `Tally`."""

    def __init__(self, table: CutTable, batch: Batch) -> None:
        self.table, self.batch = table, batch
        self._counts: np.ndarray | None = None  # A scorer counts only one kind of groups.

    def block(self, cuts: slice) -> Tally:
        some = slice(*cuts.indices(self.table.cuts.shape[1]))
        return _Block(self.table.cuts[:, some], partial(self._left_totals, some))

    def _left_totals(self, cuts: slice, groups: Groups) -> np.ndarray:
        if groups.weights is None:
            self._counts = self._count(groups) if self._counts is None else self._counts
            sums = self._counts[:, :, cuts]
        else:
            pieces = (
                slice(n, n + PRODUCT_ROWS) for n in range(0, len(self.batch.rows), PRODUCT_ROWS)
            )
            sums = reduce(np.add, (self._weigh(groups, rows, cuts) for rows in pieces))
        return sums.transpose(0, 2, 1).astype(np.int64, order="C")

    def _count(self, groups: Groups) -> np.ndarray:
        """By kind, node and cut. A large node is counted in runs."""
        batch, n_kinds = self.batch, len(groups.totals)
        runs, cells = (batch.sizes + RUN - 1) // RUN, groups.of_rows
        firsts, n_runs = runs.cumsum() - runs, int(runs.sum())
        if n_runs > len(batch):
            lengths = np.full(n_runs, RUN)
            lengths[firsts] = batch.sizes - RUN * (runs - 1)
            cells = cells // len(batch) * n_runs + np.arange(n_runs).repeat(lengths)
        words = self.table.goes_left.view(np.uint64)
        members = coo_array(
            (np.ones(len(cells), np.uint64), (cells, batch.rows)), (n_kinds * n_runs, len(words))
        )
        counts = np.reshape(members @ words, (n_kinds, n_runs, -1)).view(np.uint8)
        if n_runs == len(batch):
            return counts
        return np.add.reduceat(counts, firsts, axis=1, dtype=np.int32)

    def _weigh(self, groups: Groups, piece: slice, cuts: slice) -> np.ndarray:
        assert groups.weights is not None
        rows = self.batch.rows[piece]
        members = csc_array(
            (groups.weights[piece], groups.of_rows[piece], np.arange(len(rows) + 1)),
            shape=(groups.totals.size, len(rows)),
        )
        sums = members @ self.table.goes_left.take(rows, axis=0)[:, cuts]
        return sums.reshape(*groups.totals.shape, -1)


@dataclass
class _Block:
    cuts: np.ndarray
    left_totals: Callable[[Groups], np.ndarray]
