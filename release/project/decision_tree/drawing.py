"""Draw a tree as boxes and lines. matplotlib is imported only when it is needed."""

from __future__ import annotations

import io
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count, cycle
from typing import TYPE_CHECKING, Any

from .nodes import BinaryNode, CategoryNode, Leaf

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# Okabe and Ito's colours, which colour-blind readers can tell apart, and lighter tints of them.
COLOURS = ["#e69f00", "#0072b2", "#009e73", "#cc79a7", "#d55e00", "#56b4e9", "#b5a900"]
TINTS = ["#f9e3b3", "#bfdcec", "#b8e4d8", "#f1d9e6", "#f3d2b8", "#dcf0fb", "#faf6c0"]
MOST_LEVELS = 7


@dataclass
class Box:
    node: Any
    text: str
    answer: str  # On the line that leads here.
    x: float
    level: int
    children: list[Box]
    note: str = ""

    def __iter__(self) -> Iterator[Box]:
        yield self
        for child in self.children:
            yield from child


def draw(
    tree: Any,
    columns: Sequence[str] | None = None,
    ax: Axes | None = None,
    highlight: Leaf | None = None,
    notes: Sequence[str] = (),
) -> None:
    """Draw `tree`, naming its `columns`, with a thick line down to the leaf `highlight`.

    A name that ends in "?" marks a column of 0s and 1s, whose branches show those values.
    `notes` adds a line to each box, in this order: a node, its left subtree, its right subtree.
    """
    import matplotlib.pyplot as plt

    root = _lay_out(tree, columns, count())
    for box, note in zip(root, notes):
        box.note = f"\n{note}"
    _paint(root, ax or plt.figure(figsize=_size(root)).add_axes((0, 0, 1, 1)), highlight)


def as_png(tree: Any) -> bytes:
    from matplotlib.figure import Figure

    root = _lay_out(tree, None, count())
    figure, png = Figure(figsize=_size(root)), io.BytesIO()
    _paint(root, figure.add_axes((0, 0, 1, 1)), None)
    figure.savefig(png, format="png", dpi=100, facecolor="white")
    return png.getvalue()


def _lay_out(
    node: Any, columns: Sequence[str] | None, slots: Iterator[int], answer: str = "", level: int = 0
) -> Box:
    if isinstance(node, Leaf):
        return Box(node, _short(node.label), answer, next(slots), level, [])
    if not isinstance(node, BinaryNode | CategoryNode):
        raise TypeError(f"A tree is made of Leaf, BinaryNode and CategoryNode, not of {node!r}.")
    text = f"column {node.dim}" if columns is None else str(columns[node.dim])
    if isinstance(node, BinaryNode) and node.pos == 0.5 and text.endswith("?"):
        branches = {"0": node.left, "1": node.right}
    elif isinstance(node, BinaryNode):
        text, branches = f"{text}\n≤ {node.pos:.6g}?", {"yes": node.left, "no": node.right}
    else:
        text, branches = f"{text}?\n(unseen: {_short(node.default)})", node.branches
    if level == MOST_LEVELS or not branches:
        return Box(node, "and so on", answer, next(slots), level, [])
    below = [_lay_out(sub, columns, slots, _short(key), level + 1) for key, sub in branches.items()]
    return Box(node, text, answer, (below[0].x + below[-1].x) / 2, level, below)


def _short(value: Any) -> str:
    return f"{value:.4g}" if isinstance(value, float) else str(value)


def _size(root: Box) -> tuple[float, float]:
    letters = max(len(line) for box in root for line in (box.text + box.note).split("\n"))
    # The answers on neighbouring lines are only half a slot apart.
    letters = max(letters, 2 * max(len(box.answer) for box in root))
    slot = max(0.9, 0.06 * letters + 0.2)
    width = slot * (max(box.x for box in root) + 1.4)
    return min(width, 40), 0.95 * max(box.level for box in root) + 0.7


def _paint(root: Box, ax: Axes, highlight: Leaf | None) -> None:
    labels = sorted({box.text for box in root if isinstance(box.node, Leaf)})
    tints = dict(zip(labels, cycle(TINTS)))
    style: dict[str, Any] = {"ha": "center", "va": "center", "parse_math": False}
    for box in root:
        on_path = any(below.node is highlight for below in box)
        frame = {"boxstyle": "round,pad=0.4", "lw": 2.2 if on_path else 0.8, "ec": "#333"}
        fill = tints[box.text] if isinstance(box.node, Leaf) else "white"
        ax.text(box.x, -box.level, box.text + box.note, size=9, bbox=frame | {"fc": fill}, **style)
        for child in box.children:
            taken = any(below.node is highlight for below in child)
            line: dict[str, Any] = {"c": "black", "lw": 3} if taken else {"c": "#888", "lw": 1}
            ax.plot([box.x, child.x], [-box.level, -child.level], **line)
            gap = {"fc": "white", "ec": "none", "pad": 1}
            ax.text(
                (box.x + child.x) / 2, 0.5 - child.level, child.answer, size=8, bbox=gap, **style
            )
    ax.set_xlim(-0.7, max(box.x for box in root) + 0.7)
    ax.set_ylim(-max(box.level for box in root) - 0.35, 0.4)
    ax.set_axis_off()
