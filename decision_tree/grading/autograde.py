"""Our steps in `nbgrader autograde`, which Formgrader's button runs too."""

import functools
from pathlib import Path
from typing import Any

from nbconvert.exporters import NotebookExporter
from nbformat import NotebookNode
from nbgrader.api import Gradebook
from nbgrader.converters import NbGraderException
from nbgrader.coursedir import CourseDirectory
from nbgrader.preprocessors import NbGraderPreprocessor

from .errors import CannotGrade
from .files import side_files
from .gradebook import Result, Store
from .gradebook.lateness import assign_late_penalties
from .intake.folders import Files, read_folder
from .intake.taking_in import ORIGINALS
from .notebook.cells import read_own_notebook
from .pipeline import Pipeline
from .sandbox.self_test import require_confinement
from .settings import Grading

Step = tuple[NotebookNode, dict[str, Any]]


def open_pipeline(coursedir: CourseDirectory, store: Store, assignment: str) -> Pipeline:
    masters = store.masters()
    own = {master.name: master for master in masters if master.assignment == assignment}
    if not own:
        raise CannotGrade(
            f"{assignment} is not built. Run `nbgrader generate_assignment {assignment}`."
        )
    for master in own.values():
        if master.full.metadata.get("kernelspec", {}).get("language", "python") != "python":
            raise CannotGrade(f"{master.name} is not a Python notebook, and cannot be graded here.")
    return Pipeline(
        course=Path(coursedir.root),
        side_files=side_files(coursedir, assignment),
        masters=own,
        others=[master for master in masters if master.assignment != assignment],
        settings=Grading(config=coursedir.config),
        students_own=coursedir.config.Autograde.get("exclude_overwriting", {}).get(assignment, []),
    )


class SubmissionExporter(NotebookExporter):
    """Reads a damaged submission, and records a failure so that no old mark outlives it."""

    def __init__(self, parent: Any, **kwargs: Any) -> None:
        super().__init__(parent=parent, **kwargs)
        self.optimistic_validation = True
        self.coursedir = coursedir = parent.coursedir
        coursedir.update_config(parent.config)  # Formgrader's may date from before an edit.
        self.store = Store(Gradebook(coursedir.db_url, coursedir.course_id))
        self.pipelines = functools.cache(functools.partial(open_pipeline, coursedir, self.store))
        try:  # Stop now, before nbgrader clears any autograded folder.
            require_confinement(Grading(config=parent.config))
            for paths in parent.assignments.values():
                self.pipelines(
                    parent.init_single_notebook_resources(paths[0])["nbgrader"]["assignment"]
                )
        except CannotGrade as error:
            self.log.error(str(error))
            raise NbGraderException(str(error)) from None

    def from_filename(self, filename: str, resources: Any = None, **kw: Any) -> Any:
        names = resources["nbgrader"]
        assignment, student, self.name = names["assignment"], names["student"], names["notebook"]
        self.pipeline: Pipeline = self.pipelines(assignment)
        steps = (self.coursedir.submitted_directory, ORIGINALS, self.coursedir.feedback_directory)
        folder, originals, feedback = (
            Path(self.coursedir.format_path(step, student, assignment)) for step in steps
        )
        try:
            if Path(filename).parent != folder:  # nbgrader's second pass, over the repaired copy.
                return self.from_notebook_node(read_own_notebook(Path(filename)), resources)
            self.files: Files = read_folder(folder, self.pipeline.settings)
            self.pipeline.take_in(folder, self.files, originals)
            return self.from_notebook_node(self.pipeline.read(self.name, self.files), resources)
        except Exception as error:
            (feedback / f"{self.name}.html").unlink(missing_ok=True)
            self.store.record(
                assignment, student, {self.name: Result(problem=str(error) or repr(error))}
            )
            raise


class Repair(NbGraderPreprocessor):
    def preprocess(self, nb: NotebookNode, resources: dict[str, Any]) -> Step:
        return self.parent.pipeline.repair(self.parent.name, nb, self.parent.files), resources


class RunAndJudge(NbGraderPreprocessor):
    def preprocess(self, nb: NotebookNode, resources: dict[str, Any]) -> Step:
        return self.parent.pipeline.run_and_judge(
            self.parent.name, nb, self.parent.files
        ), resources


class Record(NbGraderPreprocessor):
    def preprocess(self, nb: NotebookNode, resources: dict[str, Any]) -> Step:
        names, result = resources["nbgrader"], Result.of(nb)
        for note in [*result.repairs, *result.flags]:
            self.log.warning("%s: %s", names["student"], note)
        store, assignment, student = self.parent.store, names["assignment"], names["student"]
        result.fingerprint = self.parent.pipeline.fingerprint(self.parent.files)
        store.record(assignment, student, {names["notebook"]: result})
        assign_late_penalties(store, self.config, assignment, student)
        return nb, resources
