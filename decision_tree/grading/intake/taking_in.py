"""Put each notebook where nbgrader looks for it, and lose nothing that was handed in."""

import json
from dataclasses import dataclass, field

from nbformat import NotebookNode

from ..assignment import Submission
from ..files import Files, digest, write_files, write_whole
from ..notebook.master import Master
from .archives import unpacked
from .choosing import choose
from .folders import Allowance
from .reading import read_notebook

RECEIPT = ".taken-in.json"  # Which files in the folder are our copies.


@dataclass
class TakenIn:
    notebooks: dict[str, NotebookNode]
    files: Files = field(default_factory=dict)  # What the submission's folder now holds.
    notes: list[str] = field(default_factory=list)
    flags: list[str] = field(default_factory=list)

    def notebook(self, master: Master) -> NotebookNode:
        """One that is missing, where others were handed in, counts as blank."""
        return self.notebooks.get(master.name) or as_handed_in(master.released)


def as_handed_in(notebook: NotebookNode) -> NotebookNode:
    return read_notebook("The instructor's notebook", json.dumps(notebook).encode())


def take_in(submission: Submission, found: Files) -> TakenIn:
    """Give each notebook its proper name. A file in the way is first saved under originals/."""
    assignment, earlier = submission.assignment, earlier_copies(found)
    files = {name: content for name, content in found.items() if name not in earlier}
    everything = unpacked(files, Allowance(assignment.settings))
    chosen, notes = choose(everything, list(assignment.masters.values()), assignment.others)
    copies: Files = {}
    for copy in chosen:
        if copy.path != (proper := f"{copy.master.name}.ipynb"):
            copies |= _side_files(everything, copy.path, files) | {proper: everything[copy.path]}
    # On a disk that ignores case, a copy called warmup.ipynb would overwrite Warmup.ipynb.
    spellings = {name.casefold() for name in files.keys() - copies.keys()}
    copies = {name: data for name, data in copies.items() if name.casefold() not in spellings}
    for name in copies.keys() & files.keys():
        write_whole(submission.originals / digest(files[name])[:8] / name, files[name])
    if copies:
        receipt = {"copies": {name: digest(content) for name, content in copies.items()}}
        copies = {RECEIPT: json.dumps(receipt).encode(), **copies}
    for name in earlier:
        (submission.submitted / name).unlink()
    write_files(submission.submitted, copies)
    notebooks = {copy.master.name: copy.notebook for copy in chosen}
    missing = [name for name, m in assignment.masters.items() if m.points and name not in notebooks]
    flags = [f"{name}.ipynb was not handed in, and counts as blank." for name in missing]
    return TakenIn(notebooks, files | copies, notes, flags)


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


def earlier_copies(files: Files) -> list[str]:
    """The files that we made at an earlier grading and that are unchanged, with their receipt."""
    try:
        digests = dict(json.loads(files[RECEIPT])["copies"])
    except (ValueError, LookupError, TypeError, RecursionError):
        digests = {}
    copies = [name for name in files if name in digests and digest(files[name]) == digests[name]]
    return copies + [RECEIPT] * (RECEIPT in files)
