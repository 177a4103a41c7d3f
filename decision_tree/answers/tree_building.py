"""Right and wrong answers to `tree_building`. Each exercise's commonest mistakes come first."""

from collections import Counter
from typing import Any

import numpy as np

from ..kit import BinaryNode, Leaf, Split, split_generator
from ..solutions import best_split, impurity, weighted_impurity
from .bank import Bank

bank = Bank()
A = np.array
STUMP = BinaryNode(0, 1.0, Leaf(0), Leaf(1))
LEFT_HEAVY = BinaryNode(0, 2.0, STUMP, Leaf(2))
RIGHT_HEAVY = BinaryNode(0, 0.0, Leaf(2), STUMP)
AS_TEXT = "Labels that were numbers have become strings. Keep each label as it was given."


def in_a_line(*labels: Any) -> tuple[np.ndarray, np.ndarray]:
    """A table whose one column is 0, 1, 2 and so on."""
    return np.arange(len(labels), dtype=float)[:, None], A(labels)


NO_SPLIT = A([[0.0], [0.0], [0.0]]), A([0, 1, 1])
NO_GAIN = A([[0.0], [0.0], [1.0], [1.0]]), A([0, 1, 0, 1])
SECOND_COLUMN = A([[0.0, 1.0], [1.0, 0.0], [2.0, 2.0]]), A([0, 1, 0])


# predict


@bank.right("predict")
def with_a_recursive_helper(tree: Any, X: Any) -> Any:
    def label(node: Any, row: Any) -> Any:
        if isinstance(node, Leaf):
            return node.label
        return label(node.right if row[node.dim] > node.pos else node.left, row)

    return [label(tree, row) for row in X.tolist()]


@bank.right("predict")
def with_masks(tree: Any, X: Any) -> Any:
    labels = np.empty(len(X), dtype=object)
    stack = [(tree, np.arange(len(X)))]
    while stack:
        node, rows = stack.pop()
        if isinstance(node, Leaf):
            labels[rows] = node.label
        else:
            left = X[rows, node.dim] <= node.pos
            stack += [(node.left, rows[left]), (node.right, rows[~left])]
    return labels


@bank.right("predict")
def with_where(tree: Any, X: Any) -> Any:
    if isinstance(tree, Leaf):
        return np.full(len(X), tree.label)
    left = X[:, tree.dim] <= tree.pos
    return np.where(left, with_where(tree.left, X), with_where(tree.right, X))


@bank.right("predict")
def as_a_generator_with_prints(tree: Any, X: Any) -> Any:
    for i in range(X.shape[0]):
        node = tree
        while hasattr(node, "dim"):
            node = [node.right, node.left][int(X[i, node.dim] <= node.pos)]
        print(i, node)
        yield node.label


STEP = "node.left if row[node.dim] <= node.pos else node.right"
RESULT = "return np.array(labels)"

