"""What a check says when it fails."""

import sysconfig
import textwrap
import traceback
from collections import Counter
from pathlib import Path
from typing import Any

WRONG = "The result was wrong."
# In a browser, the standard library is a zip, and sysconfig's paths begin with two slashes.
LIBRARIES = (
    str(Path(__file__).parent),
    str(Path(textwrap.__file__).parent),
    *(sysconfig.get_path(name).replace("//", "/") for name in ("stdlib", "purelib", "platlib")),
)


class TooSlow(BaseException):
    """Not an Exception, so that `except Exception` in a loop cannot swallow it."""


class RemoteError(Exception):
    """An error that student code raised in another process, with its function and line."""

    def __init__(self, message: str, function: str, line: str) -> None:
        Exception.__init__(self, message)
        self.function, self.line = function, line

    def __str__(self) -> str:
        return self.args[0]


class CheckFailed(AssertionError):
    """`detail` shows the call and its values. `summary` says what is wrong without them."""

    def __init__(self, detail: str, summary: str = WRONG, attempted: bool = True) -> None:
        super().__init__(detail)
        self.detail = detail
        self.summary = summary
        self.attempted = attempted
        self.title = "This check failed"
        self.call: Any = None  # The one that failed, whose `code` runs it again.

    def _render_traceback_(self) -> list[str]:
        """IPython shows these lines in place of a traceback."""
        lines = [wrapped for line in self.detail.split("\n") for wrapped in wrap(line, 80)]
        return [f"{'✗' if self.attempted else '○'} {self.title}", *(f"  {line}" for line in lines)]


def wrap(line: str, width: int) -> list[str]:
    return textwrap.wrap(line, width, break_on_hyphens=False)


def not_attempted(name: str) -> CheckFailed:
    said = f"Not attempted: {name} has not been written, or its cell has not been run."
    return CheckFailed(said, said, attempted=False)


def crashed(call: str, error: BaseException) -> CheckFailed:
    name, line = student_line(error)
    if isinstance(error, NotImplementedError):
        return not_attempted(name or call.partition("(")[0])
    where = f"\nIt was in {name}, at this line: {line}" if line else ""
    if isinstance(error, TooSlow):
        return CheckFailed(
            f"{call} was stopped because it took too long.{where}\n"
            "Look for a loop that never ends, or for work that is done over and over."
        )
    kind, message = type(error).__name__, textwrap.shorten(str(error), 200)
    if isinstance(error, RecursionError):
        where += "\nThat call repeats without end. Does each one get closer to a case that stops?"
        message = "too many calls inside one another"
    return CheckFailed(
        f"{call} crashed with {kind}: {message}{where}", f"It crashed with {kind}.{where}"
    )


def student_line(error: BaseException) -> tuple[str, str]:
    """The function and the line, in the student's own code, where `error` came from."""
    if isinstance(error, RemoteError):
        return error.function, error.line
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if not frame.filename.startswith((*LIBRARIES, "<frozen"))]
    own = up_to_the_cause(own, error)
    named = [frame.name for frame in own if not frame.name.startswith("<")]
    return (named[-1] if named else "your code", own[-1].line or "") if own else ("", "")


def up_to_the_cause(
    frames: list[traceback.FrameSummary], error: BaseException
) -> list[traceback.FrameSummary]:
    """Endless recursion runs out of room in any line. Its cause is the call that repeats."""
    if not (frames and isinstance(error, RecursionError)):
        return frames
    places = [(frame.filename, frame.lineno) for frame in frames]
    return frames[: places.index(Counter(places).most_common(1)[0][0]) + 1]
