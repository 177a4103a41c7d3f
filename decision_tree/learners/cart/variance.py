"""Squared error, for regression.

Every node measures `y` from its own mean and on its own scale. So neither a large offset nor a
neighbour with huge values can drown its differences.
"""

from functools import cached_property

import numpy as np

from .batches import Batch
from .criterion import Summary, gain_per_square
from .tallies import Groups, Tally

WHOLE = 2.0**61  # The most that a node's amounts add up to, once they are integers.
NEARLY_0 = 1e-200  # Keeps a node whose rows are all alike from dividing by 0.


class Variance:
    """The criterion for numbers `y`. Its costs are in `unit` squared, which keeps them finite."""

    most_tabled_cuts = 4

    def __init__(self, y: np.ndarray) -> None:
        self.y = y
        self.unit = float(_power_of_two(np.abs(y).max()))

    def in_unit(self, units: np.ndarray) -> np.ndarray:
        """What turns a square in each node's own unit into a cost."""
        return (np.minimum(units, self.unit) / self.unit) ** 2

    def scorer(self, batch: Batch) -> "VarianceScorer":
        return VarianceScorer(batch, self)


class VarianceScorer:
    """Gains are scaled as if each node had variance 1, so that `NOISE` means the same in all."""

    def __init__(self, batch: Batch, variance: Variance) -> None:
        self.batch, self.variance, self.n_groups = batch, variance, 2 * len(batch)
        self.tags, self.n_tags = np.arange(len(batch.rows)), len(batch.rows)
        self.means, self.exact, self.units = centre(batch, variance.y)
        self.squares = batch.sum(self.exact * self.exact)

    def summary(self) -> Summary:
        costs = self.squares * self.variance.in_unit(self.units)
        return Summary(self.means * self.units, costs, self.squares > 0)

    @cached_property
    def residuals(self) -> np.ndarray:
        largest_sums = np.sqrt(self.squares * self.batch.sizes + NEARLY_0)
        return as_integers(self.batch, self.exact, WHOLE / largest_sums)

    @property
    def scales(self) -> np.ndarray:
        return (self.batch.sizes / WHOLE) ** 2

    def sorted_gains(self, tags: np.ndarray) -> np.ndarray:
        sums = self.residuals.take(tags)
        gains = sums.cumsum(axis=1, out=sums).astype(float)
        gains *= gains
        gains *= self._factors
        return gains

    @cached_property
    def _factors(self) -> np.ndarray:
        return gain_per_square(*self.batch.cut_sizes) * self.batch.spread(self.scales)

    def tallied_gains(self, tally: Tally) -> tuple[np.ndarray, np.ndarray]:
        nodes, sizes = self.batch.nodes, self.batch.sizes
        (n_left,) = tally.left_totals(Groups(nodes, sizes[None]))
        (sums,) = tally.left_totals(Groups(nodes, np.zeros_like(sizes[None]), self.residuals))
        gains = np.square(sums, dtype=float) * gain_per_square(n_left, sizes - n_left)
        return gains * self.scales, n_left


def as_integers(batch: Batch, residuals: np.ndarray, stretch: np.ndarray) -> np.ndarray:
    """As large integers, residuals add up exactly, in any order, and to zero in each node.

    One running total can then pass through all the nodes, and carry nothing between them.
    """
    whole = (residuals * batch.spread(stretch)).astype(np.int64)
    excess, remainder = np.divmod(batch.sum(whole), batch.sizes)
    whole -= batch.spread(excess)
    whole[batch.starts] -= remainder
    return whole


def centre(
    batch: Batch, y: np.ndarray, shares: np.ndarray | None = None
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each node's mean and each row's residual, in a unit that suits the node; and those units."""
    values = y.take(batch.rows)
    units = _power_of_two(batch.max(np.abs(values)))
    values /= batch.spread(units)
    firsts = values[batch.starts]
    values -= batch.spread(firsts)  # An offset cancels exactly here, before any sum can round.
    means = batch.sum(values) / batch.sizes if shares is None else batch.sum(values * shares)
    values -= batch.spread(means)
    return firsts + means, values, units


def _power_of_two(sizes: np.ndarray) -> np.ndarray:
    """A power of two near each size. Dividing by one loses no digits."""
    return np.ldexp(0.5, np.frexp(sizes)[1])
