"""Grade through `nbgrader autograde` and Formgrader's button.

nbgrader goes through the students, and takes each notebook through two lists of preprocessors.
Our exporter has the pipeline grade each submission, and the preprocessors hand on its result.
"""

import os
from pathlib import Path
from typing import Any

from nbconvert.exporters import NotebookExporter
from nbformat import NotebookNode
from nbgrader.preprocessors import NbGraderPreprocessor

from .building.build import built
from .errors import CannotGrade, NotGraded
from .gradebook.marks import Marks
from .gradebook.store import Store
from .pipeline import grade
from .release import Step
from .stopping import stopping_nbgrader


class SubmissionExporter(NotebookExporter):
    parent: Any

    def __init__(self, parent: Any, **kwargs: Any) -> None:
        super().__init__(parent=parent, **kwargs)
        self.optimistic_validation, self.marks = True, dict[str, Marks]()
        found = [parent.init_single_notebook_resources(p[0]) for p in parent.assignments.values()]
        parent.assignments = {}
        with stopping_nbgrader(parent):  # Now, before nbgrader clears any autograded folder.
            if f"{__name__}.Record" not in (steps := parent.autograde_preprocessors):
                raise CannotGrade(f"Autograde.autograde_preprocessors lacks our steps: {steps}")
            store = Store(parent.coursedir, parent.config)
            for name in {resources["nbgrader"]["assignment"] for resources in found}:
                self._prepare(store, name)
        # nbgrader's own would copy files through symlinks, and give 0 for a misnamed notebook.
        parent.init_assignment = self._grade

    def _prepare(self, store: Store, name: str) -> None:
        assignment, notes = built(store, name)
        assignment.launcher()  # Raises if student code cannot be confined.
        self.marks[name] = Marks(store, assignment)
        for note in [*store.notes, *notes]:
            self.log.warning("%s", note)
        # nbgrader goes by the names of files, where the pipeline finds notebooks by their content.
        for student in assignment.students(store.coursedir.student_id):
            folder = self.parent._format_source(name, student)
            self.parent.assignments[folder] = [
                f"{folder}{os.sep}{n}.ipynb" for n in assignment.masters
            ]

    def _grade(self, assignment: str, student: str) -> None:
        marks = self.marks[assignment]
        if not self.parent.create_student:
            marks.store.gradebook.find_student(student)
        self.graded = grade(submission := marks.assignment.submission(student))
        self.graded.write(submission)
        marks.record(student, self.graded.results)
        self.record = marks.current(student)[student]
        if self.record.problem:
            self.log.error("%s is not graded. %s", student, self.record.problem)
            raise NotGraded(self.record.problem)

    def from_filename(self, filename: str, resources: Any = None, **kw: Any) -> Any:
        return self.from_notebook_node(self.graded.notebooks[Path(filename).stem], resources)


class Reporting(NbGraderPreprocessor):
    """Puts one step's part of the record into nbgrader's log, which Formgrader shows."""

    part: str

    def preprocess(self, nb: NotebookNode, resources: dict[str, Any]) -> Step:
        record = self.parent.record
        if resources["nbgrader"]["notebook"] == min(record.results):
            for note in getattr(record, self.part):
                self.log.warning("%s: %s", record.student, note)
        return nb, resources


class Repair(Reporting):
    part = "repairs"


class RunAndJudge(Reporting):
    part = "flags"


class Record(Reporting):
    part = "penalty_notes"
