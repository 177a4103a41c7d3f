"""nbgrader's own commands, from release to returned feedback."""

import csv
import getpass

import nbformat
from helpers import (
    TWO_CLASSES,
    auto_scores,
    cell_of,
    make_course,
    mark,
    master_of,
    run,
    submit,
    with_exchange,
)

from decision_tree.course.made_up import filled_in


def test_an_assignment_goes_out_and_its_feedback_comes_back(tmp_path):
    course, home = with_exchange(tmp_path, "warmup")
    student = getpass.getuser()

    run(course.root, "nbgrader", "release_assignment", "warmup")
    run(home, "nbgrader", "fetch_assignment", "warmup")
    notebook = nbformat.read(home / "warmup/warmup.ipynb", 4)
    for solved in filled_in(master_of(course, "warmup"), sources={"impurity": TWO_CLASSES}).cells:
        next(cell for cell in notebook.cells if cell.id == solved.id).source = solved.source
    nbformat.write(notebook, home / "warmup/warmup.ipynb")
    validated = run(home, "nbgrader", "validate", "warmup/warmup.ipynb")
    assert "✗ impurity handles three classes or more" in validated
    assert "impurity([0, 1, 2]) returned 0.444444; expected 0.66667." in validated
    run(home, "nbgrader", "submit", "warmup")

    run(course.root, "nbgrader", "collect", "warmup")
    run(course.root, "nbgrader", "autograde", "warmup")
    assert auto_scores(course, "warmup") == {student: 5.5}
    mark(course, "warmup", student, "written_answer", 0.5, "Say more about the weights.")
    run(course.root, "nbgrader", "generate_feedback", "warmup")
    run(course.root, "nbgrader", "release_feedback", "warmup")
    run(home, "nbgrader", "fetch_feedback", "warmup")
    (page,) = home.glob("warmup/feedback/*/warmup.html")
    assert "6 of 7 points" in page.read_text() and "Say more about the weights." in page.read_text()

    run(course.root, "nbgrader", "export", "--assignment", "warmup")
    (row,) = csv.DictReader((course.root / "grades.csv").open())
    assert (row["student_id"], row["score"], row["max_score"]) == (student, "6.0", "7.0")
    run(course.root, "nbgrader", "generate_solution", "warmup")
    solution = nbformat.read(course.root / "solution/warmup/warmup.ipynb", 4)
    assert cell_of(solution, "impurity_tests_two_classes").outputs[0].text.startswith("✓")


def test_the_notebooks_work_under_nbgraders_default_preprocessors(tmp_path):
    course = make_course(tmp_path, "tree_building")
    submit(course, "tree_building", "ada", filled_in(master_of(course, "tree_building")))
    (tmp_path / "nbgrader_config.py").write_text("")
    run(tmp_path, "nbgrader", "autograde", "tree_building")
    assert auto_scores(course, "tree_building") == {"ada": 9}
