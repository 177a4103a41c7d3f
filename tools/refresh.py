"""For maintainers: copy the solutions into source/, then rebuild release/ and the example."""

import ast
import inspect
import shutil
import tempfile
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from decision_tree import solutions
from decision_tree.answers import load_bank
from decision_tree.course.batch import grade
from decision_tree.course.build import build
from decision_tree.course.folder import Course
from decision_tree.course.made_up import filled_in, hand_in
from decision_tree.grading.building.sealing import seal
from decision_tree.grading.notebook.cells import grade_id, role

ROOT = Path(__file__).parents[1]


def solution_cell(name: str) -> str:
    """The reference function, with nbgrader's markers round all that follows its docstring."""
    source = inspect.getsource(getattr(solutions, name))
    function = ast.parse(source).body[0]
    assert isinstance(function, ast.FunctionDef) and ast.get_docstring(function)
    lines, end = source.splitlines(), function.body[0].end_lineno
    return "\n".join([*lines[:end], "    ### BEGIN SOLUTION", *lines[end:], "    ### END SOLUTION"])


def with_solutions(path: Path) -> NotebookNode:
    notebook = nbformat.read(path, as_version=4)
    for cell in notebook.cells:
        if role(cell) == "answer" and grade_id(cell) in solutions.FUNCTIONS:
            cell.source = solution_cell(grade_id(cell))
    seal(notebook, {})  # So that the source grades rightly under stock nbgrader too.
    return notebook


def write_example(course: Course) -> None:
    """Grade one made-up student, whose `impurity` knows only two classes."""
    with course.store() as store:
        (master,) = (master for master in store.masters() if master.name == "warmup")
    mistakes = [answer for answer in load_bank(ROOT, "warmup") if answer.name == "two_classes_only"]
    hand_in(course, master, "Ada Alder", filled_in(master, mistakes))
    grade(course, "warmup")
    (ROOT / "autograded").mkdir(exist_ok=True)
    for step, suffix in [("autograded", "ipynb"), ("feedback", "html")]:
        made = course.path(step, "warmup", "Ada Alder") / f"warmup.{suffix}"
        shutil.copyfile(made, ROOT / "autograded" / f"example.{suffix}")


def main() -> None:
    for path in ROOT.glob("source/*/*.ipynb"):
        nbformat.write(with_solutions(path), path)
    with tempfile.TemporaryDirectory() as folder:
        course = Course(ROOT).aside(Path(folder))
        for assignment in course.assignments():
            shutil.rmtree(ROOT / "release" / assignment, ignore_errors=True)
            build(course, assignment)
            shutil.copytree(course.path("release", assignment), ROOT / "release" / assignment)
        write_example(course)


if __name__ == "__main__":
    main()
