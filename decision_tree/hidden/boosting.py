"""The specifications of `boosting`, with their inputs, and rules that accept any tied split."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..kit import BinaryNode, Leaf, Tree
from ..kit.compare import same
from ..solutions import predict, weighted_variance
from ..specification import Draw, Growing
from . import inputs
from .forests import SEQUENCE
from .inputs import code
from .specifications import LINE, specify
from .tree_building import NOT_A_TREE, best_questions, question_fault

# `pruning` promises that targets differ by this much or not at all. Residuals may be closer.
CLOSEST = 0.001
NUMBERS = ((0, 1, 7), (-2.5, 0.1, 0.25, 30.0), (900, 2000, -40), (0.0, 0.02, 0.05))
RATES = (0.5, 0.1, 0.25)  # With more, Newton steps can drive a probability to exactly 0 or 1.

# From the predictions so far: each row's residual, and what it adds to its leaf's denominator.
Slopes = Callable[[np.ndarray], tuple[np.ndarray, np.ndarray]]


def is_boosted(model: Any, X: np.ndarray, y: np.ndarray, *settings: Any) -> str | None:
    def slopes(predictions: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return y - predictions, np.ones(len(y))

    return _model_fault(model, X, y.mean(), slopes, *settings)


def is_boosted_classifier(model: Any, X: np.ndarray, y: np.ndarray, *settings: Any) -> str | None:
    def slopes(scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        p = 1 / (1 + np.exp(-scores))
        return y - p, p * (1 - p)

    return _model_fault(model, X, np.log(y.sum() / (1 - y).sum()), slopes, *settings)


def _model_fault(
    model: Any, X: np.ndarray, start: float, slopes: Slopes, rounds: int, rate: float, limit: int
) -> str | None:
    """Each tree is judged on what the student's own earlier trees leave, so ties may go any way."""
    if not (isinstance(model, SEQUENCE) and len(model) == 2 and isinstance(model[1], SEQUENCE)):
        return "the result must be a pair of a number and a list of trees"
    if not same(model[0], start):
        return "the start is not the number that the exercise asks for"
    if len(model[1]) != rounds:
        return "there must be one tree for each round"
    so_far = np.full(len(X), float(model[0]))
    for number, tree in enumerate(model[1]):
        if fault := _tree_fault(tree, X, *slopes(so_far), limit):
            return f"in {'a later' if number else 'the first'} round, {fault}"
        so_far = so_far + rate * predict(tree, X)
    return None


def _tree_fault(
    tree: Any, X: np.ndarray, residuals: np.ndarray, weights: np.ndarray, limit: int
) -> str | None:
    """Where the residuals are all but equal, rounding decides whether to split, so both are right."""
    may_split = limit > 0 and best_questions(X, residuals, weighted_variance)
    if isinstance(tree, Leaf):
        if may_split and np.ptp(residuals) >= CLOSEST:
            return "the tree has a leaf where the rules say to keep splitting"
        is_right = same(tree.label, residuals.sum() / weights.sum())
        return None if is_right else "a leaf does not hold the number that its rows' residuals give"
    if not isinstance(tree, BinaryNode):
        return NOT_A_TREE
    if not may_split:
        return "the tree splits a node where the rules say to stop"
    if fault := question_fault(tree, X, residuals, weighted_variance):
        return f"{fault} of the residuals"
    left = X[:, tree.dim] <= tree.pos
    for subtree, side in [(tree.left, left), (tree.right, ~left)]:
        if fault := _tree_fault(subtree, X[side], residuals[side], weights[side], limit - 1):
            return fault
    return None


def drawn(inputs: Callable[[Draw], tuple], seed: int, count: int = 4) -> list[tuple]:
    """Arguments of middling size, for a test cell."""
    return [inputs(Draw(f"{seed} {number}", 7)) for number in range(count)]


