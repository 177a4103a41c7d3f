"""The student's answers as the tests see them."""

from collections.abc import Callable, Mapping
from typing import Any, cast

from ...kit.compare import same
from ...kit.failures import CheckFailed, not_attempted
from ..notebook.cells import grade_id
from ..notebook.master import Master
from ..sandbox.process import Died
from .student_process import SECOND_CHANCE, Student


class Answers:
    def __init__(self, master: Master, student: Student) -> None:
        self.student = student
        self.lent: Mapping[str, Callable[..., Any]] = {}
        self.muted, self.as_at = False, cast(str | None, None)
        self.slow: set[tuple[str, bool]] = set()
        self.seconds = student.seconds
        values = [name for name in master.answers if name not in master.functions]
        try:
            state = student.settle(values)
        except Died:  # One of the values hangs or crashes when it is read.
            state = student.settle([])
        self.defined = [*map(str, _as(list, state.get("functions")))]
        self.lacking = _as(dict, state.get("lacking"))
        self.names = {name: StandIn(name, self) for name in master.functions}
        self.values, self.earlier_values = (
            {name: self._value(name, _as(dict, state.get(when))) for name in values}
            for when in ("values", "earlier_values")
        )
        # The exercises whose answers later cells may have spoiled.
        self.disturbed = _as(list, state.get("disturbed")) + [
            name
            for name, value in self.earlier_values.items()
            if value is not None and not same(self.values[name], value, 0)
        ]

    def _value(self, name: str, replies: dict[str, Any]) -> Any:
        reply = _as(dict, replies.get(name))
        return self.student.unwrap(reply) if "value" in reply else None

    def begin_check(
        self, lent: Mapping[str, Callable[..., Any]], muted: bool = False, as_at: str | None = None
    ) -> None:
        self.lent, self.muted, self.as_at, self.clock_started = lent, muted, as_at, False

    def call(self, name: str, args: Any, kwargs: Any) -> Any:
        if self.muted or name not in self.defined:
            raise self.absence(name)
        attempt = (name, bool(self.lent))
        if not self.clock_started:
            self.student.begin_check(self.seconds * (SECOND_CHANCE if attempt in self.slow else 1))
            self.clock_started = True
        try:
            return self.student.call(name, args, kwargs, self.lent, self.as_at)
        except Died as died:
            if died.out_of_time:
                self.slow.add(attempt)
            raise

    def absence(self, name: str) -> CheckFailed:
        """Why there is no answer called `name`."""
        self.student.reported.require_library(self.lacking.get(name))
        for cell in self.student.cells:
            errors = [output for output in cell.outputs if output.output_type == "error"]
            if grade_id(cell) == name and errors and errors[0].ename != "NotImplementedError":
                said = "\n".join([f"The cell of {name} did not run.", *errors[0].traceback[-2:]])
                return CheckFailed(said, said)
        return not_attempted(name)


class StandIn:
    """Calls the student's function in the student's process."""

    runs_elsewhere = True

    def __init__(self, name: str, answers: Answers) -> None:
        self.__name__, self._answers = name, answers

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self._answers.call(self.__name__, args, kwargs)


def _as(kind: type, value: Any) -> Any:
    return value if isinstance(value, kind) else kind()
