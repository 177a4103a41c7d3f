"""Print and compare lists of rules, each `(conditions, label)` with `(dim, operator, value)`."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from .compare import show

SHAPE = "each rule must be (conditions, label), and each condition (dim, operator, value)"


def print_rules(rules: Iterable[Any], columns: Sequence[str] | None = None) -> None:
    """Print one rule a line, naming the `columns`."""
    for conditions, label in rules:
        premise = " and ".join(_in_words(columns, *condition) for condition in conditions)
        print(f"if {premise} then {label}" if premise else f"always {label}")


def same_rules_as(expected: Iterable[Any], or_more: bool = False) -> Callable[..., str | None]:
    """For `call(...).obeys`: the result has the `expected` rules, and no order matters."""
    listed = list(expected)
    wanted = _unordered(listed)

    def fault(result: Any, *_: Any) -> str | None:
        try:
            got = _unordered(result)
        except (TypeError, ValueError):
            return SHAPE
        if got == wanted or (or_more and got > wanted):
            return None
        if got > wanted:
            return "there is a rule too many"
        lacking = next(rule for rule in listed if _unordered([rule]) & (wanted - got))
        what = "is missing" if got < wanted else "has the wrong conditions or the wrong label"
        return f"a rule {what}\nIt lacks {show(lacking)}."

    return fault


def _in_words(columns: Sequence[str] | None, dim: int, operator: str, value: Any) -> str:
    name = f"column {dim}" if columns is None else columns[dim]
    if operator == "not in":
        return f"{name} is not in {{{', '.join(map(str, value))}}}"
    return f"{name} {'is' if operator == '==' else operator} {value}"


def _unordered(rules: Iterable[Any]) -> Counter:
    return Counter(
        (frozenset(Counter(_hashable(*condition) for condition in conditions).items()), label)
        for conditions, label in rules
    )


def _hashable(dim: int, operator: str, value: Any) -> tuple:
    return dim, operator, frozenset(value) if operator == "not in" else value
