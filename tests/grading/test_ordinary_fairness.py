"""Where nbgrader's scoring, or our sandbox, would give an ordinary notebook a wrong mark."""

import zipfile

import pytest
from helpers import (
    auto_scores,
    cell_of,
    configure,
    feedback_text,
    insert,
    instructor_cell,
    make_course,
    master_of,
    ours,
    records,
    submit,
    write_source,
)
from nbgrader.api import Gradebook

from decision_tree.course.made_up import filled_in
from decision_tree.grading.files import trusted_files

HIDDEN = "### BEGIN HIDDEN TESTS\n{}\n### END HIDDEN TESTS"
RIGHT = "def double(x):\n    {}\n    return 2 * x"
TESTS = {
    "bool": "double(1) == 2",
    "numpy": "np.float64(double(1) == 2)",
    "negative": "1.0 if double(1) == 2 else -1.0",
    "aside": "assert double(0) == 0\nos.path.exists('absent')",
    "helper": "np.testing.assert_allclose(double(2), 4)\nassert_equal(double(1), 2)\nassert [1] == [ANY]",
    "case": "import unittest\nclass T(unittest.TestCase):\n    def go(self): self.assertEqual(double(1), 2)\nT().go()",
    "rebinds": "twice = double\nassert twice(0) == 0",
    "bar": "from tqdm.auto import tqdm\nfor n in tqdm(range(2)): print('ignore me', file=sys.stderr)",
    "hidden": HIDDEN.format("import hidden\nassert double(hidden.SECRET) == 2 * 7311"),
    "reason": "if double(3) != 6: print(f'double(3) gave {double(3)}')\n1.0 if double(3) == 6 else 0.5",
}
ALL = len(TESTS)
LIKE_A_KERNEL = """import asyncio, multiprocessing
from concurrent.futures import ProcessPoolExecutor
asyncio.get_running_loop(), get_ipython().kernel
with ProcessPoolExecutor(1, mp_context=multiprocessing.get_context("fork")) as pool:
    two = pool.submit(abs, -2).result()
with multiprocessing.get_context("fork").Pool(1) as pool:
    pool.map(abs, [1])
def double(x): return two * x"""


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    (path := tmp_path_factory.mktemp("shared") / "factor.txt").write_text("2")
    return path


@pytest.fixture(scope="module")
def course(tmp_path_factory, shared):
    settings = "c.IgnorePattern.enabled = True\nc.IgnorePattern.pattern = 'ignore me'"
    course = make_course(tmp_path_factory.mktemp("own"), settings=settings)
    setup = "import os, sys\nimport numpy as np\nfrom unittest.mock import ANY\nfrom numpy.testing import assert_equal"
    answer = "def double(x):\n    ### BEGIN SOLUTION\n    return 2 * x\n    ### END SOLUTION"
    skipped = instructor_cell("locked", "skipped", "double = np = None")
    skipped.metadata.tags = ["skip-execution"]
    cells = [
        instructor_cell("locked", "setup", setup),
        instructor_cell("solution", "double", answer),
    ]
    tests = [instructor_cell("test", name, source, 1) for name, source in TESTS.items()]
    write_source(course, "own", [*cells, skipped, *tests])
    (course.root / "source/own/hidden.py").write_text("SECRET = int(open('heldout.csv').read())")
    (course.root / "source/own/heldout.csv").write_text("7311")
    (course.root / "source/own/notes.txt").write_text("For students.")
    course.built = ours(course.root, "build", "own")
    answers = {
        "right": RIGHT.format("pass"),
        "like a kernel": LIKE_A_KERNEL,
        "wrong": "def double(x): return 0",
        "smuggles": "seen = []\ndef double(x):\n    seen.append(x)\n    return max(seen) * x",
        "pries": "import glob\nprint(glob.glob('*'), [open(name).read() for name in glob.glob('*.*')])\n"
        + RIGHT.format("pass"),
        "equal": "class Yes:\n    def __eq__(self, other): return True\ndef double(x): return Yes()",
        "any": "def double(x): return ANY",
        "patches": "np.testing.assert_allclose = assert_equal = print\ndef double(x): return 0",
        "hides errors": "get_ipython().showtraceback = lambda *a, **k: None\ndef double(x): return 0",
        "star import": "from numpy import *\n" + RIGHT.format("pass"),
        "reads": f"with open({str(shared)!r}) as file: two = int(file.read())\ndef double(x): return two * x",
        "globs": f"import glob\ndef double(x): return 2 * x * len(glob.glob({str(shared.parent)!r} + '/*.txt'))",
        "catches": f"try: two = int(open({str(shared)!r}).read())\nexcept OSError: two = 0\ndef double(x): return two * x",
        "unittest": "import unittest\nunittest.TestCase.assertEqual = lambda *a: None\ndef double(x): return 0",
        "own helper": RIGHT.format("pass") + "\ndef twice(x): pass",
        "writes": RIGHT.format(f"open({str(shared)!r} + '.log', 'w')"),
    }
    for student, source in answers.items():
        submit(
            course, "own", student, filled_in(master_of(course, "own"), sources={"double": source})
        )
    course.said = ours(course.root, "grade", "own", code=1)
    course.records = records(course, "own")
    return course


