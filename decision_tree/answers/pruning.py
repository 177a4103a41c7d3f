"""Right and wrong answers to `pruning`. Each exercise's commonest mistakes come first."""

from collections import Counter
from typing import Any

import numpy as np

from ..kit import BinaryNode, Leaf, Split, split_generator
from ..solutions import (
    build_tree,
    count_errors,
    link_strength,
    predict,
    weighted_variance,
)
from .bank import Bank
from .tree_building import SECOND_COLUMN, in_a_line

bank = Bank()
A = np.array


def grown(*labels: Any, max_depth: int | None = None) -> tuple[Any, ...]:
    """A tree, and the table that it was grown from, whose one column is 0, 1, 2 and so on."""
    X, y = in_a_line(*labels)
    return build_tree(X, y, max_depth), X, y


def judged(labels: list[Any], values: list[float], labels_val: list[Any]) -> tuple[Any, ...]:
    """As `grown`, followed by validation rows."""
    return *grown(*labels), A(values, dtype=float)[:, None], A(labels_val)


def sides(left: list[float], right: list[float]) -> tuple[Split]:
    return (list(split_generator(*in_a_line(*left, *right), keep_counts=False))[len(left) - 1],)


# count_errors


@bank.right("count_errors")
def with_arrays(tree: Any, X: Any, y: Any) -> Any:
    return np.sum(np.asarray(predict(tree, X)) != y)


@bank.right("count_errors")
def from_the_accuracy(tree: Any, X: Any, y: Any) -> Any:
    return len(y) * (1 - np.mean(predict(tree, X) == y)) if len(y) else 0


@bank.right("count_errors")
def row_by_row_with_prints(tree: Any, X: Any, y: Any) -> Any:
    wrong = []
    for i in range(len(y)):
        if predict(tree, X[i : i + 1])[0] != y[i]:
            wrong.append(i)
    print(wrong)
    return len(wrong)


@bank.right("count_errors")
def leaf_by_leaf(tree: Any, X: Any, y: Any) -> Any:
    if isinstance(tree, Leaf):
        return len(y) - Counter(y)[tree.label]
    left = X[:, tree.dim] <= tree.pos
    return leaf_by_leaf(tree.left, X[left], y[left]) + leaf_by_leaf(tree.right, X[~left], y[~left])


COUNT = "sum(1 for given, label in zip(predict(tree, X), y) if given != label)"
TWO_WRONG = Leaf(0), *in_a_line(0, 1, 1)

example: tuple[Any, ...]
for name, count, example, hint in [
    (
        "counts_the_right_rows",
        COUNT.replace("!=", "=="),
        TWO_WRONG,
        "This is the number of rows that are right. Count the wrong ones.",
    ),
    (
        "share_of_the_rows",
        f"{COUNT} / len(y)",
        TWO_WRONG,
        "This is the share of the rows that are wrong. Return how many they are.",
    ),
    (
        "subtracts_labels",
        "np.abs(predict(tree, X) - y).sum()",
        (Leaf(0), *in_a_line(0, 3)),
        "Labels are subtracted, which suits only 0 and 1. Ask whether they differ.",
    ),
    (
        "compares_whole_lists",
        "int(list(predict(tree, X)) != list(y))",
        (Leaf(0), *in_a_line(1, 1)),
        "Two lists compare as a whole, and give one answer. Compare them row by row.",
    ),
    (
        "not_added_up",
        "predict(tree, X) != y",
        TWO_WRONG,
        "This says for each row whether it is wrong. Return one number for them all.",
    ),
    (
        "one_direction",
        COUNT.replace("!=", ">"),
        (Leaf(1), *in_a_line(0, 2, 2)),
        "Only predictions that are too high are counted. Any label but the true one is an error.",
    ),
]:
    bank.slip("count_errors", name, {COUNT: count}, example, hint)


@bank.mistake(
    "count_errors",
    (BinaryNode(0, 1.0, Leaf(0), Leaf(1)), *in_a_line(0, 0, 1)),
    "A row that equals the threshold went right. The rule sends it left.",
)
def strictly_less(tree: Any, X: Any, y: Any) -> Any:
    if isinstance(tree, Leaf):
        return np.sum(y != tree.label)
    low = X[:, tree.dim] < tree.pos
    return strictly_less(tree.left, X[low], y[low]) + strictly_less(tree.right, X[~low], y[~low])


# reduced_error_prune


@bank.right("reduced_error_prune")
def passing_errors_up(tree: Any, X: Any, y: Any, X_val: Any, y_val: Any) -> Any:
    def prune(node: Any, rows: Any, held: Any) -> Any:
        if isinstance(node, Leaf):
            return node, sum(y_val[i] != node.label for i in held)
        below = [
            prune(
                child,
                [i for i in rows if (X[i, node.dim] > node.pos) == right],
                [i for i in held if (X_val[i, node.dim] > node.pos) == right],
            )
            for child, right in [(node.left, False), (node.right, True)]
        ]
        leaf = prune(Leaf(Counter(y[rows]).most_common(1)[0][0]), rows, held)
        kept = BinaryNode(node.dim, node.pos, below[0][0], below[1][0]), below[0][1] + below[1][1]
        return kept if kept[1] < leaf[1] else leaf

    return prune(tree, list(range(len(y))), range(len(y_val)))[0]


