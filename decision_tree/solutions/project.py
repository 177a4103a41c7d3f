from collections.abc import Callable

import numpy as np

from ..kit import average_cost


def precision_recall(y: np.ndarray, refused: np.ndarray) -> tuple[float, float]:
    """The share of the refused that are bad, and the share of the bad that are refused."""
    caught = int(np.sum(y[refused]))
    return caught / max(int(np.sum(refused)), 1), caught / max(int(np.sum(y)), 1)


def best_threshold(y: np.ndarray, risks: np.ndarray, miss_cost: float, alarm_cost: float) -> float:
    """A threshold at which refusing the rows with `risks > threshold` costs least."""
    candidates = [-np.inf, *np.unique(risks)]
    costs = [average_cost(y, risks > each, miss_cost, alarm_cost) for each in candidates]
    return float(candidates[np.argmin(costs)])


def fill_gaps(X: np.ndarray, X_new: np.ndarray) -> np.ndarray:
    """A copy of `X_new`, with each gap filled by the median of that column of `X`."""
    known = [column[~np.isnan(column)] for column in X.T]
    medians = [np.median(values) if len(values) else 0 for values in known]
    return np.where(np.isnan(X_new), medians, X_new)


def fractional_rows(
    values: np.ndarray, weights: np.ndarray, pos: float
) -> tuple[np.ndarray, np.ndarray]:
    """The weight that each row has on the left of the question `value <= pos`, and on the right."""
    is_gap, goes_left = np.isnan(values), values <= pos
    share = weights[goes_left].sum() / weights[~is_gap].sum()
    left = weights * np.where(is_gap, share, goes_left)
    return left, weights - left


def stratified_folds(y: np.ndarray, k: int, rng: np.random.Generator) -> np.ndarray:
    """For each row a random fold from 0 to `k - 1`, with each class spread evenly over them."""
    folds = np.zeros_like(y)
    for label in np.unique(y):
        rows = rng.permutation(np.flatnonzero(y == label))
        folds[rows] = np.arange(len(rows)) % k
    return folds


def cross_validate(model: Callable, X: np.ndarray, y: np.ndarray, folds: np.ndarray) -> np.ndarray:
    """Each row's risk, from `model` when it learns from the rows of all the other folds."""
    risks = np.zeros(len(y))
    for fold in np.unique(folds):
        held_out = folds == fold
        risks[held_out] = model(X[~held_out], y[~held_out], X[held_out])
    return risks


def my_model(X: np.ndarray, y: np.ndarray, X_new: np.ndarray, setting: int = 4) -> np.ndarray:
    """Learn from `X` and `y`, and return a risk for each row of `X_new`."""
    # Boosted stumps, for `3**setting` rounds. Columns from 19 on are age and marital status.
    X, X_new = X[:, :19], X_new[:, :19]
    old, new = (np.hstack([fill_gaps(X, rows), np.isnan(rows)]) for rows in (X, X_new))
    cuts = np.quantile(old, np.linspace(0.1, 0.9, 9), axis=0)
    questions = {(dim, pos) for row in cuts for dim, pos in enumerate(row)}
    dims, positions = map(list, zip(*sorted(questions)))
    shares = np.mean(old[:, dims] <= positions, axis=0)
    stumps, new_stumps = ((rows[:, dims] <= positions) - shares for rows in (old, new))
    sizes, steps = np.sum(stumps**2, axis=0) + 1, np.zeros(len(dims))
    for _ in range(3**setting):
        fits = (y - y.mean() - stumps @ steps) @ stumps
        best = np.argmax(fits**2 / sizes)
        steps[best] += 0.3 * fits[best] / sizes[best]
    return y.mean() + new_stumps @ steps
