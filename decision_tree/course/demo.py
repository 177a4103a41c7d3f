"""An instructor's week, on the made-up class."""

import random
import shutil
from pathlib import Path

from ..grading.errors import CannotGrade
from .build import create
from .folder import Course
from .made_up import write_download, write_sheet

MARKER = ".made-up-class"
LEFT_UNMARKED = 2


def make_demo_course(root: Path) -> Course:
    """A built course with downloads/ in it. Replaces an earlier demo in `root`, and nothing else."""
    if (root / MARKER).exists():
        shutil.rmtree(root)
    elif root.exists() and any(root.iterdir()):
        raise CannotGrade(f"{root} is neither empty nor an earlier demo. Choose another folder.")
    root.mkdir(parents=True, exist_ok=True)
    (root / MARKER).touch()
    course = create(root)
    course.config.Grading.allow_unconfined = True  # All the code is our own.
    with course.store() as store:
        for master in store.masters():
            write_download(root / "downloads" / f"{master.assignment}.zip", course.root, master)
    write_sheet(root / "downloads" / "sheet.csv", course.assignments())
    return course


def make_up_marks(course: Course, assignment: str) -> None:
    """Stand in for the marker in Formgrader, who has not quite finished."""
    rng = random.Random(assignment)
    with course.store() as store:
        submissions = sorted(
            store.gradebook.assignment_submissions(assignment), key=lambda s: s.student_id
        )
        for submission in submissions[LEFT_UNMARKED:]:
            grades = [grade for notebook in submission.notebooks for grade in notebook.grades]
            if any(grade.auto_score is not None for grade in grades):
                for grade in (grade for grade in grades if grade.needs_manual_grade):
                    grade.manual_score = grade.max_score * rng.choice([0.5, 1, 1])
                    grade.needs_manual_grade = False
        store.db.commit()
