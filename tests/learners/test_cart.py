import pickle
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from sklearn import tree as sklearn_tree
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV
from sklearn.utils.estimator_checks import check_estimator

from decision_tree import (
    BinaryNode,
    DecisionTreeClassifier,
    DecisionTreeRegressor,
    Leaf,
    RandomForestClassifier,
    build_tree,
    depth,
    entropy,
    predict,
    rules,
    split_generator,
)
from decision_tree.learners.cart import columns, growing, search, tallies, walking

TREES = [DecisionTreeClassifier, DecisionTreeRegressor]
ESTIMATORS = [*TREES, RandomForestClassifier]


@pytest.fixture(params=["as shipped", "sorting", "counting", "in small pieces"])
def any_route(request, monkeypatch):
    """Small tables take each of the routes that large ones can."""
    bins = {"sorting": 0, "counting": np.inf, "in small pieces": 1}
    monkeypatch.setattr(search, "BINS_PER_ROW", bins.get(request.param, search.BINS_PER_ROW))
    if request.param != "as shipped":
        monkeypatch.setattr(search, "FEWEST_TABLE_CELLS", 0)
        monkeypatch.setattr(search, "FEWEST_COUNTED_CELLS", 0)
    if request.param == "in small pieces":
        monkeypatch.setattr(columns, "BLOCK_CELLS", 20)
        monkeypatch.setattr(growing, "BATCH_ROWS", 12)
        monkeypatch.setattr(tallies, "PRODUCT_ROWS", 5)
        monkeypatch.setattr(tallies, "RUN", 3)
        for limit in ("FEWEST_PER_RANK", "FEWEST_SPARSE"):
            monkeypatch.setattr(tallies, limit, 0)
        monkeypatch.setattr(tallies, "SPARSE", 0.7)
        monkeypatch.setattr(columns, "FEWEST_BY_COLUMN", 4)
        monkeypatch.setattr(growing, "FEWEST_WASTED", 0)
        monkeypatch.setattr(walking, "WALKING_ROWS", 7)


def tied_tables(how_many):
    rng = np.random.default_rng(0)
    for _ in range(how_many):
        n_rows, n_values = rng.integers(1, 32), rng.choice([1, 2, 3, 5, 40], rng.integers(1, 5))
        X = rng.integers(n_values, size=(n_rows, len(n_values))) / 3 - 1
        y = 3 * rng.integers(rng.choice([2, 3, 7]), size=n_rows) - 4
        yield X, y, rng.choice([None, None, None, 0, 1, 3])


def slow_tree(X, y, cost, label, max_depth, min_leaf):
    splits = [
        split
        for split in split_generator(X, y, keep_counts=False)
        if min(len(split.y_left), len(split.y_right)) >= min_leaf
    ]
    if len(set(y)) == 1 or max_depth == 0 or not splits:
        return Leaf(label(y))
    costs = [cost(split.y_left) + cost(split.y_right) for split in splits]
    best = next(split for split, c in zip(splits, costs) if c <= min(costs) + 1e-10)
    rest = cost, label, max_depth and max_depth - 1, min_leaf
    left = slow_tree(best.X_left, best.y_left, *rest)
    return BinaryNode(best.dim, best.pos, left, slow_tree(best.X_right, best.y_right, *rest))


def questions(tree):
    return [conditions for conditions, _ in rules(tree)]


def test_it_grows_the_tree_of_build_tree(any_route):
    for X, y, max_depth in tied_tables(40):
        model = DecisionTreeClassifier(max_depth=max_depth).fit(X, y)
        expected = build_tree(X, y, max_depth)
        assert model.tree_ == expected
        assert (model.get_depth(), model.get_n_leaves()) == (depth(expected), len(rules(expected)))
        assert np.array_equal(model.predict(X + 1 / 6), predict(expected, X + 1 / 6))


@pytest.mark.parametrize("min_leaf", [1, 3])
def test_entropy_follows_the_same_rules(any_route, min_leaf):
    def commonest(y):
        return max(sorted(y), key=list(y).count)

    for X, y, max_depth in tied_tables(12):
        model = DecisionTreeClassifier(
            criterion="entropy", max_depth=max_depth, min_samples_leaf=min_leaf
        )
        expected = slow_tree(X, y, lambda y: len(y) * entropy(y), commonest, max_depth, min_leaf)
        assert model.fit(X, y).tree_ == expected


