"""The rules of greedy trees. Each function names the first fault that it finds, or returns None."""

import functools
from collections import Counter
from collections.abc import Callable
from numbers import Integral
from typing import Any

import numpy as np

from ..kit import BinaryNode, Leaf, Split, split_generator
from ..kit.compare import same
from ..solutions import weighted_impurity
from ..specification import located

TIE = 1e-9
NOT_A_TREE = "every part of the tree must be a Leaf or a BinaryNode"

Score = Callable[[Split], float]


def is_best_split(split: Any, X: np.ndarray, y: np.ndarray) -> str | None:
    if not best_questions(X, y):
        return None if split is None else "where no split exists, the result must be None"
    if not isinstance(split, Split):
        return "a split exists, so the result must be a Split"
    if fault := question_fault(split, X, y):
        return fault
    left = X[:, split.dim] <= split.pos
    for rows, labels, side in [
        (split.X_left, split.y_left, left),
        (split.X_right, split.y_right, ~left),
    ]:
        if _items(rows, labels) != _items(X[side], y[side]):
            return "a side of the split does not hold the rows and labels that belong there"
    return None


@located
def is_greedy_tree(
    tree: Any, X: np.ndarray, y: np.ndarray, max_depth: int | None = None
) -> str | None:
    counts = Counter(y.tolist())
    stops = len(counts) == 1 or max_depth == 0 or not best_questions(X, y)
    if isinstance(tree, Leaf):
        if not stops:
            return "the tree has a leaf where the rules say to keep splitting"
        return has_majority_leaves(tree, X, y)
    if not isinstance(tree, BinaryNode):
        return NOT_A_TREE
    if stops:
        return "the tree splits a node where the rules say to stop"
    if fault := question_fault(tree, X, y):
        return fault
    left, remaining = X[:, tree.dim] <= tree.pos, None if max_depth is None else max_depth - 1
    return is_greedy_tree(tree.left, X[left], y[left], remaining) or is_greedy_tree(
        tree.right, X[~left], y[~left], remaining
    )


def has_majority_leaves(
    tree: Any, X: np.ndarray, y: np.ndarray, max_depth: int | None = None
) -> str | None:
    """Whether the tree stops at the right depth is left to `is_greedy_tree`."""
    if isinstance(tree, Leaf):
        common = is_majority(tree.label, Counter(y.tolist()))
        return None if common else "a leaf's label is not a most common one"
    if not isinstance(tree, BinaryNode):
        return NOT_A_TREE
    if fault := question_fault(tree, X, y):
        return fault
    left = X[:, tree.dim] <= tree.pos
    return has_majority_leaves(tree.left, X[left], y[left]) or has_majority_leaves(
        tree.right, X[~left], y[~left]
    )


def is_majority(label: Any, counts: Counter) -> bool:
    return any(same(label, other) for other, n in counts.items() if n == max(counts.values()))


def question_fault(
    node: Split | BinaryNode, X: np.ndarray, y: np.ndarray, score: Score = weighted_impurity
) -> str | None:
    for dim, pos in best_questions(X, y, score):
        chosen = isinstance(node.dim, Integral) and same([node.dim, node.pos], [dim, pos])
        if chosen and np.array_equal(X[:, dim] <= node.pos, X[:, dim] <= pos):
            return None
    measure = score.__name__.replace("_", " ")
    return f"a chosen question is not one of those with the lowest {measure}"


def best_questions(
    X: np.ndarray, y: np.ndarray, score: Score = weighted_impurity
) -> list[tuple[int, float]]:
    return _best_questions(tuple(map(tuple, X.tolist())), tuple(y.tolist()), score)


@functools.lru_cache(maxsize=4096)  # A class meets the same nodes again and again.
def _best_questions(X: tuple, y: tuple, score: Score) -> list[tuple[int, float]]:
    scores = {(split.dim, split.pos): score(split) for split in split_generator(X, y)}
    # Rounding noise grows with the scores, and a variance may be huge.
    enough = min(scores.values(), default=0) + TIE * max([1, *scores.values()])
    return [question for question, value in scores.items() if value <= enough]


def _items(X: Any, y: Any) -> Counter | None:
    """Rows with their labels, in any order."""
    try:
        return Counter(zip(map(tuple, np.asarray(X).tolist()), np.asarray(y).tolist(), strict=True))
    except (TypeError, ValueError):
        return None
