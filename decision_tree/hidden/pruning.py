"""Inputs for `pruning`, and its rules. A rule names the first fault it finds, or returns None."""

import functools
from collections import Counter
from collections.abc import Iterator
from itertools import islice, product
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from ..kit import BinaryNode, Leaf, Split, Tree, split_generator
from ..kit.compare import TOLERANCE, same
from ..solutions import (
    build_tree,
    count_errors,
    link_strength,
    reduced_error_prune,
    weakest_link,
    weighted_variance,
)
from ..specification import located
from . import cases
from .tree_building import NOT_A_TREE, best_questions, is_majority, question_fault

Table = tuple[np.ndarray, np.ndarray]


class Case(NamedTuple):
    """A tree, the rows that it was grown from, and validation rows."""

    tree: Any
    X: np.ndarray
    y: np.ndarray
    X_val: np.ndarray
    y_val: np.ndarray

    def sides(self) -> Iterator["Case"]:
        tree, X, y, X_val, y_val = self
        left, left_val = X[:, tree.dim] <= tree.pos, X_val[:, tree.dim] <= tree.pos
        yield Case(tree.left, X[left], y[left], X_val[left_val], y_val[left_val])
        yield Case(tree.right, X[~left], y[~left], X_val[~left_val], y_val[~left_val])


@functools.cache
def grown(
    seed: int, classes: tuple, max_depth: int | None = None, count: int = 6
) -> list[tuple[Tree, np.ndarray, np.ndarray]]:
    """Trees with at least one question, each with the rows that it was grown from."""
    return [case[:3] for case in islice(_noisy_cases(seed, classes, 28, 1, max_depth), count)]


@functools.cache
def close_calls(
    seed: int, classes: tuple, max_depth: int | None = None, count: int = 8
) -> list[Case]:
    """So few validation rows that errors tie and nodes go unreached. Some lie on thresholds."""
    return list(islice(_noisy_cases(seed, classes, 18, 12, max_depth), count))


@functools.cache
def clear_calls(seed: int, classes: tuple, count: int = 6) -> list[Case]:
    """Pruning meets no tie in errors and no row on a threshold, and cuts some but not all."""
    shifted = (
        case._replace(X_val=case.X_val + 0.5) for case in _noisy_cases(seed, classes, 12, 50)
    )
    clear = (case for case in shifted if _is_clear(case))
    return list(islice((case for case in clear if _is_partly_pruned(case)), count))


def on_thresholds() -> tuple[Tree, np.ndarray, np.ndarray]:
    """Each threshold equals the last value on its left, and the weakest link is below the top."""
    left, right = BinaryNode(0, 2.0, Leaf(1), Leaf(0)), BinaryNode(0, 7.0, Leaf(1), Leaf(0))
    y = np.repeat([1, 0, 1, 0], [3, 1, 4, 3])
    return BinaryNode(0, 3.0, left, right), np.arange(len(y), dtype=float)[:, None], y


def strong_link() -> tuple[Tree, np.ndarray, np.ndarray]:
    """A strength over 1,000, which a leaf that reports 999 in place of infinity would beat."""
    y = np.repeat([0, 1], [1001, 1002])
    return BinaryNode(0, 0.5, Leaf(0), Leaf(1)), y[:, None].astype(float), y


def _noisy_cases(
    seed: int, classes: tuple, rows: int, rows_val: int, max_depth: int | None = None
) -> Iterator[Case]:
    """Labels lie in slanting bands, but three in ten are random. Thresholds are whole numbers."""
    rng = np.random.default_rng(seed)

    def labelled(X: np.ndarray) -> Table:
        bands = (X @ [2, 1] + 3 * rows) * len(classes) // (6 * rows)
        noise = rng.integers(len(classes), size=len(X))
        return X.astype(float), np.array(classes)[np.where(rng.random(len(X)) < 0.3, noise, bands)]

    while True:
        X, y = labelled(2 * np.column_stack([rng.permutation(rows) for _ in range(2)]) - rows)
        if isinstance(tree := build_tree(X, y, max_depth), BinaryNode):
            yield Case(tree, X, y, *labelled(rng.integers(-rows, rows, (rows_val, 2))))


def _is_clear(case: Case) -> bool:
    if isinstance(case.tree, Leaf):
        return True
    if not all(map(_is_clear, case.sides())):
        return False
    below = sum(count_errors(reduced_error_prune(*side), *side[3:]) for side in case.sides())
    return all(count_errors(leaf, *case[3:]) != below for leaf in _majority_leaves(case.y))


def _is_partly_pruned(case: Case) -> bool:
    pruned = reduced_error_prune(*case)
    return isinstance(pruned, BinaryNode) and pruned != case.tree


def number_tables(seed: int, count: int = 5, rows: int = 14, values: int = 1000) -> Iterator[Table]:
    """Targets are quarters, so that equal ones have a variance of exactly 0."""
    rng = np.random.default_rng(seed)
    for X, _ in cases.tables(seed, [0], count, rows, values):
        yield X, rng.integers(-60, 60, len(X)) / 4


