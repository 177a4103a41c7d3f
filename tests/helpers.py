"""Drive the real commands, and write notebooks as students and instructors would."""

import contextlib
import functools
import html
import json
import os
import re
import subprocess
import sysconfig
import tempfile
import time
from pathlib import Path

import nbformat
import psutil
from click.testing import CliRunner
from nbclient import NotebookClient
from nbgrader.api import Gradebook
from nbgrader.apps.api import NbGraderAPI

from decision_tree.course.build import build
from decision_tree.course.cli import main
from decision_tree.course.folder import Course
from decision_tree.course.made_up import filled_in
from decision_tree.grading.files import trusted_files, write_files
from decision_tree.grading.notebook.cells import grade_id, new_cell

ROOT = Path(__file__).parents[1]
SCRIPTS = Path(sysconfig.get_path("scripts"))
ASSIGNMENTS = Course(ROOT).assignments()
TWO_CLASSES = (
    "def impurity(y, y_counts=None):\n    p = np.mean(y == y[0])\n    return 2 * p * (1 - p)"
)
SHORT_LIMITS = "c.Grading.check_seconds = 1\nc.Grading.cell_seconds = 1\n"


def run(folder, *command, code=0, scripts=SCRIPTS, env=None):
    """Run an installed command, check its exit code, and return all that it printed."""
    done = subprocess.run(
        [scripts / command[0], *map(str, command[1:])],
        cwd=folder,
        env=os.environ | (env or {}),
        text=True,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    )
    assert code is None or done.returncode == code, done.stdout
    return done.stdout


def ours(folder, *arguments, code=0):
    """Like `run(folder, "decision-tree", ...)`, without the two seconds of imports."""
    with contextlib.chdir(folder):
        done = CliRunner().invoke(main, [*map(str, arguments)], catch_exceptions=False)
    assert done.exit_code == code, done.output
    return done.output


def in_kernel(notebook, folder, allow_errors=False):
    """Run `notebook` in a real kernel, whose timer may cut one `print` into two outputs."""
    return NotebookClient(
        notebook,
        allow_errors=allow_errors,
        coalesce_streams=True,
        resources={"metadata": {"path": folder}},
    ).execute()


def ends(pid):
    """Whether a process ends soon. It may vanish at any point, or stay a zombie in a container."""
    with contextlib.suppress(psutil.NoSuchProcess):
        process, deadline = psutil.Process(pid), time.monotonic() + 20
        while process.status() != psutil.STATUS_ZOMBIE:
            if time.monotonic() > deadline:
                return False
            time.sleep(0.01)
    return True


@functools.cache
def can_mount():
    return subprocess.getstatusoutput("unshare --mount true")[0] == 0


@functools.cache
def empty_gradebook():
    """nbgrader takes two seconds to make one."""
    with tempfile.TemporaryDirectory() as folder:
        Gradebook(f"sqlite:///{folder}/empty.db").close()
        return Path(folder, "empty.db").read_bytes()


@functools.cache
def built_course(assignments, settings):
    """The files of a new course. A build takes seconds, so tests share its result."""
    with tempfile.TemporaryDirectory() as name:
        Course.create(folder := Path(name))
        configure(folder, settings)
        (folder / "gradebook.db").write_bytes(empty_gradebook())
        for assignment in assignments:
            build(Course(folder), assignment)
        return trusted_files(folder)


def make_course(folder, *assignments, settings=""):
    write_files(folder, built_course(assignments, settings))
    return Course(folder)


def release_of(course, assignment):
    build(course, assignment)
    return trusted_files(course.path("release", assignment))


def with_exchange(folder, *assignments):
    """A course and a student's home folder, which share an exchange."""
    exchange, cache, home = (folder / name for name in ("exchange", "cache", "home"))
    shared = f"c.Exchange.root = {str(exchange)!r}\nc.Exchange.cache = {str(cache)!r}"
    exchange.mkdir()
    home.mkdir()
    configure(home, f"{shared}\nc.CourseDirectory.course_id = 'decision-trees'")
    return make_course(folder / "course", *assignments, settings=shared), home


