"""Read a download, zipped or not, without following anything out of it."""

import contextlib
import os
import zipfile
from collections.abc import Iterator
from pathlib import Path

from ...grading.assignment import CLUTTER
from ...grading.errors import CannotGrade, NotGraded
from ...grading.intake.folders import Allowance, is_ignored, member_path, read_file, read_member
from ...grading.settings import MEGABYTE

LARGEST_DOWNLOAD_MB, MOST_FILES = 20_000, 500_000


class Download:
    def __init__(self, path: Path, archive: zipfile.ZipFile | None) -> None:
        self.archive = archive
        self.refused: list[str] = []
        self.files = {
            name: file
            for name, file in (self._members(archive) if archive else self._walk(path))
            if not is_ignored(name) and not name.endswith(CLUTTER)
        }

    def read(self, name: str, allowance: Allowance) -> bytes:
        """Raises NotGraded for a link, or a file past the limits."""
        file = self.files[name]
        if isinstance(file, Path):
            return read_file(file, name, allowance)
        assert self.archive
        return read_member(self.archive, file, allowance)

    def _members(self, archive: zipfile.ZipFile) -> Iterator[tuple[str, zipfile.ZipInfo | Path]]:
        members = [member for member in archive.infolist() if not member.is_dir()]
        # One huge member is refused on its own, so it does not count in full here.
        size = sum(min(member.file_size, 200 * MEGABYTE) for member in members)
        if len(members) > MOST_FILES or size > LARGEST_DOWNLOAD_MB * MEGABYTE:
            raise CannotGrade(
                f"{archive.filename} unpacks to more than {LARGEST_DOWNLOAD_MB:,} MB or {MOST_FILES:,} files."
            )
        for member in members:
            try:
                yield member_path(member), member
            except NotGraded as refusal:
                self.refused.append(str(refusal))

    def _walk(self, root: Path) -> Iterator[tuple[str, zipfile.ZipInfo | Path]]:
        for parent, folders, names in os.walk(root):
            links = [name for name in folders if os.path.islink(os.path.join(parent, name))]
            folders[:] = [name for name in folders if not is_ignored(f"{name}/")]
            for path in (Path(parent, name) for name in sorted(names + links)):
                yield path.relative_to(root).as_posix(), path


@contextlib.contextmanager
def open_download(path: Path) -> Iterator[Download]:
    if path.is_dir():
        yield Download(path, None)
        return
    if path.suffix.lower() == ".ipynb":
        raise CannotGrade(f"{path} is one notebook. Put it in a folder, and grade the folder.")
    try:
        archive = zipfile.ZipFile(path)
    except zipfile.BadZipFile:
        raise CannotGrade(
            f"{path} is neither a folder nor a whole zip archive. Download it again."
        ) from None
    with archive:
        yield Download(path, archive)