bank.slip(
    "predict",
    "strictly_less",
    {"<= node.pos": "< node.pos"},
    (STUMP, A([[1.0]])),
    "A value equal to the threshold went right. The rule sends it left.",
)
bank.slip(
    "predict",
    "one_label_for_a_lone_leaf",
    {"labels = []": "if isinstance(tree, Leaf):\n        return tree.label\n    labels = []"},
    (Leaf(1), A([[0.0], [2.0]])),
    "A lone leaf gives just one label. It must still give one for each row.",
)
bank.slip(
    "predict",
    "nothing_for_a_lone_leaf",
    {"labels.append(": "if node is not tree:\n            labels.append("},
    (Leaf(1), A([[0.0]])),
    "A label is recorded only after a step down. When the tree is a lone leaf, there is no step.",
)
bank.slip(
    "predict",
    "asks_a_lone_leaf",
    {"node = tree\n": f"node = tree\n        node = {STEP}\n"},
    (Leaf(1), A([[0.0]])),
    "The top of the tree is taken to be a question. It may be a leaf, so check that first.",
)
bank.slip(
    "predict",
    "never_back_to_the_top",
    {"for row in X:\n        node = tree": "node = tree\n    for row in X:"},
    (STUMP, A([[0.0], [2.0]])),
    "Every row gets the label of the first. Each row must start from the top again.",
)
bank.slip(
    "predict",
    "sides_swapped",
    {"<= node.pos": "> node.pos"},
    (STUMP, A([[0.0]])),
    "The sides are swapped. Values up to the threshold go left.",
)
bank.slip(
    "predict",
    "leaves_for_labels",
    {"append(node.label)": "append(node)", RESULT: "return labels"},
    (STUMP, A([[0.0]])),
    "The result holds the leaves themselves. It should hold their labels.",
)
bank.slip(
    "predict",
    "returns_inside_the_loop",
    {RESULT: f"    {RESULT}"},
    (STUMP, A([[0.0], [2.0]])),
    "Only the first row gets a label. Return after the loop over the rows has ended.",
)
bank.slip(
    "predict",
    "helper_drops_its_result",
    {"append(node.label)": "append(node.label if node is tree else None)"},
    (STUMP, A([[0.0]])),
    "The labels are None. A recursive call finds the label, but its result is not returned.",
)
bank.slip(
    "predict",
    "labels_as_numbers",
    {RESULT: "return np.array(labels, dtype=float)"},
    (Leaf("ash"), A([[0.0]])),
    "The labels are put in an array of numbers, but they may be strings. A list holds any kind.",
)
bank.slip(
    "predict",
    "strings_cut_short",
    {RESULT: "return np.array(labels, dtype=np.array(labels[0]).dtype)"},
    (BinaryNode(0, 1.0, Leaf("no"), Leaf("yes")), A([[0.0], [2.0]])),
    "An array of strings has a fixed width, and cuts longer labels short. A list does not.",
)
bank.slip(
    "predict",
    "one_question_only",
    {"while not": "if not"},
    (LEFT_HEAVY, A([[0.0]])),
    "Only one question is asked. A child may be another question, so go on until a leaf.",
)
bank.slip(
    "predict",
    "first_column_only",
    {"row[node.dim] <=": "row[0] <="},
    (BinaryNode(1, 1.0, Leaf(0), Leaf(1)), A([[0.0, 2.0]])),
    "Every question is asked of column 0. Each node names its own column.",
)
bank.slip(
    "predict",
    "asks_the_top_question_again",
    {"row[node.dim] <= node.pos": "row[tree.dim] <= tree.pos"},
    (LEFT_HEAVY, A([[1.5]])),
    "The question at the top is asked at every step. Ask that of the node that you stand on.",
)
bank.slip(
    "predict",
    "asks_the_top_column_again",
    {"row[node.dim] <=": "row[tree.dim] <="},
    (BinaryNode(1, 1.0, STUMP, Leaf(2)), A([[2.0, 0.0]])),
    "Every question is asked of the top node's column. Use that of the node that you stand on.",
)
bank.slip(
    "predict",
    "labels_as_text",
    {RESULT: "return np.array(labels, dtype=str)"},
    (Leaf(1), A([[0.0]])),
    AS_TEXT,
)
bank.slip(
    "predict",
    "nearly_equal_goes_left",
    {"<= node.pos": "<= node.pos + 1e-5"},
    (BinaryNode(0, 0.0, Leaf(0), Leaf(1)), A([[1e-9]])),
    "A value just above the threshold went left. Compare exactly, with no allowance for rounding.",
)


@bank.mistake(
    "predict",
    (STUMP, A([[2.0], [0.0]])),
    "The labels come out leaf by leaf. They must be in the order of the rows.",
)
def order_lost(tree: Any, X: Any) -> Any:
    if isinstance(tree, Leaf):
        return [tree.label] * len(X)
    left = X[:, tree.dim] <= tree.pos
    return order_lost(tree.left, X[left]) + order_lost(tree.right, X[~left])


# depth


@bank.right("depth")
def recursively(tree: Any) -> Any:
    return 0 if isinstance(tree, Leaf) else 1 + max(recursively(tree.left), recursively(tree.right))


@bank.right("depth")
def with_a_stack(tree: Any) -> Any:
    stack, levels = [(tree, 0)], []
    while stack:
        node, level = stack.pop()
        levels.append(level)
        if isinstance(node, BinaryNode):
            stack += [(node.left, level + 1), (node.right, level + 1)]
    return np.max(levels)


@bank.right("depth")
def level_by_level(tree: Any) -> Any:
    nodes, levels = [tree], 0
    while questions := [node for node in nodes if not isinstance(node, Leaf)]:
        nodes = [child for node in questions for child in (node.left, node.right)]
        levels += 1
        print(levels, len(nodes))
    return levels


