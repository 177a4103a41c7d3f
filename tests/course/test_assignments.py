"""The notebooks themselves."""

import shutil
import subprocess
import sys

import nbformat
import pytest
from helpers import ASSIGNMENTS, ROOT, in_kernel, run

from decision_tree.grading.notebook.cells import grade_id, role, statements
from tools.refresh import with_solutions

# Hides what a student's environment would not have. The kit beside the notebook hides the package.
ONLY_NUMPY_AND_MATPLOTLIB = """
import sys, os
sys.modules.update(dict.fromkeys(["nbgrader", "sklearn", "scipy", "pandas"]))
import decision_tree
assert decision_tree.__file__.startswith(os.getcwd()) and not hasattr(decision_tree, "impurity")
"""


def notebook(step, name):
    return nbformat.read(ROOT / step / name / f"{name}.ipynb", 4)


@pytest.mark.parametrize("name", ASSIGNMENTS)
def test_solution_cells_match_the_solutions(name):
    assert with_solutions(ROOT / "source" / name / f"{name}.ipynb") == notebook("source", name), (
        "Run `make notebooks`."
    )


@pytest.mark.parametrize("name", ASSIGNMENTS)
def test_tests_are_named_for_an_answer_and_none_looks_empty(name):
    cells = notebook("release", name).cells
    answers = {grade_id(cell) for cell in cells if role(cell) == "answer"}
    for cell in cells:
        if role(cell) == "test":
            assert grade_id(cell).partition("_tests")[0] in answers
            assert statements(cell.source) and "with check(" in cell.source


@pytest.mark.parametrize("name", ASSIGNMENTS)
def test_the_release_can_be_completed_with_the_kit_alone(name, tmp_path):
    shutil.copytree(ROOT / "release" / name, tmp_path, dirs_exist_ok=True)
    released = notebook("release", name)
    for cell, solved in zip(released.cells, notebook("source", name).cells):
        cell.source = solved.source if role(cell) == "answer" else cell.source
    released.cells.insert(0, nbformat.v4.new_code_cell(ONLY_NUMPY_AND_MATPLOTLIB))
    in_kernel(released, tmp_path)
    outputs = [output for cell in released.cells for output in cell.get("outputs", [])]
    assert any("image/png" in output.get("data", {}) for output in outputs)
    assert not [output for output in outputs if output.get("name") == "stderr"]


@pytest.mark.parametrize("name", ASSIGNMENTS)
def test_the_source_runs_in_a_plain_kernel(name):
    done = in_kernel(notebook("source", name), ROOT / "source" / name)
    assert {cell.outputs[-1].text[0] for cell in done.cells if role(cell) == "test"} == {"✓"}


def test_every_assignment_is_proven():
    said = run(ROOT, "decision-tree", "verify")
    assert said.count("leak nothing") == len(ASSIGNMENTS) and said.endswith("Proven.\n")


def test_the_package_imports_nothing_heavy():
    script = (
        "import sys, decision_tree; print({'nbgrader', 'sklearn', 'matplotlib'} & {*sys.modules})"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"
