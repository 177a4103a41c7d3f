"""Tell which of the packaged answers still apply, once an instructor has edited a notebook."""

from collections.abc import Mapping
from typing import Any

from ..kit.calls import call_code, run_here
from ..kit.compare import same
from ..specification import Specification
from .bank import Answer, packaged_solution
from .compiling import SECONDS, define


def changed_exercises(
    packaged: list[Answer], reference: dict[str, Any], specifications: Mapping[str, Specification]
) -> list[str]:
    """Those that now ask for something else. `reference` is the solved notebook's names."""
    changed = []
    for name in dict.fromkeys(a.exercise for a in packaged):
        own = [answer for answer in packaged if answer.exercise == name]
        try:
            agrees = _agrees(name, own, reference, specifications.get(name))
        except Exception:  # Such as a name that the notebook no longer has.
            agrees = False
        changed += [name] * (not agrees)
    return changed


def _agrees(
    name: str, own: list[Answer], reference: dict[str, Any], specification: Specification | None
) -> bool:
    """Whether what the bank takes for right is right here."""
    if not callable(reference[name]):
        rights = (define(name, answer.write(""), reference) for answer in own if not answer.hint)
        return same(next(rights, reference[name]), reference[name], 1e-3)
    calls = [*dict.fromkeys(call_code(name, answer.example) for answer in own if answer.hint)]
    ours = run_here(name, define(name, packaged_solution(name), reference), SECONDS)(calls)
    theirs = run_here(name, reference[name], SECONDS)(calls)
    return all(
        same(one, other) or (specification and not specification.case_of(call).fault(one))
        for call, one, other in zip(calls, ours, theirs, strict=True)
    )
