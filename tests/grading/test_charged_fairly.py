"""A student is charged only for what their own code does, repeatably, and stops nobody else."""

import multiprocessing
import os
import signal
import sqlite3
import subprocess
import threading
import time
from contextlib import closing

import psutil
import pytest
from cases import BODY, HEAD
from helpers import (
    SCRIPTS,
    SHORT_LIMITS,
    auto_scores,
    feedback_text,
    make_course,
    master_of,
    ours,
    records,
    submit,
)

from decision_tree.course import workers
from decision_tree.course.batch import grade
from decision_tree.course.made_up import filled_in
from decision_tree.grading.feedback import markup, page
from decision_tree.grading.notebook.cells import exercise_of, new_cell

# Right, but each call on the visible loans waits, under a name by which a test can find it.
WAITS = (
    HEAD
    + "    import ctypes, time\n    if len(y) == 7:\n"
    + "        ctypes.CDLL(None).prctl(15, b'waiting'); time.sleep(0.7)\n"
    + BODY
)


@pytest.fixture
def course(tmp_path):
    return make_course(tmp_path, "warmup", settings=SHORT_LIMITS)


def hand_in(course, student, assignment="warmup", **sources):
    submit(course, assignment, student, filled_in(master_of(course, assignment), sources=sources))


def waiting_student(grader):
    deadline = time.monotonic() + 60
    while time.monotonic() < deadline:
        for process in psutil.Process(grader).children(recursive=True):
            try:
                if process.name() == "waiting":
                    return process
            except psutil.Error:
                pass
        time.sleep(0.01)
    raise TimeoutError


def test_a_wrong_pasted_function_costs_nothing_or_is_listed(tmp_path):
    course = make_course(tmp_path, "pruning")
    one_row = (
        "def one(tree, row):\n    while not isinstance(tree, Leaf):\n"
        "        tree = tree.left if row[tree.dim] < tree.pos else tree.right\n    return tree.label\n"
    )
    as_list = one_row + "def predict(tree, X): return [one(tree, row) for row in X]"
    pops = "def count_errors(tree, X, y):\n    given = predict(tree, X)\n    return sum(given.pop(0) != label for label in y)"
    hand_in(course, "pops", "pruning", predict=as_list, count_errors=pops)
    hand_in(course, "pops an array", "pruning", count_errors=pops)
    helper = "def count_errors(tree, X, y): return sum(one(tree, r) != k for r, k in zip(X, y))"
    hand_in(course, "helper", "pruning", predict=as_list, count_errors=helper)
    said = ours(tmp_path, "grade", "pruning")
    lost = {
        student: {exercise_of(c) for c, m in record.marks["pruning"].items() if m.auto == 0}
        for student, record in records(course, "pruning").items()
    }
    assert lost == {"pops": set(), "pops an array": {"count_errors"}, "helper": {"count_errors"}}
    assert "helper: count_errors shares one with predict" in said and said.count("shares") == 1


def test_a_huge_by_hand_value_costs_only_itself(tmp_path):
    course = make_course(tmp_path, "entropy")
    hand_in(course, "ada", "entropy", entropy_by_hand="entropy_by_hand = np.ones(2_250_000)")
    assert grade(course, "entropy").records["ada"].so_far == 11
    assert "entropy_by_hand could not be read" in feedback_text(course, "entropy", "ada")


@pytest.mark.parametrize("blow", ["SIGKILL", "SIGINT", "SIGSTOP", "the warm process too"])
def test_a_stop_from_outside_costs_nothing(course, blow):
    def strike():
        student = waiting_student(os.getpid())
        if blow not in signal.Signals.__members__:
            student.parent().kill()
        student.send_signal(getattr(signal, blow, signal.SIGKILL))
        struck.append(student)

    struck = []
    hand_in(course, "ada", impurity=WAITS)
    (thread := threading.Thread(target=strike)).start()
    assert grade(course, "warmup").records["ada"].so_far == 6
    thread.join()
    assert struck


def test_a_suspended_grader_costs_nothing(course, monkeypatch):
    """The clock's limit is cut from 20 s to 2 s, and the worker is suspended for longer."""

    def suspend():
        student = waiting_student(os.getpid())
        student.suspend()  # So that it is still at work when the grader wakes.
        (worker := psutil.Process(multiprocessing.active_children()[0].pid)).suspend()
        time.sleep(2.2)
        student.resume()
        worker.resume()

    monkeypatch.setattr("decision_tree.grading.sandbox.watchdog.WALL_ALLOWANCE", 2)
    hand_in(course, "ada", impurity=WAITS)
    (thread := threading.Thread(target=suspend)).start()
    assert grade(course, "warmup").records["ada"].so_far == 6
    thread.join()


