"""Read a download, a folder or an archive, without following anything out of it."""

import contextlib
import os
import tempfile
from collections.abc import Iterator
from pathlib import Path

from ...grading.assignment import CLUTTER
from ...grading.errors import CannotGrade, NotGraded
from ...grading.intake.archives import DAMAGE, Member, members
from ...grading.intake.folders import Allowance, is_ignored, read_file
from ...grading.settings import MEGABYTE, Grading

LARGEST_DOWNLOAD_MB, MOST_FILES = 20_000, 500_000


class Download:
    def __init__(self, path: Path, archive: list[Member] | None, settings: Grading) -> None:
        self.name, self.settings = path.resolve().name, settings
        self.refused: list[str] = []
        files = self._walk(path) if archive is None else self._members(path, archive)
        self.files = {
            name: file for name, file in files if not (is_ignored(name) or name.endswith(CLUTTER))
        }

    def peek(self, name: str) -> bytes:
        """Empty if `read` would refuse it."""
        with contextlib.suppress(NotGraded):
            return self.read(name, Allowance(self.settings))
        return b""

    def read(self, name: str, allowance: Allowance) -> bytes:
        """Raises NotGraded for a link, or a file past the limits."""
        file = self.files[name]
        if isinstance(file, Path):
            return read_file(file, name, allowance)
        return file.read(allowance)

    def _members(self, path: Path, archive: list[Member]) -> Iterator[tuple[str, Member | Path]]:
        # One huge member is refused on its own, so it does not count in full here.
        size = sum(min(member.size, 200 * MEGABYTE) for member in archive)
        if len(archive) > MOST_FILES or size > LARGEST_DOWNLOAD_MB * MEGABYTE:
            raise CannotGrade(
                f"{path} unpacks to more than {LARGEST_DOWNLOAD_MB:,} MB or {MOST_FILES:,} files."
            )
        for member in archive:
            try:
                yield member.path, member
            except NotGraded as refusal:
                self.refused.append(str(refusal))

    def _walk(self, root: Path) -> Iterator[tuple[str, Member | Path]]:
        for parent, folders, names in os.walk(root):
            links = [name for name in folders if os.path.islink(os.path.join(parent, name))]
            folders[:] = [name for name in folders if not is_ignored(f"{name}/")]
            for path in (Path(parent, name) for name in sorted(names + links)):
                yield path.relative_to(root).as_posix(), path


@contextlib.contextmanager
def open_download(path: Path, settings: Grading) -> Iterator[Download]:
    if path.is_dir():
        yield Download(path, None, settings)
        return
    if path.suffix.lower() == ".ipynb":
        raise CannotGrade(f"{path} is one notebook. Put it in a folder, and grade the folder.")
    with path.open("rb") as file, tempfile.TemporaryFile() as spare:
        try:
            archive = members(file, spare, LARGEST_DOWNLOAD_MB)
        except NotGraded as refusal:
            raise CannotGrade(f"{path}: {refusal}") from None
        except DAMAGE:
            raise CannotGrade(
                f"{path} is neither a folder nor a whole archive. Download it again."
            ) from None
        yield Download(path, archive, settings)
