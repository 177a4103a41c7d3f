"""The course kit: splits, trees, data sets, drawing and the checks in your notebook."""

from .checks import by_hand, call, check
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
from .sliders import slider
from .splits import Split, midpoint, split_generator

__all__ = [
    "BinaryNode",
    "CategoryNode",
    "Leaf",
    "Split",
    "Tree",
    "by_hand",
    "call",
    "check",
    "draw",
    "draw_path",
    "draw_regions",
    "experiment",
    "in_notebook",
    "load_breast_cancer",
    "load_films",
    "load_loans",
    "load_penguins",
    "load_threats",
    "load_weather",
    "midpoint",
    "plain_id",
    "print_rules",
    "same_rules_as",
    "set_up",
    "slider",
    "split_generator",
]