@bank.right("depth")
def counting_downwards(tree: Any, so_far: Any = 0.0) -> Any:
    match tree:
        case BinaryNode(left=left, right=right):
            return max(counting_downwards(child, so_far + 1) for child in (left, right))
    return so_far


bank.slip(
    "depth",
    "counts_the_leaf",
    {"return 0": "return 1"},
    (Leaf(0),),
    "The leaf is counted as a level. Depth counts questions, and a leaf asks none.",
)
bank.slip(
    "depth",
    "counts_questions",
    {"max(": "sum("},
    (BinaryNode(1, 0.0, STUMP, STUMP),),
    "This counts every question in the tree. Depth follows only the longest path.",
)
bank.slip(
    "depth",
    "last_leaf",
    {"[tree.left, tree.right]": "[tree.right]"},
    (LEFT_HEAVY,),
    "This is the depth of the last leaf, on the far right. The deepest may be anywhere.",
)
bank.slip(
    "depth",
    "first_leaf",
    {"[tree.left, tree.right]": "[tree.left]"},
    (RIGHT_HEAVY,),
    "This is the depth of the first leaf, on the far left. The deepest may be anywhere.",
)
bank.slip(
    "depth",
    "adds_nothing",
    {"1 + max(": "max("},
    (STUMP,),
    "The result is always 0. A node's own question adds to the depth of its children.",
)
bank.slip(
    "depth",
    "shortest_path",
    {"max(": "min("},
    (LEFT_HEAVY,),
    "This is the shortest path to a leaf. Depth is the longest.",
)


@bank.mistake(
    "depth",
    (BinaryNode(1, 0.0, STUMP, RIGHT_HEAVY),),
    "Only one path is followed. Where both children are questions, measure both.",
)
def follows_one_path(tree: Any) -> Any:
    if isinstance(tree, Leaf):
        return 0
    return 1 + follows_one_path(tree.right if isinstance(tree.left, Leaf) else tree.left)


@bank.mistake(
    "depth",
    (BinaryNode(1, 0.0, RIGHT_HEAVY, Leaf(0)),),
    "Only the far left and far right paths are measured. The longest may turn on its way down.",
)
def outer_paths_only(tree: Any) -> Any:
    def steps(node: Any, side: Any) -> Any:
        return 0 if isinstance(node, Leaf) else 1 + steps(getattr(node, side), side)

    return max(steps(tree, "left"), steps(tree, "right"))


bank.slip(
    "depth",
    "only_right_steps_count",
    {
        "1 + max(depth(subtree) for subtree in below)": "max(depth(tree.left), depth(tree.right) + 1)"
    },
    (LEFT_HEAVY,),
    "Only steps to the right are counted. A question adds 1, whichever side is deeper.",
)
bank.slip(
    "depth",
    "only_left_steps_count",
    {
        "1 + max(depth(subtree) for subtree in below)": "max(1 + depth(tree.left), depth(tree.right))"
    },
    (BinaryNode(1, 0.0, Leaf(0), LEFT_HEAVY),),
    "Only steps to the left are counted. A question adds 1, whichever side is deeper.",
)


# best_split


@bank.right("best_split")
def last_of_the_best(X: Any, y: Any) -> Any:
    return min(reversed(list(split_generator(X, y))), key=weighted_impurity, default=None)


@bank.right("best_split")
def any_of_the_best(X: Any, y: Any) -> Any:
    splits = list(split_generator(X, y, keep_counts=False))
    if not splits:
        return None
    scores = np.array([weighted_impurity(split) for split in splits])
    return splits[np.random.choice(np.flatnonzero(np.isclose(scores, scores.min())))]


@bank.right("best_split")
def by_rounded_gain_with_prints(X: Any, y: Any) -> Any:
    ranked = sorted(
        split_generator(X, y), key=lambda split: round(impurity(y) - weighted_impurity(split), 5)
    )
    print(len(ranked), "splits")
    return ranked[-1] if ranked else None