def model_and_table(draw: Draw) -> tuple:
    """Many values lie on a threshold."""
    X, _ = inputs.table(draw, values := inputs.numbers(draw), columns=3)
    numbers = draw.choice(*NUMBERS)

    def tree(levels: int) -> Tree:
        if not levels:
            return Leaf(draw.choice(*numbers))
        question = draw.random.randrange(X.shape[1]), float(draw.choice(*values))
        return BinaryNode(*question, tree(levels - 1), tree(draw.choice(0, levels - 1)))

    trees = [tree(draw.count(2, 0)) for _ in range(draw.count(5, 0))]
    return draw.choice(0, 3, -1.25), trees, draw.choice(1, *RATES), X


def targets_and_settings(draw: Draw) -> tuple:
    X, _ = inputs.table(draw, columns=2)
    y = draw.array(draw.choice(*NUMBERS), len(X))
    return X, y, draw.count(4, 0), draw.choice(1, *RATES), draw.count(3)


def classes_and_settings(draw: Draw) -> tuple:
    X = draw.array(inputs.numbers(draw), draw.size + 1, draw.count(2))
    y = np.array(draw.random.sample([0, 1, *draw.array((0, 1), draw.size - 1).tolist()], len(X)))
    return X, y, draw.count(3, 0), draw.choice(*RATES), draw.count(3)


def errors_and_patience(draw: Draw) -> tuple:
    """A falling curve with bumps and level stretches."""
    low, step = draw.choice((0, 1), (0.0, 0.25), (0.5, 2**-30), (1e9, 1.0))
    bumps = draw.array(range(4), draw.size)
    return low + step * (bumps + np.arange(draw.size)[::-1] // 2), draw.count(4)


def predictions_and_truth(draw: Draw) -> tuple:
    numbers, points = draw.choice(*NUMBERS), draw.count(5)
    return draw.array(numbers, draw.count(6), points), draw.array(numbers, points)


def tree_and_probabilities(draw: Draw) -> tuple:
    tree, X, _ = inputs.reached(draw)
    p = draw.array(draw.choice((0.5, 0.25), (0.1, 0.5, 0.8), (0.002, 0.3, 0.99)), len(X))
    return _with_number_leaves(tree), X, draw.array((0, 1), len(X)), p


def _with_number_leaves(tree: Tree) -> Tree:
    if not isinstance(tree, BinaryNode):
        return Leaf(0.5)
    return BinaryNode(tree.dim, tree.pos, *map(_with_number_leaves, [tree.left, tree.right]))


THREE_ROWS = "np.arange(3)[:, None], np.array([0, 1, 0])"
BOOSTED = [
    Growing("{} rounds", code(THREE_ROWS + ", {n}, 0.02, 1"), 30),
    Growing("depth {}", code("np.arange(8)[:, None], np.arange(8) % 2, 1, 0.5, {n}"), 6),
]
STAGED_PREDICT = specify(
    "staged_predict",
    model_and_table,
    growing=[
        Growing("{} trees", code("0.0, [Leaf(1.0)] * {n}, 0.1, np.zeros((1, 1))"), 300),
        Growing("{} rows", code(f"0.0, [BinaryNode(0, 0.5, Leaf(1), Leaf(2))], 0.1, {LINE}"), 300),
    ],
)
BOOST = specify("boost", targets_and_settings, is_boosted, growing=BOOSTED, largest=6)
EARLY_STOP = specify(
    "early_stop",
    errors_and_patience,
    growing=[Growing("a patience of {}", code("np.array([1] * ({n} + 1) + [0]), {n}"), 300)],
    times=3,
)
BIAS_AND_VARIANCE = specify("bias_and_variance", predictions_and_truth)
NEWTON_LEAVES = specify(
    "newton_leaves",
    tree_and_probabilities,
    growing=[Growing("depth {}", lambda n: (*inputs.striped(n), np.full(n + 1, 0.25)), 24)],
)
BOOST_CLASSIFIER = specify(
    "boost_classifier", classes_and_settings, is_boosted_classifier, growing=BOOSTED, largest=6
)
