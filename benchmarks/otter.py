"""The same notebooks and the same tests, under otter-grader."""

import json
import zipfile
from pathlib import Path

from decision_tree.course.folder import Course
from decision_tree.grading.notebook.cells import grade_id, role

from .timing import Timing, timed

SCRIPT = """
import json, pathlib
from otter.api import grade_submission
notebooks = sorted(pathlib.Path("submitted").glob("*/*/*.ipynb"))
totals = {n.parts[1]: grade_submission(str(n), "autograder.zip", quiet=True).total for n in notebooks}
pathlib.Path("totals.json").write_text(json.dumps(totals))
"""


def time_otter(course: Course, assignment: str, python: Path) -> tuple[Timing, dict[str, float]]:
    """`python` has otter-grader and this package. It grades in one process, without Docker."""
    with course.store() as store:
        (master,) = store.masters(assignment)
    with zipfile.ZipFile(course.root / "autograder.zip", "w") as archive:
        archive.writestr("otter_config.json", "{}")
        for cell in master.full.cells:
            if role(cell) == "test":
                name = grade_id(cell)
                archive.writestr(
                    f"tests/{name}.py", _test_file(name, cell.source, master.points[name])
                )
    (course.root / "run_otter.py").write_text(SCRIPT)
    timing = timed((course.root, f"PATH={python.parent}:$PATH {python} run_otter.py"))
    return timing, json.loads((course.root / "totals.json").read_text())


def _test_file(name: str, source: str, points: float) -> str:
    return (
        f"from otter.test_files import test_case\nOK_FORMAT = False\nname = {name!r}\n"
        f"@test_case(points={points})\ndef test(env):\n    exec({source!r}, dict(env))\n"
    )
