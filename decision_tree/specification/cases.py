"""A specification, and the cases that it gives."""

import functools
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from ..kit.calls import Run, call_code, evaluate, run_here
from ..kit.checks import SECONDS, has_failed
from ..kit.compare import fault_under, same, show
from ..kit.failures import WRONG, CheckFailed, TooSlow, crashed
from .draw import Draw

Rule = Callable[..., str | None]
# How many hidden inputs there are of each size. Small ones are rich in ties, and cheap.
HIDDEN = {1: 3, 2: 6, 3: 10, 4: 12, 5: 12, 6: 10, 8: 8, 11: 4, 16: 2}
STANDARD_ERRORS = 5  # A fair count is further off than this less than once in a million.


class Fault(str):
    """What a rule found wrong, and the node at which it did."""

    node: Any = None

    @classmethod
    def at(cls, node: Any, said: str) -> "Fault":
        fault = cls(said)
        fault.node = node
        return fault


def located(rule: Rule) -> Rule:
    """For a rule that recurses on its first argument, a tree. Feedback then marks the node."""

    @functools.wraps(rule)
    def locating(node: Any, *args: Any, **kwargs: Any) -> str | None:
        fault = rule(node, *args, **kwargs)
        return Fault.at(node, fault) if fault and not isinstance(fault, Fault) else fault

    return locating


@dataclass
class Case:
    """A call, and how to tell a right result: by `rule` or, without one, by the reference's."""

    code: str
    rule: Rule | None = None
    args: Sequence[Any] = ()
    reference: Callable[..., Any] | None = None
    hint: str = ""  # If it can fail for only one kind of reason.

    @functools.cached_property
    def expected(self) -> Any:
        return self.reference and self.reference(*self.args)

    def fault(self, result: Any) -> str | None:
        if isinstance(result, BaseException):
            return "it crashes"
        if self.rule:
            return fault_under(self.rule, result, *self.args)
        return None if same(result, self.expected) else "the result is wrong"

    def failure(self, result: Any) -> CheckFailed:
        if isinstance(result, BaseException):
            failure = crashed("The call", result)
        else:
            fault = str(self.fault(result))
            right = "" if self.rule else f"; expected {show(self.expected)}"
            rule = fault.partition("\n")[0]
            summary = f"{rule[0].upper()}{rule[1:]}." if self.rule else WRONG
            failure = CheckFailed(f"It returned {show(result)}{right}: {fault}.", summary)
        failure.call = self
        return failure


class Growing(NamedTuple):
    """Inputs of any size, for a fault that only size brings out."""

    size: str  # Such as "depth {}".
    inputs: Callable[[int], tuple | str]  # The arguments, or their code.
    largest: int
    tested: bool = (
        True  # Whether a hidden case is one larger still. If not, it is only for examples.
    )
    has_ties: bool = True  # If not, the reference's result serves in place of a slow rule.


@dataclass(eq=False)
class Specification:
    """`inputs` makes the arguments of one call. Give a `rule` where several results are right."""

    name: str
    inputs: Callable[[Draw], tuple]
    reference: Callable[..., Any]
    rule: Rule | None = None
    growing: Sequence[Growing] = ()
    # From a seed, what chance would seldom draw: arguments, or a `Case` that makes many calls.
    corners: Callable[[int], Sequence[Case | tuple | str]] = lambda seed: []
    largest: int = 16  # Size.
    times: int = 1  # A quick function can afford several times the usual number of inputs.

    def check(self, function: Callable[..., Any]) -> None:
        """For an exercise's last test. A function that has failed another is not charged again."""
        if not (has_failed(function) or (hasattr(function, "defers") and function.defers(self))):
            run = run_here(self.name, function, SECONDS, shallow=False)
            self.check_by(run, run)

    def check_by(self, run: Run, run_briefly: Run) -> None:
        """A large case that takes too long is let go, as the exercise may ask for no speed."""
        for cases, make in [(self._small, run), (self._large, run_briefly)]:
            is_large = cases is self._large
            while cases:
                results = make([case.code for case in cases])
                for case, result in zip(cases, results):
                    if case.fault(result) and not (is_large and isinstance(result, TooSlow)):
                        raise case.failure(result)
                cases = cases[len(results) :]

    def grown(self, growing: Growing, size: int) -> Case:
        case = self.case(growing.inputs(size))
        return case if growing.has_ties else replace(case, rule=None)

    def case(self, arguments: Case | tuple | str) -> Case:
        if isinstance(arguments, Case):
            return arguments
        if isinstance(arguments, str):
            return self.case_of(f"{self.name}({arguments})")
        return Case(call_code(self.name, arguments), self.rule, arguments, self.reference)

    def case_of(self, code: str) -> Case:
        bound = evaluate(code, self.name, lambda *args: args)
        return Case(code, self.rule, bound, self.reference)

    @functools.cached_property
    def _small(self) -> list[Case]:
        return [*self._drawn("hidden", 1).values(), *map(self.case, self.corners(271))]

    @functools.cached_property
    def _large(self) -> list[Case]:
        return [self.grown(each, each.largest + 1) for each in self.growing if each.tested]

    @property
    def hidden(self) -> list[Case]:
        return self._small + self._large

    @functools.cache  # noqa: B019
    def public(self, times: int) -> list[Case]:
        """Shortest first, and none of them hidden. There are about `times` as many."""
        hidden = {case.code for case in self.hidden}
        cases = [case for code, case in self._drawn("public", times).items() if code not in hidden]
        return sorted(cases, key=lambda case: len(case.code))

    def _drawn(self, seed: str, times: int) -> dict[str, Case]:
        cases = (
            self.case(self.inputs(Draw(f"{seed} {number}", size)))
            for size, count in HIDDEN.items()
            for number in range(count * times * self.times * (size <= self.largest))
        )
        return {case.code: case for case in cases}

    def twins(self) -> Iterator[list[Case]]:
        """Public inputs in threes, which differ only in their labels: see `kit.shared_mistakes`."""
        hidden = {case.code for case in self.hidden}
        for number in range(120):
            size, other = (3, 4, 8, 5, 6)[number % 5], ("signed", "words")[number % 2]
            kinds = [("counted", 2), ("counted", 3), (other, 3)]
            three = [self.case(self.inputs(Draw(f"twins {number}", size, *k))) for k in kinds]
            if not hidden & {case.code for case in three}:
                yield three


def equal_chances(counts: Any, chances: Mapping[Any, float], what: str) -> str | None:
    """Whether `counts` are what many draws with these `chances` give."""
    total = sum(counts.values())
    gaps = {}  # In standard errors.
    for outcome in [*chances, *counts]:
        chance = chances.get(outcome, 0)
        spread = math.sqrt(total * chance * (1 - chance)) or 1e-9
        gaps[outcome] = abs(counts.get(outcome, 0) - total * chance) / spread
    if gaps[worst := max(gaps, key=gaps.__getitem__)] <= STANDARD_ERRORS:
        return None
    seen, fair = counts.get(worst, 0), total * chances.get(worst, 0)
    return f"{what}\n{show(worst)} comes up {seen} times, and should about {fair:.0f} times."
