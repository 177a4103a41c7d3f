"""The steps of grading a submission. Our command, nbgrader's and Formgrader's all call `grade`."""

import json
import traceback
from dataclasses import dataclass, field

from nbformat import NotebookNode, from_dict

from .assignment import EXCHANGE_FILES, Assignment, Submission
from .errors import CannotGrade, NotGraded, OutOfTime, cpu_limit
from .files import Files, write_files
from .intake.folders import read_folder
from .intake.taking_in import TakenIn, take_in
from .judge.figures import fall_back_on_saved
from .judge.flags import review
from .judge.in_order import judge_in_order
from .judge.judged import judge_apart
from .judge.marked import PICTURES, answers_to_mark, marker_verdicts, work_digests
from .judge.own_id import own_id
from .judge.student_process import StudentProcess
from .notebook.cells import NOTES_ID, new_cell
from .notebook.master import Master
from .notebook.sanitize import clean_text, sanitize_markdown
from .notebook.verdicts import Result
from .repair.rebuilding import repair


@dataclass
class Graded:
    results: dict[str, Result]  # For the gradebook, by notebook.
    notebooks: dict[str, NotebookNode] = field(default_factory=dict)  # As run, for Formgrader.
    side_files: Files = field(default_factory=dict)  # What Formgrader and the exchange need.

    @classmethod
    def failed(cls, assignment: Assignment, problem: str) -> "Graded":
        """Formgrader lists only work that has a notebook, so this has one that gives the reason."""
        note = f"**Not graded.** Its score here is no mark.\n\n{sanitize_markdown(clean_text(problem))}"
        cells = [new_cell("markdown", note) | {"id": NOTES_ID}]
        notebook = from_dict({"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 5})
        names = assignment.masters
        return cls({name: Result(problem) for name in names}, dict.fromkeys(names, notebook))

    def write(self, submission: Submission) -> None:
        submission.clear()
        notebooks = {f"{n}.ipynb": json.dumps(nb).encode() for n, nb in self.notebooks.items()}
        write_files(submission.autograded, self.side_files | notebooks)


def grade(submission: Submission) -> Graded:
    """Whatever goes wrong with one submission is its result. Only CannotGrade stops the class."""
    assignment, graded = submission.assignment, Graded({})
    try:
        with cpu_limit(assignment.settings.submission_seconds):
            work = take_in(submission, read_folder(submission.submitted, assignment.settings))
            for name, master in assignment.masters.items():
                graded.notebooks[name], graded.results[name] = grade_one(assignment, master, work)
    except CannotGrade:
        raise
    except (NotGraded, OutOfTime, OSError) as error:
        return Graded.failed(assignment, str(error))
    except Exception as error:
        traceback.print_exc()
        return Graded.failed(assignment, f"The grader failed: {error!r}")
    for name, content in (work.files | assignment.released_files).items():
        if name in EXCHANGE_FILES or name.lower().endswith(PICTURES):
            graded.side_files[name] = content
    return graded


def grade_one(assignment: Assignment, master: Master, work: TakenIn) -> tuple[NotebookNode, Result]:
    """One notebook of a submission. A build grades the reference solutions with this too."""
    repaired = repair(work.notebook(master), master)
    with StudentProcess(assignment, repaired, work.files) as student:
        student.run_cells()
        typed = own_id(student)
        verdicts = judge_apart(student) if master.judged else judge_in_order(student)
    verdicts, flags = review(student, verdicts)
    fall_back_on_saved(repaired)
    result = Result(
        fingerprint=assignment.fingerprint(work.files),
        graded_by=assignment.grader_digest,
        repairs=[*work.notes, *repaired.notes],
        flags=[*flags, *work.flags],
        verdicts=verdicts | marker_verdicts(repaired, master.name in work.notebooks),
        work=work_digests(repaired, work.notebook(master), student.own_modules),
        answers=answers_to_mark(repaired, work.files),
        unanswered=repaired.unanswered,
        own_id=typed,
    )
    return repaired.notebook(notes=[*result.repairs, *result.flags]), result
