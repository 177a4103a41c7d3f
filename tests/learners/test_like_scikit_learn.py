"""Weights, missing values, the pruning path and boosting, against scikit-learn on data without ties."""

import numpy as np
import pytest
from sklearn import ensemble, tree
from sklearn.metrics import f1_score
from sklearn.utils.estimator_checks import check_estimator

import decision_tree as ours
from decision_tree.learners.cart import forest, search

close = pytest.approx


def table(seed, classes=0, gaps=0.0, rows=400, levels=0):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(2 * rows, 5)).astype(np.float32).astype(float)
    y = X[:, 0] * X[:, 1] + X[:, 2] + rng.normal(size=len(X))
    y = np.digitize(y, np.quantile(y, np.arange(1, classes) / classes) - 0.3) if classes else y
    X = np.round(X * levels).clip(-2, 2) if levels else X
    X[:, :4][rng.random((len(X), 4)) < gaps * (1 + (y > 0))[:, None]] = np.nan
    X[rows::7, 4] = np.nan if gaps else 0  # A gap that training never saw.
    weights = rng.lognormal(size=rows) * (rng.random(rows) > 0.1)
    return X[:rows], y[:rows], weights, X[rows:]


@pytest.mark.parametrize("levels", [0, 1])
@pytest.mark.parametrize(("weighted", "gaps"), [(True, 0), (False, 0.1), (True, 0.1)])
@pytest.mark.parametrize(
    ("criterion", "classes"),
    [("gini", 2), ("gini", 4), ("entropy", 2), ("entropy", 3), ("squared_error", 0)],
)
def test_a_tree_agrees(monkeypatch, criterion, classes, weighted, gaps, levels):
    monkeypatch.setattr(search, "FEWEST_TABLE_CELLS", 0)
    monkeypatch.setattr(search, "FEWEST_COUNTED_CELLS", 0)
    X, y, weights, new = table(classes, classes, gaps, levels=levels)
    name, given = (
        "DecisionTreeClassifier" if classes else "DecisionTreeRegressor",
        weights if weighted else None,
    )
    settings = {
        "criterion": criterion,
        "min_samples_split": 0.15,
        "min_samples_leaf": 9,
        "min_weight_fraction_leaf": 0.03,
        "ccp_alpha": 1e-3,
    }
    one, other = (getattr(lib, name)(**settings).fit(X, y, given) for lib in (ours, tree))
    method = "predict_proba" if classes else "predict"
    assert getattr(one, method)(new) == close(getattr(other, method)(new))
    assert one.feature_importances_ == close(other.feature_importances_)
    assert len({*zip(one.apply(new), other.apply(new))}) == len({*other.apply(new)}) > 4
    paths = [model.cost_complexity_pruning_path(X, y, given) for model in (one, other)]
    assert paths[0].ccp_alphas == close(paths[1].ccp_alphas)
    assert paths[0].impurities == close(paths[1].impurities)


def test_a_cut_can_part_the_missing_values_from_all_the_rest():
    model = ours.DecisionTreeClassifier().fit([[1], [2], [np.nan]], ["known", "known", "gap"])
    assert model.predict([[1e300], [-1e300], [np.nan]]).tolist() == ["known", "known", "gap"]


@pytest.mark.parametrize("class_weight", ["balanced", {0: 5, 2: 0.5}])
def test_class_weights_agree(class_weight):
    X, y, weights, new = table(1, 3)
    one, other = (
        lib.DecisionTreeClassifier(max_depth=3, class_weight=class_weight).fit(X, y, weights)
        for lib in (ours, tree)
    )
    assert one.predict_proba(new) == close(other.predict_proba(new))


