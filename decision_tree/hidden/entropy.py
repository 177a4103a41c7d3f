"""Seeded tables and trees of categories, and the rules of ID3."""

import functools
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import product
from numbers import Integral
from typing import Any

import numpy as np

from ..kit import CategoryNode, Leaf, Tree
from ..solutions import information_gain, rules
from ..specification import Fault, located
from . import cases
from .tree_building import TIE, is_majority

# Of unequal lengths, with one inside another, and not in alphabetical order.
CATEGORIES = np.array(["red", "dark red", "blue", "b", "Blue", "10"])


def tables(
    seed: int, classes: Sequence[Any], count: int = 6, rows: int = 24, values: int = 3
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Tables of one to four columns, each with up to `values` categories."""
    for numbers, y in cases.tables(seed, classes, count, rows, values):
        yield CATEGORIES[np.unique(numbers, return_inverse=True)[1].reshape(numbers.shape)], y


def distinct_tables(
    seed: int, classes: Sequence[Any], count: int, values: int = 3
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Tables with no two rows alike, so that no tree runs out of columns."""
    for X, y in tables(seed, classes, count, values=values):
        kept = np.sort(np.unique(X, axis=0, return_index=True)[1])
        yield X[kept], y[kept]


def columns(
    seed: int, classes: Sequence[Any], values: int
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    for X, y in tables(seed, classes, count=3, values=values):
        yield from ((column, y) for column in X.T.copy())


def awkward_columns() -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """One row, one value, one class, no gain, a value for each row, and tiny gains and groups."""
    for values, y in [
        ("p", [1]),
        ("ppppp", [0, 1, 1, 0, 1]),
        ("pqqr", [0, 0, 0, 0]),
        ("pppp" + "q" * 20, [0, 1, 1, 1] * 6),
        ("pqrstuv", [0, 1, 1, 0, 1, 1, 1]),
        ("pqrst", [1, 1, 0, 1, 1]),
        ("pqqqqq", [1, 0, 0, 0, 0, 0]),
        ("p" + "q" * 99, [1] * 5 + [0] * 95),
        ("p" * 31 + "q" * 31, [0, 1] * 31),
    ]:
        yield np.array(list(values)), np.array(y)


def awkward_tables() -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """One row, one class, rows that are alike, no gain, and XOR beside a constant column."""
    for rows, y in [
        ("pq", [1]),
        ("pq qq rp", [0, 0, 0]),
        ("pq pq pq pq pq", [0, 1, 1, 1, 0]),
        ("pq pq pq", [1, 0, 0]),
        ("kpp kpq kqp kqq", [1, 0, 0, 1]),
        ("p p p p q q q q", [0, 1, 1, 1] * 2),
        ("pp pp pp pq qq qq qq", [1, 0, 0, 1, 0, 1, 1]),
    ]:
        yield np.array([list(row) for row in rows.split()]), np.array(y)


def close_calls() -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """The best column wins by less than 0.001, and comes first in one table and last in the other."""
    copies = [5, 2, 4, 1, 3, 1]
    X = np.array(list(product("pq", "pqr"))).repeat(copies, axis=0)
    y = np.array([1, 0, 1, 0, 1, 0]).repeat(copies)
    yield X, y
    yield X[:, ::-1], y


def staircase() -> tuple[np.ndarray, np.ndarray]:
    """Each of 12 columns sets one row apart, so the tree must ask them all on one path."""
    marked = np.eye(13, 12, dtype=bool)
    return np.where(marked, "p", "q"), marked.any(axis=1).astype(int)


def needle() -> tuple[np.ndarray, np.ndarray]:
    """One odd label in 250 rows, which the only column sets apart."""
    odd = np.arange(250) == 100
    return np.where(odd, "p", "q")[:, None], odd.astype(int)


def trees(seed: int, classes: Sequence[Any], count: int = 6, dims: int = 3) -> Iterator[Tree]:
    """Trees that ask no column twice on a path. Every node has a branch for the first two values."""
    rng = np.random.default_rng(seed)

    def grow(unasked: list[int]) -> Tree:
        label = classes[int(rng.integers(len(classes)))]
        if not unasked or rng.random() < 0.15 * (dims - len(unasked)):
            return Leaf(label)
        dim, *others = rng.permutation(unasked).tolist()
        values = rng.permutation(CATEGORIES[: rng.integers(2, 5)]).tolist()
        return CategoryNode(dim, {value: grow(others) for value in values}, label)

    return (grow(list(range(dims))) for _ in range(count))


def rows_for_trees(unseen: bool = False) -> np.ndarray:
    """Rows for `trees`. Unless asked, every value has a branch."""
    return np.array(list(product(CATEGORIES[:5] if unseen else CATEGORIES[:2], repeat=3)))


def leaf_rules(tree: Tree) -> list[tuple]:
    return [rule for rule in rules(tree) if all(operator == "==" for _, operator, _ in rule[0])]


@located
def is_id3_tree(
    tree: Any, X: np.ndarray, y: np.ndarray, asked: tuple[int, ...] = (), defaults: bool = True
) -> str | None:
    """The first fault in `tree`, or None."""
    counts = Counter(y.tolist())
    if isinstance(tree, Leaf):
        if len(counts) > 1 and (X[0] != X).any():
            return "the tree has a leaf where the rules say to keep splitting"
        right = is_majority(tree.label, counts)
        return None if right else "a leaf's label is not a most common one"
    if not isinstance(tree, CategoryNode) or not isinstance(tree.branches, dict):
        return "every part of the tree must be a Leaf, or a CategoryNode with a dict of branches"
    if len(counts) == 1:
        return "the tree splits a node whose labels are all the same"
    if not isinstance(tree.dim, Integral) or tree.dim not in best_columns(X, y):
        return "a node's dim is not the number of a column with the highest gain"
    if tree.dim in asked:
        return "a column is asked twice on one path"
    column, path = X[:, int(tree.dim)], (*asked, int(tree.dim))
    if tree.branches.keys() != set(column.tolist()):
        return "a node does not have just one branch for each value among its own rows"
    if defaults and not is_majority(tree.default, counts):
        return "a node's default is not a most common label among its own rows"
    for value, subtree in tree.branches.items():
        if fault := is_id3_tree(subtree, X[column == value], y[column == value], path, defaults):
            return fault
    return None


has_id3_shape = functools.partial(is_id3_tree, defaults=False)  # So a wrong default costs once.


def is_exact_id3_tree(tree: Any, X: np.ndarray, y: np.ndarray) -> str | None:
    """`is_id3_tree` lets a constant column pass, where it ties at a gain of 0."""
    nodes = [] if (fault := is_id3_tree(tree, X, y)) else [tree]
    for node in nodes:
        if isinstance(node, CategoryNode):
            if len(node.branches) == 1:
                return Fault.at(node, "a node asks about a column that is spent")
            nodes += node.branches.values()
    return fault


def best_columns(X: np.ndarray, y: np.ndarray) -> list[int]:
    gains = [_gain(tuple(column), tuple(y.tolist())) for column in X.T.tolist()]
    return [dim for dim, gain in enumerate(gains) if gain >= max(gains) - TIE]


@functools.lru_cache(maxsize=4096)  # A class meets the same nodes again and again.
def _gain(values: tuple, y: tuple) -> float:
    return information_gain(np.array(values), np.array(y))
