"""Right and wrong answers to `boosting`. Each exercise's commonest mistakes come first."""

from typing import Any

import numpy as np

from ..kit import BinaryNode, Leaf
from ..solutions import build_regression_tree, newton_leaves, predict, staged_predict
from .bank import Bank

bank = Bank()
A = np.array
LINE = A([[0.0], [1.0], [2.0]])
STUMP = BinaryNode(0, 1.0, Leaf(-1.0), Leaf(3.0))
ONLY_STUMPS = "Every tree is a stump. Grow each one with `max_depth` as its limit."


def slips(exercise: str, example: tuple, **entries: tuple[str, str, str]) -> None:
    """Mistakes that one example shows. Each is the old text, the new text and the hint."""
    for name, (old, new, hint) in entries.items():
        bank.slip(exercise, name, {old: new}, example, hint)


# error_by_hand

for name, expression, hint in [
    ("worked_out", "np.mean((np.array([1, 3, 8, 16]) - [3.75, 3.75, 7.25, 13.25]) ** 2)", None),
    ("rounded", "4.063", None),
    ("no_rate", "1.0", "This adds the whole stump. Multiply its output by the learning rate."),
    ("old_threshold", "8.1875", "This keeps the question of round 1. Find the best one again."),
    ("summed", "16.25", "This is the sum of the squared residuals. Take their mean."),
]:
    bank.number("error_by_hand", name, expression, hint)


# staged_predict


@bank.right("staged_predict")
def with_a_running_sum(start: Any, trees: Any, rate: Any, X: Any) -> Any:
    outputs = [np.zeros(len(X))] + [list(predict(tree, X)) for tree in trees]
    return start + rate * np.cumsum(outputs, axis=0)


@bank.right("staged_predict")
def with_lists(start: Any, trees: Any, rate: Any, X: Any) -> Any:
    lines = [[start] * len(X)]
    for tree in trees:
        lines.append([old + rate * new for old, new in zip(lines[-1], predict(tree, X))])
    return lines


@bank.right("staged_predict")
def into_a_table(start: Any, trees: Any, rate: Any, X: Any) -> Any:
    table = np.ones((len(trees) + 1, len(X))) * start
    for number, tree in enumerate(trees, 1):
        table[number:] += rate * np.array(list(predict(tree, X)))
    return table


@bank.right("staged_predict")
def as_a_generator(start: Any, trees: Any, rate: Any, X: Any) -> Any:
    line = np.zeros(len(X)) + start
    yield line
    for tree in trees:
        yield (line := line + rate * np.fromiter(predict(tree, X), float))


slips(
    "staged_predict",
    (2.0, [STUMP, Leaf(1.0)], 0.5, LINE),
    changes_in_place=(
        "stages.append(stages[-1] + rate * np.array(list(predict(tree, X))))",
        "line = stages[-1] = stages[-1].astype(float, copy=False)\n"
        "        line += rate * np.array(list(predict(tree, X)))\n"
        "        stages.append(line)",
        "Every line is the same array, which `+=` changes in place. Make a new one for each round.",
    ),
    times_a_list=(
        "np.array(list(predict(tree, X)))",
        "list(predict(tree, X))",
        "A list cannot be multiplied by a fraction. Make an array of what `predict` returns.",
    ),
    no_line_0=("(stages)", "(stages[1:])", "Line 0 is missing. It holds `start` for every row."),
    no_rate=("rate * ", "", "Each tree is added whole. Multiply its output by `rate`."),
    one_tree_a_line=("[-1]", "[0]", "A line has only its own tree. Add it to the line before."),
)


# boost


@bank.right("boost")
def with_predictions(X: Any, y: Any, rounds: Any, rate: Any, max_depth: Any) -> Any:
    so_far, trees = np.full(len(y), y.mean()), []
    for _ in range(rounds):
        trees.append(build_regression_tree(X, y - so_far, max_depth=max_depth))
        so_far += rate * np.array(list(predict(trees[-1], X)))
    return y.mean(), trees


