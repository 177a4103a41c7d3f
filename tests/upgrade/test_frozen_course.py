"""A course as release 0.1.0 (commit 8f8fdd1) left it. Never make format-1.tar.xz again.

It has a Canvas download of `warmup`, whose source was edited after a first handout went out; an
ordinary notebook, `own`, with a late penalty; manual marks and comments; and own settings. The
files named `*-marks.csv` are what that release exported. The class is made up.
"""

import tarfile
from pathlib import Path

import pytest
from helpers import feedback_text, ours, run

from decision_tree.course.folder import Course

EXPORTS = {
    "warmup-marks.csv": ["warmup"],
    "own-marks.csv": ["own"],
    "sheet-marks.csv": ["warmup", "--into", "downloads/sheet.csv"],
}


@pytest.fixture
def root(tmp_path):
    with tarfile.open(Path(__file__).with_name("format-1.tar.xz")) as archive:
        archive.extractall(tmp_path, filter="data")
    return tmp_path


def assert_whole(root):
    for name, arguments in EXPORTS.items():
        ours(root, "export", *arguments, "--to", "now.csv")
        assert (root / "now.csv").read_text() == (root / name).read_text()
    page = feedback_text(Course(root), "warmup", "birchbao_4802")
    assert "5.75 of 9 points" in page and "Say more about the weights." in page
    assert "returned 0.375; expected 0.214286" in page and "Hint." in page


def test_it_opens_by_export(root):
    assert_whole(root)


def test_it_opens_by_grade(root):
    assert "0 new or changed" in ours(root, "grade", "warmup", "downloads/warmup.zip", code=1)
    ours(root, "grade", "own")
    assert_whole(root)


def test_it_opens_by_plain_nbgrader(root):
    run(root, "nbgrader", "autograde", "warmup", code=1)
    run(root, "nbgrader", "autograde", "own")
    run(root, "nbgrader", "generate_feedback", "own")
    run(root, "nbgrader", "export", "--to", "all.csv")
    assert (root / "all.csv").read_text() == (root / "nbgrader-marks.csv").read_text()
    assert_whole(root)
