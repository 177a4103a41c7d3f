"""Right and wrong answers to `forests`. Each exercise's commonest mistakes come first."""

from collections import Counter
from typing import Any

import numpy as np

from ..hidden.forests import triplets
from ..kit import BinaryNode, Leaf, midpoint
from ..solutions import fast_best_split, impurity, vote
from .bank import Bank
from .tree_building import NO_GAIN, NO_SPLIT, SECOND_COLUMN, in_a_line

bank = Bank()
A = np.array
seeded = np.random.default_rng


def slips(exercise: str, *entries: tuple[str, dict[str, str], tuple, str]) -> None:
    for entry in entries:
        bank.slip(exercise, *entry)


# fast_best_split


@bank.right("fast_best_split")
def with_two_counters(X: Any, y: Any) -> Any:
    def gini(counts: Any, size: Any) -> Any:
        return 1 - sum((count / size) ** 2 for count in counts.values())

    best, lowest, n = None, 2, len(y)
    for dim in range(X.shape[1]):
        order = np.argsort(X[:, dim])
        left, right = Counter(y[:0]), Counter(y)
        for size in range(1, n):
            row, following = order[size - 1], order[size]
            left[y[row]] += 1
            right[y[row]] -= 1
            if X[row, dim] != X[following, dim]:
                score = (size * gini(left, size) + (n - size) * gini(right, n - size)) / n
                if score < lowest:
                    best, lowest = (dim, midpoint(X[row, dim], X[following, dim])), score
    return best


@bank.right("fast_best_split")
def with_running_squares_and_the_last_tie(X: Any, y: Any) -> Any:
    best, highest, totals = None, 0.0, Counter(y.tolist())
    for dim, column in enumerate(X.T.tolist()):
        pairs = sorted(zip(column, y.tolist()))
        moved = dict.fromkeys(totals, 0)
        left, right = 0, sum(count * count for count in totals.values())
        for size, ((value, label), (upper, _)) in enumerate(zip(pairs, pairs[1:]), 1):
            left += 2 * moved[label] + 1
            right -= 2 * (totals[label] - moved[label]) - 1
            moved[label] += 1
            if value < upper and (purity := left / size + right / (len(y) - size)) >= highest:
                best, highest = [dim, (value + upper) / 2], purity
    return best


@bank.right("fast_best_split")
def with_a_table_of_counts(X: Any, y: Any) -> Any:
    labels, codes = np.unique(y, return_inverse=True)
    found = []
    for dim in range(X.shape[1]):
        values, places = np.unique(X[:, dim], return_inverse=True)
        counts = np.zeros((len(values), len(labels)))
        np.add.at(counts, (places, codes), 1)
        left = counts.cumsum(axis=0)[:-1]
        scores = np.zeros(len(left))
        for side in [left, counts.sum(axis=0) - left]:
            scores += side.sum(axis=1) - (side**2).sum(axis=1) / side.sum(axis=1)
        if len(scores):
            cut = scores.argmin()
            found.append((scores[cut], np.int64(dim), values[cut : cut + 2].mean()))
    return min(found)[1:] if found else None


@bank.right("fast_best_split")
def with_all_columns_at_once(X: Any, y: Any) -> Any:
    order = X.argsort(axis=0)
    values = np.take_along_axis(X, order, axis=0)
    allowed = np.diff(values, axis=0) > 0
    if not allowed.any():
        return None
    sizes, scores = np.arange(1, len(y))[:, None], np.where(allowed, 0, np.inf)
    for label in np.unique(y):
        left = (y == label)[order].cumsum(axis=0)[:-1]
        right = (y == label).sum() - left
        scores += left * (1 - left / sizes) + right * (1 - right / sizes[::-1])
    cut, dim = np.unravel_index(scores.argmin(), scores.shape)
    return dim, midpoint(values[cut, dim], values[cut + 1, dim])


