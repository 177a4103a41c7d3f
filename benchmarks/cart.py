"""Time the CART estimators against scikit-learn's, in one run, on one thread each.

Run `python -m benchmarks.cart` on a quiet machine. It takes about seven minutes, or half a minute
with `--quick`. Tables marked * were not used to tune the code.
"""

import argparse
import time
import tracemalloc
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from operator import truediv
from statistics import geometric_mean
from typing import Any, NamedTuple

import numpy as np
import sklearn.ensemble
import sklearn.tree
from sklearn import datasets
from threadpoolctl import threadpool_limits

from decision_tree.learners import cart

from .tables import (
    Maker,
    bundled,
    clusters,
    friedman,
    levels,
    noise,
    one_hot,
    prices,
    records,
    sensors,
    shells,
    survey,
    with_gaps,
    word_counts,
)

REPEAT_SECONDS = 1.5
QUICK_ROWS = 20_000
LARGE_ROWS = 100_000  # From here up, memory is measured.
PREDICT_ROWS = 100_000
HELD_OUT_ROWS = 20_000
TREES, FORESTS, BOOSTING = "single trees", "forests", "boosting"
MEAN_TARGET, PREDICT_TARGET, MEMORY_TARGET = 6, 1, 5


@dataclass
class Case:
    name: str
    make: Maker
    rows: int
    columns: int
    settings: dict[str, Any] = field(default_factory=dict)
    group: str = TREES
    target: float = 2
    weighted: bool = False

    def models(self, y: np.ndarray) -> tuple[Any, Any]:
        """Ours and scikit-learn's."""
        kind = "GradientBoosting" if self.group == BOOSTING else "RandomForest"
        kind, theirs = (
            (kind, sklearn.ensemble)
            if "n_estimators" in self.settings
            else ("DecisionTree", sklearn.tree)
        )
        name = kind + ("Regressor" if y.dtype == float else "Classifier")
        settings = self.settings | {"random_state": 0}
        return getattr(cart, name)(**settings), getattr(theirs, name)(**settings)

    def __str__(self) -> str:
        settings = "".join(f", `{name}={value}`" for name, value in self.settings.items())
        return f"{self.name}{settings} | {self.rows:,} x {self.columns}"


