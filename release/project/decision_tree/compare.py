"""Whether two results agree, and how to show one in a line."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from .nodes import Node
from .plain import parts
from .splits import Split

TOLERANCE = 1e-4
LONGEST_TEXT = 240


def same(got: Any, expected: Any, tolerance: float = TOLERANCE) -> bool:
    """Lists, tuples and arrays all serve as sequences, and any kind of number as a number."""
    if type(got) is type(expected) and type(got) in (int, str) and got == expected:
        return True
    got, expected = _native(got), _native(expected)
    if isinstance(expected, int | float):
        return (
            isinstance(got, int | float) and abs(got) < 1e308 and abs(got - expected) <= tolerance
        )
    if isinstance(expected, Node):
        return type(got) is type(expected) and same(parts(got), parts(expected), tolerance)
    if isinstance(expected, Mapping):
        if not isinstance(got, Mapping) or got.keys() != expected.keys():
            return False
        return all(same(got[key], item, tolerance) for key, item in expected.items())
    if isinstance(expected, list | tuple):
        if not isinstance(got, list | tuple) or len(got) != len(expected):
            return False
        return all(same(mine, theirs, tolerance) for mine, theirs in zip(got, expected))
    return type(got) is type(expected) and got == expected


def fault_under(rule: Callable[..., str | None], result: Any, *args: Any, **kwargs: Any) -> Any:
    """What `rule` finds wrong with `result`, which may be of a kind that the rule cannot read."""
    try:
        return rule(result, *args, **kwargs)
    except (TypeError, ValueError, AttributeError, LookupError):
        return "the result is not of the kind that the exercise asks for"


def show(value: Any, longest: int | None = LONGEST_TEXT) -> str:
    text = _text(value)
    if longest is None or len(text) <= longest:
        return text
    return text[:longest] + (f" ... ({len(value)} items)" if isinstance(value, list) else " ...")


def _text(value: Any) -> str:
    value = _native(value)
    if isinstance(value, float):
        return f"{value + 0.0:.{6 if abs(value) < 100 else 13}g}"
    if isinstance(value, Split):
        shown = ("dim", "pos", "y_left", "y_right")
        named = [f"{name}={_text(getattr(value, name))}" for name in shown]
        return f"Split({', '.join(named)}{', no counts' if value.counts_left is None else ''})"
    if isinstance(value, Node):
        return f"{type(value).__name__}({_text(parts(value))[1:-1]})"
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{_text(key)}: {_text(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list | tuple):
        items = ", ".join(_text(item) for item in value[:LONGEST_TEXT])
        return f"[{items}]" if isinstance(value, list) else f"({items}{',' * (len(value) == 1)})"
    return "rng" if isinstance(value, np.random.Generator) else repr(value)


def _native(value: Any) -> Any:
    return value.tolist() if isinstance(value, np.ndarray | np.generic) else value
