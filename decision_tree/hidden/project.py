"""The project's specifications, each student's own numbers, and the loans that are not released."""

import csv
import functools
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from ..kit import CREDIT_COLUMNS, Spy, average_cost, load_credit
from ..kit.compare import same, show
from ..kit.credit import as_credit_table
from ..kit.datasets import Table
from ..kit.failures import CheckFailed
from ..solutions import project as solutions
from ..specification import Case, Draw, Growing, Specification
from .inputs import code

UNRELEASED = Path(__file__).with_name("credit_unreleased.csv")
NUDGED = ("expenses", "income", "amount", "price")
NAN = float("nan")


@functools.cache
def unreleased() -> Table:
    """Sums of money are moved by up to 2%, so that no row can be found in the public table."""
    with UNRELEASED.open(encoding="utf-8", newline="") as file:
        table = as_credit_table([*csv.DictReader(file)])
    for dim in map(CREDIT_COLUMNS.index, NUDGED):
        steps = np.arange(len(table.y)) * (dim + 1) % 11 - 5.5
        table.X[:, dim] *= 1 + steps / 275
    return table


# Each student's own numbers. Each function gives the right one, and wrong ones by their hints.

Numbers = tuple[float, dict[str, float]]
OTHER_SAMPLE = "It is not your sample's number. If you typed it for an earlier id, tell the staff."
ALL_ROWS = "This is a share of all the rows. Divide by the number of rows that have no income."
TURNED = "This is the share of the bad loans that have no income. The question is the other way."
PRECISION = "This is the precision. Recall divides by the number of bad loans."
BOTH = "This refuses only those who have both. One of the two is enough."
SIGN = "Long service is safe, so the risk must be minus the seniority."
SWAPPED = "The two costs are swapped. A miss, which is a bad loan that is approved, costs 3."
AT_LEAST = "This also refuses a risk that equals the threshold. Refuse with `>`, and not with `>=`."


def _bad_without_income(column: Callable[[str], np.ndarray], y: np.ndarray) -> Numbers:
    is_gap = np.isnan(column("income"))
    return y[is_gap].mean(), {ALL_ROWS: np.mean(y * is_gap), TURNED: is_gap[y == 1].mean()}


def _rule_recall(column: Callable[[str], np.ndarray], y: np.ndarray) -> Numbers:
    records, part_time = column("records=yes") == 1, column("job=partime") == 1
    precision, recall = solutions.precision_recall(y, records | part_time)
    return recall, {PRECISION: precision, BOTH: (records & part_time)[y == 1].mean()}


def _one_column_cost(column: Callable[[str], np.ndarray], y: np.ndarray) -> Numbers:
    def lowest(risks: np.ndarray, *costs: float) -> float:
        return average_cost(y, risks > solutions.best_threshold(y, risks, *costs), *costs)

    years = column("seniority")
    at_least = average_cost(y, -years >= solutions.best_threshold(y, -years, 3, 1), 3, 1)
    wrong = {SIGN: lowest(years, 3, 1), SWAPPED: lowest(-years, 1, 3), AT_LEAST: at_least}
    return lowest(-years, 3, 1), wrong


OWN_NUMBERS = {
    "bad_without_income": _bad_without_income,
    "rule_recall": _rule_recall,
    "one_column_cost": _one_column_cost,
}


def check_own_number(name: str, answer: Any, student_id: object) -> None:
    X, y, columns = load_credit(student_id)
    right, wrong = OWN_NUMBERS[name](lambda column: X[:, columns.index(column)], y)
    if not same(answer, right, 1.1e-3):
        known = (hint for hint, number in wrong.items() if same(answer, number, 1.1e-3))
        said = next(known, OTHER_SAMPLE)
        raise CheckFailed(f"{name} is {show(answer)}; this id's sample gives {right:.4f}.", said)


# The functions


def _labels(draw: Draw, rows: int = 0) -> np.ndarray:
    return draw.array(draw.choice([0, 1], [0, 1], [0, 0, 1]), rows or draw.size)


def _costs_least(threshold: Any, y: np.ndarray, risks: np.ndarray, *costs: float) -> str | None:
    if not isinstance(threshold, int | float) or threshold != threshold:
        return "expected one number, the threshold"
    cost = average_cost(y, risks > threshold, *costs)
    lowest = average_cost(y, risks > solutions.best_threshold(y, risks, *costs), *costs)
    if cost > lowest + 1e-9:
        return f"another threshold costs less\nYours costs {cost:.4g} a row, and it {lowest:.4g}."
    return None


def _threshold_inputs(draw: Draw) -> tuple:
    values = draw.choice([0.1, 0.2, 0.5, 0.9], [-7.0, -2.0, 0.0, 30.0], [0.3, 0.3001, 0.3002, 1.0])
    costs = draw.choice((3, 1), (1, 1), (1, 4), (2.5, 1), (10, 3), (0.5, 0.2))
    return _labels(draw), draw.array(values, draw.size), *costs