@bank.right("boost")
def with_stages(X: Any, y: Any, rounds: Any, rate: Any, max_depth: Any) -> Any:
    start = sum(y) / len(y)
    trees: list = []
    for _ in range(rounds):
        *_, last = staged_predict(start, trees, rate, X)
        trees.append(build_regression_tree(X, y - last, max_depth))
    return [start, trees]


@bank.right("boost")
def with_the_last_tied_column(X: Any, y: Any, rounds: Any, rate: Any, max_depth: Any) -> Any:
    def turned(node: Any) -> Any:
        if isinstance(node, Leaf):
            return node
        return BinaryNode(
            X.shape[1] - 1 - node.dim, node.pos, *map(turned, [node.left, node.right])
        )

    total, trees = np.zeros(len(y)), []
    for _ in range(rounds):
        trees += [turned(build_regression_tree(X[:, ::-1], y - y.mean() - rate * total, max_depth))]
        total += list(predict(trees[-1], X))
    return y.mean(), tuple(trees)


@bank.right("boost")
def row_by_row(X: Any, y: Any, rounds: Any, rate: Any, max_depth: Any) -> Any:
    gaps, trees = [target - np.mean(y) for target in y], []
    for _ in range(rounds):
        trees.append(tree := build_regression_tree(X, np.array(gaps), max_depth))
        gaps = [gap - rate * step for gap, step in zip(gaps, predict(tree, X))]
    return np.mean(y), trees


slips(
    "boost",
    (LINE, A([0.0, 4.0, 9.0]), 3, 0.25, 1),
    no_rate=("rate * ", "", "The predictions move by the whole tree. Multiply it by `rate`."),
    fits_the_targets=(
        "(X, residuals,",
        "(X, y,",
        "The trees are fitted to `y`. Use the residuals.",
    ),
    last_tree_only=(
        "= residuals - rate",
        "= y - start - rate",
        "The residuals take only the latest tree into account. They must include all earlier rounds.",
    ),
    wrong_sign=("y - start", "start - y", "A residual is the target minus the prediction."),
    no_limit=("residuals, max_depth", "residuals", "Pass `max_depth` on to each tree."),
)
slips(
    "boost",
    (LINE, A([0.0, 2.0, 10.0]), 1, 0.5, 2),
    only_stumps=("residuals, max_depth", "residuals, 1", ONLY_STUMPS),
)


# early_stop


@bank.right("early_stop")
def with_a_counter(errors: Any, patience: Any) -> Any:
    best, lowest, waited = 0, np.inf, 0
    for t in range(len(errors)):
        best, lowest, waited = (
            (t, errors[t], 0) if errors[t] < lowest else (best, lowest, waited + 1)
        )
        if waited == patience:
            break
    return best


@bank.right("early_stop")
def by_looking_ahead(errors: Any, patience: Any) -> Any:
    best = 0
    while ahead := np.argmin(errors[best : best + patience + 1]):
        best += int(ahead)
    return best


@bank.right("early_stop")
def by_each_beginning(errors: Any, patience: Any) -> Any:
    bests = [np.argmin(errors[: t + 1]) for t in range(len(errors))]
    return next((best for t, best in enumerate(bests) if t - best == patience), bests[-1])


@bank.right("early_stop")
def by_recursion(errors: Any, patience: Any) -> Any:
    better = [t for t, error in enumerate(errors[: patience + 1]) if error < errors[0]]
    return better[0] + by_recursion(errors[better[0] :], patience) if better else 0


slips(
    "early_stop",
    (A([4.0, 3.0, 3.0, 5.0, 1.0, 2.0, 2.0, 2.0, 0.0]), 2),
    waits_too_long=(">=", ">", "It waits one round too long. Stop after `patience` rounds."),
    never_stops=("break", "pass", "This is the best of all rounds. Stop when patience runs out."),
    last_round=("break", "return number", "This is the round at which it stops. Return the best."),
)
slips(
    "early_stop",
    (A([2.0, 1.0, 1.0, 4.0, 3.0]), 4),
    round_before=(
        "errors[best]",
        "errors[max(number - 1, 0)]",
        "Compare with the best error so far, not the previous one.",
    ),
    ties_win=("error <", "error <=", "An equal error becomes the best. It must be strictly lower."),
)


# bias_and_variance


