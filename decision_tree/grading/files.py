"""Read, write and fingerprint files."""

import contextlib
import functools
import hashlib
import os
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path

Files = dict[str, bytes]  # By relative path.
PACKAGE = Path(__file__).resolve().parents[1]


def trusted_files(folder: Path) -> Files:
    """The files of one of the instructor's folders, without caches and checkpoints."""
    files = {}
    for parent, folders, names in os.walk(folder, followlinks=True):
        folders[:] = [name for name in folders if name not in ("__pycache__", ".ipynb_checkpoints")]
        for path in (Path(parent, name) for name in names):
            files[path.relative_to(folder).as_posix()] = path.read_bytes()
    return files


def write_whole(path: Path, content: bytes) -> None:
    """Write a file so that it is never seen, or left, half written."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.partial")
    partial.write_bytes(content)
    if os.name == "nt" and path.exists():
        path.chmod(0o644)  # Windows will not replace what nbgrader has made read-only.
    partial.replace(path)


def write_files(folder: Path, files: Files) -> None:
    for name, content in files.items():
        write_whole(folder / name, content)


@contextlib.contextmanager
def importable(folder: Path | str) -> Iterator[None]:
    """Only for a while, since student code may read whatever is on `sys.path`."""
    sys.path.append(str(folder))
    try:
        yield
    finally:
        sys.path.remove(str(folder))
        sys.path_importer_cache.pop(str(folder), None)


def digest(*parts: object) -> str:
    state = hashlib.sha256()
    for part in parts:
        raw = part if isinstance(part, bytes) else repr(part).encode()
        state.update(len(raw).to_bytes(8) + raw)
    return state.hexdigest()[:32]


def digest_files(files: Mapping[str, bytes]) -> str:
    return digest(*(part for name in sorted(files) for part in (name, files[name])))


@functools.cache
def package_digest() -> str:
    return digest_files(trusted_files(PACKAGE))
