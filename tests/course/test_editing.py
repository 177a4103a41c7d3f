"""No edit, setting or command loses or distorts a marker's work."""

import csv
import functools
import tempfile
from pathlib import Path

import nbformat
import pytest
from helpers import (
    cell_of,
    configure,
    edit_source,
    instructor_cell,
    make_course,
    mark,
    ours,
    records,
    submit,
    write_source,
)

from decision_tree.course.folder import Course
from decision_tree.course.made_up import filled_in
from decision_tree.grading.files import trusted_files, write_files

ANSWER = "x = len(['just one item'])"
CELLS = [
    instructor_cell("solution", "x", f"### BEGIN SOLUTION\n{ANSWER}\n### END SOLUTION"),
    instructor_cell("test", "x_tests", "assert x == 1", 2),
    instructor_cell("written", "why", "Because.", 1),
    instructor_cell("written", "next", "Then.", 0),
]


def marked(course):
    write_source(course, "own", CELLS)
    ours(course.root, "build", "own")
    with course.store() as store:
        submit(course, "own", "ada", filled_in(*store.masters("own")))
    ours(course.root, "grade", "own")
    mark(course, "own", "ada", "why", 0.5, "Nearly.")
    mark(course, "own", "ada", "next", 0)
    return course


@functools.cache
def marked_files():
    with tempfile.TemporaryDirectory() as folder:
        return trusted_files(marked(make_course(Path(folder))).root)


@pytest.fixture
def course(tmp_path):
    write_files(tmp_path, marked_files())
    return Course(tmp_path)


def exported(course):
    ours(course.root, "export", "own", "--to", "out.csv")
    (row,) = csv.DictReader((course.root / "out.csv").open())
    return row["total"], row["status"]


def change(course, cell, command="build", **metadata):
    edit_source(course, "own", lambda nb: cell_of(nb, cell).metadata.nbgrader.update(metadata))
    return ours(course.root, command, "own")


def test_a_comment_a_setting_or_running_the_source_changes_no_mark(course):
    configure(course.root, "# Mine.\nc.Grading.time_zone = 'Asia/Tokyo'\nc.Grading.memory_mb = 999")
    edit_source(course, "own", lambda nb: cell_of(nb, "x").update(execution_count=7))
    for folder in ("source/own", "submitted/ada/own"):
        (course.root / folder / ".DS_Store").touch()
    ours(course.root, "build", "own")
    assert exported(course) == ("2.5", "graded")


def test_removing_a_question_leaves_its_neighbour_marked(course):
    edit_source(course, "own", lambda nb: nb.cells.pop())
    ours(course.root, "grade", "own")
    assert exported(course) == ("2.5", "graded")


def test_a_bad_setting_is_named_in_one_line(course):
    configure(course.root, "c.Grading.memory_mb = '4GB'")
    assert "memory_mb" in ours(course.root, "grade", "own", code=1)


def test_marks_are_withheld_after_a_test_is_edited(course):
    edit_source(course, "own", lambda nb: cell_of(nb, "x_tests").update(source="assert x > 0"))
    total, status = exported(course)
    assert total == "" and "its source has changed" in status


def test_manual_marks_follow_the_points_up_down_and_through_zero(course):
    assert "why are rescaled, from 1 to 3 points" in change(course, "why", "grade", points=3)
    assert exported(course) == ("3.5", "graded")
    change(course, "why", points=0)
    assert records(course, "own")["ada"].marks["own"]["why"].score == 0
    change(course, "why", "grade", points=0.5)
    assert exported(course) == ("2.25", "graded")


@pytest.mark.parametrize("resubmitted", [False, True])
def test_marking_returns_with_a_renamed_cell(course, resubmitted):
    assert "The marking of why is kept" in change(course, "why", "grade", grade_id="how")
    if resubmitted:
        path = course.path("submitted", "own", "ada") / "own.ipynb"
        path.write_text(path.read_text().replace("made-up", "new"))
    change(course, "how", "grade", grade_id="why")
    record = records(course, "own")["ada"]
    assert (record.marks["own"]["why"].score, record.comments) == (0.5, {"own": {"why": "Nearly."}})
    assert record.awaiting == resubmitted


@pytest.mark.parametrize("stray", ["own-Copy1", "Untitled", "own_old", "scratch"])
def test_a_stray_notebook_in_the_source_is_named_and_changes_nothing(course, stray):
    source = course.root / "source/own"
    if stray in ("Untitled", "scratch"):
        write_source(
            course, "own", [nbformat.v4.new_code_cell(ANSWER * (stray == "scratch"))], stray
        )
    else:
        write_source(course, "own", [*CELLS, instructor_cell("written", "more", "So.", 5)], stray)
    before = trusted_files(course.root)
    said = ours(course.root, "grade", "own", code=1)
    assert f"{stray}.ipynb" in said and "new since" not in said
    assert trusted_files(course.root) == before
    (source / f"{stray}.ipynb").unlink()
    assert exported(course) == ("2.5", "graded")


@pytest.mark.parametrize(
    "target",
    [
        "gradebook.db",
        "nbgrader_config.py",
        ".gitignore",
        "source/own/marks.csv",
        "reports/../gradebook.db",
    ],
)
def test_no_export_replaces_a_file_of_the_course(course, target):
    before = trusted_files(course.root)
    assert "belongs to the course" in ours(course.root, "export", "own", "--to", target, code=1)
    assert trusted_files(course.root) == before


def test_reweighting_works_on_postgresql(tmp_path, postgresql):
    course = marked(make_course(tmp_path, settings=f"c.CourseDirectory.db_url = {postgresql!r}"))
    assert "rescaled" in change(course, "why", "grade", points=2)
    assert exported(course) == ("3.0", "graded")
    (backup,) = tmp_path.glob("gradebook.db.*.backup")
    configure(tmp_path, f"c.CourseDirectory.db_url = 'sqlite:///{backup}'")
    assert records(Course(tmp_path), "own")["ada"].total == 2.5
