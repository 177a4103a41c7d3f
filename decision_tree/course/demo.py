"""An instructor's week, on the made-up class."""

import random
import shutil
from pathlib import Path

from ..grading.errors import CannotGrade
from .build import Say, create
from .class_commands import shown
from .folder import Course
from .grade_download import grade_download
from .handing_back import hand_back
from .made_up import write_download, write_sheet
from .people.filling import Options

MARKER = ".made-up-class"
LEFT_UNMARKED, LATER_STUDENTS = 2, 6


def run_demo(root: Path, say: Say) -> None:
    """The first assignment step by step, and the others in a line each."""
    course = _demo_course(root)
    first, *later = course.assignments()
    downloads, filled = root / "downloads", root / "marks.csv"
    say(
        [f"Made a course in {root}. Its class is made up, and its work comes as a Canvas download."]
    )
    say(["", f"1. Grade: decision-tree grade {first} downloads/{first}.zip", ""])
    grade_download(course, first, downloads / f"{first}.zip", say)
    say(["", f"2. Mark: decision-tree mark {first}", ""])
    make_up_marks(course, first)
    say([f"Made-up marks stand in for a marker, who has {LEFT_UNMARKED} students left."])
    say(
        [
            "",
            f"3. Hand back: decision-tree export {first} --into downloads/sheet.csv --to marks.csv",
            "",
        ]
    )
    say(hand_back(course, first, filled, downloads / "sheet.csv", Options()))
    say(
        ["", f"The later weeks, for the first {LATER_STUDENTS} students, in autograded points:", ""]
    )
    for name in later:
        summary = grade_download(course, name, downloads / f"{name}.zip", list)
        scores = " ".join(f"{record.so_far:5g}" for record in summary.records.values())
        marks = next(iter(summary.records.values())).every_mark
        say([f"{name:14}{scores}  of {sum(mark.points for mark in marks if not mark.awaiting):g}"])
    say(
        [
            "",
            f"Each student's feedback is in {shown(course.path('feedback', '<assignment>', '<student>'))}",
        ]
    )
    say([f"The class reports are in {root / 'reports'}, and the filled-in sheet is {filled}"])


def _demo_course(root: Path) -> Course:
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
            students = None if master.assignment == course.assignments()[0] else LATER_STUDENTS
            write_download(
                root / "downloads" / f"{master.assignment}.zip", course.root, master, students
            )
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
