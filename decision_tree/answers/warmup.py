"""Right and wrong answers to `warmup`. Each exercise's commonest mistakes come first."""

from collections import Counter
from typing import Any

import numpy as np

from ..kit import Split, split_generator
from ..solutions import impurity
from .bank import Bank

bank = Bank()
A = np.array


def split_of(left: list[Any], right: list[Any], keep_counts: bool = True) -> Split:
    X = [[0]] * len(left) + [[1]] * len(right)
    return next(split_generator(X, left + right, keep_counts))


# gini_by_hand

bank.number("gini_by_hand", "as_a_sum", "1 - (9 + 49 + 100) / 400")
bank.number("gini_by_hand", "by_the_first_form", "0.15 * 0.85 + 0.35 * 0.65 + 0.5 * 0.5")
bank.number("gini_by_hand", "with_numpy", "1 - np.sum((np.array([3, 7, 10]) / 20) ** 2)")
bank.number("gini_by_hand", "by_unequal_pairs", "2 * (3 * 7 + 3 * 10 + 7 * 10) / 20**2")

for name, expression, hint in [
    (
        "not_taken_from_one",
        "0.395",
        "That is the chance that two draws agree. Read again what the impurity is the chance of.",
    ),
    (
        "largest_class_only",
        "0.5",
        "That looks only at the largest class. Each of the three has its own term in the sum.",
    ),
    (
        "third_class_left_out",
        "1 - 0.15**2 - 0.35**2",
        "A class is missing. The examples had two terms because they had two classes.",
    ),
    (
        "counts_for_shares",
        "1 - (9 + 49 + 100)",
        "The counts went into the formula as they are. It takes shares, which add up to 1.",
    ),
    (
        "total_not_squared",
        "1 - (9 + 49 + 100) / 20",
        "Only the top of each fraction was squared. Square the whole share.",
    ),
    ("one_decimal", "0.6", "Digits were lost. Keep at least three decimals at every step."),
    ("two_decimals", "0.61", "Something was rounded too soon. Round only at the very end."),
    (
        "equal_shares",
        "2 / 3",
        "That is the impurity of three classes of equal size. These three differ in size.",
    ),
    ("shares_not_squared", "0", "Only a pure group has impurity 0. Were the shares squared?"),
    (
        "entropy",
        "-sum(p * np.log2(p) for p in [0.15, 0.35, 0.5])",
        "That is the entropy, a different measure. Gini impurity has no logarithm.",
    ),
]:
    bank.number("gini_by_hand", name, expression, hint)


# impurity


@bank.right("impurity")
def with_unique(y: Any, y_counts: Any = None) -> Any:
    shares = np.unique(y, return_counts=True)[1] / len(y)
    return (shares * (1 - shares)).sum()


@bank.right("impurity")
def by_unequal_pairs(y: Any, y_counts: Any = None) -> Any:
    return np.mean(y[:, None] != y[None, :])


@bank.right("impurity")
def with_a_loop_and_prints(y: Any, y_counts: Any = None) -> Any:
    labels, gini = list(y), 1.0
    for label in set(labels):
        gini -= (labels.count(label) / len(labels)) ** 2
        print(label, gini)
    return round(gini, 5)


@bank.right("impurity")
def in_exact_fractions(y: Any, y_counts: Any = None) -> Any:
    from fractions import Fraction

    counts = y_counts or Counter(y)
    return 1 - Fraction(sum(n * n for n in counts.values()), counts.total() ** 2)


@bank.right("impurity")
def with_a_negative_zero(y: Any, y_counts: Any = None) -> Any:
    if len(set(y)) == 1:
        return -0.0
    return -sum(p * (p - 1) for p in (n / (len(y) + 1e-9) for n in Counter(y).values()))


@bank.mistake(
    "impurity",
    (A([0, 1, 2]),),
    "This is what a formula for two classes gives. Sum over every label that occurs.",
)
def two_classes_only(y: Any, y_counts: Any = None) -> Any:
    share = Counter(y)[y[0]] / len(y)
    return 2 * share * (1 - share)


@bank.mistake(
    "impurity",
    (A([1, 2]),),
    "Only the labels 0 and 1 are counted. There may be more than two classes, with any labels.",
)
def zeros_and_ones_only(y: Any, y_counts: Any = None) -> Any:
    return 1 - (Counter(y)[0] / len(y)) ** 2 - (Counter(y)[1] / len(y)) ** 2


