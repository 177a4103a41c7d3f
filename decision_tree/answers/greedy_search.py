"""Right and wrong answers to `greedy_search`."""

import itertools
from collections import Counter
from typing import Any

import numpy as np

from ..kit import BinaryNode, Leaf, split_generator
from ..solutions import impurity, predict, weighted_impurity
from .bank import Bank

bank = Bank()
A = np.array
STUMP = BinaryNode(0, 0.5, Leaf("a"), Leaf("b"))
FORK = BinaryNode(0, 0.5, Leaf("a"), BinaryNode(1, 0.5, Leaf("a"), Leaf("b")))
SQUARE = A([[0, 0], [0, 1], [1, 0], [1, 1]])
# No labels tie on any path, so a mistake is recognised however the student breaks ties.
UNTIED_LINE = A([[0], [1], [1]]), A([0, 1, 1])
UNTIED_SQUARE = SQUARE[[0, 1, 1, 2, 2, 3]], A([0, 1, 1, 1, 1, 0])


@bank.right("all_trees")
def lazily_in_reverse(X: Any, y: Any, max_depth: int) -> Any:
    def grow(rows: Any, free: Any, levels: int, label: Any, top: bool = False) -> Any:
        label = Counter(y[rows]).most_common(1)[0][0] if rows else label
        for dim in free[::-1] if levels else []:
            rest = [other for other in free if other != dim]
            for right in grow([i for i in rows if X[i, dim]], rest, levels - 1, label):
                for left in grow([i for i in rows if not X[i, dim]], rest, levels - 1, label):
                    yield BinaryNode(dim, 0.5, left, right)
        if not top:
            yield Leaf(label)

    return grow(list(range(len(y))), list(range(X.shape[1])), max_depth, None, top=True)


@bank.right("all_trees")
def shapes_then_random_ties(X: Any, y: Any, max_depth: int) -> Any:
    def shapes(free: Any, levels: int) -> Any:
        asking = [(dim, shapes(free - {dim}, levels - 1)) for dim in free if levels]
        return [None] + [(dim, a, b) for dim, below in asking for a in below for b in below]

    def labelled(shape: Any, rows: Any, label: Any) -> Any:
        if rows.any():
            values, counts = np.unique(y[rows], return_counts=True)
            label = np.random.choice(values[counts == counts.max()])
        if shape is None:
            return Leaf(label)
        dim, a, b = shape
        yes = X[:, dim] > 0
        return BinaryNode(dim, 0.5, labelled(a, rows & ~yes, label), labelled(b, rows & yes, label))

    every = shapes(set(np.arange(X.shape[1])), max_depth)[1:]
    return [labelled(shape, np.ones(len(y), bool), None) for shape in every]


@bank.right("all_trees")
def with_extra_arguments(X: Any, y: Any, max_depth: int, used: Any = (), above: Any = None) -> Any:
    label = max(sorted(set(y), reverse=True), key=list(y).count, default=above)
    found: Any = [Leaf(label)] if used else []
    for dim in range(X.shape[1] if max_depth else 0):
        if dim not in used:
            sides = [
                with_extra_arguments(X[side], y[side], max_depth - 1, (*used, dim), label)
                for side in (X[:, dim] == 0, X[:, dim] == 1)
            ]
            found += [BinaryNode(dim, 0.5, a, b) for a in sides[0] for b in sides[1]]
    return found


@bank.right("all_trees")
def from_paths_as_a_tuple(X: Any, y: Any, max_depth: int) -> Any:
    from itertools import product

    def label(path: Any) -> Any:
        here = [c for row, c in zip(X, y) if all(row[dim] == answer for dim, answer in path)]
        return max(here, key=here.count) if here else label(path[:-1])

    def asking(path: Any) -> Any:
        free = set(range(len(X[0]))) - dict(path).keys() if len(path) < max_depth else set()
        return [
            BinaryNode(dim, 0.5, *pair)
            for dim in free
            for pair in product(*[standing([*path, (dim, answer)]) for answer in (0, 1)])
        ]

    def standing(path: Any) -> Any:
        return [*asking(path), Leaf(label(path))]

    return tuple(asking([]))


