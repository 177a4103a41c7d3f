"""Right and wrong answers to `entropy`."""

from collections import Counter
from typing import Any

import numpy as np

from ..kit import CategoryNode, Leaf
from ..solutions import entropy, information_gain
from .bank import Bank
from .tree_building import AS_TEXT

bank = Bank()
A = np.array
STUMP = CategoryNode(0, {"a": Leaf(1), "b": Leaf(2)}, 0)
NESTED = CategoryNode(1, {"x": STUMP, "y": Leaf(3)}, 3)


def column(letters: str, y: list) -> tuple[np.ndarray, np.ndarray]:
    return A(list(letters)), A(y)


def table(rows: str, y: list) -> tuple[np.ndarray, np.ndarray]:
    """Each word of `rows` is a row, and each letter a value."""
    return A([list(row) for row in rows.split()]), A(y)


BASE_E = "These are natural logarithms. Bits need logarithms to base 2."
BASE_10 = "These are logarithms to base 10. Bits need logarithms to base 2."

bank.number("entropy_by_hand", "as_a_sum", "-0.6 * np.log2(0.6) - 0.4 * np.log2(0.4)")
bank.number("entropy_by_hand", "to_four_places", "0.9710")
bank.number("entropy_by_hand", "natural_log", "0.673", BASE_E)
bank.number("entropy_by_hand", "base_ten", "0.292", BASE_10)
bank.number("entropy_by_hand", "negative", "-0.971", "Entropy is never negative. Check the sign.")
bank.number("entropy_by_hand", "gini", "0.48", "That is the Gini impurity, not the entropy.")
bank.number(
    "entropy_by_hand", "unweighted", "2.059", "Each label's surprise counts by that label's share."
)

bank.number("gain_by_hand", "as_a_sum", "0.9710 - 0.6 * 0.9183")
bank.number("gain_by_hand", "to_two_places", "0.42")
bank.number(
    "gain_by_hand", "what_remains", "0.551", "That is the entropy that remains. How much has gone?"
)
bank.number("gain_by_hand", "plain_average", "0.512", "Each group counts by its share of the rows.")
bank.number(
    "gain_by_hand", "unweighted", "0.053", "Weight each group's entropy before you subtract it."
)
bank.number("gain_by_hand", "other_column", "0.322", "That is the gain of a different column.")
bank.number("gain_by_hand", "natural_log", "0.291", BASE_E)


# entropy


@bank.right("entropy")
def with_unique(y: Any) -> Any:
    shares = np.unique(y, return_counts=True)[1] / len(y)
    return -(shares * np.log2(shares)).sum()


@bank.right("entropy")
def with_an_epsilon(y: Any) -> Any:
    return -sum(n / len(y) * np.log2(n / len(y) + 1e-9) for n in Counter(y).values())


@bank.right("entropy")
def as_average_surprise(y: Any) -> Any:
    return np.mean([-np.log2(np.mean(y == label)) for label in y])


@bank.right("entropy")
def rounded_and_printed(y: Any) -> Any:
    import math

    total = 0.0
    for label in set(y):
        share = list(y).count(label) / len(y)
        total -= share * math.log(share, 2)
    print(total)
    return round(total, 5)


SUM = "np.sum(shares * np.log2(1 / shares))"


@bank.mistake(
    "entropy", (A([1, 2]),), "This looks for the labels 0 and 1. Count whichever labels occur."
)
def labels_zero_and_one(y: Any) -> Any:
    shares = [list(y).count(label) / len(y) for label in (0, 1)]
    return -sum(p * np.log2(p) for p in shares if p)


