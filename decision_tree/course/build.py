"""Open an assignment's marks for a command, building it first if need be."""

import contextlib
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path

from ..grading.assignment import course_files
from ..grading.building.build import build_assignment, built
from ..grading.errors import CannotGrade
from ..grading.gradebook.marks import Marks
from ..grading.sandbox.self_test import tested_launcher
from ..grading.settings import Grading
from . import template
from .folder import Course
from .workers import on_subject, start_workers, worker_count

Say = Callable[[Iterable[str]], object]


def build(course: Course, assignment: str) -> list[str]:
    """From source/ to release/, handouts/ and the gradebook. Returns what to tell the instructor."""
    return build_assignment(course.layout, course.config, assignment)


def create(root: Path) -> Course:
    """A new course folder, with our assignments built."""
    course = Course.create(root)
    course.config.CompileMistakes.compiled = template.compiled_mistakes()
    for refusal in build_all(course, course.assignments()).values():
        raise CannotGrade(refusal)
    return Course(root)


def build_all(course: Course, assignments: list[str]) -> dict[str, str]:
    """Into a new gradebook, on every core. Returns why any of them was refused."""
    settings = Grading(config=course.config, allow_unconfined=True)
    course.store().gradebook.close()
    if settings.forks and len(assignments) > 1:
        tested_launcher(course.root, settings, set(), course_files(course.layout))  # To copy.
        with start_workers(
            settings, min(worker_count(settings), len(assignments)), course
        ) as workers:
            refusals = [*workers.map(partial(on_subject, _refusal), assignments)]
    else:
        refusals = [_refusal(course, assignment) for assignment in assignments]
    return {name: refusal for name, refusal in zip(assignments, refusals) if refusal}


def _refusal(course: Course, assignment: str) -> str | None:
    try:
        build(course, assignment)
    except CannotGrade as error:
        return str(error)
    return None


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
