"""The student's answers as the tests see them. Calling one calls the student's process."""

from collections.abc import Sequence
from typing import Any

from ...kit import plain
from ...kit.failures import CheckFailed, RemoteError, TooSlow, not_attempted
from ...specification import Specification
from ..notebook.cells import grade_id
from ..sandbox.process import Died, Message
from .scripts import specifications
from .student_process import SECOND_CHANCE, Ran, StudentProcess


class Proxies:
    def __init__(self, student: StudentProcess) -> None:
        self.student, master = student, student.master
        self.functions = {name: Proxy(name, self) for name in master.functions}
        self.by_hand = [name for name in master.answers if name not in master.functions]
        self.specified = specifications(master)
        self.slow: set[tuple[str, bool]] = set()  # A function, and whether it had substitutes.
        self.begin_check()

    def begin_run(self, ran: list[Ran]) -> None:
        self.ran, self.unreadable = ran, dict[str, str]()
        self.values = {name: self._read(name) for name in self.by_hand}

    def begin_check(self, muted: bool = False) -> None:
        """The calls of one check share a time limit. A muted check stops at its first call."""
        self.muted, self.started = muted, False

    def is_defined(self, name: str) -> bool:
        retry = self.student.retry
        return any(name in ran.defined for ran in self.ran) or name in (
            retry.substitutes if retry else ()
        )

    def was_slow(self, name: str) -> bool:
        return self._attempt(name) in self.slow

    def _attempt(self, name: str) -> tuple[str, bool]:
        return name, bool(self.student.retry and self.student.retry.substitutes)

    def call(self, name: str, args: Any, kwargs: Any) -> Any:
        return self._unwrap(self._request(name, do="call", arguments=plain.encode([args, kwargs])))

    def calls(
        self,
        name: str,
        codes: Sequence[str],
        seconds: float,
        shallow: bool = False,
        graded: bool = False,
    ) -> list[Any]:
        """Each call's result or error. Past `seconds` the rest are left out: see `Server.calls`."""
        self.begin_check()
        options = {"budget": seconds, "shallow": shallow, "graded": graded}
        replies, results = (
            self._request(name, do="calls", codes=codes, **options).get("replies"),
            [],
        )
        for reply in replies if isinstance(replies, list) and replies else [{}]:
            try:
                results.append(self._unwrap(reply if isinstance(reply, dict) else {}))
            except RemoteError as error:
                results.append(TooSlow() if reply["error"].get("ename") == "TooSlow" else error)
        return results

    def _request(self, name: str, **request: Any) -> Message:
        if self.muted:
            raise not_attempted(name)
        if not self.is_defined(name):
            raise self.absence(name)
        student, seconds = self.student, None
        if not self.started:
            student.revive()
            self.started, seconds = True, student.seconds * SECOND_CHANCE ** self.was_slow(name)
        try:
            return student.request(seconds, name=name, **request)
        except Died as died:
            if died.out_of_time and not died.by_signal:
                self.slow.add(self._attempt(name))
            raise

    def absence(self, name: str) -> CheckFailed:
        """Why there is no answer called `name`."""
        lacking = self.student.lacking if isinstance(self.student.lacking, dict) else {}
        self.student.reported.note({"library": lacking.get(name)}, "call")
        said = self.unreadable.get(name)
        for cell in self.student.cells:
            errors = [output for output in cell.outputs if output.output_type == "error"]
            if grade_id(cell) == name and errors and errors[0].ename != "NotImplementedError":
                said = "\n".join([f"The cell of {name} did not run.", *errors[0].traceback[-2:]])
        return CheckFailed(said, said) if said else not_attempted(name)

    def _read(self, name: str, again: bool = True) -> Any:
        """Each value is read alone, so that a huge or endless one spoils no other."""
        self.student.revive()
        try:
            reply = self.student.request(self.student.seconds, do="value", name=name)
            return self._unwrap(reply) if "value" in reply else None
        except Died as died:
            self.unreadable[name] = f"{name} could not be read: {died}"
            return self._read(name, again=False) if died.by_signal and again else None

    def _unwrap(self, reply: Message) -> Any:
        if isinstance(error := reply.get("error"), dict):
            self.student.reported.note(error, "call")
            raise self.student.reported.rebuild(error)
        try:
            return plain.decode(reply["value"])
        except Exception:
            return plain.Unknown("unreadable result")


class Proxy:
    runs_elsewhere = True  # Tells the kit to leave copying and time limits to us.

    def __init__(self, name: str, proxies: Proxies) -> None:
        self.__name__, self._proxies = name, proxies

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self._proxies.call(self.__name__, args, kwargs)

    def defers(self, specification: Specification) -> bool:
        """The judge checks an exercise's specification itself, after its test cells."""
        return self.__name__ in self._proxies.specified
