"""CART, random forests and boosting in numpy. Start at growing.py; docs/cart.md explains the method."""

from .boosting import GradientBoostingClassifier, GradientBoostingRegressor
from .forest import RandomForestClassifier
from .trees import DecisionTreeClassifier, DecisionTreeRegressor

__all__ = [
    "DecisionTreeClassifier",
    "DecisionTreeRegressor",
    "GradientBoostingClassifier",
    "GradientBoostingRegressor",
    "RandomForestClassifier",
]
