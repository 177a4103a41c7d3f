"""Wrong functions that no bank lists: each loses marks, and is shown an example that really fails."""

import functools
import re

import numpy as np
import pytest
from helpers import (
    SHORT_LIMITS,
    autograded,
    cell_of,
    feedback_html,
    feedback_text,
    make_course,
    master_of,
    submit,
)

from decision_tree.course.batch import grade
from decision_tree.course.build import build
from decision_tree.course.made_up import filled_in
from decision_tree.grading.judge.scripts import reference, specifications
from decision_tree.kit.calls import run_here

LEAF = "Leaf(max(sorted(counts), key=lambda label: counts[label]))"
SPLIT_NONE = "best, lowest = None, np.inf"
# By name: the assignment, the exercise, edits of its solution or a whole cell, and words of the hint.
WRONG = {
    "counts a list": ("warmup", "impurity", {"Counter(y) if": "{k: y.count(k) for k in y} if"}, "lacks the methods"),
    "half": ("warmup", "impurity", {"2))": "2)) / 2"}, "half of the impurity"),
    "thrice": ("warmup", "impurity", {"2))": "2)) * 3"}, "3 times the right one"),
    "no return": ("warmup", "impurity", {"return float": "float"}, "Nothing is returned"),
    "global": ("warmup", "impurity", {"impurity(y:": "impurity(labels:"}, "It reads `y`"),
    "two slips": ("warmup", "weighted_impurity", {"len(split.y_left)": "split.counts_left.total()", "(left + right)": "(left - right)"}, "None"),
    "hoards": ("warmup", "impurity", "seen = []\ndef impurity(y, y_counts=None):\n    seen.extend(y)\n    raise ValueError(str(len(seen)) + str(max(map(str, seen), key=len)))", ""),
    "two classes": ("entropy", "entropy", {"Counter(y).values())": "Counter(y == y[0]).values())"}, "third class"),
    "bincount": ("entropy", "entropy", {"Counter(y).values())": "filter(None, np.bincount(y)))"}, "Labels are only names"),
    "mixed leaf": ("entropy", "id3", {"return Leaf(majority)": "return Leaf(y[0] if len(counts) == 1 else np.bincount(y).argmax())"}, ""),
    "constant column": ("entropy", "id3", {"(X: np.ndarray, y: np.ndarray)": "(X, y, asked=())", "len(set(X[:, dim])) > 1": "dim not in asked", "y[group])": "y[group], (*asked, best))"}, ""),
    "shared default": ("entropy", "rules", {"(tree: Tree)": "(tree, found=[])", "    found = []\n": ""}, "keeps something"),
    "ten levels": ("tree_building", "predict", {"while not isinstance(node, Leaf):": "for _ in range(10):\n            if isinstance(node, Leaf):\n                break", "node.label": "getattr(node, 'label', 0)"}, "fixed limit"),
    "floats": ("tree_building", "predict", {"np.array(labels)": "np.array(labels, float)"}, "array of numbers"),
    "no leaf": ("tree_building", "depth", "def depth(tree): return 1 + max(depth(tree.left), depth(tree.right))", "Test for a leaf"),
    "placeholder": ("tree_building", "best_split", {SPLIT_NONE: "best, lowest = Split(0, 0, X, y, None, X, y, None), 9"}, "None itself"),
    "none minus one": ("tree_building", "build_tree", {"None if max_depth is None else ": ""}, "may be None"),
    "mean": ("tree_building", "build_tree", {LEAF: "Leaf(np.mean(y))"}, "mean of the labels"),
    "largest label": ("tree_building", "build_tree", {LEAF: "Leaf(max(counts, key=str))"}, ""),
    "recursion": ("tree_building", "build_tree", {"split.X_left, split.y_left": "X, y"}, ""),
    "endless": ("tree_building", "depth", "def depth(tree):\n    while True:\n        print(1)", ""),
    "float count": ("greedy_search", "count_trees", {"**2": "**2.0"}, ""),
    "allclose": ("pruning", "build_regression_tree", {"len(set(y)) == 1": "np.allclose(y, y[0])"}, "very close"),
    "no variance": ("pruning", "build_regression_tree", {"len(set(y)) == 1": "np.var(y) == 0"}, ""),
    "fixed size": ("forests", "bootstrap", {"size=n_rows": "size=100"}, "same length"),
    "uneven": ("forests", "bootstrap", {"rng.integers(0, n_rows, size=n_rows)": "rng.integers(0, 2 * n_rows + 1, n_rows) % n_rows"}, ""),
    "neighbours": ("forests", "random_tree", {"rng.choice(X.shape[1], size=n_columns, replace=False)": "(rng.integers(X.shape[1]) + np.arange(n_columns)) % X.shape[1]"}, ""),
    "by sum": ("forests", "vote", "def vote(predictions): return (2 * predictions.sum(axis=0) > len(predictions)) * 1", "0 and 1"),
    "fills in place": ("project", "fill_gaps", {"return np.where(np.isnan(X_new), medians, X_new)": "X_new[:] = np.where(np.isnan(X_new), medians, X_new)\n    return X_new"}, ""),
    "grid": ("project", "best_threshold", {"*np.unique(risks)": "*np.arange(-10, 40, 0.05)"}, ""),
    "one fold only": ("project", "cross_validate", {"X[~held_out], y[~held_out]": "X[held_out], y[held_out]"}, ""),
}  # fmt: skip


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    return make_course(
        tmp_path_factory.mktemp("examples"), settings=SHORT_LIMITS + "c.Grading.check_seconds = 3"
    )