PURITY = "left**2 / n_left + (running[-1] - left) ** 2 / n_right"
POS = "midpoint(float(values[cut]), float(values[cut + 1]))"
ORDER = "np.argsort(X[:, dim])"
LINES = "np.unique(y)[:, None] == y"
slips(
    "fast_best_split",
    (
        "cuts_between_equal_values",
        {
            "values[:-1] < values[1:]": "values[:-1] <= values[1:]",
            ORDER: "np.argsort(X[:, dim], kind='stable')",
        },
        NO_SPLIT,
        "A cut falls between two equal values. No threshold can part those, so move the row but score nothing.",
    ),
    (
        "labels_not_sorted",
        {"line[order]": "line"},
        (A([[2.0], [0.0], [1.0]]), A([1, 0, 0])),
        "The values are sorted, but the labels stay in their old order. Each label must move with its row.",
    ),
    (
        "right_size_off_by_one",
        {"len(y) - cuts - 1": "len(y) - cuts"},
        in_a_line(0, 1, 0, 1, 1),
        "A side's size is off by one. After moving row i, the left has i + 1 rows and the right n - i - 1.",
    ),
    (
        "sides_not_weighted",
        {PURITY: "(left / n_left) ** 2 + ((running[-1] - left) / n_right) ** 2"},
        in_a_line(0, 1, 0, 0, 1, 1, 0, 1, 1),
        "The two sides count equally. Weight each side's impurity by its share of the rows.",
    ),
    (
        "counts_a_row_behind",
        {"running[cuts]": "(running - line[order])[cuts]"},
        in_a_line(0, 0, 1, 1),
        "The counts are one row behind the threshold. Move a row to the left before scoring the cut after it.",
    ),
    (
        "rows_lost_at_repeats",
        {
            "line[order]": "line[order] & np.append(values[:-1] < values[1:], True)",
            "running[-1]": "line.sum()",
            ORDER: "np.argsort(X[:, dim], kind='stable')",
        },
        (A([[0.0], [0.0], [0.0], [1.0], [2.0]]), A([0, 0, 0, 1, 1])),
        "Where a value repeats, its row is never moved. Skip the scoring there, but not the counting.",
    ),
    (
        "threshold_on_a_value",
        {POS: "float(values[cut])"},
        in_a_line(0, 1),
        "The threshold is one of the column's values. It belongs halfway to the next one.",
    ),
    (
        "place_for_threshold",
        {POS: "int(cut) + 1"},
        (A([[4.0], [8.0]]), A([0, 1])),
        "A place in the sorted order is returned. `pos` is a threshold, in the column's own units.",
    ),
    (
        "never_sorted",
        {ORDER: "np.arange(len(y))"},
        (A([[1.0], [0.0]]), A([0, 1])),
        "The rows are taken in the order given. Running counts work only along a sorted column.",
    ),
    (
        "best_of_the_last_column",
        {"        order =": "        lowest = np.inf\n        order ="},
        (A([[0.0, 0.0], [1.0, 2.0], [2.0, 1.0]]), A([0, 0, 1])),
        "The last column always wins. Keep the lowest score from one column to the next.",
    ),
    (
        "first_column_only",
        {"range(X.shape[1])": "range(1)"},
        SECOND_COLUMN,
        "Only the first column is searched. Return after all of them have been tried.",
    ),
    (
        "needs_a_gain",
        {"None, np.inf": "None, 1 - np.sum(is_label.mean(axis=1) ** 2)"},
        NO_GAIN,
        "A split that does not lower the impurity is skipped. It is still a split.",
    ),
    (
        "search_starts_from_a_half",
        {"None, np.inf": "None, 0.5"},
        in_a_line(0, 1, 2, 3, 4),
        "Splits that score 0.5 or more are passed over. The best one may score that much.",
    ),
    (
        "pair_of_nones",
        {"None, np.inf": "(None, None), np.inf"},
        NO_SPLIT,
        "Where no split exists, a pair comes back. The result must then be a plain None.",
    ),
    (
        "score_returned_too",
        {POS: f"{POS}, lowest"},
        in_a_line(0, 1),
        "The score comes back too. Return just the column and the threshold.",
    ),
    (
        "none_when_pure",
        {"len(cuts) == 0": "len(cuts) == 0 or len(is_label) == 1"},
        in_a_line(1, 1),
        "Pure labels give None. Return a split whenever one exists.",
    ),
    (
        "gives_up_at_a_constant_column",
        {"continue": "return None"},
        (A([[5.0, 0.0], [5.0, 1.0]]), A([0, 1])),
        "One column with no split ends the search. Go on to the next.",
    ),
    (
        "last_cut_missed",
        {"values[:-1] < values[1:]": "values[:-2] < values[1:-1]"},
        in_a_line(0, 0, 1),
        "The threshold before the last row is never scored. Check where your loop ends.",
    ),
    (
        "close_values_taken_for_equal",
        {"values[:-1] < values[1:]": "~np.isclose(values[:-1], values[1:])"},
        (A([[200_000.0], [200_001.0]]), A([0, 1])),
        "Values that are merely close are taken for equal. Any two that differ have a threshold between them.",
    ),
)


