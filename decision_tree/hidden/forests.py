"""Seeded inputs for forests, and rules that accept every tied choice and every way of drawing."""

import functools
from collections import Counter
from collections.abc import Iterator, Sequence
from numbers import Integral
from typing import Any

import numpy as np

from ..kit import BinaryNode, Leaf, Tree, split_generator
from ..kit.compare import same
from ..solutions import build_tree, feature_importance, out_of_bag_error, weighted_impurity
from ..specification import located
from . import cases
from .tree_building import NOT_A_TREE, TIE, best_questions, is_majority, question_fault

# Of 10 s, right answers took 0.6 to 2 s on this, and the fastest quadratic one about 80 s.
LONG_ROWS, LONG_CLASSES = 400_000, 16
CLOSE_VALUES = np.array([[1e7], [1e7 + 1], [2e7]]), np.array([0, 1, 1])
SEQUENCE = list | tuple | np.ndarray


@functools.cache
def long_table() -> tuple[np.ndarray, np.ndarray, tuple[int, float]]:
    """A table, and its best question: no class occurs on both sides of that one."""
    rng, cut, half = np.random.default_rng(600), 229_071, LONG_CLASSES // 2
    ranks = rng.permutation(LONG_ROWS)
    # Uneven, so that the square of a count overflows 32 bits.
    y = rng.integers(0, 2 * half, LONG_ROWS).clip(max=half - 1) + half * (ranks > cut)
    return ranks[:, None] / 4, y, (0, (cut + 0.5) / 4)


def triplets(count: int) -> tuple[np.ndarray, np.ndarray]:
    """Three equally good columns, and labels a, b, a, c, d, c and so on.

    The best cuts part the triplets first, so `count - 1` nodes have a question on both sides.
    """
    y = (2 * np.arange(count)[:, None] + [0, 1, 0]).ravel()
    return np.arange(len(y))[:, None] * [1, 2, 3], y


@functools.cache
def elections(seed: int, classes: Sequence[Any]) -> list[tuple[tuple, float]]:
    """Arguments for `out_of_bag_error`, with its result. No vote is tied."""
    rng, made = np.random.default_rng(seed), []
    for n_trees, n_rows in [(9, 23), (14, 11), (7, 7), (11, 17)]:
        samples = rng.integers(0, n_rows, (n_trees, n_rows))
        while _seen(samples).all(axis=0).any():  # Leave skipped rows to `small_elections`.
            samples = rng.integers(0, n_rows, (n_trees, n_rows))
        made.append(_election(rng, classes, samples))
    return made


@functools.cache
def small_elections(seed: int) -> list[tuple[tuple, float]]:
    """The same for so few trees that some rows are in every sample."""
    rng = np.random.default_rng(seed)
    return [_election(rng, (0, 1), rng.integers(0, 19, (n_trees, 19))) for n_trees in (1, 2, 3)]


def _election(
    rng: np.random.Generator, classes: Sequence[Any], samples: np.ndarray
) -> tuple[tuple, float]:
    predictions = rng.choice(np.array(classes), samples.shape)
    for votes, seen in zip(predictions.T, _seen(samples).T):
        while len(top := Counter(votes[~seen]).most_common(2)) == 2 and top[0][1] == top[1][1]:
            votes[:] = rng.choice(np.array(classes), len(votes))
    arguments = predictions, samples, rng.choice(np.array(classes), samples.shape[1])
    return arguments, out_of_bag_error(*arguments)


def _seen(samples: np.ndarray) -> np.ndarray:
    return (samples[:, :, None] == np.arange(samples.shape[1])).any(axis=1)


def ballots(seed: int, classes: Sequence[Any]) -> Iterator[np.ndarray]:
    """Predictions of many shapes, down to one tree and one row."""
    rng = np.random.default_rng(seed)
    for shape in [(5, 20), (8, 30), (9, 9), (1, 6), (7, 1), (2, 12), (31, 12)]:
        yield rng.choice(np.array(classes), shape)


@functools.cache
def grown_trees(
    seed: int, classes: Sequence[Any], max_depth: int | None, whole: bool = False
) -> list[tuple[tuple, np.ndarray]]:
    """Arguments for `feature_importance`, with its result. If `whole`, `X` holds integers."""
    made = []
    for quarters, y in cases.tables(seed, classes, 4, 24, 6):
        X = (4 * quarters).astype(int) if whole else quarters
        made.append((build_tree(X, y, max_depth), X, y))
    return [(arguments, feature_importance(*arguments)) for arguments in made]


def is_best_question(question: Any, X: np.ndarray, y: np.ndarray) -> str | None:
    if not best_questions(X, y):
        return None if question is None else "where no split exists, the result must be None"
    if not isinstance(question, SEQUENCE) or len(question) != 2:
        return "a split exists, so the result must be a pair, (dim, pos)"
    return question_fault(BinaryNode(question[0], question[1], Leaf(0), Leaf(0)), X, y)


