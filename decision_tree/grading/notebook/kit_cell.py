"""The collapsed cell in which a one-file notebook carries its kit and side files, as a zip."""

import base64
import difflib
import io
import re
import zipfile
from typing import Any

from ..files import Files, digest

# Grading knows the cell by these lines, since editors drop metadata. So they are a stored format.
# The kit goes to a folder of its own, where no other notebook's kit can mix with it.
CODE = """\
# @title Run this cell first. It unpacks what the notebook needs.
def _unpack_kit(version, packed):
    import atexit, base64, io, pathlib, shutil, sys, tempfile, zipfile  # fmt: skip

    if False:  # JupyterLite fetches the packages that it sees imported.
        import matplotlib, numpy  # fmt: skip
    if version not in str(sys.modules.get("decision_tree", version)):
        raise ImportError("Another kit is loaded. Restart the kernel, and start here.")
    folder = tempfile.mkdtemp(prefix=f"kit-{version}-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    sys.path.insert(0, folder)
    archive = zipfile.ZipFile(io.BytesIO(base64.b64decode(packed)))
    for name in archive.namelist():
        if name.startswith("decision_tree/"):
            archive.extract(name, folder)
        elif not pathlib.Path(name).exists():
            archive.extract(name)
        elif pathlib.Path(name).read_bytes() != archive.read(name):
            print(f"Kept your {name}. For the original, delete it and run this again.")


_packed_kit = PACKED  # fmt: skip
_unpack_kit(*_packed_kit.split(":"))"""
PACKED = re.compile(r"""(?<=_packed_kit = )["']\w+:([\w+/=]*)["']?""")
KIT_ID = "packed-kit"
METADATA = {
    "cellView": "form",  # Colab shows only the @title line.
    "jupyter": {"source_hidden": True},  # Jupyter shows only the first line.
    "deletable": False,
    "editable": False,
}


def kit_cell(archive: bytes) -> dict[str, Any]:
    """As it is saved. The zip takes one line, so the cell is short where it is not collapsed."""
    packed = f'"{digest(archive)[:12]}:{base64.b64encode(archive).decode()}"'
    return {
        "cell_type": "code",
        "execution_count": None,
        "metadata": METADATA,
        "outputs": [],
        "source": CODE.replace("PACKED", packed).splitlines(keepends=True),
    }


def carried_files(text: str) -> Files:
    """What the kit cells in `text` would unpack."""
    files: Files = {}
    for packed in PACKED.findall(text):
        with zipfile.ZipFile(io.BytesIO(base64.b64decode(packed))) as archive:
            files |= {name: archive.read(name) for name in archive.namelist()}
    return files


def has_kit(source: str) -> bool:
    return "def _unpack_kit(" in source or "_packed_kit" in source


def without_kit(source: str) -> str:
    """What a student has added to the kit cell, or merged with it."""
    lines = PACKED.sub("PACKED", source).split("\n")
    trimmed = [line.rstrip() for line in lines]
    changes = difflib.SequenceMatcher(None, CODE.split("\n"), trimmed).get_opcodes()
    added = [
        line for kind, *_, start, end in changes if kind != "equal" for line in lines[start:end]
    ]
    return "\n".join(added).strip("\n")
