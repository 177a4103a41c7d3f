"""Read zip and tar archives, within the limits, and without following anything out of them."""

import bz2
import contextlib
import gzip
import io
import lzma
import re
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import PureWindowsPath
from typing import IO, Any, NamedTuple

from ..errors import NotGraded
from ..files import Files
from ..settings import MEGABYTE
from .folders import Allowance, is_ignored

DEEPEST_ARCHIVE = 2
ARCHIVE = re.compile(r"\.(zip|tgz|tar|tar(-\d+| ?\(\d+\))?\.(gz|bz2|xz))$", re.I)
COMPRESSIONS: dict[bytes, Any] = {b"\x1f\x8b": gzip.open, b"BZ": bz2.open, b"\xfd7": lzma.open}
DAMAGE = (
    zipfile.BadZipFile,
    tarfile.TarError,
    zlib.error,
    lzma.LZMAError,
    OSError,
    RuntimeError,
    EOFError,
)
FORBIDDEN_ON_WINDOWS = r'[\\:*?"<>|\x00-\x1f]|[. ]$|^(?=(con|prn|aux|nul|com\d|lpt\d)(\.|$))'


class Member(NamedTuple):
    name: str
    size: int
    is_link: bool
    open: Callable[[], Any]

    @property
    def path(self) -> str:
        path = PureWindowsPath(self.name)  # It reads both kinds of slash, and drive letters.
        if path.root or ".." in path.parts:
            raise NotGraded(f"The path {self.name} leads out of its archive.")
        return path.as_posix()

    def read(self, allowance: Allowance) -> bytes:
        if self.is_link:
            raise NotGraded(f"{self.name} is a symlink, and symlinks are not followed.")
        allowance.spend(self.name, self.size)
        try:
            with self.open() as file:
                return file.read(self.size)
        except DAMAGE as error:
            raise NotGraded(f"{self.name} cannot be unpacked: {error}.") from None


def is_archive(name: str) -> bool:
    return bool(ARCHIVE.search(name))


def safe_name(part: str) -> str:
    """One part of a path, as any disk can store it."""
    fitted = part.encode(errors="replace")[-200:].decode(errors="ignore")
    return re.sub(FORBIDDEN_ON_WINDOWS, "_", fitted, flags=re.I) or "_"


def unpacked(files: Files, allowance: Allowance, level: int = 0) -> Files:
    """`files`, with each readable archive replaced by a folder of the same name."""
    result = {}
    for name, content in files.items():
        found = None
        if is_archive(name):
            with contextlib.suppress(*DAMAGE):
                found = members(io.BytesIO(content), io.BytesIO(), allowance.settings.archive_mb)
        if found is None:
            result[name] = content
        elif level == DEEPEST_ARCHIVE:
            raise NotGraded(f"{name} has archives nested more than {DEEPEST_ARCHIVE} deep.")
        else:
            paths = {
                "/".join(map(safe_name, m.path.split("/"))): m
                for m in found
                if not is_ignored(m.path)
            }
            inside = {f"{name}/{path}": member.read(allowance) for path, member in paths.items()}
            result |= unpacked(inside, allowance, level + 1)
    return result


def members(file: IO[bytes], spare: IO[bytes], most_mb: int) -> list[Member]:
    """A compressed tar is first expanded into `spare`, as only that can limit its size."""
    start = file.read(2)
    file.seek(0)
    if start in COMPRESSIONS:
        with COMPRESSIONS[start](file) as stream:
            while spare.write(stream.read(MEGABYTE)):
                if spare.tell() > most_mb * MEGABYTE:
                    raise NotGraded(f"An archive unpacks to more than {most_mb:,} MB.")
        spare.seek(0)
        file = spare
    elif start == b"PK" or not tarfile.is_tarfile(file):
        return [*_zip_members(zipfile.ZipFile(file))]
    tar = tarfile.TarFile(fileobj=file)
    return [
        Member(m.name, m.size, not m.isfile(), partial(tar.extractfile, m))
        for m in tar
        if not m.isdir()
    ]


def _zip_members(archive: zipfile.ZipFile) -> Iterator[Member]:
    def opened(member: zipfile.ZipInfo) -> IO[bytes]:
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise RuntimeError("its size cannot be limited, as it is not compressed by deflate")
        return archive.open(member)

    for member in archive.infolist():
        if not member.is_dir():
            is_link = stat.S_ISLNK(member.external_attr >> 16)
            yield Member(member.filename, member.file_size, is_link, partial(opened, member))