@bank.mistake(
    "impurity",
    (A([1, 2]),),
    "The mean of the labels is a share only for two classes called 0 and 1. Count each label.",
)
def mean_as_a_share(y: Any, y_counts: Any = None) -> Any:
    share = sum(y) / len(y)
    return 1 - share**2 - (1 - share) ** 2


@bank.mistake(
    "impurity",
    (A([0, 2]),),
    "This sees two classes: the label 1, and all the rest. Every label is a class of its own.",
)
def ones_against_the_rest(y: Any, y_counts: Any = None) -> Any:
    share = Counter(y)[1] / len(y)
    return 2 * share * (1 - share)


@bank.mistake(
    "impurity",
    (A([1, 2]),),
    "This sees two classes: the label 0, and all the rest. Every label is a class of its own.",
)
def zeros_against_the_rest(y: Any, y_counts: Any = None) -> Any:
    share = Counter(y)[0] / len(y)
    return 2 * share * (1 - share)


@bank.mistake(
    "impurity",
    (A([0, 1, 2, 2]),),
    "Only the first two classes are in the sum. It needs a term for every class.",
)
def first_two_classes(y: Any, y_counts: Any = None) -> Any:
    counts = np.unique(y, return_counts=True)[1]
    return 1 - sum((counts[:2] / len(y)) ** 2)


@bank.mistake(
    "impurity",
    (A([0, 2]),),
    "The labels are taken to be 0, 1, 2 and so on, with no gaps. Use those that occur.",
)
def labels_without_gaps(y: Any, y_counts: Any = None) -> Any:
    counts = Counter(y)
    return 1 - sum((counts[label] / len(y)) ** 2 for label in range(len(counts)))


bank.slip(
    "impurity",
    "needs_the_counts",
    {"Counter(y) if y_counts is None else y_counts": "y_counts"},
    (A([0, 1]),),
    "`y_counts` may be None. Then your function has to count the labels itself.",
)
bank.slip(
    "impurity",
    "not_taken_from_one",
    {"1 - np.sum": "np.sum"},
    (A([0]),),
    "This is the chance that two draws agree. Impurity is the chance that they differ.",
)


@bank.mistake(
    "impurity",
    (A([0, 1]),),
    "This is half of the impurity. A wrong guess can go either way, so every class adds a term.",
)
def half(y: Any, y_counts: Any = None) -> Any:
    return (1 - sum((n / len(y)) ** 2 for n in Counter(y).values())) / 2


@bank.mistake(
    "impurity",
    (A([0, 1]),),
    "This is the term of just one class. Add up the terms of all the classes.",
)
def one_term(y: Any, y_counts: Any = None) -> Any:
    share = Counter(y)[y[0]] / len(y)
    return share * (1 - share)


@bank.mistake(
    "impurity",
    (A([0, 0, 1]),),
    "The result is rounded. Return it in full, and round only when you print.",
)
def rounded(y: Any, y_counts: Any = None) -> Any:
    return round(1 - sum((n / len(y)) ** 2 for n in Counter(y).values()), 2)


@bank.mistake(
    "impurity",
    (A([0]),),
    "The formula is applied to the mean of the labels. It takes the share of each class.",
)
def formula_on_the_mean(y: Any, y_counts: Any = None) -> Any:
    return 1 - np.mean(y) ** 2


@bank.mistake(
    "impurity",
    (A([0, 1]),),
    "This is the entropy, a different measure. Gini impurity has no logarithm.",
)
def entropy(y: Any, y_counts: Any = None) -> Any:
    return -sum(n / len(y) * np.log2(n / len(y)) for n in Counter(y).values())


@bank.mistake(
    "impurity",
    (A([0, 1]),),
    "The loop ends after the first class. Return only when every class has been added.",
)
def returns_inside_the_loop(y: Any, y_counts: Any = None) -> Any:
    for count in Counter(y).values():
        return 1 - (count / len(y)) ** 2


