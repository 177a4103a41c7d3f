"""Give each exercise that lost marks its examples and its hint.

They come from a fresh run of the notebook, which is sent only public calls. So whatever the
student's code returns or raises there can be quoted.
"""

import contextlib
import functools
from collections.abc import Iterator

from ...kit.diagnosis import by_hand_hint, diagnose
from ...specification import Case
from ...specification.examples import Failed, Search
from ...specification.showing import shown
from ..notebook.cells import exercise_of
from ..notebook.verdicts import Example, Verdict
from ..sandbox.process import Died
from .outcomes import Outcome
from .proxies import Proxies

SECONDS = 0.1  # For one batch of calls, and for bettering an example that has been found.
LONG_SECONDS = 1  # For one large input, and for all the calls that find a hint.


def explain(proxies: Proxies, outcomes: dict[str, Outcome], verdicts: dict[str, Verdict]) -> None:
    student, first, fresh = proxies.student, dict[str, str](), None
    for cell, outcome in outcomes.items():
        if outcome.failure and outcome.failure.attempted:
            first.setdefault(exercise_of(cell), cell)
    known = student.master.mistakes
    for name in first.keys() & proxies.values.keys():
        verdicts[first[name]].hint = by_hand_hint(name, proxies.values[name], known)
    functions = [n for n in first if n in known or n in proxies.specified if n in proxies.functions]
    for name in sorted(functions, key=lambda name: outcomes[first[name]].substitutes):
        verdict, retry = verdicts[first[name]], outcomes[first[name]].retry
        if fresh != (kind := ([*retry.substitutes], retry.cells)):
            proxies.ran, fresh = student.run(retry), kind
        if proxies.is_defined(name):
            with contextlib.suppress(Died):
                for example in _examples(proxies, name):
                    verdict.examples.append(example)
            verdict.hint = next((e.hint for e in verdict.examples if e.hint), "")


def _examples(proxies: Proxies, name: str) -> Iterator[Example]:
    run, is_slow = functools.partial(proxies.calls, name, shallow=True), proxies.was_slow(name)
    hints = functools.partial(run, seconds=LONG_SECONDS)
    found = None if is_slow else diagnose(name, hints, proxies.student.master.mistakes)
    specification = proxies.specified.get(name)
    hint, explained = found.hint if found else "", None
    if found:
        case = specification.case_of(found.call) if specification else Case(found.call)
        case.reference = lambda *_: found.expected
        # One draw of a random function breaks no rule. The hint then goes with the search's example.
        if case.fault(found.result):
            yield Example(**shown(explained := Failed(case, found.result), hint))
    if not specification or (found and explained and found.explains_all):
        return
    deep = functools.partial(proxies.calls, name, seconds=SECONDS if is_slow else LONG_SECONDS)
    search = Search(specification, functools.partial(run, seconds=SECONDS), deep, is_slow)
    for failed in search.smallest(SECONDS / 2):
        if not explained or failed.is_crash != explained.is_crash:
            is_its_own = found and found.explains_all and not explained
            yield Example(**shown(failed, hint if is_its_own else ""))
