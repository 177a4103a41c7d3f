import contextlib

import pytest
from helpers import as_bytes, cell_of, submit
from hypothesis import given
from hypothesis import strategies as st

from decision_tree.course.made_up import filled_in
from decision_tree.grading.errors import NotGraded
from decision_tree.grading.files import trusted_files
from decision_tree.grading.intake.folders import read_folder
from decision_tree.grading.intake.reading import read_notebook
from decision_tree.grading.intake.taking_in import take_in

JSON = st.recursive(
    st.none() | st.integers() | st.text(max_size=3) | st.just("code"),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(
            st.sampled_from(["cell_type", "source", "metadata", "nbgrader", "id"]), inner
        )
    ),
)


def taken_in(assignment, student):
    submission = assignment.submission(student)
    return take_in(submission, read_folder(submission.submitted, assignment.settings))


def test_taking_in_again_changes_nothing_and_loses_nothing(course, assignment, master):
    files = {
        "warmup.ipynb": master.released,
        "mine/final.ipynb": filled_in(master),
        "mine/a.py": "1",
    }
    submit(course, "warmup", "ada", files)
    first, second = taken_in(assignment, "ada"), taken_in(assignment, "ada")
    assert first.notes == second.notes == ["Graded mine/final.ipynb as warmup.ipynb."]
    assert first.files == second.files == trusted_files(assignment.submission("ada").submitted)
    assert (
        first.files["a.py"] == b"1"
        and "0.605" in cell_of(first.notebook(master), "gini_by_hand").source
    )
    assert [*trusted_files(assignment.submission("ada").originals).values()] == [
        as_bytes(master.released)
    ]


def test_a_refused_submission_is_left_as_it_was(course, assignment, master):
    submit(course, "warmup", "bao", {"a.ipynb": filled_in(master)})
    taken_in(assignment, "bao")
    submit(
        course,
        "warmup",
        "bao",
        {"b.ipynb": filled_in(master, sources={"impurity": "def impurity(y): return 1"})},
    )
    before = trusted_files(assignment.submission("bao").submitted)
    with pytest.raises(NotGraded, match="no way to choose between a.ipynb and b.ipynb"):
        taken_in(assignment, "bao")
    assert trusted_files(assignment.submission("bao").submitted) == before


@given(st.lists(JSON, max_size=3))
def test_any_json_is_read_or_refused_with_a_cause(cells):
    with contextlib.suppress(NotGraded):
        notebook = read_notebook("a.ipynb", as_bytes({"cells": cells}))
        assert [type(cell.source) for cell in notebook.cells] == [str] * len(cells)
