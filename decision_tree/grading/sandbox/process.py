"""One run of a student's code, seen from the grader. Nothing that it sends is trusted."""

import contextlib
import os
import signal
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ..errors import CannotGrade, OutOfTime
from ..files import Files, write_files
from ..settings import MEGABYTE
from .launcher import Launcher
from .own_user import reserve_user
from .watchdog import Watchdog

Message = dict[str, Any]
CRASHES = {-signal.SIGSEGV: "a segmentation fault", -signal.SIGABRT: "an abort"}


class Died(BaseException):
    """The process crashed or was killed. No test's `except Exception` can hide that."""

    def __init__(self, reason: str, out_of_time: bool = False, by_signal: bool = False) -> None:
        super().__init__(reason)
        self.out_of_time = out_of_time
        self.by_signal = by_signal  # Which may have come from outside, and not from the code.


class Unconfined(CannotGrade):
    """The system refused the launcher's way of confining a process."""


class Process:
    def __init__(self, launcher: Launcher, files: Files, outline: Message) -> None:
        """`files` go into its folder. `outline` tells the runner's `Namespace` what to look for."""
        settings = launcher.settings
        self.scratch = tempfile.TemporaryDirectory(
            dir=launcher.folder.name, ignore_cleanup_errors=True
        )
        write_files(Path(self.scratch.name), files)
        self.reserved, way = contextlib.ExitStack(), launcher.way
        user = self.reserved.enter_context(reserve_user()) if way and not way.landlock else 0
        self.runner = launcher.launch()
        self.watchdog = Watchdog(self.runner.pid, Path(self.scratch.name), settings)
        self.exit_code: int | None = None
        limits = {
            "memory": settings.memory_mb * MEGABYTE,
            "file": settings.file_mb * MEGABYTE,
            "cpu": int(2 * settings.submission_seconds) + 10,  # In case the grader is killed.
            "output": settings.output_kb * 1024,
        }
        confinement = {"way": way, "user": user, "readable": launcher.readable}
        try:
            reply = self.request(
                scratch=self.scratch.name, limits=limits, outline=outline, confinement=confinement
            )
        except Died as died:
            if died.by_signal:
                raise
            raise launcher.failure() from None
        if "unconfined" in reply:
            self.close()
            raise Unconfined(f"it cannot be set up ({reply['unconfined']})")

    def request(
        self, on_message: Callable[[Message], bool] = lambda _: False, **request: Any
    ) -> Message:
        """Send a request, and return the first message that `on_message` does not handle."""
        self.send(**request)
        while True:
            message = self._exchange(self.runner.channel.receive)
            if "signal" in message:
                self._pass_on(message)
            elif not on_message(message):
                return message

    def _pass_on(self, message: Message) -> None:
        """A signal for one of the run's own processes, which old Landlock cannot tell from others."""
        with contextlib.suppress(Exception):
            if (pid := message["pid"]) > 0 and os.getpgid(pid) == self.runner.pid:
                os.kill(pid, message["signal"])

    def send(self, **message: Any) -> None:
        self._exchange(lambda: self.runner.channel.send(**message))

    def _exchange(self, transfer: Callable[[], Any]) -> Any:
        self.watchdog.waiting = True
        try:
            return transfer()
        except (EOFError, OSError):
            raise self._died("it ended the Python process.", ended=True) from None
        except (ValueError, TypeError, RecursionError):
            raise self._died("its result was too large or too deeply nested to read.") from None
        finally:
            self.watchdog.waiting = False

    def _died(self, otherwise: str, ended: bool = False) -> Died | OutOfTime:
        self.close()
        watchdog, code = self.watchdog, self.exit_code or 0
        if watchdog.starved:
            return OutOfTime("The machine was too busy to run it. Grade it again.")
        if watchdog.verdict:
            return Died(watchdog.verdict, watchdog.out_of_time, watchdog.paused)
        if code in CRASHES:
            return Died(f"it crashed Python with {CRASHES[code]}.")
        return Died(otherwise, by_signal=ended and code < 0)

    def close(self) -> None:
        if self.exit_code is None:
            self.watchdog.stop()
            self.exit_code = self.runner.reap()
            for release in (
                self.runner.channel.reader.close,
                self.runner.channel.writer.close,
                self.scratch.cleanup,
                self.reserved.close,
            ):
                with contextlib.suppress(OSError, RecursionError):
                    release()
