"""Single trees as scikit-learn estimators."""

import math
from collections.abc import Callable
from functools import cached_property, partial
from typing import Any, Self, TypeVar

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin, clone
from sklearn.utils import Bunch, Tags
from sklearn.utils.validation import check_is_fitted

from ...kit import Tree
from . import inputs
from .columns import RankedColumns
from .criterion import NOISE, Criterion
from .flat_tree import FlatTree, as_shares
from .growing import ColumnDraw, Grower
from .impurity import SCORERS, Impurity
from .pruning import prune, pruning_path
from .variance import Variance
from .walking import Walker
from .weighted import WeightedImpurity, WeightedVariance

Member = TypeVar("Member", bound="_Cart")


class TreeSettings(BaseEstimator):
    """The parameters that single trees share with forests and boosting."""

    def __init__(
        self,
        max_depth: int | None,
        min_samples_split: float,
        min_samples_leaf: int,
        ccp_alpha: float,
        random_state: Any,
    ) -> None:
        self.max_depth = max_depth
        self.min_samples_split = min_samples_split
        self.min_samples_leaf = min_samples_leaf
        self.ccp_alpha = ccp_alpha
        self.random_state = random_state

    def _grower(self, columns: RankedColumns, draw: ColumnDraw | None = None) -> Grower:
        split, leaf = self.min_samples_split, int(self.min_samples_leaf)
        fewest = math.ceil(split * columns.n_rows if split <= 1 else split)
        return Grower(columns, self.max_depth, max(fewest, 2 * leaf), leaf, draw)

    def _member(self, tree: Member) -> Member:
        """Make `tree` one of this ensemble's."""
        shared = ("max_depth", "min_samples_split", "min_samples_leaf", "ccp_alpha")
        for name in (*shared, "n_features_in_", "feature_names_in_"):
            if hasattr(self, name):
                setattr(tree, name, getattr(self, name))
        return tree

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags


class _Cart(TreeSettings):
    min_weight_fraction_leaf: float

    @cached_property
    def tree_(self) -> Tree:
        """The tree in the kit's nodes. It is built on first use, since it can be large."""
        return self._fitted.as_kit_tree(self._predictions(self._fitted.values).tolist())

    @property
    def feature_importances_(self) -> np.ndarray:
        """Each column's share of the impurity that the tree removes."""
        return as_shares(self._fitted.gains(self.n_features_in_))

    def get_depth(self) -> int:
        return sum(1 for _ in self._fitted.levels()) - 1

    def get_n_leaves(self) -> int:
        return int(self._fitted.is_leaf.sum())

    def apply(self, X: ArrayLike) -> np.ndarray:
        """The number of the leaf that each row reaches."""
        rows = inputs.rows_to_predict(self, X)
        return self._walker.leaves(rows)

    def predict(self, X: ArrayLike) -> np.ndarray:
        leaves, values = self.apply(X), self._flat.values
        if len(leaves) < len(values):
            return self._predictions(values.take(leaves, axis=0))
        return self._predictions(values).take(leaves)

    def cost_complexity_pruning_path(
        self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None
    ) -> Bunch:
        """The `ccp_alphas` at which the whole tree loses a link, and its `impurities` from then on."""
        whole = clone(self).set_params(ccp_alpha=0.0).fit(X, y, sample_weight)
        alphas, impurities = pruning_path(whole._flat) * whole._unit * whole._unit
        return Bunch(ccp_alphas=alphas, impurities=impurities)

    def _predictions(self, values: np.ndarray) -> np.ndarray:
        return values

    def _grow(
        self, X: np.ndarray, criterion: Callable[..., Criterion], weights: np.ndarray | None
    ) -> Self:
        """`criterion` takes the weights, and the least that a leaf may have."""
        inputs.check_between(
            "min_weight_fraction_leaf", self.min_weight_fraction_leaf, 0, 0.5, "[]"
        )
        rows, grower = inputs.rows_that_count(len(X), weights), self._grower(RankedColumns(X))
        made = criterion(weights, least := self.min_weight_fraction_leaf * len(rows))
        if weights is None:
            grower.min_leaf = max(grower.min_leaf, math.ceil(least))
        return self._adopt(grower.grow(made, [rows]), getattr(made, "unit", 1))

    def _adopt(self, tree: FlatTree, unit: float = 1) -> Self:
        """Prune a grown tree, whose costs are in `unit` squared, and make it the fitted one."""
        self._flat = prune(tree, float(self.ccp_alpha) / unit / unit) if self.ccp_alpha else tree
        self._unit = unit
        self._walker = Walker(self._flat)
        self.__dict__.pop("tree_", None)
        return self

    @property
    def _fitted(self) -> FlatTree:
        if not self.__sklearn_is_fitted__():
            check_is_fitted(self)
        return self._flat

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_flat")

    def __getstate__(self) -> dict[str, Any]:
        """Leave out `tree_`, which may be nested too deeply for pickle."""
        return {name: value for name, value in super().__getstate__().items() if name != "tree_"}


