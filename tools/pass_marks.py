"""For maintainers: how sound and unsound models fare against the pass marks of `project`."""

import sys
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import click
import numpy as np

from decision_tree import (
    CREDIT_COLUMNS,
    DecisionTreeRegressor,
    GradientBoostingClassifier,
    RandomForestClassifier,
    brier_score,
    load_credit,
    roc_auc,
)
from decision_tree.answers import project as bank
from decision_tree.hidden.project import unreleased
from decision_tree.solutions.project import cross_validate, fill_gaps, my_model, stratified_folds

LEAST_AUC, MOST_BRIER = 0.62, 0.24  # As in the notebook.
ALLOWED = CREDIT_COLUMNS.index("age")  # Sound models must pass without the columns from here on.
Model = Callable[[np.ndarray, np.ndarray, np.ndarray], np.ndarray]


def tree(X: np.ndarray, y: np.ndarray, X_new: np.ndarray, depth: int | None = None) -> np.ndarray:
    grown = DecisionTreeRegressor(max_depth=depth, random_state=0).fit(fill_gaps(X, X), y)
    return grown.predict(fill_gaps(X, X_new))


def tuned_tree(X: np.ndarray, y: np.ndarray, X_new: np.ndarray) -> np.ndarray:
    """The least that the notebook asks for: a depth that is chosen by out-of-fold AUC."""
    folds = stratified_folds(y, 5, np.random.default_rng(0))
    trees = [partial(tree, depth=depth) for depth in (1, 3, 5, 8)]
    return max(trees, key=lambda each: roc_auc(y, cross_validate(each, X, y, folds)))(X, y, X_new)


def fitted(estimator: Any, X: np.ndarray, y: np.ndarray, X_new: np.ndarray) -> np.ndarray:
    """One of the full-size estimators, which take the gaps as they are."""
    return estimator.fit(X, y).predict_proba(X_new)[:, 1]


SOUND: dict[str, Model] = {
    "`RandomForestClassifier`": partial(fitted, RandomForestClassifier(random_state=0)),
    "`GradientBoostingClassifier`": partial(fitted, GradientBoostingClassifier()),
    "a tree, with its depth tuned": tuned_tree,
    "a tree of depth 4, with fractional rows": bank.tree_with_fractional_rows,
    "a forest of 15 trees": bank.random_forest,
    "boosted stumps, the reference": my_model,
    "logistic regression": bank.logistic_regression,
    "25 nearest neighbours": bank.nearest_neighbours,
}
UNSOUND: dict[str, Model] = {
    "a constant": bank.constant,
    "a tree grown to the end": tree,
    "the one nearest neighbour": bank.copies_the_nearest_row,
}


def scores(model: Model, samples: int) -> Iterator[list[tuple[float, float]]]:
    """For each sample, the AUC and the Brier score in the notebook's check and at grading."""
    for student_id in range(1, samples + 1):
        X, y, _ = load_credit(student_id)
        tables = [load_credit(student_id, others=True), unreleased()]
        risks = model(X[:, :ALLOWED], y, np.vstack([table.X[:, :ALLOWED] for table in tables]))
        parts = zip(tables, np.split(risks, [len(tables[0].y)]))
        yield [(roc_auc(table.y, part), brier_score(table.y, part)) for table, part in parts]


@click.command()
@click.option("--samples", default=50, type=click.IntRange(1), show_default=True)
def main(samples: int) -> None:
    """Exits with 1 if a sound model fails either check, or an unsound one passes either."""
    print("| Model | Earns the points | AUC | Brier score |\n|---|---|---|---|")
    surprises = 0
    for name, model in (SOUND | UNSOUND).items():
        auc, brier = np.transpose([*scores(model, samples)])
        passes = (auc >= LEAST_AUC) & (brier <= MOST_BRIER)
        spans = " | ".join(f"{part.min():.3f} to {part.max():.3f}" for part in (auc, brier))
        print(f"| {name} | {passes.all(axis=0).sum()} of {samples} | {spans} |")
        surprises += np.sum(passes != (name in SOUND))
    sys.exit(bool(surprises))


if __name__ == "__main__":
    main()