bank.slip(
    "all_trees",
    "includes_the_lone_leaf",
    {"None)[1:]": "None)"},
    (*UNTIED_LINE, 1),
    "The list has a lone leaf in it. A side may stop at once, but the top must ask a question.",
)
bank.slip(
    "all_trees",
    "never_stops_early",
    {
        "return trees": "return trees[1:] or trees",
        "None)[1:]": "None)",
    },
    (*UNTIED_SQUARE, 2),
    "Only full trees are listed. A side may also stop before it reaches the limit.",
)
bank.slip(
    "all_trees",
    "repeats_questions",
    {"dim not in asked and ": "", "asked | {dim}": "[*asked, dim]"},
    (*UNTIED_LINE, 2),
    "A question comes up twice on one path. Each side needs to know what was asked above it.",
)
bank.slip(
    "all_trees",
    "skips_empty_sides",
    {"dim not in asked": "len(set(X[:, dim])) == 2"},
    (A([[1]]), A([1]), 1),
    "A question that leaves one side empty was left out. Here it still makes a tree.",
)
bank.slip(
    "all_trees",
    "stops_when_pure",
    {"dim not in asked": "dim not in asked and (len(set(y)) != 1 or not asked)"},
    (SQUARE, A([1, 1, 1, 1]), 2),
    "A pure side never asks on. That rule belongs to greedy growth, and not to this list.",
)
bank.slip(
    "all_trees",
    "empty_leaf_has_no_label",
    {"{dim}, label)": "{dim}, None)"},
    (A([[1]]), A([1]), 1),
    "A leaf with no rows has no label. It should take its parent's.",
)
bank.slip(
    "all_trees",
    "empty_leaf_takes_the_top_label",
    {
        "        if len(y) > 0:": "        top = label\n        if len(y) > 0:",
        "{dim}, label)": "{dim}, top if asked else label)",
    },
    (A([[0, 0], [0, 0], [1, 1]]), A([0, 0, 1]), 2),
    "A leaf with no rows took the label of the whole table. It should take its parent's.",
)
bank.slip(
    "all_trees",
    "pairs_sides_in_step",
    {"for left in lefts for right in rights": "for left, right in zip(lefts, rights)"},
    (*UNTIED_SQUARE, 2),
    "The two sides always make the same choice. Any left subtree can go with any right one.",
)
bank.slip(
    "all_trees",
    "yes_goes_left",
    {"X[:, dim] == 1": "X[:, dim] == 0"},
    (*UNTIED_LINE, 1),
    "The sides are swapped. A 0 is at most 0.5, so the rows that answer no go left.",
)
bank.slip(
    "all_trees",
    "one_level_too_deep",
    {"len(asked) < max_depth": "len(asked) <= max_depth"},
    (*UNTIED_SQUARE, 1),
    "Some trees are one level too deep. The first question uses up a level too.",
)
bank.slip(
    "all_trees",
    "columns_only_in_order",
    {"dim not in asked": "dim > max(asked, default=-1)"},
    (*UNTIED_SQUARE, 2),
    "Columns are asked only in rising order. A side may ask any that is not yet on its path.",
)
bank.slip(
    "all_trees",
    "empty_side_must_stop",
    {"dim not in asked": "len(y) and dim not in asked"},
    (A([[1, 1]]), A([1]), 2),
    "A side with no rows always stops. It may ask another question, like any other side.",
)
bank.slip(
    "all_trees",
    "labels_zero_and_one",
    {"max(sorted(counts), key=lambda label: counts[label])": "int(counts[1] > counts[0])"},
    (A([[0], [1]]), A([2, 3]), 1),
    "Every leaf is labelled 0 or 1. Take the most common of whichever labels occur.",
)
bank.slip(
    "all_trees",
    "largest_label",
    {"max(sorted(counts), key=lambda label: counts[label])": "max(counts)"},
    (A([[0], [0], [0], [1]]), A([0, 0, 1, 0]), 1),
    "A leaf takes its largest label, however rare. Compare the counts.",
)
bank.slip(
    "all_trees",
    "threshold_of_one",
    {"dim, 0.5": "dim, 1"},
    (*UNTIED_LINE, 1),
    "The threshold is 1, which sends every row left. It belongs at 0.5.",
)


@bank.right("total_impurity")
def grouped_by_path(tree: Any, X: Any, y: Any) -> Any:
    groups: Any = {}
    for row, label in zip(X, y):
        node, path = tree, ""
        while isinstance(node, BinaryNode):
            node, path = (node.right, path + "R") if row[node.dim] else (node.left, path + "L")
        groups.setdefault(path, []).append(label)
    return sum(len(group) * impurity(np.array(group)) for group in groups.values()) / len(y)


