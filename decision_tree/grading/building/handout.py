"""A release as one zip, to post on an LMS."""

import io
import zipfile
from pathlib import Path

from nbgrader.coursedir import CourseDirectory

from ..files import Files, write_whole


def handout_path(coursedir: CourseDirectory, name: str) -> Path:
    return Path(coursedir.root, coursedir.release_directory).parent / "handouts" / f"{name}.zip"


def write_handout(path: Path, release: Files) -> None:
    write_whole(path, zipped(release))


def zipped(files: Files) -> bytes:
    """There is no enclosing folder, so that on Colab the kit unpacks to where Python looks."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, data in sorted(files.items()):
            member = zipfile.ZipInfo(name)  # Undated, so that builds are byte-stable.
            member.external_attr = (0o755 if data.startswith(b"#!") else 0o644) << 16
            archive.writestr(member, data, zipfile.ZIP_DEFLATED)
    return content.getvalue()
