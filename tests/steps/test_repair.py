import pytest
from helpers import cell_of, insert
from hypothesis import given, settings
from hypothesis import strategies as st

from decision_tree.course.made_up import filled_in
from decision_tree.grading.intake.taking_in import as_handed_in
from decision_tree.grading.notebook.cells import grade_id, role
from decision_tree.grading.notebook.sanitize import sanitize_markdown
from decision_tree.grading.repair.rebuilding import repair


def test_a_clean_notebook_needs_no_repair(master):
    repaired = repair(as_handed_in(filled_in(master)), master)
    assert (repaired.notes, repaired.unanswered, repaired.added) == ([], [], set())


@settings(max_examples=25)
@given(rng=st.randoms(use_true_random=True))
def test_every_answer_and_every_test_survives_any_mess(master, rng):
    notebook = filled_in(master)
    answers = [cell.source for cell in notebook.cells if role(cell) == "answer"]
    cells = [cell for cell in notebook.cells if role(cell) == "answer" or rng.random() < 0.8]
    cells += rng.sample(cells, 2)
    for cell in rng.sample(cells, 5):
        cell.metadata = {}
    notebook.cells = rng.sample(cells, len(cells)) if rng.random() < 0.5 else cells
    repaired = repair(as_handed_in(notebook), master).cells
    assert {*answers} <= {cell.source for cell in repaired}
    tests = [(grade_id(cell), cell.source) for cell in repaired if role(cell) == "test"]
    assert sorted(tests) == sorted(
        (name, cell_of(master.full, name).source) for name in master.tests
    )


def test_a_blank_written_answer_is_in_doubt_if_there_are_notes_elsewhere(master):
    blank = filled_in(master, sources={"written_answer": "YOUR ANSWER HERE"})
    assert repair(as_handed_in(blank), master).unanswered == ["written_answer"]
    repaired = repair(as_handed_in(insert(blank, "warmup_title", "Mine.", kind="markdown")), master)
    assert (repaired.unanswered, repaired.maybe_elsewhere) == ([], ["written_answer"])


@pytest.mark.parametrize(
    ("text", "is_kept"),
    [
        ("x<y, and <b>so</b>", True),
        ("a <b, then\nc <img src=x>", False),
        ("a\n\n > 1. <img", False),
        ("[a](b](javascript:c)", False),
        ("[a]:\n <javascript:c", False),
        ("a <a" * 24_000, True),
        ("\n" * 99_000, True),
        ("](" * 49_000, True),
    ],
    ids=lambda value: str(value)[:12],
)
def test_markdown_that_could_run_a_script_becomes_code(text, is_kept):
    assert (sanitize_markdown(text) == text) == is_kept
