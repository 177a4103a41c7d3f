"""The rows of many nodes in one array, so that each numpy call serves them all."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np


class Batch:
    """The first `sizes[0]` of `rows` are in node 0, the next `sizes[1]` in node 1, and so on."""

    def __init__(self, rows: np.ndarray, sizes: np.ndarray) -> None:
        self.rows = rows
        self.sizes = sizes
        self.ends = sizes.cumsum()
        self.starts = self.ends - sizes

    @classmethod
    def joining(cls, batches: Sequence[Batch]) -> Batch:
        if len(batches) == 1:
            return batches[0]
        rows = np.concatenate([batch.rows for batch in batches])
        return cls(rows, np.concatenate([batch.sizes for batch in batches]))

    def __len__(self) -> int:
        return len(self.sizes)

    def spread(self, by_node: np.ndarray) -> np.ndarray:
        """Give each row its node's value."""
        return by_node.repeat(self.sizes, axis=-1)

    def sum(self, by_row: np.ndarray) -> np.ndarray:
        """Give each node the sum over its rows."""
        return np.add.reduceat(by_row, self.starts)

    def min(self, by_row: np.ndarray) -> np.ndarray:
        return np.minimum.reduceat(by_row, self.starts)

    def max(self, by_row: np.ndarray) -> np.ndarray:
        return np.maximum.reduceat(by_row, self.starts, axis=-1)

    @cached_property
    def nodes(self) -> np.ndarray:
        """The node of each row."""
        return self.spread(np.arange(len(self)))

    @cached_property
    def cut_sizes(self) -> tuple[np.ndarray, np.ndarray]:
        """How many rows go left and right if a node is cut just after each of its rows."""
        after = np.arange(1, len(self.rows) + 1)
        return after - self.spread(self.starts), self.spread(self.ends) - after

    def only(self, wanted: np.ndarray) -> Batch:
        """The nodes for which `wanted` is true."""
        return (
            self
            if wanted.all()
            else Batch(self.rows.compress(self.spread(wanted)), self.sizes.compress(wanted))
        )

    def children(self, goes_right: np.ndarray) -> Batch:
        """The left child of every node, then the right child of every node."""
        n_right = self.sum(goes_right)
        rows = np.concatenate([self.rows.compress(~goes_right), self.rows.compress(goes_right)])
        return Batch(rows, np.concatenate([self.sizes - n_right, n_right]))

    def pieces(self, most_rows: int) -> Iterator[Batch]:
        """Smaller batches of whole nodes. A node of over `most_rows` is a batch by itself."""
        if len(self.rows) <= most_rows:
            yield self
            return
        first = 0
        while first < len(self):
            start = self.starts[first]
            stop = max(first + 1, int(self.ends.searchsorted(start + most_rows, side="right")))
            yield Batch(self.rows[start : self.ends[stop - 1]], self.sizes[first:stop])
            first = stop
