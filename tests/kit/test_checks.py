import json
import sys
from collections import Counter
from dataclasses import make_dataclass

import numpy as np
import pytest
from hypothesis import given
from strategies import tables

import decision_tree as dt
from decision_tree import by_hand, call, check
from decision_tree.kit import attempts, checks, plain
from decision_tree.kit.compare import same
from decision_tree.kit.failures import CheckFailed, TooSlow
from decision_tree.kit.seals import sealed


def shown(function):
    with pytest.raises(CheckFailed) as caught, check("f halves"):
        call(function, 1).returns(0.5)
    return " ".join(" ".join(caught.value._render_traceback_()).split())


def test_a_pass_says_that_more_checks_follow(capsys):
    with check("f halves"):
        call(lambda x: np.float32(x / 2), 1).returns(0.5)
    assert capsys.readouterr().out == "✓ f halves. More checks follow at grading.\n"


def test_not_attempted_wrong_and_crashed_are_told_apart():
    def stub(x):
        raise NotImplementedError

    def wrong(x):
        return x / 3

    def silent(x):
        print(x / 2)

    def crashes(x):
        return np.zeros(2).reshape(x)

    assert shown(stub).startswith("○ f halves Not attempted: stub")
    assert shown(wrong) == "✗ f halves wrong(1) returned 0.333333; expected 0.5."
    assert "without `return`" in shown(silent)
    assert "crashed with ValueError" in shown(crashes)
    assert shown(crashes).endswith("in crashes, at this line: return np.zeros(2).reshape(x)")


def test_a_rules_values_stay_out_of_the_summary_that_hidden_failures_show():
    with pytest.raises(CheckFailed) as failure:
        call(len, "").obeys(lambda *_: "it is short\nIt lacks 731.")
    assert failure.value.summary == "It is short." and "731" in failure.value.detail


def test_an_endless_loop_is_stopped(monkeypatch):
    def endless(x):
        while True:
            x += 1

    monkeypatch.setattr(checks, "SECONDS", 0.2)
    assert "took too long" in shown(endless)


@pytest.mark.parametrize(
    "loop",
    ["while True: pass", "while True:\n    try: sum(n for n in range(99))\n    except: pass"],
)
def test_an_endless_loop_is_stopped_without_threads(monkeypatch, loop):
    def refuse(thread):
        raise RuntimeError("can't start new thread")

    monkeypatch.setattr("threading.Thread.start", refuse)
    monkeypatch.setattr(attempts, "_start_watching", attempts._start_watching.__wrapped__)
    monkeypatch.setattr(checks, "SECONDS", 0.02)
    usual = sys.gettrace()
    with pytest.raises(TooSlow), attempts.time_limit(0.2):
        assert "took too long" in shown(lambda x: exec(loop))
        exec(loop)  # The outer limit still holds.
    assert sys.gettrace() is usual


def test_arguments_go_in_as_copies():
    labels = np.array([2, 1])
    call(lambda y: y.sort(), labels).returns(None)
    assert labels.tolist() == [2, 1]


@pytest.mark.parametrize(
    ("answer", "right"),
    [
        (0.25, True),
        (0.251, True),
        (np.float64(0.249), True),
        (0.2512, False),
        ("0.25", False),
        (np.nan, False),
    ],
)
def test_a_by_hand_check_never_shows_the_answer(answer, right):
    try:
        by_hand("x", answer, sealed("x", 0.25))
    except CheckFailed as failure:
        assert not right and "0.25" not in failure.detail.replace(str(answer), "")
    else:
        assert right


class EqualToEverything:
    def __eq__(self, other):
        return True


def sent(value):
    return plain.decode(json.loads(json.dumps(plain.encode(value))))


@pytest.mark.parametrize("got", [np.nan, None, "0.5", [0.5], EqualToEverything(), 0.5002, 10**400])
def test_these_are_not_a_half(got):
    assert not same(sent(got), 0.5)


@given(tables())
def test_kit_values_survive_the_trip_between_processes(table):
    values = [
        *table,
        dt.build_tree(*table),
        Counter(table[1].tolist()),
        *dt.split_generator(*table),
    ]
    for value in values:
        assert type(sent(value)) is type(value) and same(sent(value), value, 0)


def test_a_node_with_fields_of_the_students_own_arrives_as_the_kits():
    counted = make_dataclass("Counted", [("rows", int, 0)], bases=(dt.Leaf,), frozen=True)
    assert plain.decode(plain.encode(counted("a", 5))) == dt.Leaf("a")


def test_generators_are_drained_up_to_a_limit():
    assert sent(x for x in range(3)) == [0, 1, 2]
    with pytest.raises(OverflowError):
        plain.encode(iter(int, 1))


@pytest.mark.parametrize(
    "data",
    [
        {"array": ["O", [1], "AAAAAAAAAAA="]},
        {"array": ["<f8", [10**9, 0], ""]},
        {"os.system": ["x"]},
    ],
)
def test_only_plain_data_is_decoded(data):
    with pytest.raises((KeyError, OverflowError)):
        plain.decode(data)