# bootstrap


@bank.right("bootstrap")
def with_choice(n_rows: Any, rng: Any) -> Any:
    return rng.choice(np.arange(n_rows), n_rows, replace=True)


@bank.right("bootstrap")
def one_at_a_time(n_rows: Any, rng: Any) -> Any:
    return [int(rng.random() * n_rows) for _ in range(n_rows)]


@bank.right("bootstrap")
def from_counts(n_rows: Any, rng: Any) -> Any:
    return np.repeat(np.arange(n_rows), rng.multinomial(n_rows, [1 / n_rows] * n_rows))


@bank.right("bootstrap")
def counting_from_one(n_rows: Any, rng: Any) -> Any:
    return tuple(rng.integers(1, n_rows, n_rows, dtype=np.uint32, endpoint=True) - 1)


DRAW = "rng.integers(0, n_rows, size=n_rows)"
slips(
    "bootstrap",
    (
        "without_replacement",
        {DRAW: "rng.choice(n_rows, n_rows, replace=False)"},
        (8, seeded(0)),
        "Every row comes up exactly once, which only shuffles the table. Draw with replacement.",
    ),
    (
        "last_row_left_out",
        {"0, n_rows,": "0, n_rows - 1,"},
        (1, seeded(0)),
        "The last row can never be drawn. The upper end is left out already.",
    ),
    (
        "one_past_the_end",
        {"0, n_rows,": "0, n_rows + 1,"},
        (2, seeded(0)),
        "`n_rows` itself can be drawn, but the last row's number is one less.",
    ),
    (
        "rows_from_one",
        {DRAW: f"{DRAW} + 1"},
        (1, seeded(0)),
        "The rows are numbered from 1. They start at 0.",
    ),
    (
        "its_own_seed",
        {"rng.integers": "np.random.default_rng(42).integers"},
        (8, seeded(1)),
        "A new generator with a fixed seed gives every tree the same sample. Draw from the one passed in.",
    ),
    (
        "repeats_removed",
        {DRAW: f"np.unique({DRAW})"},
        (8, seeded(0)),
        "Repeats are removed, so the sample is too short. A row drawn twice is in it twice.",
    ),
    (
        "fixed_size",
        {"size=n_rows": "size=100"},
        (1, seeded(0)),
        "Every sample has the same length. It should have as many rows as the table.",
    ),
    (
        "one_number",
        {", size=n_rows": ""},
        (2, seeded(0)),
        "Only one row is drawn. The sample has as many rows as the table.",
    ),
    (
        "fractions",
        {"rng.integers": "rng.uniform"},
        (1, seeded(0)),
        "The numbers are fractions. Row numbers are integers.",
    ),
    (
        "rounded_fractions",
        {DRAW: "rng.uniform(0, n_rows - 1, n_rows).round().astype(int)"},
        (8, seeded(0)),
        "Rounding gives the first and last rows half the chance of the others. Draw integers directly.",
    ),
)


# left_out_by_hand

bank.number("left_out_by_hand", "as_a_power", "(1 - 1 / 6) ** 6")
bank.number("left_out_by_hand", "by_counting_samples", "15625 / 46656")
bank.number("left_out_by_hand", "to_three_decimals", "0.335")
bank.number("left_out_by_hand", "with_numpy", "np.prod(np.full(6, 5 / 6))")

for name, expression, hint in [
    ("one_draw", "5 / 6", "That is the chance that one draw misses the row. All the draws must."),
    ("in_the_bag", "1 - (5 / 6) ** 6", "That is the chance that the row is in the sample."),
    ("the_limit", "np.exp(-1)", "That is the limit for a very long table. This one has six rows."),
    ("a_third", "1 / 3", "A third is only a rough rule. Work out the chance for six draws."),
    ("five_draws", "(5 / 6) ** 5", "That is one draw short. A sample is as long as its table."),
    ("one_hit", "1 / 6", "That is the chance that one draw picks the row. You want it missed."),
    ("never", "0", "The draws are with replacement, so six of them need not cover six rows."),
]:
    bank.number("left_out_by_hand", name, expression, hint)


# random_tree


