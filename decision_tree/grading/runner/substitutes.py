"""Put the reference's function in place of a student's, so that their other code fits it."""

import contextlib
import copy
import inspect
from collections.abc import Callable, Iterator
from types import FunctionType
from typing import Any

import numpy as np

from decision_tree.attempts import time_limit

SEQUENCES: dict[Any, Any] = {list: list, tuple: tuple, np.ndarray: np.array, Iterator: iter}
MOST_TRIALS, TRIAL_SECONDS = 3, 0.3


def substitute(own: Any, reference: Callable[..., Any]) -> Callable[..., Any]:
    """`reference`, but taking the keywords of `own` and returning the same kind of sequence."""
    original, kinds, trials = own, list[type](), [None] * MOST_TRIALS

    def call(*args: Any, **kwargs: Any) -> Any:
        try:
            result = reference(*args, **kwargs)
        except TypeError:
            bound = inspect.signature(original).bind(*args, **kwargs)
            result = reference(*bound.args, **bound.kwargs)
        if not isinstance(result, list | np.ndarray):
            return result
        if trials and not kinds:  # Only calling the student's function tells what it returns.
            trials.pop()
            with contextlib.suppress(BaseException), time_limit(TRIAL_SECONDS):
                kinds.append(type(original(*copy.deepcopy(args), **copy.deepcopy(kwargs))))
        fitting = (make for kind, make in SEQUENCES.items() if kinds and issubclass(kinds[0], kind))
        return next(fitting, lambda same: same)(result)

    if isinstance(own, FunctionType) and not own.__closure__:
        # Change `own` itself too, as the student's modules may hold it under any name.
        original = FunctionType(own.__code__, own.__globals__, None, own.__defaults__)
        original.__kwdefaults__ = own.__kwdefaults__
        own.__code__, own.__kwdefaults__ = _forward.__code__, {"_to": call}
    return call


def _forward(*args: Any, _to: Callable[..., Any], **kwargs: Any) -> Any:
    return _to(*args, **kwargs)
