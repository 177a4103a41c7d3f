"""Made-up tables of many kinds, for timing the estimators."""

from collections.abc import Callable

import numpy as np
from sklearn import datasets

Table = tuple[np.ndarray, np.ndarray]
Maker = Callable[[int, int], Table]  # Given the numbers of rows and columns.


def clusters(classes: int, rows: int, columns: int) -> Table:
    return datasets.make_classification(
        rows,
        columns,
        n_informative=min(columns, 10),
        n_redundant=0,
        n_classes=classes,
        random_state=1,
    )


def friedman(rows: int, columns: int) -> Table:
    return datasets.make_friedman1(rows, columns, noise=1, random_state=1)


def levels(values: int, classes: int, rows: int, columns: int) -> Table:
    """Clusters, with every column rounded to a few values."""
    X, y = clusters(classes, rows, columns)
    return np.digitize(X, np.quantile(X, np.arange(1, values) / values)).astype(float), y


def shells(rows: int, columns: int) -> Table:
    return datasets.make_gaussian_quantiles(n_samples=rows, n_features=columns, random_state=1)


def noise(rows: int, columns: int) -> Table:
    rng = np.random.default_rng(1)
    return rng.random((rows, columns)), rng.integers(2, size=rows)


def records(rows: int, columns: int) -> Table:
    """A skewed amount to predict from equal numbers of amounts, counts and rare flags."""
    rng = np.random.default_rng(1)
    shape = rows, columns // 3
    X = np.hstack([rng.lognormal(size=shape), rng.poisson(4, shape), rng.random(shape) < 0.1])
    return X, np.log1p(X) @ rng.random(X.shape[1]) * rng.lognormal(0, 0.1, rows)


def one_hot(rows: int, columns: int) -> Table:
    """Three classes, from categories of ten values that have a column for each value."""
    rng = np.random.default_rng(1)
    X = np.eye(10)[rng.integers(10, size=(rows, columns // 10))].reshape(rows, -1)
    return X, (X @ rng.normal(size=(columns, 3)) + rng.gumbel(size=(rows, 3))).argmax(axis=1)


def word_counts(rows: int, columns: int) -> Table:
    """Four topics, each with its own rate for each word. Most counts are 0."""
    rng = np.random.default_rng(1)
    y = rng.integers(4, size=rows)
    return rng.poisson(rng.gamma(1, 0.3, (4, columns))[y]).astype(float), y


def survey(rows: int, columns: int) -> Table:
    """A rounded score from related answers, a third on a 7-point scale and the rest in tenths."""
    rng = np.random.default_rng(1)
    traits = rng.normal(size=(rows, 3))
    X = (traits @ rng.normal(size=(3, columns)) + rng.normal(size=(rows, columns))).round(1)
    X[:, ::3] = X[:, ::3].round().clip(-3, 3)
    return X, (10 * traits[:, 0] * traits[:, 1]).round()


def bundled(load: Callable[..., Table], rows: int, columns: int) -> Table:
    return load(return_X_y=True)


def sensors(rows: int, columns: int) -> Table:
    """Four states, from readings that drift together and have heavy tails."""
    rng = np.random.default_rng(2)
    X = rng.standard_t(3, (rows, columns)).cumsum(axis=1)
    return X, (X[:, 1] * X[:, -1] > 1) + 2 * (
        np.diff(X)[:, 2:5].sum(axis=1) > rng.normal(size=rows)
    )


def prices(rows: int, columns: int) -> Table:
    """A price from sizes in whole numbers, some of them small."""
    rng = np.random.default_rng(2)
    X = rng.geometric(np.geomspace(0.002, 0.5, columns), (rows, columns)).astype(float)
    return X, np.sqrt(X[:, 0] * X[:, -1]) + 5 * (X[:, 3] > X[:, 4]) + rng.normal(size=rows)


def with_gaps(make: Maker, rows: int, columns: int) -> Table:
    """A tenth of the values are missing."""
    X, y = make(rows, columns)
    return np.where(np.random.default_rng(1).random(X.shape) < 0.1, np.nan, X), y
