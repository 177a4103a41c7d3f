"""Score every pair by the rare things that the two share, and keep those that stand out."""

import math
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

import numpy as np
from scipy import sparse

from .traits import KINDS, Work

WORTH_A_LOOK = 0.35  # Identical work scores about 0.9, and most honest pairs under 0.1.
MOST_PAIRS, BLOCK, PARTNERS = 100, 250, 6
# It takes about this many unique traits of a kind to say much, however short the work.
ENOUGH = {"words": 4, "passages": 10, "structure": 6, "wording": 25, "mistakes": 3, "cells": 0.3}
# Beyond this it is a usual name, a common slip, or a file that a tutor gave out.
MOST_WHO_SHARE = {"wording": 3, "mistakes": 4, "cells": 8}


class Pair(NamedTuple):
    score: float
    one: int
    other: int
    kinds: list[str]  # In which they are most alike.


class Likeness:
    """Of one kind: the cosine of two sets of traits, each weighted by its rarity."""

    def __init__(self, kind: str, works: list[Work]) -> None:
        columns: dict[str, int] = {}
        places = [columns.setdefault(t, len(columns)) for work in works for t in work.traits[kind]]
        ends = np.cumsum([0, *(len(work.traits[kind]) for work in works)])
        shape = len(works), len(columns)
        has = sparse.csr_array((np.ones(len(places), np.float32), places, ends), shape)
        counts, size = has.sum(axis=0), max(len(works), 30)  # In a tiny class nothing is rare.
        weights = np.log(size / counts) * (counts <= MOST_WHO_SHARE.get(kind, len(works) / 2 + 1))
        totals = has @ weights
        self.lengths = np.sqrt(totals + max(np.median(totals), ENOUGH[kind] * math.log(size)))
        shared = np.flatnonzero((counts > 1) & (weights > 0))
        self.rows = has[:, shared].multiply(np.sqrt(weights[shared])).tocsr()
        self.columns = self.rows.T.tocsr()

    def of(self, block: slice) -> np.ndarray:
        return (
            (self.rows[block] @ self.columns).toarray() / self.lengths[block, None] / self.lengths
        )


def ranked(works: list[Work], groups: list[str], current: int) -> list[Pair]:
    """The closest pairs, most alike first. Only the first `current` works are this year's.

    Works of one group are not paired. A pair counts for less if many others are nearly as close.
    """
    closest, usual = (
        [*_closest(works, np.unique(groups, return_inverse=True)[1])],
        [0.0] * len(works),
    )
    for one, pairs in groupby(closest, key=lambda pair: pair.one):
        usual[one] = sum(pair.score for pair in [*pairs][1:]) / (PARTNERS - 1)
    found = {
        (min(one, other), max(one, other)): (2 * score - (usual[one] + usual[other]) / 2, kinds)
        for score, one, other, kinds in closest
        if min(one, other) < current
    }
    scored = (Pair(score, *both, kinds) for both, (score, kinds) in found.items())
    return sorted(scored, key=lambda pair: -pair.score)[:MOST_PAIRS]


def _closest(works: list[Work], groups: np.ndarray) -> Iterator[Pair]:
    """Honest work is often alike in one way, so a score is the geometric mean of the two strongest."""
    likenesses = [Likeness(kind, works) for kind in KINDS]
    for start in range(0, len(works), BLOCK):
        block = slice(start, min(start + BLOCK, len(works)))
        parts = np.stack([likeness.of(block) for likeness in likenesses])
        first = second = parts[KINDS.index("cells")]  # A shared id is no chance, and counts twice.
        for part in parts:
            first, second = np.maximum(first, part), np.maximum(second, np.minimum(first, part))
        scores = np.sqrt(first * second) * (groups[block, None] != groups)
        for row, partners in enumerate(np.argsort(-scores, axis=1, kind="stable")[:, :PARTNERS]):
            for other in (other for other in partners.tolist() if scores[row, other]):
                kinds = [
                    k
                    for k, part in zip(KINDS, parts[:, row, other])
                    if part >= 0.9 * second[row, other]
                ]
                yield Pair(float(scores[row, other]), start + row, other, kinds)
