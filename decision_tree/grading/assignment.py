"""An assignment as the grader needs it, read once for each command."""

import functools
import glob
from dataclasses import dataclass
from pathlib import Path

from nbgrader import preprocessors
from nbgrader.coursedir import CourseDirectory
from nbgrader.utils import find_all_files, rmtree
from traitlets.config import Config

from .config_guard import CONFIG, GUARD
from .files import Files, digest, digest_files, package_digest, trusted_files
from .notebook.cells import content_digest
from .notebook.master import Master
from .notebook.side_files import named_only_by_hidden_tests
from .sandbox.launcher import Launcher
from .sandbox.self_test import tested_launcher
from .settings import Grading

ORIGINALS = "originals"  # Handed-in files that were replaced. It lies beside submitted/.
EXCHANGE_FILES = ("timestamp.txt", "submission_secret.txt")  # No mark depends on these.
CLUTTER = (".DS_Store", "Thumbs.db", "desktop.ini")


def folder(coursedir: CourseDirectory, step: str, assignment: str, student: str = ".") -> Path:
    """Where nbgrader keeps a step such as "submitted", or where we keep one of our own."""
    name = getattr(coursedir, f"{step}_directory", step)
    return Path(coursedir.format_path(name, student, assignment))


def folders_like(path: str | Path, pattern: str) -> set[str]:
    """The names that match `pattern` and, put for the NUL in `path`, name a folder."""
    before, _, after = str(path).partition("\0")
    found = glob.glob(f"{glob.escape(before)}{pattern}{glob.escape(after)}/")
    return {*filter(str.isprintable, (name[len(before) : -len(after) - 1] for name in found))}


def course_files(coursedir: CourseDirectory) -> list[Path]:
    """The files and folders that hold the course's settings, answers, work and marks."""
    steps = ("source", "release", "solution", "submitted", "autograded", "feedback")
    names = [getattr(coursedir, f"{step}_directory") for step in steps]
    names += [
        ORIGINALS,
        "answers",
        "backups",
        "gradescope",
        "handouts",
        "gradebook.db",
        CONFIG,
        GUARD,
    ]
    return [Path(coursedir.root, name).resolve() for name in names]


class Assignment:
    def __init__(
        self, coursedir: CourseDirectory, config: Config, name: str, built: list[Master]
    ) -> None:
        """`built` has the masters of the whole course."""
        self.name, self.course = name, Path(coursedir.root)
        self.settings = Grading(config=config)
        self.secrets = course_files(coursedir)
        self.masters = {master.name: master for master in built if master.assignment == name}
        self.others = [master for master in built if master.assignment != name]
        steps = ("submitted", ORIGINALS, "autograded", "feedback")
        self._folders = [str(folder(coursedir, step, name, "\0")) for step in steps]

        self._excluded = {*coursedir.student_id_exclude.split(",")}

        source = folder(coursedir, "source", name)
        self.notebooks = sorted(source.glob("[!.]*.ipynb"))
        paths = map(Path, find_all_files(str(source), [*coursedir.ignore, *CLUTTER, "*.ipynb"]))
        self.side_files = {path.relative_to(source).as_posix(): path.read_bytes() for path in paths}
        wrapping = config.IncludeHeaderFooter
        shared = ["autotests.yml", wrapping.get("header", ""), wrapping.get("footer", "")]
        # A change to the source makes marks out of date. Other changes only call for a new run.
        self.source_digest = digest(
            [(path.name, content_digest(path.read_bytes())) for path in self.notebooks],
            digest_files(self.side_files),
            *(path.read_bytes() for name in shared if (path := self.course / name).is_file()),
        )
        if self.masters and not self.notebooks:  # Marks outlive a source that was put away.
            self.source_digest = next(iter(self.masters.values())).source_digest
        self.builder_digest = digest(
            package_digest(),
            digest_files(trusted_files(self.course / "answers")),
            self.settings.affecting_marks(),
            [sorted(config.get(step, {}).items()) for step in preprocessors.__all__],
        )

    @property
    def needs_build(self) -> bool:
        digests = {(master.source_digest, master.built_by) for master in self.masters.values()}
        return bool(self.notebooks) and digests != {(self.source_digest, self.builder_digest)}

    @property
    def points(self) -> float:
        return sum(sum(master.points.values()) for master in self.masters.values())

    @property
    def tests(self) -> list[tuple[str, str]]:
        """The notebook and the id of each test cell."""
        return [(name, cell) for name, master in self.masters.items() for cell in master.tests]

    @functools.cached_property
    def hidden_files(self) -> Files:
        return named_only_by_hidden_tests(self.side_files, list(self.masters.values()))

    @functools.cached_property
    def released_files(self) -> Files:
        return {n: data for n, data in self.side_files.items() if n not in self.hidden_files}

    @functools.cached_property
    def grader_digest(self) -> str:
        """Of all besides the fingerprint that can change a mark or a hint."""
        mistakes = [master.mistakes for master in self.masters.values()]
        return digest(package_digest(), self.settings.affecting_marks(), mistakes)

    def launcher(self) -> Launcher:
        libraries = set().union(*(master.libraries for master in self.masters.values()))
        return tested_launcher(self.course, self.settings, libraries, self.secrets)

    def fingerprint(self, handed_in: Files) -> str:
        """What a mark is for: these files, under the source as it is now."""
        work = {
            name: data
            for name, data in handed_in.items()
            if not name.endswith(EXCHANGE_FILES + CLUTTER)
        }
        return digest(self.source_digest, digest_files(work))

    def submission(self, student: str) -> "Submission":
        return Submission(self, student, *(Path(f.replace("\0", student)) for f in self._folders))

    def students(self, pattern: str = "*") -> list[str]:
        """Those who have a folder in submitted/."""
        return sorted(folders_like(self._folders[0], pattern) - self._excluded)


@dataclass(frozen=True)
class Submission:
    assignment: Assignment
    student: str
    submitted: Path
    originals: Path
    autograded: Path
    feedback: Path

    def clear(self) -> None:
        """Remove what an earlier grading wrote."""
        for path in filter(Path.exists, (self.feedback, self.autograded)):
            rmtree(str(path))
