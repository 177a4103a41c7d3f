"""Yes/no tables, trees on them, and the rules of the enumeration."""

import functools
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import product
from numbers import Integral
from typing import Any

import numpy as np

from ..kit import BinaryNode, Leaf, Tree
from ..kit.compare import same
from ..solutions import count_trees, lowest_impurity
from ..specification import Fault
from .tree_building import is_majority

Path = tuple[tuple[int, int], ...]  # The column and the answer of each question so far.


def table(
    seed: int, classes: Sequence[Any], rows: int, columns: int, full: bool = False
) -> tuple[np.ndarray, np.ndarray]:
    """A `full` table also has one row of every kind, so that no question leaves a side empty."""
    rng = np.random.default_rng(seed)
    X = rng.integers(0, 2, (rows, columns))
    if full:
        X = np.vstack([X, list(product([0, 1], repeat=columns))])
    return X, rng.choice(np.array(classes), len(X))


def trees_with_tables(
    seed: int, classes: Sequence[Any], rows: int, full: bool = False
) -> Iterator[tuple[Tree, np.ndarray, np.ndarray]]:
    """Trees of depth 0 to 4 with arbitrary labels, each with a table of its own."""
    rng = np.random.default_rng(seed)

    def grow(columns: list[int], levels: int) -> Tree:
        if levels == 0:
            return Leaf(classes[int(rng.integers(len(classes)))])
        dim, *rest = rng.permutation(columns).tolist()
        left, right = rng.permutation([levels - 1, int(rng.integers(levels))]).tolist()
        return BinaryNode(dim, 0.5, grow(rest, left), grow(rest, right))

    for number, levels in enumerate([0, 1, 2, 2, 3, 4]):
        yield grow([0, 1, 2, 3], levels), *table(100 * seed + number, classes, rows, 4, full)


@functools.cache  # Every student meets the same searches.
def search(
    seed: int, classes: tuple[Any, ...], rows: int, columns: int, max_depth: int
) -> tuple[np.ndarray, np.ndarray, float]:
    """A table, and the lowest total impurity on it."""
    X, y = table(seed, classes, rows, columns)
    return X, y, lowest_impurity(X, y, max_depth)


def is_every_tree(trees: Any, X: np.ndarray, y: np.ndarray, max_depth: int) -> str | None:
    """Accepts any order and any tied label. Names the first fault, or returns None."""
    if not isinstance(trees, list | tuple | np.ndarray):
        return "the result must be a list of trees"

    @functools.cache
    def counts_at(path: Path) -> Counter:
        labels = y[np.all(X[:, [dim for dim, _ in path]] == [value for _, value in path], axis=1)]
        return Counter(labels.tolist()) or counts_at(path[:-1])

    @functools.cache
    def commonest(path: Path) -> set[Any]:
        return {label for label in counts_at(path) if is_majority(label, counts_at(path))}

    shapes = set()
    for tree in trees:
        if isinstance(tree, Leaf):
            return "a lone leaf is not one of the trees"
        ends = dict(_ends(tree, (), X.shape[1], max_depth))
        for path, end in ends.items():
            if isinstance(end, BinaryNode):
                said = "a question is too deep, repeated on its path, or not a column at 0.5"
                return Fault.at(tree, said)
            if not isinstance(end, Leaf):
                return "every part of a tree must be a Leaf or a BinaryNode"
            is_plainly_right = type(end.label) in (int, str) and end.label in commonest(path)
            if not (is_plainly_right or is_majority(end.label, counts_at(path))):
                said = "a leaf's label is not a most common one or, with no rows, its parent's"
                return Fault.at(tree, said)
        shapes.add(tuple(ends))
    if len(shapes) < len(trees):
        return "two of the trees ask the same questions in the same places"
    if len(shapes) == (count := count_trees(X.shape[1], max_depth)):
        return None
    return f"some trees are missing\nThe list has {len(shapes)} of the {count}."


def _ends(node: Any, path: Path, columns: int, max_depth: int) -> Iterator[tuple[Path, Any]]:
    """Follow every question that the rules allow. In a right tree, only leaves remain."""
    if (
        isinstance(node, BinaryNode)
        and isinstance(node.dim, int | Integral)
        and 0 <= node.dim < columns
        and node.dim not in dict(path)
        and ((type(node.pos) is float and node.pos == 0.5) or same(node.pos, 0.5))
        and len(path) < max_depth
    ):
        for answer, child in enumerate([node.left, node.right]):
            yield from _ends(child, (*path, (node.dim, answer)), columns, max_depth)
    else:
        yield path, node
