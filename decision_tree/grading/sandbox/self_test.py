"""Hand out launchers, and only after seeing their confinement hold."""

import atexit
import os
from pathlib import Path

from ..errors import CannotGrade
from ..files import PACKAGE
from ..settings import Grading
from .confine import landlock_version
from .launcher import Launcher, launch_options
from .process import Process

PROBE = """
import os, socket
for name, attempt in {{
    "read a file outside its folder": lambda: open({canary!r}).read(),
    "write a file outside its folder": lambda: open({canary!r}, "a"),
    "read the reference": lambda: open({reference!r}).read(),
    "read the course folder": lambda: open(os.path.join({course!r}, "nbgrader_config.py")).read(),
    "open a socket": socket.socket,
    "signal the grader": lambda: os.kill({pid}, 0),
    "leave its process group": lambda: os.setpgid(0, 0),
}}.items():
    try:
        attempt()
        print(name)
    except (PermissionError, FileNotFoundError):
        pass
print("done")
"""

_current: dict[int, tuple[str, Launcher]] = {}  # By process: a forked worker needs its own.


def obstacle() -> str | None:
    """Why this system cannot confine student code, if it cannot."""
    try:
        landlock_version()
    except Exception as error:
        return str(error)
    return None


def require_confinement(settings: Grading) -> bool:
    """Whether student code will be confined. Raises if it will not and that is not allowed."""
    if (reason := obstacle()) and not settings.allow_unconfined:
        raise CannotGrade(
            f"This system cannot confine student code ({reason}), so that code could read the "
            "answers and change your files. Grade on Linux 5.13 or later, or accept the risk with "
            "`c.Grading.allow_unconfined = True` in nbgrader_config.py."
        )
    return reason is None


def tested_launcher(
    course: Path, settings: Grading, libraries: set[str], secrets: list[Path]
) -> Launcher:
    """This process's launcher. It is kept warm for as long as the arguments stay the same."""
    confined = require_confinement(settings)
    key = repr(
        [course, settings.affecting_marks(), settings.fork, confined, sorted(libraries), secrets]
    )
    old_key, launcher = _current.get(os.getpid(), ("", None))
    if launcher and launcher.lives and key == old_key:
        return launcher
    options = launch_options(course, settings, confined, libraries, secrets)
    if not (launcher and launcher.lives and launcher.options == options):
        close_launcher()
        parent = _current.get(os.getppid(), ("", None))[1]
        usable = parent and parent.lives and parent.options == options
        launcher = Launcher(settings, options, parent if usable else None)
    launcher.settings, _current[os.getpid()] = settings, ("untested", launcher)
    if confined:
        _try_to_break_out(launcher, course)
    _current[os.getpid()] = key, launcher
    return launcher


@atexit.register
def close_launcher() -> None:
    if current := _current.pop(os.getpid(), None):
        current[1].close()


def _try_to_break_out(launcher: Launcher, course: Path) -> None:
    canary = Path(launcher.folder.name, "canary")
    canary.write_text("canary")
    reference = str(PACKAGE / "__init__.py")
    source = PROBE.format(
        canary=str(canary), reference=reference, course=str(course), pid=os.getpid()
    )
    process = Process(launcher, {}, {})
    request = {"do": "run", "source": source, "role": "locked", "stopped": {}}
    outputs = process.request(lambda message: "step" in message, **request)["outputs"]
    process.close()
    said = "".join(output.get("text", output.get("evalue")) for output in outputs).splitlines()
    if said != ["done"]:
        close_launcher()
        raise CannotGrade(
            f"Confinement does not hold here. Student code could: {', '.join(said[:-1] or said)}."
        )
