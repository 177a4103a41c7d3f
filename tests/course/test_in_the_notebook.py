"""What a student sees in a real kernel, with the release alone."""

import ast
import builtins
import re
import shutil

import nbformat
import pytest
from helpers import ASSIGNMENTS, ROOT, TWO_CLASSES, cell_of, in_kernel, insert
from nbgrader.validator import Validator

from decision_tree.grading.notebook.cells import grade_id, names_in, role, statements, tags
from decision_tree.grading.runner.statements import bound_names

QUICK = "from decision_tree import checks\nchecks.SECONDS = 0.3"


def opened(folder, name, solved=True, pictures=False, **sources):
    shutil.copytree(ROOT / "release" / name, folder, dirs_exist_ok=True)
    notebook = nbformat.read(folder / f"{name}.ipynb", 4)
    source = nbformat.read(ROOT / "source" / name / f"{name}.ipynb", 4)
    for cell, right in zip(notebook.cells, source.cells):
        if role(cell) == "answer":
            cell.source = sources.get(grade_id(cell), right.source if solved else cell.source)
    if not pictures:
        notebook.cells = [c for c in notebook.cells if "with experiment" not in c.source]
    return notebook


def shown(notebook, name):
    parts = [
        part
        for out in cell_of(notebook, name).outputs
        for part in out.get("traceback", [out.get("text", "")])
    ]
    return " ".join(" ".join(parts).split())


def errors(notebook):
    outputs = [(cell, output) for cell in notebook.cells for output in cell.get("outputs", [])]
    return {grade_id(cell): out.traceback for cell, out in outputs if out.output_type == "error"}


def validated(notebook, folder):
    for number, cell in enumerate(notebook.cells):
        cell.setdefault("id", f"own-{number}")
    nbformat.write(notebook, folder / "work.ipynb")
    return Validator().validate(str(folder / "work.ipynb"))


@pytest.mark.parametrize("name", ASSIGNMENTS)
def test_checks_own_their_data(name):
    cells = [
        c
        for c in nbformat.read(ROOT / "release" / name / f"{name}.ipynb", 4).cells
        if c.cell_type == "code"
    ]
    setup = ast.parse(next(cell for cell in cells if grade_id(cell) == f"{name}_setup").source)
    given = {
        bound
        for node in ast.walk(setup)
        if isinstance(node, ast.stmt)
        for bound in bound_names(node)
    }
    given |= {*vars(builtins), *(grade_id(cell) for cell in cells if role(cell) == "answer")}
    for cell in filter(lambda cell: "with check(" in cell.source, cells):
        code = ast.parse(cell.source)
        own = names_in(code, ast.Store) | {n.arg for n in ast.walk(code) if isinstance(n, ast.arg)}
        assert not names_in(code) - own - given, grade_id(cell)


@pytest.mark.parametrize("name", ASSIGNMENTS)
def test_every_cell_that_calls_a_students_function_is_bounded_and_every_paste_is_checked(name):
    cells = nbformat.read(ROOT / "release" / name / f"{name}.ipynb", 4).cells
    answers = {grade_id(c) for c in cells if role(c) == "answer" and c.source.startswith("def ")}
    for cell in cells:
        if cell.cell_type == "code" and role(cell) != "answer":
            unbounded = [s for s in statements(cell.source) if not isinstance(s, ast.With)]
            assert not any(names_in(s) & answers for s in unbounded), (grade_id(cell), tags(cell))
    checks = " ".join(
        "".join(cell.source.split()) for cell in cells if "with check(" in cell.source
    )
    assert all(re.search(rf"call\w*\({answer},", checks) for answer in answers)


@pytest.mark.parametrize("name", ASSIGNMENTS)
def test_a_blank_notebook_says_what_to_do_in_a_line(name, tmp_path):
    notebook = in_kernel(opened(tmp_path, name, solved=False, pictures=True), tmp_path, True)
    assert len(found := errors(notebook)) > 5
    for cell, lines in found.items():
        assert lines[0].startswith("○") and len(lines) <= 3, (cell, lines)


def test_scratch_work_fails_no_check_in_the_notebook_or_in_validate(tmp_path):
    warns = "def impurity(y, y_counts=None):\n    np.log(0)\n    return 1 - sum((n / len(y)) ** 2 for n in Counter(y).values())"
    notebook = opened(tmp_path, "warmup", impurity=warns)
    insert(
        notebook,
        "impurity",
        "y = np.array([0, 0, 1, 1])\nimpurity = impurity(y)\nfirst = sum = call = np = 0",
    )
    insert(notebook, "weighted_impurity_tests_no_counts", "assert impurity == 0.5 and sum == 0")
    assert not errors(in_kernel(notebook, tmp_path, True))
    assert validated(notebook, tmp_path) == {}