@bank.right("random_tree")
def with_a_permutation(X: Any, y: Any, n_columns: Any, rng: Any) -> Any:
    leaf = Leaf(Counter(y).most_common(1)[0][0])
    if (y == y[0]).all():
        return leaf
    columns = sorted(rng.permutation(X.shape[1])[:n_columns])
    if (found := fast_best_split(X[:, columns], y)) is None:
        return leaf
    dim, pos = columns[found[0]], found[1]
    right, left = (
        with_a_permutation(X[side], y[side], n_columns, rng)
        for side in [X[:, dim] > pos, X[:, dim] <= pos]
    )
    return BinaryNode(dim, pos, left, right)


@bank.right("random_tree")
def by_blanking_columns(X: Any, y: Any, n_columns: Any, rng: Any) -> Any:
    shown = rng.random(X.shape[1]).argsort() < n_columns
    found = fast_best_split(X * shown, y)
    if found is None or len(np.unique(y)) == 1:
        return Leaf(max(sorted(y, reverse=True), key=list(y).count))
    left = X[:, found[0]] <= found[1]
    sides = [by_blanking_columns(X[side], y[side], n_columns, rng) for side in (left, ~left)]
    return BinaryNode(found[0], found[1], sides[0], sides[1])


@bank.right("random_tree")
def with_row_numbers(X: Any, y: Any, n_columns: Any, rng: Any) -> Any:
    columns = list(range(X.shape[1]))

    def grow(rows: Any) -> Any:
        rng.shuffle(columns)
        counts = Counter(y[rows].tolist())
        found = len(counts) > 1 and fast_best_split(X[np.ix_(rows, columns[:n_columns])], y[rows])
        if not found:
            return Leaf(counts.most_common()[0][0])
        dim, pos = columns[found[0]], found[1]
        return BinaryNode(dim, pos, grow(rows[X[rows, dim] <= pos]), grow(rows[X[rows, dim] > pos]))

    return grow(np.arange(len(y)))


@bank.right("random_tree")
def drawing_until_enough_differ(X: Any, y: Any, n_columns: Any, rng: Any) -> Any:
    chosen: set = set()
    while len(chosen) < n_columns:
        chosen.add(int(rng.integers(X.shape[1])))
    found = fast_best_split(X[:, list(chosen)], y) if len(set(y)) > 1 else None
    if found is None:
        return Leaf(max(y, key=Counter(y).__getitem__))
    dim, pos = list(chosen)[found[0]], found[1]
    low, high = np.where(X[:, dim] <= pos), np.where(X[:, dim] > pos)
    return BinaryNode(
        dim=dim,
        pos=pos,
        left=drawing_until_enough_differ(X[low], y[low], n_columns, rng),
        right=drawing_until_enough_differ(X[high], y[high], n_columns, rng),
    )


