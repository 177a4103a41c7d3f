"""When work came in, and nbgrader's late penalties. A time of unknown zone brings none."""

import math
from datetime import datetime
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from nbgrader import api
from nbgrader.plugins import BasePlugin
from nbgrader.preprocessors import AssignLatePenalties
from nbgrader.utils import parse_utc

from ..assignment import Assignment
from ..errors import CannotGrade
from ..files import importable, write_whole
from ..settings import Grading
from .store import Store, submitted_notebooks


class SharePerDay(BasePlugin):
    """A share of the score for each day, or part of one, once the grace period is over."""

    def late_submission_penalty(self, student_id: str, score: float, seconds_late: float) -> float:
        settings = Grading(config=self.config)
        days = math.ceil(seconds_late / 86400) * (seconds_late > 60 * settings.late_grace_minutes)
        return score * min(days * settings.late_share_per_day, settings.late_cap)


def apply_lateness(
    store: Store, assignment: Assignment, students: list[str], only: str | None
) -> dict[str, str]:
    """Bring times and penalties up to date. Returns, by student, why a time cannot be read.

    A penalty depends on the score, the due date and the settings, which all change after grading.
    """
    zone, origins = assignment.settings.time_zone, store.origins(assignment.name, only)
    lms_times = {who: with_zone(o.time, zone) for who, o in origins.items() if o.time}
    times, unreadable = dict[str, datetime | None](), dict[str, str]()
    for who in students:
        path = assignment.submission(who).submitted / "timestamp.txt"
        readable = path.is_file() and not path.is_symlink()
        text = path.read_text("utf-8-sig", "replace").strip() if readable else ""
        if lms_times.get(who, text) != text and path.parent.exists():  # Formgrader reads the file.
            write_whole(path, (text := lms_times[who]).encode())
        try:
            times[who] = parse_utc(text[:100]) if text else None
        except (ValueError, OverflowError):
            unreadable[who] = f"timestamp.txt holds {text[:40]!r}, which is not a time."
    extensions = store.extensions(assignment.name)
    handed_in, notebook = api.SubmittedAssignment, api.SubmittedNotebook
    notebooks = submitted_notebooks(assignment.name, only)
    for submission in store.db.scalars(notebooks.with_only_columns(handed_in)):
        submission.timestamp = times.get(submission.student_id, submission.timestamp)
        if submission.student_id in extensions and submission.assignment.duedate:
            submission.extension = extensions[submission.student_id]

    with importable(assignment.course):  # As in nbgrader, for a plugin such as late.py.
        step = AssignLatePenalties(config=assignment.settings.config)
    step.init_plugin()
    if assignment.settings.late_share_per_day:
        if getattr(step.plugin_inst, "penalty_method", "") != "none":
            raise CannotGrade(
                "Grading.late_share_per_day and a late plugin are both set. Keep one."
            )
        step.plugin_inst = SharePerDay(parent=step)
    step.gradebook, step.assignment_id = store.gradebook, assignment.name  # For the plugin.
    late, penalised = (
        handed_in.timestamp > api.Assignment.duedate,
        notebook.late_submission_penalty > 0,
    )
    for row in store.db.scalars(
        notebooks.where(late | penalised).with_only_columns(notebook)
    ).all():
        who, seconds, penalty = row.assignment.student_id, row.assignment.total_seconds_late, None
        if seconds and (zone or who not in lms_times):
            step.student_id, step.notebook_id = who, row.name
            try:
                penalty = step.plugin_inst.late_submission_penalty(who, row.score, seconds)
            except Exception as error:
                raise CannotGrade(f"Your late plugin failed for {who}: {error!r}") from None
        row.late_submission_penalty = penalty and min(max(penalty, 0), row.score)
    store.db.commit()
    return unreadable


def with_zone(time: str, zone: str) -> str:
    try:
        where = ZoneInfo(zone) if zone else None
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise CannotGrade(
            f"Grading.time_zone is {zone!r}, not a name like Europe/Berlin."
        ) from None
    return datetime.fromisoformat(time).replace(tzinfo=where).isoformat()
