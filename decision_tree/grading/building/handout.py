"""A release to post on an LMS: as a zip, and as one notebook that carries the other files."""

import io
import json
import zipfile
from pathlib import Path

from nbgrader.coursedir import CourseDirectory

from ..files import Files, write_whole
from ..notebook.kit_cell import KIT_ID, kit_cell
from ..notebook.master import Master
from .needed_data import unused_data

MOST_CARRIED = 1_000_000  # Bytes, zipped. Every student hands them in again.
NO_ONE_FILE = "That needs a single Python notebook, whose other files zip to under 1 MB."


def handout_path(coursedir: CourseDirectory, name: str, suffix: str = "zip") -> Path:
    release = Path(coursedir.root, coursedir.release_directory)
    return release.parent / "handouts" / f"{name}.{suffix}"


def write_handouts(
    coursedir: CourseDirectory, name: str, release: Files, masters: list[Master]
) -> None:
    write_whole(handout_path(coursedir, name), zipped(release))
    path = handout_path(coursedir, name, "ipynb")
    if content := one_file(release, masters):
        write_whole(path, content)
    else:
        path.unlink(missing_ok=True)


def zipped(files: Files) -> bytes:
    """There is no enclosing folder, so that on Colab the kit unpacks to where Python looks."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, data in sorted(files.items()):
            member = zipfile.ZipInfo(name)  # Undated, so that builds are byte-stable.
            member.external_attr = (0o755 if data.startswith(b"#!") else 0o644) << 16
            archive.writestr(member, data, zipfile.ZIP_DEFLATED)
    return content.getvalue()


def one_file(release: Files, masters: list[Master]) -> bytes | None:
    """The released notebook, with a kit cell before its first code. See also NO_ONE_FILE."""
    if len(masters) != 1 or not masters[0].is_python:
        return None
    master, files = masters[0], dict(release)
    notebook = json.loads(files.pop(f"{master.name}.ipynb"))
    text = "\n".join(cell.source for cell in master.released.cells)
    for name in unused_data(files, text):
        del files[name]
    if files:
        if len(archive := zipped(files)) > MOST_CARRIED:
            return None
        cells = notebook["cells"]
        first_code = next((n for n, cell in enumerate(cells) if cell["cell_type"] == "code"), 0)
        cell_id = {"id": KIT_ID} if notebook["nbformat_minor"] >= 5 else {}
        cells.insert(first_code, kit_cell(archive) | cell_id)
    return f"{json.dumps(notebook, indent=1, sort_keys=True, ensure_ascii=False)}\n".encode()