bank.slip("entropy", "natural_log", {"np.log2": "np.log"}, (A([0, 1]),), BASE_E)
bank.slip(
    "entropy",
    "sign_flipped",
    {"1 / shares": "shares"},
    (A([0, 1]),),
    "The sign is flipped. The logarithm of a share is negative, and entropy never is.",
)
bank.slip(
    "entropy",
    "over_the_number_of_classes",
    {" / len(y)": " / len(counts)"},
    (A([0, 0, 1]),),
    "The counts are divided by the number of classes. A share is a count over the number of rows.",
)
bank.slip(
    "entropy",
    "log_of_zero",
    {"sorted(Counter(y).values())": "np.bincount(y)"},
    (A([1]),),
    "A label that does not occur has a share of 0, which has no logarithm. Leave it out.",
)
bank.slip(
    "entropy",
    "gini",
    {"np.log2(1 / shares)": "(1 - shares)"},
    (A([0, 1]),),
    "This is the Gini impurity. Entropy uses the logarithm of each share.",
)
bank.slip(
    "entropy",
    "counts_for_shares",
    {" / len(y)": ""},
    (A([0, 0]),),
    "The formula takes each label's share of the rows, not its count.",
)
bank.slip(
    "entropy",
    "surprise_unweighted",
    {"shares * ": ""},
    (A([0, 1]),),
    "This adds up the surprises. Each one counts only by its label's share.",
)
bank.slip(
    "entropy",
    "a_term_for_each_row",
    {"sorted(Counter(y).values())": "[list(y).count(label) for label in y]"},
    (A([0, 0, 1]),),
    "The sum has one term for each distinct label, not one for each row.",
)
bank.slip(
    "entropy",
    "rounded",
    {f"float({SUM})": f"round({SUM}, 2)"},
    (A([0, 0, 1]),),
    "The result is rounded. Return it with all its digits.",
)
bank.slip("entropy", "base_ten", {"np.log2": "np.log10"}, (A([0, 1]),), BASE_10)
bank.slip(
    "entropy",
    "mean_of_the_terms",
    {"np.sum": "np.mean"},
    (A([0, 1]),),
    "The terms are averaged. Each is already weighted by its share, so add them up.",
)
bank.slip(
    "entropy",
    "not_added_up",
    {f"float({SUM})": "shares * np.log2(1 / shares)"},
    (A([0, 1]),),
    "This is an array, with a term for each label. Add them up.",
)
bank.slip(
    "entropy",
    "one_term",
    {SUM: "np.mean(y == y[-1]) * -np.log2(np.mean(y == y[-1]))"},
    (A([0, 1]),),
    "Only one label's term counts. Add each term to a total, and return after the loop.",
)
bank.slip(
    "entropy",
    "at_most_one",
    {SUM: f"{SUM} / np.log2(max(len(shares), 2))"},
    (A([0, 1, 2]),),
    "This never goes above 1. With three classes or more, an entropy in bits can.",
)
bank.slip(
    "entropy",
    "set_of_counts",
    {"Counter(y).values()": "set(Counter(y).values())"},
    (A([0, 1]),),
    "Classes of equal size count only once, as a set drops repeats. Each class needs its own term.",
)
bank.slip(
    "entropy",
    "rare_labels_dropped",
    {"shares * ": "(shares > 0.01) * shares * "},
    (A([0] * 99 + [1]),),
    "A rare label is left out. Only a share of exactly 0 has no term.",
)


# information_gain


@bank.right("information_gain")
def by_what_remains(values: Any, y: Any) -> Any:
    remains = sum(np.mean(values == v) * entropy(y[values == v]) for v in np.unique(values))
    return entropy(y) - remains


@bank.right("information_gain")
def with_lists(values: Any, y: Any) -> Any:
    groups: Any = {}
    for value, label in zip(values, y):
        groups.setdefault(value, []).append(label)
    return entropy(y) - sum(len(g) * entropy(np.array(g)) for g in groups.values()) / len(y)


@bank.right("information_gain")
def as_mutual_information(values: Any, y: Any) -> Any:
    pairs = np.array([f"{value}|{label}" for value, label in zip(values, y)])
    return entropy(values) + entropy(y) - entropy(pairs)


@bank.right("information_gain")
def row_by_row(values: Any, y: Any) -> Any:
    return round(entropy(y) - np.mean([entropy(y[values == value]) for value in values]), 5)


@bank.mistake(
    "information_gain",
    column("abb", [0, 0, 1]),
    "The groups' entropies are added without weights. Each counts by its share of the rows.",
)
def groups_unweighted(values: Any, y: Any) -> Any:
    return entropy(y) - sum(entropy(y[values == value]) for value in set(values))


bank.slip(
    "information_gain",
    "plain_average",
    {"size / len(y)": "1 / len(set(values))"},
    column("abb", [0, 0, 1]),
    "This is a plain average of the groups. A larger group should count for more.",
)
bank.slip(
    "information_gain",
    "what_remains",
    {"before - ": ""},
    column("ab", [0, 1]),
    "This is the entropy that remains after the split. The gain is how much has gone.",
)
bank.slip(
    "information_gain",
    "sign_flipped",
    {"max(0.0, gain)": "-gain"},
    column("ab", [0, 1]),
    "The subtraction is the wrong way round. A gain is never negative.",
)


@bank.mistake(
    "information_gain",
    column("abc", [0, 0, 1]),
    "This makes only two groups. Each distinct value has a group of its own.",
)
def two_groups_only(values: Any, y: Any) -> Any:
    sides = [y[values == values[0]], y[values != values[0]]]
    return entropy(y) - sum(len(side) / len(y) * entropy(side) for side in sides if len(side))