@bank.right("bias_and_variance")
def with_var(predictions: Any, truth: Any) -> Any:
    return np.square(predictions.mean(0) - truth).mean(), predictions.var(axis=0).mean()


@bank.right("bias_and_variance")
def point_by_point(predictions: Any, truth: Any) -> Any:
    pairs = [
        [(np.mean(said) - true) ** 2, np.var(said)] for said, true in zip(predictions.T, truth)
    ]
    return np.mean(pairs, axis=0)


@bank.right("bias_and_variance")
def as_what_variance_leaves(predictions: Any, truth: Any) -> Any:
    variance = np.mean(np.std(predictions, axis=0) ** 2)
    return [np.mean((predictions - truth) ** 2) - variance, variance]


@bank.right("bias_and_variance")
def from_pairs_of_models(predictions: Any, truth: Any) -> Any:
    gaps = (predictions - truth).mean(axis=0)
    return gaps @ gaps / len(gaps), np.mean((predictions[:, None] - predictions) ** 2) / 2


slips(
    "bias_and_variance",
    (A([[1.0, 10.0], [3.0, 10.0]]), A([0.0, 13.0])),
    squares_last=(
        "np.mean((average - truth) ** 2)",
        "np.mean(average - truth) ** 2",
        "The biases of different points cancel. Square each one before you take the mean.",
    ),
    one_variance=(
        "np.mean((predictions - average) ** 2)",
        "np.var(predictions)",
        "This is the variance of the whole array. Each point has its own average prediction.",
    ),
    one_less=(
        "np.mean((predictions - average) ** 2)",
        "predictions.var(0, ddof=1).mean()",
        "The variance divides by one less than the number of models. Divide by that number itself.",
    ),
    from_the_truth=(
        "predictions - average",
        "predictions - truth",
        "The variance is measured from the truth. Measure it from the average prediction.",
    ),
)


# newton_leaves


@bank.right("newton_leaves")
def with_masks(tree: Any, X: Any, y: Any, p: Any) -> Any:
    def visit(node: Any, here: Any) -> Any:
        if isinstance(node, Leaf):
            return Leaf((y - p) @ here / ((p - p**2) @ here))
        high = X[:, node.dim] > node.pos
        left, right = visit(node.left, here & ~high), visit(node.right, here & high)
        return BinaryNode(node.dim, node.pos, left, right)

    return visit(tree, np.ones(len(y), bool))


@bank.right("newton_leaves")
def with_means(tree: Any, X: Any, y: Any, p: Any) -> Any:
    if isinstance(tree, Leaf):
        return Leaf((y.mean() - p.mean()) / np.mean(p * (1 - p)))
    sides = [(tree.left, X[:, tree.dim] <= tree.pos), (tree.right, X[:, tree.dim] > tree.pos)]
    return BinaryNode(tree.dim, tree.pos, *(with_means(t, X[s], y[s], p[s]) for t, s in sides))


@bank.right("newton_leaves")
def with_row_numbers(tree: Any, X: Any, y: Any, p: Any, rows: Any = None) -> Any:
    rows = range(len(y)) if rows is None else rows
    if isinstance(tree, Leaf):
        return Leaf(sum(y[i] - p[i] for i in rows) / sum(p[i] * (1 - p[i]) for i in rows))
    low = {i for i in rows if X[i][tree.dim] <= tree.pos}
    left = with_row_numbers(tree.left, X, y, p, low)
    return BinaryNode(
        tree.dim, tree.pos, left, with_row_numbers(tree.right, X, y, p, {*rows} - low)
    )


@bank.right("newton_leaves")
def with_predict(tree: Any, X: Any, y: Any, p: Any) -> Any:
    if isinstance(tree, Leaf):
        return Leaf(np.average((y - p) / (p - p * p), weights=p - p * p))
    side = np.array(list(predict(BinaryNode(tree.dim, tree.pos, Leaf(0), Leaf(1)), X)))
    parts = [
        (t, X[side == n], y[side == n], p[side == n]) for n, t in enumerate([tree.left, tree.right])
    ]
    return BinaryNode(tree.dim, tree.pos, with_predict(*parts[0]), with_predict(*parts[1]))


