from dataclasses import replace

import pytest
from nbformat import from_dict

from decision_tree.course.made_up import filled_in
from decision_tree.grading.intake.taking_in import TakenIn, as_handed_in
from decision_tree.grading.judge import judged
from decision_tree.grading.judge.reported_errors import ReportedErrors
from decision_tree.grading.judge.student_process import StudentProcess
from decision_tree.grading.notebook.cells import new_cell
from decision_tree.grading.notebook.side_files import named_only_by_hidden_tests
from decision_tree.grading.pipeline import grade_one

WRONG = "def impurity(y, y_counts=None): return 9"
USES_HELPER = "def half(): return 0.5\ndef impurity(y, y_counts=None): return half()"


@pytest.mark.parametrize(
    ("sources", "last_cell", "reruns"),
    [
        ({}, "print(1)", []),
        ({"impurity": WRONG}, "", ["substitutes"]),
        ({"impurity": WRONG}, "print(1)", ["shorter", "substitutes"]),
        ({"impurity": USES_HELPER}, "def other(): pass", ["substitutes"]),
        ({"impurity": USES_HELPER}, "def half(): return 1", ["shorter", "substitutes"]),
        ({"gini_by_hand": "gini_by_hand = np.log(2)"}, "", []),
        ({"weighted_impurity": "def weighted_impurity(split): return 9"}, "", []),
        ({"weighted_impurity": None}, "print(1)", []),
    ],
)
def test_the_notebook_is_run_again_only_where_that_could_help(
    assignment, master, monkeypatch, sources, last_cell, reruns
):
    def run(student, retry):
        runs.append(retry and ("shorter" if retry.cells else "substitutes"))
        return real(student, retry)

    runs, real = [], StudentProcess.run
    monkeypatch.setattr(StudentProcess, "run", run)
    monkeypatch.setattr(judged, "explain", lambda *_: None)  # That takes a run of its own.
    stubs = {cell.metadata.nbgrader.grade_id: cell.source for cell in master.released.cells[2:]}
    notebook = filled_in(
        master, sources={name: source or stubs[name] for name, source in sources.items()}
    )
    notebook.cells.append(new_cell("code", last_cell))
    grade_one(assignment, master, TakenIn({"warmup": as_handed_in(notebook)}))
    assert runs == [None, *reruns]


@pytest.mark.parametrize(
    ("line", "quoted"),
    [("return 1 / n", ("inner", "return 1 / n")), ("seen 3 and 7", ("your code", ""))],
)
def test_only_the_students_own_source_is_quoted(line, quoted):
    reported = ReportedErrors(["def outer(n):\n    def inner():\n        return 1 / n"])
    error = reported.rebuild({"family": "KeyError", "line": line, "function": "outer"})
    assert isinstance(error, KeyError) and (error.function, error.line) == quoted


@pytest.mark.parametrize(
    ("hidden", "public", "kept_out"),
    [
        ("import os, secret", "", {"secret.py", "data/b.csv"}),
        ("from secret import x", "The secret is in data/b.csv.", {"secret.py"}),
        ("open('a.csv')", "open('extra.csv')", {"a.csv"}),
        ("open( 'a.csv')", "open('a.csv')", set()),
        ("open('data/b.csv')", "", set()),  # secret.py is then released, and reads it.
        ("glob('data/c*')", "the data", {"data/c.csv"}),
        ("open(f'data/{name}.csv')", "listdir('data')", set()),
        ("open(join('data', 'c.csv'))", "open(join('data', 'b.csv'))", {"data/c.csv"}),
        ("open('data/c.csv')", "open('public/c.csv')", {"data/c.csv"}),
        ("from tests.hidden import f", "from tests import public", {"tests/hidden.py"}),
        ("open('list.json')", "", {"list.json", "a.csv"}),
    ],
)
def test_which_side_files_are_for_hidden_tests_alone(master, hidden, public, kept_out):
    full, released = (
        {"cells": [new_cell("code", text)]} for text in (f"{public}\n{hidden}", public)
    )
    own = replace(master, full=from_dict(full), released=from_dict(released), solutions={})
    files = {"secret.py": b"open('b.csv')", "a.csv": b"", "list.json": b'["a.csv"]'}
    files |= dict.fromkeys(["data/b.csv", "data/c.csv", "tests/hidden.py", "tests/public.py"], b"")
    assert named_only_by_hidden_tests(files, [own]).keys() == kept_out
