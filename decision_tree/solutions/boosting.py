import numpy as np

from ..kit import BinaryNode, Leaf, Tree
from .pruning import build_regression_tree
from .tree_building import predict


def staged_predict(start: float, trees: list[Tree], rate: float, X: np.ndarray) -> np.ndarray:
    """Line `t` holds the prediction for each row of `X` after `t` rounds, from 0 to `len(trees)`."""
    stages = [np.full(len(X), start)]
    for tree in trees:
        stages.append(stages[-1] + rate * np.array(list(predict(tree, X))))
    return np.array(stages)


def boost(
    X: np.ndarray, y: np.ndarray, rounds: int, rate: float, max_depth: int
) -> tuple[float, list[Tree]]:
    """The mean of `y`, and a tree for each round, fitted to the residuals of the rounds before."""
    start, trees = float(np.mean(y)), []
    residuals = y - start
    for _ in range(rounds):
        tree = build_regression_tree(X, residuals, max_depth)
        trees.append(tree)
        residuals = residuals - rate * np.array(list(predict(tree, X)))
    return start, trees


def early_stop(errors: np.ndarray, patience: int) -> int:
    """The best round so far, once `patience` rounds in a row have failed to beat it."""
    best = 0
    for number, error in enumerate(errors):
        if error < errors[best]:
            best = number
        elif number - best >= patience:
            break
    return best


def bias_and_variance(predictions: np.ndarray, truth: np.ndarray) -> tuple[float, float]:
    """The squared bias and the variance of the models' predictions, each averaged over the points."""
    average = predictions.mean(axis=0)
    squared_bias = np.mean((average - truth) ** 2)
    variance = np.mean((predictions - average) ** 2)
    return float(squared_bias), float(variance)


def newton_leaves(tree: Tree, X: np.ndarray, y: np.ndarray, p: np.ndarray) -> Tree:
    """`tree` with the same questions, and in each leaf the Newton step for the rows that reach it."""
    if not isinstance(tree, BinaryNode):
        return Leaf(float(np.sum(y - p) / np.sum(p * (1 - p))))
    yes = X[:, tree.dim] <= tree.pos
    left = newton_leaves(tree.left, X[yes], y[yes], p[yes])
    right = newton_leaves(tree.right, X[~yes], y[~yes], p[~yes])
    return BinaryNode(tree.dim, tree.pos, left, right)


def boost_classifier(
    X: np.ndarray, y: np.ndarray, rounds: int, rate: float, max_depth: int
) -> tuple[float, list[Tree]]:
    """The log-odds of class 1, and a tree for each round, whose leaves hold Newton steps."""
    share = np.mean(y)
    start, trees = float(np.log(share / (1 - share))), []
    scores = np.full(len(y), start)
    for _ in range(rounds):
        p = 1 / (1 + np.exp(-scores))
        tree = newton_leaves(build_regression_tree(X, y - p, max_depth), X, y, p)
        trees.append(tree)
        scores = scores + rate * np.array(list(predict(tree, X)))
    return start, trees
