"""A course folder: its configuration, its paths and its gradebook."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

import filelock
from nbgrader.coursedir import CourseDirectory

from ..grading.assignment import folder, folders_like
from ..grading.config_guard import CONFIG
from ..grading.errors import CannotGrade
from ..grading.files import write_files
from ..grading.gradebook.store import Store
from . import template
from .config import load_config, unplugged

LOCK = ".grading.lock"


class Course:
    def __init__(self, root: Path) -> None:
        if not is_nbgraders(root := _usable(root)):
            raise CannotGrade(
                f"There is no {CONFIG} here. Go to a course folder, or make one with `decision-tree init DIR`."
            )
        self.app = load_config(root)
        self.config = self.app.config
        if missing := unplugged(self.config):
            raise CannotGrade(
                f"This nbgrader course does not use our grader ({missing[0]} is not ours). "
                "Run `decision-tree upgrade`, which keeps your settings and marks."
            )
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
        sources = {name: template.source(name) for name in template.syllabus()}
        for name, files in sources.items():
            write_files(root / "source" / name, files)
        given = {name: template.digests(files) for name, files in sources.items()}
        write_files(root, template.configs() | template.record(given) | template.gitignore(root))
        return cls(root)

    def aside(self, place: Path) -> "Course":
        """This course's source and settings, with all else in `place`. For our own code only."""
        trial = Course(self.root)
        trial.config.Grading.allow_unconfined = True
        steps = ("release", "submitted", "autograded", "feedback")
        trial.config.CourseDirectory.update(
            {f"{step}_directory": str(place / step) for step in steps},
            db_url=f"sqlite:///{place / 'gradebook.db'}",
            student_id="*",
            student_id_exclude="",
        )
        trial.layout = CourseDirectory(parent=trial.app)
        return trial

    def path(self, step: str, assignment: str, student: str = ".") -> Path:
        return folder(self.layout, step, assignment, student)

    def assignments(self, chosen: str | None = None) -> list[str]:
        """All the assignments, or only the `chosen` one."""
        folders = folders_like(self.path("source", "\0"), "[!.]*")
        found = {name for name in folders if any(self.path("source", name).glob("*.ipynb"))}
        ours = [name for name in template.syllabus() if name in found]
        names = ours + sorted(found - {*ours})
        if chosen is not None and chosen not in names:
            raise CannotGrade(
                f"There is no assignment {chosen!r}. There are: {', '.join(names) or 'none'}."
            )
        return [chosen] if chosen else names

    def misplaced(self) -> list[Path]:
        """Whatever is in submitted/ but not in a student's folder for a known assignment."""
        known = {
            self.path("submitted", name, student)
            for name in self.assignments()
            for student in folders_like(self.path("submitted", name, "\0"), "*")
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

    def store(self) -> Store:
        return Store(self.layout, self.config)

    def locked(self) -> contextlib.AbstractContextManager[None]:
        return locked(self.root)


@contextlib.contextmanager
def locked(root: Path) -> Iterator[None]:
    """One command at a time changes a course. The lock dies with its holder."""
    lock = filelock.FileLock(root / LOCK)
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


def is_nbgraders(root: Path) -> bool:
    """nbgrader itself needs no config file."""
    return any((root / name).exists() for name in (CONFIG, "gradebook.db")) or any(
        root.glob("source/*/*.ipynb")
    )


def _usable(root: Path) -> Path:
    if "[" in str(root := root.resolve()):
        raise CannotGrade(f"nbgrader finds no files under {root}, whose path has square brackets.")
    return root