@bank.right("reduced_error_prune")
def by_accuracy_with_last_ties(tree: Any, X: Any, y: Any, X_val: Any, y_val: Any) -> Any:
    from dataclasses import replace

    labels, counts = np.unique(y, return_counts=True)
    label = labels[counts == counts.max()][-1]
    if isinstance(tree, Leaf) or len(y_val) == 0:
        return Leaf(label)
    for name, compare in [("right", np.greater), ("left", np.less_equal)]:
        a, b = compare(X[:, tree.dim], tree.pos), compare(X_val[:, tree.dim], tree.pos)
        child = by_accuracy_with_last_ties(getattr(tree, name), X[a], y[a], X_val[b], y_val[b])
        tree = replace(tree, **{name: child})
    return tree if np.mean(predict(tree, X_val) == y_val) > np.mean(y_val == label) else Leaf(label)


@bank.right("reduced_error_prune")
def with_masks_and_random_ties(tree: Any, X: Any, y: Any, X_val: Any, y_val: Any) -> Any:
    import random
    import statistics

    rows, labels = np.vstack([X, X_val]), np.concatenate([y, y_val])
    held = np.arange(len(labels)) >= len(y)

    def prune(node: Any, here: Any) -> Any:
        if isinstance(node, Leaf):
            return node
        left = rows[:, node.dim] <= node.pos
        node = BinaryNode(
            node.dim, node.pos, prune(node.left, here & left), prune(node.right, here & ~left)
        )
        leaf = Leaf(random.choice(statistics.multimode(labels[here & ~held].tolist())))
        print(node, leaf)
        return min(
            leaf, node, key=lambda t: count_errors(t, rows[here & held], labels[here & held])
        )

    return prune(tree, np.full(len(labels), True))


@bank.right("reduced_error_prune")
def without_recursion(tree: Any, X: Any, y: Any, X_val: Any, y_val: Any) -> Any:
    visits = [("", tree, X, y, X_val, y_val)]
    for path, node, rows, labels, held, truth in visits:
        if isinstance(node, BinaryNode):
            a, b = rows[:, node.dim] <= node.pos, held[:, node.dim] <= node.pos
            visits.append((path + "l", node.left, rows[a], labels[a], held[b], truth[b]))
            visits.append((path + "r", node.right, rows[~a], labels[~a], held[~b], truth[~b]))
    done: dict[str, Any] = {}
    for path, node, _, labels, held, truth in reversed(visits):
        if isinstance(node, BinaryNode):
            node = BinaryNode(node.dim, node.pos, done[path + "l"], done[path + "r"])
            # Of the tied labels, the one that does best on the validation rows.
            label = max(labels, key=lambda label: (sum(labels == label), sum(truth == label)))
            if sum(truth != label) <= count_errors(node, held, truth):
                node = Leaf(label)
        done[path] = node
    return done[""]


LEAF = "build_tree(X, y, max_depth=0)"
CHOICE = "count_errors(leaf, X_val, y_val) <= count_errors(kept, X_val, y_val)"

