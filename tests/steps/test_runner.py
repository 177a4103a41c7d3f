"""The runner's side of the conversation, in a real process."""

import pytest

from decision_tree.grading.sandbox.process import Process
from decision_tree.kit import plain


@pytest.fixture
def start(assignment):
    """Runs cells in a new process. The grader answers any question with the list [7]."""
    processes = []

    def request(**request):
        def handle(message):
            if "ask" in message:
                processes[-1].send(value=[7])
            return "ask" in message or "step" in message

        return processes[-1].request(handle, **request)

    def run(*cells, stopped=(), **outline):
        processes.append(Process(assignment.launcher(), {}, {"functions": ["f", "g"], **outline}))
        for source in cells:
            request(do="run", source=source, role="answer", stopped=dict.fromkeys(stopped, "no"))
        request(do="settle")
        return request(do="call", name="f", arguments=plain.encode([[], {}]))

    yield run
    processes[-1].close()


@pytest.mark.parametrize(
    "later",
    [
        "f = 0.97",
        "for f in (print, len): pass",
        "def f(): raise NotImplementedError()",
        "from math import sin as f",
        "1 / 0",
    ],
)
def test_only_a_real_definition_replaces_an_answer(start, later):
    assert start("def f(): return 0", "def f(): return 1", later)["value"] == 1


def test_the_rest_of_an_answer_runs_after_an_error_or_a_stopped_statement(start):
    assert start("1 / 0\nwhile True: pass\ndef f(): return 1", stopped=["2"])["value"] == 1


@pytest.mark.parametrize(
    ("own", "kind"),
    [
        ("", "list"),
        ("def g(): return 1, 2", "tuple"),
        ("def g(): return np.zeros(1)", "ndarray"),
        ("def g(): yield 1", "list_iterator"),
        ("def g():\n    while True: pass", "list"),
    ],
)
def test_a_substitute_returns_the_kind_of_sequence_that_the_students_does(start, own, kind):
    answer = "def f(): return [type(g()).__name__, *g()]"
    assert start("import numpy as np", own, answer, substituted=["g"])["value"] == [kind, 7]


def test_an_error_names_the_library_that_was_missing(start):
    assert start("import absent\ndef f(): return absent.x")["error"]["library"] == "absent"


def test_a_refusal_is_found_behind_another_error(start, assignment):
    path = str(assignment.course / "gradebook.db")
    answer = f"def f():\n    try: open({path!r})\n    except OSError: raise ValueError"
    assert start(answer)["error"]["refused"] == path
