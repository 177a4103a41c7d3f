import json
import shutil

import nbformat
import pytest
from helpers import ASSIGNMENTS, ROOT, cell_of, in_kernel

from decision_tree.answers import load_bank
from decision_tree.grading.files import trusted_files
from decision_tree.grading.notebook.cells import exercise_of, grade_id, role, squeezed
from decision_tree.kit.diagnosis import diagnose

KNOWN = json.loads((ROOT / "release/warmup/decision_tree/hints/warmup.json").read_text())


@pytest.mark.parametrize("name", ASSIGNMENTS)
def test_each_exercise_has_its_bank_and_its_staged_hints(name):
    cells, bank = (
        nbformat.read(ROOT / "source" / name / f"{name}.ipynb", 4).cells,
        load_bank(ROOT, name),
    )
    release = squeezed(
        "".join(content.decode() for content in trusted_files(ROOT / "release" / name).values())
    )
    for exercise in {exercise_of(grade_id(cell)) for cell in cells if role(cell) == "test"}:
        place = next(place for place, cell in enumerate(cells) if grade_id(cell) == exercise)
        task = next(cell for cell in reversed(cells[:place]) if cell.cell_type == "markdown")
        assert task.source.count("<details>") >= 2, exercise
        answers = [answer for answer in bank if answer.exercise == exercise]
        sources = [answer.write(cells[place].source) for answer in answers]
        assert all(sources) and not [
            source for source in sources if "def " in source and squeezed(source) in release
        ]
        assert sum(bool(answer.hint) for answer in answers) >= 2, exercise
        if f"def {exercise}" in cells[place].source:
            assert sum(not answer.hint for answer in answers) >= 4, exercise


def test_a_mistake_in_other_words_is_named_and_an_unknown_one_is_not():
    def half(y, y_counts=None):
        return sum(a != b for a in y for b in y) / len(y) ** 2 / 2

    assert diagnose("impurity", half, KNOWN).example.startswith("impurity([")
    assert diagnose("impurity", lambda y, y_counts=None: 0.25, KNOWN) is None
    assert diagnose("impurity", lambda y, y_counts=None: 2 * half(y), KNOWN) is None


def test_the_notebook_shows_the_call_the_result_and_the_hint(tmp_path):
    shutil.copytree(ROOT / "release/warmup", tmp_path, dirs_exist_ok=True)
    notebook = nbformat.read(tmp_path / "warmup.ipynb", 4)
    cell_of(notebook, "gini_by_hand").source = "gini_by_hand = 158 / 400"
    cell_of(
        notebook, "impurity"
    ).source = (
        "def impurity(y, y_counts=None):\n    p = np.mean(y == y[0])\n    return 2 * p * (1 - p)"
    )
    cell_of(
        notebook, "weighted_impurity"
    ).source = "def weighted_impurity(split):\n    return split.left"
    in_kernel(notebook, tmp_path, allow_errors=True)

    def shown(name):
        return " ".join(" ".join(cell_of(notebook, name).outputs[0].traceback).split())

    assert "Hint: " in shown("gini_by_hand_tests") and "605" not in shown("gini_by_hand_tests")
    assert shown("impurity_tests_many_classes").startswith(
        "✗ impurity handles three classes or more impurity([0, 1, 2]) returned 0.444444; expected 0.66667. Hint: "
    )
    assert "two classes" in shown("impurity_tests_many_classes")
    assert "in weighted_impurity, at this line: return split.left" in shown(
        "weighted_impurity_tests_two_classes"
    )
