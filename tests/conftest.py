# Builds the font cache now. On a new machine, a kernel that did so could say so on stderr.
import os

import matplotlib.font_manager  # noqa: F401
import pytest
from hypothesis import settings

from decision_tree.answers.bank import own_bank
from decision_tree.grading.sandbox import self_test

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def quick_starts(tmp_path_factory):
    """Spares each nbgrader command and kernel over a second of start-up that no test is about."""
    folder = tmp_path_factory.mktemp("path")
    (folder / "rfc3987_syntax.py").write_text("raise ImportError('optional, and slow to load')")
    os.environ["PYTHONPATH"] = str(folder)
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)


@pytest.fixture
def own_bank_only(monkeypatch):
    """`verify` without the packaged answers, which test_assignments.py proves once."""
    monkeypatch.setattr(
        "decision_tree.course.verify.load_bank",
        lambda course, name, _: own_bank(course, name).answers,
    )


@pytest.fixture
def only_ways(monkeypatch):
    """Call it to imitate a system that has only these ways of confinement."""

    def imitate(*ways):
        monkeypatch.setattr(self_test, "ways", lambda: [*ways])
        self_test.close_launcher()

    yield imitate
    self_test.close_launcher()