@bank.right("best_split")
def with_its_own_search(X: Any, y: Any) -> Any:
    best, lowest = None, 1.0
    for dim in np.arange(X.shape[1]):
        values = np.unique(X[:, dim])
        for pos in (values[:-1] + values[1:]) / 2:
            left = X[:, dim] <= pos
            score = left.mean() * impurity(y[left]) + (~left).mean() * impurity(y[~left])
            if score < lowest:
                best = Split(dim, pos, X[left], y[left], None, X[~left], y[~left], None)
                lowest = score
    return best


SEARCH = "for split in split_generator(X, y):"
SAME_ROWS = A([[0.0, 1.0], [0.0, 1.0]]), A([0, 1])


@bank.mistake(
    "best_split",
    SAME_ROWS,
    "When all the rows are the same, there is no split to choose from. The result is then None.",
)
def smallest_of_nothing(X: Any, y: Any) -> Any:
    return min(split_generator(X, y), key=weighted_impurity)


@bank.mistake(
    "best_split",
    SAME_ROWS,
    "With no splits, the loop never runs and the result is never set. Give it a starting value.",
)
def result_never_set(X: Any, y: Any) -> Any:
    lowest = np.inf
    for split in split_generator(X, y):
        if weighted_impurity(split) < lowest:
            best, lowest = split, weighted_impurity(split)
    return best


bank.slip(
    "best_split",
    "demands_a_gain",
    {"None, np.inf": "None, impurity(y)"},
    NO_GAIN,
    "A split that does not lower the impurity is skipped. It may still be the best one.",
)
bank.slip(
    "best_split",
    "returns_the_score",
    {"return best": "return None if best is None else lowest"},
    in_a_line(0, 1),
    "This is the lowest score. Return the split that has it.",
)
bank.slip(
    "best_split",
    "highest_score",
    {"= weighted_impurity(split)": "= -weighted_impurity(split)"},
    in_a_line(0, 0, 1),
    "This split has the highest weighted impurity. Lower is better.",
)
bank.slip(
    "best_split",
    "lowest_never_updated",
    {"best, lowest = split, score": "best = split"},
    in_a_line(0, 1, 1),
    "This is simply the last split. Keep both the best split so far and its score, and return that split.",
)
bank.slip(
    "best_split",
    "returns_inside_the_loop",
    {"return best": "    return best"},
    in_a_line(0, 0, 1),
    "This is simply the first split. Return only when every split has been scored.",
)
bank.slip(
    "best_split",
    "no_return",
    {"return best": "best"},
    in_a_line(0, 1),
    "The result is always None. Is a `return` missing, or does the lowest score start too low to beat?",
)
bank.slip(
    "best_split",
    "starts_from_a_half",
    {"None, np.inf": "None, 0.500001"},
    (A([[0.0], [0.0], [0.0], [1.0], [1.0], [1.0]]), A([0, 1, 2, 3, 4, 5])),
    "Scores above 0.5 are passed over. With more than two classes, even the best may be higher.",
)
bank.slip(
    "best_split",
    "none_when_pure",
    {SEARCH: f"if len(set(y)) == 1:\n        return None\n    {SEARCH}"},
    in_a_line(0, 0),
    "Pure labels give None here. That is kept for rows that cannot be split at all.",
)
bank.slip(
    "best_split",
    "returns_a_pair",
    {"return best": "return None if best is None else (best.dim, best.pos)"},
    in_a_line(0, 1),
    "This is only the question. Return the whole Split, which also holds the two sides.",
)
bank.slip(
    "best_split",
    "sides_not_weighted",
    {"weighted_impurity(split)": "impurity(split.y_left) + impurity(split.y_right)"},
    in_a_line(0, 0, 1, 0, 1),
    "The two sides count equally, whatever their sizes. Compare splits by weighted impurity.",
)
bank.slip(
    "best_split",
    "zero_taken_for_unset",
    {"None, np.inf": "None, 0.0", "if score <": "if not lowest or score <"},
    in_a_line(0, 0, 1, 1),
    "A perfect split is found and then dropped. A score of 0 is false in an `if`, just as None is.",
)
bank.slip(
    "best_split",
    "first_column_only",
    {"if score <": "if split.dim == 0 and score <"},
    SECOND_COLUMN,
    "Only column 0 is searched. The best split may be in any column.",
)
bank.slip(
    "best_split",
    "last_split_skipped",
    {"split_generator(X, y)": "list(split_generator(X, y))[:-1]"},
    in_a_line(0, 0, 0, 1),
    "The last split is never scored. Check where your loop ends.",
)
bank.slip(
    "best_split",
    "threshold_at_a_value",
    {"= split, score": "= split._replace(pos=split.X_left[:, split.dim].max()), score"},
    in_a_line(0, 1),
    "The threshold is one of the values. It belongs midway between two, as `split_generator` puts it.",
)
bank.slip(
    "best_split",
    "first_of_nothing",
    {"None, np.inf": "list(split_generator(X, y))[0], np.inf"},
    SAME_ROWS,
    "The list of splits may be empty, and then it has no first item. The result is None there.",
)
bank.slip(
    "best_split",
    "first_split_skipped",
    {"split_generator(X, y)": "list(split_generator(X, y))[1:]"},
    in_a_line(0, 1, 1),
    "The first split is never scored. A generator yields each item once, so a peek uses one up.",
)
bank.slip(
    "best_split",
    "gives_up_on_a_constant_column",
    {SEARCH: f"if len(set(X[:, 0])) == 1:\n        return None\n    {SEARCH}"},
    (A([[5.0, 0.0], [5.0, 1.0]]), A([0, 1])),
    "One column with a single value gives None. Another column may still split the rows.",
)
bank.slip(
    "best_split",
    "scores_rounded",
    {"= weighted_impurity(split)": "= round(weighted_impurity(split), 2)"},
    in_a_line(0, 1, 0, 0, 0, 1, 0, 0, 0),
    "Rounding makes a close second tie with the best split. Compare the scores in full.",
)