bank.slip(
    "information_gain",
    "entropy_of_the_values",
    {"y[values == value]": "values[values == value]"},
    column("aa", [0, 1]),
    "Every group came out as pure. Measure the labels in each group, not its values.",
)
bank.slip(
    "information_gain",
    "starts_from_the_values",
    {"entropy(y), 0.0": "entropy(values), 0.0"},
    column("ab", [0, 0]),
    "The starting point is the entropy of the labels, not that of the column.",
)
bank.slip(
    "information_gain",
    "counts_for_weights",
    {"size / len(y)": "size"},
    column("ab", [0, 1]),
    "The weights are the groups' sizes. They should be shares, which add up to 1.",
)


@bank.mistake(
    "information_gain",
    column("aab", [0, 1, 1]),
    "Only the last group is subtracted. Every group adds a term to the sum.",
)
def last_group_only(values: Any, y: Any) -> Any:
    for value in np.unique(values):
        remains = np.mean(values == value) * entropy(y[values == value])
    return entropy(y) - remains


@bank.mistake(
    "information_gain",
    column("aa", [0, 1]),
    "A group is subtracted once for each of its rows. Loop over the distinct values.",
)
def a_term_for_each_row(values: Any, y: Any) -> Any:
    return entropy(y) - sum(np.mean(values == v) * entropy(y[values == v]) for v in values)


@bank.mistake(
    "information_gain",
    column("abb", [0, 0, 1]),
    "Only the first group is subtracted. Return after the loop has ended.",
)
def returns_inside_the_loop(values: Any, y: Any) -> Any:
    for value in np.unique(values):
        return entropy(y) - np.mean(values == value) * entropy(y[values == value])


@bank.mistake(
    "information_gain",
    column("bba", [0, 1, 1]),
    "A group is weighted by another's size. `np.unique` sorts the values, and a Counter does not.",
)
def sizes_out_of_step(values: Any, y: Any) -> Any:
    groups = zip(np.unique(values), Counter(values).values())
    return entropy(y) - sum(size / len(y) * entropy(y[values == v]) for v, size in groups)


# predict


@bank.right("predict")
def row_by_recursion(tree: Any, X: Any) -> Any:
    def follow(node: Any, row: Any) -> Any:
        if isinstance(node, Leaf):
            return node.label
        value = row[node.dim]
        return follow(node.branches[value], row) if value in node.branches else node.default

    return [follow(tree, row) for row in X]


@bank.right("predict")
def with_masks(tree: Any, X: Any) -> Any:
    if isinstance(tree, Leaf):
        return np.full(len(X), tree.label, dtype=object)
    labels = np.full(len(X), tree.default, dtype=object)
    for value, subtree in tree.branches.items():
        group = X[:, tree.dim] == value
        labels[group] = with_masks(subtree, X[group])
    return labels


@bank.right("predict")
def catching_the_error(tree: Any, X: Any) -> Any:
    labels = []
    for row in X.tolist():
        node = tree
        try:
            while hasattr(node, "branches"):
                node = node.branches[row[node.dim]]
            labels.append(node.label)
        except KeyError:
            labels.append(node.default)
    return labels


@bank.right("predict")
def by_matching(tree: Any, X: Any) -> Any:
    def follow(node: Any, row: Any) -> Any:
        match node:
            case CategoryNode(dim, branches, default):
                return follow(branches.get(row[dim], Leaf(default)), row)
        return node.label

    return np.array([follow(tree, row) for row in X])


LOOK_UP = "node.branches.get(row[node.dim], Leaf(node.default))"
UNSEEN = (STUMP, A([["c"]]))

