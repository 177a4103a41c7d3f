"""Time whole commands, with bytecode compiled."""

import compileall
import contextlib
import os
import subprocess
import sysconfig
import time
from dataclasses import dataclass
from pathlib import Path

import psutil

from decision_tree.grading.files import PACKAGE


@dataclass
class Timing:
    seconds: float
    peak_mb: float  # Of the largest single process.


def compile_bytecode() -> None:
    for folder in (PACKAGE, sysconfig.get_path("purelib")):
        compileall.compile_dir(folder, quiet=2, workers=0)


def timed(*jobs: tuple[Path, str]) -> Timing:
    """Run shell commands side by side, each in its folder."""
    env = os.environ | {"PATH": sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]}
    start, peak = time.perf_counter(), 0
    running = [
        psutil.Popen(f"({command}) >benchmark.log 2>&1", shell=True, cwd=folder, env=env)
        for folder, command in jobs
    ]
    for process, (folder, command) in zip(running, jobs):
        while True:
            try:
                if process.wait(0.25):
                    log = (folder / "benchmark.log").read_text()[-2000:]
                    raise subprocess.SubprocessError(f"{command} failed:\n{log}")
                break
            except psutil.TimeoutExpired:
                with contextlib.suppress(psutil.Error):
                    peak = max(
                        [peak, *(p.memory_info().rss for p in process.children(recursive=True))]
                    )
    return Timing(time.perf_counter() - start, peak / 2**20)