@bank.right("total_impurity")
def with_a_stack(tree: Any, X: Any, y: Any) -> Any:
    total, stack = 0.0, [(tree, np.arange(len(y)))]
    while stack:
        node, rows = stack.pop()
        if isinstance(node, BinaryNode):
            left = X[rows, node.dim] <= node.pos
            stack += [(node.left, rows[left]), (node.right, rows[~left])]
        elif len(rows):
            total += len(rows) - sum(n * n for n in Counter(y[rows]).values()) / len(rows)
    return round(total / len(y), 5)


@bank.right("total_impurity")
def by_numbering_the_leaves(tree: Any, X: Any, y: Any) -> Any:
    def numbered(node: Any, n: int) -> Any:
        if isinstance(node, Leaf):
            return Leaf(n)
        return BinaryNode(
            node.dim, 0.5, numbered(node.left, 2 * n), numbered(node.right, 2 * n + 1)
        )

    reached = np.array(list(predict(numbered(tree, 1), X)))
    return sum(np.mean(reached == n) * impurity(y[reached == n]) for n in set(reached))


@bank.right("total_impurity")
def empty_as_a_base_case(tree: Any, X: Any, y: Any) -> Any:
    if len(y) == 0:
        return 0
    if isinstance(tree, Leaf):
        return impurity(y, Counter(y))
    no = X[:, tree.dim] == 0
    left = empty_as_a_base_case(tree.left, X[no], y[no])
    right = empty_as_a_base_case(tree.right, X[~no], y[~no])
    return np.average([left, right], weights=[sum(no), sum(~no)])


bank.slip(
    "total_impurity",
    "no_weights",
    {"side.mean() * ": ""},
    (STUMP, A([[0], [1], [1]]), A(["a", "a", "b"])),
    "The leaves are added up as they are. Each counts only for its share of the rows.",
)
bank.slip(
    "total_impurity",
    "equal_weights",
    {"side.mean()": "0.5"},
    (STUMP, A([[0], [1], [1]]), A(["a", "a", "b"])),
    "Both sides count for half. A side with more rows should count for more.",
)
bank.slip(
    "total_impurity",
    "weights_are_counts",
    {"side.mean()": "side.sum()"},
    (STUMP, A([[0], [1], [1]]), A(["a", "a", "b"])),
    "The weights are numbers of rows. They should be shares, which add up to 1.",
)
bank.slip(
    "total_impurity",
    "first_question_only",
    {"total_impurity(subtree, X[side], y[side])": "impurity(y[side])"},
    (FORK, A([[0, 0], [1, 0], [1, 1]]), A(["a", "a", "b"])),
    "This scores only the first question. The rows must go all the way down to the leaves.",
)
bank.slip(
    "total_impurity",
    "sides_swapped",
    {"<= tree.pos": "> tree.pos"},
    (FORK, A([[0, 0], [0, 1]]), A(["a", "b"])),
    "The rows went down the wrong sides. A 0 goes left, and a 1 goes right.",
)
bank.slip(
    "total_impurity",
    "share_wrong",
    {"return impurity(y)": "return float(np.mean(y != tree.label))"},
    (Leaf("a"), A([[0]]), A(["b"])),
    "This is the share of rows that the tree gets wrong. Impurity ignores a leaf's own label.",
)
bank.slip(
    "total_impurity",
    "gives_up_at_an_empty_side",
    {"if side.any():": "if side.any() and not side.all():"},
    (STUMP, A([[1], [1]]), A(["a", "b"])),
    "Where one side is empty, the other was dropped too. Its rows still count.",
)
bank.slip(
    "total_impurity",
    "share_of_no_rows",
    {"if side.any():": "if True:"},
    (FORK, A([[0, 0], [0, 0]]), A(["a", "b"])),
    "A subtree that no row reaches is scored, and gives nan. It should add nothing.",
)
bank.slip(
    "total_impurity",
    "stops_at_an_empty_side",
    {
        "    total = 0.0": "    if left.all() or not left.any():\n        return impurity(y)\n    total = 0.0"
    },
    (FORK, A([[1, 0], [1, 1], [1, 1]]), A(["a", "b", "b"])),
    "The rows stop at a question that sends them all one way. They must go on down that side.",
)
bank.slip(
    "total_impurity",
    "rounded",
    {"return total": "return round(total, 3)"},
    (STUMP, A([[0], [1], [1]]), A(["a", "a", "b"])),
    "The result is rounded. Return it in full, as close totals will be ranked.",
)