bank.slip(
    "predict",
    "crashes_on_unseen",
    {LOOK_UP: "node.branches[row[node.dim]]"},
    UNSEEN,
    "This looks up a value that has no branch. Such a row gets the node's default.",
)
bank.slip(
    "predict",
    "none_for_unseen",
    {"Leaf(node.default)": "Leaf(None)"},
    UNSEEN,
    "An unseen value got no label. It takes the default of the node where it stops.",
)
bank.slip(
    "predict",
    "default_as_a_tree",
    {"Leaf(node.default)": "node.default"},
    UNSEEN,
    "The default is a label, not a tree. There is nothing further to follow.",
)
bank.slip(
    "predict",
    "default_of_the_root",
    {"node.default": "tree.default"},
    (NESTED, A([["c", "x"]])),
    "This is the default of the root. Use that of the node where the row stops.",
)
bank.slip(
    "predict",
    "first_branch_for_unseen",
    {"Leaf(node.default)": "next(iter(node.branches.values()))"},
    UNSEEN,
    "An unseen value went down a branch. It should stop, and take the default.",
)
bank.slip(
    "predict",
    "not_extended",
    {"isinstance(node, CategoryNode)": "False"},
    (STUMP, A([["a"]])),
    "A CategoryNode has no threshold and no left or right. It needs a step of its own.",
)
bank.slip(
    "predict",
    "never_restarts",
    {"labels = []": "labels, node = [], tree", "        node = tree\n": ""},
    (STUMP, A([["a"], ["b"]])),
    "Every row got the first row's label. Each row starts from the top again.",
)
bank.slip(
    "predict",
    "returns_leaves",
    {"node.label)": "node)"},
    (STUMP, A([["a"]])),
    "These are nodes, not labels. Go on down until you reach a leaf, and return its label.",
)
bank.slip(
    "predict",
    "helper_drops_its_result",
    {
        "append(node.label)": "append(node.label if node is tree or row[tree.dim] not in tree.branches else None)"
    },
    (STUMP, A([["a"]])),
    "The labels are None. A recursive call finds the label, but its result is not returned.",
)
bank.slip(
    "predict",
    "first_branch_only",
    {"node.branches.get": "dict(list(node.branches.items())[:1]).get"},
    (STUMP, A([["b"]])),
    "Only the first branch is tried. A value is unseen only if it matches none of them.",
)
bank.slip(
    "predict",
    "value_from_any_column",
    {"get(row[node.dim],": "get(next((v for v in node.branches if v in row), None),"},
    (STUMP, A([["b", "a"]])),
    "The value is looked for in the whole row. Each node asks about one column, its `dim`.",
)
bank.slip(
    "predict",
    "zero_taken_for_missing",
    {"append(node.label)": "append(node.label or getattr(tree, 'default', 0))"},
    (CategoryNode(0, {"a": Leaf(0)}, 1), A([["a"]])),
    "The label 0 is taken for no label, as it is false in an `if` or an `or`. Test for the branch itself.",
)
bank.slip(
    "predict",
    "strings_cut_short",
    {"np.array(labels)": "np.array(labels, np.array(getattr(tree, 'default', labels)).dtype)"},
    (CategoryNode(0, {"a": Leaf("yes")}, "no"), A([["a"]])),
    "An array of strings has a fixed width, and cuts longer labels short. A list does not.",
)
bank.slip(
    "predict",
    "repeated_rows_dropped",
    {"for row in X:": "for row in dict.fromkeys(map(tuple, X)):"},
    (STUMP, A([["a"], ["a"]])),
    "Rows that are alike share one label in the result. Each row needs its own.",
)


@bank.mistake(
    "predict",
    (NESTED, A([["a", "x"]])),
    "The columns are asked from left to right. Each node names its own column, in `dim`.",
)
def columns_in_order(tree: Any, X: Any) -> Any:
    labels = []
    for row in X:
        node = tree
        for value in row:
            if not isinstance(node, Leaf):
                node = node.branches.get(value, Leaf(node.default))
        labels.append(node.label)
    return labels


# id3


@bank.right("id3")
def last_of_the_tied(X: Any, y: Any) -> Any:
    label = max(reversed(y), key=list(y).count)
    dims = [dim for dim in reversed(range(X.shape[1])) if len(np.unique(X[:, dim])) > 1]
    if len(set(y)) == 1 or not dims:
        return Leaf(label)
    dim = max(dims, key=lambda dim: information_gain(X[:, dim], y))
    groups = {value: X[:, dim] == value for value in np.unique(X[:, dim])}
    return CategoryNode(dim, {v: last_of_the_tied(X[g], y[g]) for v, g in groups.items()}, label)


@bank.right("id3")
def with_the_given_helper(X: Any, y: Any) -> Any:
    label = Counter(y).most_common()[0][0]
    dims = globals()["unspent_columns"](X)  # The notebook defines it.
    if entropy(y) == 0 or not dims:
        return Leaf(label)
    dim = max(dims, key=lambda dim: information_gain(X[:, dim], y))
    groups = {value: X[:, dim] == value for value in np.unique(X[:, dim])}
    branches = {v: with_the_given_helper(X[g], y[g]) for v, g in groups.items()}
    return CategoryNode(dim, branches, label)


@bank.right("id3")
def random_ties(X: Any, y: Any) -> Any:
    labels, counts = np.unique(y, return_counts=True)
    label = np.random.choice(labels[counts == counts.max()])
    gains = np.array([information_gain(c, y) if len(set(c)) > 1 else -1 for c in X.T])
    if len(labels) == 1 or gains.max() == -1:
        return Leaf(label)
    dim = np.random.choice(np.flatnonzero(gains > gains.max() - 1e-10))
    groups = {value: X[:, dim] == value for value in X[:, dim]}
    return CategoryNode(dim, {v: random_ties(X[g], y[g]) for v, g in groups.items()}, label)


