"""An instructor's own notebook, with asserts, shared state and side files."""

import re
import shutil

import nbformat
import pytest
from helpers import (
    SHORT_LIMITS,
    auto_scores,
    autograded,
    cell_of,
    feedback_text,
    in_kernel,
    insert,
    instructor_cell,
    make_course,
    master_of,
    ours,
    release_of,
    run,
    submit,
    write_source,
)

from decision_tree.course.batch import grade
from decision_tree.course.build import build
from decision_tree.course.made_up import filled_in

HIDDEN = "\n### BEGIN HIDDEN TESTS\n{}\n### END HIDDEN TESTS"
CELLS = [
    instructor_cell(
        "locked",
        "setup",
        "import sys\nimport numpy as np\nfrom helper import UNIT\ndata = np.loadtxt('data.txt')",
    ),
    instructor_cell(
        "solution",
        "first",
        "def mean(xs):\n    ### BEGIN SOLUTION\n    return sum(xs) / len(xs)\n    ### END SOLUTION",
    ),
    instructor_cell(
        "test",
        "first_tests",
        "result = mean(data)\nassert result == 2 * UNIT, 'not the mean'"
        + HIDDEN.format("assert mean([7311, 7313]) == 7312"),
        2,
    ),
    instructor_cell(
        "solution",
        "second",
        "### BEGIN SOLUTION\nclass Stack(list):\n    push = list.append\n### END SOLUTION",
    ),
    instructor_cell("test", "state", "stack = Stack()\nstack.push(3)", 1),
    instructor_cell(
        "test", "partial", "assert stack == [3]\n0.5 if hasattr(stack, 'peek') else 0.25", 1
    ),
    instructor_cell(
        "test", "complains", "if not isinstance(stack, list): print('no', file=sys.stderr)", 1
    ),
    instructor_cell("written", "why", "Because.", 1),
]
OUTPUTS = [
    "print('a'); print('b', file=sys.stderr); 1 + 1",
    "from IPython.display import HTML, Markdown, clear_output, display\ndisplay(HTML('<b>x</b>'), Markdown('*y*'), {'k': [1]})",
    "print('gone'); clear_output(); print('kept')",
    "handle = display('old', display_id=True); handle.update('new')",
    "%matplotlib inline\nimport matplotlib.pyplot as plt\nplt.plot([1, 2]); plt.show(); plt.bar([1], [2]);",
    "%%capture caught\nprint('quiet')",
    "caught.stdout",
    "%%writefile made.py\nVALUE = 5",
    "import made\n!echo {made.VALUE}",
    "%env SOME_NAME=1",
    "print('before'); 1 / 0; print('after')",
    "def f(:",
    "import asyncio\nawait asyncio.sleep(0, 'slept')",
    "_",
]
MEAN = "def mean(xs):\n    {}\n    return sum(xs) / len(xs)"


def submissions(master):
    def solved(**sources):
        return filled_in(master, sources=sources)

    stub = cell_of(master.released, "first").source
    reordered, duplicated, shown = solved(), solved(), solved()
    reordered.cells.reverse()
    edited = solved()
    cell_of(edited, "first_tests").source += "\ndata = [5, 5]"
    duplicated.cells.append(cell_of(duplicated, "state"))
    for source in reversed(OUTPUTS):
        insert(shown, "setup", source)
    spy = solved(
        first="seen = []\ndef mean(xs):\n    seen.append(xs); print(xs)\n    if xs[0] > 9: raise ValueError(xs)\n    return 2"
    )
    return {
        "right": (solved(), 4.25),
        "blank": (master.released, 0),
        "wrong": (solved(first="def mean(xs): return 0"), 2.25),
        "not a list": (
            solved(second="class Stack:\n    push = peek = print\n    __eq__ = lambda *a: True"),
            3.5,
        ),
        "warns": (solved(first=MEAN.format("np.log(0); print('x', file=sys.stderr)")), 4.25),
        "loops": (solved(first=MEAN.format("while True: pass")), 2.25),
        "crashes": (solved(first=MEAN.format("import os; os._exit(1)")), 2.25),
        "before the stub": (
            insert(solved(first=stub), "first", MEAN.format("pass"), after=False),
            4.25,
        ),
        "at the end": (insert(solved(first=stub), "why", MEAN.format("pass")), 4.25),
        "shadows a module": (insert(solved(first=MEAN.format("np.pi")), "first", "np = 3"), 4.25),
        "edits a test": (edited, 4.25),
        "imports what is ignored": (solved(first="from secret import mean"), None),
        "reordered": (reordered, 4.25),
        "duplicated": (duplicated, 4.25),
        "outputs": (shown, 4.25),
        "spy": (insert(spy, "why", "print(seen)"), 2.25),
        "edits side files": (
            {"own.ipynb": solved(), "data.txt": "0", "helper.py": "UNIT = 0"},
            4.25,
        ),
    }


