from collections import Counter
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.figure import Figure
from strategies import tables

import decision_tree as dt
from decision_tree import BinaryNode, Leaf
from decision_tree.hidden.greedy_search import is_every_tree
from decision_tree.solutions import (
    all_trees,
    count_trees,
    lowest_impurity,
    number_right,
    rank,
    total_impurity,
)

FILMS = dt.load_films()
STAR, SUMMER, SEQUEL, WIDE, BUDGET = range(5)
yes_no_tables = tables().map(lambda table: ((table[0] > 0).astype(int), table[1]))


def most_right(X, y, levels):
    if levels == 0 or len(set(y)) < 2:
        return max(Counter(y).values(), default=0)
    return max(
        sum(most_right(X[side], y[side], levels - 1) for side in (column == 0, column == 1))
        for column in X.T
    )


def test_the_gains_of_the_five_questions():
    X, y, columns = FILMS
    gains = {columns[s.dim]: 0.5 - dt.weighted_impurity(s) for s in dt.split_generator(X, y)}
    assert X.shape == (24, 5) and dt.impurity(y) == 0.5
    assert gains == pytest.approx(
        {"star": 0.129, "sequel": 0.093, "wide": 0.087, "budget": 0.003, "summer": 0}, abs=5e-4
    )


def test_greedy_is_17th_and_only_the_tree_of_zero_gain_gets_more_films_right():
    X, y, _ = FILMS
    trees, greedy = all_trees(X, y, 2), dt.build_tree(X, y, 2)
    totals = {tree: total_impurity(tree, X, y) for tree in trees}
    rights = {tree: number_right(tree, X, y) for tree in trees}
    best = min(trees, key=totals.get)
    assert len(trees) == 125
    assert (greedy.dim, greedy.right.dim, greedy.left.dim) == (STAR, WIDE, SEQUEL)
    assert (best.dim, best.right.dim, best.left.dim) == (SUMMER, WIDE, SEQUEL)
    for tree, right, total, place in [(greedy, 19, 0.3189, 17), (best, 20, 0.2639, 1)]:
        assert (rights[tree], round(totals[tree], 4)) == (right, total)
        assert rank(totals[tree], np.array([*totals.values()])) == place
    assert [tree for tree in trees if rights[tree] > 19] == [best]
    assert Counter(rights.values()) == dict(enumerate([1, 3, 4, 7, 12, 40, 32, 25, 1], 12))


def test_the_numbers_of_trees():
    assert [count_trees(5, levels) for levels in range(5)] == [0, 5, 125, 21_125, 49_203_845]
    assert len(all_trees(FILMS.X, FILMS.y, 3)) == 21_125


@pytest.mark.parametrize(
    ("levels", "total", "right"),
    [(1, 0.3714, 18), (2, 0.2639, 20), (3, 0.0833, 22), (4, 0.0417, 23)],
)
def test_the_optimum_on_the_films(levels, total, right):
    assert round(lowest_impurity(FILMS.X, FILMS.y, levels), 4) == total
    assert most_right(FILMS.X, FILMS.y, levels) == right


@settings(max_examples=30)
@given(yes_no_tables, st.integers(1, 4))
def test_the_recursions_agree_with_the_enumeration(table, levels):
    X, y = table
    trees, lowest = all_trees(X, y, levels), lowest_impurity(X, y, levels)
    assert len(set(trees)) == count_trees(X.shape[1], levels)
    assert is_every_tree(trees[::-1], X, y, levels) is None
    assert lowest == pytest.approx(min(total_impurity(tree, X, y) for tree in trees))
    assert lowest <= total_impurity(dt.build_tree(X, y, levels), X, y) + 1e-9
    assert max(number_right(tree, X, y) for tree in trees) == most_right(X, y, levels)


@given(yes_no_tables)
def test_the_total_impurity_of_one_question_is_its_weighted_impurity(table):
    stumps = all_trees(*table, 1)
    scores = {split.dim: dt.weighted_impurity(split) for split in dt.split_generator(*table)}
    for stump in stumps:
        expected = scores.get(stump.dim, dt.impurity(table[1]))
        assert total_impurity(stump, *table) == pytest.approx(expected)


def test_ties_share_a_rank_despite_rounding():
    scores = np.array([0.4, 0.1 + 0.2, 0.3, 0.3 - 1e-8])
    assert [rank(score, scores) for score in scores] == [4, 2, 2, 1]


def test_the_rule_accepts_any_tied_label_and_no_other():
    X, y = np.ones((5, 1), int), np.array(list("aabbc"))
    for left, right in product("abc", repeat=2):
        fault = is_every_tree([BinaryNode(0, 0.5, Leaf(left), Leaf(right))], X, y, 1)
        assert (fault is None) == ("c" not in (left, right))


def test_the_rule_names_a_fault_in_any_strange_result():
    X, y = np.array([[0, 1], [1, 0]]), np.array([0, 0])
    first, second = all_trees(X, y, 1)
    odd = [None, "ab", 2.5, [], {0: 1}, np.eye(2), Leaf(0), Leaf([0]), first]
    for part in odd:
        assert is_every_tree(part, X, y, 1) and is_every_tree([first, part], X, y, 1)
        for fields in [(part, 0.5, Leaf(0)), (1, part, Leaf(0)), (1, 0.5, Leaf(part))]:
            assert is_every_tree([first, BinaryNode(*fields, Leaf(0))], X, y, 1)
    assert is_every_tree([first, second, first], X, y, 1) and is_every_tree([second], X, y, 1)


def test_a_flag_is_drawn_with_0_on_the_left_and_each_note_in_its_box():
    ax = Figure().add_subplot()
    dt.draw(BinaryNode(0, 0.5, Leaf("flop"), Leaf("hit")), ["star?"], ax=ax, notes="abc")
    left_to_right = sorted(ax.texts, key=lambda text: text.get_position()[0])
    assert [text.get_text() for text in left_to_right] == [
        "flop\nb",
        "0",
        "star?\na",
        "1",
        "hit\nc",
    ]