def prices() -> Table:
    """Every split of the whole table has a weighted variance above 1e12, and none ties."""
    return np.arange(5.0)[:, None], np.array([2, 71, 9, 180, 43]) * 1e5


def number_splits(seed: int, whole: bool = False) -> Iterator[Split]:
    """Splits with sides of many sizes, down to one row. If `whole`, the targets are integers."""
    for X, y in number_tables(seed, count=3):
        every = list(split_generator(X[:, :1], y.astype(int) if whole else y, keep_counts=False))
        yield from [*every[:-1:3], every[-1]]


def is_pruned(result: Any, *given: Any) -> str | None:
    if not _is_tree(result):
        return NOT_A_TREE
    if not any(same(result, tree) for tree in prunings(Case(*given))):
        return "the tree is not one that the rules of pruning give, whichever tied labels are taken"
    return None


def prunings(case: Case) -> dict[Tree, int]:
    """Every tree that some choice among tied labels leads to, with its validation errors."""
    leaves = {leaf: int(np.sum(case.y_val != leaf.label)) for leaf in _majority_leaves(case.y)}
    if isinstance(case.tree, Leaf):
        return dict(leaves.items())
    lefts, rights = map(prunings, case.sides())
    results: dict[Tree, int] = {}
    for left, right, leaf in product(lefts, rights, leaves):
        below = lefts[left] + rights[right]
        best = (
            leaf if leaves[leaf] <= below else BinaryNode(case.tree.dim, case.tree.pos, left, right)
        )
        results[best] = min(leaves[leaf], below)
    return results


def has_lowest_strength(result: Any, tree: Tree, X: np.ndarray, y: np.ndarray) -> str | None:
    if not isinstance(result, list | tuple) or len(result) != 2:
        return "the result must be a pair of a strength and a tree"
    lowest, _ = weakest_link(tree, X, y)
    if same(result[0], lowest):
        return None
    if isinstance(result[0], Real) and result[0] < lowest:
        return "the strength is lower than that of any question, each judged on its own rows"
    return "the strength is not the lowest of any node"


def is_weakest_link(result: Any, tree: Tree, X: np.ndarray, y: np.ndarray) -> str | None:
    if fault := has_lowest_strength(result, tree, X, y):
        return fault
    if not _is_tree(result[1]):
        return NOT_A_TREE
    if same(result[1], tree):
        return "no node has been made a leaf"
    return _cut_fault(result[1], tree, X, y, result[0])


@located
def _cut_fault(cut: Any, tree: Any, X: np.ndarray, y: np.ndarray, lowest: float) -> str | None:
    if same(cut, tree):
        return None
    if isinstance(tree, Leaf):
        return "a part of the tree has changed, other than by becoming a leaf"
    if isinstance(cut, Leaf):
        if not same(lowest, link_strength(tree, X, y)):
            return "a node has been made a leaf that is not a weakest link"
        common = is_majority(cut.label, Counter(y.tolist()))
        return None if common else "the new leaf's label is not a most common one"
    if not same([cut.dim, cut.pos], [tree.dim, tree.pos]):
        return "a part of the tree has changed, other than by becoming a leaf"
    left = X[:, tree.dim] <= tree.pos
    return _cut_fault(cut.left, tree.left, X[left], y[left], lowest) or _cut_fault(
        cut.right, tree.right, X[~left], y[~left], lowest
    )


@located
def is_regression_tree(
    tree: Any, X: np.ndarray, y: np.ndarray, max_depth: int | None = None
) -> str | None:
    free = len(set(y.tolist())) > 1 and max_depth != 0
    questions = best_questions(X, y, weighted_variance) if free else []
    if isinstance(tree, Leaf):
        if questions:
            return "the tree has a leaf where the rules say to keep splitting"
        is_mean = same(tree.label, y.mean(), max(TOLERANCE, 1e-12 * abs(y).max()))
        return None if is_mean else "a leaf does not hold the mean of its targets"
    if not isinstance(tree, BinaryNode):
        return NOT_A_TREE
    if not questions:
        return "the tree splits a node where the rules say to stop"
    if fault := question_fault(tree, X, y, weighted_variance):
        return fault
    left, remaining = X[:, tree.dim] <= tree.pos, None if max_depth is None else max_depth - 1
    return is_regression_tree(tree.left, X[left], y[left], remaining) or is_regression_tree(
        tree.right, X[~left], y[~left], remaining
    )


def _majority_leaves(y: np.ndarray) -> list[Leaf]:
    counts = Counter(y.tolist())
    return [Leaf(label) for label, count in counts.items() if count == max(counts.values())]


def _is_tree(tree: Any) -> bool:
    nodes = [tree]
    for node in nodes:
        if isinstance(node, BinaryNode):
            nodes += [node.left, node.right]
    return all(isinstance(node, Leaf | BinaryNode) for node in nodes)
