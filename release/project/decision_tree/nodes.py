"""The three kinds of node that trees are made of."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, fields
from typing import Any


class Node:
    """`repr` and pickling go by a flat list of nodes, as a tree may be too deep to recurse on."""

    def __repr__(self) -> str:
        return _assemble(_flatten(self), _as_text)

    def __reduce__(self) -> tuple:
        return _assemble, (_flatten(self),)

    def _repr_png_(self) -> bytes:
        """Jupyter calls this to show a tree that ends a cell."""
        from .drawing import as_png

        return as_png(self)


@dataclass(frozen=True, repr=False)
class Leaf(Node):
    """Gives `label` to every row that reaches it."""

    label: Any


@dataclass(frozen=True, repr=False)
class BinaryNode(Node):
    """Sends a row left if its value in column `dim` is at most `pos`, and otherwise right."""

    dim: int
    pos: float
    left: Tree
    right: Tree


@dataclass(frozen=True, repr=False)
class CategoryNode(Node):
    """Has a subtree for each value of column `dim`. Any other value gets the label `default`."""

    dim: int
    branches: dict[Any, Tree]
    default: Any


Tree = Leaf | BinaryNode | CategoryNode


# For each node: its type, its fields, and which of those hold a subtree's place in the list.
Flat = list[tuple[type, dict[Any, Any], list[Any]]]


def _flatten(tree: Node) -> Flat:
    """Parents come before their children, and each `dict` of branches counts as a node."""
    nodes: list[Any] = [tree]
    flat: Flat = []
    for node in nodes:
        items = (
            node if type(node) is dict else {f.name: getattr(node, f.name) for f in fields(node)}
        )
        below = [key for key, item in items.items() if isinstance(item, Node) or type(item) is dict]
        flat.append((type(node), items | {k: len(nodes) + n for n, k in enumerate(below)}, below))
        nodes += [items[key] for key in below]
    return flat


def _assemble(flat: Flat, make: Callable[..., Any] | None = None) -> Any:
    made: dict[int, Any] = {}
    for place, (kind, items, below) in reversed([*enumerate(flat)]):
        items = items | {key: made.pop(items[key]) for key in below}
        if make:
            made[place] = make(kind, items, below)
        else:
            made[place] = items if kind is dict else kind(**items)
    return made[0]


def _as_text(kind: type, items: dict[Any, Any], below: list[Any]) -> str:
    texts = {key: item if key in below else repr(item) for key, item in items.items()}
    if kind is dict:
        return "{" + ", ".join(f"{key!r}: {text}" for key, text in texts.items()) + "}"
    return f"{kind.__name__}({', '.join(f'{key}={text}' for key, text in texts.items())})"
