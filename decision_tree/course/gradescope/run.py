"""Grade the submission in Gradescope's container, with the pipeline that `grade` uses."""

import copy
import json
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from nbgrader.coursedir import CourseDirectory
from traitlets.config import Config

from ...grading.assignment import Assignment, Submission
from ...grading.building.checks import check_assignment
from ...grading.errors import CannotGrade
from ...grading.files import write_whole
from ...grading.notebook.cells import OURS
from ...grading.notebook.master import Master
from ...grading.pipeline import Graded, grade
from ...grading.settings import MEGABYTE
from ..quotas import memory
from .results import Results, results

GRADERS_MB = 256


def prove(root: Path) -> None:
    """At set-up: the reference must pass here too, or Gradescope's build fails."""
    assignment, _ = _load(root)
    assignment.settings.allow_unconfined = True  # Only the instructor's own code is run.
    print(*check_assignment(assignment, set()), "The reference solutions pass.", sep="\n")


def run(root: Path) -> None:
    """The visible checks get a grading of their own, before student code has seen a hidden input."""
    assignment, visibility = _load(root)
    when = "after_published" if _is_late(root) else visibility

    def write(whole: Results | None) -> None:
        text = json.dumps(results(assignment, visible, whole, when), indent=1)
        write_whole(root / "results" / "results.json", text.encode())

    visible = _grade(_visible_part(assignment), root)
    write(None)
    write(whole := _grade(assignment, root))
    for result in whole.values():  # Only staff see what is printed.
        print(*filter(None, [result.problem, *result.flags]), sep="\n")


def _load(root: Path) -> tuple[Assignment, str]:
    about = json.loads((root / "source" / "assignment.json").read_bytes())
    course = CourseDirectory(root=str(root / "source" / "course"))
    Path(course.root).mkdir(exist_ok=True)
    masters = [*map(Master.from_json, about["masters"])]
    assignment = Assignment(course, Config(about["config"]), about["name"], masters)
    assignment.secrets.append(root)
    # Code that passes our limit is told so. The container's would only kill it.
    room = max(memory() // MEGABYTE - GRADERS_MB, GRADERS_MB)
    assignment.settings.memory_mb = min(assignment.settings.memory_mb, room)
    return assignment, about["visibility"]


def _grade(assignment: Assignment, root: Path) -> Results:
    aside = root / "originals"
    try:
        print(f"Confined by {assignment.launcher().way}.")
        return grade(Submission(assignment, "", root / "submission", aside, aside, aside)).results
    except CannotGrade as error:
        print(error)
        return Graded.failed(assignment, "The fault is in the grader, not in your work.").results


def _visible_part(assignment: Assignment) -> Assignment:
    """As released. No reference stands in for a prerequisite: code could compare itself with it."""
    part = copy.copy(assignment)
    part.side_files, part.hidden_files, part.masters = assignment.released_files, {}, {}
    for name, master in assignment.masters.items():
        released = copy.deepcopy(master.released)
        released.metadata[OURS] = master.options | {"prerequisites": {}}
        part.masters[name] = replace(master, full=released, built_by="visible")
    return part


def _is_late(root: Path) -> bool:
    """Then `after_due_date` could show the hidden results to one who can still resubmit."""
    if not (path := root / "submission_metadata.json").exists():
        return False
    about = json.loads(path.read_bytes())
    due = about["assignment"].get("late_due_date") or about["assignment"].get("due_date")
    return not due or datetime.fromisoformat(about["created_at"]) > datetime.fromisoformat(due)