def cases() -> Iterator[Case]:
    two, five = partial(clusters, 2), partial(clusters, 5)
    tasks: dict[str, Maker] = {"2 classes": two, "5 classes": five, "regression": friedman}
    for rows in (10_000, 100_000):
        for name, make in tasks.items():
            yield Case(name, make, rows, 20)
            yield Case(name, make, rows, 20, {"max_depth": 6})
    yield Case("2 classes", two, 1_000_000, 20)
    yield Case("5 classes", five, 1_000_000, 10, {"max_depth": 6})
    yield Case("regression", friedman, 1_000_000, 10, {"max_depth": 6})
    yield Case("3 classes", partial(clusters, 3), 50_000, 20, {"criterion": "entropy"})
    yield Case("3 classes", partial(clusters, 3), 50_000, 5)
    yield Case("4 classes, 16 values", partial(levels, 16, 4), 50_000, 20)
    yield Case("2 classes, yes/no columns", partial(levels, 2, 2), 50_000, 30)
    yield Case("3 nested shells", shells, 50_000, 10)
    yield Case("3 nested shells", shells, 50_000, 10, {"min_samples_leaf": 20})
    yield Case("regression, survey", survey, 50_000, 24)
    yield Case("regression, survey", survey, 50_000, 24, {"max_depth": 8})
    yield Case("random labels", noise, 20_000, 10)
    yield Case("3 classes, one-hot", one_hot, 50_000, 60)
    yield Case("3 classes, one-hot", one_hot, 50_000, 60, {"max_depth": 4})
    yield Case("4 classes, word counts", word_counts, 20_000, 100)
    yield Case("5 classes, 7 values", partial(levels, 7, 5), 100_000, 25)
    yield Case("regression, mixed columns", records, 100_000, 15)
    yield Case("regression, mixed columns", records, 100_000, 15, {"max_depth": 3})

    for name, make in {"sensors*": sensors, "prices*": prices}.items():
        yield Case(name, make, 30_000, 12, {}, "single trees, not tuned on")
        yield Case(name, make, 200_000, 16, {"max_depth": 10}, "single trees, not tuned on")
    for name, make in tasks.items():
        yield Case(f"{name}, weighted", make, 50_000, 20, {}, "with weights", weighted=True)
        yield Case(
            f"{name}, gaps", partial(with_gaps, make), 50_000, 20, {}, "with a tenth missing"
        )

    small = partial(Case, group="small tables", target=1)
    yield small("breast cancer", partial(bundled, datasets.load_breast_cancer), 569, 30)
    yield small("digits", partial(bundled, datasets.load_digits), 1797, 64)
    yield small("2 classes", two, 1000, 500)
    tiny = partial(Case, group="iris and diabetes", target=0.7)
    yield tiny("iris", partial(bundled, datasets.load_iris), 150, 4)
    yield tiny("diabetes", partial(bundled, datasets.load_diabetes), 442, 10)
    yield Case("50 classes", partial(clusters, 50), 20_000, 20, {}, "50 classes")

    hundred = {"n_estimators": 100}
    forest = partial(Case, settings=hundred, group=FORESTS, target=1.5)
    yield forest("2 classes", two, 20_000, 20)
    yield forest("5 classes", five, 20_000, 20)
    yield forest("3 nested shells", shells, 20_000, 10)
    yield forest("sensors*", sensors, 20_000, 12)
    yield forest("digits", partial(bundled, datasets.load_digits), 1797, 64)
    yield forest("3 classes, one-hot", one_hot, 20_000, 60, group="forests on flags and counts")
    yield forest(
        "4 classes, word counts", word_counts, 20_000, 100, group="forests on flags and counts"
    )
    tasks = {"2 classes": two, "regression": friedman, "prices*": prices}
    for name, make in tasks.items():
        yield Case(name, make, 50_000, 20, hundred, BOOSTING, 8)


def seconds(
    *works: Callable[[], Any], clock: Callable[[], float] = time.process_time
) -> list[float]:
    """The least time of each in some runs. They take turns, so that a busy spell slows them alike."""
    runs: list[list[float]] = []
    while np.sum(runs) < REPEAT_SECONDS:
        runs.append([])
        for work in works:
            start = clock()
            work()
            runs[-1].append(clock() - start)
    return np.min(runs, axis=0).tolist()


def peak_bytes(work: Callable[[], Any]) -> int:
    """The most that `work` holds at once. numpy reports its arrays to tracemalloc."""
    tracemalloc.start()
    work()
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak


def leaves(model: Any) -> int:
    """With weights, rounding makes scikit-learn split some pure nodes. Those splits are left out."""
    trees = np.ravel(getattr(model, "estimators_", [model]))
    if not isinstance(trees[0], sklearn.tree.DecisionTreeClassifier):
        return sum(int(tree.get_n_leaves()) for tree in trees)
    inner = [tree.tree_.value[tree.tree_.children_left > 0, 0] for tree in trees]
    return sum(1 + int(np.sum(np.count_nonzero(shares, axis=1) > 1)) for shares in inner)


class Outcome(NamedTuple):
    case: Case
    fit: float  # These two are speed-ups.
    predict: float | None
    is_as_good: bool


