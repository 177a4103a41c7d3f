"""What boosting makes small. `scores` has a line for each tree of a round, and a column for each row."""

import numpy as np
from scipy.special import expit, logsumexp, softmax

EPSILON = np.finfo(float).eps


class SquaredError:
    def __init__(self, y: np.ndarray) -> None:
        self.y = y

    def start(self, weights: np.ndarray | None) -> np.ndarray:
        return np.array([np.average(self.y, weights=weights)])

    def residuals(self, scores: np.ndarray) -> np.ndarray:
        return self.y - scores

    def set_steps(self, *_: np.ndarray) -> None:
        """A leaf's mean residual is already the best step."""

    def by_row(self, scores: np.ndarray) -> np.ndarray:
        return (self.y - scores[0]) ** 2


class LogLoss:
    """Two classes have one line of scores: the log-odds of the second."""

    def __init__(self, labels: np.ndarray, n_classes: int) -> None:
        self.is_two = n_classes == 2
        self.truth = (labels == np.arange(n_classes)[:, None]).astype(float)
        self.scored = slice(self.is_two, None)

    def start(self, weights: np.ndarray | None) -> np.ndarray:
        logs = np.log(np.average(self.truth, 1, weights).clip(EPSILON, 1 - EPSILON))
        return logs[1:] - logs[0] if self.is_two else logs - logs.mean()

    def residuals(self, scores: np.ndarray) -> np.ndarray:
        return self.truth[self.scored] - probabilities(scores)[self.scored]

    def set_steps(
        self, values: np.ndarray, leaves: np.ndarray, residuals: np.ndarray, weights: np.ndarray
    ) -> None:
        """Replace each leaf's mean residual by one step of Newton's method."""
        misses = np.abs(residuals)
        slopes, curvatures = (
            np.bincount(leaves, weights * by_row, len(values))
            for by_row in (residuals, misses * (1 - misses))
        )
        steps = np.divide(slopes, curvatures, out=np.zeros_like(slopes), where=curvatures > 1e-150)
        values[:] = steps if self.is_two else steps * (1 - 1 / len(self.truth))

    def by_row(self, scores: np.ndarray) -> np.ndarray:
        if self.is_two:  # Doubled, as in scikit-learn's `train_score_`.
            softplus = np.maximum(scores[0], 0) + np.log1p(np.exp(-np.abs(scores[0])))
            return 2 * (softplus - self.truth[1] * scores[0])
        return logsumexp(scores, axis=0) - (self.truth * scores).sum(axis=0)


def probabilities(scores: np.ndarray) -> np.ndarray:
    """A line for each class."""
    if len(scores) > 1:
        return softmax(scores, axis=0)
    return np.vstack([1 - (second := expit(scores)), second])