def test_adaboost_works_on_our_tree():
    X, y, _, new = table(2, 3)
    one, other = (
        ensemble.AdaBoostClassifier(
            lib.DecisionTreeClassifier(max_depth=2, min_samples_leaf=20), n_estimators=30
        ).fit(X, y)
        for lib in (ours, tree)
    )
    assert one.estimator_errors_ == close(other.estimator_errors_)
    assert (one.predict(new) == other.predict(new)).all()


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("classes", [0, 2, 3])
def test_boosting_agrees(classes, weighted):
    X, y, weights, new = table(3, classes)
    name = f"GradientBoosting{'Classifier' if classes else 'Regressor'}"
    settings = {"n_estimators": 25, "learning_rate": 0.3, "min_samples_leaf": 20}
    one, other = (
        getattr(lib, name)(**settings).fit(X, y, weights if weighted else None)
        for lib in (ours, ensemble)
    )
    staged = "staged_predict_proba" if classes else "staged_predict"
    assert np.array([*getattr(one, staged)(new)]) == close(np.array([*getattr(other, staged)(new)]))
    assert one.predict(new) == close(other.predict(new))
    assert one.train_score_ == close(other.train_score_)
    assert one.feature_importances_ == close(other.feature_importances_)
    if classes:
        assert one.decision_function(new) == close(other.decision_function(new))


def test_boosting_on_some_rows_and_columns_follows_its_seed():
    X, y, _, new = table(4, gaps=0.1)
    models = [
        ours.GradientBoostingRegressor(
            n_estimators=20, subsample=0.5, max_features=2, random_state=seed
        )
        for seed in (0, 0, 1)
    ]
    first, again, other = (model.fit(X, y).predict(new) for model in models)
    assert (first == again).all() and (first != other).any() and models[0].score(X, y) > 0.3
    assert models[0].estimators_[0, 0]._flat.sizes[0] == 200


def test_the_forest_scores_out_of_bag_as_scikit_learn_does(monkeypatch):
    monkeypatch.setattr(forest, "ROWS_PER_PASS", 20_000)
    X, y, _, new = table(5, 2, gaps=0.1, rows=1000)
    settings = {
        "n_estimators": 60,
        "oob_score": True,
        "class_weight": "balanced",
        "random_state": 0,
    }
    one, other = (lib.RandomForestClassifier(**settings).fit(X, y) for lib in (ours, ensemble))
    assert one.score(X, y) - 0.1 > one.oob_score_ == close(other.oob_score_, abs=0.03)
    assert one.oob_decision_function_.mean(axis=0) == close(
        other.oob_decision_function_.mean(axis=0), abs=0.01
    )
    two = ours.RandomForestClassifier(**settings | {"oob_score": f1_score}, n_jobs=2).fit(X, y)
    assert (two.predict_proba(new) == one.predict_proba(new)).all() and two.apply(new).shape == (
        1000,
        60,
    )
    assert two.oob_score_ == f1_score(y, one.oob_decision_function_.argmax(axis=1))
    with pytest.warns(UserWarning, match="Use more trees"):
        assert ours.RandomForestClassifier(1, oob_score=True).fit(X, y).oob_score_ > 0.55


@pytest.mark.parametrize(
    ("name", "settings", "weights", "cause"),
    [
        ("DecisionTreeClassifier", {}, [1, -1], "Negative"),
        ("DecisionTreeClassifier", {}, [1, np.nan], "NaN"),
        ("DecisionTreeClassifier", {"class_weight": {0: 0, 1: 0}}, None, "weight of zero"),
        ("DecisionTreeClassifier", {"class_weight": {0: -1}}, None, r"class_weight\[0\]"),
        ("DecisionTreeClassifier", {"class_weight": "even"}, None, "class_weight must"),
        ("DecisionTreeRegressor", {"min_samples_split": 1}, None, "min_samples_split"),
        (
            "RandomForestClassifier",
            {"oob_score": True, "bootstrap": False},
            None,
            "needs bootstrap",
        ),
        ("RandomForestClassifier", {"n_jobs": 0}, None, "n_jobs"),
        ("GradientBoostingRegressor", {"subsample": 0}, None, "subsample"),
        ("GradientBoostingRegressor", {"loss": "huber"}, None, "loss must"),
        ("GradientBoostingClassifier", {}, [1, 0], "one class"),
    ],
)
def test_bad_input_is_refused_with_its_cause(name, settings, weights, cause):
    with pytest.raises(ValueError, match=cause):
        getattr(ours, name)(**settings).fit([[0], [1]], [0, 1], weights)


@pytest.mark.parametrize("name", ["GradientBoostingClassifier", "GradientBoostingRegressor"])
def test_boosting_follows_the_conventions(name):
    check_estimator(getattr(ours, name)(n_estimators=10, learning_rate=0.5))
