"""Minimal cost-complexity pruning."""

import heapq

import numpy as np

from .criterion import NOISE
from .flat_tree import FlatTree


def prune(tree: FlatTree, alpha: float) -> FlatTree:
    """The smallest subtree with the least mean impurity plus `alpha` for each leaf.

    Cutting the weakest link again and again gives the same tree as this one pass from the bottom.
    """
    price = alpha * int(tree.sizes[0])
    least = tree.costs + price  # The least that each node's subtree can cost, as far as is known.
    is_leaf, thresholds = tree.is_leaf, tree.thresholds.copy()
    for nodes in reversed(list(tree.levels())):
        forks = nodes[~is_leaf[nodes]]
        if_kept = least[tree.children[forks]].sum(axis=1)
        thresholds[forks[least[forks] <= if_kept * (1 + NOISE)]] = np.inf
        least[forks] = np.minimum(least[forks], if_kept)
    return tree._replace(thresholds=thresholds).subtree(0)


def pruning_path(tree: FlatTree) -> np.ndarray:
    """Cut the weakest link again and again. Two lines: each one's strength, and the impurity left."""
    costs, kept, links = tree.costs.tolist(), tree.costs.tolist(), [0] * len(tree.costs)
    parents, forks = [-1] * len(costs), np.flatnonzero(~tree.is_leaf)[::-1]
    for fork, (left, right) in zip(forks.tolist(), tree.children[forks].tolist()):
        kept[fork], links[fork] = kept[left] + kept[right], links[left] + links[right] + 1
        parents[left] = parents[right] = fork

    def strength(fork: int) -> float:
        return (costs[fork] - kept[fork]) / links[fork]

    path, waiting = [(0.0, kept[0])], sorted((strength(fork), fork) for fork in forks.tolist())
    while links[0]:
        known, fork = heapq.heappop(waiting)
        above = [fork]
        while above[-1]:
            above.append(parents[above[-1]])
        if not all(links[node] for node in above):
            continue  # It went with an earlier cut.
        if strength(fork) > known:  # A cut below it has made it stronger.
            heapq.heappush(waiting, (strength(fork), fork))
            continue
        rise, lost = costs[fork] - kept[fork], links[fork]
        for node in above:
            kept[node], links[node] = kept[node] + rise, links[node] - lost
        path.append((max(known, path[-1][0]), kept[0]))
    return np.array(path).T / int(tree.sizes[0])
