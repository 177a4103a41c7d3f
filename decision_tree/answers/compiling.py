"""Turn mistakes into data that a release can carry: inputs, results and hints, but no code."""

import json
import random
import warnings
from collections.abc import Callable, Mapping
from itertools import islice
from typing import Any

import numpy as np

from ..kit.calls import call_code, run_here
from ..kit.diagnosis import signature, wrong_signatures
from ..kit.plain import encode
from ..kit.seals import sealed
from ..specification import Specification
from .bank import Answer

TWINS, LONGEST_RESULT = 10, 2500
SECONDS = 5


def compile_mistakes(
    answers: list[Answer],
    solutions: dict[str, str],
    reference: dict[str, Any],
    specifications: Mapping[str, Specification],
    data: list[str],
) -> dict[str, Any]:
    """For each exercise, what `kit.diagnosis` needs.

    `reference` is the solved notebook's names, and `data` names the variables of its locked cells.
    """
    known: dict[str, Any] = {}
    for name, solution in solutions.items():
        sources = {a: a.write(solution) for a in answers if a.exercise == name}
        defined = {a: define(name, source, reference) for a, source in sources.items() if source}
        if callable(reference[name]) and (defined or name in specifications):
            with warnings.catch_warnings(action="ignore"):  # Some mistakes divide by 0.
                entry = _compile_functions(name, defined, reference[name], specifications.get(name))
            known[name] = entry | {"data": data}
        elif defined:
            known[name] = {"seals": {sealed(name, v): a.hint for a, v in defined.items() if a.hint}}
    return known


def define(name: str, source: str, reference: dict[str, Any]) -> Any:
    namespace = dict(reference)
    exec(source, namespace)
    return namespace[name]


def _compile_functions(
    name: str,
    answers: dict[Answer, Callable[..., Any]],
    reference: Callable[..., Any],
    specification: Specification | None,
) -> dict[str, Any]:
    def results(function: Callable[..., Any], calls: list[str]) -> list[Any]:
        random.seed(0)  # For a right answer that breaks ties at random.
        np.random.seed(0)
        found = run_here(name, function, SECONDS)(calls)
        if len(found) < len(calls):
            raise TimeoutError(
                f"An answer to {name} in the bank never ends on {calls[len(found) - 1]}."
            )
        return found

    rights = [function for answer, function in answers.items() if not answer.hint]

    def has_one_result(calls: list[str]) -> bool:
        """Where ties are possible, the bank's right answers break them in different ways."""
        expected = results(reference, calls)
        is_short = len(json.dumps(encode(expected))) < LONGEST_RESULT
        others = rights if specification and specification.rule else []
        alike = (
            [*map(signature, results(f, calls))] == [*map(signature, expected)] for f in others
        )
        return is_short and all(alike)

    threes: list[list[str]] = []
    if specification and (rights or not specification.rule):
        drawn = ([case.code for case in three] for three in specification.twins())
        threes = sorted(
            islice(filter(has_one_result, drawn), TWINS), key=lambda three: len(three[0])
        )
    examples = {a: call_code(name, a.example) for a in answers if a.hint}
    calls = [*dict.fromkeys([*examples.values(), *(call for three in threes for call in three)])]
    expected = results(reference, calls)
    return {
        "calls": calls,
        "expected": [*map(_stable, expected)],
        "tied": [
            n
            for n, call in enumerate(calls[: len({*examples.values()})])
            if not has_one_result([call])
        ],
        "twins": [[calls.index(call) for call in three] for three in threes],
        "mistakes": [
            {
                "hint": answer.hint,
                "example": calls.index(call),
                "wrong": wrong_signatures(results(answers[answer], calls), expected),
            }
            for answer, call in examples.items()
        ],
    }


def _stable(result: Any) -> Any:
    """The same bytes on every machine, whatever its rounding noise or its order of sets."""

    def in_order(tagged: dict[str, Any]) -> dict[str, Any]:
        unordered = ("dict", "counter", "set")
        return {
            tag: sorted(body, key=json.dumps) if tag in unordered else body
            for tag, body in tagged.items()
        }

    text = json.dumps(encode(result.tolist() if isinstance(result, np.ndarray) else result))
    return json.loads(
        text, parse_float=lambda digits: round(float(digits), 7) + 0.0, object_hook=in_order
    )
