"""The instructor's package: the student kit, and the reference answers with checked input."""

import importlib
from typing import Any

from . import solutions
from .kit import *  # noqa: F403
from .kit import plain as plain
from .validated import validated

impurity = validated(solutions.impurity)
weighted_impurity = validated(solutions.weighted_impurity)
entropy = validated(solutions.entropy)
information_gain = validated(solutions.information_gain)
gain_ratio = validated(solutions.gain_ratio)
id3 = validated(solutions.id3)
rules = validated(solutions.rules)
best_split = validated(solutions.best_split, numeric=True)
build_tree = validated(solutions.build_tree, numeric=True)
predict = validated(solutions.predict)
depth = validated(solutions.depth)

_ESTIMATORS = {
    "C45Classifier": "c45",
    "DecisionTreeClassifier": "cart",
    "DecisionTreeRegressor": "cart",
    "GradientBoostingClassifier": "cart",
    "GradientBoostingRegressor": "cart",
    "OptimalTreeClassifier": "optimal",
    "RandomForestClassifier": "cart",
}


def __getattr__(name: str) -> Any:
    """Estimators are imported on first use, because scikit-learn is slow to load."""
    if name not in _ESTIMATORS:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f".learners.{_ESTIMATORS[name]}", __name__), name)
