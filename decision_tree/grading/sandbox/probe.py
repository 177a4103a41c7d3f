"""The proof of a way of confinement: a cell that tries what must fail, and what must work."""

import os
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy

from .confine import Way
from .launcher import Launcher
from .process import Died, Process, Unconfined
from .readable import package_copies

PROBE = """
import os, socket
for allowed, attempts in enumerate({attempts!r}):
    for name, code in attempts.items():
        try:
            exec(code)
            could = True
        except OSError:
            could = False
        if could != allowed:
            print(name)
print("done")
"""
# Runs could pass hidden inputs to one another through these.
SHARED_FOLDERS = ["/tmp", "/var/tmp", "/dev/shm", "/run/lock"]


def find_fault(launcher: Launcher, course: Path, secrets: list[Path]) -> str | None:
    """Why the launcher's way will not do, if it will not."""
    with tempfile.TemporaryDirectory(dir=launcher.folder.name) as another_run:
        (canary := Path(another_run, "canary")).write_text("canary")
        refused = _to_refuse(canary, [*(packages := package_copies(course)), *secrets])
        if launcher.way == Way():
            refused = _to_refuse_by_modes([course, Path.home(), *packages]) | refused
        allowed = _to_allow(
            [course / Path(f).expanduser() for f in launcher.settings.readable_folders]
        )
        source = PROBE.format(attempts=[refused, allowed])
        try:
            process = Process(launcher, {"given/file": b""}, {})
            request = {"do": "run", "source": source, "role": "locked", "stopped": {}}
            outputs = process.request(lambda message: "step" in message, **request)["outputs"]
            process.close()
        except (Unconfined, Died) as error:
            return str(error).rstrip(".")
    said = "".join(output.get("text", output.get("evalue")) for output in outputs).splitlines()
    wrong = [f"could {name}" if name in refused else f"could not {name}" for name in said[:-1]]
    if said[-1:] != ["done"]:
        return f"the proof did not run ({' '.join(said)})"
    return f"it {', '.join(wrong[:4])}" if wrong else None


def _to_refuse(canary: Path, secrets: list[Path]) -> dict[str, str]:
    return {
        **_reading(secrets),
        "read another run's file": f"open({str(canary)!r}).read()",
        "write another run's file": f"open({str(canary)!r}, 'a')",
        "open a socket": "socket.socket()",
        "signal the grader": f"os.kill({os.getpid()}, 0)",
        "leave its process group": "os.setpgid(0, 0)",
    }


def _to_refuse_by_modes(closed: list[Path]) -> dict[str, str]:
    """A closed folder protects all that is in it, even on a disk that ignores its files' modes."""
    return {f"enter {path}": f"os.stat({f'{path}/.'!r})" for path in closed} | {
        f"write in {path}": f"import tempfile; tempfile.TemporaryFile(dir={path!r})"
        for path in [*SHARED_FOLDERS, tempfile.gettempdir()]
    }


def _to_allow(shared: list[Path]) -> dict[str, str]:
    """Landlock's rules have no effect on some shared disks, which are then refused whole."""
    return {
        **_reading([Path(numpy.__file__), *shared]),
        "read the kit": "import decision_tree; open(decision_tree.__file__).read()",
        "write in its own folder": "open('given/file', 'a'); open('new', 'w')",
    }


def _reading(paths: list[Path]) -> dict[str, str]:
    """One file of each, since folders among the libraries may be listed."""
    found = {path: next(filter(Path.is_file, _within(path)), None) for path in paths}
    return {f"read {path}": f"open({str(file)!r}, 'rb')" for path, file in found.items() if file}


def _within(path: Path) -> Iterator[Path]:
    yield path
    yield from (file for file in path.rglob("*") if not file.is_symlink())