def is_sample(sample: Any, n_rows: int, rng: np.random.Generator) -> str | None:
    if not isinstance(sample, SEQUENCE) or len(sample) != n_rows:
        return "the result must be a list or an array of n_rows row numbers"
    rows = sample.tolist() if isinstance(sample, np.ndarray) else sample
    if not all(type(row) is int and 0 <= row < n_rows for row in rows):
        return "every row number must be an integer from 0 to n_rows - 1"
    return None


def is_fair_sample(sample: Any, n_rows: int, rng: np.random.Generator) -> str | None:
    """For 10,000 rows or more. By McDiarmid's inequality, each bound then fails under 1 in 1e13."""
    if fault := is_sample(sample, n_rows, rng):
        return fault
    if abs(len(np.unique(sample)) / n_rows - (1 - 1 / np.e)) > 0.04:
        return "rows are repeated more or less often than drawing with replacement repeats them"
    quarters = np.bincount(np.asarray(sample, dtype=int) * 4 // n_rows, minlength=4) / n_rows
    return "some rows are likelier than others" if abs(quarters - 0.25).max() > 0.04 else None


def pooled_fault(rows: list[int]) -> str | None:
    """For 1,200 draws from ten rows. A fair sample fails with a chance under 1e-9."""
    counts = np.bincount(rows, minlength=10)
    if not counts.all():
        return "over many seeds, some row is never drawn"
    if counts[0] + counts[-1] < 158:
        return "over many seeds, the first and last rows are drawn less often than the others"
    return None


def is_vote(winners: Any, predictions: np.ndarray) -> str | None:
    if not isinstance(winners, SEQUENCE) or len(winners) != predictions.shape[1]:
        return "the result must be a list or an array with one label for each row"
    right = all(map(is_majority, winners, map(Counter, predictions.T.tolist())))
    return None if right else "a row's label is not one with the most votes"


@located
def is_random_tree(
    tree: Any, X: np.ndarray, y: np.ndarray, n_columns: int, rng: np.random.Generator
) -> str | None:
    """Whether, at each node, some draw of `n_columns` different columns would give that node."""
    counts = Counter(y.tolist())
    lowest = np.array([_lowest(tuple(column), tuple(y.tolist())) for column in X.T.tolist()])
    if isinstance(tree, Leaf):
        if len(counts) > 1 and np.isinf(lowest).sum() < n_columns:
            return "the tree has a leaf where any draw of different columns would have a split"
        return (
            None if is_majority(tree.label, counts) else "a leaf's label is not a most common one"
        )
    if not isinstance(tree, BinaryNode):
        return NOT_A_TREE
    if len(counts) == 1:
        return "the tree splits a node whose labels are all the same"
    if not isinstance(tree.dim, Integral) or tree.dim not in range(X.shape[1]):
        return "a node's dim is not the number of a column"
    dim = int(tree.dim)
    if is_best_question((0, tree.pos), X[:, [dim]], y):
        return "a node's pos is not the best threshold in the column of X that its dim names"
    if (lowest >= lowest[dim] - TIE).sum() < n_columns:
        return (
            "a node asks a column that another would beat in any draw of n_columns different ones"
        )
    left = X[:, dim] <= tree.pos
    return is_random_tree(tree.left, X[left], y[left], n_columns, rng) or is_random_tree(
        tree.right, X[~left], y[~left], n_columns, rng
    )


def is_out_of_bag_error(
    error: Any, predictions: np.ndarray, samples: np.ndarray, y: np.ndarray
) -> str | None:
    """A tied vote that includes the true label may go either way."""
    ballots = zip(predictions.T, _seen(samples).T, y.tolist())
    tallies = [
        (Counter(votes[~seen].tolist()), label) for votes, seen, label in ballots if not seen.all()
    ]
    lost = sum(tally[label] < max(tally.values()) for tally, label in tallies)
    won = sum(
        tally[label] > max((n for v, n in tally.items() if v != label), default=0)
        for tally, label in tallies
    )
    if any(same(error, wrong / len(tallies)) for wrong in range(lost, len(tallies) - won + 1)):
        return None
    return "that is not the share of the rows with a vote whose vote is wrong"


def is_drawn_afresh(tree: Any, X: np.ndarray, *_: Any) -> str | None:
    """For `triplets(25)` and one column a node. A right tree fails with a chance under 1e-11."""
    nodes = questions(tree)
    if not all(any(same(node.dim, dim) for node in nodes) for dim in range(X.shape[1])):
        return "some column is never drawn, though every node should draw from all of them"
    forks = [n for n in nodes if isinstance(n.left, BinaryNode) and isinstance(n.right, BinaryNode)]
    if forks and all(same(fork.left.dim, fork.right.dim) for fork in forks):
        return "the two children of a node always get the same columns, but each must draw its own"
    return None


def questions(tree: Tree) -> list[Any]:
    if not isinstance(tree, BinaryNode):
        return []
    return [tree, *questions(tree.left), *questions(tree.right)]


@functools.lru_cache(maxsize=4096)  # A class meets the same nodes again and again.
def _lowest(column: tuple, y: tuple) -> float:
    splits = split_generator(np.array(column)[:, None], y)
    return min(map(weighted_impurity, splits), default=np.inf)
