"""Pictures of what a tree predicts. They call your own `predict`."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import cycle
from typing import TYPE_CHECKING, Any

import numpy as np

from .drawing import COLOURS, TINTS, draw
from .nodes import BinaryNode, Leaf, Tree

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Predict = Callable[[Any, np.ndarray], Any]
GRID = 100


def draw_regions(
    tree: Any,
    predict: Predict,
    X: np.ndarray,
    y: np.ndarray,
    columns: Sequence[str],
    ax: Axes | None = None,
) -> None:
    """Plot the rows of a two-column table over the label that `tree` gives to each point."""
    import matplotlib.pyplot as plt
    from matplotlib.colors import ListedColormap

    ax = ax or plt.figure(figsize=(6.4, 4.4)).add_subplot()
    margin = 0.05 * np.ptp(X, axis=0)
    across, up = np.meshgrid(*np.linspace(X.min(0) - margin, X.max(0) + margin, GRID).T)
    predicted = np.array(list(predict(tree, np.column_stack([across.ravel(), up.ravel()]))))
    labels = np.unique(y)
    regions = np.searchsorted(labels, predicted).reshape(across.shape)
    ax.pcolormesh(across, up, regions, cmap=ListedColormap(TINTS), vmin=0, vmax=len(TINTS))
    dots = [
        ax.scatter(
            X[y == label, 0], X[y == label, 1], s=20, c=colour, marker=marker, ec="white", lw=0.4
        )
        for label, colour, marker in zip(labels, cycle(COLOURS), cycle("o^sDv"))
    ]
    ax.set_xlabel(columns[0], parse_math=False)
    ax.set_ylabel(columns[1], parse_math=False)
    below: Any = {"loc": "upper center", "bbox_to_anchor": (0.5, -0.13), "frameon": False}
    for text in ax.legend(dots, map(str, labels), ncols=len(labels), **below).get_texts():
        text.set_parse_math(False)


def draw_path(tree: Tree, predict: Predict, row: Sequence[Any], columns: Sequence[str]) -> None:
    """Draw `tree`, with the questions that `row` meets on its way down in bold."""
    leaves: list[Leaf] = []
    (number,) = predict(_number_leaves(tree, leaves), np.array([row]))
    draw(tree, columns, highlight=leaves[int(number)])


def _number_leaves(node: Tree, leaves: list[Leaf]) -> Tree:
    """The same tree, labelled by places in `leaves`, so that a prediction names its leaf."""
    if isinstance(node, Leaf):
        leaves.append(node)
        return Leaf(len(leaves) - 1)
    if isinstance(node, BinaryNode):
        left, right = _number_leaves(node.left, leaves), _number_leaves(node.right, leaves)
        return replace(node, left=left, right=right)
    leaves.append(Leaf(node.default))
    default = len(leaves) - 1
    branches = {value: _number_leaves(sub, leaves) for value, sub in node.branches.items()}
    return replace(node, branches=branches, default=default)
