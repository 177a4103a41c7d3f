"""Answer the grader's requests: run a cell, look up an answer, call a function."""

import builtins
import contextlib
from collections.abc import Callable
from types import FunctionType
from typing import Any

from decision_tree import plain

from .channel import Channel
from .outputs import Outputs
from .shell import Shell, Stopped
from .strictness import Strictness
from .substitutes import Memos, called_like, redirected, replaced


class Server:
    def __init__(self, shell: Shell, channel: Channel, run: dict[str, Any]) -> None:
        self.shell, self.channel, self.room = shell, channel, run["limits"]["output"]
        self.step, self.stopped = 0, dict[str, str]()
        self.lent: list[str] = []  # For the last call.
        self.strictness: dict[str, Strictness] = {}  # At each exercise's tests.
        shell.begin(run["outline"], self._announce)

    def serve(self) -> None:
        self.channel.send(ready=True)
        while True:
            request = self.channel.receive()
            self.channel.send(**getattr(self, request.pop("do"))(**request))

    def run(self, source: str, role: str, stopped: dict[str, str]) -> dict[str, Any]:
        self.step, self.stopped = 0, stopped
        return {"outputs": self.shell.run(source, role, self.room)}

    def remember(self, exercise: str) -> dict[str, Any]:
        self.shell.namespace.remember(exercise)
        self.strictness[exercise] = Strictness()
        return {}

    def _announce(self) -> None:
        """Tell the grader which statement is next, so that it knows what to leave out."""
        self.step += 1
        if reason := self.stopped.get(str(self.step)):
            raise Stopped(reason)
        self.channel.send(step=self.step)

    def settle(self, values: list[str]) -> dict[str, Any]:
        """Get ready for checks, from whose calls no output is kept, and say what is defined."""
        self.shell.outputs = Outputs()
        namespace = self.shell.namespace
        namespace.restore()
        self.earlier = namespace.changes()
        self.memos = Memos(namespace.names.values())
        then = {name: namespace.moments.get(name, {}) for name in values}
        return {
            "functions": list(namespace.definitions),
            "values": {name: self._value(name, namespace.names) for name in values},
            "earlier_values": {name: self._value(name, then[name]) for name in values},
            "disturbed": [exercise for exercise, changed in self.earlier.items() if changed],
            "lacking": namespace.lacking,
        }

    def _value(self, name: str, names: dict[str, Any]) -> dict[str, Any]:
        return self._result(lambda: names.get(name))

    def call(self, name: str, arguments: Any, lent: list[str], as_at: str | None) -> dict[str, Any]:
        """Call the student's function, with the functions in `lent` answered by the grader.

        With `as_at`, it sees the other names as they were at that exercise's tests.
        """
        names, definitions = self.shell.user_ns, self.shell.namespace.definitions
        earlier, function = self.earlier.get(as_at or "", {}), definitions[name]
        loans = {
            other: called_like(definitions.get(other), self._borrowed(other)) for other in lent
        }
        if lent and lent != self.lent:  # Not at every call, which would hide a stale total.
            self.memos.forget()
        self.lent = lent
        args, kwargs = plain.decode(arguments)
        with replaced(names, earlier | loans), contextlib.ExitStack() as stack:
            if name in self.strictness:
                stack.enter_context(self.strictness[name].restored())
            for other, loan in loans.items():
                own = definitions.get(other)
                if isinstance(own, FunctionType) and not own.__closure__ and own is not function:
                    stack.enter_context(redirected(own, loan))
            result = self._result(lambda: function(*args, **kwargs))
            # What one call does to a global, the next must see, or a stale one would go unnoticed.
            earlier |= {other: names[other] for other in ({*earlier} & {*names}) - {*lent}}
        return result

    def _borrowed(self, name: str) -> Callable[..., Any]:
        def ask(*args: Any, **kwargs: Any) -> Any:
            self.channel.send(ask=name, arguments=plain.encode([args, kwargs]))
            answer = self.channel.receive()
            if "value" not in answer:
                kind = getattr(builtins, answer.get("error", ""), ValueError)
                raise kind(f"{name} was called with arguments that it does not take")
            return plain.decode(answer["value"])

        return ask

    def _result(self, compute: Callable[[], Any]) -> dict[str, Any]:
        try:
            return {"value": plain.encode(compute())}
        except BaseException as error:
            return {"error": self.shell.describe(error)}
