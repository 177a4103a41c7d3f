"""A thread that kills a student's processes when they pass a limit."""

import contextlib
import os
import signal
import threading
from pathlib import Path

import psutil

from ..settings import MEGABYTE, Grading

INTERVAL = 0.1
# Time limits count CPU time, so that load cannot change a mark. These multiples of a limit are
# the backstops: for code that sleeps, and for a machine too busy to run it.
SLEEP_ALLOWANCE, WALL_ALLOWANCE = 2, 20


class Watchdog:
    def __init__(self, pid: int, scratch: Path, settings: Grading) -> None:
        self.leader, self.scratch, self.settings = psutil.Process(pid), scratch, settings
        self.verdict: str | None = None
        self.out_of_time = False
        self.paused = False  # Whether a signal has suspended the student's code.
        self.starved = False  # Whether the machine gave it almost no time.
        self.waiting = False  # Whether the grader is waiting for the student's code.
        self.cpu = self.asleep = 0.0
        self._clock = (
            0.0  # Counted in looks, so that it stands still while the grader is suspended.
        )
        self.disk_allowance = _size(scratch) + settings.file_mb * MEGABYTE
        self._window = (float("inf"), 0.0, 0.0, 0.0)
        self._cpu_by_pid: dict[int, float] = {}
        self._done = threading.Event()
        self._thread = threading.Thread(target=self._watch, daemon=True)
        self._thread.start()

    def allow(self, seconds: float) -> None:
        """Start the clock afresh."""
        self._window = (seconds, self.cpu, self.asleep, self._clock)

    def stop(self) -> None:
        self._done.set()
        self._thread.join()
        self._kill()

    def _watch(self) -> None:
        while not self._done.wait(INTERVAL):
            self.verdict = self._inspect()
            if self.verdict or not self._leader_lives():
                return self._kill()

    def _inspect(self) -> str | None:
        members, memory, running = self._members(), 0, False
        for process in members:
            with contextlib.suppress(psutil.Error), process.oneshot():
                self._cpu_by_pid[process.pid] = sum(process.cpu_times()[:2])
                memory += process.memory_info().rss
                running |= process.status() in (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP)
                self.paused |= process.status() == psutil.STATUS_STOPPED
        self._clock += INTERVAL
        earlier, self.cpu = self.cpu, sum(self._cpu_by_pid.values())
        if self.waiting and not running:
            self.asleep += max(0, INTERVAL - (self.cpu - earlier))
        seconds, cpu, asleep, began = self._window
        used = max(self.cpu - cpu, (self.asleep - asleep) / SLEEP_ALLOWANCE)
        self.out_of_time = self.waiting and used > seconds
        self.starved = self.waiting and self._clock - began > WALL_ALLOWANCE * max(seconds, 1)
        if self.out_of_time or self.starved:
            return (
                f"it ran for more than {seconds:g} s. Look for an endless loop, or repeated work."
            )
        if len(members) > self.settings.processes:
            return f"it started more than {self.settings.processes} processes."
        if memory > self.settings.memory_mb * MEGABYTE:
            return f"it used more than {self.settings.memory_mb} MB of memory."
        if _size(self.scratch) > self.disk_allowance:
            return f"it wrote more than {self.settings.file_mb} MB of files."
        return None

    def _leader_lives(self) -> bool:
        with contextlib.suppress(psutil.Error):
            return self.leader.status() != psutil.STATUS_ZOMBIE
        return False

    def _members(self) -> list[psutil.Process]:
        members = []
        if os.name != "posix":
            with contextlib.suppress(psutil.Error):
                members = [self.leader, *self.leader.children(recursive=True)]
            return members
        for pid in psutil.pids():  # By group, since an orphan is nobody's child.
            with contextlib.suppress(OSError, psutil.Error):
                if pid and os.getpgid(pid) == self.leader.pid:
                    members.append(psutil.Process(pid))
        return members

    def _kill(self) -> None:
        if os.name == "posix":
            with contextlib.suppress(OSError):
                os.killpg(self.leader.pid, signal.SIGKILL)
            return
        for process in self._members():
            with contextlib.suppress(psutil.Error):
                process.kill()


def _size(folder: Path) -> int:
    total = 0
    with contextlib.suppress(RecursionError):
        for parent, _, names in os.walk(folder):
            for name in names:
                with contextlib.suppress(OSError):
                    total += max(os.lstat(os.path.join(parent, name)).st_size, 4096)
    return total