def _gap_inputs(draw: Draw) -> tuple:
    width = draw.count(3)
    old = draw.array([NAN, NAN, -2.0, 0.0, 1.0, 4.5, 50.0], draw.size, width)
    return old, draw.array([NAN, NAN, -1.0, 0.0, 7.0], draw.count(4), width)


def _fraction_inputs(draw: Draw) -> tuple:
    values = draw.array([NAN, NAN, -3.0, 0.0, 1.0, 2.0, 6.0], draw.size)
    values[draw.random.randrange(draw.size)] = draw.choice(0.0, 2.0)
    weights = draw.array(draw.choice([1.0], [0.25, 0.5, 1.0], [0.1, 3.0]), draw.size)
    return values, weights, draw.choice(-1.0, 0.0, 0.5, 1.5, 2.0)


def is_stratified(folds: Any, y: np.ndarray, k: int, _: Any) -> str | None:
    given = np.asarray(folds)
    if given.shape != y.shape or not np.isin(given, range(k)).all():
        return "expected a fold from 0 to k - 1 for each row"
    for label in (0, 1):
        counts = np.bincount(given[y == label].astype(int), minlength=k)
        if np.ptp(counts) > 1:
            return f"a class is spread unevenly\nThe folds have {show(counts)} of label {label}."
    return None


def _shuffled(seed: int) -> list[Case]:
    def fault(runs: Any, *_: Any) -> str | None:
        first, again, other = map(np.asarray, runs)
        if not np.array_equal(first, again):
            return "the same seed must give the same folds"
        for rows in (slice(0, None, 2), slice(1, None, 2)):  # Each class.
            # Renaming the folds shuffles nothing, and would give just three pairs.
            if len({*zip(first[rows], other[rows])}) <= 3:
                return "another seed must put other rows together, in each class"
        return None

    folds = "stratified_folds(np.arange(60) % 2, 3, np.random.default_rng(seed))"
    return [Case(f"[{folds} for seed in ({seed}, {seed}, {seed + 1})]", fault)]


def _leaves_its_arguments(seed: int) -> list[Case]:
    table = f"np.array([[{seed}.0], [np.nan]])"
    return [
        Case(
            f"(lambda X, X_new: [fill_gaps(X, X_new), X, X_new][1:])({table}, {table})",
            lambda tables: None if np.isnan(tables).sum() == 2 else "it must not change X or X_new",
        )
    ]


def _fold_inputs(draw: Draw) -> tuple:
    rows, k = draw.size + 1, draw.count(5) + 1
    folds = draw.random.sample([*range(k), *draw.array(range(k), rows - k).tolist()], rows)
    names = draw.random.sample(range(1, rows + 1), rows)
    X = np.column_stack([names, draw.array([NAN, 0.0, 5.0], rows)])
    return Spy(), X, _labels(draw, rows), np.array(folds)


def is_out_of_fold(risks: Any, *arguments: Any) -> str | None:
    if np.any(np.asarray(risks) == -1):
        return "the model has learnt from the held-out fold, and then been asked about it"
    if not same(risks, solutions.cross_validate(*arguments)):
        return "each row's risk must come from the unchanged rows of all the other folds"
    return None


PRECISION_RECALL = Specification(
    "precision_recall",
    lambda draw: (_labels(draw), _labels(draw) == 1),
    solutions.precision_recall,
    growing=[Growing("{} rows", code("np.arange({n}) % 2, np.arange({n}) % 3 > 0"), 1000)],
)
BEST_THRESHOLD = Specification(
    "best_threshold",
    _threshold_inputs,
    solutions.best_threshold,
    _costs_least,
    growing=[Growing("{} rows", code("np.arange({n}) // ({n} - 1), np.arange({n}), 3, 1"), 250)],
)
FILL_GAPS = Specification(
    "fill_gaps", _gap_inputs, solutions.fill_gaps, corners=_leaves_its_arguments
)
FRACTIONAL_ROWS = Specification("fractional_rows", _fraction_inputs, solutions.fractional_rows)
STRATIFIED_FOLDS = Specification(
    "stratified_folds",
    lambda draw: (_labels(draw, draw.size + 1), draw.count(5) + 1, draw.rng()),
    solutions.stratified_folds,
    is_stratified,
    growing=[Growing("{} folds", code("np.arange(90) % 2, {n}, np.random.default_rng(0)"), 20)],
    corners=_shuffled,
)
CROSS_VALIDATE = Specification(
    "cross_validate", _fold_inputs, solutions.cross_validate, is_out_of_fold
)
