"""The checks in the notebooks: `with check(title):`, then `call(f, x).returns(y)`."""

import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from . import notebook
from .attempts import attempt, few_lines
from .calls import call_code, globals_read, run_here
from .compare import fault_under, same, show
from .diagnosis import SECONDS as HINT_SECONDS
from .diagnosis import by_hand_hint, diagnose, released
from .failures import WRONG, CheckFailed, TooSlow, crashed, not_attempted
from .plain import decode, encode
from .seals import fits, is_number
from .shared_mistakes import crash_hint

SECONDS = 10
_failed: dict[str, Any] = {}  # By the title of each check that fails, the function that it called.


@contextmanager
def check(title: str, graded: bool = True) -> Iterator[None]:
    """Run the block, and say in a few lines whether it passed."""
    _failed.pop(title, None)
    try:
        with few_lines():
            yield
    except CheckFailed as failure:
        failure.title = title
        if isinstance(failure.call, call) and notebook.in_notebook(failure.call.function):
            failure.detail += _advice(failure.call, failure.__cause__)
            _failed[title] = failure.call.function
        raise
    except NameError as error:
        missing = not_attempted(str(error.name))
        missing.title = title
        raise missing from error
    print(f"✓ {title}." + " More checks follow at grading." * graded)


class call:
    """Call `function` on copies of the arguments, to say next what it should have returned."""

    def __init__(self, function: Callable[..., Any], *args: Any, **kwargs: Any) -> None:
        self.function, self.args, self.kwargs = function, args, kwargs
        self.name = getattr(function, "__name__", "your function")
        if not callable(function):
            raise CheckFailed(
                f"Your function's name now holds the value {show(function)}. Give that variable "
                "another name, and run the function's cell again."
            )
        try:
            self.result = attempt(function, args, kwargs, SECONDS)
        except CheckFailed:
            raise
        except (Exception, SystemExit, TooSlow) as error:
            failure = crashed(str(self), error)
            failure.call = self if failure.attempted else None
            raise failure from error

    def __str__(self) -> str:
        named = [f"{name}={show(value)}" for name, value in self.kwargs.items()]
        return f"{self.name}({', '.join([*map(show, self.args), *named])})"

    @property
    def code(self) -> str:
        return call_code(self.name, self.args, self.kwargs)

    def returns(self, *accepted: Any) -> None:
        """The result is one of the `accepted` ones."""
        if not any(same(self.result, result) for result in accepted):
            self._fail(f"expected {' or '.join(map(show, accepted))}.")

    def has(self, **fields: Any) -> None:
        """The result has these values in these fields."""
        if not all(same(getattr(self.result, name, ...), value) for name, value in fields.items()):
            wanted = ", ".join(f"{name}={show(value)}" for name, value in fields.items())
            self._fail(f"expected a result with {wanted}.")

    def obeys(self, rule: Callable[..., str | None]) -> None:
        """`rule(result, *arguments)` returns None, or names the fault without giving values.

        Values may follow on a second line, which feedback shows only for a visible example.
        """
        if said := fault_under(rule, self.result, *self.args, **self.kwargs):
            fault, newline, values = said.partition("\n")
            self._fail(f"{fault}.{newline}{values}", f"{fault[0].upper()}{fault[1:]}.")

    def _fail(self, expectation: str, summary: str = WRONG) -> None:
        forgot = "\nA function also gives None if it ends without `return`." * (self.result is None)
        failure = CheckFailed(
            f"{self} returned {show(self.result)}; {expectation}{forgot}", summary + forgot
        )
        failure.call = self
        raise failure


def has_failed(function: Any) -> bool:
    return any(function is other for other in _failed.values())


def _advice(failed: call, error: BaseException | None) -> str:
    """A hint stands under a call that it explains, which may not be the check's own."""
    function, name = failed.function, failed.name
    for other in globals_read(function):
        if other != name and has_failed(function.__globals__.get(other)):
            return f"\nIt calls {other}, whose check has failed. Mend that first."
    if isinstance(error, TooSlow):
        return ""
    said = f"\nHint: {hint}" if error and (hint := crash_hint(error)) else ""
    if not (
        found := diagnose(name, run_here(name, function, HINT_SECONDS), released(notebook.name))
    ):
        return said
    if found.call == failed.code:
        return f"\nHint: {found.hint}"
    is_crash = isinstance(found.result, BaseException)
    did = (
        f"crashes with {type(found.result).__name__}"
        if is_crash
        else f"returns {show(found.result)}"
    )
    return (
        f"{said * (not is_crash)}\nAlso, {found.call} {did}; a right result is {show(found.expected)}."
        f"\nHint: {found.hint}"
    )


def by_hand(name: str, answer: Any, seal: str = "") -> None:
    """Check a number against the `seal` of the right one, which the build writes into the call."""
    answer = decode(encode(answer))
    if answer is None:
        raise not_attempted(name)
    if not is_number(answer):
        raise CheckFailed(f"{name} is {show(answer)}; expected a number, such as 0.125.")
    if not seal and not notebook.is_interactive():
        raise CheckFailed(f"The check of {name} has no seal. It must be in a judged notebook.")
    if not seal or fits(name, answer, seal):
        return
    if fits(name, answer, seal, within=0.01):
        said = "close, but not right to three decimals. Keep more digits until the last step."
    else:
        said = (
            "wrong by more than rounding. Write down each step, and compare it with the worked "
            "example and the hints above the exercise."
        )
    hint = by_hand_hint(name, answer, released(notebook.name))
    raise CheckFailed(f"{name} is {show(answer)}, which is {said}" + f"\nHint: {hint}" * bool(hint))


def is_a_share(name: str, answer: Any) -> None:
    """For a number that differs between students, which only grading can work out."""
    if (answer := decode(encode(answer))) is None:
        raise not_attempted(name)
    if not (is_number(answer) and 0 < answer < 1):
        raise CheckFailed(f"{name} is {show(answer)}; expected one number between 0 and 1.")
    if notebook.is_interactive() and _is_typed(name):
        print(
            f"Note: {name} is typed as digits. If you have changed your id since you worked it "
            "out, it will lose its points. Put the code that works it out in its place."
        )


def _is_typed(name: str) -> bool:
    """Whether the last line that set `name` in this kernel has only digits and signs after `=`."""
    history = "\n".join(getattr(sys.modules["__main__"], "In", []))
    values = re.findall(rf"^{name} *=([^#\n]*)", history, re.M)
    return bool(values and re.fullmatch(r"[ (]*[\d.][\d.+*/() -]*", values[-1]))