@bank.right("id3")
def with_a_queue(X: Any, y: Any) -> Any:
    top: Any = {}
    queue = [(top, "root", np.arange(len(y)))]
    for branches, key, rows in queue:
        label = Counter(y[rows].tolist()).most_common(1)[0][0]
        scores = [
            (-information_gain(values, y[rows]), dim)
            for dim, values in enumerate(X[rows].T)
            if len(set(values)) > 1
        ]
        if len(set(y[rows])) == 1 or not scores:
            branches[key] = Leaf(label)
            continue
        dim = min(scores)[1]
        node = branches[key] = CategoryNode(dim, {}, label)
        queue += [(node.branches, v, rows[X[rows, dim] == v]) for v in set(X[rows, dim])]
    return top["root"]


MAJORITY = "max(sorted(counts), key=lambda label: counts[label])"
# Where labels tie, the smallest comes first, so that `most_common` agrees with the reference.
XOR = table("ax ay by bx", [0, 1, 0, 1])
TWO_LEVELS = table("ax ay ay bx by by by", [0, 1, 1, 0, 0, 0, 0])

bank.slip(
    "id3",
    "crashes_out_of_columns",
    {" or not unspent": ""},
    table("a a a", [0, 1, 1]),
    "Rows can be alike and still differ in label. With every column spent, make a leaf.",
)
bank.slip(
    "id3",
    "stops_at_zero_gain",
    {"    branches = {}": "    if enough < 0:\n        return Leaf(majority)\n    branches = {}"},
    XOR,
    "The tree stopped because the gain is 0. A later question may still sort these rows.",
)
bank.slip(
    "id3",
    "deletes_the_column",
    {"id3(X[group],": "id3(np.delete(X[group], best, axis=1),"},
    TWO_LEVELS,
    "Deleting a column renumbers the others. Every dim must refer to the whole table.",
)
bank.slip(
    "id3",
    "no_default",
    {"branches, majority)": "branches, None)"},
    table("a b", [0, 1]),
    "The node has no default. It should be the most common label among the node's rows.",
)
bank.slip(
    "id3",
    "first_label",
    {MAJORITY: "y.tolist()[0]"},
    table("a a a", [0, 1, 1]),
    "This is the label of the first row, which need not be the most common.",
)
bank.slip(
    "id3",
    "largest_label",
    {MAJORITY: "max(counts)"},
    table("a a a", [0, 0, 1]),
    "This is the largest label. You want the label with the largest count.",
)
bank.slip(
    "id3",
    "label_with_its_count",
    {MAJORITY: "counts.most_common(1)[0]"},
    table("a", [0]),
    "This is a pair of a label and its count. Keep only the label.",
)
bank.slip(
    "id3",
    "lowest_gain",
    {"information_gain(": "-information_gain("},
    table("ax ay bx", [0, 0, 1]),
    "This asks about the column of lowest gain. Unlike impurity, higher gain is better.",
)
bank.slip(
    "id3",
    "splits_pure_nodes",
    {"len(counts) == 1 or ": ""},
    table("a b", [0, 0]),
    "The labels here are all the same, so there is nothing left to ask.",
)
bank.slip(
    "id3",
    "one_level_only",
    {"id3(X[group], y[group])": "Leaf(Counter(y[group].tolist()).most_common(1)[0][0])"},
    TWO_LEVELS,
    "The tree stops after one question. A group that is still mixed needs a tree of its own.",
)
bank.slip(
    "id3",
    "bare_labels",
    {"Leaf(majority)": "majority"},
    table("a", [0]),
    "This is a bare label. Every part of a tree is a Leaf or a CategoryNode.",
)
bank.slip(
    "id3",
    "place_among_the_unspent",
    {"CategoryNode(best,": "CategoryNode(unspent.index(best),"},
    table("ax ay", [0, 1]),
    "This dim is a place in the list of unspent columns, not a column's number in the table.",
)
bank.slip(
    "id3",
    "by_gain_ratio",
    {"(X[:, dim], y) for": "(X[:, dim], y) / entropy(X[:, dim]) for"},
    table("ax bx cy dy", [0, 0, 1, 2]),
    "This ranks the columns by gain ratio. ID3 uses the plain gain.",
)
bank.slip(
    "id3",
    "asks_a_spent_column",
    {"for dim in unspent": "for dim in range(X.shape[1])"},
    table("ax ax ay ay", [0, 1, 0, 1]),
    "A spent column is asked, so the group never shrinks. Choose among the unspent ones only.",
)
bank.slip(
    "id3",
    "groups_by_place_among_the_unspent",
    {"    branches = {}": "    best = unspent.index(best)\n    branches = {}"},
    table("ax ay", [0, 1]),
    "The recursion asks a spent column. A place in the list of gains is not the number of a column.",
)
bank.slip(
    "id3",
    "stops_at_one_spent_column",
    {"not unspent": "len(unspent) < X.shape[1]"},
    table("ax ay", [0, 1]),
    "The tree stops as soon as one column is spent. It should go on until all of them are.",
)
bank.slip(
    "id3",
    "column_zero_taken_for_none",
    {"not unspent": "not any(unspent)"},
    table("a b", [0, 1]),
    "The tree stops when only column 0 is left. The number 0 is false in an `if` and in `any`.",
)
bank.slip(
    "id3",
    "default_as_a_leaf",
    {"branches, majority)": "branches, Leaf(majority))"},
    table("a b b", [0, 1, 1]),
    "The default is a Leaf. It should be the bare label.",
)
bank.slip(
    "id3", "labels_as_text", {"y[group])": "y[group].astype(str))"}, table("a b", [0, 1]), AS_TEXT
)
bank.slip(
    "id3",
    "gains_rounded",
    {"information_gain(X[:, dim], y)": "round(information_gain(X[:, dim], y), 2)"},
    table("ax ax ax bx by bz bz ay az az az", [0] * 7 + [1] * 4),
    "Rounding makes a close second tie with the best column. Compare the gains in full.",
)
bank.slip(
    "id3",
    "merges_equal_leaves",
    {
        "return CategoryNode": "if all(tree == Leaf(majority) for tree in branches.values()):\n"
        "        return Leaf(majority)\n    return CategoryNode"
    },
    table("a a a b", [0, 0, 1, 0]),
    "Leaves with the same label are merged. The rules keep the question all the same.",
)
bank.slip(
    "id3",
    "highest_column_number",
    {"next(dim for dim in unspent if gains[dim] >= enough)": "max(gains)"},
    table("ax bx by", [0, 1, 1]),
    "This is always the last column. `max` needs a `key` to compare columns by their gains.",
)
bank.slip(
    "id3",
    "nearly_pure_taken_for_pure",
    {"len(counts) == 1": "entropy(y) < 0.1"},
    table("a " * 79 + "b", [0] * 79 + [1]),
    "A node with a low entropy is made a leaf. It is pure only if all its labels are the same.",
)


