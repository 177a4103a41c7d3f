"""Input checks for the public functions, kept apart so that the solutions read as pseudocode."""

import functools
import inspect
from collections import Counter
from collections.abc import Callable
from numbers import Integral
from typing import Any, TypeVar

import numpy as np

from .kit import BinaryNode, CategoryNode, Leaf, Split
from .kit.inputs import as_labels, as_numbers, as_table

Result = TypeVar("Result")


def validated(function: Callable[..., Result], numeric: bool = False) -> Callable[..., Result]:
    """`function`, with each argument checked according to its name. `X` may have to be `numeric`."""
    signature = inspect.signature(function)

    @functools.wraps(function)
    def checked(*args: Any, **kwargs: Any) -> Result:
        given = signature.bind(*args, **kwargs).arguments
        if numeric:
            given["X"] = as_numbers(given["X"])
        _check(given)
        try:
            return function(**given)
        except RecursionError:
            raise ValueError(
                f"The tree is too deep for {function.__name__}, which recurses."
            ) from None

    return checked


def _check(given: dict[str, Any]) -> None:
    rows = None
    if "X" in given:
        given["X"] = _unboxed(as_table(given["X"]))
        rows = len(given["X"])
    if "values" in given:
        given["values"] = as_labels(given["values"], name="values")
        rows = len(given["values"])
    if "y" in given:
        given["y"] = _unboxed(as_labels(given["y"], rows))
        _check_counts(given["y"], given.get("y_counts"), "y_counts")
    if "split" in given:
        _check_split(given["split"])
    if "tree" in given:
        _check_tree(given["tree"], given.get("X"))
    limit = given.get("max_depth")
    if limit is not None and (not isinstance(limit, Integral) or limit < 0):
        raise ValueError(f"max_depth must be None or a whole number from 0 up, not {limit!r}.")


def _unboxed(array: np.ndarray) -> np.ndarray:
    """`tolist` leaves numpy scalars in an array of objects, and they would end up in a tree."""
    unbox = np.frompyfunc(lambda item: item.item() if isinstance(item, np.generic) else item, 1, 1)
    return np.asarray(unbox(array)) if array.dtype == object else array


def _check_counts(y: np.ndarray, counts: Any, name: str) -> None:
    if counts is not None and Counter(counts) != Counter(y.tolist()):
        raise ValueError(f"{name} does not agree with the labels.")


def _check_split(split: Any) -> None:
    if not isinstance(split, Split):
        raise TypeError(f"split must be a Split, not {type(split).__name__}.")
    _check_counts(as_labels(split.y_left, name="y_left"), split.counts_left, "counts_left")
    _check_counts(as_labels(split.y_right, name="y_right"), split.counts_right, "counts_right")


def _check_tree(tree: Any, X: np.ndarray | None) -> None:
    nodes, numeric = [tree], set()
    for node in nodes:
        if isinstance(node, Leaf):
            continue
        if isinstance(node, BinaryNode):
            nodes += [node.left, node.right]
            numeric.add(node.dim)
        elif isinstance(node, CategoryNode):
            nodes += node.branches.values()
        else:
            raise TypeError(f"A tree is made of nodes and leaves, not of {type(node).__name__}.")
        if X is not None and node.dim >= X.shape[1]:
            raise ValueError(f"The tree asks about column {node.dim}; X has {X.shape[1]} columns.")
    if X is not None and X.dtype.kind in "OU":
        for dim in numeric:
            if any(isinstance(value, str) for value in X[:, dim]):
                raise ValueError(f"The tree needs numbers in column {dim} of X, not text.")
