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
        self._entries: tuple[np.ndarray, np.ndarray | None] | None = (
            None  # A scorer has one division.
        )

    def left_totals(self, groups: Groups) -> np.ndarray:
        cells, rows = self._entries = self._entries or self._locate(groups)
        sums = np.zeros((len(self.ranks), *groups.totals.shape, self.n_ranks), np.int64)
        if groups.weights is None:
            np.add.at(sums.ravel(), cells, 1)
        else:
            weights = (
                np.tile(groups.weights, len(sums)) if rows is None else pick(groups.weights, rows)
            )
            np.add.at(sums.ravel(), cells, weights)
        right = _running_totals(sums[..., :0:-1].transpose(1, 0, 3, 2))[:, :, ::-1]
        left = np.subtract(groups.totals[:, None, None], right, order="C")
        return left.reshape(len(left), -1, left.shape[-1])

    def _locate(self, groups: Groups) -> tuple[np.ndarray, np.ndarray | None]:
        """The bin of each rank and, if those of rank 0 are passed over, its row.

        They can be, since totals on the left are found from those on the right.
        """
        ranks, size = self.ranks, groups.totals.size * self.n_ranks
        firsts = groups.of_rows * self.n_ranks
        if (
            ranks.size < FEWEST_SPARSE
            or np.count_nonzero(above := ranks != 0) > SPARSE * ranks.size
        ):
            cells = ranks + firsts
            cells += np.arange(0, len(ranks) * size, size)[:, None]
            return cells.ravel(), None
        found = above.ravel().nonzero()[0]
        rows = found - (lines := found // len(firsts)) * len(firsts)
        return lines * size + pick(firsts, rows) + pick(ranks, found), rows


def _running_totals(sums: np.ndarray) -> np.ndarray:
    """Along axis 2, for which `cumsum` is slow unless that is the long one."""
    if sums.size < FEWEST_PER_RANK * sums.shape[2]:
        return sums.cumsum(axis=2)
    sums = sums.copy()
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
        if (n_runs := int(runs.sum())) > len(batch):
            lengths = np.full(n_runs, RUN)
            lengths[runs.cumsum() - 1] = batch.sizes - RUN * (runs - 1)
            cells = cells // len(batch) * n_runs + np.arange(n_runs).repeat(lengths)
        counts = _add_up(self.table.goes_left.view(np.uint64), batch.rows, cells, n_kinds * n_runs)
        counts = counts.view(np.uint8)
        if n_runs > len(batch):
            owners = np.arange(groups.totals.size).repeat(np.tile(runs, n_kinds))
            counts = _add_up(
                counts.astype(np.int32), np.arange(len(owners)), owners, groups.totals.size
            )
        return counts.reshape(n_kinds, len(batch), -1)

    def _weigh(self, groups: Groups, piece: slice, cuts: slice) -> np.ndarray:
        assert groups.weights is not None
        rows = self.batch.rows[piece]
        members = csc_array(
            (groups.weights[piece], groups.of_rows[piece], np.arange(len(rows) + 1)),
            shape=(groups.totals.size, len(rows)),
        )
        sums = members @ self.table.goes_left.take(rows, axis=0)[:, cuts]
        return sums.reshape(*groups.totals.shape, -1)


def _add_up(table: np.ndarray, lines: np.ndarray, groups: np.ndarray, n_groups: int) -> np.ndarray:
    """For each group, the sum of those of the `lines` of `table` that are in it."""
    members = coo_array((np.ones(len(lines), table.dtype), (groups, lines)), (n_groups, len(table)))
    return np.reshape(members @ table, (n_groups, -1))


@dataclass
class _Block:
    cuts: np.ndarray
    left_totals: Callable[[Groups], np.ndarray]
