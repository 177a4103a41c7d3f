"""The course kit: splits, trees, data sets, drawing and the checks in your notebook."""

from .checks import by_hand, call, check, is_a_share
from .credit import CREDIT_COLUMNS, load_credit
from .datasets import (
    load_breast_cancer,
    load_films,
    load_loans,
    load_penguins,
    load_threats,
    load_weather,
)
from .drawing import draw
from .ids import plain_id
from .nodes import BinaryNode, CategoryNode, Leaf, Tree
from .notebook import experiment, in_notebook, set_up
from .plots import draw_path, draw_regions
from .rule_lists import print_rules, same_rules_as
from .scores import average_cost, brier_score, roc_auc
from .sliders import slider
from .splits import Split, midpoint, split_generator
from .spy import Spy

__all__ = [
    "CREDIT_COLUMNS",
    "BinaryNode",
    "CategoryNode",
    "Leaf",
    "Split",
    "Spy",
    "Tree",
    "average_cost",
    "brier_score",
    "by_hand",
    "call",
    "check",
    "draw",
    "draw_path",
    "draw_regions",
    "experiment",
    "in_notebook",
    "is_a_share",
    "load_breast_cancer",
    "load_credit",
    "load_films",
    "load_loans",
    "load_penguins",
    "load_threats",
    "load_weather",
    "midpoint",
    "plain_id",
    "print_rules",
    "roc_auc",
    "same_rules_as",
    "set_up",
    "slider",
    "split_generator",
]