CHOICE = "rng.choice(X.shape[1], size=n_columns, replace=False)"
# Most draws of one column miss the useful one, and no labels tie. So most ways of drawing agree.
LAST_USEFUL = A([[0, 0, 0, 0, 0], [0, 0, 0, 0, 0], [0, 0, 0, 0, 1]]), A([0, 0, 1])
FIRST_USEFUL = LAST_USEFUL[0][:, ::-1], LAST_USEFUL[1]
TRIPLETS = *triplets(2), 1, seeded(2)
slips(
    "random_tree",
    (
        "place_among_the_drawn",
        {"BinaryNode(dim,": "BinaryNode(place,"},
        (*LAST_USEFUL, 1, seeded(0)),
        "A node's `dim` is a place among the drawn columns. Turn it back into a column of the whole table.",
    ),
    (
        "with_replacement",
        {"replace=False": "replace=True"},
        (*LAST_USEFUL, 5, seeded(11)),
        "A column can be drawn twice, so a node sees too few. Draw without replacement.",
    ),
    (
        "drawn_once_for_the_tree",
        {
            CHOICE: f"{CHOICE} if np.ndim(n_columns) == 0 else n_columns",
            "n_columns, rng)\n": "drawn, rng)\n",
        },
        TRIPLETS,
        "The columns are drawn once for the whole tree. Every node draws again, from all of them.",
    ),
    (
        "children_share_a_draw",
        {
            CHOICE: f"{CHOICE} if np.ndim(n_columns) == 0 else n_columns",
            "    left =": "    shared = rng.choice(X.shape[1], size=len(drawn), replace=False)\n    left =",
            "n_columns, rng)\n": "shared, rng)\n",
        },
        (*TRIPLETS[:-1], seeded(11)),
        "Both children are given the same columns. Each draws its own.",
    ),
    (
        "rows_divided_by_the_wrong_column",
        {"int(drawn[place])": "place", "labels.tolist()[np.argmax(counts)]": "most_common(y)"},
        (*LAST_USEFUL, 1, seeded(0)),
        "A side has no rows. They were divided by a place among the drawn columns, and not by that column of `X`.",
    ),
    (
        "every_column",
        {CHOICE: "np.arange(X.shape[1])"},
        (*LAST_USEFUL, 1, seeded(1)),
        "A node sees more than `n_columns` columns. Draw just that many, once, and search only those.",
    ),
    (
        "the_first_columns",
        {CHOICE: "np.arange(n_columns)"},
        (*FIRST_USEFUL, 1, seeded(1)),
        "The first columns are always taken. Any column must be as likely as any other.",
    ),
    (
        "no_split_not_handled",
        {"if question is None:": "if len(set(y)) == 1:"},
        (*NO_SPLIT, 1, seeded(0)),
        "The drawn columns may have no split, even though the labels are mixed. Such a node is a leaf.",
    ),
    (
        "splits_pure_nodes",
        {"None if len(set(y)) == 1 else ": ""},
        (*in_a_line(0, 0), 1, seeded(0)),
        "A node whose labels are all the same is split. It should be a leaf.",
    ),
    (
        "first_label",
        {"labels.tolist()[np.argmax(counts)]": "y[0]"},
        (*NO_SPLIT, 1, seeded(0)),
        "A leaf takes the label of its first row. A leaf can be mixed, so take the most common one.",
    ),
    (
        "place_for_label",
        {"labels.tolist()[np.argmax(counts)]": "np.argmax(counts)"},
        (*in_a_line(7), 1, seeded(0)),
        "A leaf holds a place in the list of counts, and not the label that is counted there.",
    ),
    (
        "sides_swapped",
        {"pos, left, right)": "pos, right, left)"},
        (*in_a_line(0, 1), 1, seeded(0)),
        "The sides are swapped. Values up to the threshold go left.",
    ),
)


# vote


@bank.right("vote")
def with_most_common(predictions: Any) -> Any:
    return [Counter(predictions[:, i]).most_common(1)[0][0] for i in range(predictions.shape[1])]


@bank.right("vote")
def with_a_tally_for_each_label(predictions: Any) -> Any:
    labels = np.unique(predictions)[::-1]
    return labels[(predictions == labels[:, None, None]).sum(axis=1).argmax(axis=0)]


@bank.right("vote")
def with_zip(predictions: Any) -> Any:
    return tuple(max(reversed(votes), key=votes.count) for votes in zip(*predictions))


@bank.right("vote")
def tree_by_tree(predictions: Any) -> Any:
    tallies: list[dict] = [{} for _ in predictions[0]]
    for answers in predictions:
        for tally, label in zip(tallies, answers):
            tally[label] = tally.get(label, 0) + 1
    return np.array([max(tally, key=tally.__getitem__) for tally in tallies], dtype=object)


WINNER = "max(sorted(tally), key=lambda label: tally[label])"
slips(
    "vote",
    (
        "along_each_tree",
        {"predictions.T": "predictions"},
        (A([[0, 1, 1]]),),
        "The vote is among one tree's answers. It should be among all the trees' answers for one row.",
    ),
    (
        "rounded_mean",
        {WINNER: "round(np.mean(votes))"},
        (A([[0], [0], [3]]),),
        "The labels are averaged, which works only for 0 and 1. Count the votes for each label.",
    ),
    (
        "place_for_label",
        {WINNER: "np.unique(votes, return_counts=True)[1].argmax()"},
        (A([[7]]),),
        "A place in the list of counts comes back, and not the label that is counted there.",
    ),
    (
        "label_with_its_count",
        {WINNER: "tally.most_common(1)[0]"},
        (A([[7]]),),
        "Each label comes with its count. Keep just the label.",
    ),
    (
        "largest_label",
        {WINNER: "max(tally)"},
        (A([[0], [0], [3]]),),
        "The largest label wins, however few votes it has. Compare the counts.",
    ),
    (
        "middle_label",
        {WINNER: "sorted(votes)[len(votes) // 2]"},
        (A([[0], [0], [1], [2]]),),
        "The middle label is taken. That is sure to be the winner only if it has over half the votes.",
    ),
    (
        "one_vote_for_all_rows",
        {"Counter(votes)": "Counter(predictions.ravel().tolist())"},
        (A([[0, 1, 1]]),),
        "The votes about all the rows are pooled. Each row needs a tally of its own.",
    ),
    (
        "labels_cut_short",
        {"np.array(winners)": "np.array(winners, dtype=np.array(winners[0]).dtype)"},
        (A([["ash", "birch"]]),),
        "Long labels are cut to the length of the first, as `np.apply_along_axis` does. Collect them in a list.",
    ),
    (
        "tally_never_cleared",
        {
            "winners = []": "winners, tally = [], Counter()",
            "tally = Counter(votes)": "tally.update(votes)",
        },
        (A([[0, 1, 1], [0, 1, 1], [0, 0, 1]]),),
        "Earlier rows' votes stay in the tally. Start a new one for each row.",
    ),
)