@pytest.mark.parametrize("min_leaf", [1, 3])
def test_regression_follows_the_same_rules(any_route, min_leaf):
    def squared_error(y):
        return int(y @ y) - Fraction(int(y.sum()) ** 2, len(y))

    def mean(y):
        return pytest.approx(y.mean())

    for X, y, max_depth in tied_tables(20):
        model = DecisionTreeRegressor(max_depth=max_depth, min_samples_leaf=min_leaf).fit(X, y)
        assert model.tree_ == slow_tree(X, y, squared_error, mean, max_depth, min_leaf)


@pytest.mark.parametrize("n_classes", [2, 300])
def test_long_keys_and_many_classes_give_the_tree_that_counting_does(monkeypatch, n_classes):
    rng = np.random.default_rng(1)
    X, y = rng.random((900, 2)), rng.integers(n_classes, size=900)
    ranked = columns.RankedColumns(X)
    ranked.n_values[0] = 2**30  # As in a huge table, where a key needs over 32 bits.
    monkeypatch.setattr(search, "FEWEST_COUNTED_CELLS", 0)
    monkeypatch.setattr(search, "BINS_PER_ROW", np.inf)
    counted = DecisionTreeClassifier(max_depth=4).fit(X, y)
    monkeypatch.setattr(search, "BINS_PER_ROW", 0)
    monkeypatch.setattr("decision_tree.learners.cart.trees.RankedColumns", lambda X: ranked)
    assert DecisionTreeClassifier(max_depth=4).fit(X, y).tree_ == counted.tree_


def smooth_table(criterion):
    rng = np.random.default_rng(2)
    X = rng.normal(size=(1500, 4)).astype(np.float32)
    y = 100 * (X[:, 0] + X[:, 1] * X[:, 2] + rng.normal(size=len(X)))
    return X, y if criterion == "squared_error" else np.digitize(y, [-70, 70])


@pytest.mark.parametrize("criterion", ["gini", "entropy", "squared_error"])
def test_it_agrees_with_scikit_learn_at_every_strength_of_pruning(criterion):
    X, y = smooth_table(criterion)
    ours = TREES[criterion == "squared_error"]
    theirs = getattr(sklearn_tree, ours.__name__)
    settings = {"criterion": criterion, "max_depth": 4, "min_samples_leaf": 60, "random_state": 0}
    alphas = theirs(**settings).cost_complexity_pruning_path(X, y).ccp_alphas
    assert len(alphas) > 8
    for alpha in [*alphas, *(0.99 * alphas[1:])]:
        a, b = (make(ccp_alpha=alpha, **settings).fit(X, y) for make in (ours, theirs))
        assert (a.get_n_leaves(), a.get_depth()) == (b.get_n_leaves(), b.get_depth())
        np.testing.assert_allclose(a.feature_importances_, b.feature_importances_, atol=1e-9)
        method = "predict_proba" if hasattr(a, "predict_proba") else "predict"
        np.testing.assert_allclose(getattr(a, method)(X), getattr(b, method)(X))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("make", TREES)
@pytest.mark.parametrize(
    "pair",
    [
        (1.0000000000000002, 1.0000000000000004),
        (1e308, 1.7e308),
        (-1.7e308, 1.7e308),
        (0, 1e-7),
        (1, 2**16 + 1),
        (-3, 2),
        (0, 5e-324),
        (2**24, 2**24 + 1),
        (np.float32(1.0000001), np.float32(1.0000002)),
    ],
)
def test_close_and_huge_values_are_separated(make, pair):
    X = np.array(pair)[:, None]
    model = make().fit(X, [0, 1])
    assert model.predict(X).tolist() == [0, 1]
    assert model.tree_ == build_tree(X, [0, 1])


