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
from .criterion import Criterion, Scorer
from .flat_tree import FlatTree
from .search import Cuts, Search
from .tallies import CutTable

BATCH_ROWS = 3 * 2**14  # A level is split in pieces that fit in the processor's cache.
FEW_DRAWS = 16  # Past this many times the columns, the square of a draw costs more than a shuffle.
NODE_PRICE = 4  # In rows.
FEWEST_WASTED = 2**12  # Cells searched in vain, below which it does not pay to leave nodes out.


@dataclass
class ColumnDraw:
    """Each node looks at only `size` columns, drawn at random."""

    size: int
    rng: np.random.Generator

    def columns(self, n_dims: int, n_nodes: int) -> np.ndarray:
        """`size` lines, with different columns for each node, in the order drawn."""
        if self.size**2 > FEW_DRAWS * n_dims:
            return self.rng.permuted(np.arange(n_dims)[:, None].repeat(n_nodes, 1), axis=0)[
                : self.size
            ]
        # Each draw is a place among the columns that are left. Going back, skip those taken before.
        left = np.arange(n_dims, n_dims - self.size, -1)[:, None]
        drawn = (self.rng.random((self.size, n_nodes)) * left).astype(np.intp)
        for line in range(self.size - 2, -1, -1):
            drawn[line + 1 :] += drawn[line + 1 :] >= drawn[line]
        return drawn

    def one_of(self, allowed: np.ndarray) -> np.ndarray:
        """For each line of `allowed`, a column at random from those that are true, if any is."""
        counts = np.count_nonzero(allowed, axis=1)
        chosen = counts.cumsum() - counts + (self.rng.random(len(counts)) * counts).astype(np.intp)
        return np.append(np.flatnonzero(allowed), 0)[chosen] % allowed.shape[1]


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
                scorer = criterion.scorer(batch)
                values, costs, mixed = scorer.summary()
                part = FlatTree.of_leaves(values, costs, batch.sizes)
                parts.append(part)
                splittable = mixed & (batch.sizes >= self.min_split)
                if depth == self.max_depth or not splittable.any():
                    continue
                found, dims, ranks = self._best_cuts(scorer, splittable)
                if not len(forks := found.nonzero()[0]):
                    continue
                batch, dims = batch.only(found), dims[forks]
                children, thresholds = self._split(batch, dims, ranks[forks])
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

    def _best_cuts(self, scorer: Scorer, wanted: np.ndarray) -> Cuts:
        """None is found in a node that is not `wanted`."""
        batch, draw = scorer.batch, self.draw
        drawn = draw.columns(len(self.columns.twin), len(batch)) if draw else None
        cuts = self._search(scorer, wanted, drawn)
        if draw and (stuck := wanted & ~cuts.found).any():
            # A node that drew only constant columns draws on, until one varies.
            varying = np.zeros((1, len(batch)), np.intp)
            varying[0, stuck] = draw.one_of(self.columns.varying(batch.only(stuck)))
            for field, retried in zip(cuts, self._search(scorer, stuck, varying)):
                np.copyto(field, retried, where=stuck)
        return cuts

    def _search(self, scorer: Scorer, wanted: np.ndarray, drawn: np.ndarray | None) -> Cuts:
        batch, n_lines = scorer.batch, self.columns.n_dims if drawn is None else len(drawn)
        unwanted = int((batch.sizes + NODE_PRICE) @ ~wanted)
        if unwanted * n_lines < FEWEST_WASTED + len(batch.rows):
            lines = None if drawn is None else self.columns.with_twins(drawn)
            cuts = Search(self.columns, self._tables, scorer, self.min_leaf).best_cuts(lines)
            return cuts._replace(found=cuts.found & wanted)
        some, fewer = wanted.nonzero()[0], self.criterion.scorer(batch.only(wanted))
        cuts = Cuts(np.zeros(len(batch), bool), *np.zeros((2, len(batch)), np.intp))
        found = self._search(fewer, wanted[some], None if drawn is None else drawn.take(some, 1))
        for field, values in zip(cuts, found):
            field[some] = values
        return cuts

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
