"""The reference against scikit-learn's estimators and ours, and the rules against other right ways of growing a tree."""

import numpy as np
import pytest
from sklearn import ensemble

import decision_tree
from decision_tree import BinaryNode, Leaf
from decision_tree.hidden import boosting as rules
from decision_tree.solutions import (
    bias_and_variance,
    boost,
    boost_classifier,
    early_stop,
    staged_predict,
)

SETTINGS = [(12, 0.1, 1), (6, 0.5, 2), (3, 1.0, 3)]


def table(seed, columns):
    """The values fit in 32 bits, as scikit-learn rounds them to that."""
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(60, columns)).astype(np.float32).astype(float)
    return X, np.sin(2 * X).sum(axis=1) + rng.normal(0, 0.5, len(X))


@pytest.mark.parametrize("library", [ensemble, decision_tree])
@pytest.mark.parametrize("rounds, rate, depth", SETTINGS)
def test_every_stage_is_that_of_a_full_size_regressor(library, rounds, rate, depth):
    X, y = table(1, columns=3)
    theirs = library.GradientBoostingRegressor(
        n_estimators=rounds, learning_rate=rate, max_depth=depth
    )
    stages = staged_predict(*boost(X, y, rounds, rate, depth), rate, X)
    np.testing.assert_allclose(stages[1:], [*theirs.fit(X, y).staged_predict(X)], atol=1e-9)


@pytest.mark.parametrize("library", [ensemble, decision_tree])
@pytest.mark.parametrize("rounds, rate, depth", SETTINGS)
def test_every_score_on_new_rows_is_that_of_a_full_size_classifier(library, rounds, rate, depth):
    # The first residuals take only two values, so several columns would often tie.
    (X, numbers), (new, _) = table(2, columns=1), table(3, columns=1)
    y = (numbers > 0.2).astype(int)
    theirs = library.GradientBoostingClassifier(
        n_estimators=rounds, learning_rate=rate, max_depth=depth
    )
    expected = [scores.ravel() for scores in theirs.fit(X, y).staged_decision_function(new)]
    stages = staged_predict(*boost_classifier(X, y, rounds, rate, depth), rate, new)
    np.testing.assert_allclose(stages[1:], expected, atol=1e-9)


@pytest.mark.parametrize("patience, kept", [(1, 1), (2, 3), (3, 6), (9, 6)])
def test_more_patience_crosses_longer_bumps(patience, kept):
    assert early_stop(np.array([5, 4, 4, 3, 8, 7, 2, 2]), patience) == kept


def test_bias_and_variance_add_up_to_the_squared_error():
    predictions, truth = table(4, columns=5)[0], np.arange(5)
    squared_bias, variance = bias_and_variance(predictions, truth)
    assert variance == pytest.approx(predictions.var(axis=0).mean())
    assert squared_bias + variance == pytest.approx(np.mean((predictions - truth) ** 2))


def test_a_later_tree_is_judged_by_the_tie_that_the_first_one_took():
    X, y = np.arange(3.0)[:, None], np.array([0, 3, 6])
    low = [BinaryNode(0, 0.5, Leaf(-3), Leaf(1.5)), BinaryNode(0, 1.5, Leaf(-0.75), Leaf(1.5))]
    high = [BinaryNode(0, 1.5, Leaf(-1.5), Leaf(3)), BinaryNode(0, 0.5, Leaf(-1.5), Leaf(0.75))]
    for trees in (low, high):
        assert rules.is_boosted((3, trees), X, y, 2, 1, 1) is None
    assert "a later round" in rules.is_boosted((3, [low[0], high[1]]), X, y, 2, 1, 1)


def test_residuals_that_differ_only_by_rounding_may_be_split_or_not():
    X, y = np.arange(2.0)[:, None], np.array([0.3, 0.1 + 0.2])
    for tree in (Leaf(0.0), BinaryNode(0, 0.5, Leaf(0.0), Leaf(0.0))):
        assert rules.is_boosted((0.3, [tree]), X, y, 1, 1, 1) is None