def test_validate_fails_a_split_that_is_too_slow(tmp_path):
    slow = "def fast_best_split(X, y):\n    while len(y) > 1000: pass\n    return 0, 125.25"
    notebook = opened(tmp_path, "forests", fast_best_split=slow)
    kept = ("forests_setup", "fast_best_split", "fast_best_split_tests_long")
    notebook.cells = [cell for cell in notebook.cells if grade_id(cell) in kept]
    (failed,) = validated(insert(notebook, "forests_setup", QUICK), tmp_path)["failed"]
    assert "took too long" in " ".join(failed["raw_error"].split())


def test_endless_code_is_stopped_and_says_little(tmp_path):
    notebook = opened(
        tmp_path,
        "tree_building",
        pictures=True,
        predict="def predict(tree, X):\n    while True:\n        print('stuck')",
    )
    for cell in notebook.cells:
        cell.source = re.sub(r"experiment\(.*\)", "experiment(seconds=1)", cell.source)
    insert(notebook, "tree_building_setup", QUICK)
    recursive = cell_of(notebook, "build_tree").source.replace("split.X_left, split.y_left", "X, y")
    insert(notebook, "tree_building_path", recursive)
    notebook.cells.append(
        nbformat.v4.new_code_cell(cell_of(notebook, "build_tree_tests_grows").source)
    )
    in_kernel(notebook, tmp_path, True)
    for name in ("predict_tests_follows", "tree_building_grow"):
        said = shown(notebook, name)
        assert (
            "took too long" in said
            and "in predict" in said
            and 0 < said.count("stuck'") + said.count("stuck ") <= 21
        )
    said = " ".join(" ".join(notebook.cells[-1].outputs[0].traceback).split())
    assert "in build_tree, at this line: left = build_tree(X, y, remaining)" in said


def test_a_skipped_cell_and_a_wrong_paste_are_named(tmp_path):
    notebook = opened(
        tmp_path, "greedy_search", predict="def predict(tree, X): return [0] * len(X)"
    )
    notebook.cells.remove(cell_of(notebook, "greedy_search_example"))
    in_kernel(notebook, tmp_path, True)
    assert "✗ Your pasted predict works" in shown(notebook, "greedy_search_pasted_build_tree")
    said = shown(notebook, "number_right_tests_counts")
    assert "It calls predict, whose check has failed" in said and "Hint" not in said
    assert shown(notebook, "greedy_search_example_picture").startswith(
        "○ `small_tree` is not defined yet. Run the cells above"
    )


def test_two_handouts_share_a_folder(tmp_path):
    wrong = {
        "entropy": ("node.branches.get(row[node.dim], Leaf(node.default))", "node.branches[row[node.dim]]", "unseen", "has no branch"),
        "tree_building": ("<=", "<", "threshold", "The rule sends it left"),
    }  # fmt: skip
    notebooks = {name: opened(tmp_path, name) for name in wrong}
    for name, (old, new, check, hint) in wrong.items():
        cell = cell_of(notebooks[name], "predict")
        cell.source = cell.source.replace(old, new)
        assert hint in shown(in_kernel(notebooks[name], tmp_path, True), f"predict_tests_{check}")


def test_a_check_shows_the_call_the_result_and_a_hint_under_a_call_that_it_explains(tmp_path):
    notebook = opened(
        tmp_path,
        "warmup",
        gini_by_hand="gini_by_hand = 158 / 400",
        impurity=TWO_CLASSES,
        weighted_impurity="def weighted_impurity(split):\n    return split.left",
    )
    in_kernel(notebook, tmp_path, allow_errors=True)
    said = shown(notebook, "gini_by_hand_tests")
    assert "wrong by more than rounding" in said and "Hint: " in said and "605" not in said
    assert shown(notebook, "impurity_tests_many_classes").startswith(
        "✗ impurity handles three classes or more impurity([0, 1, 2]) returned 0.444444; "
        "expected 0.66667. Hint: This is what a formula for two classes gives."
    )
    said = shown(notebook, "weighted_impurity_tests_two_classes")
    assert "in weighted_impurity, at this line: return split.left" in said
