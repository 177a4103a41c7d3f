"""Recognise a mistake by what a function returns on some small, public calls."""

import builtins
import contextlib
import functools
import hashlib
import json
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from .attempts import attempt
from .calls import SILENCE, Run
from .compare import same
from .failures import TooSlow
from .nodes import Node
from .plain import Unknown, decode, parts
from .seals import fits
from .shared_mistakes import Evidence, shared_mistake
from .splits import Split

SECONDS = 2
# A function has a known mistake if it fails the mistake's own example in the same way, and so too
# this share of the calls that either of them fails. A wrong hint would do more harm than none.
LIKENESS = 3 / 4
# With a second slip it fails more calls, and some in other ways. The mistake then needs this many
# calls in common, and the function must be right on hardly any that the mistake fails.
LIKENESS_OF_TWO, FEWEST_ALIKE = 1 / 3, 5
# Two errors of one type are alike if their messages have the same of these words. The rest of a
# message changes with the names in the code, and with the version of Python.
TELLING_WORDS = re.compile(r"NoneType|ndarray'|'Leaf|Node'|'Counter|empty|unpack|ambiguous|cast")


class Diagnosis(NamedTuple):
    hint: str
    call: str  # One that the hint explains.
    result: Any  # What the function gave, or its error.
    expected: Any
    explains_all: bool


def by_hand_hint(name: str, answer: Any, known: dict[str, Any]) -> str:
    seals = known.get(name, {}).get("seals", {})
    return next((hint for seal, hint in seals.items() if fits(name, answer, seal)), "")


def diagnose(name: str, run: Run, known: dict[str, Any]) -> Diagnosis | None:
    """`known` is what `answers.compiling` wrote."""
    entry = known.get(name, {})
    if not (calls := entry.get("calls")):
        return None
    # The last call is made twice, to see whether the function keeps something between calls.
    results = run([f"globals_read({name})", *calls, calls[-1]])
    if len(results) < len(calls) + 2 or isinstance(results[-1], TooSlow):
        return None
    read, *results, again = results
    expected = decode(entry["expected"])
    wrong = wrong_signatures(results, expected)
    data = [word for word in entry["data"] if isinstance(read, list) and word in read]
    varies = signature(again) != signature(results[-1])
    found = shared_mistake(Evidence(results, expected, wrong, entry["twins"], data, varies))
    scores = [
        (_likeness(wrong, m, entry["tied"]), _likeness(wrong, m, [])) for m in entry["mistakes"]
    ]
    likeness = max(scores, default=(0, 0))[0]
    if likeness >= (LIKENESS if found else LIKENESS_OF_TWO) and not data:
        best = entry["mistakes"][scores.index(max(scores))]
        found = best["hint"], best["example"]
    if not found:
        return None
    hint, number = found
    return Diagnosis(hint, calls[number], results[number], expected[number], (1, 1) in scores)


def _likeness(wrong: list[str], mistake: dict[str, Any], tied: list[int]) -> float:
    """On the `tied` calls a difference tells nothing, as several results are right."""
    theirs, own = mistake["wrong"], mistake["example"]
    if not wrong[own] or wrong[own] != theirs[own]:
        return 0
    pairs = [
        pair for n, pair in enumerate(zip(wrong, theirs)) if n not in tied or pair[0] == pair[1]
    ]
    alike = sum(mine == other != "" for mine, other in pairs)
    likeness = alike / sum(bool(mine or other) for mine, other in pairs)
    against = sum(bool(other) and not mine for mine, other in pairs)
    # Many slips give 0 or 1. A crash, or a third value, tells more.
    is_telling = (
        wrong[own][0] == "!" or len({mine for mine, other in pairs if mine == other != ""}) > 2
    )
    is_one_of_two = is_telling and alike >= max(FEWEST_ALIKE, 4 * against)
    return likeness if likeness >= LIKENESS or is_one_of_two else 0


def wrong_signatures(results: list[Any], expected: list[Any]) -> list[str]:
    """Empty where the result is the expected one."""
    texts = ["" if same(mine, right) else signature(mine) for mine, right in zip(results, expected)]
    return [text and text * (text != signature(right)) for text, right in zip(texts, expected)]


def signature(result: Any) -> str:
    """A short text that is the same for two results, or two errors, that are alike."""
    if isinstance(result, BaseException):
        text = f"{_family(result)} {sorted({*TELLING_WORDS.findall(str(result))})}"
    else:
        text = _canonical(result)
    short = hashlib.sha256(text.encode(errors="replace")).hexdigest()[:6]
    return "!" * isinstance(result, BaseException) + short


def _canonical(value: Any) -> str:
    value = value.tolist() if isinstance(value, np.ndarray) else value
    if isinstance(value, float):
        return repr(int(value) if (value := round(value, 4)).is_integer() else value)
    if isinstance(value, Split):  # Its rows may be in any order, and its counts left out.
        return f"Split{_canonical([value.dim, value.pos])}"
    if isinstance(value, Node):
        return f"{type(value).__name__}{_canonical(parts(value))}"
    if isinstance(value, dict):
        return repr(sorted(f"{_canonical(key)}: {_canonical(item)}" for key, item in value.items()))
    if not isinstance(value, list | tuple | frozenset):
        return repr(int(value) if isinstance(value, bool) else value)
    match value:
        case (dim, str("not in"), tuple(values) | list(values) | frozenset(values)):
            return f"{dim} not in {sorted(map(str, values))}"
    # Rules, their conditions and trees may come in any order.
    items = [*map(_canonical, value)]
    is_unordered = isinstance(value, frozenset) or all(isinstance(i, tuple | Node) for i in value)
    return f"[{', '.join(sorted(items) if is_unordered else items)}]"


def behaviour(function: Callable[..., Any], args: Any) -> Any:
    """What `function` returns, or which error it raises."""
    try:
        with contextlib.redirect_stdout(SILENCE), contextlib.redirect_stderr(SILENCE):
            return attempt(function, args, {}, SECONDS)
    except (Exception, SystemExit) as error:
        return Unknown(f"crashes with {_family(error)}")


def _family(error: BaseException) -> str:
    return next(kind.__name__ for kind in type(error).__mro__ if kind.__name__ in vars(builtins))


@functools.cache
def released(notebook: str) -> dict[str, Any]:
    """The mistakes that came with the kit. Two handouts in one folder may both have a `predict`."""
    files = [*Path(__file__).parent.glob(f"hints/{notebook or '*'}.json")]
    return json.loads(files[0].read_bytes()) if len(files) == 1 else {}
