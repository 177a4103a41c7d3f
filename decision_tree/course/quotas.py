"""The cores and memory that this process may use. In a container, that is less than the machine has."""

import contextlib
import math
import os
from collections.abc import Iterator
from pathlib import Path

import psutil

OWN_GROUPS, GROUPS = Path("/proc/self/cgroup"), Path("/sys/fs/cgroup")


def cores() -> int:
    seen = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    quotas = [*_limits("", "cpu.max"), *_limits("cpu", "cpu.cfs_quota_us", "cpu.cfs_period_us")]
    return min([seen or 1, *(math.ceil(time / period) for time, period in quotas)])


def memory() -> int:
    quotas = [*_limits("", "memory.max"), *_limits("memory", "memory.limit_in_bytes")]
    return min([psutil.virtual_memory().total, *(size for [size] in quotas)])


def _limits(controller: str, *files: str) -> Iterator[list[int]]:
    """The numbers in `files`, for our control group and each one above it that sets a limit.

    Version 2 of control groups has one tree, whose controller has no name.
    """
    for line in OWN_GROUPS.read_text().splitlines() if OWN_GROUPS.exists() else []:
        _, controllers, path = line.split(":", 2)
        group = Path(path.lstrip("/"))
        for above in [group, *group.parents] if controller in controllers.split(",") else []:
            with contextlib.suppress(OSError, ValueError):  # No limit is written "max" or -1.
                words = " ".join((GROUPS / controller / above / f).read_text() for f in files)
                if min(numbers := [*map(int, words.split())]) > 0:
                    yield numbers
