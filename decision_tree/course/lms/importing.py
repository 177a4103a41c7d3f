"""From a download to submitted/. Whatever a new attempt replaces is kept under originals/."""

import contextlib
import io
import re
import shutil
import tempfile
import unicodedata
import zipfile
from dataclasses import dataclass, field
from pathlib import Path

from ...grading.errors import CannotGrade, NotGraded, OtherAssignment
from ...grading.files import Files, digest_files, write_whole
from ...grading.gradebook.marks import Marks
from ...grading.gradebook.records import Origin
from ...grading.intake.choosing import identify
from ...grading.intake.folders import Allowance
from ...grading.intake.reading import read_notebook
from ...grading.intake.taking_in import RECEIPT
from ..folder import Course
from .attempts import choose_attempt
from .downloads import Download, open_download
from .formats import place
from .placed import Placed, holds_work
from .plain import PLAIN

# Through an LMS, these would let a student choose their own time of submission.
RESERVED = ("timestamp.txt", "submission_secret.txt", RECEIPT)
SAMPLE = 15  # Notebooks that are read to tell whether the download is this assignment's.


@dataclass
class Imported:
    lms: str
    students: list[str] = field(default_factory=list)
    changed: int = 0
    notes: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        count, some = len(self.students), ", ".join(self.students[:5])
        who = f"{count} student{'s' * (count != 1)} ({some}{', ...' * (count > 5)})"
        return f"Took in a {self.lms} download: {who}, {self.changed} new or changed."


def import_download(course: Course, marks: Marks, path: Path) -> Imported:
    if path.resolve().is_relative_to(course.root / course.layout.submitted_directory):
        raise CannotGrade(
            f"{path} is taken in already. Run `decision-tree grade {marks.assignment.name}`."
        )
    with open_download(path) as download:
        return Importer(course, marks, download).run()