def own_course(folder, settings=""):
    course = make_course(folder, settings=f"{settings}\nc.CourseDirectory.ignore = ['secret.py']")
    write_source(course, "own", CELLS)
    (folder / "source/own/data.txt").write_text("1 2 3")
    (folder / "source/own/helper.py").write_text("UNIT = 1")
    (folder / "source/own/secret.py").write_text("def mean(xs): return sum(xs) / len(xs)")
    build(course, "own")
    return course


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    course = own_course(tmp_path_factory.mktemp("own"), SHORT_LIMITS)
    for student, (files, _) in submissions(master_of(course, "own")).items():
        submit(course, "own", student, files)
    grade(course, "own")
    return course


def test_marks_are_fair(course):
    expected = {
        student: points for student, (_, points) in submissions(master_of(course, "own")).items()
    }
    assert auto_scores(course, "own") == expected
    assert ours(course.root, "verify", "own", code=1).count("FAIL") == 1  # 0.25 of 1.


def test_honest_work_gets_what_stock_nbgrader_gives(course, tmp_path):
    stock, students = own_course(tmp_path), ["right", "wrong", "not a list"]
    (tmp_path / "nbgrader_config.py").write_text("")
    for student in students:
        shutil.copytree(
            course.path("submitted", "own", student), stock.path("submitted", "own", student)
        )
    run(tmp_path, "nbgrader", "autograde", "own")
    assert auto_scores(stock, "own") == {
        student: auto_scores(course, "own")[student] for student in students
    }


def test_feedback_names_a_visible_failure_and_nothing_hidden(course):
    assert "This line failed: assert result == 2 * UNIT" in feedback_text(course, "own", "wrong")
    assert "ran for more than 1 s" in feedback_text(course, "own", "loops")
    text = feedback_text(course, "own", "spy")
    assert "A hidden test failed" in text and "731" not in text


def essence(output):
    if output.output_type == "stream":
        return output.name, output.text.replace("\r", "")
    if output.output_type == "error":
        return "error", output.ename
    return output.output_type, {
        kind: kind == "image/png" or re.sub("0x\\w+", "", text)
        for kind, text in output.data.items()
    }


def test_outputs_are_those_of_a_real_kernel(course, tmp_path):
    real = nbformat.v4.new_notebook(
        cells=[nbformat.v4.new_code_cell(source) for source in ["import sys", *OUTPUTS]]
    )
    in_kernel(real, tmp_path, allow_errors=True)
    mine = {cell.source: cell for cell in autograded(course, "own", "outputs").cells}
    for cell in real.cells[1:]:
        assert sorted(map(essence, mine[cell.source].outputs), key=str) == sorted(
            map(essence, cell.outputs), key=str
        ), cell.source