class DecisionTreeClassifier(ClassifierMixin, _Cart):
    """The greedy tree of `build_tree`, grown fast.

    Parameters
    ----------
    criterion : "gini" or "entropy".
    max_depth : the most questions on a path, or None for no limit.
    min_samples_split : the fewest rows in a node that is split: a count, or a fraction of all.
    min_samples_leaf : the fewest training rows in a leaf.
    min_weight_fraction_leaf : the least share of all the weight in a leaf.
    ccp_alpha : the price of a leaf in cost-complexity pruning. 0 prunes nothing.
    class_weight : a weight for each label, as a dict; or "balanced", for classes of equal weight.
    random_state : has no effect, since ties go to the first column and the lowest threshold.
    """

    def __init__(
        self,
        *,
        criterion: str = "gini",
        max_depth: int | None = None,
        min_samples_split: float = 2,
        min_samples_leaf: int = 1,
        min_weight_fraction_leaf: float = 0.0,
        ccp_alpha: float = 0.0,
        class_weight: dict | str | None = None,
        random_state: Any = None,
    ) -> None:
        super().__init__(max_depth, min_samples_split, min_samples_leaf, ccp_alpha, random_state)
        self.criterion, self.class_weight = criterion, class_weight
        self.min_weight_fraction_leaf = min_weight_fraction_leaf

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        inputs.check_tree_parameters(self)
        inputs.check_choice("criterion", self.criterion, SCORERS)
        X, y = inputs.training_set(self, X, y)
        self.classes_, labels = inputs.classes_and_labels(y)
        criterion = partial(class_criterion, self.criterion, labels, len(self.classes_))
        return self._grow(X, criterion, inputs.weights(sample_weight, y, self.class_weight))

    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        """The share of each class among the training rows in each row's leaf, by weight."""
        return self._fitted.values.take(self.apply(X), axis=0)

    def _predictions(self, values: np.ndarray) -> np.ndarray:
        return likeliest(self.classes_, values)


class DecisionTreeRegressor(RegressorMixin, _Cart):
    """A greedy tree whose leaves predict their rows' mean.

    The parameters are those of `DecisionTreeClassifier`, but `criterion` is "squared_error".
    """

    def __init__(
        self,
        *,
        criterion: str = "squared_error",
        max_depth: int | None = None,
        min_samples_split: float = 2,
        min_samples_leaf: int = 1,
        min_weight_fraction_leaf: float = 0.0,
        ccp_alpha: float = 0.0,
        random_state: Any = None,
    ) -> None:
        super().__init__(max_depth, min_samples_split, min_samples_leaf, ccp_alpha, random_state)
        self.criterion, self.min_weight_fraction_leaf = criterion, min_weight_fraction_leaf

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        inputs.check_tree_parameters(self)
        inputs.check_choice("criterion", self.criterion, ["squared_error"])
        X, y = inputs.training_set(self, X, y)
        criterion = partial(regression_criterion, inputs.finite_numbers(y))
        return self._grow(X, criterion, inputs.weights(sample_weight, y))


def class_criterion(
    name: str, labels: np.ndarray, n_classes: int, weights: np.ndarray | None, min_weight: float = 0
) -> Criterion:
    if weights is None:
        return Impurity(name, labels, n_classes)
    return WeightedImpurity(name, labels, n_classes, weights, min_weight)


def regression_criterion(
    y: np.ndarray, weights: np.ndarray | None, min_weight: float = 0
) -> Variance:
    return Variance(y) if weights is None else WeightedVariance(y, weights, min_weight)


def likeliest(classes: np.ndarray, shares: np.ndarray) -> np.ndarray:
    """For each line of `shares`, the smallest of the labels that tie for the largest."""
    lines = np.ascontiguousarray(shares.T)  # numpy is slow along short lines.
    return classes.take((lines >= lines.max(axis=0) - NOISE).argmax(axis=0))