bank.slip(
    "reduced_error_prune",
    "keeps_ties",
    {") <= count": ") < count"},
    judged([0, 0, 1], [0], [0]),
    "A question is kept where a leaf makes equally many errors. A tie goes to the leaf.",
)
bank.slip(
    "reduced_error_prune",
    "keeps_unreached_nodes",
    {"BinaryNode):": "BinaryNode) or len(y_val) == 0:"},
    judged([0, 1, 1, 1, 0], [0], [0]),
    "A node that no validation row reaches is kept. It saves no errors, so it becomes a leaf.",
)
bank.slip(
    "reduced_error_prune",
    "label_from_validation",
    {LEAF: f"build_tree(X_val, y_val, 0) if len(y_val) else {LEAF}"},
    judged([0, 0, 1], [0], [1]),
    "The new leaf takes its label from the validation rows. They only judge: training rows give the label.",
)
bank.slip(
    "reduced_error_prune",
    "label_from_both_sets",
    {LEAF: "build_tree(np.vstack([X, X_val]), np.append(y, y_val), 0)"},
    judged([0, 0, 1], [2, 2], [1, 1]),
    "The validation rows have a say in the new leaf's label. Only training rows do.",
)
bank.slip(
    "reduced_error_prune",
    "label_of_no_rows",
    {LEAF: "Leaf(Counter(y_val).most_common(1)[0][0])"},
    judged([0, 0, 1], [0], [1]),
    "A label is sought among the validation rows, and none reach this node. Training rows give the label.",
)
bank.slip(
    "reduced_error_prune",
    "accuracy_of_no_rows",
    {
        CHOICE: "(count_errors(leaf, X_val, y_val) - count_errors(kept, X_val, y_val)) / len(y_val) <= 0"
    },
    judged([0, 0, 1, 0, 0], [0], [0]),
    "Errors are divided by the number of validation rows, which may be 0 at a node. Compare counts.",
)
bank.slip(
    "reduced_error_prune",
    "judges_the_unpruned_node",
    {"count_errors(kept,": "count_errors(tree,"},
    judged([0, 0, 1, 1, 0], [4], [1]),
    "A node is judged as it was before pruning. Prune its children first, and judge it with those.",
)
bank.slip(
    "reduced_error_prune",
    "pruned_children_dropped",
    {"tree.pos, left, right)": "tree.pos, tree.left, tree.right)"},
    judged([0, 0, 1, 1, 0], [2], [1]),
    "Only the top node is ever cut. A recursive call returns a new tree, which must go into the result.",
)
bank.slip(
    "reduced_error_prune",
    "judged_on_training_rows",
    {CHOICE: CHOICE.replace("_val", "")},
    judged([0, 0, 1], [0], [0]),
    "Nothing is cut. Errors must be counted on the validation rows, as the tree was fitted to the others.",
)
bank.slip(
    "reduced_error_prune",
    "validation_rows_not_divided",
    {
        "X_val[side_val], y_val[side_val]": "X_val, y_val",
        "X_val[~side_val], y_val[~side_val]": "X_val, y_val",
    },
    judged([0, 0, 1, 0, 0], [0, 2], [0, 1]),
    "Every node is judged on all the validation rows. Use only those that reach it.",
)
bank.slip(
    "reduced_error_prune",
    "training_rows_not_divided",
    {"X[side], y[side]": "X, y", "X[~side], y[~side]": "X, y"},
    judged([0, 0, 1, 1, 0], [2], [1]),
    "New leaves take the most common label of the whole table. Use the training rows that reach the node.",
)
bank.slip(
    "reduced_error_prune",
    "only_above_two_leaves",
    {CHOICE: f"isinstance(left, Leaf) and isinstance(right, Leaf) and {CHOICE}"},
    judged([0, 0, 1, 1, 0], [4], [0]),
    "A node is cut only if both its children are leaves. Every node faces its rival, whatever is below it.",
)
bank.slip(
    "reduced_error_prune",
    "strictly_less",
    {"<= tree.pos": "< tree.pos"},
    judged([0, 0, 1, 0, 0], [2, 1.5], [1, 0]),
    "A validation row that equals the threshold went right. The rule sends it left.",
)
bank.slip(
    "reduced_error_prune",
    "keeps_the_worse",
    {") <= count": ") >= count"},
    judged([0, 0, 1], [2], [0]),
    "The comparison is the wrong way round. Of the node and the leaf, keep the one with fewer errors.",
)
bank.slip(
    "reduced_error_prune",
    "changes_a_node",
    {"kept, leaf =": "tree.left = left\n    kept, leaf ="},
    judged([0, 0, 1], [0], [0]),
    "A node cannot be changed, and a leaf has no children. Make a new node from the pruned children.",
)
bank.slip(
    "reduced_error_prune",
    "first_column_only",
    {"[:, tree.dim]": "[:, 0]"},
    (
        BinaryNode(1, 0.5, Leaf(0), BinaryNode(1, 3.5, Leaf(1), Leaf(0))),
        A([[9.0, value] for value in range(5)]),
        A([0, 1, 1, 1, 0]),
        A([[0.0, 0.0], [0.0, 4.0]]),
        A([0, 0]),
    ),
    "The rows are divided by column 0 at every node. Each node names its own column.",
)


# strength_by_hand

bank.number("strength_by_hand", "as_a_fraction", "8 / 3")
bank.number("strength_by_hand", "lowest_of_four", "min(14 / 4, 8 / 3, 3 / 1, 3 / 1)")

for name, expression, hint in [
    (
        "lowest_nodes_only",
        "3",
        "Work out A and B as well. Take away the errors of their leaves, and divide by the leaves saved.",
    ),
    (
        "divides_by_all_leaves",
        "3 / 2",
        "One leaf remains after the cut, so one fewer is saved than the subtree has.",
    ),
    (
        "children_as_leaves",
        "2",
        "Compare a node with all the leaves below it, and divide by one fewer than their number.",
    ),
    (
        "strongest",
        "14 / 4",
        "This is the strength of A, the highest. The weakest link has the lowest.",
    ),
    (
        "share_of_the_table",
        "8 / 3 / 40",
        "Errors are counts here. Do not divide by the size of the table.",
    ),
    ("rounded_early", "2.67", "This is close. Give three decimals."),
]:
    bank.number("strength_by_hand", name, expression, hint)


# link_strength


@bank.right("link_strength")
def with_a_leaf_counter(tree: Any, X: Any, y: Any) -> Any:
    def leaves(node: Any) -> Any:
        return 1 if isinstance(node, Leaf) else leaves(node.left) + leaves(node.right)

    return (len(y) - max(Counter(y).values()) - count_errors(tree, X, y)) / (leaves(tree) - 1)


@bank.right("link_strength")
def by_rows_right_and_questions(tree: Any, X: Any, y: Any) -> Any:
    gained = np.sum(predict(tree, X) == y) - np.unique(y, return_counts=True)[1].max()
    return round(gained / repr(tree).count("BinaryNode("), 5)


