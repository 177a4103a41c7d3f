"""Checks on the estimators' data and parameters."""

from collections.abc import Collection
from numbers import Integral, Real
from typing import Any, TypeGuard

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils import check_random_state
from sklearn.utils.class_weight import compute_sample_weight
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import _check_sample_weight, check_is_fitted, validate_data

from ..base import refuse_dates
from .walking import Rows

_FLOATS = [np.float64, np.float32]  # A float32 table needs no copy: it converts exactly.


def training_set(model: BaseEstimator, X: ArrayLike, y: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    if hasattr(y, "isna") and np.asarray(y.isna()).any():  # scikit-learn trips over pandas.NA.
        raise ValueError("Input y contains NaN or another missing value. Drop those rows.")
    refuse_dates(X)
    if (
        _is_plain(X, 2, "f")
        and _is_plain(y, 1, "biuU" + "f" * isinstance(model, RegressorMixin))
        and len(X) == len(y)
    ):
        if (
            X.dtype in _FLOATS and not np.isinf(X).any()
        ):  # A tiny fit would go mostly on the checks below.
            model.n_features_in_ = X.shape[1]
            vars(model).pop("feature_names_in_", None)
            return X, y
    with np.errstate(invalid="ignore"):  # The check for infinities sums X, which may overflow.
        return validate_data(model, X, y, dtype=_FLOATS, ensure_all_finite="allow-nan")


def rows_to_predict(model: BaseEstimator, X: ArrayLike) -> Rows:
    check_is_fitted(model)
    refuse_dates(X)
    return as_rows(
        validate_data(model, X, dtype=_FLOATS, order="C", ensure_all_finite=False, reset=False)
    )


def as_rows(X: np.ndarray) -> Rows:
    """Refuses infinities. One quick product shows most tables to have neither those nor gaps."""
    cells = (X := np.ascontiguousarray(X)).ravel()
    with np.errstate(all="ignore"):
        if np.isfinite(cells @ cells):
            return Rows(X, False)
    if np.isinf(cells).any():
        raise ValueError("Input X contains infinity.")
    return Rows(X, True)


def classes_and_labels(y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The sorted classes, and each row's index among them."""
    try:
        classes, labels = np.unique(y, return_inverse=True)
    except TypeError:
        kinds = " and ".join(sorted({type(label).__name__ for label in y}))
        raise ValueError(f"Labels must be all numbers or all strings, but y has {kinds}.") from None
    if y.dtype.kind not in "biuU":  # These are always valid labels.
        check_classification_targets(y)
    return classes, labels


def finite_numbers(y: np.ndarray) -> np.ndarray:
    try:
        numbers = y.astype(float, copy=False)
    except (TypeError, ValueError) as error:
        raise ValueError(f"For regression, y must hold numbers: {error}.") from None
    if not np.isfinite(numbers).all():
        raise ValueError("Input y contains NaN, infinity or a missing value.")
    return numbers


def weights(
    sample_weight: ArrayLike | None,
    y: np.ndarray,
    class_weight: Any = None,
    balance_weights: bool = False,
) -> np.ndarray | None:
    """Each row's weight, or None if all are equal. The mean of those above 0 is 1.

    As in scikit-learn, "balanced" balances a tree's rows, and a forest's weights.
    """
    if sample_weight is None and class_weight is None:
        return None
    found = _check_sample_weight(sample_weight, y, dtype=float, ensure_non_negative=True)
    if not (class_weight is None or isinstance(class_weight, dict)):
        check_choice("class_weight", class_weight, ["balanced"])
        labels = np.unique(y, return_inverse=True)[1]
        totals = np.bincount(labels, found if balance_weights else None)
        found = found / np.where(totals > 0, totals, 1)[labels]
    elif class_weight:
        for label, weight in class_weight.items():
            check_between(f"class_weight[{label!r}]", weight, 0, np.inf)
        found = found * compute_sample_weight(class_weight, y)
    if not found.any():
        raise ValueError("Every row has a weight of zero.")
    found = found / found.max()
    return None if found.min() == 1 else found * (np.count_nonzero(found) / found.sum())


def rows_that_count(n_rows: int, weights: np.ndarray | None) -> np.ndarray:
    return np.arange(n_rows) if weights is None else np.flatnonzero(weights)


def check_tree_parameters(model: Any) -> None:
    if model.max_depth is not None:
        check_whole("max_depth", model.max_depth, least=0)
    if _is_number(model.min_samples_split, Integral):
        check_whole("min_samples_split", model.min_samples_split, least=2)
    else:
        check_between("min_samples_split", model.min_samples_split, 0, 1, "(]")
    check_whole("min_samples_leaf", model.min_samples_leaf, least=1)
    check_between("ccp_alpha", model.ccp_alpha, 0, np.inf, "[]")


def check_choice(name: str, value: Any, choices: Collection[str]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise ValueError(f"{name} must be {' or '.join(map(repr, choices))}; got {value!r}.")


def check_between(name: str, value: Any, low: float, high: float, ends: str = "[)") -> None:
    left_out = [end for end, bracket in zip((low, high), ends) if bracket in "()"]
    if not (_is_number(value, Real) and low <= value <= high and value not in left_out):
        raise ValueError(
            f"{name} must be a number in {ends[0]}{low}, {high}{ends[1]}; got {value!r}."
        )


def check_flag(name: str, value: Any) -> None:
    if not isinstance(value, bool | np.bool_):
        raise ValueError(f"{name} must be True or False; got {value!r}.")


def check_jobs(n_jobs: Any) -> None:
    if not (n_jobs is None or (_is_number(n_jobs, Integral) and n_jobs)):
        raise ValueError(f"n_jobs must be None or a whole number other than 0; got {n_jobs!r}.")


def check_whole(name: str, value: Any, least: int) -> None:
    if not (_is_number(value, Integral) and value >= least):
        raise ValueError(f"{name} must be a whole number, {least} or more; got {value!r}.")


def columns_to_draw(max_features: Any, n_dims: int) -> int:
    named = {None: n_dims, "sqrt": np.sqrt(n_dims), "log2": np.log2(n_dims)}
    if isinstance(max_features, str | None) and max_features in named:
        return max(1, int(named[max_features]))
    if _is_number(max_features, Integral):
        if 1 <= max_features <= n_dims:
            return int(max_features)
    elif _is_number(max_features, Real) and 0 < max_features <= 1:
        return max(1, int(max_features * n_dims))
    raise ValueError(
        f"max_features must be 'sqrt', 'log2', None, a whole number from 1 to {n_dims} (the number "
        f"of columns), or a fraction above 0 and at most 1; got {max_features!r}."
    )


def generator(random_state: Any) -> np.random.Generator:
    try:
        return np.random.default_rng(check_random_state(random_state).randint(2**31, size=4))
    except ValueError:
        raise ValueError(
            "random_state must be None, a RandomState or a whole number from 0 to 2**32 - 1; "
            f"got {random_state!r}."
        ) from None


def _is_plain(array: Any, dimensions: int, kinds: str) -> TypeGuard[np.ndarray]:
    return (
        type(array) is np.ndarray
        and array.ndim == dimensions
        and array.dtype.kind in kinds
        and array.size > 0
    )


def _is_number(value: Any, kind: type) -> bool:
    return isinstance(value, kind) and not isinstance(value, bool)