@bank.mistake(
    "id3",
    TWO_LEVELS,
    "Every node has the default of the root. Each should look at its own rows.",
)
def one_default_for_all(X: Any, y: Any, default: Any = None) -> Any:
    label = Counter(y).most_common(1)[0][0]
    default = label if default is None else default
    dims = [dim for dim in range(X.shape[1]) if len(set(X[:, dim])) > 1]
    if len(set(y)) == 1 or not dims:
        return Leaf(label)
    dim = max(dims, key=lambda dim: information_gain(X[:, dim], y))
    groups = {value: X[:, dim] == value for value in X[:, dim]}
    branches = {v: one_default_for_all(X[g], y[g], default) for v, g in groups.items()}
    return CategoryNode(dim, branches, default)


@bank.mistake(
    "id3",
    XOR,
    "A column that one branch asked is lost to the others. It is spent only on its own path.",
)
def one_list_of_columns(X: Any, y: Any, unasked: Any = None) -> Any:
    unasked = list(range(X.shape[1])) if unasked is None else unasked
    label = Counter(y).most_common(1)[0][0]
    if len(set(y)) == 1 or not unasked:
        return Leaf(label)
    dim = max(unasked, key=lambda dim: information_gain(X[:, dim], y))
    unasked.remove(dim)
    groups = {value: X[:, dim] == value for value in X[:, dim]}
    branches = {v: one_list_of_columns(X[g], y[g], unasked) for v, g in groups.items()}
    return CategoryNode(dim, branches, label)


# rules


@bank.right("rules")
def from_the_leaves_up(tree: Any) -> Any:
    if isinstance(tree, Leaf):
        return [([], tree.label)]
    found = [([(tree.dim, "not in", list(tree.branches))], tree.default)]
    for value, subtree in tree.branches.items():
        for conditions, label in from_the_leaves_up(subtree):
            found.append(([*conditions, (tree.dim, "==", value)], label))
    return found