@bank.mistake(
    "best_split",
    (A([[0.0], [1.0], [1.0]]), A([0, 0, 1])),
    "This cuts between two equal values, which no question can do. `split_generator` skips those.",
)
def cuts_between_equal_values(X: Any, y: Any) -> Any:
    splits = []
    for dim in range(X.shape[1]):
        order = np.argsort(X[:, dim], kind="stable")
        for cut in range(1, len(y)):
            left, right = order[:cut], order[cut:]
            pos = (X[left[-1], dim] + X[right[0], dim]) / 2
            splits.append(Split(dim, pos, X[left], y[left], None, X[right], y[right], None))
    return min(splits, key=weighted_impurity, default=None)


# build_tree


@bank.right("build_tree")
def with_a_level_count(X: Any, y: Any, max_depth: Any = None, level: Any = 0) -> Any:
    split = best_split(X, y)
    if split is None or level == max_depth or np.all(y == y[0]):
        return Leaf(Counter(y).most_common(1)[0][0])
    print("  " * level, split.dim, split.pos)
    left = with_a_level_count(split.X_left, split.y_left, max_depth, level + 1)
    right = with_a_level_count(split.X_right, split.y_right, max_depth, level + 1)
    return BinaryNode(dim=split.dim, pos=split.pos, left=left, right=right)


@bank.right("build_tree")
def with_masks_and_last_ties(X: Any, y: Any, max_depth: Any = None) -> Any:
    limit = np.inf if max_depth is None else max_depth
    labels, counts = np.unique(y, return_counts=True)
    splits = list(split_generator(X, y))[::-1]
    if limit < 1 or len(labels) < 2 or not splits:
        return Leaf(labels[counts == counts.max()][-1])
    dim, pos = min(splits, key=weighted_impurity)[:2]
    sides = X[:, dim] <= pos, X[:, dim] > pos
    return BinaryNode(dim, pos, *(with_masks_and_last_ties(X[s], y[s], limit - 1) for s in sides))


@bank.right("build_tree")
def without_recursion(X: Any, y: Any, max_depth: Any = None) -> Any:
    stack, steps = [(X, y, 0)], []
    while stack:
        rows, labels, level = stack.pop()
        split = best_split(rows, labels) if level != max_depth and len(set(labels)) > 1 else None
        steps.append(split or Leaf(max(set(labels), key=list(labels).count)))
        if split:
            stack.append((split.X_right, split.y_right, level + 1))
            stack.append((split.X_left, split.y_left, level + 1))
    built: list[Any] = []
    for step in reversed(steps):
        if isinstance(step, Leaf):
            built.append(step)
        else:
            built.append(BinaryNode(step.dim, step.pos, built.pop(), built.pop()))
    return built[0]


