"""What a bundle shows, and when. tests/systems runs its scripts."""

import json
import shutil
import zipfile

import pytest
from helpers import (
    TWO_CLASSES,
    as_bytes,
    instructor_cell,
    make_course,
    master_of,
    ours,
    write_source,
)

from decision_tree.course.made_up import filled_in
from decision_tree.grading.files import write_files

RIGHT = "def impurity(y, y_counts=None):\n    {}\n    return np.mean(y[:, None] != y)"


def unpack(course, name):
    said = ours(course.root, "gradescope", name)
    root = course.root.parent / "autograder"
    zipfile.ZipFile(course.root / f"gradescope/{name}.zip").extractall(root / "source")

    def run(files):
        shutil.rmtree(root / "submission", ignore_errors=True)
        (root / "submission").mkdir()
        write_files(root / "submission", {name: as_bytes(file) for name, file in files.items()})
        ours(root, "in-gradescope", root)
        return json.loads((root / "results/results.json").read_bytes())

    return run, root, said


def seen_at_once(results):
    return results | {
        "tests": [t if t["visibility"] == "visible" else None for t in results["tests"]]
    }


def score(results):
    return sum(test["score"] for test in results["tests"])


@pytest.fixture(scope="module")
def warmup(tmp_path_factory):
    course = make_course(tmp_path_factory.mktemp("gradescope") / "course", "warmup")
    run, root, said = unpack(course, "warmup")
    assert "6 autograder points" in said and "written_answer, worth 1" in said
    master = master_of(course, "warmup")
    return (
        lambda **sources: run({"warmup (1).ipynb": filled_in(master, sources=sources)}),
        run,
        root,
    )


def test_nothing_seen_at_once_depends_on_a_hidden_check(warmup):
    submit, _, _ = warmup
    right = submit()
    assert score(right) == 6 and "Graded warmup (1).ipynb" in right["output"]
    wrong = submit(impurity=RIGHT.format("if len(y) > 12: return 0"))
    stuck = submit(impurity=RIGHT.format("if len(y) > 12: import no_such_library"))
    assert 0 < score(wrong) < 6 and "Run this in your notebook" in json.dumps(wrong)
    assert score(stuck) == 0 and "no_such_library" in json.dumps(stuck)
    assert seen_at_once(wrong) == seen_at_once(stuck) == seen_at_once(right)
    assert {test["visibility"] for test in right["tests"] if test["max_score"]} == {
        "after_due_date"
    }


def test_a_visible_failure_has_its_hint_and_no_reference_stands_in(warmup):
    results = warmup[0](impurity=TWO_CLASSES)
    at_once = json.dumps(seen_at_once(results))
    assert "two classes" in at_once and "Checked with" not in at_once
    weighted = warmup[0](impurity="def impurity(y, y_counts=None): return 0")
    status = {t["name"]: t["status"] for t in weighted["tests"] if "weighted" in t["name"]}
    assert {status[name] for name in status if not name.startswith("Visible")} == {"passed"}
    assert "failed" in {status[name] for name in status if name.startswith("Visible")}


@pytest.mark.parametrize("files", [{}, {"warmup.pdf": "%PDF"}, {"warmup.ipynb": "{\ufffd"}])
def test_what_cannot_be_graded_is_told_what_to_upload(warmup, files):
    results = warmup[1](files)
    assert "Not graded" in results["output"] and "Upload warmup.ipynb" in results["output"]
    assert "Grading." not in json.dumps(results)


@pytest.mark.parametrize(
    ("late_due", "shown"),
    [(None, "after_published"), ("2027-03-09T00:00:00-08:00", "after_due_date")],
)
def test_one_who_can_still_submit_after_the_due_date_waits(warmup, late_due, shown):
    _, run, root = warmup
    dates = {"due_date": "2027-03-01T23:00:00.000000-08:00", "late_due_date": late_due}
    about = {"created_at": "2027-03-02T07:30:00.1+00:00", "assignment": dates}
    (path := root / "submission_metadata.json").write_text(json.dumps(about))
    assert {test["visibility"] for test in run({})["tests"]} == {shown}
    path.unlink()


def test_an_ordinary_notebooks_hidden_file_and_inputs_are_not_shown(tmp_path):
    course = make_course(tmp_path / "course", settings="c.Exchange.root = 'a password'")
    answer = "def double(x):\n    ### BEGIN SOLUTION\n    import pandas\n    return 2 * x\n    ### END SOLUTION"
    hidden = "### BEGIN HIDDEN TESTS\nassert double(int(open('heldout.txt').read())) > 9\n### END HIDDEN TESTS"
    cells = [
        instructor_cell("solution", "double", answer),
        instructor_cell("test", "one", hidden, 1),
        instructor_cell("test", "two", "assert double(1) == 2", 1),
    ]
    write_source(course, "own", cells)
    (course.path("source", "own") / "heldout.txt").write_text("8675309")
    run, root, _ = unpack(course, "own")
    telling = "seen = []\ndef double(x):\n    import glob; seen.append(x)\n    assert x > 9, (seen, [open(f).read() for f in glob.glob('*.txt')])\n    return x"
    results = run({"own.ipynb": filled_in(master_of(course, "own"), sources={"double": telling})})
    assert "([1], [])" in json.dumps(seen_at_once(results))
    assert "8675309" not in json.dumps(results) and score(results) == 1
    assert "pandas" in (root / "source/requirements.txt").read_text().split()
    assert b"password" not in (root / "source/assignment.json").read_bytes()