@bank.right("rules")
def carrying_the_path(tree: Any, path: Any = ()) -> Any:
    if isinstance(tree, Leaf):
        return [(path, tree.label)]
    found = []
    for value in sorted(tree.branches):
        found += carrying_the_path(tree.branches[value], (*path, (tree.dim, "==", value)))
    return [*found, ((*path, (tree.dim, "not in", set(tree.branches))), tree.default)]


@bank.right("rules")
def with_a_generator(tree: Any) -> Any:
    def walk(node: Any, path: Any) -> Any:
        if isinstance(node, Leaf):
            yield path, node.label
            return
        for value, subtree in node.branches.items():
            yield from walk(subtree, [*path, (node.dim, "==", value)])
        yield [*path, (node.dim, "not in", node.branches.keys())], node.default

    return list(walk(tree, []))


@bank.right("rules")
def level_by_level(tree: Any) -> Any:
    found = []
    queue: Any = [(tree, [])]
    for node, path in queue:
        if isinstance(node, Leaf):
            found.append([path, node.label])
        else:
            found.append([[*path, [node.dim, "not in", sorted(node.branches)]], node.default])
            queue += [(sub, [*path, [node.dim, "==", v]]) for v, sub in node.branches.items()]
    return found


DEFAULT_WAY = 'ways.append(("not in", tuple(node.branches), Leaf(node.default)))'
LONGER = "[*conditions, (node.dim, operator, value)]"

bank.slip(
    "rules",
    "no_default_rules",
    {DEFAULT_WAY: ""},
    (STUMP,),
    "A row with an unseen value meets no rule. Each node needs one for its default.",
)
bank.slip(
    "rules",
    "one_shared_list",
    {
        f"pending.append(({LONGER},": "conditions.append((node.dim, operator, value))\n"
        "            pending.append((conditions,"
    },
    (STUMP,),
    "Conditions from one branch turn up in another, because the rules share one list.",
)
bank.slip(
    "rules",
    "last_step_only",
    {"*conditions, ": ""},
    (NESTED,),
    "A rule has only the last step of its path. It needs every step from the root.",
)
bank.slip(
    "rules",
    "default_without_its_path",
    {"*conditions, ": '*(conditions if operator == "==" else []), '},
    (NESTED,),
    "The rule for a default applies only to rows that reach its node, so it needs that path.",
)
bank.slip(
    "rules",
    "default_of_the_root_only",
    {DEFAULT_WAY: f"if node is tree: {DEFAULT_WAY}"},
    (NESTED,),
    "Only the root has a rule for its default. A value can be unseen at any node.",
)
bank.slip(
    "rules",
    "default_rule_for_each_branch",
    {DEFAULT_WAY: 'ways += [("not in", (v,), Leaf(node.default)) for v in node.branches]'},
    (STUMP,),
    "A node has one rule for its default, which lists the values of all its branches together.",
)
bank.slip(
    "rules",
    "leaves_for_labels",
    {"node.label": "node"},
    (Leaf(0),),
    "A rule ends in a Leaf. It should end in that leaf's label.",
)
bank.slip(
    "rules",
    "nothing_for_a_lone_leaf",
    {"return found": "return [rule for rule in found if rule[0]]"},
    (Leaf(0),),
    "A lone leaf still predicts. It gives one rule, with no conditions.",
)
bank.slip(
    "rules",
    "label_first",
    {"(conditions, node.label)": "(node.label, conditions)"},
    (Leaf(0),),
    "The pair is the wrong way round. The conditions come first, and then the label.",
)
bank.slip(
    "rules",
    "one_equals_sign",
    {'"=="': '"="'},
    (STUMP,),
    "The operator is written with two equals signs.",
)
bank.slip(
    "rules",
    "default_lists_one_value",
    {"tuple(node.branches)": "tuple(node.branches)[-1:]"},
    (STUMP,),
    "The rule for a default lists only the last branch's value. It must list them all.",
)
bank.slip(
    "rules",
    "default_inside_the_loop",
    {DEFAULT_WAY: f"{DEFAULT_WAY}; ways = [w for way in ways[:-1] for w in (way, ways[-1])]"},
    (STUMP,),
    "The rule for the default is added once for each branch. Add it after the loop.",
)
bank.slip(
    "rules",
    "default_condition_outside_a_list",
    {LONGER: f'{LONGER} if conditions or operator == "==" else (node.dim, operator, value)'},
    (STUMP,),
    "The conditions of a rule are a list, even when there is only one.",
)
bank.slip(
    "rules",
    "steps_twice",
    {"append((conditions, node.label))": "append((conditions + conditions[::-1], node.label))"},
    (STUMP,),
    "Each step is in a rule twice. Add it on the way down or on the way back, but not both.",
)


