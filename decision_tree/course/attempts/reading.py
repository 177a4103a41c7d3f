"""Read a student's files in a download as attempts, under names that any disk can hold."""

import contextlib
from collections import defaultdict
from dataclasses import replace
from pathlib import PurePosixPath

from ...grading.assignment import EXCHANGE_FILES
from ...grading.errors import NotGraded
from ...grading.files import Files, digest_files
from ...grading.gradebook.records import Origin
from ...grading.intake.archives import is_archive, safe_name, unpacked
from ...grading.intake.choosing import identify, looks_like_notebook
from ...grading.intake.folders import Allowance
from ...grading.intake.reading import read_notebook
from ...grading.intake.taking_in import RECEIPT
from ..lms.base import Lms
from ..lms.placed import Placed, holds_work
from ..lms.plain import PLAIN
from .attempt import Attempt
from .downloads import Download
from .history import History

# Through an LMS, these would let a student choose their own time of submission.
RESERVED = (*EXCHANGE_FILES, RECEIPT)


class AttemptReader:
    def __init__(self, download: Download, lms: Lms, history: History, notes: list[str]) -> None:
        """What the instructor should know is added to `notes`."""
        self.download, self.lms, self.history, self.notes = download, lms, history, notes
        self.assignment = history.assignment

    def attempts(self, student: str, items: list[Placed]) -> list[tuple[Attempt, Files]]:
        """Earliest first."""
        if any(item.attempt and not item.time for item in items):
            self.notes.append(f"{student}: Could not read the time of submission.")
        return [self._attempt(some) for some in _by_attempt(items)]

    def _attempt(self, items: list[Placed]) -> tuple[Attempt, Files]:
        files, refusals = self._read(self._latest_upload_named_properly(items))
        self.notes += [f"Refused: {cause}" for cause in refusals]
        last = max(items, key=lambda item: item.upload)
        work = max(items, key=lambda item: (holds_work(item.file), item.upload))
        origin = Origin(
            lms=self.lms.name,
            key=last.key,
            name=last.name,
            label=work.label,
            time=last.time,
            late=last.late,
            upload=last.upload,
            digest=digest_files(files),
            refusals=refusals,
            file=work.file,
        )
        has_notebook = bool(refusals) or self._has_notebook(files)
        return self.history.attempt(origin, files, self.download.name, has_notebook), files

    def _read(self, items: list[Placed]) -> tuple[Files, list[str]]:
        """The files, and why any was refused. No two names differ only in case."""
        files, refusals, allowance = dict[str, bytes](), [], Allowance(self.assignment.settings)
        taken = {str(up) for item in items for up in PurePosixPath(item.file.casefold()).parents}
        taken.update(() if self.lms is PLAIN else RESERVED)
        for item in items:
            name = "/".join(map(safe_name, item.file.split("/")))
            while name.casefold() in taken:
                name = f"handed-in-{name}"
            taken.add(name.casefold())
            try:
                files[name] = self.download.read(item.path, allowance)
            except NotGraded as refusal:
                refusals.append(str(refusal))
        return files, refusals

    def _latest_upload_named_properly(self, items: list[Placed]) -> list[Placed]:
        """Of copies that hold equal work the properly named one is graded, so that is the latest."""
        uploads = [item for item in items if item.upload and holds_work(item.file)]
        if len(uploads) < 2:
            return items
        masters, latest = [*self.assignment.masters.values()], dict[str, str]()
        for item in sorted(uploads, key=lambda item: -item.upload):
            if is_archive(item.file):  # It may hold any of the notebooks.
                latest = {f"{master.name}.ipynb": "" for master in masters} | latest
                continue
            with contextlib.suppress(NotGraded):
                notebook = read_notebook(item.file, self.download.peek(item.path))
                master = identify(item.file, notebook, masters, self.assignment.others)
                latest.setdefault(f"{master.name}.ipynb", item.path)
        names = {item.path: f"{item.upload}_{item.file}" for item in items if item.file in latest}
        names |= {path: name for name, path in latest.items()}
        return [replace(item, file=names.get(item.path, item.file)) for item in items]

    def _has_notebook(self, files: Files) -> bool:
        if any(looks_like_notebook(name, content) for name, content in files.items()):
            return True
        try:
            inside = unpacked(files, Allowance(self.assignment.settings))
        except NotGraded:
            return True  # It may have, and grading will say why it cannot tell.
        return any(looks_like_notebook(name, content) for name, content in inside.items())


def _by_attempt(items: list[Placed]) -> list[list[Placed]]:
    """If their times cannot be read, they go to the grader together, each in its own folder."""
    attempts = defaultdict[tuple[str, str], list[Placed]](list)
    for item in sorted(items, key=lambda item: item.time):
        attempts[item.key, item.attempt].append(item)
    if len(attempts) == 1 or all(item.time or not item.attempt for item in items):
        return [*attempts.values()]
    together = [
        replace(item, file=f"attempt {item.attempt.replace(':', '')}/{item.file}", time="")
        for item in items
    ]
    return [together]
