import json

import pytest
from helpers import (
    ROOT,
    auto_scores,
    cell_of,
    configure,
    edit_source,
    instructor_cell,
    make_course,
    master_of,
    ours,
    release_of,
    run,
    submit,
)

from decision_tree.answers import load_bank
from decision_tree.answers.bank import packaged_solution
from decision_tree.course.build import build
from decision_tree.course.made_up import filled_in
from decision_tree.course.verify import verify
from decision_tree.grading.errors import CannotGrade
from decision_tree.grading.files import trusted_files


@pytest.fixture
def course(tmp_path):
    return make_course(tmp_path, "warmup")


def replace(course, cell, old, new):
    def edit(notebook):
        assert old in cell_of(notebook, cell).source
        cell_of(notebook, cell).source = cell_of(notebook, cell).source.replace(old, new)

    edit_source(course, "warmup", edit)


def test_plain_nbgrader_builds_the_committed_release_and_leaves_source_alone(tmp_path):
    make_course(tmp_path)
    run(tmp_path, "nbgrader", "generate_assignment", "warmup")
    assert trusted_files(tmp_path / "release/warmup") == trusted_files(ROOT / "release/warmup")
    assert trusted_files(tmp_path / "source") == trusted_files(ROOT / "source")


def test_a_notebook_without_cell_ids_builds_the_same_each_time(course):
    path = course.root / "source/warmup/warmup.ipynb"
    notebook = json.loads(path.read_text())
    for cell in notebook["cells"]:
        del cell["id"]
    path.write_text(json.dumps(notebook))
    assert release_of(course, "warmup") == release_of(course, "warmup")


def test_a_failed_build_leaves_the_old_release_whole(course):
    before = trusted_files(course.root / "release")
    replace(course, "impurity", "### END SOLUTION", "")
    for command in [("decision-tree", "build"), ("nbgrader", "generate_assignment")]:
        assert "impurity lacks a BEGIN or an END" in run(course.root, *command, "warmup", code=1)
        assert trusted_files(course.root / "release") == before


def test_a_region_that_nbgrader_would_not_strip_stops_the_build(course):
    helper = course.root / "source/warmup/helper.py"
    helper.write_text("<span>### BEGIN SOLUTION</span>")
    with pytest.raises(CannotGrade, match=r"as it was\. helper\.py would reach students"):
        build(course, "warmup")
    helper.unlink()
    replace(course, "impurity_tests_two_classes", "HIDDEN TESTS", "Hidden tests")
    with pytest.raises(CannotGrade, match="would reach students"):
        build(course, "warmup")


def test_the_reference_must_pass_its_own_tests(course):
    replace(course, "impurity_tests_two_classes", "np.arange(6)", "np.arary([0, 1])")
    said = ours(course.root, "build", "warmup", code=1)
    assert "fails the test impurity_tests_two_classes" in said and "arary" in said


@pytest.mark.parametrize(
    ("prerequisites", "answer", "bank", "cause"),
    [
        ({"weighted_impurity": ["impurty"]}, "", "", "prerequisite impurty of weighted_impurity"),
        ({"weigted_impurity": ["impurity"]}, "", "", "prerequisites for weigted_impurity"),
        ({}, "class Stack: pass", "", "Stack is a class"),
        ({}, "", "bank.number('gini_by_hnd', 'half', '0.5')", "warmup.py names gini_by_hnd"),
    ],
)
def test_the_build_names_a_slip_in_a_judged_notebook(course, prerequisites, answer, bank, cause):
    def edit(notebook):
        notebook.metadata.decision_tree.prerequisites = prerequisites
        notebook.cells += [instructor_cell("solution", "Stack", answer)] * bool(answer)

    edit_source(course, "warmup", edit)
    (course.root / "answers").mkdir()
    opening = "from decision_tree.answers import Bank\nbank = Bank()\n"
    (course.root / "answers/warmup.py").write_text(opening + bank)
    assert cause in ours(course.root, "build", "warmup", code=1)


@pytest.mark.parametrize("name", ["compiling", "bank", "__init__", "week 1"])
def test_an_assignment_may_have_the_name_of_one_of_our_modules(tmp_path, name):
    assert load_bank(tmp_path, name) == []


def test_verify_finds_each_kind_of_fault(course, own_bank_only):
    (course.root / "source/warmup/notes.txt").write_text(
        master_of(course, "warmup").solution("impurity")
    )
    replace(
        course, "weighted_impurity_tests_no_counts", "END HIDDEN TESTS", "END HIDDEN TESTS\n0.25"
    )
    edit_source(
        course, "warmup", lambda nb: nb.cells.append(instructor_cell("test", "free", "pass", 2))
    )
    assert "earns only 0.25 of the 0.5 points" in build(course, "warmup")[0]
    (course.root / "release/entropy").mkdir()
    (course.root / "source/warmup/next.txt").write_text(packaged_solution("gain_ratio"))
    build(course, "warmup")
    replace(course, "warmup_title", "Warm-up", "Warming up")
    ((_, findings),) = verify(course, ["warmup"])
    failed = {finding.subject: finding.seen for finding in findings if not finding.holds}
    assert "failing weighted_impurity_tests_no_counts" in failed["the reference"]
    assert failed["the blank release"] == "2 of 8, passing free"
    assert "A test must fail without" in findings[1].reason
    assert "differs" in failed["the release"] and "differs" in failed["the handout"]
    assert "next.txt holds the answer to entropy/gain_ratio" in failed["the release and feedback"]
    assert "notes.txt holds the answer to warmup/impurity" in failed["the release and feedback"]


@pytest.mark.parametrize(
    "fault",
    [
        "c.Autograde.autograde_preprocessors = ['gone.RunAndJudge']",
        "raise ImportError('gone')",
        "c.CourseDirectory.course_id = gone gone",
    ],
)
def test_grading_stops_if_the_config_cannot_load_our_code(course, fault):
    submit(course, "warmup", "ada", filled_in(master_of(course, "warmup")))
    configure(course.root, fault)
    assert "gone" in run(course.root, "nbgrader", "autograde", "warmup", code=1)
    assert auto_scores(course, "warmup").get("ada") is None


def test_commands_name_what_is_wrong(course, tmp_path_factory):
    assert "decision-tree init" in ours(tmp_path_factory.mktemp("empty"), "build", code=1)
    assert "There are: warmup" in ours(course.root, "grade", "warmpu", code=1)
    assert "square brackets" in ours(course.root, "init", "Trees [2027]", code=1)
    assert "not an empty folder" in ours(course.root, "init", ".", code=1)
    assert "neither empty nor an earlier demo" in ours(course.root, "demo", ".", code=1)