@bank.right("link_strength")
def from_the_errors_of_each_leaf(tree: Any, X: Any, y: Any) -> Any:
    stack, errors = [(tree, X, y)], []
    while stack:
        node, rows, labels = stack.pop()
        if isinstance(node, Leaf):
            errors.append(np.count_nonzero(labels != node.label))
        else:
            left = rows[:, node.dim] <= node.pos
            stack += [
                (node.left, rows[left], labels[left]),
                (node.right, rows[~left], labels[~left]),
            ]
    print(errors)
    return (min(np.count_nonzero(y != label) for label in y) - sum(errors)) / len(errors[1:])


@bank.right("link_strength")
def level_by_level(tree: Any, X: Any, y: Any) -> Any:
    level, saved = [tree], 0
    while level:
        saved += len(level)
        level = [
            child for node in level for child in (node.left, node.right) if hasattr(child, "dim")
        ]
    rival = Leaf(max(y, key=list(y).count))
    return count_errors(rival, X, y) / saved - count_errors(tree, X, y) / saved


AS_A_LEAF = f"count_errors({LEAF}, X, y)"

bank.slip(
    "link_strength",
    "divides_by_all_leaves",
    {"(leaves - 1)": "leaves"},
    grown(0, 0, 1),
    "One leaf remains after the cut, so one fewer is saved than the tree has.",
)
bank.slip(
    "link_strength",
    "leaves_taken_for_pure",
    {" - count_errors(tree, X, y)": ""},
    grown(0, 1, 0, 2, max_depth=1),
    "The tree's own errors are left out. Its leaves need not be pure, and only the added errors count.",
)
bank.slip(
    "link_strength",
    "share_of_the_rows",
    {"return added": "return added / len(y)"},
    grown(0, 0, 1),
    "Errors are taken as a share of the rows. Here they are counts.",
)
bank.slip(
    "link_strength",
    "counts_every_node",
    {"(leaves - 1)": "(len(nodes) - 1)"},
    grown(0, 0, 1),
    "Questions are counted along with the leaves. Only leaves have a price.",
)
bank.slip(
    "link_strength",
    "brackets_missing",
    {"(leaves - 1)": "leaves - 1"},
    grown(0, 0, 1),
    "Division comes before subtraction. Check the brackets round the number that you divide by.",
)
bank.slip(
    "link_strength",
    "sign_flipped",
    {"return added": "return -added"},
    grown(0, 0, 1),
    "The subtraction is the wrong way round. One leaf makes at least as many errors as the tree.",
)
bank.slip(
    "link_strength",
    "not_divided",
    {" / (leaves - 1)": ""},
    grown(0, 1, 1, 2),
    "These are all the errors added. Share them among the leaves saved, at every level of the tree.",
)
bank.slip(
    "link_strength",
    "rounded_down",
    {"added / ": "added // "},
    grown(0, 0, 1, 0, 0),
    "The result is rounded down to a whole number. A strength may be a fraction.",
)
bank.slip(
    "link_strength",
    "majority_for_errors",
    {AS_A_LEAF: "max(Counter(y).values())"},
    grown(0, 0, 1),
    "The count of the most common label is what one leaf gets right. Its errors are the other rows.",
)
bank.slip(
    "link_strength",
    "counts_labels_for_leaves",
    {"(leaves - 1)": "max(len(set(predict(tree, X))) - 1, 1)"},
    grown(0, 0, 1, 1, 0),
    "Leaves with the same label are counted once. Each of them has a price.",
)


# weakest_link


@bank.right("weakest_link")
def from_every_cut_with_last_ties(tree: Any, X: Any, y: Any) -> Any:
    def cuts(node: Any, rows: Any, labels: Any) -> Any:
        if isinstance(node, BinaryNode):
            label = max(sorted(labels, reverse=True), key=list(labels).count)
            yield link_strength(node, rows, labels), Leaf(label)
            left = rows[:, node.dim] <= node.pos
            for strength, cut in cuts(node.left, rows[left], labels[left]):
                yield strength, BinaryNode(node.dim, node.pos, cut, node.right)
            for strength, cut in cuts(node.right, rows[~left], labels[~left]):
                yield strength, BinaryNode(node.dim, node.pos, node.left, cut)

    return sorted(cuts(tree, X, y), key=lambda cut: -cut[0])[-1]


@bank.right("weakest_link")
def cutting_all_ties(tree: Any, X: Any, y: Any) -> Any:
    strengths = []

    def cut(node: Any, here: Any, price: Any) -> Any:
        if isinstance(node, Leaf):
            return node
        strengths.append(link_strength(node, X[here], y[here]))
        if strengths[-1] <= price:
            return Leaf(Counter(y[here]).most_common(1)[0][0])
        left = X[:, node.dim] <= node.pos
        return BinaryNode(
            node.dim,
            node.pos,
            cut(node.left, here & left, price),
            cut(node.right, here & ~left, price),
        )

    everywhere = np.full(len(y), True)
    cut(tree, everywhere, -1)
    return [min(strengths), cut(tree, everywhere, min(strengths) + 1e-9)]