def configure(folder, settings):
    with (folder / "nbgrader_config.py").open("a") as config:
        config.write(f"\n{settings}\n")


def master_of(course, name):
    with course.store() as store:
        return next(master for master in store.masters() if master.name == name)


def records(course, assignment):
    with course.store() as store:
        return store.records(assignment)


def auto_scores(course, assignment):
    """Each student's autograded points, read with nbgrader's own API. None if there are none."""
    with Gradebook(course.layout.db_url) as gradebook:
        scores = {
            submission.student.id: [
                g.auto_score
                for nb in submission.notebooks
                for g in nb.grades
                if g.auto_score is not None
            ]
            for submission in gradebook.assignment_submissions(assignment)
        }
    return {student: sum(found) if found else None for student, found in scores.items()}


def buttons(course):
    """What Formgrader's pages call, with the settings as they are now."""
    course = Course(course.root)
    return NbGraderAPI(course.layout, parent=course.app)


def mark(course, assignment, student, cell, score, comment=None):
    """Do what Formgrader does when a marker enters a score."""
    with Gradebook(course.layout.db_url) as gradebook:
        grade = gradebook.find_grade(cell, assignment, assignment, student)
        grade.manual_score, grade.needs_manual_grade = score, False
        if comment:
            gradebook.find_comment(cell, assignment, assignment, student).manual_comment = comment
        gradebook.db.commit()


def submit(course, assignment, student, files):
    """`files` is a notebook, or maps names to notebooks, text, bytes or a symlink's target."""
    folder = course.path("submitted", assignment, student)
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in ({f"{assignment}.ipynb": files} if "cells" in files else files).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, Path):
            (folder / name).symlink_to(content)
        else:
            (folder / name).write_bytes(as_bytes(content))


def write_answer(course, student, text):
    """Hand in a right `warmup`, with this written answer."""
    notebook = filled_in(master_of(course, "warmup"), sources={"written_answer": text})
    submit(course, "warmup", student, notebook)


def written_scores(course):
    marks = {s: r.marks["warmup"]["written_answer"] for s, r in records(course, "warmup").items()}
    return {student: mark.score for student, mark in marks.items() if not mark.awaiting}


def as_bytes(content):
    content = json.dumps(content, indent=1) if isinstance(content, dict) else content
    return content.encode() if isinstance(content, str) else content


def cell_of(notebook, name):
    return next(cell for cell in notebook.cells if grade_id(cell) == name)


def insert(notebook, name, source, after=True, kind="code"):
    notebook.cells.insert(
        notebook.cells.index(cell_of(notebook, name)) + after, new_cell(kind, source)
    )
    return notebook


def feedback_html(course, assignment, student):
    return (course.path("feedback", assignment, student) / f"{assignment}.html").read_text()


def feedback_text(course, assignment, student):
    body = feedback_html(course, assignment, student).partition("<body>")[2]
    return html.unescape(re.sub("<[^>]*>", "", body))


def autograded(course, assignment, student):
    return nbformat.read(course.path("autograded", assignment, student) / f"{assignment}.ipynb", 4)


def instructor_cell(kind, name, source, points=None):
    """`kind` is "locked", "solution", "test" or "written"."""
    cell = (nbformat.v4.new_markdown_cell if kind == "written" else nbformat.v4.new_code_cell)(
        source, id=name
    )
    solution = kind in ("solution", "written")
    cell.metadata.nbgrader = {
        "grade": points is not None,
        "grade_id": name,
        "locked": not solution,
        "solution": solution,
        "schema_version": 3,
    } | ({} if points is None else {"points": points})
    return cell


def write_source(course, assignment, cells, name=None, **options):
    kernel = {"name": "python3", "language": "python", "display_name": "Python 3"}
    path = course.path("source", assignment) / f"{name or assignment}.ipynb"
    path.parent.mkdir(exist_ok=True)
    metadata = {"kernelspec": kernel, "decision_tree": options}
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=metadata), path)


def edit_source(course, assignment, edit):
    path = course.path("source", assignment) / f"{assignment}.ipynb"
    notebook = nbformat.read(path, 4)
    edit(notebook)
    nbformat.write(notebook, path)
