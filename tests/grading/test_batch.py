import os
import signal
import sqlite3
import subprocess
import time
from contextlib import closing

import psutil
import pytest
from helpers import (
    SCRIPTS,
    auto_scores,
    cell_of,
    configure,
    edit_source,
    ends,
    feedback_html,
    feedback_text,
    insert,
    instructor_cell,
    make_course,
    mark,
    master_of,
    ours,
    records,
    run,
    submit,
)
from nbgrader.api import Gradebook
from nbgrader.apps.api import NbGraderAPI

from decision_tree.course.batch import grade
from decision_tree.course.build import build
from decision_tree.course.folder import Course
from decision_tree.course.made_up import filled_in

WRONG = {"impurity": "def impurity(y, y_counts=None): return 2"}


@pytest.fixture
def course(tmp_path):
    course = make_course(tmp_path, "warmup", settings="c.Grading.workers = 1")
    hand_in(course, "ada")
    return course


def hand_in(course, student, **sources):
    submit(course, "warmup", student, filled_in(master_of(course, "warmup"), sources=sources))


def written(course):
    return records(course, "warmup")["ada"].marks["warmup"]["written_answer"]


def test_only_what_changed_is_graded_again_and_manual_marks_stay(course):
    hand_in(course, "bao")
    assert grade(course, "warmup").regraded == ["ada", "bao"]
    mark(course, "warmup", "ada", "written_answer", 1, "Well put.")
    assert grade(course, "warmup").regraded == []
    assert "7 of 7 points" in feedback_text(course, "warmup", "ada")

    hand_in(course, "ada", **WRONG)
    summary = grade(course, "warmup")
    assert (summary.regraded, summary.records["ada"].total) == (["ada"], 5)
    assert "Well put." in feedback_text(course, "warmup", "ada")

    assert NbGraderAPI(course.layout, parent=course.app).autograde("warmup", "ada")["success"]
    assert records(course, "warmup")["ada"].total == 5


def test_a_comment_is_markdown_and_is_labelled_once_its_code_has_changed(course):
    hand_in(course, "ada", **WRONG)
    grade(course, "warmup")
    with Gradebook(course.layout.db_url) as gradebook:
        gradebook.find_comment("impurity", "warmup", "warmup", "ada").manual_comment = "**Not** $x$"
        gradebook.db.commit()
    grade(course, "warmup")
    page = feedback_html(course, "warmup", "ada")
    assert "<strong>Not</strong> <math" in page and "an earlier attempt" not in page
    for sources in ({}, {"written_answer": "Another."}):
        hand_in(course, "ada", **sources)
        grade(course, "warmup")
        assert "an earlier attempt" in feedback_text(course, "warmup", "ada")


def test_a_changed_written_answer_awaits_marking_again(course):
    grade(course, "warmup")
    mark(course, "warmup", "ada", "written_answer", 1, "Well put.")
    for sources in ({}, WRONG):  # It goes on waiting through a later regrade.
        hand_in(course, "ada", written_answer="Something else.", **sources)
        record = grade(course, "warmup").records["ada"]
        assert record.total is None and written(course).awaiting
    assert (written(course).score, record.comments) == (
        1,
        {"warmup": {"written_answer": "Well put."}},
    )
    assert "Well put." not in feedback_text(course, "warmup", "ada")


def test_a_mark_is_for_an_answers_next_cell_and_for_the_students_modules_too(course):
    for version in "AB":
        notebook = filled_in(master_of(course, "warmup"))
        insert(notebook, "written_answer", f"And {version}.", kind="markdown")
        submit(course, "warmup", "ada", {"warmup.ipynb": notebook, "mine.py": version})
        marks = grade(course, "warmup").records["ada"].marks["warmup"]
        for cell in ("written_answer", "gini_by_hand_tests"):
            mark(course, "warmup", "ada", cell, 1)
    assert marks["written_answer"].awaiting and marks["gini_by_hand_tests"].awaiting


def test_an_instructors_edit_below_a_written_answer_reopens_no_mark(course):
    def unlock_and_extend(notebook):
        ending = notebook.cells[notebook.cells.index(cell_of(notebook, "written_answer")) + 1]
        ending.metadata, ending.source = {}, ending.source + " Really."

    edit_source(course, "warmup", unlock_and_extend)
    build(course, "warmup")
    hand_in(course, "ada")
    grade(course, "warmup")
    mark(course, "warmup", "ada", "written_answer", 1)
    edit_source(course, "warmup", unlock_and_extend)
    assert grade(course, "warmup").records["ada"].total == 7


