"""The project's solutions against scikit-learn and pandas, its samples, and its pass marks."""

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from helpers import ROOT
from sklearn import metrics
from sklearn.impute import SimpleImputer
from sklearn.model_selection import PredefinedSplit, StratifiedKFold, cross_val_predict
from sklearn.tree import DecisionTreeRegressor

from decision_tree import CREDIT_COLUMNS, average_cost, brier_score, load_credit, plain_id, roc_auc
from decision_tree.hidden import project as rules
from decision_tree.kit import checks, notebook
from decision_tree.kit.failures import CheckFailed
from decision_tree.kit.ids import shuffled_for
from decision_tree.solutions import project as solved
from tools import pass_marks

X, Y, _ = load_credit("ab1234")
RISKS = -X[:, 0]  # With many ties.
RELEASED = ROOT / "decision_tree/kit/data/credit.csv"


@pytest.mark.parametrize("threshold", [-99, -5, -1, 0])
def test_precision_and_recall(threshold):
    theirs = metrics.precision_recall_fscore_support(Y, threshold < RISKS, zero_division=0)
    assert solved.precision_recall(Y, threshold < RISKS) == (theirs[0][1], theirs[1][1])


def test_the_given_measures():
    assert roc_auc(Y, RISKS) == pytest.approx(metrics.roc_auc_score(Y, RISKS))
    chances = 1 / (1 - RISKS)
    assert brier_score(Y, chances) == pytest.approx(metrics.brier_score_loss(Y, chances))


@pytest.mark.parametrize("costs", [(3, 1), (1, 1), (100, 1), (1, 100)])
def test_the_best_threshold_is_the_cheapest_point_of_the_roc_curve(costs):
    alarms, caught, _ = metrics.roc_curve(Y, RISKS, drop_intermediate=False)
    lowest = min(costs[0] * (1 - caught) * Y.mean() + costs[1] * alarms * (1 - Y.mean()))
    refused = solved.best_threshold(Y, RISKS, *costs) < RISKS
    assert average_cost(Y, refused, *costs) == pytest.approx(lowest)


def test_fill_gaps():
    old = np.column_stack([X, np.full(len(X), np.nan)])
    imputer = SimpleImputer(strategy="median", keep_empty_features=True).fit(old[:300])
    assert np.array_equal(solved.fill_gaps(old[:300], old[300:]), imputer.transform(old[300:]))


def test_fractional_rows_on_quinlans_example():
    """Of the 13 days with a known outlook 5 are sunny, so the 14th is 5/13 sunny."""
    values = np.array([0.0] * 5 + [1.0] * 8 + [np.nan])
    left, right = solved.fractional_rows(values, np.ones(14), 0.5)
    assert (left.sum(), right.sum()) == pytest.approx((5 + 5 / 13, 8 + 8 / 13))


def test_folds_have_the_counts_of_scikit_learns_and_its_folds_are_accepted():
    theirs = np.zeros_like(Y)
    for fold, (_, rows) in enumerate(StratifiedKFold(7, shuffle=True, random_state=0).split(X, Y)):
        theirs[rows] = fold
    ours = solved.stratified_folds(Y, 7, np.random.default_rng(0))
    for label in (0, 1):
        assert sorted(np.bincount(ours[label == Y])) == sorted(np.bincount(theirs[label == Y]))
    assert not rules.is_stratified(theirs, Y, 7, None)


def test_cross_validate():
    folds, tree = np.arange(len(Y)) % 4, DecisionTreeRegressor(max_depth=3, random_state=0)
    ours = solved.cross_validate(lambda X, y, new: tree.fit(X, y).predict(new), X, Y, folds)
    assert np.array_equal(ours, cross_val_predict(tree, X, Y, cv=PredefinedSplit(folds)))


def test_own_numbers_are_those_of_pandas_and_not_a_friends():
    loans = pd.read_csv(RELEASED).iloc[shuffled_for("ab1234", 3000)[:1000]]
    bad = loans.status == "bad"
    errors = [(loans.seniority < years) != bad for years in range(50)]
    numbers = {
        "bad_without_income": bad[loans.income.isna()].mean(),
        "rule_recall": ((loans.records == "yes") | (loans.job == "partime"))[bad].mean(),
        "one_column_cost": min((wrong * (1 + 2 * bad)).mean() for wrong in errors),
    }
    for name, number in numbers.items():
        rules.check_own_number(name, round(float(number), 3), "AB 1234")
        with pytest.raises(CheckFailed):
            rules.check_own_number(name, float(number), "ab1235")


@pytest.mark.parametrize(
    ("cells", "warned"),
    [
        (["share = y.mean()", "share = 0.578  # from above"], True),
        (["share = 48 / 83"], True),
        (["share = 0.578", "share = 1 - y.mean()"], False),
        (["share = (\n    y.mean()\n)"], False),
    ],
)
def test_typed_digits_get_a_warning(cells, warned, monkeypatch, capsys):
    monkeypatch.setattr("__main__.In", cells, raising=False)
    monkeypatch.setattr(notebook, "is_interactive", lambda: True)
    checks.is_a_share("share", 0.578)
    assert ("typed as digits" in capsys.readouterr().out) == warned


def test_an_id_gives_the_same_sample_everywhere_however_it_is_typed():
    """Handed-in numbers depend on this order. `sha256sum` gives it too."""
    assert shuffled_for("ab1234", 6) == [4, 2, 1, 5, 3, 0]
    assert {*map(plain_id, [" AB-1234\n", "ab 1234", "ａｂ１２３４"])} == {"ab1234"}
    assert {*map(plain_id, [1234, 1234.0, "001234", np.int64(1234), (1, 234)])} == {"1234"}
    assert {*map(plain_id, [None, "", " - "])} == {""} and plain_id(0) == "0"


def test_the_table_is_whole_and_no_row_is_in_two_parts():
    parts = [load_credit(1), load_credit(1, others=True), rules.unreleased()]
    assert [len(part.y) for part in parts] == [1000, 2000, 1452]
    whole = pd.concat(map(pd.read_csv, [RELEASED, rules.UNRELEASED]))
    assert not whole.duplicated().any() and whole.isna().any(axis=1).sum() == 415
    assert sum(np.isnan(part.X).any(axis=1).sum() for part in parts) == 415
    moved = parts[2].X[:, CREDIT_COLUMNS.index("price")] / whole.price.to_numpy()[3000:]
    assert (moved != 1).all() and np.abs(moved - 1).max() < 0.0201


def test_no_release_holds_an_unreleased_row():
    secret = {*rules.UNRELEASED.read_bytes().splitlines()[1:]}
    files = [path for path in (ROOT / "release").rglob("*") if path.is_file()]
    lines = {line for path in files for line in path.read_bytes().splitlines()}
    assert {*RELEASED.read_bytes().splitlines()} <= lines and not secret & lines


def test_sound_models_pass_and_unsound_ones_do_not():
    done = CliRunner().invoke(pass_marks.main, ["--samples", "2"])
    assert done.exit_code == 0 and done.output.count("| 2 of 2") >= 5, done.output
    notebook = (ROOT / "release/project/project.ipynb").read_text()
    assert f"auc >= {pass_marks.LEAST_AUC}," in notebook
    assert f"brier <= {pass_marks.MOST_BRIER}," in notebook
