"""Inputs for the specifications. Few distinct values make ties and repeats common."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ..kit import BinaryNode, CategoryNode, Leaf, Split, Tree, split_generator
from ..solutions import build_tree
from ..specification import Draw

Table = tuple[np.ndarray, np.ndarray]
WORDS = ("a", "B", "b", "ab", "2", "a long one")


def numbers(draw: Draw) -> Sequence[Any]:
    """The values of one table: whole or not, of either sign, close together or far apart."""
    steps = range(draw.choice(2, 3, 4, 4, 30))
    start, step = draw.choice((0, 1), (-2, 1), (0.0, 1.0), (-1.5, 0.75), (0.0, 2**-20), (1e9, 1.0))
    return [start + step * n for n in steps]


def table(draw: Draw, values: Sequence[Any] = (), columns: int = 4) -> Table:
    values = values or numbers(draw)
    X, y = draw.array(values, draw.size, draw.count(columns)), draw.labels()
    if (
        draw.size >= 4 and X.shape[1] > 1 and draw.random.random() < 0.2
    ):  # XOR, which no question gains on.
        a, b = draw.random.sample(range(X.shape[1]), 2)
        X, y = X[: len(X) // 4 * 4], y[np.resize([0, 1, 1, 0], len(X) // 4 * 4)]
        X[:, [a, b]] = np.resize(
            [[low, high] for low in values[:2] for high in values[:2]], (len(X), 2)
        )
    return X, y


def word_table(draw: Draw) -> Table:
    return table(draw, draw.random.sample(WORDS, draw.choice(2, 2, 3, 5)))


def word_column(draw: Draw) -> Table:
    X, y = word_table(draw)
    return X[:, 0], y


def limit(draw: Draw) -> tuple:
    """The optional argument `max_depth`."""
    return draw.choice((), (), (None,), (0,), (1,), (1,), (2,), (3,))


def split(draw: Draw, y: np.ndarray) -> Split:
    cut = draw.random.randrange(1, len(y))
    X = [[int(row >= cut)] * (1 + cut % 2) for row in range(len(y))]
    return next(split_generator(X, y, keep_counts=draw.choice(True, False)))


def targets(draw: Draw, count: int) -> np.ndarray:
    """Whole or not, huge or tiny, and close together though far from 0."""
    start, step = draw.choice(
        (0, 1), (-3, 2), (0.1, 0.3), (0.7, 1.0), (0.0, 0.001), (0.0, 1e8), (1e6, 5.0)
    )
    return draw.array([start + step * n for n in draw.choice((0, 1), (0, 1, 3), range(9))], count)


def tree(draw: Draw, columns: int, thresholds: Sequence[Any], once: bool = False) -> Tree:
    """Of any shape, with any labels. With `once`, no path asks a column twice."""

    def grow(questions: int, free: list[int]) -> Tree:
        if not (questions and free):
            return Leaf(draw.label())
        dim, left = draw.choice(*free), draw.random.randrange(questions)
        rest = [other for other in free if other != dim or not once]
        return BinaryNode(
            dim, draw.choice(*thresholds), grow(left, rest), grow(questions - 1 - left, rest)
        )

    return grow(draw.count(draw.size, 0 if draw.size < 5 else 2), [*range(columns)])


def tree_and_table(draw: Draw) -> tuple[Tree, np.ndarray, np.ndarray]:
    """Many values lie on a threshold."""
    X, y = table(draw, values := numbers(draw), columns=3)
    return tree(draw, X.shape[1], [float(value) for value in values]), X, y


def reached(draw: Draw) -> tuple[Tree, np.ndarray, np.ndarray]:
    """The same, without the questions that leave a side with no rows."""

    def kept(node: Tree, X: np.ndarray) -> Tree:
        if not isinstance(node, BinaryNode):
            return node
        left = X[:, node.dim] <= node.pos
        if left.all() or not left.any():
            return kept(node.left if left.all() else node.right, X)
        return replace(node, left=kept(node.left, X[left]), right=kept(node.right, X[~left]))

    made, X, y = tree_and_table(draw)
    return kept(made, X), X, y


def word_tree(draw: Draw, columns: int) -> Tree:
    def grow(free: list[int], room: float) -> Tree:
        if not free or draw.random.random() * 2 > room:
            return Leaf(draw.label())
        dim, values = draw.choice(*free), draw.random.sample(WORDS[:4], draw.count(3))
        rest = [other for other in free if other != dim]
        return CategoryNode(
            dim, {v: grow(rest, room / (1 + len(values))) for v in values}, draw.label()
        )

    return grow([*range(columns)], draw.size)


def grown(draw: Draw, lone_leaf: bool = True) -> tuple[Tree, np.ndarray, np.ndarray]:
    """A greedy tree, perhaps cut short, with the rows that it was grown from."""
    rows = draw.size + (not lone_leaf)
    # Between neighbouring floats, the threshold is the lower one.
    start, step = draw.choice((0.0, 2.0), (-4.0, 2.0), (0.0, 2.0), (1.0, 2**-52))
    while True:
        values = [start + step * n for n in range(draw.choice(2, 4, 6))]
        X = draw.array(values, rows, draw.count(3))
        made = build_tree(X, y := draw.labels(rows), draw.choice(None, None, 1, 2))
        if lone_leaf or isinstance(made, BinaryNode):
            return made, X, y


def zigzag(depth: int) -> Tree:
    """One long path, which turns at every step. The value 0 follows it to its end."""
    made: Tree = Leaf(1)
    for n in range(1, depth + 1):
        made = BinaryNode(0, n, made, Leaf(0)) if n % 2 else BinaryNode(0, -n, Leaf(0), made)
    return made


def striped(depth: int) -> tuple[Tree, np.ndarray, np.ndarray]:
    """Alternating labels, and the greedy tree that sets them apart one at a time."""
    made: Tree = Leaf(depth % 2)
    for row in reversed(range(depth)):
        made = BinaryNode(0, row + 0.5, Leaf(row % 2), made)
    return made, np.arange(depth + 1.0)[:, None], np.arange(depth + 1) % 2


def yes_no_chain(depth: int) -> tuple[Tree, np.ndarray, np.ndarray]:
    """Two rows that only the last question tells apart."""
    made: Tree = BinaryNode(0, 0.5, Leaf(0), Leaf(1))
    for dim in range(1, depth):
        made = BinaryNode(dim, 0.5, made, Leaf(0))
    return made, np.eye(2, depth, dtype=int), np.array([1, 0])


def bushy_and_deep(label: int, deep_left: bool) -> Tree:
    """The side with more nodes is not the deeper one."""
    bushy: Tree = Leaf(label)
    for _ in range(3):
        bushy = BinaryNode(1, 0.5, bushy, bushy)
    return BinaryNode(0, 9, zigzag(4), bushy) if deep_left else BinaryNode(0, -9, bushy, zigzag(4))


def close_links(depth: int) -> tuple[Tree, np.ndarray, np.ndarray]:
    """Two long paths that each set one row apart, so that their strengths are nearly the same."""

    def path(first: int, length: int, label: int) -> Tree:
        made: Tree = Leaf(1 - label)
        for row in reversed(range(first, first + length)):
            made = BinaryNode(0, row + 0.5, Leaf(label), made)
        return made

    y = np.array([0] * depth + [1] + [1] * (depth + 1) + [0])
    made = BinaryNode(0, depth + 0.5, path(0, depth, 0), path(depth + 1, depth + 1, 1))
    return made, np.arange(len(y))[:, None], y


def on_a_threshold(label: int) -> tuple[Tree, np.ndarray, np.ndarray]:
    """Between neighbouring floats, the threshold is the lower one."""
    X = np.array([[0.0], [1.0], [1.0], [1 + 2**-52], [1 + 2**-52], [1 + 2**-52]])
    y = np.array([label, 0, 0, label + 1, label + 1, label + 1])
    return build_tree(X, y), X, y


def xor_tree(label: int) -> tuple[Tree, np.ndarray, np.ndarray]:
    X, y = np.array([[0, 0], [0, 1], [1, 0], [1, 1]]), np.array([0, label, label, 0])
    return build_tree(X, y), X, y


def xor_among_decoys(count: int) -> tuple[np.ndarray, np.ndarray, int]:
    """Two questions of no gain sort the rows. Each of `count` others gains, but leads nowhere."""
    pair = np.tile([[0, 0], [0, 1], [1, 0], [1, 1]], (3, 1))
    return np.hstack([np.eye(12, count, dtype=int), pair]), pair.sum(axis=1) % 2, 2


def word_chain(depth: int) -> Tree:
    made: Tree = Leaf(1)
    for dim in range(depth):
        made = CategoryNode(dim, {"a": made}, 0)
    return made


def code(template: str) -> Callable[[int], str]:
    """Arguments as code, with the size in place of `{n}`. A large array is then short to show."""
    return lambda size: template.format(n=size)
