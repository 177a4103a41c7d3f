"""Each value's rank in its column. A tree cares only for order, and small integers are fast."""

from functools import cached_property

import numpy as np

from .batches import Batch

BLOCK_CELLS = 2**17  # Work on this many numbers at a time stays in the processor's cache.
FEWEST_BY_COLUMN = (
    2**12
)  # Rows, from which a loop over columns beats working out every cell's place.
LARGEST = np.finfo(float).max


class RankedColumns:
    """Equal values share a rank, and the ranks of column `dim` are `range(n_values[dim])`.

    Missing values rank last, and so go right. A column that has some gets a *twin* after the real
    columns, in which they rank first. Searching both tries them on both sides of every cut.
    """

    def __init__(self, X: np.ndarray) -> None:
        self.X = X
        self.n_rows, self.n_dims = X.shape
        self.ranks: np.ndarray = np.empty((self.n_dims, self.n_rows), np.int32)
        self.row_with_rank = np.empty_like(self.ranks)
        self.n_values = np.empty(self.n_dims, np.intp)
        self.has_gaps = np.zeros(self.n_dims, bool)
        small, is_small = _small_integers(X)
        for dim in np.flatnonzero(is_small).tolist():
            self._rank_by_counting(dim, small[dim])
        others = np.flatnonzero(~is_small)
        for block in blocks(len(others), self.n_rows):
            self._rank_by_sorting(others[block])
        self.rank_bits = (int(self.n_values.max()) - 1).bit_length()
        if self.rank_bits <= 8:  # Then more of them stay in the cache.
            self.ranks = self.ranks.astype(np.uint8)
        self.real = self.twin = np.arange(
            self.n_dims
        )  # Each one's column of X, and its twin or itself.
        if self.has_gaps.any():
            self._add_twins(np.flatnonzero(self.has_gaps))

    def _add_twins(self, dims: np.ndarray) -> None:
        self.twin = self.twin.copy()
        self.twin[dims] = self.n_dims + np.arange(len(dims))
        self.real, self.n_dims = np.append(self.real, dims), self.n_dims + len(dims)
        self.ranks, self.row_with_rank, self.n_values, self.has_gaps = (
            known.take(self.real, axis=0)
            for known in (self.ranks, self.row_with_rank, self.n_values, self.has_gaps)
        )
        for twin in self.twin[dims].tolist():
            ranks, rows = self.ranks[twin], self.row_with_rank[twin, : self.n_values[twin]]
            ranks[:] = np.where(ranks == len(rows) - 1, 0, ranks + 1)
            rows[:] = np.roll(rows, 1)

    def with_twins(self, drawn: np.ndarray) -> np.ndarray:
        return np.vstack([drawn, self.twin[drawn]]) if self.n_dims > len(self.twin) else drawn

    def missing_sides(self, batch: Batch, dims: np.ndarray) -> np.ndarray | int:
        """As in `FlatTree.missing`, for nodes that are cut in these `dims`."""
        if self.n_dims == len(self.twin):
            return 0
        sees_last = batch.max(self.ranks_of(batch, dims)) == self.n_values[dims] - 1
        return np.where(dims != self.real[dims], -1, sees_last & self.has_gaps[dims])

    def _rank_by_counting(self, dim: int, values: np.ndarray) -> None:
        ends = [values.argmin(), values.argmax()]
        lowest, highest = values[ends].tolist()
        steps = np.subtract(values, lowest, dtype=np.int32)
        row_with_step = np.full(highest - lowest + 1, -1, np.int32)
        row_with_step[[0, -1]] = ends
        if highest - lowest > 1:  # A flag has only its ends.
            row_with_step[steps.astype(np.intp)] = np.arange(self.n_rows, dtype=np.int32)
        occurs = row_with_step >= 0
        self.n_values[dim] = np.count_nonzero(occurs)
        self.row_with_rank[dim, : self.n_values[dim]] = row_with_step[occurs]
        self.ranks[dim] = steps if occurs.all() else (occurs.cumsum() - 1).take(steps)

    def _rank_by_sorting(self, dims: np.ndarray) -> None:
        values = np.ascontiguousarray(self.X.T[dims])
        if (gaps := np.isnan(values)).any():
            values[gaps], self.has_gaps[dims] = np.inf, gaps.any(axis=1)
        order = values.argsort()
        rising = values.take(order + np.arange(0, values.size, self.n_rows)[:, None])
        ranks = np.zeros(values.shape, np.intp)
        np.not_equal(rising[:, 1:], rising[:, :-1], out=ranks[:, 1:])
        ranks.cumsum(axis=1, out=ranks)
        offsets = dims[:, None] * self.n_rows
        self.ranks.ravel()[order + offsets] = ranks.astype(np.int32)
        self.row_with_rank.ravel()[ranks + offsets] = order.astype(np.int32)
        self.n_values[dims] = ranks[:, -1] + 1

    def ranks_of(self, batch: Batch, dims: np.ndarray) -> np.ndarray:
        """The rows' ranks. Each line of `dims` has a column for each node, or one for them all."""
        if dims.ndim == 2 and dims.shape[1] == 1 and len(batch.rows) > FEWEST_BY_COLUMN:
            ranks = np.empty((len(dims), len(batch.rows)), self.ranks.dtype)
            for line, (dim,) in zip(ranks, dims.tolist()):
                pick(self.ranks[dim], batch.rows, line)
            return ranks
        offsets = dims * self.n_rows
        cells = batch.rows + (batch.spread(offsets) if dims.shape[-1] > 1 else offsets)
        return pick(self.ranks, cells)

    def varying(self, batch: Batch) -> np.ndarray:
        """A line for each node: whether its rows differ in each real column."""
        words = self._words_by_row.take(batch.rows, axis=0)
        words ^= words.take(batch.starts, axis=0).repeat(batch.sizes, axis=0)
        differences = np.bitwise_or.reduceat(words, batch.starts).view(self.ranks.dtype)
        return differences[:, : len(self.twin)] != 0

    @cached_property
    def _words_by_row(self) -> np.ndarray:
        """Each row's ranks side by side, read as 64-bit words so that one step serves several."""
        ranks = np.zeros((self.n_rows, -(-len(self.twin) // 8) * 8), self.ranks.dtype)
        ranks[:, : len(self.twin)] = self.ranks[: len(self.twin)].T
        return ranks.view(np.uint64)

    def midpoints(self, dims: np.ndarray, below: np.ndarray, above: np.ndarray) -> np.ndarray:
        """Thresholds between two ranks, by the rule of the kit's `midpoint`."""
        lower, upper = (
            self.X[self.row_with_rank[dims, ranks], self.real[dims]].astype(float)
            for ranks in (below, above)
        )
        middle = lower / 2 + upper / 2
        thresholds = np.where((lower <= middle) & (middle < upper), middle, lower)
        if self.n_dims > len(self.twin):  # A cut may part the missing values from all the rest.
            thresholds[np.isnan(upper)], thresholds[np.isnan(lower)] = LARGEST, -np.inf
        return thresholds


def _small_integers(X: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """`X.T` as int16, and the columns for which that is exact: counts and flags need no sort."""
    small, exact = np.empty(X.shape[::-1], np.int16), np.ones(X.shape[1], bool)
    for rows in blocks(*X.shape):
        with np.errstate(invalid="ignore"):
            narrow = X[rows].astype(np.int16)
        if not (same := narrow == X[rows]).all():
            exact &= same.all(axis=0)
        if not exact.any():
            break
        small[:, rows] = narrow.T
    return small, exact


def pick(array: np.ndarray, cells: np.ndarray, out: np.ndarray | None = None) -> np.ndarray:
    """`array.ravel()[cells]`, faster. Nothing wraps round, but that mode has the cheapest check."""
    return array.take(cells, out=out, mode="wrap")


def blocks(n_lines: int, length: int) -> list[slice]:
    """Divide lines of this length into blocks that fit in the cache."""
    width = max(1, BLOCK_CELLS // length)
    return [slice(first, first + width) for first in range(0, n_lines, width)]