def compare(case: Case) -> Outcome:
    """Prints a line of the table."""
    X_all, y_all = case.make(case.rows + HELD_OUT_ROWS, case.columns)
    X_all = X_all.astype(np.float32).astype(float)  # What scikit-learn sees, so both get one task.
    X, y = X_all[: case.rows], y_all[: case.rows]
    scored = slice(case.rows if len(X_all) > case.rows else 0, None)
    ours, theirs = models = case.models(y)

    weights = np.random.default_rng(1).lognormal(size=len(y)) if case.weighted else None
    our_time, their_time = seconds(*(partial(model.fit, X, y, weights) for model in models))
    speed_up = their_time / our_time
    our_score, their_score = (model.score(X_all[scored], y_all[scored]) for model in models)
    our_leaves, their_leaves = map(leaves, models)
    # Ties are broken differently, so the trees are alike but not the same.
    equal = abs(our_score - their_score) < 0.02 and abs(our_leaves / their_leaves - 1) < 0.05

    predict, memory = None, ""
    if case.rows >= 10_000:
        new = np.resize(X_all[::-1], (PREDICT_ROWS, case.columns))
        predict = truediv(*seconds(partial(theirs.predict, new), partial(ours.predict, new)))
    if case.rows >= LARGE_ROWS:
        ratio = peak_bytes(partial(ours.fit, X, y)) / X.nbytes
        memory = marked(ratio, ratio <= MEMORY_TARGET)
    print(
        f"| {case} | {our_time * 1000:,.1f} | {their_time * 1000:,.1f} "
        f"| {marked(speed_up, speed_up >= case.target)} "
        f"| {case.target}x "
        f"| {our_score:.3f}, {their_score:.3f} | {our_leaves:,}, {their_leaves:,}"
        f"{'' if equal else ' **quality differs**'} "
        f"| {marked(predict, predict >= PREDICT_TARGET) if predict else ''} | {memory} |",
        flush=True,
    )
    return Outcome(case, speed_up, predict, equal)


def summarise(outcomes: list[Outcome]) -> None:
    print(
        "\n| Work | Tables | Fit: geometric mean | Fit: range | Predict: range |\n|---|---|---|---|---|"
    )
    for group in dict.fromkeys(outcome.case.group for outcome in outcomes):
        fits = [o.fit for o in outcomes if o.case.group == group]
        predicts = [o.predict for o in outcomes if o.case.group == group and o.predict]
        spans = (
            f"{min(some):.2f}x to {max(some):.2f}x" if some else "" for some in (fits, predicts)
        )
        print(f"| {group} | {len(fits)} | {geometric_mean(fits):.2f}x | {' | '.join(spans)} |")


def beside_binned_boosting() -> None:
    """That one is not exact: it cuts only between 255 bins."""
    X, y = friedman(50_000, 20)
    binned = sklearn.ensemble.HistGradientBoostingRegressor(max_depth=3, early_stopping=False)
    ours, theirs = seconds(
        partial(cart.GradientBoostingRegressor().fit, X, y), partial(binned.fit, X, y)
    )
    print(f"Boosting takes {ours:.2f} s, and HistGradientBoosting {theirs:.2f} s.")


def on_two_cores(rows: int) -> None:
    X, y = sensors(rows, 12)
    fits = [partial(cart.RandomForestClassifier(n_jobs=jobs).fit, X, y) for jobs in (1, 2)]
    first, *later = (truediv(*seconds(*fits, clock=time.perf_counter)) for _ in range(4))
    print(
        f"n_jobs=2 on {rows:,} rows: {first:.2f}x at the first fit, then {np.median(later):.2f}x."
    )


def marked(ratio: float, met: bool) -> str:
    return f"{ratio:.2f}x" if met else f"**{ratio:.2f}x, missed**"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="leave out the slow cases")
    quick = parser.parse_args().quick
    chosen = [
        case
        for case in cases()
        if not quick or (case.rows <= QUICK_ROWS and "n_estimators" not in case.settings)
    ]
    print(
        "| Table | Size | Our fit, ms | scikit-learn's, ms | Speed-up | Target "
        "| Score: ours, theirs | Leaves: ours, theirs | Predict speed-up | Peak memory / X |"
    )
    print("|---" * 10 + "|")
    summarise(outcomes := [*map(compare, chosen)])
    if not quick:
        beside_binned_boosting()
        on_two_cores(20_000)
        on_two_cores(100_000)
    print(
        f"The target for the mean of the single trees is {MEAN_TARGET}x.\n"
        f"Predict is on {PREDICT_ROWS:,} rows (target {PREDICT_TARGET}x). "
        f"Memory's target is {MEMORY_TARGET}x at most.\n"
        f"Scores are accuracy or R² on {HELD_OUT_ROWS:,} new rows, or on the training rows of a real table.\n"
        "Tables marked * were not used to tune the code."
    )
    if not all(outcome.is_as_good for outcome in outcomes):
        raise SystemExit("The two libraries' trees differ in quality.")


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