@bank.right("build_tree")
def with_random_ties(X: Any, y: Any, max_depth: Any = None) -> Any:
    import random
    import statistics

    splits = list(split_generator(X, y))
    if max_depth == 0 or impurity(y) < 1e-6 or not splits:
        return Leaf(random.choice(statistics.multimode(y.tolist())))
    random.shuffle(splits)
    split = min(splits, key=lambda split: round(weighted_impurity(split), 5))
    remaining = max_depth and max_depth - 1
    right = with_random_ties(split.X_right, split.y_right, remaining)
    left = with_random_ties(split.X_left, split.y_left, remaining)
    return BinaryNode(split.dim, round(split.pos, 9), left, right)


STOPS = "len(counts) == 1 or max_depth == 0"
MAJORITY = "max(sorted(counts), key=lambda label: counts[label])"
REMAINING = "None if max_depth is None else max_depth - 1"
NODE = "BinaryNode(split.dim, split.pos, left, right)"

bank.slip(
    "build_tree",
    "crashes_without_a_split",
    {"if split is None:": f"if {STOPS}:"},
    NO_SPLIT,
    "Rows that are all the same may still differ in label. No split exists there, so make a leaf.",
)
bank.slip(
    "build_tree",
    "one_level_too_deep",
    {"max_depth == 0": "max_depth == -1"},
    (*in_a_line(0, 1, 1), 0),
    "The tree is one level too deep. With max_depth=0, no question may be asked.",
)
bank.slip(
    "build_tree",
    "stops_at_zero_gain",
    {"if split is None:": "if split is None or weighted_impurity(split) > impurity(y) - 1e-9:"},
    (A([[0.0]] * 3 + [[1.0]] * 3), A([0, 1, 1] * 2)),
    "The tree stops where the best split does not lower the impurity. The rules say to go on.",
)
bank.slip(
    "build_tree",
    "subtracts_from_none",
    {REMAINING: "max_depth - 1"},
    in_a_line(0, 1),
    "`max_depth` may be None, which is not a number. With no limit, the subtrees have none either.",
)
bank.slip(
    "build_tree",
    "none_taken_for_zero",
    {"max_depth == 0": "not max_depth"},
    in_a_line(0, 1, 1),
    "With no limit, the tree is a lone leaf. None and 0 are both false, but only 0 means stop.",
)


@bank.mistake(
    "build_tree",
    (*in_a_line(0, 1, 1), 0),
    "A limit of 0 is taken for no limit. None and 0 are both false, but 0 means a lone leaf.",
)
def zero_taken_for_none(X: Any, y: Any, max_depth: Any = None, level: Any = 0) -> Any:
    split = None if (max_depth and level >= max_depth) or len(set(y)) == 1 else best_split(X, y)
    if split is None:
        return Leaf(Counter(y).most_common(1)[0][0])
    left = zero_taken_for_none(split.X_left, split.y_left, max_depth, level + 1)
    right = zero_taken_for_none(split.X_right, split.y_right, max_depth, level + 1)
    return BinaryNode(split.dim, split.pos, left, right)


bank.slip(
    "build_tree",
    "limit_not_passed_down",
    {REMAINING: "max_depth"},
    (*in_a_line(0, 0, 1, 1, 0), 1),
    "The limit is never reached. Each question uses up a level, so the subtrees have one less.",
)
bank.slip(
    "build_tree",
    "one_level_too_shallow",
    {"max_depth == 0": "max_depth in (0, 1)"},
    (*in_a_line(0, 1, 1), 1),
    "The tree stops a level early. Leaves do not count, so max_depth=1 allows one question.",
)


@bank.mistake(
    "build_tree",
    (
        A([[0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]]).repeat([2, 1, 2, 1], 0),
        A([0, 0, 1, 2, 2, 3]),
        2,
    ),
    "The left side uses up levels that the right side needs. Each path has its own count.",
)
def one_counter_for_both_sides(X: Any, y: Any, max_depth: Any = None) -> Any:
    used = 0

    def grow(rows: Any, labels: Any) -> Any:
        nonlocal used
        split = None if used == max_depth or len(set(labels)) == 1 else best_split(rows, labels)
        if split is None:
            return Leaf(Counter(labels).most_common(1)[0][0])
        used += 1
        left = grow(split.X_left, split.y_left)
        return BinaryNode(split.dim, split.pos, left, grow(split.X_right, split.y_right))

    return grow(X, y)