class Importer:
    def __init__(self, course: Course, marks: Marks, download: Download) -> None:
        self.built, self.download, self.store = marks.assignment, download, marks.store
        self.assignment = assignment = self.built.name
        self.settings, store = self.built.settings, self.store
        others = [name for name in course.assignments() if name != assignment]
        self.lms, self.placed = place(
            list(download.files), assignment, self._peek, others, store.students()
        )
        self.report = Imported(
            self.lms.name, notes=[f"Refused: {cause}" for cause in download.refused]
        )

    def run(self) -> Imported:
        self._refuse_the_wrong_download()
        unplaced = self.download.files.keys() - {item.path for item in self.placed}
        index = {name for name in unplaced if name.endswith(self.lms.own_files)}
        self.report.notes += [f"Could not place {name}." for name in sorted(unplaced - index)]
        by_key: dict[str, list[Placed]] = {}
        for item in self.placed:
            by_key.setdefault(item.key, []).append(item)
        before, origins = self.store.origins(self.assignment), dict[str, Origin]()
        known = {
            origin.key: student for student, origin in before.items() if origin.lms == self.lms.name
        }
        spellings, taken = {student.casefold(): student for student in before}, set[str]()
        for key, items in by_key.items():
            student = known.get(key) or _as_student_id(self.lms.student_id(items[0]))
            while student.casefold() in taken:
                student += "_"
            taken.add(student.casefold())
            student = spellings.get(student.casefold(), student)
            self.report.students.append(student)
            origins[student] = self._import(student, items, before.get(student))
        self.store.save_origins(self.assignment, origins)
        return self.report

    def _refuse_the_wrong_download(self) -> None:
        """Before it has replaced anything."""
        work = [item.path for item in self.placed if holds_work(item.file)]
        if not work:
            raise CannotGrade(
                " ".join(
                    [
                        "The download has no notebook whose name tells whose it is.",
                        *self.report.notes,
                    ]
                )
            )
        if len(work) == 1 and self.lms == PLAIN and self._is_from_an_lms(work[0]):
            raise CannotGrade(f"{work[0]} is itself an LMS's download. Grade that file.")
        own, masters = [*self.built.masters.values()], self.built.others
        sample, foreign = [path for path in work if ".ipynb" in path.lower()][:SAMPLE], []
        for path in sample:
            try:
                identify(path, read_notebook(path, self._peek(path)), own, masters)
            except NotGraded as problem:
                foreign += [problem] * isinstance(problem, OtherAssignment)
        if 2 * len(foreign) > len(sample):
            raise CannotGrade(
                f"This is not a download of {self.assignment}, and was not taken in. {foreign[0]}"
            )

    def _is_from_an_lms(self, path: str) -> bool:
        with contextlib.suppress(zipfile.BadZipFile):
            names = zipfile.ZipFile(io.BytesIO(self._peek(path))).namelist()
            return bool(names) and place(names, self.assignment, lambda _: b"")[0] != PLAIN
        return False

    def _import(self, student: str, items: list[Placed], before: Origin | None) -> Origin:
        attempts = choose_attempt(items, self._peek)
        files, refusals = self._read(attempts.graded)
        self.report.notes += [f"Refused: {cause}" for cause in refusals]
        self.report.notes += [f"{student}: {note}" for note in attempts.notes]
        last = max(attempts.graded, key=lambda item: item.upload)
        origin = Origin(
            self.lms.name,
            last.key,
            last.name,
            last.label,
            last.time,
            last.late,
            last.upload,
            digest_files(files),
            refusals,
        )
        submission = self.built.submission(student)
        folder, kept = submission.submitted, submission.originals
        for name, content in self._read(attempts.set_aside)[0].items():
            write_whole(kept / name, content)
        if before and folder.exists():
            if (
                before.lms == self.lms.name
                and (origin.time, origin.upload) < (before.time, before.upload)
                and (origin.time or origin.upload)
            ):
                self.report.notes.append(
                    f"{student}: Kept the later attempt that was already here."
                )
                return before
            if before.digest == origin.digest and before.lms == self.lms.name:
                return origin
        self._replace(folder, files, kept)
        # A file sent in by hand takes the place of the LMS's, under the LMS's id and time.
        return before if before and self.lms.name == PLAIN.name != before.lms else origin

    def _replace(self, folder: Path, files: Files, kept: Path) -> None:
        if folder.exists():
            kept.mkdir(parents=True, exist_ok=True)
            shutil.move(folder, Path(tempfile.mkdtemp(dir=kept, prefix="replaced-"), "files"))
        folder.mkdir(parents=True)
        for name, content in files.items():
            try:
                write_whole(folder / name, content)
            except (NotADirectoryError, IsADirectoryError, FileExistsError):
                self.report.notes.append(f"Could not place {folder / name}: its name clashes.")
        self.report.changed += 1

    def _read(self, items: list[Placed]) -> tuple[Files, list[str]]:
        files, refusals, allowance = dict[str, bytes](), [], Allowance(self.settings)
        for item in items:
            name = "/".join(map(_storable, item.file.split("/")))
            while name in files or (name.lower() in RESERVED and self.lms != PLAIN):
                name = f"handed-in-{name}"
            try:
                files[name] = self.download.read(item.path, allowance)
            except NotGraded as refusal:
                refusals.append(str(refusal))
        return files, refusals

    def _peek(self, name: str) -> bytes:
        with contextlib.suppress(NotGraded):
            return self.download.read(name, Allowance(self.settings))
        return b""


def _as_student_id(wanted: str) -> str:
    """One that can name a folder on any system."""
    printable = "".join(c if c.isprintable() else " " for c in unicodedata.normalize("NFC", wanted))
    return _storable(re.sub(r'[/\\:*?"<>|\[\]]|^[. ]|[. ]$', "_", printable[:100]))


def _storable(part: str) -> str:
    """Taking the LMS's label off `..._../x` leaves `..`, and a long name may not fit a disk."""
    fitted = part.encode(errors="replace")[-200:].decode(errors="ignore")
    return "_" if fitted in ("", ".", "..") else fitted