def test_an_assignment_may_have_several_notebooks(tmp_path):
    course = make_course(tmp_path)
    for name in ("one", "two"):
        answer = instructor_cell(
            "solution", name, f"### BEGIN SOLUTION\n{name} = 5\n### END SOLUTION"
        )
        write_source(
            course,
            "pair",
            [answer, instructor_cell("test", f"{name}_tests", f"assert {name} == 5", 1)],
            name,
        )
    build(course, "pair")
    one, two = (filled_in(master_of(course, name)) for name in ("one", "two"))
    submit(course, "pair", "both", {"one.ipynb": one, "second.ipynb": two})
    submit(course, "pair", "half", {"two.ipynb": two})
    summary = grade(course, "pair")
    assert auto_scores(course, "pair") == {"both": 2, "half": 1}
    assert summary.records["half"].flags == ["one.ipynb was not handed in, and counts as blank."]

    shutil.rmtree(tmp_path / "autograded")
    submit(course, "pair", "plain", {"two.ipynb": two})
    run(tmp_path, "nbgrader", "autograde", "pair", "--student", "plain")
    assert grade(course, "pair").records["plain"].total == 1


def test_neighbouring_exercises_are_not_confused(tmp_path):
    def answer(name, source):
        return instructor_cell("solution", name, f"### BEGIN SOLUTION\n{source}\n### END SOLUTION")

    def hidden(name, source):
        return instructor_cell("test", name, HIDDEN.format(source).strip(), 1)

    twice = "def f():\n    ### BEGIN SOLUTION\n    return 1\n    ### END SOLUTION"
    course = make_course(tmp_path)
    cells = [
        answer("q1", "x = 1"), hidden("t1", "assert x == 1"),
        answer("q2", "x = 2"), hidden("t2", "assert x == 2"),
        instructor_cell("locked", "derived", "doubled = x * 2"),
        answer("q3", "n = doubled"), hidden("t3", "assert n == 4"),
        instructor_cell("solution", "q4", twice), instructor_cell("test", "t4", "assert f()", 1),
        instructor_cell("solution", "q5", twice), instructor_cell("test", "t5", "assert f() == 1", 1),
        instructor_cell("written", "w1", "![](attachment:model.png)", 1), instructor_cell("written", "w2", "Model.", 1),
    ]  # fmt: skip
    cells[-2].attachments = {"model.png": {"image/png": "c2VjcmV0"}}
    write_source(course, "own", cells)
    assert "c2VjcmV0" not in release_of(course, "own")["own.ipynb"].decode()
    master = master_of(course, "own")
    stubs = {name: cell_of(master.released, name).source for name in ("q3", "q5")}
    stripped = filled_in(master, sources={"w1": "First.", "w2": "Second."})
    for cell in stripped.cells:
        del cell["metadata"], cell["id"]
    submit(course, "own", "stripped", stripped)
    submit(
        course,
        "own",
        "skips two",
        insert(filled_in(master, sources=stubs), "q1", "n = 10", after=False),
    )
    (tmp_path / "submitted/stray").mkdir()
    (tmp_path / "submitted/stray/own.ipynb").touch()
    assert "Not looked at: submitted/stray/own.ipynb" in ours(tmp_path, "grade", "own")
    assert auto_scores(course, "own") == {"stripped": 5, "skips two": 3}
    assert cell_of(autograded(course, "own", "stripped"), "w2").source == "Second."


def test_tests_may_patch_builtins_and_answers_may_reuse_names(tmp_path):
    pairs = {
        "def ask(): return input()": "from unittest.mock import patch\n"
        "with patch('builtins.input', return_value='a'): assert ask() == 'a'",
        "print(max(1, 2))\nfor n in 1, 9:\n    max = n": "assert max == 9",
        "def area(r): return r\nif area(1):\n    area = 4": "assert area == 4",
        "query = 'SELECT name FROM people WHERE age > 30'": "assert 'age' in query",
        "import getpass\nuser = getpass.getuser()": "assert user",
    }
    course, cells = make_course(tmp_path), []
    for n, (answer, test) in enumerate(pairs.items()):
        solution = f"### BEGIN SOLUTION\n{answer}\n### END SOLUTION"
        cells += [instructor_cell("solution", f"a{n}", solution)]
        cells += [instructor_cell("test", f"t{n}", test, 1)]
    write_source(course, "own", cells)
    build(course, "own")
    submit(course, "own", "ada", filled_in(master_of(course, "own")))
    grade(course, "own")
    assert auto_scores(course, "own") == {"ada": len(pairs)}
