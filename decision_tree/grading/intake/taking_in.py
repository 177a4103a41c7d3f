"""Put each notebook where nbgrader looks for it, and lose nothing that was handed in."""

import json
from pathlib import Path

from ..digests import digest
from ..files import write_whole
from ..notebook.master import Master
from ..settings import Grading
from .choosing import choose
from .folders import Allowance, Files, unpacked

ORIGINALS = "originals"  # In the course folder, beside submitted/.
RECEIPT = ".taken-in.json"  # Which files in the folder are our copies, and why.


def take_in(
    folder: Path,
    files: Files,
    originals: Path,
    masters: list[Master],
    others: list[Master],
    settings: Grading,
) -> None:
    """Bring `folder`, and its contents `files`, into nbgrader's layout.

    A handed-in file that is in the way is first saved under `originals`.
    """
    for name, copied in _receipt(files).get("copies", {}).items():
        if name in files and digest(files[name]) == copied:
            (folder / name).unlink()
            del files[name]
    (folder / RECEIPT).unlink(missing_ok=True)
    files.pop(RECEIPT, None)

    everything = unpacked(files, Allowance(settings))
    choice = choose(everything, masters, others)
    copies: Files = {}
    for name, path in choice.paths.items():
        if path != f"{name}.ipynb":
            copies |= _side_files(everything, path, files) | {f"{name}.ipynb": everything[path]}
    for name in copies.keys() & files.keys():
        write_whole(originals / digest(files[name])[:8] / name, files[name])
    if choice.notes:
        digests = {name: digest(content) for name, content in copies.items()}
        copies = {
            RECEIPT: json.dumps({"notes": choice.notes, "copies": digests}).encode(),
            **copies,
        }
    for name, content in copies.items():
        write_whole(folder / name, content)
    files |= copies


def intake_notes(files: Files) -> list[str]:
    return [str(note) for note in _receipt(files).get("notes", [])]


def _side_files(everything: Files, notebook: str, present: Files) -> Files:
    """What lay beside a notebook in its subfolder or archive, such as a helper module."""
    prefix = notebook.rpartition("/")[0] + "/"
    inside = {
        name.removeprefix(prefix): everything[name]
        for name in everything
        if name.startswith(prefix)
    }
    taken = {name.partition("/")[0] for name in present} | {RECEIPT, "timestamp.txt"}
    return {
        name: content
        for name, content in inside.items()
        if name.partition("/")[0] not in taken and ".ipynb" not in name.lower()
    }


def _receipt(files: Files) -> dict:
    try:
        receipt = json.loads(files.get(RECEIPT, b"{}"))
        return {"notes": list(receipt["notes"]), "copies": dict(receipt["copies"])}
    except (ValueError, LookupError, TypeError, RecursionError):
        return {}
