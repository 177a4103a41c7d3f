"""The criteria for rows that have weights, all of them above 0.

A class is treated as a number: 1 for its rows, and 0 for the rest. The squared error of those
numbers, added up over the classes, is the Gini impurity. So every criterion needs the same totals on
the left of a cut: the weight, and the weighted residuals. Time grows with the number of classes.
"""

from collections.abc import Callable, Iterable
from functools import cached_property

import numpy as np

from .batches import Batch
from .criterion import NOISE, Summary
from .tallies import Groups, Tally
from .variance import NEARLY_0, WHOLE, Variance, as_integers, centre

TINY = np.finfo(float).tiny
Spread = Callable[[np.ndarray], np.ndarray]  # From a value for each node, to one for each cut.


class WeightedVariance(Variance):
    def __init__(self, y: np.ndarray, weights: np.ndarray, min_weight: float) -> None:
        super().__init__(y)
        self.weights, self.min_weight = weights, min_weight

    def scorer(self, batch: Batch) -> "WeightedScorer":  # type: ignore[override]
        totals, shares = _shares(batch, self.weights)
        means, residuals, units = centre(batch, self.y, shares)
        costs = batch.sum(shares * residuals * residuals) * totals * self.in_unit(units)
        summary = Summary(means * units, costs, batch.max(residuals != 0))
        return WeightedScorer(batch, summary, shares, residuals[None], self.min_weight / totals)


class WeightedImpurity:
    most_tabled_cuts = 4

    def __init__(
        self, name: str, labels: np.ndarray, n_classes: int, weights: np.ndarray, min_weight: float
    ) -> None:
        self.is_gini, self.labels, self.n_classes = name == "gini", labels, n_classes
        self.weights, self.min_weight = weights, min_weight

    def scorer(self, batch: Batch) -> "WeightedScorer":
        (totals, shares), labels = _shares(batch, self.weights), self.labels.take(batch.rows)
        mix = np.bincount(labels * len(batch) + batch.nodes, shares, self.n_classes * len(batch))
        mix = mix.reshape(self.n_classes, -1)
        mix = mix / mix.sum(axis=0)
        impurities = (mix * (1 - mix) if self.is_gini else _term(mix)).sum(axis=0)
        summary = Summary(mix.T, totals * impurities, batch.min(labels) != batch.max(labels))
        # Of two classes, one has the other's residuals with the sign changed.
        kept = 1 if self.is_gini and self.n_classes == 2 else self.n_classes
        residuals = (labels == np.arange(kept)[:, None]) - batch.spread(mix[:kept])
        scoring = WeightedScorer if self.is_gini else WeightedEntropy
        return scoring(batch, summary, shares, residuals, self.min_weight / totals)


class WeightedScorer:
    """Squared error, scaled as in `VarianceScorer`. Totals are in integers, for the same reason."""

    def __init__(
        self,
        batch: Batch,
        summary: Summary,
        shares: np.ndarray,
        residuals: np.ndarray,
        min_shares: np.ndarray,
    ) -> None:
        self.batch, self._summary, self.n_groups = batch, summary, (len(residuals) + 2) * len(batch)
        self.tags, self.n_tags = np.arange(len(shares)), len(shares)
        self.weights = (shares * WHOLE).astype(np.int64) + 1
        self.totals, self.least = batch.sum(self.weights), min_shares * (WHOLE * (1 - NOISE))
        self._amounts = shares * residuals
        variance = batch.sum(np.einsum("cr,cr->r", self._amounts, residuals))
        self.stretch = WHOLE / np.sqrt(variance + NEARLY_0)

    def summary(self) -> Summary:
        return self._summary

    @cached_property
    def amounts(self) -> list[np.ndarray]:
        return [as_integers(self.batch, line, self.stretch) for line in self._amounts]

    def sorted_gains(self, tags: np.ndarray) -> np.ndarray:
        left = self.weights.take(tags)
        left[:, self.batch.starts[1:]] -= self.totals[:-1]
        sums = (line.take(tags).cumsum(axis=1) for line in self.amounts)
        return self._allowed_gains(left.cumsum(axis=1, out=left), sums, self.batch.spread)

    def tallied_gains(self, tally: Tally) -> tuple[np.ndarray, np.ndarray]:
        nodes, zeros = self.batch.nodes, np.zeros_like(self.totals[None])
        (n_left,) = tally.left_totals(Groups(nodes, self.batch.sizes[None]))
        (left,) = tally.left_totals(Groups(nodes, self.totals[None], self.weights))
        sums = (tally.left_totals(Groups(nodes, zeros, line))[0] for line in self.amounts)
        return self._allowed_gains(left, sums, lambda by_node: by_node), n_left

    def _allowed_gains(
        self, left: np.ndarray, sums: Iterable[np.ndarray], spread: Spread
    ) -> np.ndarray:
        gains = self.gains(left, sums, spread)
        if self.least.any():
            gains[np.minimum(left, spread(self.totals) - left) < spread(self.least)] = -1
        return gains

    def gains(self, left: np.ndarray, sums: Iterable[np.ndarray], spread: Spread) -> np.ndarray:
        """Given the weight, and each kind of weighted residual, on the left of each cut."""
        sides = (spread(self.totals) - left).astype(float)
        sides *= left
        sides += 1  # An empty side's sums are 0.
        gains, *others = (np.square(line, dtype=float) for line in sums)
        for squares in others:
            gains += squares
        gains /= sides
        gains *= spread(self.batch.sizes.astype(float))
        return gains


class WeightedEntropy(WeightedScorer):
    def gains(self, left: np.ndarray, sums: Iterable[np.ndarray], spread: Spread) -> np.ndarray:
        share = left / spread(self.totals)
        gains = _term(share) + _term(1 - share)
        for whole, residuals in zip(self._summary.values.T, sums):
            part = residuals / spread(self.stretch) + spread(whole) * share
            gains += spread(_term(whole)) - _term(part) - _term(spread(whole) - part)
        return gains * spread(self.batch.sizes)


def _term(share: np.ndarray) -> np.ndarray:
    return -share * np.log2(np.maximum(share, TINY))


def _shares(batch: Batch, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each node's weight, and each row's share of it."""
    totals = batch.sum(own := weights.take(batch.rows))
    return totals, own / batch.spread(totals)
