"""Mistakes that any exercise can have. Each hint says only what the evidence shows."""

import re
from typing import Any, NamedTuple

from .compare import same

NO_RETURN = "Nothing is returned. Working out a value, or printing it, does not hand it back."
TWO_CLASSES = (
    "It is right for the labels 0 and 1, and wrong once there is a third class. "
    "Look for a step that works only for two classes."
)
LABELS_AS_NUMBERS = (
    "It is right on the same input with the labels 0, 1, 2 and so on. Labels are only names, and may "
    "be strings or negative: do not use them as positions, calculate with them, or convert them."
)
# By a pattern in the error's type and message.
CRASHES = {
    "'Leaf' object has no attribute": "A Leaf has only a `label`. Test for a leaf before you read "
    "any other field, also at the top of the tree.",
    "Node' object has no attribute 'label'": "Only a Leaf has a `label`, and this node is a question.",
    "cannot assign to field": "A node cannot be changed. Make a new one.",
    "'numpy.ndarray' object has no attribute": "This is a numpy array, which lacks the methods of a "
    "list. `.tolist()` makes a list of it.",
    "for [-+]=?: 'NoneType' and 'int'|'NoneType' and 'int'|'int' and 'NoneType'": "One of the values "
    "in this line is None, which is not a number. Deal with that case first.",
    "NoneType": "Something in this line is None. Find where it comes from, and deal with that case.",
    "truth value of an": "An `if`, `and` or `or` got a whole array. Compare one item at a time, or "
    "use `len`, `.any()` or `.all()`.",
    "empty (sequence|axes)|is empty|zero-size array": "This line needs at least one item, and here "
    "there is none. Deal with that case first.",
    "^ZeroDivisionError": "This line divides by 0. Which count is 0 for this input?",
    "^NameError": "A function should use only its arguments, its own variables and other functions. "
    "Check the spelling of this name.",
    "^UnboundLocalError": "For this input, the variable is read before any line has set it.",
}


class Evidence(NamedTuple):
    """What a function did on the public calls."""

    results: list[Any]
    expected: list[Any]
    wrong: list[str]  # Empty where the result is the expected one.
    # Calls with just one right result, in threes that differ only in their labels: 0 and 1, then
    # three classes or more, then those under other names.
    twins: list[list[int]]
    data: list[str]  # The notebook's variables that it reads.
    varies: bool  # Whether the last call, made again, gave another result.


def shared_mistake(seen: Evidence) -> tuple[str, int] | None:
    """A hint, and the number of a call that it explains."""
    results, expected, wrong = seen.results, seen.expected, seen.wrong
    sure = sorted({number for three in seen.twins for number in three}) or range(len(wrong))
    if not (failed := [number for number in sure if wrong[number]]):
        return None
    if all(result is None for result in results):
        return NO_RETURN, failed[0]
    if seen.data:
        return (
            f"It reads `{seen.data[0]}`, a variable of the notebook. Use only its arguments.",
            failed[0],
        )
    if all(
        expected[number] is None and not isinstance(results[number], BaseException)
        for number in failed
    ):
        return "Here the exercise asks for None itself, and for nothing in its place.", failed[0]
    if seen.varies and seen.twins:
        said = "It keeps something from one call to the next, so the same call gives different "
        return said + "results. Look for a list or a dictionary as a default argument.", failed[-1]
    if hint := _numerical([(results[number], expected[number]) for number in sure]):
        return hint, failed[0]
    many = [many for _, many, _ in seen.twins if wrong[many]]
    if len(many) > 1 and not any(wrong[two] for two, _, _ in seen.twins):
        return TWO_CLASSES, many[0]
    renamed = [renamed for _, many, renamed in seen.twins if wrong[renamed] and not wrong[many]]
    return (LABELS_AS_NUMBERS, renamed[0]) if len(renamed) > 1 else None


def _numerical(pairs: list[tuple[Any, Any]]) -> str:
    """How the results follow from the right ones, if one simple step does it for all of them."""
    if not all(isinstance(n, int | float) and abs(n) < 1e300 for pair in pairs for n in pair):
        return ""
    if len({round(right, 3) for _, right in pairs}) < 4 or all(same(*pair) for pair in pairs):
        return ""
    if len(results := {got for got, _ in pairs}) < 3:
        return "The result is the same for every input that was tried." * (len(results) == 1)
    got, right = max(pairs, key=lambda pair: abs(pair[1]))
    factor, gap = got / right, got - right
    is_telling = min(abs(factor), abs(factor - 1)) > 1e-3
    steps: list[tuple[Any, str]] = [
        *(
            (lambda x, n=n: round(x, n), "The result is rounded. Return it in full.")
            for n in range(4)
        ),
        (int, "The fraction is cut off. Look for `//`, `int` or an array of integers."),
        (lambda x: -x, "The sign is the wrong way round."),
        (lambda x: 1 - x, "Every result is 1 minus the right one."),
        (lambda x: x + gap, f"Every result is {abs(gap):.3g} too {'high' if gap > 0 else 'low'}."),
        (lambda x: x * factor, f"Every result is {factor:.3g} times the right one." * is_telling),
    ]
    return next((hint for step, hint in steps if all(same(a, step(b)) for a, b in pairs)), "")


def crash_hint(error: BaseException) -> str:
    said = f"{type(error).__name__}: {error}"
    return next((hint for pattern, hint in CRASHES.items() if re.search(pattern, said)), "")
