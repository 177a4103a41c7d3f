"""A fitted tree as a few arrays. Nothing here recurses, so a tree can be of any depth."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from ...kit import BinaryNode, Leaf, Tree
from .criterion import NOISE


class FlatTree(NamedTuple):
    """Each array has an entry for each node. Node 0 is the root, and parents precede children.

    A leaf has an infinite threshold and is its own child, so a row that reaches it stays there.
    """

    dims: np.ndarray
    thresholds: np.ndarray
    children: np.ndarray  # Left and right.
    values: np.ndarray
    costs: np.ndarray
    sizes: np.ndarray
    # Where a missing value goes: -1 for left and 1 for right. With 0, the node saw none in training.
    missing: np.ndarray

    @classmethod
    def of_leaves(cls, values: np.ndarray, costs: np.ndarray, sizes: np.ndarray) -> FlatTree:
        """Nodes with no questions yet. `joining` makes those that get none their own children."""
        n = len(sizes)
        dims, children = np.zeros(n, np.intp), np.zeros((n, 2), np.intp)
        return cls(dims, np.full(n, np.inf), children, values, costs, sizes, np.zeros(n, np.int8))

    @classmethod
    def joining(cls, parts: list[FlatTree]) -> FlatTree:
        """Empties `parts`, so that only one field at a time is held twice."""
        fields = list(zip(*parts))
        parts.clear()
        return cls(
            *(np.ascontiguousarray(np.concatenate(fields.pop(0))) for _ in cls._fields)
        )._with_leaves_looped()

    def _with_leaves_looped(self) -> FlatTree:
        leaves = np.flatnonzero(self.is_leaf)
        self.children[leaves] = leaves[:, None]
        return self

    @property
    def is_leaf(self) -> np.ndarray:
        return self.thresholds == np.inf

    def levels(self, root: int = 0) -> Iterator[np.ndarray]:
        """The nodes at each depth, from `root` down."""
        nodes = np.array([root])
        while len(nodes):
            yield nodes
            nodes = self.children.take(nodes[self.thresholds[nodes] < np.inf], axis=0).ravel()

    def subtree(self, root: int) -> FlatTree:
        """A copy with only the nodes that can be reached from `root`."""
        kept = np.concatenate(list(self.levels(root)))
        tree = FlatTree(*(field.take(kept, axis=0) for field in self))
        tree.children[~tree.is_leaf] = np.arange(1, len(kept)).reshape(-1, 2)
        return tree._with_leaves_looped()

    def gains(self, n_dims: int) -> np.ndarray:
        """The cost that each column's questions save."""
        forks = np.flatnonzero(~self.is_leaf)
        gains = self.costs[forks] - self.costs[self.children[forks]].sum(axis=1)
        gains[gains <= NOISE * self.costs[forks]] = 0
        return np.bincount(self.dims[forks], gains, minlength=n_dims)

    def as_kit_tree(self, labels: Sequence[Any]) -> Tree:
        """The same tree in the kit's nodes, given a label for each node."""
        built: dict[int, Tree] = {}
        questions = zip(self.dims.tolist(), self.thresholds.tolist(), self.children.tolist())
        for node, (dim, pos, (left, right)) in reversed(list(enumerate(questions))):
            if left == node:
                built[node] = Leaf(labels[node])
            else:
                built[node] = BinaryNode(dim, pos, built.pop(left), built.pop(right))
        return built[0]


def as_shares(amounts: np.ndarray) -> np.ndarray:
    """The amounts scaled to sum to 1, unless they are all 0."""
    return amounts / (amounts.sum() or 1.0)