@pytest.mark.parametrize("make", TREES)
class TestInputsThatHaveBrokenTreeLibraries:
    def test_a_value_equal_to_the_threshold_goes_left(self, make):
        assert make().fit([[0], [2]], [0, 1]).predict([[1]]) == [0]

    def test_the_two_zeros_are_one_value(self, make):
        assert make().fit([[-0.0], [0.0]], [0, 1]).get_depth() == 0

    def test_the_first_of_two_identical_columns_wins(self, make):
        X = np.arange(20).repeat(2).reshape(-1, 2)
        for seed in range(3):
            model = make(random_state=seed).fit(X, np.arange(20) % 3)
            assert model.feature_importances_.tolist() == [1, 0]

    @pytest.mark.parametrize("counts", [(1, 1, 2, 2), (1, 3, 5, 15)])
    def test_a_useless_split_gains_exactly_nothing(self, make, counts):
        X, y = np.repeat([0, 0, 1, 1], counts)[:, None], np.repeat([0, 1, 0, 1], counts)
        model = make().fit(X, y)
        assert (model.get_n_leaves(), model.feature_importances_.tolist()) == (2, [0])
        assert make(ccp_alpha=1e-300).fit(X, y).get_n_leaves() == 1

    def test_xor_beside_a_constant_column_gets_four_leaves(self, make):
        X, y = [[7, 0, 0], [7, 0, 1], [7, 1, 0], [7, 1, 1]], [0, 1, 1, 0]
        model = make().fit(X, y)
        assert (model.get_n_leaves(), model.predict(X).tolist()) == (4, y)

    def test_a_very_deep_tree_fits_predicts_and_pickles(self, make):
        X, y = np.arange(1500)[:, None], np.arange(1500) % 2
        model = make(ccp_alpha=1e-9).fit(X, y)
        assert depth_by_loop(model.tree_) == 1499
        copy = pickle.loads(pickle.dumps(model))
        assert copy.get_depth() == depth_by_loop(copy.tree_) == 1499
        assert np.array_equal(copy.predict(X), y)


def depth_by_loop(tree):
    return max(len(conditions) for conditions in questions(tree))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "scale, offset", [(1, 1e15), (1e300, 0), (1e-300, 0), (5e-324, 0), (0.1, 0)]
)
def test_regression_ignores_the_scale_and_offset_of_y(scale, offset):
    for X, y, _ in tied_tables(10):
        plain, moved = (DecisionTreeRegressor().fit(X, t) for t in (y, y * scale + offset))
        assert questions(moved.tree_) == questions(plain.tree_)
        np.testing.assert_allclose(moved.feature_importances_, plain.feature_importances_)


@pytest.mark.filterwarnings("error")
def test_tiny_values_beside_huge_ones_get_their_own_best_splits(any_route):
    rng = np.random.default_rng(3)
    X = np.column_stack([np.arange(60) >= 30, rng.random((60, 2))])
    y = np.append(rng.uniform(1.6, 1.7, 30) * 1e308, rng.normal(size=30) * 1e-300)
    model = DecisionTreeRegressor().fit(X, y)
    assert model.tree_.right == DecisionTreeRegressor().fit(X[30:], y[30:]).tree_
    assert np.array_equal(model.predict(X), y)


@pytest.mark.parametrize("value", [0, 0.1, -1e308])
def test_a_constant_y_is_one_exact_leaf(value):
    assert DecisionTreeRegressor().fit(np.eye(7), [value] * 7).tree_ == Leaf(value)


def test_fitting_again_replaces_the_tree():
    model = DecisionTreeClassifier()
    assert model.fit([[0], [0]], ["b", "a"]).tree_ == Leaf("a")
    assert model.fit([[0], [1]], ["b", "a"]).tree_ == BinaryNode(0, 0.5, Leaf("b"), Leaf("a"))


@pytest.mark.parametrize("make", ESTIMATORS)
@pytest.mark.parametrize(
    "name, value",
    [
        ("criterion", "gain"),
        ("criterion", ["gini"]),
        ("max_depth", -1),
        ("max_depth", 2.5),
        ("max_depth", True),
        ("min_samples_leaf", 0),
        ("min_samples_leaf", 0.1),
        ("ccp_alpha", -0.1),
        ("ccp_alpha", np.nan),
        ("ccp_alpha", "0"),
    ],
)
def test_a_bad_parameter_is_named(make, name, value):
    with pytest.raises(ValueError, match=f"{name} must be"):
        make(**{name: value}).fit([[0], [1]], [0, 1])


@pytest.mark.parametrize("make", ESTIMATORS)
@pytest.mark.parametrize(
    "X, y, cause",
    [
        ([[0], [np.inf]], [0, 1], "infinity"),
        ([["low"], ["high"]], [0, 1], "could not convert string"),
        ([0, 1], [0, 1], "2D array"),
        ([[0], [1]], [0], "inconsistent numbers"),
        ([[0], [1]], [0, np.nan], "y contains NaN"),
        ([[0], [1]], [0, None], "NoneType|missing value"),
        ([[0], [1]], np.array([0, "a"], object), "all numbers or all strings|must hold numbers"),
        ([[0], [1]], pd.Series(["a", None], dtype="string"), "missing"),
    ],
)
def test_bad_data_is_refused_with_its_cause(make, X, y, cause):
    with pytest.raises(ValueError, match=cause):
        make().fit(X, y)


