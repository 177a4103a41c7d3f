"""Start runners: forked from a warm one on Linux, and cold elsewhere."""

import contextlib
import json
import os
import select
import shutil
import signal
import socket
import subprocess
import sys
import sysconfig
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import platformdirs

from ..errors import CannotGrade
from ..files import PACKAGE
from ..runner.channel import Channel
from ..settings import Grading
from .confine import Way
from .readable import library_path

BOOT = Path(__file__).with_name("boot.py")
OPTIONS = "options.json"  # They are too long for a command line.
# Worth loading once for the class, if the instructor's notebook uses them.
HEAVY_LIBRARIES = {"networkx", "pandas", "scipy", "seaborn", "sklearn", "sympy"}
INHERITED = ("SYSTEMROOT", "COMSPEC", "LD_LIBRARY_PATH", "OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")


class Runner(NamedTuple):
    pid: int
    channel: Channel
    reap: Callable[[], int]  # Returns the exit code, once the process has been killed.


def launch_options(course: Path, settings: Grading, libraries: set[str]) -> dict[str, Any]:
    """All that a warm process depends on."""
    preload = sorted(name for name in libraries if name.partition(".")[0] in HEAVY_LIBRARIES)
    return {
        "path": library_path(course),
        "fork": settings.forks,
        "preload": [*preload, "numpy.random", "py_landlock", "resource"],
    }


class Launcher:
    def __init__(
        self, settings: Grading, options: dict[str, Any], parent: "Launcher | None" = None
    ) -> None:
        """A forked worker gives its `parent`'s launcher, whose warm process is then copied."""
        self.settings, self.options, self.forks = settings, options, options["fork"]
        self.folder = tempfile.TemporaryDirectory(prefix="grading-", ignore_cleanup_errors=True)
        self.log: Path = parent.log if parent else Path(self.folder.name, "log")
        self.warm: subprocess.Popen | None = None
        self.way: Way | None = None  # `self_test` chooses these two.
        self.readable = list[str]()
        Path(self.folder.name, OPTIONS).write_text(json.dumps(options))
        os.chmod(self.folder.name, 0o711)  # A run's own user must reach its scratch folder.
        if not (parent and self.forks):
            self._copy_kit()
        if self.forks:
            self.control, theirs = socket.socketpair()
            with theirs:
                if parent:
                    socket.send_fds(parent.control, [b"+"], [theirs.fileno()])
                else:
                    self.warm = self._spawn(stdin=theirs, stdout=subprocess.DEVNULL)

    @property
    def lives(self) -> bool:
        return not self.forks or not select.select([self.control], [], [], 0)[0]

    def launch(self) -> Runner:
        return self._fork() if self.forks else self._start_cold()

    def failure(self) -> CannotGrade:
        log = self.log.read_text(errors="replace")[-2000:]
        return CannotGrade(f"The process for student code did not start.\n{log}")

    def close(self) -> None:
        if self.forks:
            self.control.shutdown(socket.SHUT_RDWR)  # It then kills any child, and exits.
            if self.warm:
                self.warm.wait()
            self.control.close()
        self.folder.cleanup()

    def _copy_kit(self) -> None:
        """The package that it lies in may be closed to student code as a whole."""
        kit = Path(shutil.copytree(PACKAGE / "kit", Path(self.folder.name, "kit")))
        for path in [kit, *kit.rglob("*")]:
            path.chmod(0o755)

    def _fork(self) -> Runner:
        (their_reader, writer), (reader, their_writer) = os.pipe(), os.pipe()
        try:
            socket.send_fds(self.control, [b"?"], [their_reader, their_writer])
            pid = int.from_bytes(self.control.recv(4))
        except OSError:
            pid = 0
        os.close(their_reader)
        os.close(their_writer)
        if not pid:
            raise self.failure()

        def reap() -> int:
            with contextlib.suppress(OSError):
                self.control.sendall(b".")
                if code := self.control.recv(4):
                    return int.from_bytes(code, signed=True)
            return -signal.SIGKILL  # The warm process was killed too.

        return Runner(pid, Channel(os.fdopen(reader, "rb"), os.fdopen(writer, "wb")), reap)

    def _start_cold(self) -> Runner:
        process = self._spawn(stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        assert process.stdout and process.stdin
        return Runner(process.pid, Channel(process.stdout, process.stdin), process.wait)

    def _spawn(self, **pipes: Any) -> subprocess.Popen:
        with self.log.open("wb") as log:
            return subprocess.Popen(
                [sys.executable, "-P", BOOT, OPTIONS],
                env=self._environment(),
                cwd=self.folder.name,
                stderr=log,
                start_new_session=True,
                **pipes,
            )

    def _environment(self) -> dict[str, str]:
        """Made afresh, because the grader's own may hold tokens and passwords."""
        return {
            **{name: os.environ[name] for name in INHERITED if name in os.environ},
            **dict.fromkeys(["HOME", "USERPROFILE", "IPYTHONDIR"], self.folder.name),
            **dict.fromkeys(["OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"], "1"),
            "PATH": sysconfig.get_path("scripts") + os.pathsep + os.defpath,
            "LOGNAME": "student",
            "LANG": "C.UTF-8",
            "MPLBACKEND": "module://matplotlib_inline.backend_inline",
            "MPLCONFIGDIR": str(platformdirs.user_cache_path("decision-tree") / "matplotlib"),
            "NBGRADER_EXECUTION": "autograde",
            "JOBLIB_MULTIPROCESSING": "0",
            "PIP_NO_INDEX": "1",
            "PYTHONBREAKPOINT": "0",
            "PYTHONHASHSEED": "0",
            "PYTHONUTF8": "1",
        }
