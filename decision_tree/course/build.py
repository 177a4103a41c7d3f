"""Open an assignment's marks for a command, building it first if need be."""

import contextlib
from collections.abc import Callable, Iterable, Iterator

from ..grading.building.build import build_assignment, built
from ..grading.errors import CannotGrade
from ..grading.gradebook.marks import Marks
from .folder import Course

Say = Callable[[Iterable[str]], object]


def build(course: Course, assignment: str) -> list[str]:
    """From source/ to release/, handouts/ and the gradebook. Returns what to tell the instructor."""
    return build_assignment(course.layout, course.config, assignment)


@contextlib.contextmanager
def ready_to_grade(course: Course, name: str, say: Say = list) -> Iterator[Marks]:
    """Released assignments that the gradebook lacks are built too, so that strays are recognised."""
    with course.store() as store:
        say(store.notes)
        for other in {*course.assignments()} - store.built_assignments() - {name}:
            if course.path("release", other).exists():
                with contextlib.suppress(CannotGrade):  # That need not hold this one up.
                    build(course, other)
        assignment, notes = built(store, name)
        say(notes)
        yield Marks(store, assignment)
