"""Turn what a caller gave into arrays, or say what is wrong with it."""

import numpy as np
from numpy.typing import ArrayLike


def as_table(X: ArrayLike) -> np.ndarray:
    """Rows of numbers, categories or both, with nothing missing."""
    table = _array(X, "X")
    if table.ndim != 2:
        raise ValueError(f"X must be 2-D, one row per item, but its shape is {table.shape}.")
    return table


def as_numbers(X: ArrayLike) -> np.ndarray:
    """Rows of finite numbers."""
    table = as_table(X)
    try:
        numbers = table.astype(float, casting="same_kind" if table.dtype.kind != "O" else "unsafe")
    except (TypeError, ValueError) as error:
        raise ValueError(f"X must hold real numbers only: {error}") from None
    if not np.isfinite(numbers).all():
        row, column = np.argwhere(~np.isfinite(numbers))[0]
        raise ValueError(f"X is NaN or infinite in row {row}, column {column}.")
    return numbers


def as_labels(y: ArrayLike, rows: int | None = None, name: str = "y") -> np.ndarray:
    """One label for each of `rows` rows."""
    labels = _array(y, name)
    if labels.ndim != 1:
        raise ValueError(f"{name} must be 1-D, one value per row, but its shape is {labels.shape}.")
    if rows is not None and len(labels) != rows:
        raise ValueError(f"The lengths differ: there are {rows} rows but {name} has {len(labels)}.")
    if labels.dtype == object and len({isinstance(label, str) for label in labels}) > 1:
        raise ValueError(f"{name} mixes text and numbers. Use one or the other.")
    return labels


def _array(given: ArrayLike, name: str) -> np.ndarray:
    try:
        array = np.asarray(given)
    except ValueError:
        raise ValueError(f"The rows of {name} have unequal lengths.") from None
    if array.dtype.kind == "U" and not isinstance(given, np.ndarray):
        # numpy turns numbers and NaN into text when they stand beside text.
        objects = np.asarray(given, dtype=object)
        array = array if all(isinstance(item, str) for item in objects.flat) else objects
    if array.ndim and not len(array):
        raise ValueError(f"{name} is empty: it has no rows.")
    missing = np.vectorize(_is_missing, "?")(array) if array.dtype == object else array != array
    if array.ndim and missing.any():
        raise ValueError(
            f"{name} has a missing value (NaN or None) in row {missing.nonzero()[0][0]}."
        )
    return array


def _is_missing(value: object) -> bool:
    same = value == value  # Neither True nor False for pandas' NA.
    return value is None or not (isinstance(same, bool | np.bool_) and same)