# out_of_bag_error


@bank.right("out_of_bag_error")
def with_plain_loops(predictions: Any, samples: Any, y: Any) -> Any:
    voted = wrong = 0
    for i in range(len(y)):
        votes = [predictions[t, i] for t in range(len(samples)) if i not in samples[t]]
        if votes:
            voted += 1
            wrong += vote(np.array(votes).reshape(-1, 1))[0] != y[i]
    return wrong / voted


@bank.right("out_of_bag_error")
def with_a_mask(predictions: Any, samples: Any, y: Any) -> Any:
    unseen = np.ones(predictions.shape, dtype=bool)
    np.put_along_axis(unseen, samples, False, axis=1)
    labels = np.unique(predictions)
    tallies = ((predictions == labels[:, None, None]) & unseen).sum(axis=1)
    return np.mean((labels[tallies.argmax(axis=0)] != y)[unseen.any(axis=0)])


@bank.right("out_of_bag_error")
def with_sets_tree_by_tree(predictions: Any, samples: Any, y: Any) -> Any:
    tallies: dict = {}
    for answers, sample in zip(predictions, samples):
        for row in set(range(len(y))) - set(sample):
            tallies.setdefault(row, Counter())[answers[row]] += 1
    right = [tally.most_common(1)[0][0] == y[row] for row, tally in tallies.items()]
    return 1 - sum(right) / len(right)


@bank.right("out_of_bag_error")
def with_ties_counted_wrong(predictions: Any, samples: Any, y: Any) -> Any:
    lost = []
    for row, label in enumerate(y):
        if tally := Counter(predictions[(samples != row).all(axis=1), row]):
            lost.append(tally.pop(label, 0) <= max(tally.values(), default=0))
    return round(float(np.mean(lost)), 5)


