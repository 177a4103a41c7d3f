"""Notice what the sandbox keeps from student code, even if the code carries on without it."""

import contextlib
import os
import socket
import sys
import traceback
from collections.abc import Callable
from typing import Any

EVENTS = {"open", "os.listdir", "os.scandir", "sqlite3.connect", "subprocess.Popen"}
# Libraries look into these, and do without what they cannot see.
SYSTEM = ("/proc", "/sys", "/etc", "/dev", "/usr", "/run", sys.prefix, sys.base_prefix)


class Refusals:
    def __init__(self, is_students: Callable[[str], bool]) -> None:
        self.is_students = is_students  # Of a file name in a traceback.
        self.refused, self.missing, self.trying = set[str](), set[str](), False
        self.usual = (*SYSTEM, os.getcwd(), os.environ["MPLCONFIGDIR"])
        sys.addaudithook(self._audit)

    def take(self) -> dict[str, list[str]]:
        """In a private root, what is refused seems to be missing. The grader can tell which."""
        found = {"refused": sorted(self.refused)[:5], "missing": sorted(self.missing)[:20]}
        self.refused, self.missing = set(), set()
        return found

    def _audit(self, event: str, args: tuple[Any, ...]) -> None:
        if event in EVENTS and not self.trying:
            self.trying = True
            with contextlib.suppress(Exception):
                command = " ".join(map(str, args[1])).split() if "Popen" in event else None
                for name in command or [os.fsdecode(args[0])]:
                    self._try(os.path.abspath(name))
            self.trying = False

    def _try(self, path: str) -> None:
        if path.startswith(self.usual):
            return
        files = [frame.f_code.co_filename for frame, _ in traceback.walk_stack(sys._getframe(2))]
        if "importlib" not in files[0] and any(map(self.is_students, files)):
            try:
                os.close(os.open(path, os.O_RDONLY | os.O_NONBLOCK))
            except PermissionError:
                self.refused.add(path)
            except FileNotFoundError:
                self.missing.add(path)


def behind(error: BaseException | None) -> str | None:
    """The path that the sandbox refused, if that led to `error`. Empty for any other refusal."""
    for _ in range(10):
        if isinstance(error, PermissionError | socket.gaierror) and error.errno:
            return os.path.abspath(os.fsdecode(error.filename)) if error.filename else ""
        error = error and (error.__cause__ or error.__context__)
    return None
