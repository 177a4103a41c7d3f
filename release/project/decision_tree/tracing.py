"""A time limit for where there are no threads, as in a browser. It slows the code that it watches."""

import sys
import time
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any

from .failures import LIBRARIES, TooSlow

LINES_BETWEEN_LOOKS = 16  # A browser's clock is slow to read.
_deadlines: list[float] = []
_lines_to_go = 0


@contextmanager
def traced_limit(seconds: float) -> Iterator[None]:
    """Raise TooSlow in the first lines of the student's own code to run after `seconds`."""
    usual = sys.gettrace()
    _deadlines.append(time.monotonic() + seconds)
    _start_tracing()
    try:
        yield
    finally:
        _deadlines.pop()
        sys.settrace(usual)
        _start_tracing()


def _start_tracing() -> None:
    """If a limit is in force. Code that is already running, such as the cell, is traced too."""
    if _deadlines:
        frame: FrameType | None = sys._getframe()
        while frame:
            frame.f_trace, frame = _on_call(frame), frame.f_back
        sys.settrace(_on_call)


def _on_call(frame: FrameType, *_: Any) -> Any:
    if frame.f_code.co_filename.startswith(LIBRARIES):
        return None
    if sys.version_info < (3, 12):  # There, `while True: pass` starts no new line.
        frame.f_trace_opcodes = True
    return _on_line


def _on_line(frame: FrameType, event: str, _: Any) -> Any:
    global _lines_to_go
    if _lines_to_go:
        _lines_to_go -= 1
    elif event in ("line", "opcode"):
        if _deadlines and time.monotonic() > min(_deadlines):
            raise _too_slow()  # The next line looks again, as it may be outside a `try`.
        _lines_to_go = LINES_BETWEEN_LOOKS
    return _on_line


def _too_slow() -> TooSlow:
    """Python stops tracing when a tracer raises. Start again if a bare `except:` drops the error."""
    error = TooSlow()
    weakref.finalize(error, _start_tracing)
    return error