SHARE = "sum(wrong) / len(wrong)"
ONE_TREE = A([[0, 0, 1, 1, 1]]), A([[0, 0, 0, 0, 0]]), A([0, 0, 0, 0, 0])
OUTVOTED = A([[0, 1], [0, 0], [0, 0]]), A([[0, 0]] * 3), A([0, 0])
ONE_VOTER = A([[1, 0], [0, 0], [0, 0]]), A([[1, 1], [0, 1], [0, 1]]), A([0, 0])
slips(
    "out_of_bag_error",
    (
        "divides_by_all_rows",
        {SHARE: "sum(wrong) / len(y)"},
        ONE_TREE,
        "Rows that are in every sample count as right. Divide by the number of rows that had a vote.",
    ),
    (
        "accuracy",
        {"winner != label": "winner == label"},
        ONE_TREE,
        "That is the share voted right. The error is the share voted wrong.",
    ),
    (
        "every_tree_votes",
        {"unseen[:, row]": "np.ones(len(samples), dtype=bool)"},
        ONE_VOTER,
        "Every tree votes, even on rows that it was grown on. Only those that never saw the row may.",
    ),
    (
        "in_the_bag",
        {"~np.isin": "np.isin"},
        ONE_TREE,
        "The trees that saw a row are the ones voting on it. It should be the others.",
    ),
    (
        "empty_vote",
        {"if voters.any():": "if True:"},
        ONE_TREE,
        "A vote is held with no voters. Skip a row that is in every sample.",
    ),
    (
        "no_vote_held",
        {"wrong.append(winner != label)": "wrong.extend(predictions[voters, row] != label)"},
        OUTVOTED,
        "Each tree's errors are counted on their own. Hold the vote first, and judge only its winner.",
    ),
    (
        "skipped_rows_are_wrong",
        {SHARE: "(sum(wrong) + len(y) - len(wrong)) / len(y)"},
        ONE_TREE,
        "Rows that are in every sample count as wrong. They should not count at all.",
    ),
    (
        "first_voter_decides",
        {"predictions[voters]": "predictions[voters][:1]"},
        OUTVOTED,
        "One tree decides each row. All the trees that never saw the row have a vote.",
    ),
    (
        "a_count",
        {SHARE: "sum(wrong)"},
        ONE_TREE,
        "That is the number of wrong rows. Return their share of the rows that had a vote.",
    ),
    (
        "a_percentage",
        {SHARE: f"100 * {SHARE}"},
        ONE_TREE,
        "That is a percentage. Return a share, from 0 to 1.",
    ),
    (
        "label_in_the_sample",
        {"np.arange(len(y)), sample": "y, sample"},
        (A([[0, 0, 1]]), A([[0, 0, 2]]), A([1, 0, 0])),
        "The row's label is looked for in the sample. A sample holds row numbers.",
    ),
    (
        "same_place_in_the_sample",
        {"~np.isin(np.arange(len(y)), sample)": "np.arange(len(y)) != sample"},
        (A([[1, 1, 0]]), A([[1, 0, 0]]), A([0, 0, 0])),
        "Only one place in the sample is looked at. A row's number may be anywhere in it.",
    ),
    (
        "stops_at_a_skipped_row",
        {"if voters.any():": "if not voters.any():\n            break\n        else:"},
        (A([[1, 0, 0, 0]]), A([[1, 1, 1, 1]]), A([0, 0, 0, 0])),
        "The count ends at the first row with no voters. Skip that row, and go on.",
    ),
    (
        "needs_over_half",
        {"winner != label": "np.mean(predictions[voters, row] == label) <= 0.5"},
        (A([[0, 0], [0, 0], [0, 1], [0, 2]]), A([[0, 0]] * 4), A([0, 0])),
        "A row counts as right only with over half of the votes. The most votes are enough.",
    ),
    (
        "votes_for_zero_ignored",
        {"voters.any()": "any(predictions[voters, row])"},
        ONE_TREE,
        "A row is skipped if all its votes are for the label 0. Ask whether it has any voters.",
    ),
)


# feature_importance


@bank.right("feature_importance")
def with_a_helper_and_totals(tree: Any, X: Any, y: Any) -> Any:
    totals = [0.0] * X.shape[1]

    def visit(node: Any, rows: Any, labels: Any) -> None:
        if not isinstance(node, Leaf):
            left = rows[:, node.dim] <= node.pos
            after = left.mean() * impurity(labels[left]) + (~left).mean() * impurity(labels[~left])
            totals[node.dim] += len(labels) / len(y) * (impurity(labels) - after)
            visit(node.left, rows[left], labels[left])
            visit(node.right, rows[~left], labels[~left])

    visit(tree, X, y)
    return totals


@bank.right("feature_importance")
def with_a_stack(tree: Any, X: Any, y: Any) -> Any:
    totals, stack = np.zeros(X.shape[1]), [(tree, np.ones(len(y), dtype=bool))]
    while stack:
        node, here = stack.pop()
        if isinstance(node, BinaryNode):
            left = X[:, node.dim] <= node.pos
            for sign, rows in [(1, here), (-1, here & left), (-1, here & ~left)]:
                totals[node.dim] += sign * rows.sum() * impurity(y[rows])
            stack += [(node.left, here & left), (node.right, here & ~left)]
    return totals / len(y)


@bank.right("feature_importance")
def column_by_column(tree: Any, X: Any, y: Any) -> Any:
    def mixing(rows: Any) -> Any:
        return len(rows) - sum(n * n for n in Counter(y[rows]).values()) / len(rows)

    def earned(node: Any, rows: Any, dim: Any) -> Any:
        if isinstance(node, Leaf):
            return 0
        left = [row for row in rows if X[row, node.dim] <= node.pos]
        right = [row for row in rows if row not in left]
        own = mixing(rows) - mixing(left) - mixing(right) if node.dim == dim else 0
        return own + earned(node.left, left, dim) + earned(node.right, right, dim)

    return tuple(earned(tree, list(range(len(y))), dim) / len(y) for dim in range(X.shape[1]))