@bank.right("weakest_link")
def by_paths_with_random_ties(tree: Any, X: Any, y: Any) -> Any:
    import random
    from dataclasses import replace

    found = []
    stack: list[Any] = [(tree, X, y, [])]
    while stack:
        node, rows, labels, path = stack.pop()
        if not isinstance(node, Leaf):
            found.append((link_strength(node, rows, labels), random.random(), labels, path))
            left = rows[:, node.dim] <= node.pos
            stack.append((node.left, rows[left], labels[left], [(node, "left"), *path]))
            stack.append((node.right, rows[~left], labels[~left], [(node, "right"), *path]))
    strength, _, labels, path = min(found)
    smaller = Leaf(max(np.random.permutation(labels), key=list(labels).count))
    for parent, name in path:
        smaller = replace(parent, **{name: smaller})
    return round(strength, 5), smaller


@bank.right("weakest_link")
def never_visiting_a_leaf(tree: Any, X: Any, y: Any) -> Any:
    lowest, best = link_strength(tree, X, y), build_tree(X, y, 0)
    for index, child in enumerate([tree.left, tree.right]):
        if isinstance(child, BinaryNode):
            here = (X[:, tree.dim] > tree.pos) == index
            children = [tree.left, tree.right]
            strength, children[index] = never_visiting_a_leaf(child, X[here], y[here])
            print(strength)
            if strength <= lowest:
                lowest, best = strength, BinaryNode(tree.dim, tree.pos, *children)
    return lowest, best


LOWEST = "min(cuts, key=lambda cut: cut[0])"
CUT_LEFT = "BinaryNode(tree.dim, tree.pos, left, tree.right)"
CUT_RIGHT = "BinaryNode(tree.dim, tree.pos, tree.left, right)"
CUT_BOTH = "BinaryNode(tree.dim, tree.pos, left, right)"

bank.slip(
    "weakest_link",
    "compares_trees",
    {LOWEST: "min(cuts)"},
    grown(0, 1, 1, 2),
    "When two strengths tie, Python goes on to compare the trees, and cannot. Compare strengths alone.",
)
bank.slip(
    "weakest_link",
    "returns_only_the_subtree",
    {CUT_LEFT: "left", CUT_RIGHT: "right"},
    grown(0, 0, 0, 1, 1, 2),
    "Only the part that was cut comes back. Put it back under its parent, beside the other side.",
)
bank.slip(
    "weakest_link",
    "cuts_both_sides",
    {CUT_LEFT: CUT_BOTH, CUT_RIGHT: CUT_BOTH},
    grown(0, 0, 1, 0, 0, 1, 1, 0),
    "Each side loses its own weakest link. Only the weaker is cut, and the other side stays as it was.",
)
bank.slip(
    "weakest_link",
    "rows_not_divided",
    {"X[side], y[side]": "X, y", "X[~side], y[~side]": "X, y"},
    grown(0, 0, 1, 0, 0),
    "Every node is judged on the whole table. Use only the rows that reach it.",
)
bank.slip(
    "weakest_link",
    "leaves_have_no_strength",
    {"np.inf, tree": "0, tree"},
    grown(0, 0, 1),
    "A leaf is taken for the weakest link, so nothing is cut. A leaf must never be chosen.",
)
bank.slip(
    "weakest_link",
    "lowest_nodes_only",
    {"min(cuts,": "min(cuts[1:] if min(left_strength, right_strength) < np.inf else cuts,"},
    grown(0, 0, 1, 0, 0),
    "Only nodes just above two leaves are tried. The weakest link may be higher up, or the top itself.",
)
bank.slip(
    "weakest_link",
    "top_node_only",
    {LOWEST: "cuts[0]"},
    grown(0, 0, 0, 1, 1, 2),
    "The top node is always cut. A weaker link may lie in either subtree.",
)
bank.slip(
    "weakest_link",
    "strongest",
    {"np.inf, tree": "-np.inf, tree", "min(cuts,": "max(cuts,"},
    grown(0, 0, 1, 0, 0),
    "This is the strongest link. The weakest has the lowest strength.",
)
bank.slip(
    "weakest_link",
    "zero_passed_over",
    {"cut: cut[0]": "cut: cut[0] or 1e9"},
    grown(0, 0, 1, 0, 0, 1, max_depth=2),
    "A strength of 0 is passed over. A question that saves no errors is the weakest of all.",
)
bank.slip(
    "weakest_link",
    "nothing_cut",
    {f"{LEAF}),": "tree),"},
    grown(0, 0, 1),
    "The strength is right, but the tree is unchanged. Build a new tree with a leaf in that node's place.",
)
bank.slip(
    "weakest_link",
    "first_label",
    {LEAF: "Leaf(y[0])"},
    grown(0, 1, 1),
    "The new leaf takes the label of its first row. It needs the most common one.",
)
bank.slip(
    "weakest_link",
    "asks_a_leaf",
    {"if not isinstance(tree, BinaryNode):": "if tree is None:"},
    grown(0, 0, 1),
    "The search goes on into a leaf, which has no question and no children. Stop there.",
)
bank.slip(
    "weakest_link",
    "leaves_have_a_finite_strength",
    {"np.inf, tree": "1, tree"},
    grown(0, 0, 0, 1, 1),
    "A leaf reports a strength that a real link can exceed, so nothing is cut. No number is too high for a link.",
)
bank.slip(
    "weakest_link",
    "left_before_right",
    {LOWEST: f"cuts[1] if left_strength < cuts[0][0] else {LOWEST}"},
    grown(0, 1, 1, 1, 1, 0, 0, 0, 1, 0),
    "The left side wins as soon as it is weaker than the top. The right side may be weaker still.",
)
bank.slip(
    "weakest_link",
    "tied_sides_fall_to_the_top",
    {LOWEST: f"cuts[0] if left_strength == right_strength else {LOWEST}"},
    grown(0, 1, 0, 1, 2, 1),
    "When the two sides tie, the top is cut, though it is stronger. Check your comparisons for ties.",
)
bank.slip(
    "weakest_link",
    "strictly_less",
    {"<= tree.pos": "< tree.pos"},
    (
        BinaryNode(0, 3.0, BinaryNode(0, 2.0, Leaf(0), Leaf(1)), Leaf(2)),
        *in_a_line(0, 0, 0, 1, 2, 2, 2),
    ),
    "A row that equals the threshold went right. The rule sends it left.",
)


