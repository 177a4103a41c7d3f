"""Gini impurity and entropy, at a price that does not grow with the number of classes.

Both depend on the classes only through a sum with one *term* for each class's count: its square
for Gini, and count * log2(count) for entropy. Moving a row across a cut changes one term on each
side. So the sums at every cut are running totals of those changes.
"""

from abc import ABC, abstractmethod
from functools import cached_property, partial, reduce
from itertools import count
from typing import NamedTuple

import numpy as np

from .batches import Batch
from .criterion import Summary, gain_per_square
from .tallies import Groups, Tally

FEW_CLASSES = 5  # Up to here, a running total for each class is the faster way.


class Impurity:
    """The criterion for `labels` in `range(n_classes)`. `name` is a key of `SCORERS`."""

    most_tabled_cuts = 11

    def __init__(self, name: str, labels: np.ndarray, n_classes: int) -> None:
        self.labels = labels.astype(np.min_scalar_type(n_classes - 1))
        self.n_classes = n_classes
        self.scoring = (
            FewClassGini if name == "gini" and 2 <= n_classes <= FEW_CLASSES else SCORERS[name]
        )

    def scorer(self, batch: Batch) -> "ClassScorer":
        return self.scoring(batch, self.labels.take(batch.rows), self.n_classes)


class Side(NamedTuple):
    """How the sum of terms on one side changes as a cut moves along a batch."""

    by_row: np.ndarray  # As each row crosses, with the rows in order of class and then node.
    by_node: np.ndarray  # As the cut enters each node.
    divisor: np.ndarray | float


class ClassScorer(ABC):
    def __init__(self, batch: Batch, labels: np.ndarray, n_classes: int) -> None:
        self.batch = batch
        self.tags, self.n_tags = labels, n_classes
        self.n_groups = n_classes * len(batch)
        self.counts = self._count()  # A line for each class.
        self.sums = self.term(self.counts).sum(axis=0)
        self.costs = self.cost(self.sums, batch.sizes)

    def _count(self) -> np.ndarray:
        return np.bincount(self._cells, None, self.n_groups).reshape(self.n_tags, -1)

    @cached_property
    def _cells(self) -> np.ndarray:
        cells = np.multiply(self.tags, len(self.batch), dtype=np.intp)
        cells += self.batch.nodes
        return cells

    def summary(self) -> Summary:
        return Summary(
            np.divide(self.counts.T, self.batch.sizes[:, None], order="C"),
            self.costs,
            self.costs > 0,
        )

    @abstractmethod
    def term(self, counts: np.ndarray) -> np.ndarray:
        """Terms are integers, so that running totals of them are exact, and fast."""

    @abstractmethod
    def formula(self, sizes: np.ndarray) -> tuple[np.ndarray, np.ndarray | float]:
        """A base and a divisor: `sizes` rows cost the base, less their sum over the divisor."""

    def cost(self, sums: np.ndarray, sizes: np.ndarray) -> np.ndarray:
        base, divisor = self.formula(sizes)
        return base - sums / divisor

    def sorted_gains(self, tags: np.ndarray) -> np.ndarray:
        by_class = tags.astype(self.tags.dtype).argsort(axis=1, kind="stable")
        changes = np.empty(tags.shape, np.int64)
        constant, sides = self._sides
        gains = constant
        for by_row, by_node, divisor in sides:
            for line, order in zip(changes, by_class):
                line[order] = by_row
            changes[:, self.batch.starts] += by_node
            sums = changes.cumsum(axis=1).astype(float)
            sums /= divisor
            gains = np.add(sums, gains, out=sums)
        return gains

    @cached_property
    def _sides(self) -> tuple[np.ndarray, list[Side]]:
        """What the gains of all columns share: a constant part, and the left and right `Side`."""
        counts = self.counts.ravel()
        stay = counts.cumsum().repeat(counts) - np.arange(1, len(self.tags) + 1)
        moved = counts.repeat(counts) - stay
        (left_base, left_divisor), (right_base, right_divisor) = map(
            self.formula, self.batch.cut_sizes
        )
        earlier_sums = np.append(0, self.sums[:-1])
        return self.batch.spread(self.costs) - left_base - right_base, [
            Side(self.term(moved) - self.term(moved - 1), -earlier_sums, left_divisor),
            Side(self.term(stay) - self.term(stay + 1), self.sums, right_divisor),
        ]

    def tallied_gains(self, tally: Tally) -> tuple[np.ndarray, np.ndarray]:
        left = tally.left_totals(Groups(self._cells, self.counts))
        n_left, right = left.sum(axis=0), self.counts[:, None] - left
        gains = self.costs - self.cost(self.term(left).sum(axis=0), n_left)
        gains -= self.cost(self.term(right).sum(axis=0), self.batch.sizes - n_left)
        return gains, n_left


class Gini(ClassScorer):
    def term(self, counts: np.ndarray) -> np.ndarray:
        return counts * counts

    def formula(self, sizes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        base = sizes.astype(float)
        return base, base + 1e-200  # An empty side's sum is 0, and stays 0.


class FewClassGini(Gini):
    """A short cut: Gini impurity is the sum of each class's variance, with 1 for its rows and 0 for others."""

    def _count(self) -> np.ndarray:
        if self.n_tags != 2:
            return super()._count()
        ones = self.batch.sum(self.tags)
        return np.array([self.batch.sizes - ones, ones], np.intp)

    def sorted_gains(self, tags: np.ndarray) -> np.ndarray:
        expected, factor = self._by_row
        gains, *others = surpluses = [*map(partial(self._surplus, tags), count(1), expected)]
        if others:  # The surpluses add up to 0, which gives that of class 0.
            others.append(reduce(np.add, surpluses))
        gains *= gains
        for surplus in others:
            surplus *= surplus
            gains += surplus
        gains *= factor
        return gains

    def _surplus(self, tags: np.ndarray, label: int, expected: np.ndarray) -> np.ndarray:
        """How many more rows of a class are on the left of each cut than its share of the node gives."""
        ones = tags if self.n_tags == 2 else (tags == label).astype(np.int32)
        ones[:, self.batch.starts[1:]] -= self.counts[label, :-1]
        return ones.cumsum(axis=1, out=ones) - expected

    @cached_property
    def _by_row(self) -> tuple[np.ndarray, np.ndarray]:
        n_left, n_right = self.batch.cut_sizes
        expected = self.batch.spread(self.counts[1:] / self.batch.sizes) * n_left
        return expected, gain_per_square(n_left, n_right) * (2 if self.n_tags == 2 else 1)


class Entropy(ClassScorer):
    def term(self, counts: np.ndarray) -> np.ndarray:
        return self._table[0].take(counts)

    def formula(self, sizes: np.ndarray) -> tuple[np.ndarray, float]:
        _, stretch = self._table
        return self.term(sizes) / stretch, stretch

    @cached_property
    def _table(self) -> tuple[np.ndarray, float]:
        """Each count's term, stretched until rounding it loses nothing; and the stretch."""
        counts = np.arange(self.batch.sizes.max() + 1)
        terms = counts * np.log2(np.maximum(counts, 1))
        stretch = 2**61 / max(terms[-1], 1)
        return (terms * stretch).astype(np.int64), stretch


SCORERS: dict[str, type[ClassScorer]] = {"gini": Gini, "entropy": Entropy}
