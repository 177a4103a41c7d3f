"""A course folder: its configuration, its paths and its gradebook."""

import contextlib
import glob
import logging
import shutil
from collections.abc import Iterator
from pathlib import Path

import filelock
from nbgrader.api import Gradebook
from nbgrader.apps.baseapp import NbGrader
from nbgrader.coursedir import CourseDirectory

from ..grading.config_guard import CONFIG, GUARD
from ..grading.digests import PACKAGE
from ..grading.errors import CannotGrade
from ..grading.gradebook import Store

SYLLABUS = ("warmup", "entropy", "tree_building", "greedy_search", "pruning", "forests")
HERE = Path(__file__).parent
# A wheel carries the notebooks with it. A checkout has them at its top.
TEMPLATE = HERE / "template" if (HERE / "template").exists() else PACKAGE.parent


class Course:
    def __init__(self, root: Path) -> None:
        root = _usable(root)
        if not (root / CONFIG).exists():
            raise CannotGrade(
                f"There is no {CONFIG} here. Go to a course folder, or make one with `decision-tree init DIR`."
            )
        self.app = NbGrader(log_level=logging.WARNING)
        self.app.raise_config_file_errors = True
        try:
            with contextlib.chdir(root):
                self.app.load_config_file()
        except Exception as error:
            raise CannotGrade(
                f"{CONFIG} cannot be loaded: {type(error).__name__}: {error}"
            ) from None
        self.config = self.app.config
        self.config.CourseDirectory.setdefault("root", str(root))
        self.layout = CourseDirectory(parent=self.app)
        self.root = Path(self.layout.root)

    @classmethod
    def create(cls, root: Path) -> "Course":
        """Make a course folder with our assignments. They are not yet built."""
        if _usable(root).exists() and (
            not root.is_dir() or any(not p.name.startswith(".") for p in root.iterdir())
        ):
            raise CannotGrade(f"{root} is not an empty folder. Choose a new one.")
        shutil.copytree(
            TEMPLATE / "source",
            root / "source",
            ignore=shutil.ignore_patterns(".ipynb_checkpoints", "__pycache__"),
        )
        for name in (CONFIG, GUARD):
            shutil.copyfile(TEMPLATE / name, root / name)
        with (root / ".gitignore").open("a") as ignored:
            ignored.write((HERE / "gitignore").read_text())
        return cls(root)

    def aside(self, folder: Path) -> "Course":
        """This course's source and settings, with all else in `folder`. For our own code only."""
        trial = Course(self.root)
        trial.config.Grading.allow_unconfined = True
        steps = ("release", "submitted", "autograded", "feedback")
        trial.config.CourseDirectory.update(
            {f"{step}_directory": str(folder / step) for step in steps},
            db_url=f"sqlite:///{folder / 'gradebook.db'}",
            student_id_exclude="",
        )
        trial.layout = CourseDirectory(parent=trial.app)
        return trial

    def path(self, step: str, assignment: str, student: str = ".") -> Path:
        """Where nbgrader keeps a step such as "submitted", or where we keep one of our own."""
        folder = getattr(self.layout, f"{step}_directory", step)
        return Path(self.layout.format_path(folder, student, assignment))

    def assignments(self, chosen: str | None = None) -> list[str]:
        """All the assignments, or only the `chosen` one."""
        notebooks = self.path("source", "_").parent.glob("[!.]*/*.ipynb")
        found = {path.parent.name for path in notebooks}
        names = [name for name in SYLLABUS if name in found] + sorted(found - {*SYLLABUS})
        if chosen is not None and chosen not in names:
            raise CannotGrade(
                f"There is no assignment {chosen!r}. There are: {', '.join(names) or 'none'}."
            )
        return [chosen] if chosen else names

    def submitters(self, assignment: str) -> list[str]:
        before, _, after = str(self.path("submitted", assignment, "\0")).partition("\0")
        folders = [
            path
            for path in glob.glob(f"{glob.escape(before)}*{glob.escape(after)}")
            if Path(path).is_dir()
        ]
        students = {path.removeprefix(before).removesuffix(after) for path in folders}
        excluded = self.layout.student_id_exclude.split(",")
        return sorted(
            student for student in students if student not in excluded and student.isprintable()
        )

    def misplaced(self) -> list[Path]:
        """Whatever is in submitted/ but not in a student's folder for a known assignment."""
        known = {
            self.path("submitted", name, student)
            for name in self.assignments()
            for student in self.submitters(name)
        }
        top = self.root / self.layout.submitted_directory
        entries = [
            *(path for path in top.glob("[!.]*") if not path.is_dir()),
            *top.glob("[!.]*/[!.]*"),
        ]
        excluded = self.layout.student_id_exclude.split(",")
        return sorted(
            path for path in entries if path not in known and path.parent.name not in excluded
        )

    @contextlib.contextmanager
    def store(self) -> Iterator[Store]:
        with Gradebook(self.layout.db_url, self.layout.course_id) as gradebook:
            yield Store(gradebook)

    @contextlib.contextmanager
    def locked(self) -> Iterator[None]:
        """One command at a time changes a course. The lock dies with its holder."""
        lock = filelock.FileLock(self.root / ".grading.lock")
        try:
            lock.acquire(timeout=5)
        except filelock.Timeout:
            raise CannotGrade(
                "Another decision-tree command is at work in this course. Run this one when it ends."
            ) from None
        try:
            yield
        finally:
            lock.release()


def _usable(root: Path) -> Path:
    if "[" in str(root := root.resolve()):
        raise CannotGrade(f"nbgrader finds no files under {root}, whose path has square brackets.")
    return root
