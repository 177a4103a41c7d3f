"""`decision-tree new`: a small judged assignment, for an instructor to grow their own from."""

import re
from pathlib import Path

from ...grading.errors import CannotGrade
from ...grading.files import write_whole
from ..build import build
from ..folder import Course
from ..template import syllabus

HERE = Path(__file__).parent
PLACEHOLDER = b"ASSIGNMENT_NAME"


def start_assignment(course: Course, name: str) -> list[Path]:
    """Write and build it. Returns the files to edit."""
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_-]{0,59}", name):
        raise CannotGrade("A name has up to 60 letters, digits, _ and -, and begins with a letter.")
    with course.store() as store:
        graded = [assignment.name for assignment in store.gradebook.assignments]
    # Some disks ignore case.
    if name.lower() in map(str.lower, [*course.assignments(), *graded, *syllabus()]):
        raise CannotGrade(f"The name {name} is taken, in this course or by one of our assignments.")
    files = {
        course.path("source", name) / f"{name}.ipynb": "starter.ipynb",
        course.root / "answers" / f"{name}.py": "answers.py.txt",
    }
    for path in filter(Path.exists, files):
        raise CannotGrade(f"{path} exists already. Nothing was changed.")
    for path, given in files.items():
        write_whole(path, (HERE / given).read_bytes().replace(PLACEHOLDER, name.encode()))
    build(course, name)
    return [*files]
