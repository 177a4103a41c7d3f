import json

import nbformat
import pytest
from helpers import ASSIGNMENTS, ROOT

from decision_tree.answers import load_bank
from decision_tree.grading.files import trusted_files
from decision_tree.grading.notebook.cells import exercise_of, grade_id, role, squeezed
from decision_tree.kit.calls import run_here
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

    def diagnosis(function):
        return diagnose("impurity", run_here("impurity", function, 5), KNOWN)

    assert diagnosis(half).call == "impurity(np.array([0, 1]))"
    assert diagnosis(lambda y, y_counts=None: 0.25).hint.startswith("The result is the same")
    assert diagnosis(lambda y, y_counts=None: len(y) / 50) is None
    assert diagnosis(lambda y, y_counts=None: 2 * half(y)) is None
