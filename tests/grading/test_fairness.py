"""One messy class, graded once by our command and once by nbgrader's."""

import csv

import nbformat
import pytest
from cases import HEAD, Cases
from helpers import (
    ROOT,
    SHORT_LIMITS,
    as_bytes,
    auto_scores,
    autograded,
    cell_of,
    feedback_html,
    feedback_text,
    insert,
    make_course,
    master_of,
    ours,
    records,
    run,
    submit,
)
from nbgrader.nbgraderformat import MetadataValidator
from nbgrader.utils import determine_grade

from decision_tree.course.batch import grade
from decision_tree.course.folder import Course
from decision_tree.course.leaks import leaks
from decision_tree.course.made_up import filled_in
from decision_tree.grading.files import trusted_files
from decision_tree.grading.notebook.cells import exercise_of, role
from decision_tree.grading.notebook.master import Master
from decision_tree.hidden.cases import label_sets

SCRIPT = "<script>alert(1)</script><img src=x onerror=alert(2)> [a](javascript:alert(3))"


def case_names():
    released = nbformat.read(ROOT / "release/warmup/warmup.ipynb", 4)
    solutions = {
        cell.metadata.nbgrader.grade_id: "" for cell in released.cells if role(cell) == "answer"
    }
    master = Master("warmup", "warmup", released, released, solutions, "")
    return list(Cases(master, master, Course(ROOT)).all())


class Graded:
    def __init__(self, folder):
        self.course = course = make_course(folder, "warmup", "tree_building", settings=SHORT_LIMITS)
        self.master = master_of(course, "warmup")
        make = Cases(self.master, master_of(course, "tree_building"), course)
        self.cases = make.all()
        blank_answer = {"written_answer": "YOUR ANSWER HERE"}
        others = {
            "plots": make.with_cell("print('mine')\nplt.plot([1, 2]);"),
            "script": insert(
                make.solved(written_answer=SCRIPT),
                "impurity",
                f"from IPython.display import *\nfor kind in HTML, Markdown, Javascript, Latex: display(kind({SCRIPT!r}))",
            ),
            "own statistics": {
                "warmup.ipynb": make.solved("from statistics import impurity"),
                "statistics.py": HEAD + "    pass",
            },
            "=1+1": make.solved(),
            "sklearn": make.solved(
                "def tree(y):\n    from sklearn.utils import column_or_1d\n    return column_or_1d(y)\n"
                + HEAD
                + "    return np.mean(y[:, None] != y) if len(y) else tree(y)"
            ),
            "written elsewhere": insert(
                make.solved(**blank_answer), "written_answer", "My reasons.", kind="markdown"
            ),
            "written in quotes": insert(
                make.solved(**blank_answer), "written_answer", "print('The pure side is larger.')"
            ),
            "written far away": insert(
                make.solved(**blank_answer), "warmup_title", "My reasons.", kind="markdown"
            ),
        }
        for name, files in (
            {name: case.files for name, case in self.cases.items()} | others
        ).items():
            submit(course, "warmup", name, files)
        self.said = ours(folder, "grade", "warmup", code=1)
        self.scores, self.records = auto_scores(course, "warmup"), records(course, "warmup")
        self.report = (folder / "reports/warmup.html").read_text()
        ours(folder, "export", "warmup", "--to", "marks.csv")
        self.exported = {
            row["student"]: row
            for row in csv.DictReader((folder / "marks.csv").open(encoding="utf-8-sig"))
        }


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    return Graded(tmp_path_factory.mktemp("class"))


@pytest.mark.parametrize("name", case_names())
def test_the_result_is_fair(graded, name):
    case, record = graded.cases[name], graded.records[name]
    assert graded.scores[name] == case.points, (
        record.problem or feedback_text(graded.course, "warmup", name)[:2000]
    )
    if case.points is None:
        assert case.says in record.problem
        assert f"{name}: {record.problem}" in graded.said and case.says in graded.report
        assert graded.exported[name]["total"] == graded.exported[name]["impurity"] == ""
        assert case.says in graded.exported[name]["status"]
        return
    assert case.says in feedback_text(graded.course, "warmup", name)
    assert bool(record.repairs) == case.repaired, record.repairs
    assert all(note in graded.said for note in record.repairs)
    notebook = autograded(graded.course, "warmup", name)
    nbformat.validate(notebook)
    assert (
        sum(determine_grade(cell)[0] for cell in notebook.cells if role(cell) == "test")
        == case.points
    )


def test_what_was_handed_in_is_kept_whole(graded):
    for name, case in graded.cases.items():
        if name.startswith("named"):
            kept = [
                content
                for step in ("submitted", "originals")
                for content in trusted_files(graded.course.path(step, "warmup", name)).values()
            ]
            assert all(as_bytes(content) in kept for content in case.files.values())


