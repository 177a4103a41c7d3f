import json
import shutil
import sqlite3
from contextlib import closing

import nbformat
import pytest
from helpers import (
    ROOT,
    cell_of,
    configure,
    empty_gradebook,
    instructor_cell,
    ours,
    run,
)
from test_frozen_course import assert_whole

from decision_tree.course import template
from decision_tree.course.folder import Course
from decision_tree.grading.files import trusted_files, write_files


@pytest.fixture
def few_assignments(monkeypatch):
    """Each one takes seconds to build."""

    def offer(*names):
        monkeypatch.setattr(template, "syllabus", lambda: [*names])

    return offer


def test_an_old_course_gets_what_is_new_and_keeps_what_is_its_own(root, few_assignments):
    few_assignments("warmup", "entropy", "tree_building", "pruning")
    for name in ("greedy_search", "pruning", "forests"):
        shutil.rmtree(root / "source" / name)
    (root / "submitted/ada/entropy").mkdir()
    configure(root, "c.Grading.workers = int(os.path.isdir(scripts))  # Mine.")
    before = trusted_files(root)
    said = ours(root, "upgrade")
    for line in [
        "Changed nbgrader_config.py.",
        "Left warmup, which you have edited.",
        "Left entropy, which has been handed in.",
        "Updated tree_building.",
        "Left out pruning, which you have removed.",
    ]:
        assert line in said
    config = (root / "nbgrader_config.py").read_text()
    assert "decision_tree.grading" not in config and "# My own settings." in config
    assert (Course(root).config.Grading.check_seconds, Course(root).config.Grading.workers) == (
        5,
        1,
    )
    (copies,) = (root / "backups").iterdir()
    after = trusted_files(root)
    for name in before:
        if name.startswith(("source", "nbgrader_config")) and after[name] != before[name]:
            assert (copies / name).read_bytes() == before[name]
    assert trusted_files(root / "release/tree_building") == trusted_files(
        ROOT / "release/tree_building"
    )
    assert_whole(root)

    after = trusted_files(root)
    assert "Changed" not in ours(root, "upgrade") and trusted_files(root) == after


@pytest.fixture
def stock(tmp_path):
    answer = instructor_cell("solution", "x", "### BEGIN SOLUTION\nx = 1\n### END SOLUTION")
    cells = [
        answer,
        instructor_cell("test", "t", "assert x == 1", 2),
        instructor_cell("written", "why", "So.", 1),
    ]
    kernel = {"name": "python3", "language": "python", "display_name": "Python 3"}
    notebook = nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": kernel})
    config = b"c = get_config()\nc.CourseDirectory.course_id = 'stats'\nc.ClearSolutions.text_stub = 'Write.'"
    files = {"nbgrader_config.py": config, "gradebook.db": empty_gradebook()}
    write_files(tmp_path, files | {"source/hw/hw.ipynb": json.dumps(notebook).encode()})
    return tmp_path


def test_a_stock_course_is_plugged_in_with_its_marks(stock, few_assignments):
    few_assignments("warmup")
    run(stock, "nbgrader", "generate_assignment", "hw")
    notebook = nbformat.read(stock / "release/hw/hw.ipynb", 4)
    cell_of(notebook, "x").source, cell_of(notebook, "why").source = "x = 1", "Mine."
    write_files(stock, {"submitted/ada/hw/hw.ipynb": json.dumps(notebook).encode()})
    run(stock, "nbgrader", "autograde", "hw")
    before = trusted_files(stock)
    assert "Run `decision-tree upgrade`" in ours(stock, "grade", "hw", code=1)
    assert trusted_files(stock) == before

    with closing(sqlite3.connect(stock / "gradebook.db")) as db:
        db.execute(
            "update grade set manual_score = 0.5, needs_manual_grade = 0 where auto_score is null"
        )
        db.commit()
    assert "Added warmup." in ours(stock, "upgrade")
    course = Course(stock)
    assert (
        course.layout.course_id == "stats"
        and "Write." in (stock / "release/hw/hw.ipynb").read_text()
    )
    ours(stock, "export", "hw", "--to", "out.csv")
    assert "2.5,3.0,graded" in (stock / "out.csv").read_text()
    ungraded = shutil.copytree(stock, stock.parent / f"{stock.name} ungraded")
    assert "1 graded (0 unchanged), 0 repaired, 0 not graded, 0 awaiting" in ours(
        stock, "grade", "hw"
    )
    assert (stock / "handouts/warmup.zip").exists()

    cell_of(notebook, "why").source = "Changed."
    write_files(ungraded, {"submitted/ada/hw/hw.ipynb": json.dumps(notebook).encode()})
    assert "Left blank: ada" in ours(ungraded, "export", "hw", "--to", "out.csv")
    assert "1 awaiting marking" in ours(ungraded, "grade", "hw")


@pytest.mark.parametrize(
    "setting",
    [
        "c.Autograde.autograde_preprocessors = ['nbgrader.preprocessors.Execute']",
        "c.BaseConverter.pre_convert_hook = print",
    ],
)
def test_an_upgrade_that_would_lose_a_setting_changes_nothing(stock, setting):
    configure(stock, setting)
    before = trusted_files(stock)
    assert setting.split()[0][2:] in ours(stock, "upgrade", code=1)
    assert trusted_files(stock) == before


def test_another_directory_structure_is_followed(stock, few_assignments):
    few_assignments()
    configure(
        stock,
        "c.CourseDirectory.directory_structure = '{assignment_id}/{nbgrader_step}/{student_id}'",
    )
    (stock / "hw").mkdir()
    (stock / "source/hw").rename(stock / "hw/source")
    ours(stock, "upgrade")
    assert "Built hw/release" in ours(stock, "build")
