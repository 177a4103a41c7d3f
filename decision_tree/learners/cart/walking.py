"""Send many rows down a tree together, a level at a time."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from .columns import pick
from .flat_tree import FlatTree

WALKING_ROWS = 2**14  # This many rows walk down together, and stay in the processor's cache.
STILL_WALKING = 0.5  # Those that have arrived are taken out once only this share is left.


class Rows(NamedTuple):
    X: np.ndarray  # In C's order.
    has_gaps: bool


class Walker:
    """A row's *place* is twice its node. Adding 1 if it goes right gives the index of its next place."""

    def __init__(self, tree: FlatTree) -> None:
        self.tree = tree

    def __reduce__(self) -> tuple:
        """All else is worked out on first use."""
        return Walker, (self.tree,)

    @cached_property
    def _tables(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        tree = self.tree
        return tree.dims.repeat(2), tree.thresholds.repeat(2), 2 * tree.children.ravel()

    @cached_property
    def _gaps_go_right(self) -> np.ndarray:
        """At a node that saw none in training, they follow most of its rows."""
        left, right = self.tree.sizes[self.tree.children].T
        return np.where(self.tree.missing, self.tree.missing > 0, right >= left).repeat(2)

    @cached_property
    def _strides(self) -> list[int]:
        """The training rows tell after how many steps it pays to look for rows that have arrived."""
        strides, walking = [0], self.tree.sizes[0]
        for nodes in [*self.tree.levels()][1:]:
            if (reaching := self.tree.sizes[nodes].sum()) < STILL_WALKING * walking:
                strides, walking = [*strides, 0], reaching
            strides[-1] += 1
        return strides

    def leaves(self, rows: Rows) -> np.ndarray:
        """The leaf that each row reaches."""
        places = np.empty(len(rows.X), np.intp)
        for first in range(0, len(places), WALKING_ROWS):
            piece = slice(first, first + WALKING_ROWS)
            self._walk(rows.X[piece], rows.has_gaps, places[piece])
        return np.right_shift(places, 1, out=places)

    def _walk(self, X: np.ndarray, has_gaps: bool, arrived: np.ndarray) -> None:
        dims, thresholds, next_places = self._tables
        cells, offsets = X.ravel(), np.arange(0, X.size, X.shape[1])
        rows, places = None, np.zeros(len(X), np.intp)
        for number, stride in enumerate(self._strides):
            if number:
                walking = (pick(thresholds, places) < np.inf).nonzero()[0]
                if not len(walking):
                    break
                rows = walking if rows is None else pick(rows, walking)
                places, offsets = pick(places, walking), rows * X.shape[1]
            asking, asked, limits = (np.empty(len(places), t) for t in (np.intp, X.dtype, float))
            for _ in range(stride):
                pick(cells, np.add(pick(dims, places, asking), offsets, out=asking), asked)
                goes_right = asked > pick(thresholds, places, limits)
                if has_gaps:
                    goes_right |= np.isnan(asked) & pick(self._gaps_go_right, places)
                pick(next_places, np.add(places, goes_right, out=asking), places)
            arrived[slice(None) if rows is None else rows] = places
