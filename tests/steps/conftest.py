"""Quick tests of each step of grading on its own."""

import pytest
from helpers import SHORT_LIMITS, make_course


@pytest.fixture(scope="session")
def course(tmp_path_factory):
    folder = tmp_path_factory.mktemp("steps")
    return make_course(folder, "warmup", "tree_building", settings=SHORT_LIMITS)


@pytest.fixture(scope="session")
def assignment(course):
    with course.store() as store:
        return store.assignment("warmup")


@pytest.fixture(scope="session")
def master(assignment):
    return assignment.masters["warmup"]