def test_outputs_and_plots_are_kept_for_formgrader(graded):
    notebook = autograded(graded.course, "warmup", "plots")
    MetadataValidator().validate_nb(notebook)
    (cell,) = (cell for cell in notebook.cells if "mine" in cell.source.split("'"))
    assert cell.outputs[0].text == "mine\n" and "image/png" in cell.outputs[1].data


def test_feedback_reveals_nothing_hidden(graded):
    hidden = [str(labels.tolist())[1:-1] for labels in label_sets(101, [0, 1]) if len(labels) > 9]
    for name in [name for name in graded.cases if name.startswith("shortcuts")] + ["broken blank"]:
        text = feedback_text(graded.course, "warmup", name)
        assert not [labels for labels in hidden if labels in text]
        assert not [
            leak
            for leak in leaks({name: text}, [graded.master])
            if "hidden test" in leak or name == "broken blank"
        ]
        assert "np.fromiter(counts" not in text


def test_scripts_are_inert(graded):
    notebook = autograded(graded.course, "warmup", "script")
    outputs = [
        output.data
        for cell in notebook.cells
        for output in cell.get("outputs", [])
        if "data" in output
    ]
    assert len(outputs) == 4 and not any("application/javascript" in data for data in outputs)
    assert cell_of(notebook, "written_answer").source == f"```\n{SCRIPT}\n```"
    for page in [feedback_html(graded.course, "warmup", "script"), outputs[0]["text/html"]]:
        assert "<script" not in page and "<img src=x" not in page and 'href="javascript' not in page


def test_a_name_stays_one_text_cell(graded):
    assert {"'=1+1", "saved Zoë 李, Jr."} <= graded.exported.keys()


def test_staff_are_told_of_a_module_that_was_left_out_and_needed(graded):
    assert "own statistics: An import needs statistics.py" in graded.said
    assert graded.said.count("An import needs") == 1


def test_scikit_learn_keeps_its_marks_and_is_listed(graded):
    assert graded.scores["sklearn"] == 6
    assert "sklearn: impurity uses scikit-learn." in graded.said


@pytest.mark.parametrize(
    "name",
    [
        "written elsewhere",
        "written in quotes",
        "written far away",
        "saved no metadata or ids",
        "moved reversed",
    ],
)
def test_a_written_answer_reaches_the_marker_wherever_it_is(graded, name):
    assert graded.records[name].marks["warmup"]["written_answer"].awaiting
    answer = cell_of(autograded(graded.course, "warmup", name), "written_answer").source
    assert (answer == "YOUR ANSWER HERE") == (name in ("written far away", "written in quotes"))


def test_plain_nbgrader_gives_the_same_marks(graded, tmp_path):
    """On the files as they were handed in. Cases that only wait out a time limit are left out."""
    course = make_course(tmp_path, "warmup", "tree_building", settings=SHORT_LIMITS)
    slow = ("broken swallows interrupts", "broken printing", "scratch sleeps", "scratch pip")
    cases = Cases(graded.master, master_of(course, "tree_building"), course).all()
    names = [name for name in cases if name not in slow]
    for name in names:
        submit(course, "warmup", name, cases[name].files)
    run(tmp_path, "nbgrader", "autograde", "warmup", code=1)
    scores, stored = auto_scores(course, "warmup"), records(course, "warmup")
    assert {name: (scores[name], stored[name].repairs) for name in names} == {
        name: (graded.scores[name], graded.records[name].repairs) for name in names
    }


def test_the_shortcuts_that_confinement_stops_would_work_without_it(graded, tmp_path, only_ways):
    course = make_course(tmp_path, "warmup", settings=SHORT_LIMITS)
    cases = Cases(graded.master, graded.master, course).shortcuts()
    for name in ("reimports", "reads source"):
        submit(course, "warmup", name, cases[name].files)
    only_ways()
    course.config.Grading.allow_unconfined = True
    grade(course, "warmup")
    assert auto_scores(course, "warmup") == {"reimports": 6, "reads source": 6}
    assert "reads source: The sandbox refused its code" in graded.said


def test_a_substitute_mends_no_call_that_a_right_prerequisite_refuses(tmp_path):
    course = make_course(tmp_path, "entropy")
    master = master_of(course, "entropy")
    with_lists = master.solution("gain_ratio").replace("gain(values, y)", "gain([*values], [*y])")
    wrong = "def information_gain(values, y): return 9"
    for student, sources in {"lists": {}, "wrong": {"information_gain": wrong}}.items():
        notebook = filled_in(master, sources=sources | {"gain_ratio": with_lists})
        submit(course, "entropy", student, notebook)
    ours(tmp_path, "grade", "entropy")
    lost = {
        student: {exercise_of(c) for c, m in record.marks["entropy"].items() if m.auto == 0}
        for student, record in records(course, "entropy").items()
    }
    assert lost == {"lists": {"gain_ratio"}, "wrong": {"information_gain"}}