def test_a_resubmission_that_cannot_be_graded_leaves_no_old_mark(course):
    grade(course, "warmup")
    mark(course, "warmup", "ada", "written_answer", 1)
    submit(course, "warmup", "ada", {"warmup.ipynb": "{"})
    assert grade(course, "warmup").records["ada"].total is None
    assert auto_scores(course, "warmup") == {"ada": None}
    assert not course.path("feedback", "warmup", "ada").exists()
    run(course.root, "nbgrader", "export", "--assignment", "warmup")
    assert (
        'ada,,,,,,,7.0,"not graded: warmup.ipynb is truncated'
        in (course.root / "grades.csv").read_text()
    )
    hand_in(course, "ada")
    assert grade(course, "warmup").records["ada"].total == 7


def test_a_misnamed_resubmission_replaces_our_copy_of_the_old_one(course):
    for sources, points in [({}, 6), (WRONG, 4)]:
        submit(
            course,
            "warmup",
            "bao",
            {"mine.ipynb": filled_in(master_of(course, "warmup"), sources=sources)},
        )
        assert grade(course, "warmup").records["bao"].so_far == points
    assert grade(course, "warmup").regraded == []


def test_tests_can_be_added_removed_and_reweighted_after_grading(course):
    def change(notebook):
        notebook.cells.remove(cell_of(notebook, "impurity_tests_any_labels"))
        cell_of(notebook, "gini_by_hand_tests").metadata.nbgrader.points = 1
        notebook.cells.append(
            instructor_cell("test", "impurity_tests_new", "assert impurity(np.array([4])) == 0", 3)
        )

    grade(course, "warmup")
    mark(course, "warmup", "ada", "written_answer", 0.5, "Nearly.")
    edit_source(course, "warmup", change)
    record = grade(course, "warmup").records["ada"]
    assert (record.total, record.comments["warmup"]) == (8, {"written_answer": "Nearly."})
    (backup,) = course.root.glob("gradebook.db.*.backup")
    with Gradebook(f"sqlite:///{backup}") as old, Gradebook(course.layout.db_url) as new:
        totals = [
            (s.score, s.max_score)
            for s in (book.find_submission("warmup", "ada") for book in (old, new))
        ]
    assert totals == [(6.5, 7), (8, 8.5)]


def test_a_broken_test_gives_nobody_a_zero(course):
    edit_source(
        course,
        "warmup",
        lambda nb: nb.cells.append(instructor_cell("test", "impurity_tests_new", "impurty(y)", 1)),
    )
    assert "impurity_tests_new is broken" in ours(course.root, "grade", "warmup", code=1)
    assert auto_scores(course, "warmup") == {}


def test_late_penalties_are_nbgraders_and_follow_the_due_date(course):
    configure(course.root, "c.LateSubmissionPlugin.penalty_method = 'zero'")
    submit(course, "warmup", "ada", {"timestamp.txt": "2027-03-02 10:00:00 UTC"})
    for due, points in [(None, 6), ("2027-03-01", 0), ("2027-03-03", 6)]:
        with Gradebook(course.layout.db_url) as gradebook:
            gradebook.update_or_create_assignment("warmup", duedate=due)
        assert grade(Course(course.root), "warmup").records["ada"].so_far == points


def test_a_killed_run_leaves_nothing_running_and_is_finished_by_the_next(course):
    expected = {"ada": 6} | {f"student {number}": 4 if number % 2 else 6 for number in range(20)}
    for student, points in expected.items():
        hand_in(course, student, **(WRONG if points == 4 else {}))
    grader = subprocess.Popen([SCRIPTS / "decision-tree", "grade", "warmup"], cwd=course.root)
    with closing(sqlite3.connect(course.root / "gradebook.db", timeout=60)) as gradebook:
        # Workers write their files before the marks are stored, so files would be no sign.
        while not gradebook.execute("select 1 from decision_tree_result").fetchall():
            assert grader.poll() is None
            time.sleep(0.01)
    children = psutil.Process(grader.pid).children(recursive=True)
    os.kill(grader.pid, signal.SIGKILL)
    grader.wait()
    assert all(ends(child.pid) for child in children)
    assert 0 < len(grade(course, "warmup").regraded) < len(expected)
    assert auto_scores(course, "warmup") == expected
    assert len(list(course.root.glob("feedback/*/warmup/warmup.html"))) == len(expected)


def test_a_second_grader_stops_with_a_message(course):
    with course.locked():
        assert "Another decision-tree command" in ours(course.root, "grade", "warmup", code=1)
