"""Start a build through nbgrader's converter, as its command and Formgrader's button do."""

import logging

from nbgrader.converters import GenerateAssignment, NbGraderException
from nbgrader.coursedir import CourseDirectory
from nbgrader.utils import temp_attrs
from traitlets.config import Config

from ..assignment import Assignment
from ..errors import CannotGrade
from ..gradebook.store import Store


def build_assignment(coursedir: CourseDirectory, config: Config, name: str) -> list[str]:
    """Returns what to tell the instructor."""
    silence = logging.Logger("build", logging.CRITICAL)
    with temp_attrs(coursedir, assignment_id=name, notebook_id="*"):
        converter = GenerateAssignment(coursedir, config=config, log=silence, force=True)
        try:
            converter.start()
        except NbGraderException as error:
            raise CannotGrade(str(error)) from None
    return converter.exporter.notes


def built(store: Store, name: str) -> tuple[Assignment, list[str]]:
    """The assignment, built first if anything that goes into it has changed, and the notes."""
    assignment, notes = store.assignment(name), []
    if assignment.needs_build:
        notes = build_assignment(store.coursedir, store.config, name)
        assignment = store.assignment(name)
    if not (assignment.masters and all(m.is_python for m in assignment.masters.values())):
        raise CannotGrade(
            f"{name} has no source, or is not in Python, so it cannot be graded here."
        )
    return assignment, notes
