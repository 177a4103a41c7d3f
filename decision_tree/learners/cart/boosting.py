"""Friedman's gradient boosting as scikit-learn estimators. The columns are ranked once, for all rounds."""

from collections import deque
from collections.abc import Iterator
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import ClassifierMixin, RegressorMixin
from sklearn.utils.validation import check_is_fitted

from . import inputs
from .columns import RankedColumns
from .flat_tree import as_shares
from .growing import ColumnDraw
from .losses import LogLoss, SquaredError, probabilities
from .trees import DecisionTreeRegressor, TreeSettings, likeliest, regression_criterion


class _Boosting(TreeSettings):
    loss: str

    def _boost(
        self, X: np.ndarray, loss: SquaredError | LogLoss, weights: np.ndarray | None
    ) -> Self:
        rng, rows = inputs.generator(self.random_state), inputs.rows_that_count(len(X), weights)
        size = inputs.columns_to_draw(self.max_features, X.shape[1])
        grower = self._grower(
            RankedColumns(X), ColumnDraw(size, rng) if size < X.shape[1] else None
        )
        self._start, self._rate = loss.start(weights), float(self.learning_rate)
        scores = np.tile(self._start[:, None], len(X))  # A line for each tree of a round.
        everyone = inputs.as_rows(X)
        trees, self.train_score_ = [], np.empty(self.n_estimators)
        for number in range(self.n_estimators):
            sample = rows
            if self.subsample < 1:
                sample = np.sort(rng.choice(rows, max(1, int(self.subsample * len(rows))), False))
            counted = np.zeros(len(X))
            counted[sample] = 1 if weights is None else weights[sample]
            for line, residuals in zip(scores, loss.residuals(scores)):
                criterion = regression_criterion(residuals, weights)
                tree = self._member(DecisionTreeRegressor())
                tree._adopt(grower.grow(criterion, [sample]), criterion.unit)
                leaves = tree._walker.leaves(everyone)
                loss.set_steps(tree._flat.values, leaves, residuals, counted)
                line += self._rate * tree._flat.values.take(leaves)
                trees.append(tree)
            self.train_score_[number] = loss.by_row(scores) @ counted / counted.sum()
        self.estimators_ = np.array(trees, object).reshape(self.n_estimators, -1)
        return self

    def _check_parameters(self, loss: str) -> None:
        inputs.check_tree_parameters(self)
        inputs.check_choice("loss", self.loss, [loss])
        inputs.check_whole("n_estimators", self.n_estimators, least=1)
        inputs.check_between("learning_rate", self.learning_rate, 0, np.inf)
        inputs.check_between("subsample", self.subsample, 0, 1, "(]")

    def _staged_scores(self, X: ArrayLike) -> Iterator[np.ndarray]:
        """After each round, a column of scores for each of its trees. The array is used again."""
        rows = inputs.rows_to_predict(self, X)
        scores = np.tile(self._start[:, None], len(rows.X))
        for trees in self.estimators_:
            for line, tree in zip(scores, trees):
                line += (self._rate * tree._flat.values).take(tree._walker.leaves(rows))
            yield scores.T

    def _scores(self, X: ArrayLike) -> np.ndarray:
        return deque(self._staged_scores(X), maxlen=1).pop()

    @property
    def feature_importances_(self) -> np.ndarray:
        """Each column's share of the squared error that all the trees remove."""
        check_is_fitted(self)
        largest = max(tree._unit for tree in self.estimators_.flat)
        gains = (
            t._flat.gains(self.n_features_in_) * (t._unit / largest) ** 2
            for t in self.estimators_.flat
        )
        return as_shares(np.sum([*gains], axis=0))

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "estimators_")


class GradientBoostingRegressor(RegressorMixin, _Boosting):
    """A sum of small trees, each fitted to the residuals that those before it leave.

    Parameters
    ----------
    loss : "squared_error".
    learning_rate : the share of each tree's prediction that is added.
    n_estimators : the number of rounds. After `fit`, `estimators_` has a line of trees for each.
    subsample : the share of the rows that each round draws, without replacement.

    The other parameters are those of `RandomForestClassifier`.
    """

    def __init__(
        self,
        *,
        loss: str = "squared_error",
        learning_rate: float = 0.1,
        n_estimators: int = 100,
        subsample: float = 1.0,
        max_depth: int | None = 3,
        min_samples_split: float = 2,
        min_samples_leaf: int = 1,
        ccp_alpha: float = 0.0,
        max_features: str | float | None = None,
        random_state: Any = None,
    ) -> None:
        super().__init__(max_depth, min_samples_split, min_samples_leaf, ccp_alpha, random_state)
        self.loss, self.learning_rate, self.n_estimators = loss, learning_rate, n_estimators
        self.subsample, self.max_features = subsample, max_features

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        self._check_parameters("squared_error")
        X, y = inputs.training_set(self, X, y)
        return self._boost(
            X, SquaredError(inputs.finite_numbers(y)), inputs.weights(sample_weight, y)
        )

    def predict(self, X: ArrayLike) -> np.ndarray:
        return self._scores(X)[:, 0]

    def staged_predict(self, X: ArrayLike) -> Iterator[np.ndarray]:
        return (scores[:, 0].copy() for scores in self._staged_scores(X))


class GradientBoostingClassifier(ClassifierMixin, _Boosting):
    """Boosting on the log-odds of two classes, or with a tree for each of three or more.

    The parameters are those of `GradientBoostingRegressor`, but `loss` is "log_loss".
    """

    def __init__(
        self,
        *,
        loss: str = "log_loss",
        learning_rate: float = 0.1,
        n_estimators: int = 100,
        subsample: float = 1.0,
        max_depth: int | None = 3,
        min_samples_split: float = 2,
        min_samples_leaf: int = 1,
        ccp_alpha: float = 0.0,
        max_features: str | float | None = None,
        random_state: Any = None,
    ) -> None:
        super().__init__(max_depth, min_samples_split, min_samples_leaf, ccp_alpha, random_state)
        self.loss, self.learning_rate, self.n_estimators = loss, learning_rate, n_estimators
        self.subsample, self.max_features = subsample, max_features

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        self._check_parameters("log_loss")
        X, y = inputs.training_set(self, X, y)
        classes, labels = inputs.classes_and_labels(y)
        weights = inputs.weights(sample_weight, y)
        if np.count_nonzero(np.bincount(labels, weights)) < 2:
            raise ValueError("y has only one class with any weight. Boosting needs at least two.")
        self.classes_ = classes
        return self._boost(X, LogLoss(labels, len(classes)), weights)

    def decision_function(self, X: ArrayLike) -> np.ndarray:
        scores = self._scores(X)
        return scores[:, 0] if scores.shape[1] == 1 else scores

    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        return probabilities(self._scores(X).T).T

    def predict(self, X: ArrayLike) -> np.ndarray:
        shares = self.predict_proba(X)
        return likeliest(self.classes_, shares)

    def staged_decision_function(self, X: ArrayLike) -> Iterator[np.ndarray]:
        return (scores.copy() for scores in self._staged_scores(X))

    def staged_predict_proba(self, X: ArrayLike) -> Iterator[np.ndarray]:
        return (probabilities(scores.T).T for scores in self._staged_scores(X))

    def staged_predict(self, X: ArrayLike) -> Iterator[np.ndarray]:
        return (likeliest(self.classes_, shares) for shares in self.staged_predict_proba(X))
