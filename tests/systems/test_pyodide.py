"""Each assignment's one-file notebook in real Pyodide, the Python of JupyterLite, under Node."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
from collections import defaultdict
from pathlib import Path

import nbformat
import pytest
from helpers import ASSIGNMENTS, make_course, master_of

from decision_tree.answers import load_bank
from decision_tree.grading.notebook.cells import exercise_of, grade_id, role

PYODIDE, NUMPY = "pyodide@314.0.8", "numpy==2.6.0"
WHEEL = ["--python-version=3.14", "--platform=pyemscripten_2026_0_wasm32", "--only-binary=:all:"]
DRIVER = Path(__file__).with_name("pyodide_driver.mjs")
ENDLESS = {
    "loop": "while True: pass",
    "loop that catches everything": "while True:\n        try: sum(n for n in range(99))\n        except: pass",
    "recursion": "return NAME(*args, **kwargs)",
    "recursion through map": "return list(map(NAME, [0]))",
    "recursion in a generator": "return sum(NAME(*args, **kwargs) for _ in args)",
}


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    if not shutil.which("npm"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("No Node: npm is missing.")
    folder = tmp_path_factory.mktemp("pyodide")
    npm = ["npm", "install", "--prefix", folder, "--no-audit", "--no-fund", "--ignore-scripts"]
    subprocess.run([*npm, PYODIDE], check=True)
    pip = [sys.executable, "-m", "pip", "download", "--quiet", "--no-deps", "--dest", folder]
    subprocess.run([*pip, *WHEEL, NUMPY], check=True)
    return folder


class Sitting:
    """A student works through the notebook rightly, then tries wrong answers in the same kernel."""

    def __init__(self, course, assignment):
        self.master = master = master_of(course, assignment)
        self.steps = []
        for cell in nbformat.read(course.root / f"handouts/{assignment}.ipynb", 4).cells:
            if cell.cell_type == "code":
                source = master.solution(grade_id(cell)) if role(cell) == "answer" else cell.source
                self.steps.append(("checks" if role(cell) == "test" else "other cells", source))

        self.mistakes = {}  # The first in the bank, for each exercise.
        for answer in load_bank(course.root, assignment):
            if answer.hint and answer.exercise not in self.mistakes:
                self.mistakes[answer.exercise] = answer
                self.try_answer(
                    answer, answer.exercise, answer.write(master.solution(answer.exercise))
                )

        self.steps.append(
            ("other cells", "import decision_tree; decision_tree.checks.SECONDS = 0.1")
        )
        name = next(name for name in map(exercise_of, master.tests) if name in master.functions)
        for kind, body in ENDLESS.items():
            self.try_answer(
                kind, name, f"def NAME(*args, **kwargs):\n    {body}".replace("NAME", name)
            )
        self.steps.append(("answers", "def spin():\n    while True: pass"))
        self.steps.append(("experiment", "with decision_tree.experiment(0.1):\n    spin()"))

    def try_answer(self, label, exercise, source):
        checks = [
            c.source for name, c in self.master.tests.items() if exercise_of(name) == exercise
        ]
        self.steps += [("answers", source), *((label, check) for check in checks)]
        self.steps += [("answers", self.master.solution(exercise))]
        self.steps += [("checks", check) for check in checks[:1]]

    def run(self, installed, folder):
        (folder / "cells.json").write_text(json.dumps([source for _, source in self.steps]))
        command = ["node", DRIVER, installed, sysconfig.get_path("purelib")]
        subprocess.run(command, cwd=folder, check=True, timeout=180)
        self.results = defaultdict(list)
        for (label, _), result in zip(
            self.steps, json.loads((folder / "results.json").read_text())
        ):
            self.results[label].append(result)

    def failures(self, label):
        return [result["shown"] for result in self.results[label] if not result["passed"]]


@pytest.fixture(scope="module", params=ASSIGNMENTS)
def sitting(request, installed, tmp_path_factory):
    course = make_course(tmp_path_factory.mktemp("course"), request.param)
    sitting = Sitting(course, request.param)
    sitting.run(installed, tmp_path_factory.mktemp("sitting"))
    return sitting


def test_right_work_passes_every_check(sitting):
    assert sitting.failures("checks") == []
    assert sum("✓" in result["shown"] for result in sitting.results["checks"]) > 2


def test_the_other_cells_run_as_far_as_their_pictures(sitting):
    cells = sitting.results["other cells"]
    assert [cell["shown"] for cell in cells if not (cell["passed"] or cell["drew"])] == []
    assert {"numpy", "matplotlib"} <= {*cells[0]["imports"]}


def test_wrong_work_gets_its_message_and_hint(sitting):
    # Some mistakes are left for the hidden tests to find.
    caught = {m: said for m in sitting.mistakes.values() if (said := sitting.failures(m))}
    assert any(mistake.exercise in sitting.master.functions for mistake in caught)
    for mistake, said in caught.items():
        assert all("✗" in text and "Traceback" not in text for text in said)
        assert " ".join(mistake.hint.split()) in " ".join(said)


@pytest.mark.parametrize("kind", [*ENDLESS, "experiment"])
def test_endless_work_is_stopped(sitting, kind):
    wanted = "repeats without end" if "recursion" in kind else "took too long"
    assert wanted in sitting.failures(kind)[0]