def source_of(master, name):
    _, exercise, edits, _ = WRONG[name]
    if isinstance(edits, str):
        return edits
    source = master.solution(exercise)
    for old, new in edits.items():
        assert old in source
        source = source.replace(old, new)
    return source


@functools.cache
def graded(course, assignment):
    build(course, assignment)
    master = master_of(course, assignment)
    for name, (where, exercise, *_) in WRONG.items():
        if where == assignment:
            submit(
                course, where, name, filled_in(master, sources={exercise: source_of(master, name)})
            )
    return master, grade(course, assignment).records


def lost(course, name):
    master, records = graded(course, assignment := WRONG[name][0])
    verdicts = records[name].results[assignment].verdicts
    return {
        cell: v
        for cell, v in verdicts.items()
        if cell in master.tests and v.score < master.points[cell]
    }


def examples(course, name):
    return [example for verdict in lost(course, name).values() for example in verdict.examples]


def page(course, name):
    lost(course, name)
    return " ".join(feedback_text(course, WRONG[name][0], name).partition("Your work")[0].split())


@pytest.mark.parametrize("name", [name for name in WRONG if name != "endless"])
def test_it_loses_marks_and_its_example_fails_when_pasted(course, name):
    assignment, exercise, _, words = WRONG[name]
    master, _ = graded(course, assignment)
    assert {cell.partition("_tests")[0] for cell in lost(course, name)} == {exercise}
    exec(source_of(master, name), names := reference(master))
    specification, shown = specifications(master)[exercise], examples(course, name)
    assert shown and words in " ".join(example.hint for example in shown)
    for example in shown:
        assert example.call not in {case.code for case in specification.hidden}
        corners = {case.code: case for case in map(specification.case, specification.corners(2))}
        case = corners.get(example.call) or specification.case_of(example.call)
        results = run_here(exercise, names[exercise], 5)([example.call] * 2)
        assert case.fault(results[-1])


@pytest.mark.parametrize(
    "name", ["mixed leaf", "constant column", "allclose", "float count", "neighbours"]
)
def test_a_slip_that_only_the_specification_finds_costs_one_check(course, name):
    (verdict,) = lost(course, name).values()
    assert "follows every rule" in verdict.title


def test_a_failure_that_needs_size_says_so(course):
    assert "it is right at depth 10, and wrong at depth 11" in page(course, "ten levels")


def test_two_slips_get_an_example_each_and_each_hint_stands_under_its_own(course):
    wrong, crash = sorted(examples(course, "two slips"), key=lambda example: bool(example.fault))
    assert wrong.result and "None" not in wrong.hint and "None" in crash.hint
    assert "applies here too" not in page(course, "two slips")


def test_a_crash_matches_a_known_mistake_by_more_than_its_type(course):
    assert (
        "y_counts"
        not in page(course, "counts a list").replace("y_counts=None", "").split("Hint.")[1]
    )


def test_the_process_that_gives_the_example_has_seen_no_hidden_input(course):
    master, _ = graded(course, "warmup")
    public = " ".join(master.mistakes["impurity"]["calls"])
    for example in examples(course, "hoards"):
        assert int(re.search(r"ValueError: (\d+)", example.fault)[1]) < len(public)
    assert "douglas" not in feedback_html(course, "warmup", "hoards")


def test_trees_are_drawn_with_the_first_difference_marked(course):
    (_, mine), (_, right) = examples(course, "largest label")[0].trees
    assert mine.count("◀") == right.count("◀") == 1 and mine != right
    assert "<mark>◀ first difference</mark>" in feedback_html(
        course, "tree_building", "largest label"
    )


def test_endless_code_is_shown_where_it_repeats(course):
    text = page(course, "recursion")
    assert "in build_tree, at this line: left = build_tree(X, y, remaining)" in text
    assert "JSON" not in text
    assert re.search(r"depth\(Leaf\(.*took too long", page(course, "endless"))


def test_the_page_says_each_thing_once(course):
    text = page(course, "half")
    assert text.count("Hint.") == text.count("Run this in your notebook") == 1
    assert text.count("charged once") == 1 and "impurity 0 / 2" in text
    assert "Double-click" not in feedback_text(course, "warmup", "half")


@pytest.mark.parametrize("name", ["ten levels", "mixed leaf"])
def test_staff_see_a_failed_hidden_case_in_short_lines_that_run(course, name):
    assignment, exercise, *_ = WRONG[name]
    first, *_ = lost(course, name)
    lines = cell_of(autograded(course, assignment, name), first).outputs[0].traceback
    assert max(map(len, lines)) <= 100
    code = "\n".join(lines).partition("To run it again:")[2].strip()
    assert np.size(eval(code, reference(master_of(course, assignment)))) and code.startswith(
        exercise
    )


def test_a_right_answer_that_is_slow_on_a_deep_tree_loses_nothing(course):
    master, _ = graded(course, "tree_building")
    twice = (
        "def depth(tree):\n    if isinstance(tree, Leaf): return 0\n"
        "    return 1 + depth(tree.left if depth(tree.left) > depth(tree.right) else tree.right)"
    )
    submit(course, "tree_building", "twice", filled_in(master, sources={"depth": twice}))
    assert grade(course, "tree_building").records["twice"].so_far == 9
