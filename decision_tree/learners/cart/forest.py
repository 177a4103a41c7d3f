"""Breiman's random forest as a scikit-learn estimator."""

import math
import warnings
from collections.abc import Callable
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import ClassifierMixin
from sklearn.metrics import accuracy_score
from sklearn.utils.parallel import Parallel, delayed
from sklearn.utils.validation import check_is_fitted

from . import inputs
from .bootstrap import Bootstrap
from .columns import RankedColumns
from .criterion import Criterion
from .flat_tree import FlatTree, as_shares
from .growing import ColumnDraw, Grower
from .impurity import SCORERS
from .trees import DecisionTreeClassifier, TreeSettings, class_criterion, likeliest
from .walking import WALKING_ROWS, Rows

# Trees grow side by side, as long as their samples together stay within these.
ROWS_PER_PASS, CELLS_PER_PASS = 2**19, 2**24
# Rows times trees. Threads share Python's lock, and processes take a second to start.
FEWEST_FOR_PROCESSES = 5 * 10**6


class RandomForestClassifier(ClassifierMixin, TreeSettings):
    """Many trees, each grown on its own sample of rows, whose class shares are averaged.

    Parameters
    ----------
    n_estimators : the number of trees. After `fit`, they are in `estimators_`.
    max_features : how many columns each node draws: "sqrt", "log2", a count, a fraction or None.
    bootstrap : whether a tree's rows are drawn with replacement, with chances in proportion to
        their weights. Otherwise it gets them all.
    oob_score : whether to set `oob_score_`, the accuracy on rows that each tree left out; or a
        function of the true and the predicted labels, to use in place of accuracy.
    n_jobs : how many cores fit and predict; -1 is all. It changes no result.
    random_state : a seed, a `RandomState`, or None.

    The other parameters are those of `DecisionTreeClassifier`.
    """

    def __init__(
        self,
        n_estimators: int = 100,
        *,
        criterion: str = "gini",
        max_depth: int | None = None,
        min_samples_split: float = 2,
        min_samples_leaf: int = 1,
        ccp_alpha: float = 0.0,
        class_weight: dict | str | None = None,
        max_features: str | float | None = "sqrt",
        bootstrap: bool = True,
        oob_score: bool | Callable[..., float] = False,
        n_jobs: int | None = None,
        random_state: Any = None,
    ) -> None:
        super().__init__(max_depth, min_samples_split, min_samples_leaf, ccp_alpha, random_state)
        self.n_estimators, self.criterion, self.class_weight = n_estimators, criterion, class_weight
        self.max_features, self.bootstrap = max_features, bootstrap
        self.oob_score, self.n_jobs = oob_score, n_jobs

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        self._check_parameters()
        rng = inputs.generator(self.random_state)
        X, y = inputs.training_set(self, X, y)
        size = inputs.columns_to_draw(self.max_features, X.shape[1])
        classes, labels = inputs.classes_and_labels(y)
        weights = inputs.weights(sample_weight, y, self.class_weight, balance_weights=True)
        self.classes_, columns = classes, RankedColumns(X)
        criterion = class_criterion(
            self.criterion, labels, len(classes), None if self.bootstrap else weights
        )
        rows = inputs.rows_that_count(len(X), weights)
        sample = (
            Bootstrap(X, labels, weights, sample_weight).draw if self.bootstrap else lambda _: rows
        )

        per_pass = max(1, min(ROWS_PER_PASS // len(X), CELLS_PER_PASS // X.size))
        passes = np.array_split(
            np.arange(self.n_estimators), math.ceil(self.n_estimators / per_pass)
        )
        kind = "processes" if len(X) * self.n_estimators >= FEWEST_FOR_PROCESSES else "threads"
        growers = (self._grower(columns, ColumnDraw(size, own)) for own in rng.spawn(len(passes)))
        grown = Parallel(self.n_jobs, prefer=kind)(
            delayed(_grow)(grower, criterion, sample, len(trees))
            for trees, grower in zip(passes, growers)
        )
        self.estimators_ = [self._as_estimator(tree) for some in grown for tree, _ in some]
        for name in ("oob_score_", "oob_decision_function_"):
            self.__dict__.pop(name, None)
        if self.oob_score:
            self._score_out_of_bag(X, y, [left_out for some in grown for _, left_out in some])
        return self

    def apply(self, X: ArrayLike) -> np.ndarray:
        """For each row, the number of the leaf that it reaches in each tree."""
        rows = inputs.rows_to_predict(self, X)
        return np.column_stack([tree._walker.leaves(rows) for tree in self.estimators_])

    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        """The mean of the trees' class shares."""
        X, has_gaps = inputs.rows_to_predict(self, X)
        pieces = (Rows(X[n : n + WALKING_ROWS], has_gaps) for n in range(0, len(X), WALKING_ROWS))
        shares = Parallel(self.n_jobs, prefer="threads")(map(delayed(self._vote), pieces))
        return np.concatenate(shares) / len(self.estimators_)

    def _vote(self, rows: Rows) -> np.ndarray:
        shares = np.zeros((len(rows.X), len(self.classes_)))
        for tree in self.estimators_:
            shares += tree._flat.values.take(tree._walker.leaves(rows), axis=0)
        return shares

    def predict(self, X: ArrayLike) -> np.ndarray:
        shares = self.predict_proba(X)
        return likeliest(self.classes_, shares)

    @property
    def feature_importances_(self) -> np.ndarray:
        """The mean of the trees' importances, leaving out any tree that gains nothing."""
        check_is_fitted(self)
        return as_shares(np.sum([tree.feature_importances_ for tree in self.estimators_], axis=0))

    def _check_parameters(self) -> None:
        inputs.check_tree_parameters(self)
        inputs.check_choice("criterion", self.criterion, SCORERS)
        inputs.check_whole("n_estimators", self.n_estimators, least=1)
        inputs.check_flag("bootstrap", self.bootstrap)
        inputs.check_flag("oob_score", callable(self.oob_score) or self.oob_score)
        inputs.check_jobs(self.n_jobs)
        if self.oob_score and not self.bootstrap:
            raise ValueError("oob_score needs bootstrap=True, as otherwise no row is left out.")

    def _as_estimator(self, grown: FlatTree) -> DecisionTreeClassifier:
        tree = self._member(DecisionTreeClassifier(criterion=self.criterion))
        tree.classes_ = self.classes_
        return tree._adopt(grown)

    def _score_out_of_bag(self, X: np.ndarray, y: np.ndarray, left_out: list[np.ndarray]) -> None:
        shares = np.zeros((len(X), len(self.classes_)))
        for tree, rows in zip(self.estimators_, map(np.flatnonzero, left_out)):
            shares[rows] += tree._flat.values.take(
                tree._walker.leaves(inputs.as_rows(X[rows])), axis=0
            )
        votes = shares.sum(axis=1, keepdims=True)
        if not (voted := votes[:, 0] > 0).all():
            said = "Some rows are in every tree's sample, and do not count in oob_score_. Use more trees."
            warnings.warn(said, stacklevel=3)
        self.oob_decision_function_ = shares / np.maximum(votes.round(), 1)
        score = self.oob_score if callable(self.oob_score) else accuracy_score
        predicted = likeliest(self.classes_, shares[voted])
        self.oob_score_ = score(y[voted], predicted) if voted.any() else np.nan

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "estimators_")


def _grow(
    grower: Grower, criterion: Criterion, sample: Callable[..., np.ndarray], n_trees: int
) -> list[tuple[FlatTree, np.ndarray]]:
    """Each tree, and whether it left out each row."""
    assert grower.draw
    samples = [sample(grower.draw.rng) for _ in range(n_trees)]
    grown = grower.grow(criterion, samples)
    return [
        (grown.subtree(root), np.bincount(rows, None, grower.columns.n_rows) == 0)
        for root, rows in enumerate(samples)
    ]