@bank.mistake(
    "total_impurity",
    (FORK, A([[0, 0], [1, 0]]), A(["a", "b"])),
    "Leaves with the same label were pooled. Each leaf is a group of its own.",
)
def grouped_by_prediction(tree: Any, X: Any, y: Any) -> Any:
    said = np.array(list(predict(tree, X)))
    return sum(np.mean(said == label) * impurity(y[said == label]) for label in set(said))


@bank.mistake(
    "total_impurity",
    (FORK, A([[0, 0], [1, 0], [1, 0], [1, 1]]), A(["a", "a", "b", "b"])),
    "Every leaf counts the same. A leaf with more rows should count for more.",
)
def mean_of_the_leaves(tree: Any, X: Any, y: Any) -> Any:
    def scores(node: Any, rows: Any) -> Any:
        if isinstance(node, Leaf):
            return [impurity(y[rows])] if rows.any() else []
        no = X[:, node.dim] == 0
        return scores(node.left, rows & no) + scores(node.right, rows & ~no)

    return np.mean(scores(tree, np.full(len(y), True)))


@bank.right("number_right")
def with_arrays(tree: Any, X: Any, y: Any) -> Any:
    return (np.array(list(predict(tree, X))) == y).sum()


@bank.right("number_right")
def down_the_tree(tree: Any, X: Any, y: Any) -> Any:
    if isinstance(tree, Leaf):
        return list(y).count(tree.label)
    no = X[:, tree.dim] == 0
    return down_the_tree(tree.left, X[no], y[no]) + down_the_tree(tree.right, X[~no], y[~no])


@bank.right("number_right")
def row_by_row(tree: Any, X: Any, y: Any) -> Any:
    right = len(y)
    for i in range(len(y)):
        if predict(tree, X[i : i + 1])[0] != y[i]:
            right -= 1
    return right


@bank.right("number_right")
def from_the_accuracy(tree: Any, X: Any, y: Any) -> Any:
    return np.mean([a == b for a, b in zip(predict(tree, X), y)]) * len(y)


THREE_OF_FOUR = STUMP, A([[0], [0], [1], [1]]), A(["a", "a", "a", "b"])
bank.slip(
    "number_right",
    "share_right",
    {"sum(1 for": "sum(1 / len(y) for"},
    THREE_OF_FOUR,
    "This is the share of rows that are right. Return how many there are.",
)
bank.slip(
    "number_right",
    "counts_errors",
    {"guess == label": "guess != label"},
    THREE_OF_FOUR,
    "This counts the rows that the tree gets wrong.",
)
bank.slip(
    "number_right",
    "ones_only",
    {"guess == label": "guess == label == 1"},
    (BinaryNode(0, 0.5, Leaf(0), Leaf(1)), A([[0], [0], [1]]), A([0, 0, 1])),
    "Only rows labelled 1 are counted. A right prediction of any label counts.",
)
bank.slip(
    "number_right",
    "label_anywhere",
    {"guess == label": "guess in y"},
    THREE_OF_FOUR,
    "A prediction counts if any row has that label. Compare it with its own row's.",
)
bank.slip(
    "number_right",
    "last_row_missed",
    {"X), y)": "X), y[:-1])"},
    THREE_OF_FOUR,
    "The last row is never counted. Check where your loop ends.",
)
bank.slip(
    "number_right",
    "identity",
    {"guess == label": "guess is label"},
    THREE_OF_FOUR,
    "No row ever counts as right. Compare labels one pair at a time, with `==` and not `is`.",
)
bank.slip(
    "number_right",
    "subtracts_labels",
    {"sum(1 for": "len(y) - sum(abs(guess - label) for", " if guess == label": ""},
    (Leaf(0), A([[0], [0]]), A([0, 3])),
    "Labels are subtracted, which suits only 0 and 1. Ask whether they are equal.",
)


@bank.mistake(
    "number_right",
    (Leaf("a"), A([[0]]), A(["b"])),
    "This assumes that each leaf has its most common label. Use the label that it really has.",
)
def assumes_the_majority(tree: Any, X: Any, y: Any) -> Any:
    if isinstance(tree, Leaf):
        return max(Counter(y).values(), default=0)
    no = X[:, tree.dim] == 0
    left = assumes_the_majority(tree.left, X[no], y[no])
    return left + assumes_the_majority(tree.right, X[~no], y[~no])