bank.slip(
    "impurity",
    "counts_for_shares",
    {" / len(y)": ""},
    (A([0, 1]),),
    "The counts went into the formula as they are. It takes shares, which add up to 1.",
)
bank.slip(
    "impurity",
    "divides_by_the_classes",
    {"/ len(y)": "/ len(counts)"},
    (A([0, 0]),),
    "The counts are divided by the number of classes. A share is out of the number of rows.",
)
bank.slip(
    "impurity",
    "keys_for_counts",
    {"counts.values()": "counts"},
    (A([0, 1]),),
    "Looping over a Counter gives its labels. The formula needs how often each occurs.",
)
bank.slip(
    "impurity",
    "squares_the_sum",
    {"np.sum(shares**2)": "np.sum(shares) ** 2"},
    (A([0, 1]),),
    "The result is always 0, as shares add up to 1. Square each share before you add them.",
)
bank.slip(
    "impurity",
    "one_inside_the_sum",
    {"1 - np.sum(shares**2)": "np.sum(1 - shares**2)"},
    (A([0, 1]),),
    "The 1 is added once for every class. It belongs outside the sum.",
)
bank.slip(
    "impurity",
    "sign_flipped",
    {"1 - np.sum(shares**2)": "np.sum(shares**2) - 1"},
    (A([0, 1]),),
    "The sign is the wrong way round. Impurity is a chance, so it is never negative.",
)
bank.slip(
    "impurity",
    "largest_class_only",
    {"np.sum(shares**2)": "np.max(shares)"},
    (A([0, 0, 1]),),
    "This is the error of always guessing the largest class. Gini guesses from the whole mix.",
)
bank.slip(
    "impurity",
    "counts_the_counts",
    {"else y_counts": "else Counter(y_counts.keys())"},
    (A([0, 0, 1]), Counter({0: 2, 1: 1})),
    "With `y_counts`, each label is counted once. That Counter already holds the counts.",
)


bank.slip(
    "impurity",
    "a_term_for_each_row",
    {"counts.values()": "[counts[label] for label in y]"},
    (A([0, 0]),),
    "The sum has one term for each distinct label, not one for each row.",
)
bank.slip(
    "impurity",
    "last_class_only",
    {"np.sum(shares**2)": "shares[-1] ** 2"},
    (A([0, 0, 1]),),
    "Only the last class counts. Add each class's term to the total, instead of replacing it.",
)
bank.slip(
    "impurity",
    "doubled_for_squared",
    {"shares**2": "shares * 2"},
    (A([0]),),
    "The shares are doubled, not squared. A power is written with two stars.",
)
bank.slip(
    "impurity",
    "not_added_up",
    {"float(1 - np.sum(shares**2))": "1 - shares**2"},
    (A([0, 1]),),
    "This is an array, with a number for each class. The formula has a sum, and gives one number.",
)
bank.slip(
    "impurity",
    "three_decimals",
    {"float(1 - np.sum(shares**2))": "round(1 - np.sum(shares**2), 3)"},
    (A([0, 0, 1]),),
    "Three decimals are enough by hand, but not for a function. Return the result unrounded.",
)
bank.slip(
    "impurity",
    "set_of_counts",
    {"counts.values()": "set(counts.values())"},
    (A([0, 1]),),
    "Classes of equal size count only once, as a set drops repeats. Each class needs its own term.",
)
bank.slip(
    "impurity",
    "without_replacement",
    {"shares**2": "shares * (shares * len(y) - 1) / max(len(y) - 1, 1)"},
    (A([0, 1]),),
    "The first item is kept out of the second draw. Both draws are from the whole mix.",
)


# weighted_impurity


@bank.right("weighted_impurity")
def with_average(split: Any) -> Any:
    sides = [split.y_left, split.y_right]
    return np.average([impurity(side) for side in sides], weights=[len(side) for side in sides])


@bank.right("weighted_impurity")
def unpacked_with_prints(split: Any) -> Any:
    _, _, X_left, y_left, counts_left, X_right, y_right, counts_right = split
    share = X_left.shape[0] / (X_left.shape[0] + X_right.shape[0])
    print("share on the left:", share)
    left, right = impurity(y_left, y_counts=counts_left), impurity(y_right, y_counts=counts_right)
    return round(share * left + (1 - share) * right, 5)


@bank.right("weighted_impurity")
def from_the_counts_alone(split: Any) -> Any:
    sides = [
        split.counts_left or Counter(split.y_left),
        split.counts_right or Counter(split.y_right),
    ]
    agreeing = sum(n * n / side.total() for side in sides for n in side.values())
    return 1 - agreeing / sum(side.total() for side in sides)


@bank.right("weighted_impurity")
def row_by_row(split: Any) -> Any:
    sides = [split.y_left, split.y_right]
    return np.mean([np.mean(side != label) for side in sides for label in side])


