"""Call a student's function as the grader would: on copies, and with bounded time and output."""

import copy
import ctypes
import functools
import io
import itertools
import os
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, redirect_stderr, redirect_stdout
from typing import Any

from .failures import TooSlow
from .plain import decode, encode
from .tracing import traced_limit

INTERVAL = 0.05
BROWSER_FRAMES = 250  # With more, endless recursion through `map` or a generator kills the kernel.
MOST_LINES, MOST_CHARACTERS = 20, 2000
_limits: dict[Callable[[], bool], int] = {}  # Each limit in force, and the thread that it is on.


def attempt(function: Callable[..., Any], args: Any, kwargs: Any, seconds: float) -> Any:
    if hasattr(function, "runs_elsewhere"):  # The grader's stand-in, which does all this itself.
        return function(*args, **kwargs)
    args, kwargs, usual = copy.deepcopy(args), copy.deepcopy(kwargs), sys.getrecursionlimit()
    try:
        if sys.platform == "emscripten":
            sys.setrecursionlimit(min(usual, BROWSER_FRAMES))
        with time_limit(seconds):
            return decode(encode(function(*args, **kwargs)))
    finally:
        sys.setrecursionlimit(usual)


@contextmanager
def few_lines(exempt: str = "") -> Iterator[None]:
    """Show only the start of what is printed, unless the file or cell `exempt` prints it.

    Warnings go to stdout too, as nbgrader's Validate fails a check that writes to stderr.
    """
    stream: Any = _FewLines(sys.stdout, exempt)
    with redirect_stdout(stream), redirect_stderr(stream):
        yield


class _FewLines(io.TextIOBase):
    def __init__(self, target: Any, exempt: str) -> None:
        self.target, self.exempt, self.shown = target, exempt, ""
        self.is_full = False

    def write(self, text: str) -> int:
        if sys._getframe(1).f_code.co_filename == self.exempt:
            self.target.write(text)
        elif not self.is_full:
            lines = (self.shown + text)[:MOST_CHARACTERS].splitlines(keepends=True)
            kept = "".join(lines[:MOST_LINES])[len(self.shown) :]
            self.shown, self.is_full = self.shown + kept, kept != text
            self.target.write(kept + "... (the rest of the output is left out)\n" * self.is_full)
        return len(text)


def time_limit(seconds: float) -> AbstractContextManager[None]:
    """Raise TooSlow in this thread after `seconds`. Unlike a signal, this works on Windows."""
    return _watched_limit(seconds) if _start_watching(os.getpid()) else traced_limit(seconds)


@contextmanager
def _watched_limit(seconds: float) -> Iterator[None]:
    start, looks = time.process_time(), itertools.count()

    def is_over() -> bool:
        waited = next(looks) * INTERVAL  # Unlike a clock, this stops while we are suspended.
        return max(time.process_time() - start, waited / 2) > seconds

    _limits[is_over] = threading.get_ident()
    try:
        yield
    finally:
        _limits.pop(is_over, None)


@functools.cache
def _start_watching(process: int) -> bool:
    """One thread for each process, if it can have one. One for each call would cost too much."""

    def watch() -> None:
        while True:
            time.sleep(INTERVAL)
            for is_over, thread in _limits.copy().items():
                if is_over() and is_over in _limits:
                    interrupt = ctypes.pythonapi.PyThreadState_SetAsyncExc
                    interrupt(ctypes.c_ulong(thread), ctypes.py_object(TooSlow))

    try:
        threading.Thread(target=watch, daemon=True).start()
    except RuntimeError:
        return False
    return True
