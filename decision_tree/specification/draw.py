"""The seeded choices from which one input is made."""

import random
from collections.abc import Sequence
from typing import Any, TypeVar

import numpy as np

Option = TypeVar("Option")
# Each is in order, so that renaming the labels changes no tie.
LABELS: dict[str, Sequence[Any]] = {
    "counted": range(6),
    "signed": (-8, -2, -1, 0, 3, 1000),
    "words": ("Oak", "fir", "oak", "oak tree", "sweet chestnut", "yew"),
    "numerals": ("1", "10", "100", "1000", "1000.0", "1000.00"),  # Each starts the next.
    "large": range(10**9, 10**9 + 6),
}


class Draw:
    """`size` is about the number of rows. Each input has its own kind of label and classes."""

    def __init__(self, seed: str, size: int, kind: str = "", classes: int = 0) -> None:
        self.size, self.random = size, random.Random(f"{seed} {size}")
        # Labels have a generator of their own, so that fixing them changes no other choice.
        own = random.Random(f"labels {seed} {size}")
        kind = kind or own.choice(["counted", "signed", "words", *LABELS])
        classes = classes or own.choice([2, 2, 2, 3, 3, 4, 6])
        some = own.sample(LABELS[kind], classes)
        self.classes = [*range(classes)] if kind == "counted" else sorted(some)

    def choice(self, *options: Option) -> Option:
        return self.random.choice(options)

    def count(self, most: int, least: int = 1) -> int:
        """Up to `most`, and no more than the size allows."""
        return self.random.randint(least, max(least, min(most, self.size)))

    def label(self) -> Any:
        return self.classes[int(self.random.random() * len(self.classes))]

    def labels(self, count: int | None = None) -> np.ndarray:
        return np.array([self.label() for _ in range(count or self.size)])

    def array(self, values: Sequence[Any], *shape: int) -> np.ndarray:
        return np.array(self.random.choices(values, k=int(np.prod(shape)))).reshape(shape)

    def rng(self) -> np.random.Generator:
        return np.random.default_rng(self.random.randrange(1000))