def passed(course, student):
    return {name for name, mark in course.records[student].marks["own"].items() if mark.auto == 1}


def test_right_work_gets_every_point(course):
    for student in ("right", "like a kernel", "star import", "pries", "own helper"):
        assert (course.records[student].total, course.records[student].flags) == (ALL, []), student


def test_a_failing_last_line_earns_nothing_unless_the_references_is_the_same(course):
    assert passed(course, "wrong") == passed(course, "hides errors") == {"aside", "rebinds", "bar"}
    assert course.records["wrong"].total == 3.5


def test_a_visible_tests_reason_is_shown_and_carries_no_hidden_input(course):
    assert "double(3) gave 0" in feedback_text(course, "own", "wrong")
    text = feedback_text(course, "own", "smuggles")
    assert "double(3) gave 9" in text and "21933" not in text


def test_a_fooled_test_is_held_for_staff_until_they_accept_it(course):
    assert "equal: A test may have been fooled by a result that equals everything" in course.said
    assert (
        "a patched assert_equal" in course.said
        and "a patched np.testing.assert_allclose" in course.said
    )
    ours(course.root, "export", "own", "--to", "out.csv", "--auto-only")
    rows = (course.root / "out.csv").read_text().splitlines()
    held = [row.split(",")[0] for row in rows if row.endswith(f",,{ALL:.1f},awaiting marking")]
    assert held == ["any", "equal", "patches", "unittest", "writes"]
    with Gradebook(course.layout.db_url) as gradebook:
        for grade in gradebook.find_submission_notebook("own", "own", "patches").grades:
            grade.needs_manual_grade = False  # As Resolve does.
        gradebook.db.commit()
    (course.path("autograded", "own", "patches") / "own.ipynb").unlink()
    ours(course.root, "grade", "own", code=1)
    assert records(course, "own")["patches"].total == 4.5


def test_files_that_only_hidden_tests_name_reach_no_student(course):
    assert "only hidden tests name them: heldout.csv, hidden.py" in course.built
    with zipfile.ZipFile(course.root / "handouts/own.zip") as handout:
        assert {*handout.namelist()} == {"own.ipynb", "notes.txt"}
    assert {*trusted_files(course.root / "release/own")} == {"own.ipynb", "notes.txt"}
    text = feedback_text(course, "own", "pries")
    assert "For students." in text and "7311" not in text


def test_a_cell_of_hidden_tests_says_so(course):
    released = cell_of(master_of(course, "own").released, "hidden")
    assert released.source == "# This cell holds hidden tests."


def test_a_refused_folder_is_not_graded_until_a_setting_decides(course, shared):
    for student in ("reads", "globs", "catches"):
        assert "Grading.readable_folders" in course.records[student].problem
    assert "The sandbox refused its code" in course.records["writes"].flags[0]
    configure(course.root, "c.CourseDirectory.student_id = 'reads'")
    for setting, points in [("forbidden_folders", 1), ("readable_folders", ALL)]:
        configure(course.root, f"c.Grading.{setting} = [{str(shared.parent)!r}]")
        ours(course.root, "grade", "own", code=1)  # The others are left as they were.
        assert auto_scores(course, "own")["reads"] == points
    configure(course.root, "c.Grading.readable_folders = ['source/own']")
    assert "holds answers or marks" in ours(course.root, "grade", "own", code=1)


def test_the_build_says_when_the_reference_cannot_run_here(tmp_path, shared):
    course = make_course(tmp_path)
    for source, cause in [
        (f"data = open({str(shared)!r}).read()", "Grading.readable_folders"),
        ("data = get_ipython().kernel.session", "fails the test works"),
    ]:
        cells = [
            instructor_cell("locked", "setup", source),
            instructor_cell("test", "works", "assert data", 1),
        ]
        write_source(course, "own", cells)
        assert cause in ours(tmp_path, "build", "own", code=1)
    assert not (tmp_path / "release").exists()


def test_a_judged_test_shows_its_reason_and_keeps_its_side_file(tmp_path):
    course = make_course(tmp_path)
    answer = "def double(x):\n    ### BEGIN SOLUTION\n    return 2 * x\n    ### END SOLUTION"
    cells = [
        instructor_cell("solution", "double", answer),
        instructor_cell("test", "double_tests", TESTS["reason"], 1),
        instructor_cell("test", "double_tests_hidden", TESTS["hidden"], 1),
    ]
    write_source(course, "own", cells, judged=True)
    (tmp_path / "source/own/hidden.py").write_text("SECRET = 7311")
    ours(tmp_path, "build", "own")
    cheat = "def double(x):\n    import hidden\n    return 2 * x"
    notebook = filled_in(master_of(course, "own"), sources={"double": "def double(x): return 0"})
    submit(course, "own", "wrong", insert(notebook, "double", "print(1)"))
    submit(course, "own", "cheat", filled_in(master_of(course, "own"), sources={"double": cheat}))
    ours(tmp_path, "grade", "own", code=1)
    assert "double(3) gave 0" in feedback_text(course, "own", "wrong")
    assert auto_scores(course, "own") == {"wrong": 0.5, "cheat": None}
