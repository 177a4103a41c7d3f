"""The package outside its checkout. Its dependencies are borrowed, so nothing is downloaded twice."""

import ast
import importlib.metadata
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import tomllib
import venv

import pytest
from helpers import ASSIGNMENTS, ROOT, auto_scores, master_of, ours, run, submit

from decision_tree.course import made_up
from decision_tree.course.folder import Course
from decision_tree.course.made_up import filled_in

PRIVATE = [
    "gradebook.db",
    "gradebook.db.1.backup",
    "grades.csv",
    "download.zip",
    "reports/warmup.html",
]
PRIVATE += [
    f"{step}/ada/warmup/warmup.ipynb"
    for step in ("submitted", "autograded", "feedback", "originals")
]


def git(folder, *arguments):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.org"]
    return subprocess.check_output(["git", *identity, *arguments], cwd=folder, text=True)


@pytest.fixture(scope="module")
def scripts(tmp_path_factory):
    """A new environment, with the package built as a wheel from a local git URL."""
    folder = tmp_path_factory.mktemp("install")
    ignored = shutil.ignore_patterns(".git", ".venv", "demo", ".*_cache", "__pycache__")
    shutil.copytree(ROOT, folder / "repo", ignore=ignored)
    for step in (["init", "-q"], ["add", "-A"], ["commit", "-qm", "All"]):
        git(folder / "repo", *step)
    venv.create(folder / "env", symlinks=True)
    python = folder / "env/bin/python"
    pip = [sys.executable, "-m", "pip", "--python", python, "install", "-q", "--no-deps"]
    subprocess.run([*pip, f"git+file://{folder / 'repo'}"], check=True)
    (packages,) = folder.glob("env/lib/*/site-packages")
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    return folder / "env/bin"


def installed(folder, scripts, *arguments):
    path = {"PATH": sysconfig.get_path("scripts") + os.pathsep + os.defpath}
    return run(folder, "decision-tree", *arguments, scripts=scripts, env=path)


def test_init_and_grade_work_and_the_installed_reference_is_out_of_reach(scripts, tmp_path):
    said = installed(tmp_path, scripts, "init", "course")
    assert "will be confined" in said and "c.Exchange.root" in said
    course = Course(tmp_path / "course")
    assert course.assignments() == ASSIGNMENTS
    master = master_of(course, "warmup")
    (reference,) = scripts.parent.glob("lib/*/site-packages/decision_tree/solutions/warmup.py")
    borrowed = f"exec(open({str(reference)!r}).read().replace('..kit', 'decision_tree'))"
    submit(course, "warmup", "ada", filled_in(master))
    submit(course, "warmup", "eve", filled_in(master, sources={"impurity": borrowed}))
    installed(course.root, scripts, "grade", "warmup")
    assert auto_scores(course, "warmup") == {"ada": 6, "eve": 4}

    git(course.root, "init", "-q")
    for folder in (course.root, scripts.parents[1] / "repo"):
        assert git(folder, "check-ignore", *PRIVATE).split() == PRIVATE


def test_the_installed_demo_grades_its_class(scripts, tmp_path):
    """Of one assignment, to save time."""
    (source,) = scripts.parent.glob(
        "lib/*/site-packages/decision_tree/course/template_files/source"
    )
    whole = source.rename(tmp_path / "whole")
    shutil.copytree(whole / "warmup", source / "warmup")
    said = installed(tmp_path, scripts, "demo")
    shutil.copytree(whole, source, dirs_exist_ok=True)
    assert "warmup: 29 graded" in said and "Each student's feedback is in demo/feedback" in said
    assert len(set(auto_scores(Course(tmp_path / "demo"), "warmup").values())) > 3


def test_the_demo_covers_every_assignment(tmp_path, monkeypatch):
    monkeypatch.setattr(made_up, "STUDENTS", dict([*made_up.STUDENTS.items()][:2]))
    said = ours(tmp_path, "demo")
    assert "warmup: 2 graded" in said
    assert all(re.search(rf"\n{name}( +[\d.]+){{2}}  of \d", said) for name in ASSIGNMENTS[1:])


def test_every_package_that_we_import_is_declared():
    needs = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    declared = {re.match(r"[\w-]+", need)[0] for need in needs}
    trees = [ast.parse(path.read_text()) for path in ROOT.glob("decision_tree/**/*.py")]
    nodes = [node for tree in trees for node in ast.walk(tree)]
    names = {n.module for n in nodes if isinstance(n, ast.ImportFrom) and not n.level}
    names |= {alias.name for n in nodes if isinstance(n, ast.Import) for alias in n.names}
    tops = {name.partition(".")[0] for name in names} - {*sys.stdlib_module_names, "decision_tree"}
    owners = importlib.metadata.packages_distributions()
    assert {owners[top][0].lower().replace("_", "-") for top in tops} - declared == set()
