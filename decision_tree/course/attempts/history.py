"""The record of every attempt at an assignment. Its files are under originals/, and only grow."""

import contextlib
import os
import shutil
from collections import defaultdict
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from nbgrader.utils import parse_utc, rmtree

from ...grading.assignment import Assignment
from ...grading.errors import CannotGrade
from ...grading.files import Files, digest_files, write_files
from ...grading.gradebook import tables
from ...grading.gradebook.lateness import with_zone
from ...grading.gradebook.records import Origin
from ...grading.gradebook.store import Store
from ...grading.intake.taking_in import earlier_copies
from ..lms.plain import PLAIN
from .attempt import Attempt, counting, origin_of


class History:
    def __init__(self, store: Store, assignment: Assignment, only: str | None = None) -> None:
        self.store, self.assignment = store, assignment
        self.now = f"{datetime.now(UTC):%Y-%m-%d %H:%M:%S}"
        self.origins, self._placed = store.origins(assignment.name, only), dict[str, Origin]()
        self.attempts: dict[str, list[Attempt]] = defaultdict(list)
        rows = store.rows(tables.attempts, assignment=assignment.name, student=only)
        for row in sorted(rows, key=lambda row: int(row.number)):
            self.attempts[row.student].append(Attempt.from_json(row.content))
        self._stored = {student: len(attempts) for student, attempts in self.attempts.items()}

    def folder(self, student: str, attempt: Attempt) -> Path:
        originals = self.assignment.submission(student).originals
        return originals / f"attempt-{attempt.origin.digest[:12]}"

    def numbered(self, student: str) -> list[Attempt]:
        """As staff see them, without the entries that record a choice."""
        return [attempt for attempt in self.attempts[student] if not attempt.chosen]

    def has(self, student: str, attempt: Attempt) -> bool:
        return any(attempt.identity == earlier.identity for earlier in self.attempts[student])

    def attempt(
        self, origin: Origin, files: Files, source: str, has_notebook: bool = True
    ) -> Attempt:
        zone, utc = self.assignment.settings.time_zone, ""
        text = files.get("timestamp.txt", b"").decode("utf-8-sig", "replace").strip()[:100]
        if origin.lms != PLAIN.name:
            text = with_zone(origin.time, zone) if origin.time and zone else ""
        with contextlib.suppress(ValueError, OverflowError):  # Grading will name the file.
            utc = str(parse_utc(text)) if text else ""
        return Attempt(origin, source, self.now, has_notebook, utc)

    def add(self, student: str, attempt: Attempt, files: Files) -> None:
        """Does nothing for one that was seen before, which therefore displaces nothing."""
        if not (folder := self.folder(student, attempt)).exists():
            partial = folder.with_name(f".{folder.name}")
            partial.mkdir(parents=True, exist_ok=True)
            write_files(partial, files)
            partial.rename(folder)
        if not self.has(student, attempt):
            self.attempts[student].append(attempt)

    def keep_what_is_there(self, student: str) -> None:
        """Record what came by the exchange, by hand, or before there was a record."""
        submission, origin = self.assignment.submission(student), self.origins.get(student)
        if not submission.submitted.exists():
            return
        files = _handed_in(submission.submitted, origin)
        if origin and not self.attempts[student]:
            self._start_from(student, origin, files)
        kept = (self.folder(student, attempt) for attempt in reversed(self.attempts[student]))
        if not any(
            files.items() <= _everything(folder).items() for folder in kept if folder.exists()
        ):
            found = Origin(PLAIN.name, student, "", "", "", False, 0, digest_files(files))
            self.add(student, self.attempt(found, files, "found in submitted/"), files)

    def _start_from(self, student: str, origin: Origin, files: Files) -> None:
        """Format 1 knew only the last download, and kept earlier files in `replaced-` folders."""
        originals = self.assignment.submission(student).originals
        for path in sorted(originals.glob("replaced-*/files"), key=os.path.getmtime):
            older = _handed_in(path, origin)
            undated = replace(origin, time="", upload=0, digest=digest_files(older))
            self.add(student, self.attempt(undated, older, path.parent.name), older)
        self.attempts[student].append(last := self.attempt(origin, files, "an earlier download"))
        if digest_files(files) == origin.digest:  # Otherwise they have been changed by hand.
            self.add(student, last, files)

    def choose(self, student: str, number: int) -> None:
        chosen = dict(enumerate(self.numbered(student), 1)).get(number)
        if not (chosen and self.folder(student, chosen).exists()):
            raise CannotGrade(f"There is no attempt {number} of {student} with files to grade.")
        self.attempts[student].append(replace(chosen, seen=self.now, chosen=True))

    def hand_over(self, old: str, new: str) -> None:
        """Where nothing else tells their order, `new`'s attempts are the later."""
        both = sorted([*self.attempts.pop(old, []), *self.attempts[new]], key=lambda a: a.seen)
        for student in (old, new):
            self.store.db.execute(
                tables.attempts.delete().filter_by(assignment=self.assignment.name, student=student)
            )
        self.attempts[new], self._stored[new] = [], 0
        for attempt in both:
            if attempt.chosen or not self.has(new, attempt):
                self.attempts[new].append(attempt)
        self.save()

    def place(self, student: str) -> int:
        """Put the attempt that counts into submitted/, unless it is there. Returns its number."""
        attempts, before = self.attempts[student], self.origins.get(student)
        counts, folder = counting(attempts), self.assignment.submission(student).submitted
        origin = replace(origin_of(attempts), group=before.group if before else "")
        if not (before and before.digest == origin.digest and folder.exists()):
            if folder.exists():
                rmtree(str(folder))
            shutil.copytree(self.folder(student, counts), folder, copy_function=shutil.copyfile)
        elif before.time and not origin.time:
            (folder / "timestamp.txt").unlink(missing_ok=True)
        if origin != before:
            self._placed[student] = self.origins[student] = origin
        return self.numbered(student).index(counts) + 1

    def save(self) -> None:
        """In the session's transaction, which the caller commits."""
        rows = [
            {
                "assignment": self.assignment.name,
                "student": student,
                "number": str(n),
                "content": attempt.to_json(),
            }
            for student, attempts in self.attempts.items()
            for n, attempt in enumerate(attempts)
            if n >= self._stored.get(student, 0)
        ]
        if rows:
            self.store.db.execute(tables.attempts.insert(), rows)
        self.store.save_origins(self.assignment.name, self._placed)
        self._stored, self._placed = {s: len(attempts) for s, attempts in self.attempts.items()}, {}


def _handed_in(folder: Path, origin: Origin | None) -> Files:
    """The folder's files, without those that grading put there."""
    files = _everything(folder)
    ours = [*earlier_copies(files), *["timestamp.txt"] * bool(origin and origin.time)]
    return {name: content for name, content in files.items() if name not in ours}


def _everything(folder: Path) -> Files:
    """A symlink is kept as the text of where it leads."""
    return {
        path.relative_to(folder).as_posix(): (
            os.fsencode(os.readlink(path)) if path.is_symlink() else path.read_bytes()
        )
        for path in folder.rglob("*")
        if path.is_symlink() or path.is_file()
    }