@bank.right("rank")
def by_differences(score: Any, scores: Any) -> Any:
    return np.sum(score - scores > 1e-9) + 1


@bank.right("rank")
def by_bisection(score: Any, scores: Any) -> Any:
    return np.searchsorted(np.sort(scores), score - 1e-9) + 1


@bank.right("rank")
def first_tied_place(score: Any, scores: Any) -> Any:
    for place, other in enumerate(sorted(scores), 1):
        if abs(other - score) <= 1e-9:
            return place


@bank.right("rank")
def from_the_back(score: Any, scores: Any) -> Any:
    return len(scores) + 1 - len([other for other in scores if other + 1e-9 >= score])


bank.slip(
    "rank",
    "no_tolerance",
    {"score - 1e-9": "score"},
    (0.1 + 0.2, A([0.3, 0.1 + 0.2])),
    "A score that is lower only by rounding noise was counted as better.",
)
bank.slip(
    "rank",
    "starts_at_zero",
    {"1 + sum": "sum"},
    (0.5, A([0.5])),
    "The best tree has rank 1, not 0.",
)
bank.slip(
    "rank",
    "ties_count_as_better",
    {"score - 1e-9": "score + 1e-9"},
    (0.5, A([0.5])),
    "Equal scores were counted as better. Check which way your tolerance leans.",
)
bank.slip(
    "rank",
    "higher_is_better",
    {"< score - 1e-9": "> score + 1e-9"},
    (0.1, A([0.1, 0.2])),
    "This ranks the highest score first. For impurity, lower is better.",
)
bank.slip(
    "rank",
    "distinct_scores_only",
    {"in scores if": "in set(scores) if"},
    (0.2, A([0.1, 0.1, 0.2])),
    "Trees that tie with each other were counted once. Each of them is ahead.",
)
bank.slip(
    "rank",
    "loose_tolerance",
    {"other < score - 1e-9": "other < score and not np.isclose(other, score)"},
    (5e-9, A([0, 5e-9])),
    "A small but real difference was taken for a tie. The margin is only 1e-9.",
)
bank.slip(
    "rank",
    "tight_tolerance",
    {"score - 1e-9": "score - 1e-12"},
    (4e-10, A([0, 4e-10])),
    "A gap of under 1e-9 was counted as real. The margin is 1e-9, whatever the size of the scores.",
)
bank.slip(
    "rank",
    "rounded_scores",
    {"other < score - 1e-9": "round(other, 9) < round(score, 9)"},
    (6e-10, A([4e-10, 6e-10])),
    "Two scores that tie can round to different numbers. Compare their difference with 1e-9.",
)
bank.slip(
    "rank",
    "either_direction",
    {"other < score - 1e-9": "abs(other - score) > 1e-9"},
    (0.2, A([0.1, 0.2, 0.3, 0.4])),
    "Higher scores are counted along with lower ones. Only a lower score beats this one.",
)
bank.slip(
    "rank",
    "never_sorted",
    {"sum(1 for other in scores if other < score - 1e-9)": "np.searchsorted(scores, score - 1e-9)"},
    (0.3, A([0.3, 0.1, 0.2])),
    "This is a place in the array, which is in no particular order. Count the scores that are lower.",
)


@bank.right("count_trees")
def from_the_bottom_up(n_columns: int, max_depth: int) -> Any:
    ways = 1
    for level in reversed(range(min(n_columns, max_depth))):
        ways = 1 + (n_columns - level) * ways * ways
    return ways - 1


@bank.right("count_trees")
def with_the_leaf_then_without(n_columns: int, max_depth: int) -> Any:
    def ways(n: int, levels: int) -> Any:
        return 1 + n * ways(n - 1, levels - 1) ** 2 if n and levels else 1

    return ways(n_columns, max_depth) - 1


@bank.right("count_trees")
def by_four_cases(n_columns: int, max_depth: int) -> Any:
    if min(n_columns, max_depth) < 1:
        return 0
    below = by_four_cases(n_columns - 1, max_depth - 1)
    return sum(1 + below + below + below * below for _ in range(n_columns))


@bank.right("count_trees")
def from_a_table(n_columns: int, max_depth: int) -> Any:
    known: Any = Counter()
    for n in range(1, n_columns + 1):
        for levels in range(1, max_depth + 1):
            known[n, levels] = n * pow(known[n - 1, levels - 1] + 1, 2)
    return known[n_columns, max_depth]


