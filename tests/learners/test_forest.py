import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn import ensemble
from sklearn.datasets import make_classification
from sklearn.exceptions import NotFittedError

from decision_tree import DecisionTreeClassifier, RandomForestClassifier, build_tree
from decision_tree.learners.cart import columns, forest, inputs

X, y = make_classification(1500, 9, n_informative=5, n_classes=3, random_state=0)
X_few, y_few = X[:60].round(), y[:60]


@pytest.mark.parametrize("cells_per_pass", [1, 1100, 10**6])
def test_each_tree_is_the_greedy_tree_of_its_bootstrap_sample(monkeypatch, cells_per_pass):
    samples, sample = [], forest.Bootstrap.draw

    def recording(*arguments):
        samples.append(sample(*arguments))
        return samples[-1]

    monkeypatch.setattr(forest.Bootstrap, "draw", recording)
    monkeypatch.setattr(forest, "CELLS_PER_PASS", cells_per_pass)
    column, labels = X[:500, :1].round(1), y[:500]
    model = RandomForestClassifier(5, max_depth=4, random_state=0).fit(column, labels)
    for tree, rows in zip(model.estimators_, samples, strict=True):
        assert len(rows) == 500 and 280 < len(set(rows)) < 350
        assert tree.tree_ == build_tree(column[rows], labels[rows], max_depth=4)


@pytest.mark.parametrize(
    "settings",
    [{"max_depth": 2}, {"min_samples_leaf": 200, "criterion": "entropy"}, {"ccp_alpha": 0.02}],
)
def test_with_nothing_left_to_chance_it_is_the_single_tree(settings):
    model = RandomForestClassifier(
        3, bootstrap=False, max_features=None, random_state=0, **settings
    )
    single = DecisionTreeClassifier(**settings).fit(X, y)
    np.testing.assert_allclose(model.fit(X, y).predict_proba(X), single.predict_proba(X))


def test_each_node_draws_its_own_columns():
    model = RandomForestClassifier(90, max_features=1, max_depth=2, bootstrap=False, random_state=0)
    roots = [tree.tree_ for tree in model.fit(X[:200], y[:200]).estimators_]
    assert {root.dim for root in roots} == set(range(9))
    assert 60 < sum(getattr(root.left, "dim", -1) != root.dim for root in roots) < 90


@pytest.mark.parametrize("block_cells", [30, 10**5])
def test_constant_columns_make_no_early_leaf(monkeypatch, block_cells):
    monkeypatch.setattr(columns, "BLOCK_CELLS", block_cells)
    table = np.zeros((40, 25))
    table[:, 3], table[:, 17] = np.arange(40) // 5, np.arange(40) % 5
    model = RandomForestClassifier(10, max_features=2, bootstrap=False, random_state=0)
    for tree in model.fit(table, y[:40]).estimators_:
        assert np.array_equal(tree.predict(table), y[:40])


def test_identical_columns_share_the_importance():
    model = RandomForestClassifier(30, max_features=None, random_state=0)
    importances = model.fit(X[:100, [0, 0]], y[:100]).feature_importances_
    assert importances == pytest.approx([0.5, 0.5], abs=0.1)


def test_it_is_as_accurate_as_scikit_learn():
    ours, theirs = (
        make(60, random_state=0).fit(X[:500], y[:500])
        for make in (RandomForestClassifier, ensemble.RandomForestClassifier)
    )
    assert ours.score(X[500:], y[500:]) == pytest.approx(theirs.score(X[500:], y[500:]), abs=0.02)
    assert ours.feature_importances_ == pytest.approx(theirs.feature_importances_, abs=0.03)


def test_the_seed_decides_the_forest():
    first, again, other = (
        [
            tree.tree_
            for tree in RandomForestClassifier(3, random_state=seed).fit(X_few, y_few).estimators_
        ]
        for seed in (0, np.random.RandomState(0), 1)
    )
    assert first == again != other


@pytest.mark.filterwarnings("error")
def test_it_averages_its_trees_even_if_a_sample_lacks_a_class():
    frame = pd.DataFrame(X_few, columns=list("abcdefghi"))
    labels = ["rare", *np.array(["x", "y", "z"])[y_few[1:]]]
    model = RandomForestClassifier(12, random_state=0).fit(frame, labels)
    shares = np.array([tree.predict_proba(frame) for tree in model.estimators_])
    assert set(shares[:, 0, 0]) == {0, 1}
    np.testing.assert_allclose(model.predict_proba(frame), shares.mean(axis=0))


def test_a_tied_vote_goes_to_the_smallest_label():
    model = RandomForestClassifier(3, bootstrap=False).fit([[0], [0]], ["b", "a"])
    assert (model.predict([[0]]).tolist(), model.feature_importances_.tolist()) == (["a"], [0])


def test_very_deep_trees_fit_predict_and_pickle():
    column, labels = np.arange(1500)[:, None], np.arange(1500) % 2
    model = RandomForestClassifier(1, bootstrap=False).fit(column, labels)
    assert (model.estimators_[0].tree_.pos, model.estimators_[0].get_depth()) == (0.5, 1499)
    assert np.array_equal(pickle.loads(pickle.dumps(model)).predict(column), labels)


@pytest.mark.parametrize(
    "max_features, count",
    [("sqrt", 5), ("log2", 4), (None, 30), (1, 1), (1.0, 30), (0.5, 15), (0.01, 1)],
)
def test_the_forms_of_max_features(max_features, count):
    assert inputs.columns_to_draw(max_features, 30) == count


@pytest.mark.parametrize(
    "name, value",
    [
        ("n_estimators", 0),
        ("bootstrap", "no"),
        ("random_state", "seed"),
        ("random_state", -1),
        *(("max_features", value) for value in (0, 10, 1.5, True, "all", [1])),
    ],
)
def test_a_bad_parameter_is_named(name, value):
    with pytest.raises(ValueError, match=f"{name} must be"):
        RandomForestClassifier(**{name: value}).fit(X_few, y_few)


def test_an_unfitted_forest_says_so():
    with pytest.raises(NotFittedError):
        _ = RandomForestClassifier().feature_importances_
