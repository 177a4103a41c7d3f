"""nbgrader's late penalties, for a whole class at once, and never from a time of unknown zone."""

from nbgrader.preprocessors import AssignLatePenalties
from nbgrader.utils import parse_utc
from traitlets.config import Config

from ..settings import Grading
from . import Store


def assign_late_penalties(
    store: Store, config: Config, assignment: str, student: str | None = None
) -> None:
    plugin = AssignLatePenalties(config=config).plugin_class(config=config)
    zone = Grading(config=config).time_zone
    timed = {who: o for who, o in store.origins(assignment, student).items() if o.time}
    if zone:  # It may have been set since the work was graded.
        times = {who: parse_utc(origin.timestamp(zone)) for who, origin in timed.items()}
        store.correct_timestamps(assignment, times)
    for notebook in store.late_or_penalised(assignment, student):
        who, seconds = notebook.assignment.student_id, notebook.assignment.total_seconds_late
        penalty = None
        if seconds and (zone or who not in timed):
            penalty = plugin.late_submission_penalty(who, notebook.score, seconds)
        notebook.late_submission_penalty = penalty and min(max(penalty, 0), notebook.score)
    store.db.commit()