bank.slip(
    "count_trees",
    "sides_added",
    {"each_side**2": "each_side * 2"},
    (1, 1),
    "The choices of the two sides were added. Every left side can go with every right side.",
)
bank.slip(
    "count_trees",
    "counts_the_lone_leaf",
    {"return 0": "return 1", "1 + count": "count", "return n_columns": "return 1 + n_columns"},
    (1, 1),
    "The count is one too high. A side may be a lone leaf, but the whole tree may not.",
)
bank.slip(
    "count_trees",
    "full_trees_only",
    {
        "1 + count_trees(n_columns - 1, max_depth - 1)": "count_trees(n_columns - 1, max_depth - 1) or 1"
    },
    (2, 2),
    "Only full trees are counted. A side may also stop early.",
)
bank.slip(
    "count_trees",
    "columns_never_run_out",
    {"n_columns - 1": "n_columns"},
    (1, 2),
    "This lets a question come up twice on one path. Each side has one column fewer.",
)
bank.slip(
    "count_trees",
    "one_side_only",
    {"each_side**2": "each_side"},
    (3, 2),
    "This counts the choices of one side. The other side chooses for itself.",
)
bank.slip(
    "count_trees",
    "both_stop_or_neither",
    {"each_side**2": "(1 + (each_side - 1) ** 2)"},
    (3, 2),
    "Either both sides stop, or neither does. One may stop while the other asks on.",
)
bank.slip(
    "count_trees",
    "caret_for_power",
    {"each_side**2": "each_side ^ 2"},
    (3, 1),
    "In Python, `^` is not a power. Write `**`.",
)
bank.slip(
    "count_trees",
    "depth_zero_missed",
    {
        "n_columns == 0 or max_depth == 0": "n_columns <= 1 or max_depth == 1",
        "return 0": "return n_columns",
    },
    (2, 0),
    "The recursion runs past a depth of 0, where there is no tree at all.",
)


@bank.right("lowest_impurity")
def trying_every_column(X: Any, y: Any, max_depth: int) -> Any:
    if len(y) == 0:
        return 0
    scores = [impurity(y)]
    for dim in range(X.shape[1] if max_depth else 0):
        sides = [X[:, dim] == answer for answer in (0, 1)]
        scores.append(sum(s.mean() * trying_every_column(X[s], y[s], max_depth - 1) for s in sides))
    return min(scores)


@bank.right("lowest_impurity")
def with_the_split_generator(X: Any, y: Any, max_depth: int) -> Any:
    scores = [
        len(split.y_left) * with_the_split_generator(split.X_left, split.y_left, max_depth - 1)
        + len(split.y_right) * with_the_split_generator(split.X_right, split.y_right, max_depth - 1)
        for split in (split_generator(X, y) if max_depth > 0 else [])
    ]
    return min(scores) / len(y) if scores else impurity(y)


@bank.right("lowest_impurity")
def cached_on_row_sets(X: Any, y: Any, max_depth: int) -> Any:
    from functools import cache

    ones = [frozenset(np.flatnonzero(column).tolist()) for column in X.T]

    @cache
    def cost(rows: Any, levels: int) -> Any:
        if levels == 0 or not rows:
            return len(rows) and len(rows) * impurity(y[list(rows)])
        return min(cost(rows - yes, levels - 1) + cost(rows & yes, levels - 1) for yes in ones)

    return cost(frozenset(range(len(y))), max_depth) / len(y)


@bank.right("lowest_impurity")
def dropping_asked_columns(X: Any, y: Any, max_depth: int) -> Any:
    if max_depth == 0 or X.shape[1] == 0:
        return impurity(y)
    best = 1.0
    for dim in range(X.shape[1]):
        rest, total = np.delete(X, dim, axis=1), 0.0
        for answer in set(X[:, dim]):
            side = X[:, dim] == answer
            total += sum(side) / len(y) * dropping_asked_columns(rest[side], y[side], max_depth - 1)
        best = min(best, total)
    return best


