"""The ways in which grading can stop."""

import contextlib
import signal
import threading
from collections.abc import Iterator


class NotGraded(Exception):
    """This submission has no fair mark until staff act. The message gives the cause."""


class OtherAssignment(NotGraded):
    pass


class CannotGrade(Exception):
    """Nothing can be graded until the instructor acts. The message says how."""


def one_line(error: BaseException) -> str:
    """For CannotGrade, or for the database's error, which would quote its SQL."""
    cause = getattr(error, "orig", None)
    return f"The gradebook cannot be used: {str(cause).strip()}." if cause else str(error)


class OutOfTime(BaseException):
    """A whole submission took too long. Not an Exception, so that no test can swallow it."""


@contextlib.contextmanager
def cpu_limit(seconds: float) -> Iterator[None]:
    """Limit the grader's own work. Only a signal can stop a regular expression; Windows has none."""

    def stop(*_: object) -> None:
        raise OutOfTime(f"The grader spent over {seconds:g} s on it (Grading.submission_seconds).")

    with contextlib.ExitStack() as undo:
        if hasattr(signal, "setitimer") and threading.current_thread() is threading.main_thread():
            undo.callback(signal.signal, signal.SIGPROF, signal.signal(signal.SIGPROF, stop))
            undo.callback(signal.setitimer, signal.ITIMER_PROF, 0)
            signal.setitimer(signal.ITIMER_PROF, seconds, 1)
        yield