@bank.mistake(
    "weighted_impurity",
    (split_of([0], [0, 1]),),
    "The two sides are added as they are. Weight each by its share of the rows.",
)
def unweighted_sum(split: Any) -> Any:
    return impurity(split.y_left) + impurity(split.y_right)


@bank.mistake(
    "weighted_impurity",
    (split_of([0], [0, 1]),),
    "This is the plain average of the two sides. The side with more rows must count for more.",
)
def plain_average(split: Any) -> Any:
    return (impurity(split.y_left) + impurity(split.y_right)) / 2


SIZES = "len(split.y_left), len(split.y_right)"
TOTAL = "(n_left + n_right)"

bank.slip(
    "weighted_impurity",
    "not_divided",
    {f" / {TOTAL}": ""},
    (split_of([0], [0, 1]),),
    "Each side is weighted by its number of rows. The weights must be shares, which add up to 1.",
)
bank.slip(
    "weighted_impurity",
    "needs_the_counts",
    {SIZES: "sum(split.counts_left.values()), sum(split.counts_right.values())"},
    (split_of([0], [0, 1], keep_counts=False),),
    "A split's counts may be None. Take the sizes from fields that are always there.",
)
bank.slip(
    "weighted_impurity",
    "classes_for_rows",
    {SIZES: "len(split.counts_left), len(split.counts_right)"},
    (split_of([0, 0], [0, 1]),),
    "The length of a Counter is its number of classes. Weight each side by its number of rows.",
)
bank.slip(
    "weighted_impurity",
    "weights_swapped",
    {"n_left, n_right =": "n_right, n_left ="},
    (split_of([0], [0, 1]),),
    "The weights are swapped. Each side's impurity goes with that side's own share.",
)
bank.slip(
    "weighted_impurity",
    "divides_one_side",
    {"(left + right)": "left + right"},
    (split_of([0, 1], [0]),),
    "Only the right side is divided by the total. Check your brackets.",
)
bank.slip(
    "weighted_impurity",
    "total_without_brackets",
    {TOTAL: "n_left + n_right"},
    (split_of([0], [0, 1]),),
    "The division is by one side's size, not by the total. Check your brackets.",
)
bank.slip(
    "weighted_impurity",
    "left_side_twice",
    {"split.y_right, split.counts_right": "split.y_left, split.counts_left"},
    (split_of([0, 1, 1], [0, 1]),),
    "The impurity of the left side is used for both sides. Look for a line that was copied.",
)
bank.slip(
    "weighted_impurity",
    "rounded",
    {f"(left + right) / {TOTAL}": f"round((left + right) / {TOTAL}, 2)"},
    (split_of([0], [0, 1]),),
    "The result is rounded. Return it in full, and round only when you print.",
)
bank.slip(
    "weighted_impurity",
    "left_term_only",
    {"(left + right)": "left"},
    (split_of([0], [0, 1]),),
    "Only the left side's term is returned. A sum that goes on to a second line needs brackets.",
)
bank.slip(
    "weighted_impurity",
    "labels_added_for_the_total",
    {TOTAL: "len(split.y_left + split.y_right)"},
    (split_of([0, 0], [0, 1]),),
    "`+` adds two arrays item by item, and does not join them. Add their lengths instead.",
)
bank.slip(
    "weighted_impurity",
    "left_counts_twice",
    {"split.counts_right": "split.counts_left"},
    (split_of([0], [0, 1]),),
    "The right side's labels are passed with the left side's counts. Look for a line that was copied.",
)


@bank.mistake(
    "weighted_impurity",
    (split_of([0], [1]),),
    "This is how much the split lowers the impurity. The score is the impurity that remains.",
)
def gain(split: Any) -> Any:
    sides = [split.y_left, split.y_right]
    whole = np.concatenate(sides)
    return impurity(whole) - sum(len(side) * impurity(side) for side in sides) / len(whole)


@bank.mistake(
    "weighted_impurity",
    (split_of([0], [0, 1, 2]),),
    "Each side is scored by a formula for two classes. Call your `impurity` for it.",
)
def own_formula_for_two_classes(split: Any) -> Any:
    sides = [split.y_left, split.y_right]
    shares = [np.mean(side == side[0]) for side in sides]
    return np.average([2 * p * (1 - p) for p in shares], weights=[len(side) for side in sides])