def test_a_machine_too_busy_to_run_the_code_gives_no_mark(course, monkeypatch):
    monkeypatch.setattr("decision_tree.grading.sandbox.watchdog.WALL_ALLOWANCE", 0.3)
    hand_in(course, "ada", impurity=WAITS)
    assert "too busy" in grade(course, "warmup").records["ada"].problem


def test_a_retry_that_runs_out_of_time_leaves_the_first_result(tmp_path):
    course = make_course(tmp_path, "warmup", settings="c.Grading.submission_seconds = 2")
    notebook = filled_in(master_of(course, "warmup"), sources={"impurity": HEAD + "    return 9"})
    notebook.cells.insert(0, new_cell("code", "import time; time.sleep(1.3)"))
    submit(course, "warmup", "ada", notebook)
    assert grade(course, "warmup").records["ada"].so_far == 2


def test_no_text_stops_or_hangs_the_feedback(course, monkeypatch):
    def chokes(latex, display):
        while latex == "hang":
            pass
        return "<math></math>"

    monkeypatch.setattr(markup, "convert", chokes)
    monkeypatch.setattr(page, "SECONDS", 1)
    hand_in(course, "half a character", impurity=HEAD + '    raise ValueError("oops \\ud83d")')
    hand_in(course, "spaces", written_answer="$$" + " " * 20_000 + "a")
    hand_in(course, "hangs", written_answer="$hang$")
    ours(course.root, "grade", "warmup")
    ours(course.root, "export", "warmup", "--to", "out.csv")
    pages = {
        student: feedback_text(course, "warmup", student) for student in records(course, "warmup")
    }
    assert "ValueError: oops ?" in pages["half a character"]
    assert [student for student in pages if "could not be set out" in pages[student]] == ["hangs"]
    assert "6 of 7 points" in pages["hangs"]


def test_a_submission_that_kills_or_hangs_its_worker_stops_nobody_else(tmp_path, monkeypatch):
    def dies(submission):
        if submission.student == "kills" or (submission.student == "once" and not once.exists()):
            once.touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return real(submission)

    def hangs(notebook, master):
        while any("hang" in cell.source.split() for cell in notebook.cells):
            pass
        return repair(notebook, master)

    from decision_tree.grading.pipeline import repair

    course = make_course(tmp_path, "warmup", settings="c.Grading.submission_seconds = 2")
    real, once = workers.grade, tmp_path / "once"
    monkeypatch.setattr(workers, "grade", dies)
    monkeypatch.setattr("decision_tree.grading.pipeline.repair", hangs)
    for student in ("ada", "kills", "once", "zoe"):
        hand_in(course, student)
    hand_in(course, "hangs", written_answer="hang")
    said = ours(tmp_path, "grade", "warmup", code=1)
    assert "kills: The grader's own process was killed" in said
    assert "hangs: The grader spent over 2 s" in said
    scores = auto_scores(course, "warmup")
    assert scores == {"ada": 6, "hangs": None, "kills": None, "once": 6, "zoe": 6}


def test_a_locked_or_corrupt_gradebook_is_named_in_one_line(course):
    hand_in(course, "ada")
    gradebook = course.root / "gradebook.db"
    (course.root / "nbgrader_config.py").open("a").write(
        f"c.CourseDirectory.db_url = 'sqlite:///{gradebook}?timeout=0.1'"
    )
    with closing(sqlite3.connect(gradebook)) as holder:
        holder.execute("begin exclusive")
        said = ours(course.root, "grade", "warmup", code=1)
    assert said == "Error: The gradebook cannot be used: database is locked.\n"
    gradebook.write_bytes(b"?" * 4096)
    for command in (["grade", "warmup"], ["build"], ["export", "warmup", "--to", "out.csv"]):
        said = ours(course.root, *command, code=1)
        assert said == "Error: The gradebook cannot be used: file is not a database.\n"


def test_ctrl_c_ends_in_one_line(course):
    hand_in(course, "ada", impurity=WAITS)
    grader = subprocess.Popen(
        [SCRIPTS / "decision-tree", "grade", "warmup"],
        cwd=course.root,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    waiting_student(grader.pid)
    os.killpg(grader.pid, signal.SIGINT)
    assert grader.communicate()[1] == "Error: Interrupted. Run the command again to finish.\n"
    assert auto_scores(course, "warmup") == {}