@bank.mistake(
    "weakest_link", grown(0, 0, 1), "The pair is the wrong way round. The strength comes first."
)
def pair_swapped(tree: Any, X: Any, y: Any) -> Any:
    if isinstance(tree, Leaf):
        return tree, np.inf
    side = X[:, tree.dim] <= tree.pos
    left, a = pair_swapped(tree.left, X[side], y[side])
    right, b = pair_swapped(tree.right, X[~side], y[~side])
    if link_strength(tree, X, y) <= min(a, b):
        return build_tree(X, y, 0), link_strength(tree, X, y)
    children = (left, tree.right) if a <= b else (tree.left, right)
    return BinaryNode(tree.dim, tree.pos, *children), min(a, b)


# estimate_by_hand

bank.number("estimate_by_hand", "as_quinlan_gives_it", "3.273")
bank.number(
    "estimate_by_hand", "with_roots", "16 - 6 * 0.25 ** (1 / 6) - 9 * 0.25 ** (1 / 9) - 0.25"
)

for name, expression, hint in [
    (
        "rates_added",
        "sum(1 - 0.25 ** (1 / n) for n in [6, 9, 1])",
        "These are rates added up. Turn each into errors first, using the size of its leaf.",
    ),
    (
        "one_leaf_of_16",
        "16 * (1 - 0.25 ** (1 / 16))",
        "This treats all the rows as one leaf. Each of the three has its own estimate.",
    ),
    (
        "rows_right",
        "sum(n * 0.25 ** (1 / n) for n in [6, 9, 1])",
        "This estimates the rows that are right. The root of 0.25 is 1 - p, not p.",
    ),
    (
        "as_a_rate",
        "sum(n * (1 - 0.25 ** (1 / n)) for n in [6, 9, 1]) / 16",
        "This is the error rate of the subtree. Give the number of errors.",
    ),
    (
        "power_for_root",
        "sum(n * (1 - 0.25**n) for n in [6, 9, 1])",
        "To undo a power of N, take the Nth root.",
    ),
    (
        "chance_of_more_errors",
        "sum(n * (1 - 0.75 ** (1 / n)) for n in [6, 9, 1])",
        "This gives no errors a chance of 75%. It should be 25%.",
    ),
    (
        "rounded_early",
        "6 * 0.21 + 9 * 0.14 + 0.75",
        "This is close. Keep more decimals until the end.",
    ),
]:
    bank.number("estimate_by_hand", name, expression, hint)


# weighted_variance


@bank.right("weighted_variance")
def with_numpy(split: Any) -> Any:
    sides = split.y_left, split.y_right
    return np.average([np.var(side) for side in sides], weights=[len(side) for side in sides])


@bank.right("weighted_variance")
def by_sums_of_squares(split: Any) -> Any:
    total = rows = 0.0
    for side in (list(split.y_left), list(split.y_right)):
        total += sum(target * target for target in side) - sum(side) ** 2 / len(side)
        rows += len(side)
    return total / rows


@bank.right("weighted_variance")
def with_the_standard_library(split: Any) -> Any:
    from statistics import pvariance

    share = len(split.X_left) / (len(split.X_left) + len(split.X_right))
    left, right = pvariance(split.y_left.tolist()), pvariance(split.y_right.tolist())
    return round(share * left + (1 - share) * right, 5)


@bank.right("weighted_variance")
def from_the_residuals(split: Any) -> Any:
    residuals = np.r_[split.y_left - np.mean(split.y_left), split.y_right - np.mean(split.y_right)]
    return residuals @ residuals / residuals.size


SQUARES = "np.sum((side - side.mean()) ** 2)"
BY_ROWS = " / sum(len(side) for side in sides)"
UNEVEN = sides([0, 0, 6], [1, 5])
MEAN_RESIDUAL = "The differences from the mean are averaged and then squared, which always gives 0. Square first."