@pytest.mark.parametrize("make", TREES)
def test_an_unfitted_tree_says_so(make):
    for use in (lambda m: m.tree_, lambda m: m.feature_importances_, make.get_depth):
        with pytest.raises(NotFittedError):
            use(make())


def test_grid_search_on_a_data_frame():
    X = pd.DataFrame(np.random.default_rng(4).random((90, 2)), columns=["a", "b"])
    y = pd.Series(np.where((X.a > 0.4) & (X.b > 0.4), "yes", "no"))
    best = (
        GridSearchCV(DecisionTreeClassifier(), {"max_depth": [1, 2]}, cv=3)
        .fit(X, y)
        .best_estimator_
    )
    assert (best.max_depth, list(best.feature_names_in_)) == (2, ["a", "b"])
    assert best.score(X, y) > 0.95


@pytest.mark.parametrize(
    "model", [*(make() for make in TREES), RandomForestClassifier(5)], ids=repr
)
def test_scikit_learn_conventions(model):
    results = check_estimator(model, on_fail=None, on_skip=None)
    assert {r["check_name"]: r["exception"] for r in results if r["status"] == "failed"} == {}
    assert sum(r["status"] == "passed" for r in results) > 40


def test_a_column_of_dates_is_named():
    X = pd.DataFrame({"size": [0, 1], "day": pd.to_datetime(["2026-01-01", "2026-01-02"])})
    with pytest.raises(ValueError, match="'day' holds dates"):
        DecisionTreeClassifier().fit(X, [0, 1])


@pytest.mark.parametrize("values", [[-32768, 0, 32767], [-1, 1, 32768], range(256), range(257)])
def test_counted_ranks_are_those_of_a_sort(values):
    X = np.random.default_rng(0).permuted(np.tile([*values], (2, 3)), axis=1).T / [1, 2]
    ranked = columns.RankedColumns(X)
    for dim, column in enumerate(X.T):
        distinct, ranks = np.unique(column, return_inverse=True)
        assert (ranked.ranks[dim] == ranks).all()
        assert (column[ranked.row_with_rank[dim, : ranked.n_values[dim]]] == distinct).all()


def test_counts_past_16_bits_are_tallied_exactly():
    flags = np.arange(140_000)[:, None] < [70_000, 69_999]
    assert DecisionTreeClassifier().fit(flags, flags[:, 1]).tree_.dim == 1


@pytest.mark.parametrize(
    ("make", "criterion"),
    [
        (DecisionTreeClassifier, "gini"),
        (DecisionTreeClassifier, "entropy"),
        (DecisionTreeRegressor, "squared_error"),
    ],
)
def test_whole_weights_are_repeated_rows_even_with_ties_and_gaps(any_route, make, criterion):
    rng = np.random.default_rng(7)
    for _ in range(12):
        X = rng.choice([0, 0, 1, 2, 5, np.nan], (30, 3))
        y, weights = rng.integers(3, size=30), rng.integers(4, size=30)
        weighted = make(criterion=criterion).fit(X, y, weights * 1e-30)
        repeated = make(criterion=criterion).fit(X.repeat(weights, axis=0), y.repeat(weights))
        seen = X[weights > 0]
        leaves = {*zip(weighted.apply(seen), repeated.apply(seen))}
        assert len(leaves) == weighted.get_n_leaves() == repeated.get_n_leaves()
        assert weighted.predict(seen) == pytest.approx(repeated.predict(seen))


@pytest.mark.parametrize("few_draws", [0, 16])
def test_every_order_of_columns_is_drawn_as_often(monkeypatch, few_draws):
    monkeypatch.setattr(growing, "FEW_DRAWS", few_draws)
    draw = growing.ColumnDraw(3, np.random.default_rng(0))
    orders, counts = np.unique(draw.columns(4, 24_000), axis=1, return_counts=True)
    assert {len({*order}) for order in orders.T} == {3} and counts == pytest.approx(
        [1000] * 24, abs=130
    )
    chosen = draw.one_of(np.tile([[True, False, True], [False, False, False]], (1000, 1)))[::2]
    assert np.bincount(chosen) == pytest.approx([500, 0, 500], abs=70) and 1 not in chosen
