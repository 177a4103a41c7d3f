"""Whether warnings are errors. Scratch work further down must not change that for an answer."""

import contextlib
import warnings
from collections.abc import Iterator

import numpy as np


class Strictness:
    """As it is when this is made."""

    def __init__(self) -> None:
        self.floats, self.filters = np.geterr(), [*warnings.filters]

    @contextlib.contextmanager
    def restored(self) -> Iterator[None]:
        with np.errstate(**self.floats), warnings.catch_warnings():
            warnings.filters = [*self.filters]
            yield