for name, edits, example, hint in [
    (
        "sides_not_weighted",
        {SQUARES: "side.var()", BY_ROWS: ""},
        UNEVEN,
        "The two variances are simply added. Weight each by its side's share of the rows.",
    ),
    (
        "squares_the_mean_residual",
        {SQUARES: "len(side) * np.mean(side - side.mean()) ** 2"},
        UNEVEN,
        MEAN_RESIDUAL,
    ),
    (
        "sample_variance",
        {SQUARES: f"{SQUARES} * len(side) / max(len(side) - 1, 1)"},
        UNEVEN,
        "This divides by n - 1, as a sample's variance does. Here it is n.",
    ),
    (
        "not_divided",
        {BY_ROWS: ""},
        UNEVEN,
        "This is the total squared error. The weights are shares of the rows, not counts.",
    ),
    (
        "sides_averaged",
        {SQUARES: "side.var()", BY_ROWS: " / 2"},
        UNEVEN,
        "The two sides count equally. The one with more rows should count for more.",
    ),
    (
        "standard_deviation",
        {SQUARES: "len(side) * side.std()"},
        UNEVEN,
        "This uses the standard deviation. Variance takes no square root.",
    ),
    (
        "absolute_differences",
        {SQUARES: "np.abs(side - side.mean()).sum()"},
        UNEVEN,
        "This uses the sizes of the differences. Variance uses their squares.",
    ),
    (
        "one_mean_for_both",
        {"side.mean()": "np.concatenate(sides).mean()"},
        UNEVEN,
        "Both sides are measured from the mean of all the rows. Each has its own mean.",
    ),
    (
        "sums_for_variances",
        {SQUARES: f"len(side) * {SQUARES}"},
        UNEVEN,
        "Each side's squares are added up but not averaged. Variance is their mean.",
    ),
    (
        "still_gini",
        {SQUARES: "len(side) * impurity(side)"},
        UNEVEN,
        "This is still Gini impurity, which ignores how far apart the targets are.",
    ),
    (
        "weights_swapped",
        {SQUARES: "(len(split.y_left) + len(split.y_right) - len(side)) * side.var()"},
        UNEVEN,
        "Each side is weighted by the other side's share of the rows.",
    ),
    (
        "columns_for_targets",
        {"split.y_": "split.X_"},
        UNEVEN,
        "This is the variance of the values in `X`. It should be that of the targets.",
    ),
    (
        "distinct_targets",
        {SQUARES: "len(side) * np.unique(side).var()"},
        UNEVEN,
        "A target that occurs twice is counted once. Every row counts.",
    ),
    (
        "brackets_missing",
        {BY_ROWS: " / len(sides[0]) + len(sides[1])"},
        UNEVEN,
        "Division comes before addition. Check the brackets round the number of rows.",
    ),
]:
    bank.slip("weighted_variance", name, edits, example, hint)


# build_regression_tree


@bank.right("build_regression_tree")
def with_a_level_count(X: Any, y: Any, max_depth: Any = None, level: Any = 0) -> Any:
    best, lowest = None, np.inf
    for split in split_generator(X, y, keep_counts=False):
        if (score := weighted_variance(split)) <= lowest:
            best, lowest = split, score
    if best is None or level == max_depth or np.var(y) < 1e-12:
        return Leaf(sum(y) / len(y))
    print("  " * level, best.dim, best.pos)
    left = with_a_level_count(best.X_left, best.y_left, max_depth, level + 1)
    right = with_a_level_count(best.X_right, best.y_right, max_depth, level + 1)
    return BinaryNode(best.dim, best.pos, left, right)


@bank.right("build_regression_tree")
def with_its_own_search(X: Any, y: Any, max_depth: Any = None) -> Any:
    limit, questions = np.inf if max_depth is None else max_depth, []
    for dim in np.arange(X.shape[1]):
        values = np.unique(X[:, dim])
        for pos in (values[:-1] + values[1:]) / 2:
            left = X[:, dim] <= pos
            gap = y[left].mean() - y[~left].mean()
            questions.append((left.sum() * (~left).sum() * gap**2, dim, pos))
    if limit < 1 or np.ptp(y) == 0 or not questions:
        return Leaf(y.mean())
    _, dim, pos = max(questions)
    masks = X[:, dim] <= pos, X[:, dim] > pos
    return BinaryNode(dim, pos, *(with_its_own_search(X[m], y[m], limit - 1) for m in masks))


@bank.right("build_regression_tree")
def by_rounded_gain_with_random_ties(X: Any, y: Any, max_depth: Any = None) -> Any:
    import random

    splits = list(split_generator(X, y))
    if max_depth == 0 or np.ptp(y) < 1e-6 or not splits:
        return Leaf(round(np.mean(y), 5))
    random.shuffle(splits)
    split = max(splits, key=lambda split: round(np.var(y) - weighted_variance(split), 12))
    halves = (split.X_left, split.y_left), (split.X_right, split.y_right)
    below = [
        by_rounded_gain_with_random_ties(*half, max_depth and max_depth - 1) for half in halves
    ]
    return BinaryNode(split.dim, split.pos, *below)


