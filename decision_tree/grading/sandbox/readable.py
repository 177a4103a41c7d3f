"""Which paths student code may read: Python and its libraries, but never the answers."""

import os
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from ..errors import CannotGrade
from ..files import PACKAGE

SYSTEM = """
    /bin /lib /lib64 /usr/bin /usr/lib /usr/lib64 /usr/local/lib /usr/share/fonts /usr/share/locale
    /usr/share/zoneinfo /etc/alternatives /etc/fonts /etc/ld.so.cache /etc/localtime /etc/mime.types
    /etc/os-release /dev/random /dev/urandom /dev/zero /proc/cpuinfo /proc/meminfo /proc/stat
    /sys/devices/system/cpu
""".split()  # noqa: SIM905
PACKAGE_FOLDERS = ["python*/*-packages/decision_tree", "*-packages/decision_tree", "decision_tree"]


def library_path(course: Path) -> list[str]:
    """`sys.path`, without the folders that are there for other reasons than holding libraries."""
    paths = [Path(entry).resolve() for entry in sys.path if entry and os.path.exists(entry)]
    folders = (course, Path.home(), Path.cwd(), Path(tempfile.gettempdir()))
    private = [folder.resolve() for folder in folders]

    def holds_libraries(path: Path) -> bool:
        if (
            path.name.endswith("-packages")
            or (path / "numpy").is_dir()
            or (path / "os.py").exists()
        ):
            return True
        is_checkout = (path / "decision_tree").is_dir() or path.is_relative_to(PACKAGE)
        in_project = is_inside(path, [private[0], PACKAGE.parent])
        in_python = path.is_relative_to(Path(sys.base_prefix).resolve())
        above_private = any(folder.is_relative_to(path) for folder in private)
        return not (is_checkout or above_private or (in_project and not in_python))

    return [str(path) for path in dict.fromkeys(paths) if holds_libraries(path)]


def readable_paths(course: Path, private: list[Path], shared: list[str]) -> list[str]:
    """Landlock only allows. So a folder with a secret in it is allowed one entry at a time."""
    roots, libraries = _installed(course), library_path(course)
    for name in shared:
        roots.add(root := (course / Path(name).expanduser()).resolve())
        if not root.exists() or is_inside(root, [*private, PACKAGE]):
            raise CannotGrade(
                f"Grading.readable_folders: {name} is missing, or holds answers or marks."
            )
    secrets = {path.resolve() for path in [*_copies(roots), *private, course, Path.home()]}
    paths = {str(path) for root in roots for path in _without(root, secrets)}
    listed = [f"{library}/." for library in libraries if os.path.isdir(library)]
    return [*sorted(paths), *listed, "/proc/self"]


def package_copies(course: Path) -> list[Path]:
    """This package, wherever Python could import it from."""
    return _copies(_installed(course))


def _installed(course: Path) -> set[Path]:
    prefixes = {sys.prefix, sys.base_prefix}
    python = [f"{prefix}/{part}" for prefix in prefixes for part in ("bin", "lib", "pyvenv.cfg")]
    return {
        Path(p).resolve() for p in [*SYSTEM, *python, *library_path(course)] if os.path.exists(p)
    }


def _copies(roots: set[Path]) -> list[Path]:
    found = {copy for root in roots for pattern in PACKAGE_FOLDERS for copy in root.glob(pattern)}
    return sorted(found | {PACKAGE})


def is_inside(path: Path, folders: list[Path]) -> bool:
    return any(path.is_relative_to(folder) for folder in folders)


def _without(path: Path, secrets: set[Path]) -> Iterator[Path]:
    if not any(secret.is_relative_to(path) for secret in secrets):
        yield path
    elif path not in secrets:
        for child in path.iterdir():
            if not child.is_symlink():  # Landlock judges a link by where it leads.
                yield from _without(child, secrets)