@bank.right("feature_importance")
def from_the_rows_paths(tree: Any, X: Any, y: Any) -> Any:
    labels_at, steps = {"": list(y)}, []
    for row, label in zip(X, y):
        node, path = tree, ""
        while hasattr(node, "dim"):
            turn = "left" if row[node.dim] <= node.pos else "right"
            steps.append((node.dim, path, path + turn))
            node, path = getattr(node, turn), path + turn
            labels_at.setdefault(path, []).append(label)
    gini = {path: impurity(np.array(labels)) for path, labels in labels_at.items()}
    return [
        sum(gini[above] - gini[below] for asked, above, below in steps if asked == dim) / len(y)
        for dim in range(X.shape[1])
    ]


BELOW = "side.mean() * feature_importance(subtree, X[side], y[side])"
STUMP = BinaryNode(0, 0.5, Leaf(0), Leaf(1))
ASKED_TWICE = BinaryNode(0, 1.5, STUMP, Leaf(0)), *in_a_line(0, 1, 0)
MIXED_SIDE = STUMP, *in_a_line(0, 1, 1, 0)
slips(
    "feature_importance",
    (
        "nodes_not_weighted",
        {BELOW: "feature_importance(subtree, X[side], y[side])"},
        ASKED_TWICE,
        "A deep question counts as much as the first. Weight each by the share of all the rows that reach it.",
    ),
    (
        "overwritten",
        {f"importance += {BELOW}": f"importance = np.where((new := {BELOW}) > 0, new, importance)"},
        ASKED_TWICE,
        "A column that is asked again loses what it had earned. Add up all its questions.",
    ),
    (
        "sides_not_weighted",
        {"side.mean() * impurity": "0.5 * impurity"},
        MIXED_SIDE,
        "The two sides count equally. Weight each side's impurity by its share of the node's rows.",
    ),
    (
        "top_question_only",
        {BELOW: "0"},
        ASKED_TWICE,
        "Only the top question earns anything. What the subtrees earn must reach the totals too.",
    ),
    (
        "rows_not_divided",
        {BELOW: "feature_importance(subtree, X, y)"},
        ASKED_TWICE,
        "Every node is scored on the whole table. Pass down only the rows that reach each child.",
    ),
    (
        "rescaled",
        {
            "X[side], y[side])": "X[side], y[side], False)",
            "y: np.ndarray)": "y: np.ndarray, top=True)",
            "return importance": "return importance / (top and importance.sum() or 1)",
        },
        MIXED_SIDE,
        "The numbers are rescaled to add up to 1. Leave them as amounts of impurity.",
    ),
    (
        "nothing_subtracted",
        {"side.mean() * impurity(y[side])": "0"},
        MIXED_SIDE,
        "A question earns its node's whole impurity. Take away what is left in its two sides.",
    ),
    (
        "strictly_less",
        {"<= tree.pos": "< tree.pos"},
        (BinaryNode(0, 1.0, Leaf(0), Leaf(1)), *in_a_line(0, 0, 1)),
        "A value equal to the threshold went right. The rule sends it left.",
    ),
    (
        "counts_questions",
        {
            "+= impurity(y)": "+= 1",
            "side.mean() * impurity(y[side])": "0",
            BELOW: "feature_importance(subtree, X[side], y[side])",
        },
        ASKED_TWICE,
        "The questions are only counted. Each earns the impurity that it removes.",
    ),
    (
        "whole_number_totals",
        {"return importance": "return importance.astype(X.dtype)"},
        (STUMP, A([[0], [1]]), A([0, 1])),
        "The totals are kept in an array of integers, like `X`, which drops their fractions.",
    ),
    (
        "a_total_for_each_row",
        {"X.shape[1]": "len(X)", "importance += ": "importance[: side.sum()] += "},
        MIXED_SIDE,
        "There is a number for each row. There should be one for each column.",
    ),
    (
        "asks_a_leaf",
        {"isinstance(tree, BinaryNode)": "tree is not None"},
        (Leaf(0), *in_a_line(0)),
        "A leaf is treated as a question. It has no column, and earns nothing.",
    ),
)


@bank.mistake(
    "feature_importance",
    ASKED_TWICE,
    "Every question starts from the impurity of the whole table. Use that of the rows at its node.",
)
def from_the_top_impurity(tree: Any, X: Any, y: Any) -> Any:
    totals, visits = np.zeros(X.shape[1]), [(tree, np.full(len(y), True))]
    for node, here in visits:
        if isinstance(node, BinaryNode):
            low = X[:, node.dim] <= node.pos
            for child, side in [(node.left, here & low), (node.right, here & ~low)]:
                totals[node.dim] += side.mean() * (impurity(y) - impurity(y[side]))
                visits.append((child, side))
    return totals