@bank.mistake(
    "lowest_impurity",
    (A([[0, 0, 0], [0, 1, 1], [1, 0, 1], [1, 1, 0], [0, 0, 1]]), A([0, 1, 1, 0, 0]), 2),
    "This is the score of the greedy tree. Recurse on every question before you choose one.",
)
def still_greedy(X: Any, y: Any, max_depth: int) -> Any:
    split = min(split_generator(X, y), key=weighted_impurity, default=None)
    if max_depth == 0 or split is None:
        return impurity(y)
    left = len(split.y_left) * still_greedy(split.X_left, split.y_left, max_depth - 1)
    right = len(split.y_right) * still_greedy(split.X_right, split.y_right, max_depth - 1)
    return (left + right) / len(y)


CUBE, PARITY = A(list(itertools.product([0, 1], repeat=3))), A([0, 1, 1, 0, 1, 0, 0, 1])
GROWN = "grown = lambda X, y, limit: total_impurity(build_tree(X, y, limit), X, y)"
UNEVEN = (A([[0], [1], [1]]), A([0, 0, 1]), 1)
bank.slip(
    "lowest_impurity",
    "no_weights",
    {"(1 - share) * left + share * right": "left + right"},
    UNEVEN,
    "The two sides are added as they are. Each counts only for its share of the rows.",
)
bank.slip(
    "lowest_impurity",
    "equal_weights",
    {"(1 - share) * left + share * right": "(left + right) / 2"},
    UNEVEN,
    "Both sides count for half. A side with more rows should count for more.",
)
bank.slip(
    "lowest_impurity",
    "weights_swapped",
    {"(1 - share) * left + share * right": "share * left + (1 - share) * right"},
    UNEVEN,
    "Each side is weighted by the other side's share of the rows.",
)
bank.slip(
    "lowest_impurity",
    "one_level_too_deep",
    {"max_depth == 0": "max_depth < 0"},
    (A([[0], [1]]), A([0, 1]), 0),
    "The search goes one level too deep. At depth 0, no question may be asked.",
)
bank.slip(
    "lowest_impurity",
    "no_score_without_a_question",
    {"    for column in": "    lowest = np.inf\n    for column in"},
    (A([[0], [0]]), A([0, 1]), 1),
    "Where no question divides the rows, there is no score. A leaf is always possible.",
)
bank.slip(
    "lowest_impurity",
    "no_score_for_a_lone_row",
    {" or lowest == 0": "", "    for column in": "    lowest = np.inf\n    for column in"},
    (A([[0], [1]]), A([0, 1]), 2),
    "A side that cannot be divided gets no score, even if it is pure. Start from the score of a leaf.",
)
bank.slip(
    "lowest_impurity",
    "skips_zero_gain",
    {
        "if 0 < share < 1:": "if 0 < share < 1 and share * impurity(y[yes])"
        " + (1 - share) * impurity(y[~yes]) < impurity(y) - 1e-9:"
    },
    (SQUARE, A([0, 1, 1, 0]), 2),
    "Questions with no gain are skipped. One of them may start the best tree.",
)
bank.slip(
    "lowest_impurity",
    "keeps_the_last_question",
    {"min(lowest, (1 - share) * left + share * right)": "(1 - share) * left + share * right"},
    (SQUARE, A([0, 0, 1, 1]), 1),
    "This is the score of the last question tried. Keep the lowest so far.",
)
bank.slip(
    "lowest_impurity",
    "looks_only_two_deep",
    {"max_depth - 1": "min(max_depth - 1, 1)"},
    (CUBE, PARITY, 3),
    "The search ends after two levels. It must go as deep as the limit allows.",
)
bank.slip(
    "lowest_impurity",
    "first_question_only",
    {"share * right)\n": "share * right)\n            break\n"},
    (SQUARE, A([0, 1, 0, 1]), 1),
    "Only the first question is tried. Return after the loop, and not inside it.",
)
bank.slip(
    "lowest_impurity",
    "limit_not_passed_down",
    {"max_depth - 1": "max_depth"},
    (CUBE, PARITY, 1),
    "The limit is never reached. Each question uses up a level, so its sides have one fewer.",
)
bank.slip(
    "lowest_impurity",
    "greedy_below_the_top",
    {"= lowest_impurity(": "= grown(", "    for column in": f"    {GROWN}\n    for column in"},
    (
        A([[int(bit) for bit in f"{row:04b}"] for row in [13, 10, 2, 4, 14, 8, 11, 5]]),
        A([0, 0, 0, 0, 1, 1, 1, 0]),
        3,
    ),
    "Every first question is tried, but its sides are grown greedily. Search them in the same way.",
)
