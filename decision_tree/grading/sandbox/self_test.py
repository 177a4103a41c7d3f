"""Hand out launchers, each with the strongest way of confinement that was seen to hold."""

import atexit
import os
from dataclasses import dataclass
from pathlib import Path

from ..errors import CannotGrade
from ..settings import Grading
from .confine import ways
from .launcher import Launcher, launch_options
from .probe import find_fault
from .readable import readable_paths

OTHER_SYSTEMS = """That code could read the answers and change your files. Choose one:
1. Grade in our container: `docker compose run --rm course grade ASSIGNMENT`. docs/container.md has the steps.
2. On Windows, install and grade in WSL2.
3. Accept the risk, with `c.Grading.allow_unconfined = True` in nbgrader_config.py."""


@dataclass
class Tested:
    launcher: Launcher
    key: str
    faults: list[str]  # Of the ways that did not hold.


_current: dict[int, Tested] = {}  # By process: a forked worker needs its own.


def tested_launcher(
    course: Path, settings: Grading, libraries: set[str], secrets: list[Path]
) -> Launcher:
    """This process's launcher. It is kept warm for as long as the arguments stay the same."""
    key = repr([course, settings.affecting_marks(), settings.fork, sorted(libraries), secrets])
    tested = _current.get(os.getpid())
    if not (tested and tested.launcher.lives and tested.key == key):
        launcher = _launcher(settings, launch_options(course, settings, libraries))
        tested = _current[os.getpid()] = Tested(launcher, "untested", [])
        if ways():
            launcher.readable = readable_paths(course, secrets, settings.readable_folders)
        for launcher.way in [*ways(), None]:
            if not (fault := launcher.way and find_fault(launcher, course, secrets)):
                break
            tested.faults.append(f"With {launcher.way}, {fault}.")
        tested.key = key
    if not (tested.launcher.way or settings.allow_unconfined):
        causes = tested.faults or ["That needs Linux."]
        raise CannotGrade(
            "\n".join(["This system cannot confine student code.", *causes, OTHER_SYSTEMS])
        )
    return tested.launcher


def start_early(course: Path) -> None:
    """Start the warm process that most assignments will ask for."""
    if os.getpid() not in _current and (settings := Grading()).forks:
        launcher = Launcher(settings, launch_options(course, settings, set()))
        _current[os.getpid()] = Tested(launcher, "untested", [])


@atexit.register
def close_launcher() -> None:
    if current := _current.pop(os.getpid(), None):
        current.launcher.close()


def _launcher(settings: Grading, options: dict) -> Launcher:
    """The one that we have, or else a copy of our parent's, if its warm process will do."""
    own, parents = (
        t.launcher if t and t.launcher.lives and t.launcher.options == options else None
        for t in map(_current.get, (os.getpid(), os.getppid()))
    )
    if own:
        own.settings = settings
        return own
    close_launcher()
    return Launcher(settings, options, parents)
