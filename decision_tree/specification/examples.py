"""Find a small public input on which a function fails."""

import time
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from ..kit.calls import Run
from ..kit.failures import TooSlow
from .cases import Case, Growing, Specification

BATCH = 16
FEW, MANY = 1, 8  # Times as many public inputs as hidden ones: to try first, and to try last.
LARGE = 10
ONLY_LARGE = (
    "Small inputs are right. Look for a fixed limit, a cut-off or rounding that takes a small number "
    "for 0, or a type of number that is too narrow."
)
ONLY_CLOSE = (
    "It goes wrong only where two numbers are very close, for their size. Look for `isclose`, "
    "`allclose`, rounding or a tolerance that the exercise does not ask for."
)


class Failed(NamedTuple):
    case: Case
    result: Any  # Or the error.
    size: str = ""  # In words, if the failure needs size.
    hint: str = ""  # From the inputs on which the function is right.

    @property
    def is_crash(self) -> bool:
        return isinstance(self.result, BaseException)


class Search:
    def __init__(self, specification: Specification, run: Run, deep: Run, is_slow: bool) -> None:
        """`deep` is for large inputs. A slow call is a failure only if the function `is_slow`."""
        self.specification, self.run, self.deep, self.is_slow = specification, run, deep, is_slow
        self.is_over = False

    def smallest(self, seconds: float) -> list[Failed]:
        """The smallest failure, and the first that differs in being a crash or a wrong result."""
        specification, self.deadline = self.specification, time.monotonic() + seconds
        few = specification.public(FEW)
        if first := next(self._failures(few), None):
            tried = {case.code for case in few}
            shorter = [
                case
                for case in specification.public(MANY)
                if len(case.code) < len(first.case.code) and case.code not in tried
            ]
            later = few[few.index(first.case) + 1 :][: 3 * BATCH]
            first = next(self._failures(shorter, in_time=True), first)
            others = (
                f for f in self._failures(later, in_time=True) if f.is_crash != first.is_crash
            )
            first = self._with_contrast(first, few)
            return [first, *filter(None, [next(others, None)])]
        corners = [*map(specification.case, specification.corners(2))]
        found = next(self._failures(corners, self.deep), None)
        for growing in specification.growing:
            found = found or self._grow(growing)
        found = found or next(self._failures(specification.public(MANY)), None)
        return [self._with_contrast(found, few)] if found else []

    def _with_contrast(self, failed: Failed, cases: list[Case]) -> Failed:
        if failed.size or failed.is_crash or not _has_close_numbers(failed.case.args):
            return failed
        apart = [case for case in cases if not _has_close_numbers(case.args)]
        is_right = len(apart) > BATCH and not next(self._failures(apart), None)
        return failed._replace(hint=ONLY_CLOSE * is_right)

    def _failures(
        self, cases: Sequence[Case], run: Run | None = None, in_time: bool = False
    ) -> Iterator[Failed]:
        """With `in_time` there is an example already, and only a better one is sought."""
        while cases and not self.is_over and not (in_time and time.monotonic() > self.deadline):
            results = (run or self.run)([case.code for case in cases[:BATCH]])
            for case, result in zip(cases, results):
                if isinstance(result, TooSlow):
                    self.is_over = self.is_slow
                if case.fault(result) and (self.is_slow or not isinstance(result, TooSlow)):
                    yield Failed(case, result)
            cases = cases[len(results) :]

    def _grow(self, growing: Growing) -> Failed | None:
        """Double the size until the function fails, and then halve the gap."""
        right, wrong, size = 0, None, 2
        while right < growing.largest and not (wrong and wrong[0] == right + 1):
            case = self.specification.grown(growing, size)
            (result,) = self.deep([case.code])
            if isinstance(result, TooSlow):
                said = f"It is too slow for a large input, as it is already at {growing.size}."
                return Failed(case, result, said.format(f"{size:,}")) if self.is_slow else None
            if case.fault(result):
                wrong = size, case, result
            else:
                right = size
            size = (right + wrong[0]) // 2 if wrong else min(2 * size, growing.largest)
        if not wrong:
            return None
        below, at = (growing.size.format(f"{size:,}") for size in (right, wrong[0]))
        said = f"On such input it is right at {below}, and wrong at {at}."
        return Failed(*wrong[1:], said * bool(right), ONLY_LARGE * (right >= LARGE))


def _has_close_numbers(args: Sequence[Any]) -> bool:
    for array in args:
        if isinstance(array, np.ndarray) and array.dtype.kind in "if" and array.size:
            values = np.unique(array).astype(float)
            if (np.diff(values) < 2e-5 * np.maximum(1, abs(values[1:]))).any():
                return True
    return False
