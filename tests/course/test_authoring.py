"""An instructor starts an assignment, changes one of ours, and posts the solutions."""

import re

import nbformat
import pytest
from helpers import (
    ASSIGNMENTS,
    ROOT,
    auto_scores,
    cell_of,
    edit_source,
    feedback_text,
    instructor_cell,
    make_course,
    master_of,
    ours,
    run,
    submit,
    write_source,
)

from decision_tree.course.made_up import filled_in
from decision_tree.grading.files import trusted_files
from decision_tree.grading.notebook.cells import role
from decision_tree.grading.notebook.questions import without_marking_notes

BANK = "import numpy as np\nfrom decision_tree.answers import Bank\n"


def change(course, name, **edits):
    def edit(notebook):
        for cell, (old, new) in edits.items():
            cell_of(notebook, cell).source, count = re.subn(
                old, new, cell_of(notebook, cell).source
            )
            assert count

    edit_source(course, name, edit)


def test_a_new_assignment_verifies_and_then_each_failure_has_its_reason(tmp_path):
    make_course(tmp_path)
    ours(tmp_path, "new", "week-9")
    assert ours(tmp_path, "verify", "week-9").endswith("Proven.\n")
    before = trusted_files(tmp_path / "source")
    for name, said in {"Week-9": "is taken", "warmup": "is taken", "../x": "letters"}.items():
        assert said in ours(tmp_path, "new", name, code=1)
    assert trusted_files(tmp_path / "source") == before

    with (tmp_path / "answers/week-9.py").open("a") as bank:
        bank.write(
            "@bank.right('accuracy')\ndef not_right(y, p): return np.mean(y - p == 0)\n"
            "@bank.mistake('accuracy', (y := np.ones(1), y), 'No.')\ndef not_wrong(y, p): return np.mean(y == p)\n"
        )
    said = ours(tmp_path, "verify", "week-9", code=1)
    assert re.search(r"not_right .*\n.*crashed with \w+Error.*accuracy\(np.array", said)
    assert re.search(r"not_wrong .*\n +No test catches", said)


def test_a_by_hand_question_takes_new_numbers_and_a_solution_can_be_rewritten(tmp_path):
    course = make_course(tmp_path)
    rewritten = "### BEGIN SOLUTION\n    return np.mean(y[:, None] != y)\n    ### END"
    change(
        course,
        "warmup",
        gini_by_hand=("0.605", "1 - 14 / 36"),
        impurity=("(?s)### BEGIN.*### END", rewritten),
    )
    assert "Set aside the packaged answers and hints for gini_by_hand:" in ours(
        tmp_path, "build", "warmup"
    )
    master = master_of(course, "warmup")
    for student, answer in {"new": "0.611", "old": "0.605", "hinted": "0.395"}.items():
        submit(
            course,
            "warmup",
            student,
            filled_in(master, sources={"gini_by_hand": f"gini_by_hand = {answer}"}),
        )
    ours(tmp_path, "grade", "warmup")
    assert auto_scores(course, "warmup") == {"new": 6, "old": 4, "hinted": 4}
    assert "Hint." not in feedback_text(course, "warmup", "hinted")
    assert master.set_aside == ["gini_by_hand"] and master.mistakes["impurity"]["mistakes"]


@pytest.mark.parametrize(
    ("body", "bank", "aside"),
    [("len(set(y))", "", True), ("np.mean(y[:, None] != y)", "replaces=['impurity']", False)],
)
def test_the_packaged_answers_go_when_a_function_changes_or_is_replaced(
    tmp_path, body, bank, aside
):
    course = make_course(tmp_path)
    cells = [
        instructor_cell("locked", "setup", "import numpy as np\nfrom collections import Counter"),
        instructor_cell("solution", "impurity", f"def impurity(y, c=None):\n    return {body}"),
        instructor_cell("test", "impurity_tests", "assert 0.4 < impurity(np.arange(2)) != 1", 1),
    ]
    write_source(course, "warmup", cells, judged=True)
    (tmp_path / "answers").mkdir()
    (tmp_path / "answers/warmup.py").write_text(f"{BANK}bank = Bank({bank})")
    assert ("Set aside" in ours(tmp_path, "build", "warmup")) == aside
    assert re.search(
        "ok +impurity, the packaged answers +set aside", ours(tmp_path, "verify", "warmup")
    )


@pytest.mark.parametrize(
    ("test", "said"),
    [
        ("from decision_tree.specification import Specification", '"judged": true'),
        (
            "from decision_tree import by_hand\nby_hand('x', x)",
            "has no seal. It must be in a judged",
        ),
    ],
)
def test_cells_that_need_a_judged_notebook_say_so(tmp_path, test, said):
    cells = [instructor_cell("solution", "x", "x = 1"), instructor_cell("test", "x_tests", test, 1)]
    write_source(make_course(tmp_path), "own", cells)
    assert said in ours(tmp_path, "build", "own", code=1)


def test_the_generated_solution_can_be_posted(tmp_path):
    course = make_course(tmp_path)
    (tmp_path / "source/warmup/heldout.txt").write_text("7")
    change(
        course,
        "warmup",
        impurity_tests_two_classes=("    ### END", "    open('heldout.txt')\n    ### END"),
    )
    run(tmp_path, "nbgrader", "generate_solution", "warmup")
    posted = trusted_files(course.path("solution", "warmup"))
    assert posted.keys() == trusted_files(course.path("release", "warmup")).keys()
    text = posted["warmup.ipynb"].decode()
    assert "np.fromiter(counts.values()" in text and "The pure side of" in text
    assert text.count("✓ impurity") == 4
    assert not re.search(r"HIDDEN|heldout|solutions\.|Rubric|\(0\.5\) [A-Z]|BEGIN", text)


@pytest.mark.parametrize("name", ASSIGNMENTS)
def test_our_model_answers_speak_to_markers_only_under_the_rubric(name):
    cells = nbformat.read(ROOT / f"source/{name}/{name}.ipynb", 4).cells
    for cell in (c for c in cells if role(c) == "answer" and c.cell_type == "markdown"):
        posted = without_marking_notes(cell)
        assert len(posted) > 50 and not re.search(r"(?i)student|marker|\bAccept\b", posted), posted


@pytest.mark.parametrize(
    ("kind", "notes"),
    [
        ("markdown", "Marking: half a point\nfor each."),
        ("markdown", "=== BEGIN MARK SCHEME ===\nBe kind.\n=== END MARK SCHEME ==="),
        ("markdown", "- (1) Says so."),
        ("code", "# Rubric:\n# - (1) Says so.\n# Be kind."),
    ],
)
def test_each_kind_of_marking_note_is_taken_out(kind, notes):
    source = f"### BEGIN SOLUTION\nx = 1\n{notes}\n### END SOLUTION"
    assert (
        without_marking_notes(nbformat.from_dict({"cell_type": kind, "source": source})) == "x = 1"
    )