@bank.mistake(
    "rules",
    (Leaf(0),),
    "A leaf gives a bare rule. Return a list of rules, even when there is only one.",
)
def bare_rule_for_a_leaf(tree: Any) -> Any:
    if isinstance(tree, Leaf):
        return [], tree.label
    found = [
        ([(tree.dim, "==", value), *conditions], label)
        for value, subtree in tree.branches.items()
        for conditions, label in bare_rule_for_a_leaf(subtree)
    ]
    return [*found, ([(tree.dim, "not in", tuple(tree.branches))], tree.default)]


@bank.mistake(
    "rules",
    (STUMP,),
    "Each subtree's rules sit in a list of their own. `append` nests a list, and `extend` joins it.",
)
def lists_nested(tree: Any, path: Any = ()) -> Any:
    if isinstance(tree, Leaf):
        return [([*path], tree.label)]
    found = [lists_nested(sub, [*path, (tree.dim, "==", v)]) for v, sub in tree.branches.items()]
    return [*found, ([*path, (tree.dim, "not in", tuple(tree.branches))], tree.default)]


# gain_ratio


@bank.right("gain_ratio")
def by_testing_the_divisor(values: Any, y: Any) -> Any:
    split_information = entropy(values)
    return information_gain(values, y) / split_information if split_information > 0 else 0


@bank.right("gain_ratio")
def with_a_floor(values: Any, y: Any) -> Any:
    return information_gain(values, y) / max(entropy(values), 1e-9)


@bank.right("gain_ratio")
def from_the_formula(values: Any, y: Any) -> Any:
    sizes = np.unique(values, return_counts=True)[1]
    if len(sizes) == 1:
        return 0
    return information_gain(values, y) / np.sum(sizes / len(y) * np.log2(len(y) / sizes))


@bank.right("gain_ratio")
def catching_the_division(values: Any, y: Any) -> Any:
    try:
        return float(information_gain(values, y)) / float(entropy(values))
    except ZeroDivisionError:
        return 0.0


bank.slip(
    "gain_ratio",
    "divides_by_zero",
    {"len(set(values)) == 1": "False"},
    column("aa", [0, 1]),
    "A column with one value has a split information of 0. Its ratio is defined to be 0.",
)
bank.slip(
    "gain_ratio",
    "over_the_labels_entropy",
    {"entropy(values)": "(entropy(y) or 1)"},
    column("abc", [0, 0, 1]),
    "This divides by the entropy of the labels. Split information looks only at the values.",
)
bank.slip(
    "gain_ratio",
    "over_the_number_of_values",
    {"entropy(values)": "len(set(values))"},
    column("ab", [0, 1]),
    "This divides by the number of values. Split information is their entropy.",
)
bank.slip(
    "gain_ratio",
    "groups_taken_as_equal",
    {"entropy(values)": "np.log2(len(set(values)))"},
    column("abb", [0, 1, 1]),
    "This treats the groups as equal in size. Split information uses each one's share.",
)
bank.slip(
    "gain_ratio",
    "upside_down",
    {
        "information_gain(values, y) / entropy(values)": "entropy(values) / information_gain(values, y)"
    },
    column("abc", [0, 0, 1]),
    "The fraction is upside down. The gain goes on top.",
)
bank.slip(
    "gain_ratio",
    "entropy_for_gain",
    {"information_gain(values, y) / entropy(values)": "entropy(y) / entropy(values)"},
    column("abb", [0, 0, 1]),
    "The top of the fraction is the gain, not the whole entropy of the labels.",
)
bank.slip(
    "gain_ratio",
    "one_for_one_value",
    {"return 0.0": "return 1.0"},
    column("aa", [0, 1]),
    "A column with one value tells nothing, so its ratio is 0.",
)
bank.slip(
    "gain_ratio",
    "natural_log_below",
    {"entropy(values)": "(entropy(values) * np.log(2))"},
    column("ab", [0, 1]),
    "The split information uses natural logarithms. Like the gain, it should be in bits.",
)
bank.slip(
    "gain_ratio",
    "divisor_at_least_one",
    {"entropy(values)": "max(entropy(values), 1)"},
    column("abbcccccccccc", [0] + [1] * 12),
    "A split information below 1 is raised to 1. Only that of a single value, 0, needs special care.",
)
bank.slip(
    "gain_ratio",
    "small_divisor_taken_for_zero",
    {"len(set(values)) == 1": "entropy(values) < 0.1"},
    column("a" + "b" * 79, [0] + [1] * 79),
    "A small split information is taken for 0. The ratio is 0 only for a single value.",
)
