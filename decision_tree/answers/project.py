"""Other right answers to `project`, and known mistakes."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..hidden import project as hints
from ..kit import Spy, average_cost
from ..solutions.project import fill_gaps, fractional_rows
from .bank import Bank

bank = Bank()
Array = np.ndarray
NAN = float("nan")

GAP = "np.isnan(credit.X[:, 3])"
bank.number("bad_without_income", "rounded", f"round(sum(credit.y[{GAP}]) / sum({GAP}), 3)")
bank.number("bad_without_income", "of all", f"np.mean(credit.y * {GAP})", hints.ALL_ROWS)
bank.number("bad_without_income", "turned", f"{GAP}[credit.y == 1].mean()", hints.TURNED)

RULE = "(credit.X[:, [8, 11]] == 1)"
bank.number("rule_recall", "by a mean", f"{RULE}.any(axis=1)[credit.y == 1].mean()")
bank.number("rule_recall", "precision", f"credit.y[{RULE}.any(axis=1)].mean()", hints.PRECISION)
bank.number("rule_recall", "both", f"{RULE}.all(axis=1)[credit.y == 1].mean()", hints.BOTH)

LOWEST = "min(average_cost(credit.y, credit.X[:, 0] {} n, {}) for n in range(-1, 60))"
bank.number("one_column_cost", "by years", LOWEST.format("<", "3, 1"))
bank.number("one_column_cost", "sign", LOWEST.format(">", "3, 1"), hints.SIGN)
bank.number("one_column_cost", "swapped", LOWEST.format("<", "1, 3"), hints.SWAPPED)
CHEAPEST = "best_threshold(credit.y, -credit.X[:, 0], 3, 1)"
AT_LEAST = f"average_cost(credit.y, -credit.X[:, 0] >= {CHEAPEST}, 3, 1)"
bank.number("one_column_cost", "at least", AT_LEAST, hints.AT_LEAST)

bank.number("threshold_by_hand", "a fraction", "2 / 11")
bank.number("threshold_by_hand", "the other end", "9 / 11", "A dear miss makes the threshold low.")
bank.number(
    "threshold_by_hand",
    "the ratio",
    "2 / 9",
    "A refusal costs something only if the loan is good, so its cost has the factor 1 - p.",
)


@bank.right("precision_recall")
def by_counting(y: Array, refused: Array) -> Any:
    pairs = list(zip(y, refused))
    both, alarms, misses = (pairs.count(pair) for pair in [(1, True), (0, True), (1, False)])
    return (both / (both + alarms), both / (both + misses)) if both else (0, 0)


@bank.right("precision_recall")
def by_means(y: Array, refused: Array) -> Any:
    return [part.mean() if len(part) else 0.0 for part in (y[refused], refused[y == 1])]


@bank.right("precision_recall")
def by_sets(y: Array, refused: Array) -> Any:
    bad, turned_down = set(np.flatnonzero(y)), set(np.flatnonzero(refused))
    return tuple(len(bad & turned_down) / (len(rows) or 1) for rows in (turned_down, bad))


@bank.right("precision_recall")
def by_a_product(y: Array, refused: Array) -> Any:
    return (y @ refused) / np.maximum([refused.sum(), y.sum()], 1)


FOUR = np.array([1, 1, 1, 0]), np.array([True, False, False, True])
bank.slip(
    "precision_recall",
    "swapped",
    {"np.sum(refused)": "sum(y)", "np.sum(y))": "sum(refused))"},
    FOUR,
    "The two are swapped. Precision comes first, and divides by the number refused.",
)
bank.slip(
    "precision_recall",
    "every right decision",
    {"y[refused]": "y == refused"},
    (np.array([1, 0]), np.array([True, False])),
    "Good loans that are approved count in neither. Count only the bad ones that are refused.",
)
bank.slip(
    "precision_recall",
    "nobody refused",
    {"max(int(np.sum(refused)), 1)": "int(np.sum(refused))"},
    (np.array([1]), np.array([False])),
    "If nobody is refused, the precision is 0.",
)


@bank.right("best_threshold")
def by_midpoints(y: Array, risks: Array, miss_cost: float, alarm_cost: float) -> Any:
    values = np.unique(risks)
    options = [values[-1] + 1, *(values[1:] + values[:-1]) / 2, values[0] - 1]
    return min(options, key=lambda t: average_cost(y, risks > t, miss_cost, alarm_cost))


@bank.right("best_threshold")
def by_a_sweep(y: Array, risks: Array, miss_cost: float, alarm_cost: float) -> Any:
    change, best = 0.0, (0.0, min(risks) - 1)
    for value in sorted(set(risks)):
        change += sum(miss_cost if label else -alarm_cost for label in y[risks == value])
        best = min(best, (change, value))
    return best[1]


@bank.right("best_threshold")
def all_at_once(y: Array, risks: Array, miss_cost: float, alarm_cost: float) -> Any:
    options = np.append(risks, risks.min() - 0.5)
    return options[np.argmin((risks > options[:, None]) @ np.where(y, -miss_cost, alarm_cost))]


@bank.right("best_threshold")
def just_below(y: Array, risks: Array, miss_cost: float, alarm_cost: float) -> Any:
    options = [*np.nextafter(risks, -np.inf), float("inf")]
    return min(options, key=lambda t: average_cost(y, risks > t, miss_cost, alarm_cost))


THREE = np.array([0, 1, 0, 0]), np.array([0.1, 0.2, 0.5, 0.9]), 3, 1
bank.slip(
    "best_threshold",
    "equal costs",
    {"each, miss_cost, alarm_cost": "each, 1, 1"},
    THREE,
    "This threshold makes the fewest errors. Weigh each kind of error by its own cost.",
)
bank.slip(
    "best_threshold",
    "never refuses all",
    {"-np.inf, ": ""},
    (np.array([1]), np.array([0.5]), 3, 1),
    "It can be best to refuse everyone. Also try a threshold below every risk.",
)
bank.slip(
    "best_threshold",
    "at least",
    {"risks > each": "risks >= each"},
    (np.array([0, 1]), np.array([0.2, 0.9]), 3, 1),
    "A risk that equals the threshold is approved. Refuse with `>`, and not with `>=`.",
)
bank.slip(
    "best_threshold",
    "a fixed step",
    {"*np.unique(risks)": "*np.unique(risks) + 1e-6"},
    (np.array([0, 1]), np.array([0.0, 1e-12]), 3, 1),
    "Add nothing to the risks. Each risk is itself a threshold worth trying.",
)


@bank.right("fill_gaps")
def cell_by_cell(X: Array, X_new: Array) -> Any:
    def middle(dim: int) -> float:
        values = sorted(value for value in X[:, dim] if value == value) or [0]
        return (values[len(values) // 2] + values[(len(values) - 1) // 2]) / 2

    middles = [middle(dim) for dim in range(X.shape[1])]
    return np.array([[v if v == v else m for v, m in zip(row, middles)] for row in X_new])


@bank.right("fill_gaps")
def by_nanmedian(X: Array, X_new: Array) -> Any:
    return np.where(X_new == X_new, X_new, np.nan_to_num(np.nanmedian(X, axis=0)))


@bank.right("fill_gaps")
def column_by_column(X: Array, X_new: Array) -> Any:
    filled = X_new.copy()
    for old, new in zip(X.T, filled.T):
        new[np.isnan(new)] = 0 if np.isnan(old).all() else np.nanmedian(old)
    return filled


@bank.right("fill_gaps")
def by_masking(X: Array, X_new: Array) -> Any:
    middles = np.ma.median(np.ma.masked_invalid(X), axis=0).filled(0)
    return np.nan_to_num(X_new) + np.isnan(X_new) * middles


GAPS = np.array([[1.0], [2.0], [9.0]]), np.array([[NAN], [50.0]])
LEAK = "The held-out rows help to choose what fills their own gaps. Take the medians from X alone."
bank.slip("fill_gaps", "from the new rows", {"in X.T": "in X_new.T"}, GAPS, LEAK)
bank.slip("fill_gaps", "from both", {"in X.T": "in np.vstack([X, X_new]).T"}, GAPS, LEAK)
bank.slip("fill_gaps", "mean", {"np.median": "np.mean"}, GAPS, "This is the mean, not the median.")


@bank.right("fractional_rows")
def row_by_row(values: Array, weights: Array, pos: float) -> Any:
    low = sum(w for v, w in zip(values, weights) if v <= pos)
    high = sum(w for v, w in zip(values, weights) if v > pos)
    shares = [1 if v <= pos else 0 if v > pos else low / (low + high) for v in values]
    return weights * shares, weights * [1 - share for share in shares]


@bank.right("fractional_rows")
def side_by_side(values: Array, weights: Array, pos: float) -> Any:
    sides = [weights * (values <= pos), weights * (values > pos)]
    return [side + weights * np.isnan(values) * side.sum() / np.sum(sides) for side in sides]


@bank.right("fractional_rows")
def by_an_average(values: Array, weights: Array, pos: float) -> Any:
    known, high = values == values, (values > pos) * 1.0
    high[~known] = np.average(high[known], weights=weights[known])
    return np.array([1 - high, high]) * weights


@bank.right("fractional_rows")
def from_copies(values: Array, weights: Array, pos: float) -> Any:
    low, high = weights.copy(), weights.copy()
    low[values > pos] = high[values <= pos] = 0
    totals = np.array([weights[values <= pos].sum(), weights[values > pos].sum()])
    for side, part in zip([low, high], totals / totals.sum()):
        side[np.isnan(values)] *= part
    return low, high


WEIGHTED = np.array([1.0, 5.0, NAN]), np.array([1.0, 0.25, 0.5]), 2.0
bank.slip(
    "fractional_rows",
    "counts rows",
    {"weights[goes_left]": "goes_left", "weights[~is_gap]": "(~is_gap)"},
    WEIGHTED,
    "This counts the rows on each side. Add up their weights.",
)
bank.slip(
    "fractional_rows",
    "gaps in the total",
    {"weights[~is_gap]": "weights"},
    WEIGHTED,
    "The rows with a gap are in your total. Find the shares from the known rows alone.",
)


@bank.right("stratified_folds")
def by_dealing(y: Array, k: int, rng: Any) -> Any:
    order = sorted(rng.permutation(len(y)), key=lambda row: y[row])
    return np.argsort(order) % k


@bank.right("stratified_folds")
def by_cutting(y: Array, k: int, rng: Any) -> Any:
    found = np.empty(len(y))
    for label in (0, 1):
        for fold, part in enumerate(np.array_split(rng.permutation(np.where(y == label)[0]), k)):
            found[part] = fold
    return found


@bank.right("stratified_folds")
def from_two_packs(y: Array, k: int, rng: Any) -> Any:
    packs = [list(rng.permutation(sum(y == label)) % k) for label in (0, 1)]
    return [packs[label].pop() for label in y]


@bank.right("stratified_folds")
def by_random_keys(y: Array, k: int, rng: Any) -> Any:
    return (y + rng.random(len(y))).argsort().argsort() % k


SIX = np.array([0, 1, 0, 1, 0, 1, 0, 1]), 2, np.random.default_rng(1)
bank.slip(
    "stratified_folds",
    "not shuffled",
    {"rng.permutation(": "("},
    SIX,
    "The rows are dealt in their own order. Shuffle each class with `rng` first.",
)
bank.slip(
    "stratified_folds",
    "drawn one by one",
    {"np.arange(len(rows)) % k": "rng.integers(k, size=len(rows))"},
    SIX,
    "A fold drawn for each row on its own gives uneven folds. Deal the rows out in turn.",
)


@bank.right("cross_validate")
def by_row_numbers(model: Callable, X: Array, y: Array, folds: Array) -> Any:
    found: dict[int, float] = {}
    for fold in range(max(folds) + 1):
        test, train = np.where(folds == fold)[0], np.where(folds != fold)[0]
        found.update(zip(test, model(X[train], y[train], X[test])))
    return [found[row] for row in range(len(y))]


@bank.right("cross_validate")
def joined_and_sorted(model: Callable, X: Array, y: Array, folds: Array) -> Any:
    parts = [model(X[folds != f], y[folds != f], X[folds == f]) for f in sorted(set(folds))]
    return np.concatenate(parts)[np.argsort(folds, kind="stable").argsort()]


@bank.right("cross_validate")
def asks_about_all(model: Callable, X: Array, y: Array, folds: Array) -> Any:
    return sum(model(X[folds != f], y[folds != f], X) * (folds == f) for f in set(folds))


@bank.right("cross_validate")
def by_deleting(model: Callable, X: Array, y: Array, folds: Array) -> Any:
    found = np.full(len(y), np.nan)
    for rows in (np.flatnonzero(folds == fold) for fold in set(folds)):
        found[rows] = model(np.delete(X, rows, axis=0), np.delete(y, rows), X[rows])
    return found


SPIED = Spy(), np.array([[1, 0], [2, NAN], [3, 0]]), np.array([0, 1, 1]), np.array([1, 0, 1])
bank.slip(
    "cross_validate",
    "learns from all",
    {"X[~held_out], y[~held_out]": "X, y"},
    SPIED,
    "The model is fitted on the held-out fold too. Give it only the other folds to learn from.",
)
bank.slip(
    "cross_validate",
    "fills first",
    {"    risks = np": "    X = np.where(X == X, X, np.nanmedian(X, axis=0))\n    risks = np"},
    SPIED,
    "Gaps that are filled here carry news of the held-out fold. Leave them to the model.",
)
bank.slip(
    "cross_validate",
    "integers",
    {"np.zeros(len(y))": "np.zeros_like(y)"},
    SPIED,
    "The risks are cut to whole numbers. Collect them in an array of floats.",
)


# Five sound methods, which tools/pass_marks.py tries on many samples.


@bank.right("my_model")
def tree_with_fractional_rows(X: Array, y: Array, X_new: Array, setting: float = 4) -> Any:
    cuts = np.nanquantile(X, np.linspace(0.1, 0.9, 9), axis=0)
    low, high = X[:, None] <= cuts, X[:, None] > cuts

    def grow(weights: Array, new_weights: Array, depth: int) -> Any:
        risk = weights @ y / weights.sum()
        sizes = np.array([np.tensordot(weights, side, 1) for side in (low, high)])
        sums = np.array([np.tensordot(weights * (y - risk), side, 1) for side in (low, high)])
        gains = (sums**2 / (sizes + 1e-9)).sum(axis=0) * (sizes.min(axis=0) >= 5)
        if depth == setting or gains.max() <= 0:
            return new_weights * risk
        cut, dim = np.unravel_index(gains.argmax(), gains.shape)
        share, pos = sizes[0, cut, dim] / sizes[:, cut, dim].sum(), float(cuts[cut, dim])
        left, right = fractional_rows(X[:, dim], weights, pos)
        part = new_weights * np.where(np.isnan(X_new[:, dim]), share, X_new[:, dim] <= pos)
        return grow(np.array(left), part, depth + 1) + grow(
            np.array(right), new_weights - part, depth + 1
        )

    return grow(np.ones(len(y)), np.ones(len(X_new)), 0)


@bank.right("my_model")
def random_forest(X: Array, y: Array, X_new: Array, setting: float = 15) -> Any:
    rng, old, new = np.random.default_rng(0), np.nan_to_num(X), np.nan_to_num(X_new)
    cuts, total = np.quantile(old, [0.1, 0.3, 0.5, 0.7, 0.9], axis=0), np.zeros(len(new))

    def grow(rows: Array, new_rows: Array) -> None:
        dims = rng.permutation(old.shape[1])[:8]
        low = old[rows][:, None, dims] <= cuts[:, dims]
        sizes = low.sum(axis=0)
        gains = np.tensordot(y[rows] - y[rows].mean(), low, 1) ** 2
        gains /= sizes * (len(rows) - sizes) + 1
        if len(rows) < 60 or gains.max() < 1e-12:
            total[new_rows] += y[rows].mean()
            return
        cut, place = np.unravel_index(gains.argmax(), gains.shape)
        yes = new[new_rows, dims[place]] <= cuts[cut, dims[place]]
        grow(rows[low[:, cut, place]], new_rows[yes])
        grow(rows[~low[:, cut, place]], new_rows[~yes])

    for _ in range(int(setting)):
        grow(rng.integers(len(y), size=len(y)), np.arange(len(new)))
    return total / setting


@bank.right("my_model")
def logistic_regression(X: Array, y: Array, X_new: Array, setting: float = 200) -> Any:
    old, new = (np.log1p(fill_gaps(X, rows)) for rows in (X, X_new))
    old, new = ((rows - old.mean(axis=0)) / (old.std(axis=0) + 0.01) for rows in (old, new))
    slopes, offset = np.zeros(X.shape[1]), 0.0
    for _ in range(int(setting)):
        errors = y - 1 / (1 + np.exp(-old @ slopes - offset))
        slopes, offset = slopes + errors @ old / len(y), offset + errors.mean()
    return 1 / (1 + np.exp(-new @ slopes - offset))


@bank.right("my_model")
def nearest_neighbours(X: Array, y: Array, X_new: Array, setting: float = 25) -> Any:
    scale = np.nanstd(X, axis=0) + 0.1
    old, new = fill_gaps(X, X) / scale, fill_gaps(X, X_new) / scale
    distances = np.sum(old**2, axis=1) - 2 * new @ old.T
    count = min(int(setting), len(y))
    return y[np.argpartition(distances, count - 1)[:, :count]].mean(axis=1)


FEW = np.array([[1.0], [1.0], [1.0], [4.0]]), np.array([0, 0, 1, 1]), np.array([[1.0], [4.0]])


@bank.mistake("my_model", FEW, "Everyone gets the same risk, so nobody is ranked above another.")
def constant(X: Array, y: Array, X_new: Array) -> Any:
    return np.full(len(X_new), y.mean())


@bank.mistake(
    "my_model",
    FEW,
    "These risks are all 0 or 1. Stop the model from learning single rows, and return shares.",
)
def copies_the_nearest_row(X: Array, y: Array, X_new: Array) -> Any:
    old, new = np.nan_to_num(X), np.nan_to_num(X_new)
    return y[np.argmin(np.sum(old**2, axis=1) - 2 * new @ old.T, axis=1)]


bank.slip(
    "my_model",
    "chance of good",
    {"return y.mean() + new": "return 1 - y.mean() - new"},
    FEW,
    "This is the chance of a good loan. A risk is the chance of the label 1.",
)
