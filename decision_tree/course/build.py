"""From source/ to release/ and the gradebook, by nbgrader's own converter."""

import contextlib
import tempfile
from pathlib import Path

from nbgrader.converters import GenerateAssignment, NbGraderException
from nbgrader.coursedir import CourseDirectory

from ..grading.digests import source_digest
from ..grading.errors import CannotGrade
from .folder import Course
from .handouts import write_handout

HANDOUTS = "handouts"


def build(course: Course, assignment: str) -> Path:
    """The new release is made beside the old one, which it replaces only when it is whole."""
    release = course.path("release", assignment)
    release.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=release.parent.parent, prefix=".building-") as aside:
        layout = CourseDirectory(parent=course.app)
        layout.assignment_id, layout.release_directory = assignment, aside
        try:
            GenerateAssignment(coursedir=layout, parent=course.app).start()
        except NbGraderException as error:
            raise CannotGrade(
                f"{assignment} was not built, and its release is as it was. {error}"
            ) from None
        if release.exists():
            release.rename(Path(aside, ".old"))
        Path(layout.format_path(layout.release_directory, ".", assignment)).rename(release)
    write_handout(release, release.parent.parent / HANDOUTS / f"{assignment}.zip")
    return release


def build_if_changed(course: Course, assignment: str) -> None:
    """Assignments that were never built are built too, so that their notebooks are recognised."""
    with course.store() as store:
        masters = store.masters()
    built_from = {master.built_from for master in masters if master.assignment == assignment}
    if built_from != {source_digest(course.layout, assignment)}:
        build(course, assignment)
    known = {master.assignment for master in masters}
    for other in set(course.assignments()) - known - {assignment}:
        if course.path("release", other).exists():
            with contextlib.suppress(CannotGrade):  # That need not hold this one up.
                build(course, other)
