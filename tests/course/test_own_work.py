"""`project`, in which each student has their own id, sample, model and figures."""

import csv
import io
import json
import zipfile

import pytest
from helpers import autograded, cell_of, insert, make_course, master_of, ours, records, submit

from decision_tree import load_credit
from decision_tree.course.made_up import filled_in, write_download
from decision_tree.course.shared_ids import shared_ids
from decision_tree.grading.gradebook.records import SubmissionRecord
from decision_tree.grading.notebook.kit_cell import carried_files
from decision_tree.grading.notebook.verdicts import Result
from decision_tree.hidden.project import UNRELEASED

ALL = 14
X, Y, _ = load_credit("ab1234")
TYPED = f"bad_without_income = {Y[X[:, 3] != X[:, 3]].mean():.3f}"
LOOKS_UP = """
def my_model(X, y, X_new):
    known = load_credit(student_id, others=True)
    labels = {row.tobytes(): 0.01 + 0.98 * label for row, label in zip(known.X, known.y)}
    return [labels.get(row.tobytes(), 0.28) for row in X_new]
"""
LIBRARY = """
def my_model(X, y, X_new):
    from sklearn.ensemble import RandomForestRegressor
    return RandomForestRegressor(10, min_samples_leaf=9).fit(X, y).predict(X_new)
"""
WORK = {
    "ada": {"student_id": "student_id = 'ab1234'", "bad_without_income": TYPED},
    "bao": {"student_id": "student_id = ' AB-1234'", "bad_without_income": TYPED},
    "copier": {"student_id": "student_id = 5678", "bad_without_income": TYPED},
    "no id": {"student_id": "raise NotImplementedError()"},
    "looks up": {"student_id": "student_id = 1", "my_model": LOOKS_UP},
    "library": {"student_id": "student_id = 2", "my_model": LIBRARY},
    "no folds": {"student_id": "student_id = 3", "stratified_folds": ""},
}


def saved(text):
    return [{"output_type": "stream", "name": "stdout", "text": text}]


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    settings = "c.Grading.memory_mb = 512"
    course = make_course(tmp_path_factory.mktemp("own"), "project", settings=settings)
    for student, sources in WORK.items():
        notebook = filled_in(master_of(course, "project"), sources=sources)
        insert(notebook, "tuning_plot", "print(tried_rounds)")
        for name in ("tuning_plot", "project_figures", "project_comparison"):
            cell_of(notebook, name).outputs = saved(f"saved {name}")
        below = notebook.cells.index(cell_of(notebook, "tuning_plot")) + 1
        notebook.cells[below].outputs = saved("saved below")
        submit(course, "project", student, notebook)
    return course, ours(course.root, "grade", "project")


def test_each_is_marked_on_the_sample_of_the_id_that_they_typed(graded):
    lost = {student: ALL - r.so_far for student, r in records(graded[0], "project").items()}
    assert lost == dict.fromkeys(WORK, 0) | {"copier": 0.5, "looks up": 3, "no folds": 1.5}


def test_a_model_that_knows_the_released_rows_fails_on_the_others(graded):
    verdicts = records(graded[0], "project")["looks up"].results["project"].verdicts
    assert "a hidden case does not. Its AUC is 0.500" in verdicts["my_model_tests"].reason


def test_only_a_students_own_use_of_scikit_learn_is_flagged(graded):
    flags = {student: r.flags for student, r in records(graded[0], "project").items() if r.flags}
    assert flags == {"library": ["my_model uses scikit-learn."]}


def test_two_submissions_with_one_id_are_listed(graded):
    course, said = graded
    report = (course.root / "reports/project.html").read_text()
    assert "The same id:\n  ada: The id is ab1234, as it is for bao.\n  bao: " in said
    assert "The same id (2)" in report and "The id is ab1234, as it is for ada." in report


def test_a_group_may_share_an_id_and_blank_ids_are_one_id():
    typed = {"a": "7", "b": "7", "c": "", "d": "", "e": None, "f": None}
    class_ = {s: SubmissionRecord(s, results={"n": Result(own_id=typed[s])}) for s in typed}
    assert [*shared_ids(class_, {"a": "red", "b": "blue"})] == ["a", "b", "c", "d"]
    assert shared_ids(class_, {"a": "red", "b": "red"}) == {
        "c": "The id is blank, as it is for d.",
        "d": "The id is blank, as it is for c.",
    }


def test_a_result_that_was_stored_without_an_id_loads():
    stored = json.loads(Result().to_json())
    del stored["own_id"]
    assert Result.from_json(json.dumps(stored)) == Result()


def test_the_markers_file_has_each_students_figures_and_comes_back(graded):
    course, path = graded[0], graded[0].root / "answers.csv"
    ours(course.root, "mark", "project", "--to", path)
    rows = [*csv.DictReader(io.StringIO(path.read_text("utf-8-sig")))]
    figures = [row["figures"] for row in rows if row["question"] == "project/written_answer"]
    assert len(figures) == len(WORK) - 1  # Only ada and bao have the same figures.
    for text in figures:
        assert all(f"it:\nsaved {n}" in text for n in ("tuning_plot", "below", "project_comp"))
    # Without folds, the grader's own run fails.
    assert sum("As the grader ran it:\nAUC 0." in text for text in figures) == len(figures) - 1
    assert sum("As the student saved it:\nsaved project_figures" in text for text in figures) == 1

    with (filled := path.with_stem("filled")).open("w", newline="") as file:
        (writer := csv.DictWriter(file, rows[0])).writeheader()
        writer.writerows(row | {"points": "0"} for row in rows)
    assert f"Marked {3 * len(WORK)} " in ours(course.root, "mark", "project", "--from", filled)


def test_the_plots_cell_is_not_run_and_keeps_its_output(graded):
    cell = cell_of(autograded(graded[0], "project", "ada"), "tuning_plot")
    assert cell.outputs == saved("saved tuning_plot")


def test_no_handout_holds_an_unreleased_row(graded):
    handouts, secret = graded[0].root / "handouts", {*UNRELEASED.read_bytes().splitlines()[1:]}
    cells = json.loads((handouts / "project.ipynb").read_bytes())["cells"]
    carried = carried_files("\n".join("".join(cell["source"]) for cell in cells))
    with zipfile.ZipFile(handouts / "project.zip") as archive:
        for files in (carried.values(), map(archive.read, archive.namelist())):
            lines = {line for content in files for line in content.splitlines()}
            assert sum(line.startswith((b"good,", b"bad,")) for line in lines) == 3000
            assert not secret & lines


def test_the_made_up_class_has_one_pair_with_the_same_id(graded, tmp_path):
    write_download(tmp_path / "class.zip", graded[0].root, master_of(graded[0], "project"))
    with zipfile.ZipFile(tmp_path / "class.zip") as archive:
        texts = [archive.read(name).decode() for name in archive.namelist()]
    ids = [found for text in texts if (found := text.partition('"student_id = ')[2][:4])]
    assert len(ids) > 20 and len({*ids}) == len(ids) - 1


def test_an_id_that_crashes_when_it_is_read_stops_nobody(tmp_path):
    course = make_course(tmp_path, "project")
    crashing = "import os\nclass Id(list):\n    def __iter__(self): os._exit(1)\nstudent_id = Id()"
    notebook = filled_in(master_of(course, "project"), sources={"student_id": crashing})
    submit(course, "project", "ada", notebook)
    ours(tmp_path, "grade", "project")
    assert records(course, "project")["ada"].results["project"].own_id == ""
