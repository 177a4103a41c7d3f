"""The best cut of every node in a batch.

A block of columns is searched in one of two ways, with the same result: by sorting each node's
rows or, if the columns have few distinct values, by tallying the rows on the left of each cut.
"""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from .columns import RankedColumns, blocks
from .criterion import NOISE, Scorer
from .tallies import CutTable, Histograms, Products, Tally

BINS_PER_ROW = 1.5  # With more bins than this to fill, sorting is faster than counting.
FEW_REPEATS = 0.1  # Up to this share of the cuts, it is faster to strike them out one by one.
FEWEST_COUNTED_CELLS = 2**13  # Fewer are sorted sooner than it takes to choose a way.
FEWEST_TABLE_CELLS = 2**15  # For fewer, a product saves less than it costs to set up.


class Cuts(NamedTuple):
    """For each node: rows go left if their rank in column `dims` is at most `ranks`."""

    found: np.ndarray
    dims: np.ndarray
    ranks: np.ndarray


class Winners(NamedTuple):
    """Each node's best cut in a block of columns."""

    scores: np.ndarray  # 1 plus the gain, or 0 if no cut is allowed.
    lines: np.ndarray  # Which column, or which line of those drawn.
    ranks: np.ndarray


class Search:
    def __init__(
        self,
        columns: RankedColumns,
        tables: list[CutTable],
        scorer: Scorer,
        min_leaf: int,
    ) -> None:
        self.columns = columns
        self.tables = tables
        self.batch = batch = scorer.batch
        self.scorer = scorer
        self.min_leaf = min_leaf
        self.noise = NOISE * batch.sizes
        self.tag_bits = (scorer.n_tags - 1).bit_length()
        self.rank_bits = columns.rank_bits

    def best_cuts(self, drawn: np.ndarray | None = None) -> Cuts:
        """Search every column, or those `drawn`: each line of that names a column for each node.

        Ties go to the earliest column or line.
        """
        winners = self._winners_by_block(drawn)
        best = next(winners, None) or Winners(*np.zeros((3, len(self.batch)), np.intp))
        for new in winners:
            lead = new.scores - best.scores
            better = np.where(new.lines < best.lines, lead >= -self.noise, lead > self.noise)
            best = Winners(*(np.where(better, *pair) for pair in zip(new, best)))
        dims = best.lines if drawn is None else drawn[best.lines, np.arange(len(self.batch))]
        return Cuts(best.scores > 0, dims, best.ranks)

    def _winners_by_block(self, drawn: np.ndarray | None) -> Iterator[Winners]:
        """Search each line in the way that suits it, in a block with others like it."""
        columns, batch = self.columns, self.batch
        dims = np.arange(columns.n_dims)[:, None] if drawn is None else drawn
        if len(dims) * len(batch.rows) < FEWEST_COUNTED_CELLS:
            yield self._sort(np.arange(len(dims)), columns.ranks_of(batch, dims))
            return
        n_values = columns.n_values[dims].max(axis=1)
        waiting = n_values > 1
        most_bins = BINS_PER_ROW * len(batch.rows) / self.scorer.n_groups  # For one column.
        for table in self.tables if drawn is None else ():
            n_cuts, n_cells = table.cuts.shape[1], len(table.dims) * len(batch.rows)
            if n_cuts <= most_bins * len(table.dims) and n_cells >= FEWEST_TABLE_CELLS:
                waiting[table.dims] = False
                products = Products(table, batch)
                for block in blocks(n_cuts, self.scorer.n_groups):
                    yield self._count(products.block(block))

        few = n_values <= most_bins
        for lines in self._in_blocks(few & waiting):
            ranks = columns.ranks_of(batch, dims[lines])
            yield self._count(Histograms(lines, ranks, n_values[lines].max()))
        for lines in self._in_blocks(~few & waiting):
            yield self._sort(lines, columns.ranks_of(batch, dims[lines]))

    def _in_blocks(self, wanted: np.ndarray) -> list[np.ndarray]:
        lines = np.flatnonzero(wanted)
        return [lines[block] for block in blocks(len(lines), len(self.batch.rows))]

    def _count(self, tally: Tally) -> Winners:
        scores, n_left = self.scorer.tallied_gains(tally)
        scores += 1
        scores *= (n_left >= self.min_leaf) & (n_left <= self.batch.sizes - self.min_leaf)
        top = scores.max(axis=0)
        first = (scores >= top - self.noise).argmax(axis=0)
        return Winners(top, *tally.cuts[:, first])

    def _sort(self, lines: np.ndarray, ranks: np.ndarray) -> Winners:
        # A key's bits are (node, rank, tag). One plain sort then orders the rows of every node
        # and brings their tags along, several times faster than `argsort` could.
        keys = ranks.astype(self._blank_keys.dtype, copy=False)
        keys <<= self.tag_bits
        keys |= self._blank_keys
        keys.sort(axis=1)
        scores = self.scorer.sorted_gains(keys & ((1 << self.tag_bits) - 1))

        keys >>= self.tag_bits
        repeats = np.zeros(keys.shape, bool)  # No cut can part two rows of one rank.
        np.equal(keys.ravel()[:-1], keys.ravel()[1:], out=repeats.ravel()[:-1])
        if np.count_nonzero(repeats) < FEW_REPEATS * repeats.size:
            scores.ravel()[repeats.ravel().nonzero()] = -1
        else:
            scores *= ~repeats
            scores -= repeats

        by_row = (scores.max(axis=0) + 1) * self._leaves_enough
        top = self.batch.max(by_row)
        enough = self.batch.spread(np.where(top > 0, top - self.noise, np.inf))
        rows = (by_row >= enough).nonzero()[0]
        tied = (scores.take(rows, axis=1) + 1 >= enough.take(rows)).argmax(axis=0) * len(
            by_row
        ) + rows
        first = np.full(len(top), keys.size - 1)
        np.minimum.at(first, keys.take(tied) >> self.rank_bits, tied)
        return Winners(
            top, lines[first // len(by_row)], keys.take(first) & ((1 << self.rank_bits) - 1)
        )

    @cached_property
    def _blank_keys(self) -> np.ndarray:
        """Each row's key, without its rank. Short keys sort faster."""
        shift = self.rank_bits + self.tag_bits
        dtype = np.int32 if len(self.batch) << shift <= 2**31 else np.int64
        nodes = (np.arange(len(self.batch)) << shift).astype(dtype)
        return self.batch.spread(nodes) | self.scorer.tags.astype(dtype)

    @cached_property
    def _leaves_enough(self) -> np.ndarray:
        n_left, n_right = self.batch.cut_sizes
        return (n_left >= self.min_leaf) & (n_right >= self.min_leaf)
