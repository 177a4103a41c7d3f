"""The one routine that grows every tree.

It makes the same tree as `build_tree`. But where that recurses on one node at a time, this splits
a whole level at a time, so that Python's share of the work is tiny.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count

import numpy as np

from .batches import Batch
from .columns import RankedColumns
from .criterion import Criterion
from .flat_tree import FlatTree
from .search import Cuts, Search
from .tallies import CutTable

BATCH_ROWS = 2**15  # A level is split in pieces that fit in the processor's cache.


@dataclass
class ColumnDraw:
    """Each node looks at only `size` columns, drawn at random."""

    size: int
    rng: np.random.Generator


@dataclass
class Grower:
    columns: RankedColumns
    max_depth: int | None
    min_split: int
    min_leaf: int
    draw: ColumnDraw | None = None

    def grow(self, criterion: Criterion, samples: Sequence[np.ndarray]) -> FlatTree:
        """Grow a tree on each sample of rows. Their roots are nodes 0, 1, 2 and so on."""
        _keep_freed_memory()
        self.criterion = criterion
        level = Batch(np.concatenate(samples), np.array([len(rows) for rows in samples]))
        n_nodes = len(level)
        parts: list[FlatTree] = []
        for depth in count():
            next_level = []
            for batch in level.pieces(BATCH_ROWS):
                values, costs, mixed = self.criterion.summarise(batch)
                part = FlatTree.of_leaves(values, costs, batch.sizes)
                parts.append(part)
                splittable = mixed & (batch.sizes >= self.min_split)
                if depth == self.max_depth or not splittable.any():
                    continue
                batch = batch.only(splittable)
                found, dims, ranks = self._best_cuts(batch)
                if not found.any():
                    continue
                batch, dims = batch.only(found), dims[found]
                children, thresholds = self._split(batch, dims, ranks[found])
                forks = np.flatnonzero(splittable)[found]
                part.dims[forks] = self.columns.real[dims]
                part.missing[forks] = self.columns.missing_sides(batch, dims)
                part.thresholds[forks] = thresholds
                part.children[forks] = n_nodes + np.arange(len(children)).reshape(2, -1).T
                n_nodes += len(children)
                next_level.append(children)
            if not next_level:
                break
            level = Batch.joining(next_level)
        return FlatTree.joining(parts)

    def _best_cuts(self, batch: Batch) -> Cuts:
        if self.draw is None:
            return self._search(batch)
        dims = np.arange(len(self.columns.twin))[:, None]
        shuffled = self.draw.rng.permuted(dims.repeat(len(batch), axis=1), axis=0)
        cuts = self._search(batch, shuffled[: self.draw.size])
        stuck = ~cuts.found
        if stuck.any():  # A node that drew only constant columns draws on, until one varies.
            batch = batch.only(stuck)
            varying = self.columns.first_varying(batch, shuffled[:, stuck])
            for field, retried in zip(cuts, self._search(batch, varying[None])):
                field[stuck] = retried
        return cuts

    def _search(self, batch: Batch, drawn: np.ndarray | None = None) -> Cuts:
        scorer = self.criterion.scorer(batch)
        drawn = None if drawn is None else self.columns.with_twins(drawn)
        return Search(self.columns, self._tables, batch, scorer, self.min_leaf).best_cuts(drawn)

    @cached_property
    def _tables(self) -> list[CutTable]:
        """Flags have a table of their own, since they are worth tallying even in tiny nodes."""
        n_cuts = self.columns.n_values - 1
        kinds = n_cuts == 1, (n_cuts > 1) & (n_cuts <= self.criterion.most_tabled_cuts)
        return [CutTable(self.columns, np.flatnonzero(kind)) for kind in kinds if kind.any()]

    def _split(self, batch: Batch, dims: np.ndarray, cuts: np.ndarray) -> tuple[Batch, np.ndarray]:
        """The nodes' children, and the thresholds that part them."""
        beyond = self.columns.ranks_of(batch, dims) - batch.spread((cuts + 1).astype(np.int32))
        # Read as unsigned, the left rows' negative numbers are huge, so a right row is the least.
        next_ranks = cuts + 1 + batch.min(beyond.view(np.uint32))
        return batch.children(beyond >= 0), self.columns.midpoints(dims, cuts, next_ranks)


def _keep_freed_memory() -> None:
    """Make and drop one large array, which can halve the time of a small fit on Linux.

    glibc hands freed memory back to the system, and fetching it again for each temporary array is
    slow. Once it has seen a block this large freed, it keeps smaller ones (see `man mallopt`).
    """
    np.empty(2**23, np.uint8)
