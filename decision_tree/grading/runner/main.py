"""Warm up, then serve one student (a cold start) or fork a child for each."""

import contextlib
import gc
import importlib
import os
import random
import signal
import socket
import sys
import traceback
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from .channel import Channel
from .server import Server
from .shell import Shell
from .stand_ins import stand_in

WARM_UP = """
import matplotlib.pyplot as plt
plt.plot([0, 1], "o-", label="a"); plt.legend(); plt.title("a")
"""


def main(options: dict[str, Any], confine: Callable[..., None]) -> None:
    pipes = os.dup(0), os.dup(1)
    nothing = os.open(os.devnull, os.O_RDWR)
    os.dup2(nothing, 0)
    os.dup2(nothing, 1)
    shell = Shell.create()
    serve_one = partial(serve, shell, confine)
    if not options["fork"]:
        return serve_one(*pipes)
    for library in options["preload"]:
        with contextlib.suppress(Exception):
            importlib.import_module(library)
    shell.warm_up(WARM_UP)
    sys.stderr = sys.__stderr__
    gc.freeze()  # Otherwise each child's collector would touch, and so copy, every page.
    os.close(pipes[1])
    with contextlib.suppress(OSError):
        fork_on_request(socket.socket(fileno=pipes[0]), serve_one)
    os._exit(0)


def fork_on_request(grader: socket.socket, serve_one: Callable[..., None]) -> None:
    """This process never sees a student's work, so no child inherits another's."""
    while pipes := socket.recv_fds(grader, 1, 2)[1]:
        if len(pipes) == 1:  # Another worker asks for a warm process of its own.
            theirs = socket.socket(fileno=pipes[0])
            if not os.fork():
                grader, theirs = theirs, grader
            theirs.close()
            with contextlib.suppress(ChildProcessError):
                os.waitpid(-1, os.WNOHANG)  # One that has finished.
            continue
        if not (pid := os.fork()):
            try:
                grader.close()
                os.setsid()
                serve_one(*pipes)
            except Exception:
                traceback.print_exc(file=sys.__stderr__)
            finally:
                os._exit(1)
        for pipe in pipes:
            os.close(pipe)
        try:
            grader.sendall(pid.to_bytes(4))
            grader.recv(1)  # Returns when the grader is done with the child, or has died.
        finally:
            os.kill(pid, signal.SIGKILL)
            with contextlib.suppress(ProcessLookupError):
                os.killpg(pid, signal.SIGKILL)
        grader.sendall(os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]).to_bytes(4, signed=True))


def serve(shell: Shell, confine: Callable[..., None], reader: int, writer: int) -> None:
    channel = Channel(os.fdopen(reader, "rb"), os.fdopen(writer, "wb"))
    run = channel.receive()
    gc.enable()
    try:
        confine(run["scratch"], run["limits"], **run["confinement"])
        open(random.__file__).close()  # Without Python's own files, nothing below could say why.
    except Exception as error:
        return channel.send(unconfined=str(error))
    if run["confinement"]["way"]:
        stand_in(channel)
    os.dup2(1, 2)  # Until now, a failure to start could reach the grader's log.
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # From outside, it is no error of the student's.
    sys.path.insert(0, run["scratch"])
    random.seed(0)  # The same work then gets the same mark at every run.
    np.random.seed(0)
    Server(shell, channel, run).serve()