@bank.right("build_regression_tree")
def breadth_first(X: Any, y: Any, max_depth: Any = None) -> Any:
    tables, splits = [(X, y, 0)], []
    for rows, targets, level in tables:
        ranked = sorted(split_generator(rows, targets), key=weighted_variance)
        splits.append(ranked[:1] if level != max_depth and min(targets) < max(targets) else [])
        for split in splits[-1]:
            tables += [
                (split.X_left, split.y_left, level + 1),
                (split.X_right, split.y_right, level + 1),
            ]
    built: list[Any] = []
    for (_, targets, _), chosen in zip(tables[::-1], splits[::-1]):
        if chosen:
            right, left = built.pop(0), built.pop(0)
            built.append(BinaryNode(chosen[0].dim, chosen[0].pos, left, right))
        else:
            built.append(Leaf(np.mean(targets)))
    return built[0]


SCORE = "key=weighted_variance"
MEAN = "float(np.mean(y))"
NODE = "BinaryNode(split.dim, split.pos, left, right)"
SPREAD = in_a_line(0, 1, 9)

for name, edits, example, hint in [
    (
        "recurses_into_build_tree",
        {"= build_regression_tree(": "= build_tree("},
        (*SPREAD, 1),
        "The subtrees treat the targets as classes. Do the recursive calls still go to `build_tree`?",
    ),
    (
        "most_common_target",
        {f"Leaf({MEAN})": LEAF},
        (*in_a_line(0, 0, 9), 0),
        "A leaf takes its most common target. In a regression tree it takes the mean.",
    ),
    (
        "splits_by_gini",
        {SCORE: "key=weighted_impurity"},
        (*in_a_line(0, 0, 1, 9), 1),
        "The split is still chosen by Gini impurity. Choose it by weighted variance.",
    ),
    (
        "squares_the_mean_residual",
        {
            SCORE: "key=lambda s: round(sum(np.mean(t - t.mean()) ** 2 for t in (s.y_left, s.y_right)), 9)"
        },
        (*in_a_line(0, 0, 1), 1),
        "The first split always wins. Do all score 0, because differences are averaged before they are squared?",
    ),
    (
        "crashes_without_a_split",
        {", default=None": ""},
        (A([[0.0], [0.0]]), A([0, 1])),
        "Rows that are all the same may still differ in target. No split exists there, so make a leaf.",
    ),
    (
        "search_starts_from_one",
        {"split is None:": "split is None or weighted_variance(split) >= 1:"},
        (*in_a_line(0, 4, 20), 1),
        "Splits that score 1 or more are passed over. A variance, unlike Gini, has no upper limit.",
    ),
    (
        "search_starts_from_a_big_number",
        {"split is None:": "split is None or weighted_variance(split) >= 1e9:"},
        (*in_a_line(0, 4e6, 2e7), 1),
        "Splits with very high scores are passed over. Only infinity is above every variance.",
    ),
    (
        "most_common_without_a_split",
        {f"Leaf({MEAN})": f"Leaf({MEAN}) if stops else {LEAF}"},
        (A([[0.0], [0.0], [0.0]]), A([0, 0, 9])),
        "Where no split exists, the leaf takes its most common target. It needs the mean there too.",
    ),
    (
        "stops_at_zero_gain",
        {"split is None:": "split is None or weighted_variance(split) > np.var(y) - 1e-9:"},
        (A([[0.0], [0.0], [1.0], [1.0]]), A([0, 1, 0, 1])),
        "The tree stops where the best split does not lower the variance. The rules say to go on.",
    ),
    (
        "splits_equal_targets",
        {"len(set(y)) == 1 or ": ""},
        in_a_line(2, 2),
        "Rows that all have one target are split further. They should become a leaf.",
    ),
    (
        "one_level_too_deep",
        {"max_depth == 0": "max_depth == -1"},
        (*in_a_line(0, 1), 0),
        "The tree is one level too deep. With max_depth=0, no question may be asked.",
    ),
    (
        "none_taken_for_zero",
        {"max_depth == 0": "not max_depth"},
        in_a_line(0, 1),
        "With no limit, the tree is a lone leaf. None and 0 are both false, but only 0 means stop.",
    ),
    (
        "limit_not_passed_down",
        {"None if max_depth is None else max_depth - 1": "max_depth"},
        (*SPREAD, 1),
        "The limit is never reached. Each question uses up a level, so the subtrees have one less.",
    ),
    (
        "median",
        {MEAN: "np.median(y)"},
        (*SPREAD, 0),
        "A leaf takes the median of its targets. Squared error is lowest at the mean.",
    ),
    (
        "whole_number_mean",
        {MEAN: "int(np.mean(y))"},
        (*in_a_line(1, 2), 0),
        "The mean is cut to a whole number. A leaf may hold a fraction.",
    ),
    (
        "rounded_mean",
        {MEAN: f"round({MEAN}, 2)"},
        (*SPREAD, 0),
        "The mean is rounded. A leaf keeps it in full.",
    ),
    (
        "highest_variance",
        {"min(split_gen": "max(split_gen"},
        (*in_a_line(0, 2, 0, 1), 1),
        "This split has the highest weighted variance. Lower is better.",
    ),
    (
        "first_column_only",
        {"split_generator(X, y)": "split_generator(X[:, :1], y)"},
        SECOND_COLUMN,
        "Only column 0 is searched. The best split may be in any column.",
    ),
]:
    bank.slip("build_regression_tree", name, edits, example, hint)