slips(
    "newton_leaves",
    (STUMP, LINE, A([0, 1, 1]), A([0.5, 0.2, 0.6])),
    mean_of_steps=(
        "np.sum(y - p) / np.sum(p * (1 - p))",
        "np.mean((y - p) / (p * (1 - p)))",
        "This divides row by row. Work out the two sums first, and divide once.",
    ),
    mean_residual=(
        "np.sum(p * (1 - p))",
        "len(y)",
        "This is the mean residual. Divide the sum of the residuals by the sum of p(1 - p).",
    ),
    equal_goes_right=("<=", "<", "A value equal to `pos` goes right here. It must go left."),
    wrong_sign=("y - p", "p - y", "The step has the wrong sign. A residual is y - p."),
)


# boost_classifier


@bank.right("boost_classifier")
def with_staged_scores(X: Any, y: Any, rounds: Any, rate: Any, max_depth: Any) -> Any:
    start = np.log(sum(y == 1) / sum(y == 0))
    trees: list = []
    for _ in range(rounds):
        p = 1 / (1 + np.exp(-np.array(list(staged_predict(start, trees, rate, X))[-1])))
        trees.append(newton_leaves(build_regression_tree(X, y - p, max_depth), X, y, p))
    return start, trees


@bank.right("boost_classifier")
def with_odds(X: Any, y: Any, rounds: Any, rate: Any, max_depth: Any) -> Any:
    odds, trees = np.full(len(y), y.sum() / (len(y) - y.sum())), []
    start = np.log(odds[0])
    for _ in range(rounds):
        p = odds / (1 + odds)
        trees.append(newton_leaves(build_regression_tree(X, y - p, max_depth), X, y, p))
        odds *= np.exp(list(predict(trees[-1], X))) ** rate
    return start, trees


@bank.right("boost_classifier")
def with_tanh(X: Any, y: Any, rounds: Any, rate: Any, max_depth: Any) -> Any:
    start, total, trees = 2 * np.arctanh(2 * y.mean() - 1), np.zeros(len(y)), []
    for _ in range(rounds):
        p = (1 + np.tanh((start + rate * total) / 2)) / 2
        trees += [newton_leaves(build_regression_tree(X, y - p, max_depth=max_depth), X, y, p)]
        total += list(predict(trees[-1], X))
    return [start, trees]


@bank.right("boost_classifier")
def with_the_gradient(X: Any, y: Any, rounds: Any, rate: Any, max_depth: Any) -> Any:
    start = np.log(y.mean()) - np.log(1 - y.mean())
    scores, trees = [start] * len(y), []
    for _ in range(rounds):
        p = np.exp(scores) / (1 + np.exp(scores))
        trees.append(tree := newton_leaves(build_regression_tree(X, p - y, max_depth), X, y, p))
        scores = [score + rate * step for score, step in zip(scores, predict(tree, X))]
    return start, trees


slips(
    "boost_classifier",
    (LINE, A([0, 1, 1]), 2, 0.5, 1),
    starts_from_the_share=(
        "np.log(share / (1 - share))",
        "share",
        "The start is a probability. It must be a score: the log-odds of that share.",
    ),
    no_newton_step=(
        "newton_leaves(build_regression_tree(X, y - p, max_depth), X, y, p)",
        "build_regression_tree(X, y - p, max_depth)",
        "The leaves hold mean residuals. Keep the tree that `newton_leaves` returns.",
    ),
    adds_to_p=(
        "= scores +",
        "= p +",
        "The tree is added to the probabilities. Add it to the scores.",
    ),
    no_rate=("rate * ", "", "The scores move by the whole tree. Multiply it by `rate`."),
)
slips(
    "boost_classifier",
    (np.arange(5.0)[:, None], A([0, 1, 1, 0, 0]), 1, 0.5, 2),
    only_stumps=("y - p, max_depth", "y - p, 1", ONLY_STUMPS),
)
slips(
    "boost_classifier",
    (np.arange(5.0)[:, None], A([0, 1, 1, 0, 0]), 1, 0.5, 1),
    no_limit=("y - p, max_depth", "y - p", "Pass `max_depth` on to each tree."),
)
