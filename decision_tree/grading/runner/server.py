"""Answer the grader's requests: run a cell, look up an answer, call a function."""

import base64
import builtins
import importlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

from decision_tree import plain
from decision_tree.calls import run_calls

from .channel import Channel
from .outputs import Outputs
from .refusals import Refusals
from .shell import Shell, Stopped

Reply = dict[str, Any]


class Server:
    def __init__(self, shell: Shell, channel: Channel, run: dict[str, Any]) -> None:
        self.shell, self.channel, self.room = shell, channel, run["limits"]["output"]
        self.step, self.stopped = 0, dict[str, str]()
        substituted = run["outline"].pop("substituted", [])
        shell.begin(run["outline"], self._announce)
        self.namespace = shell.namespace
        self.namespace.use({name: self._from_the_grader(name) for name in substituted})

    def serve(self) -> None:
        refusals = Refusals(self.shell.is_students)
        self.channel.send(ready=True)
        while True:
            request = self.channel.receive(longest=-1)
            reply = getattr(self, request.pop("do"))(**request)
            self.channel.send(**reply, **refusals.take())

    def run(self, source: str, role: str, stopped: dict[str, str]) -> Reply:
        """Run a cell, but for the statements whose numbers are in `stopped`."""
        self.step, self.stopped = 0, stopped
        self.shell.tampering.begin()
        before, after = dict(self.namespace.definitions), self.namespace.definitions
        return {
            "outputs": self.shell.run(source, role, self.room),
            "defined": [name for name in after if after[name] is not before.get(name)],
            "tampering": self.shell.tampering.take_signs() if role == "test" else [],
        }

    def _announce(self) -> None:
        """Tell the grader which statement is next, so that it knows what to leave out."""
        self.step += 1
        if reason := self.stopped.get(str(self.step)):
            raise Stopped(reason)
        self.channel.send(step=self.step)

    def write(self, files: dict[str, str]) -> Reply:
        """The grader must not write here itself: student code may have left a symlink."""
        for name, content in files.items():
            (path := Path(self.namespace.folder, name)).parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(base64.b64decode(content))
        importlib.invalidate_caches()
        return {}

    def settle(self) -> Reply:
        """Get ready for checks, from whose calls no output is kept."""
        self.shell.outputs = Outputs()
        self.namespace.restore()
        return {"lacking": self.namespace.lacking}

    def value(self, name: str) -> Reply:
        return self._result(lambda: self.namespace.names.get(name))

    def call(self, name: str, arguments: Any) -> Reply:
        args, kwargs = plain.decode(arguments)
        return self._result(lambda: self.namespace.definitions[name](*args, **kwargs))

    def calls(
        self, name: str, codes: list[str], budget: float, shallow: bool, graded: bool
    ) -> Reply:
        """Many calls in one request. `graded` ones end at an error, and only the watchdog stops one."""
        replies: list[Reply] = []
        for result in run_calls(
            name, self.namespace.definitions[name], codes, budget, shallow, not graded
        ):
            is_error = isinstance(result, BaseException)
            replies.append(
                {"error": self.shell.describe(result)} if is_error else {"value": result}
            )
            if is_error and graded:
                break
        return {"replies": replies}

    def _from_the_grader(self, name: str) -> Callable[..., Any]:
        def ask(*args: Any, **kwargs: Any) -> Any:
            self.channel.send(ask=name, arguments=plain.encode([args, kwargs]))
            answer = self.channel.receive()
            if "value" not in answer:
                kind = getattr(builtins, answer.get("error", ""), ValueError)
                raise kind(f"{name} was called with arguments that it does not take")
            return plain.decode(answer["value"])

        return ask

    def _result(self, compute: Callable[[], Any]) -> Reply:
        try:
            return {"value": plain.encode(compute())}
        except BaseException as error:
            return {"error": self.shell.describe(error)}