bank.slip(
    "build_tree",
    "splits_pure_nodes",
    {"len(counts) == 1 or ": ""},
    in_a_line(0, 0),
    "Rows that all have one label are split further. They should become a leaf.",
)
bank.slip(
    "build_tree",
    "first_label",
    {MAJORITY: "y[0]"},
    (*in_a_line(0, 1, 1), 0),
    "A leaf takes the label of its first row. Where labels are mixed, it needs the most common.",
)
bank.slip(
    "build_tree",
    "largest_label",
    {MAJORITY: "max(counts)"},
    (*in_a_line(0, 0, 1), 0),
    "A leaf takes the largest label. It needs the label with the largest count.",
)
bank.slip(
    "build_tree",
    "label_with_its_count",
    {MAJORITY: "counts.most_common(1)[0]"},
    in_a_line(0),
    "A leaf holds a pair of a label and its count. It should hold the label alone.",
)
bank.slip(
    "build_tree",
    "count_for_label",
    {MAJORITY: "max(counts.values())"},
    in_a_line(0),
    "A leaf holds how often its label occurs. It should hold the label itself.",
)
bank.slip(
    "build_tree",
    "merges_equal_leaves",
    {f"return {NODE}": f"return left if isinstance(left, Leaf) and left == right else {NODE}"},
    (*in_a_line(0, 0, 0, 1, 0, 0), 1),
    "Two leaves with the same label are merged. The rules keep the question all the same.",
)
bank.slip(
    "build_tree",
    "rounded_mean",
    {MAJORITY: "round(np.mean(y))"},
    (*in_a_line(0, 0, 3), 0),
    "The rounded mean is the most common label only for the labels 0 and 1. Count each label.",
)
bank.slip(
    "build_tree",
    "mean",
    {MAJORITY: "np.mean(y)"},
    (*in_a_line(0, 0, 1), 0),
    "A leaf holds the mean of the labels. Labels are names: take the one with the largest count.",
)
bank.slip(
    "build_tree",
    "bare_labels",
    {f"Leaf({MAJORITY})": MAJORITY},
    in_a_line(0),
    "A bare label stands where a leaf should be. Every part of a tree is a Leaf or a BinaryNode.",
)
bank.slip(
    "build_tree",
    "sides_swapped",
    {"left, right)": "right, left)"},
    in_a_line(0, 1),
    "The subtrees are swapped. The left one is for the rows at or below the threshold.",
)
bank.slip(
    "build_tree",
    "rows_parted_from_labels",
    {
        "split.X_left": "X[X[:, split.dim] <= split.pos]",
        "split.X_right": "X[X[:, split.dim] > split.pos]",
    },
    (A([[4.0], [3.0], [2.0], [1.0], [0.0]]), A([0, 1, 1, 0, 0])),
    "Rows and labels are out of step. A split sorts its rows, so take both from the split.",
)
bank.slip(
    "build_tree",
    "first_label_without_a_split",
    {MAJORITY: f"{MAJORITY} if max_depth == 0 else y[0]"},
    NO_SPLIT,
    "Where no split exists, the leaf takes its first row's label. It needs the most common there too.",
)
bank.slip(
    "build_tree",
    "position_for_label",
    {MAJORITY: "np.unique(y, return_counts=True)[1].argmax()"},
    in_a_line(1),
    "A leaf holds the position of the largest count. It should hold the label at that position.",
)
bank.slip("build_tree", "labels_as_text", {MAJORITY: f"str({MAJORITY})"}, in_a_line(0), AS_TEXT)
bank.slip(
    "build_tree",
    "threshold_rounded",
    {"split.pos, left": "round(split.pos, 3), left"},
    (A([[0.0], [0.0625]]), A([0, 1])),
    "The threshold is rounded. Keep it just as the split gives it.",
)
bank.slip(
    "build_tree",
    "two_rows_make_a_leaf",
    {"len(counts) == 1": "len(counts) == 1 or len(y) <= 2"},
    in_a_line(0, 1),
    "A node of two rows is made a leaf. However small, it splits unless one of the three cases holds.",
)
