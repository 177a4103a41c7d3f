"""Formgrader's buttons, through the API that its pages call, beside our own commands."""

import csv
import getpass
import zipfile

import pytest
from helpers import (
    auto_scores,
    buttons,
    cell_of,
    configure,
    edit_source,
    feedback_text,
    instructor_cell,
    make_course,
    mark,
    master_of,
    ours,
    run,
    submit,
    write_source,
)
from nbgrader.api import Gradebook
from nbgrader.utils import notebook_hash

from decision_tree.course.build import build
from decision_tree.course.folder import Course
from decision_tree.course.made_up import filled_in
from decision_tree.grading.files import trusted_files

LATE_PLUGIN = """
from nbgrader.plugins import BasePlugin

class SubMarks(BasePlugin):
    def late_submission_penalty(self, student_id, score, total_seconds_late):
        assert (self.parent.assignment_id, self.parent.student_id) == ("warmup", student_id)
        return round(total_seconds_late / 3600)
"""


@pytest.fixture
def course(tmp_path):
    return make_course(tmp_path / "course", "warmup")


def press(course, button, *arguments):
    done = getattr(buttons(course), button)(*arguments)
    assert done["success"], done
    return done.get("log", "")


def hand_in_late(course):
    notebook = filled_in(master_of(course, "warmup"))
    submit(
        course,
        "warmup",
        "ada",
        {"warmup (1).ipynb": notebook, "timestamp.txt": "2027-03-01 02:00:00 UTC"},
    )
    with Gradebook(course.layout.db_url) as gradebook:
        gradebook.update_or_create_assignment("warmup", duedate="2027-03-01")


def test_a_misnamed_notebook_among_several_gets_one_mark(tmp_path):
    course = make_course(tmp_path)
    for name, points in [("p1", 2), ("p2", 4)]:
        answer = instructor_cell(
            "solution", name, f"### BEGIN SOLUTION\n{name} = 5\n### END SOLUTION"
        )
        test = instructor_cell("test", f"{name}_tests", f"assert {name} == 5", points)
        write_source(course, "pair", [answer, test], name)
    build(course, "pair")
    first, second = master_of(course, "p1").released, filled_in(master_of(course, "p2"))
    submit(course, "pair", "ada", {"p1.ipynb": first, "p2_final.ipynb": second})
    assert "Graded p2_final.ipynb as p2.ipynb" in press(course, "autograde", "pair", "ada")
    assert auto_scores(course, "pair") == {"ada": 4}
    assert "1 graded (1 unchanged)" in ours(tmp_path, "grade", "pair")

    write_source(course, "pair", [instructor_cell("written", "more", "Model.", 1)], "p3")
    assert "p3.ipynb is new since work was graded" in ours(tmp_path, "grade", "pair", code=1)
    (tmp_path / "source/pair/p3.ipynb").unlink()
    with Gradebook(course.layout.db_url) as gradebook:
        gradebook.find_grade("p1_tests", "p1", "pair", "ada").manual_score = 1
        gradebook.db.commit()
    here, away = tmp_path / "source/pair/p1.ipynb", tmp_path / "p1.ipynb"
    for move, marks in [((here, away), "4.0,4.0,graded"), ((away, here), "5.0,6.0,graded")]:
        move[0].rename(move[1])
        ours(tmp_path, "grade", "pair")
        ours(tmp_path, "export", "pair", "--to", "out.csv")
        assert marks in (tmp_path / "out.csv").read_text()


def test_a_late_penalty_is_the_same_everywhere(course):
    configure(course.root, "c.LateSubmissionPlugin.penalty_method = 'zero'")
    hand_in_late(course)
    assert "with a penalty of 6" in press(course, "autograde", "warmup", "ada")
    mark(course, "warmup", "ada", "written_answer", 1)
    press(course, "generate_feedback", "warmup")
    assert "0 of 7 points" in feedback_text(course, "warmup", "ada")
    mark(course, "warmup", "ada", "written_answer", 2)
    run(course.root, "nbgrader", "export")
    assert next(csv.DictReader((course.root / "grades.csv").open()))["score"] == "0.0"


def test_nbgraders_documented_late_plugin_works(course):
    (course.root / "late.py").write_text(LATE_PLUGIN)
    configure(course.root, "c.AssignLatePenalties.plugin_class = 'late.SubMarks'")
    hand_in_late(course)
    assert "with a penalty of 2" in ours(course.root, "grade", "warmup")


def test_the_handout_follows_the_generate_button(course):
    edit_source(course, "warmup", lambda nb: cell_of(nb, "warmup_title").update(source="# New"))
    press(course, "generate_assignment", "warmup")
    with zipfile.ZipFile(course.root / "handouts/warmup.zip") as handout:
        zipped = {name: handout.read(name) for name in handout.namelist()}
    assert (
        zipped == trusted_files(course.root / "release/warmup")
        and b"# New" in zipped["warmup.ipynb"]
    )
    assert b"# New" in (course.root / "handouts/warmup.ipynb").read_bytes()


def test_release_feedback_names_and_skips_whoever_came_another_way(course, tmp_path):
    (exchange := tmp_path / "exchange").mkdir()
    configure(course.root, f"c.Exchange.root = {str(exchange)!r}")
    notebook = filled_in(master_of(course, "warmup"))
    stamps = {"timestamp.txt": "2027-03-01 02:00:00 UTC", "submission_secret.txt": "secret"}
    submit(course, "warmup", "Ada, by mail", notebook)
    submit(course, "warmup", getpass.getuser(), {"warmup (1).ipynb": notebook} | stamps)
    ours(course.root, "grade", "warmup")
    assert "Skipped Ada, by mail" in press(course, "release_feedback", "warmup")
    names = {notebook_hash(secret="secret", notebook_id=name) for name in ("warmup", "warmup (1)")}
    assert {path.stem for path in exchange.glob("*/feedback/*.html")} == names

    edit_source(course, "warmup", lambda nb: nb.cells.pop())
    before = trusted_files(course.root / "feedback")
    assert not buttons(course).generate_feedback("warmup")["success"]
    assert trusted_files(course.root / "feedback") == before


@pytest.mark.parametrize("name", ["which tree?", "Fall%202026"])
def test_a_course_works_wherever_it_is_moved(course, tmp_path, name):
    submit(course, "warmup", "ada", filled_in(master_of(course, "warmup")))
    moved = Course(course.root.rename(tmp_path / name))
    press(moved, "autograde", "warmup", "ada")
    run(moved.root, "nbgrader", "db", "student", "add", "ada", "--first-name=Ada")
    assert "1 graded (1 unchanged)" in ours(moved.root, "grade", "warmup")
    assert "Feedback for Ada" in feedback_text(moved, "warmup", "ada")
    assert [path.name for path in tmp_path.iterdir()] == [name]
