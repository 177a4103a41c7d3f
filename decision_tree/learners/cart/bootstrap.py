"""Bootstrap samples, in which a row of weight 3 is the same as three rows of weight 1."""

import numpy as np
from numpy.typing import ArrayLike

LARGEST_SAMPLE = 10  # Times the number of rows.


class Bootstrap:
    def __init__(
        self, X: np.ndarray, labels: np.ndarray, weights: np.ndarray | None, given: ArrayLike | None
    ) -> None:
        """`given` are the user's own weights. If they count rows, a sample has as many as they add up to."""
        # Rows are lined up by their content, so that a seed draws the same ones however they are listed.
        mixture = np.random.default_rng(0).random(X.shape[1]) / X.shape[1]
        self.order = np.lexsort([np.einsum("rc,c->r", X, mixture), labels])
        self.ends = None if weights is None else weights[self.order].cumsum()
        self.size = len(X)
        counts = np.broadcast_to(np.asarray(1 if given is None else given, float), len(X))
        if not (counts % 1).any() and counts.sum() <= LARGEST_SAMPLE * len(X):
            self.size = int(counts.sum())

    def draw(self, rng: np.random.Generator) -> np.ndarray:
        places = rng.random(self.size)
        if self.ends is None:
            drawn = (places * len(self.order)).astype(np.intp)
        else:
            drawn = self.ends.searchsorted(np.sort(places) * self.ends[-1], "right")
        return np.sort(self.order.take(drawn))  # In rising order, rows are read from memory faster.
