"""Give honest code back what confinement takes from it. No guard depends on these."""

import concurrent.futures.thread
import errno
import multiprocessing.pool
import os
import shutil
import threading
from collections.abc import Callable
from typing import Any

from .channel import Channel


def stand_in(channel: Channel) -> None:
    _use_threads_for_pools()
    vars(os).update(
        kill=_through_the_grader(os.kill, channel),
        rename=_or_by_copying(os.rename),
        replace=_or_by_copying(os.replace),
    )


def _use_threads_for_pools() -> None:
    """Process pools need /dev/shm, which students would share. Threads give the same results."""
    context: Any = multiprocessing.context.BaseContext

    def pool(*args: Any, maxtasksperchild: object = None, **kwargs: Any) -> Any:
        return multiprocessing.pool.ThreadPool(*args, **kwargs)

    class Executor(concurrent.futures.ThreadPoolExecutor):
        def __init__(
            self, max_workers: Any = None, mp_context: Any = None, *args: Any, **kwargs: Any
        ) -> None:
            kwargs.pop("max_tasks_per_child", None)
            super().__init__(max_workers, "", *args, **kwargs)

    context.Pool, context.Lock = staticmethod(pool), staticmethod(threading.Lock)
    vars(multiprocessing)["Pool"], vars(concurrent.futures)["ProcessPoolExecutor"] = pool, Executor


def _through_the_grader(kill: Callable[..., None], channel: Channel) -> Callable[..., None]:
    """Before Landlock 6, seccomp refuses every signal, even to a run's own subprocess."""

    def signal_own(pid: int, signal: int) -> None:
        try:
            kill(pid, signal)
        except PermissionError:
            if pid <= 0 or os.getpgid(pid) != os.getpgrp():
                raise
            channel.send(signal=signal, pid=pid)

    return signal_own


def _or_by_copying(rename: Callable[..., None]) -> Callable[..., None]:
    """Landlock 1 refuses to rename from one folder into another."""

    def move(src: Any, dst: Any, **options: Any) -> None:
        try:
            rename(src, dst, **options)
        except OSError as error:
            if error.errno != errno.EXDEV or options:
                raise
            if os.path.isdir(src):
                shutil.copytree(src, dst, symlinks=True)
                shutil.rmtree(src)
            else:
                shutil.copyfile(src, dst)
                os.remove(src)

    return move
