"""A course as release 0.1.0 (commit 8f8fdd1) left it. Never make format-1.tar.xz again.

It has a Canvas download of `warmup`, whose source was edited after a first handout went out; an
ordinary notebook, `own`, with a late penalty; manual marks and comments; and own settings. The
files named `*-marks.csv` are what that release exported. The class is made up.
"""

import re
import sqlite3
from contextlib import closing

from helpers import cell_of, edit_source, feedback_text, ours, run
from traitlets import import_item

from decision_tree.course.folder import Course
from decision_tree.grading.files import trusted_files

EXPORTS = {
    "warmup-marks.csv": ["warmup"],
    "own-marks.csv": ["own"],
    "sheet-marks.csv": ["warmup", "--into", "downloads/sheet.csv"],
}


def assert_whole(root):
    for name, arguments in EXPORTS.items():
        ours(root, "export", *arguments, "--to", "now.csv")
        assert (root / "now.csv").read_text() == (root / name).read_text()
    page = feedback_text(Course(root), "warmup", "birchbao_4802")
    assert "5.75 of 9 points" in page and "Say more about the weights." in page
    assert "0.333333" in page and "Hint." in page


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


def test_it_is_migrated_once_after_a_backup(root):
    def dump(path):
        with closing(sqlite3.connect(path)) as db:
            return [
                sorted(db.execute(f"select * from {table}"), key=str)
                for table in ("grade", "decision_tree_result")
            ]

    before = dump(root / "gradebook.db")
    assert "now in format 2" in ours(root, "export", "own", "--to", "now.csv")
    assert "format" not in ours(root, "export", "own", "--to", "now.csv")
    (backup,) = root.glob("gradebook.db.*.backup")
    assert dump(backup) == before


def test_what_changed_before_the_migration_is_not_taken_for_graded(root):
    (root / "submitted/ada/own/own.ipynb").write_text("{")
    edit_source(
        Course(root), "warmup", lambda nb: nb.cells.remove(cell_of(nb, "impurity_tests_mine"))
    )
    assert ours(root, "export", "own", "--to", "now.csv").count("Left blank") == 1
    assert ours(root, "export", "warmup", "--to", "now.csv").count("not graded") == 6


def test_a_course_from_a_newer_release_is_refused(root):
    ours(root, "export", "own", "--to", "now.csv")
    with closing(sqlite3.connect(root / "gradebook.db")) as db:
        db.execute("insert into decision_tree_format values (99)")
        db.commit()
    before = trusted_files(root)
    for command in (["grade", "own"], ["build"], ["upgrade"], ["export", "own", "--to", "now.csv"]):
        assert "A newer release" in ours(root, *command, code=1)
    assert "A newer release" in run(root, "nbgrader", "autograde", "own", code=1)
    assert trusted_files(root) == before


def test_every_name_in_its_config_is_still_there(root):
    text = "".join(path.read_text() for path in root.glob("nbgrader_config.*"))
    names = {*re.findall(r'"(decision_tree\.[\w.]+)"', text)}
    assert len(names) == 15 and all(callable(import_item(name)) for name in names)
