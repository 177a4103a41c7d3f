"""Our steps in `nbgrader generate_assignment`."""

import copy
import io
import json
from pathlib import Path
from typing import IO, Any
from urllib.parse import unquote

from nbconvert.exporters import NotebookExporter
from nbformat import NotebookNode
from nbgrader.api import Gradebook, GradeCell, MissingEntry, SolutionCell, SourceCell, TaskCell
from nbgrader.converters import NbGraderException
from nbgrader.preprocessors import NbGraderPreprocessor, SaveCells

from ..answers import load_bank
from ..answers.compiling import compile_mistakes
from .digests import PACKAGE, digest, source_digest, trusted_files
from .files import side_files
from .gradebook import Store
from .gradebook.revising import revise
from .judge.scripts import reference, surroundings
from .leaks import as_text, unstripped
from .notebook.cells import OURS, defined_names, grade_id, role
from .notebook.master import Master

Step = tuple[NotebookNode, dict[str, Any]]


class StableExporter(NotebookExporter):
    """nbformat gives a random id to a cell without one, so no two builds would be the same."""

    def from_file(self, file_stream: IO[str], resources: Any = None, **kw: Any) -> Any:
        notebook, seen = json.load(file_stream), set[str]()
        for number, cell in enumerate(notebook.get("cells", [])):
            if notebook.get("nbformat_minor", 0) >= 5 and cell.get("id") in seen | {None}:
                cell["id"] = digest(number, cell.get("source"))[:8]
            seen.add(cell.get("id"))
        return super().from_file(io.StringIO(json.dumps(notebook)), resources, **kw)


class RehearsingExporter(StableExporter):
    """nbgrader deletes the old release before it builds. So first see that the build will work."""

    def __init__(self, parent: Any, **kwargs: Any) -> None:
        super().__init__(parent=parent, **kwargs)
        rehearsal = StableExporter(parent=parent, **kwargs)
        for step in parent.preprocessors:
            rehearsal.register_preprocessor(step)
        for path in [path for paths in parent.assignments.values() for path in paths]:
            try:
                rehearsal.from_filename(
                    path, parent.init_single_notebook_resources(path) | {"rehearsal": True}
                )
            except Exception as error:
                message = f"{Path(path).name} cannot be built: {error}"
                self.log.error(message)
                raise NbGraderException(message) from error


class KeepSolutions(NbGraderPreprocessor):
    def preprocess(self, nb: NotebookNode, resources: dict[str, Any]) -> Step:
        answers = [cell for cell in nb.cells if role(cell) == "answer"]
        resources["solutions"] = {
            grade_id(c): c.source if c.cell_type == "code" else "" for c in answers
        }
        for cell in answers:
            if cell.source.count("BEGIN SOLUTION") != cell.source.count("END SOLUTION"):
                raise ValueError(f"The solution in {grade_id(cell)} lacks a BEGIN or an END line.")
        for name, source in resources["solutions"].items():
            if (
                nb.metadata.get(OURS, {}).get("judged")
                and source
                and name not in defined_names(source)
            ):
                raise ValueError(f"The solution cell {name} must define {name}.")
        return nb, resources


class ClearUnusedPictures(NbGraderPreprocessor):
    """A picture pasted into a model answer outlives the text that nbgrader strips."""

    def preprocess_cell(self, cell: NotebookNode, resources: dict[str, Any], index: int) -> Step:
        for name in list(cell.get("attachments", {})):
            if f"attachment:{name}" not in unquote(cell.source):
                del cell.attachments[name]
        return cell, resources


class KeepHiddenTests(NbGraderPreprocessor):
    def preprocess(self, nb: NotebookNode, resources: dict[str, Any]) -> Step:
        for cell in nb.cells:
            if cell.source.count("BEGIN HIDDEN TESTS") != cell.source.count("END HIDDEN TESTS"):
                raise ValueError(
                    f"The hidden tests of {grade_id(cell)} lack a BEGIN or an END line."
                )
        resources["full"] = copy.deepcopy(nb)
        return nb, resources


class RefuseLeaks(NbGraderPreprocessor):
    def preprocess(self, nb: NotebookNode, resources: dict[str, Any]) -> Step:
        files = side_files(self.parent.parent.coursedir, resources["nbgrader"]["assignment"])
        texts = {name: as_text(name, content) for name, content in files.items()}
        texts |= {f"Cell {number}": cell.source for number, cell in enumerate(nb.cells, 1)}
        if problem := next(unstripped(texts), None):
            raise ValueError(problem)
        return nb, resources


class CompileMistakes(NbGraderPreprocessor):
    def preprocess(self, nb: NotebookNode, resources: dict[str, Any]) -> Step:
        master = _master(nb, resources)
        if master.judged:
            coursedir = self.parent.parent.coursedir
            bank = load_bank(Path(coursedir.root), master.assignment)
            solutions = {name: master.solution(name) for name in master.answers}
            with surroundings(side_files(coursedir, master.assignment)):
                resources["mistakes"] = compile_mistakes(bank, solutions, reference(master))
        return nb, resources


class AddKit(NbGraderPreprocessor):
    """Put the kit beside a notebook that imports it."""

    def preprocess(self, nb: NotebookNode, resources: dict[str, Any]) -> Step:
        if any(
            name.partition(".")[0] == "decision_tree" for name in _master(nb, resources).libraries
        ):
            kit = trusted_files(PACKAGE / "kit")
            if mistakes := resources.get("mistakes"):
                kit[f"hints/{resources['nbgrader']['notebook']}.json"] = json.dumps(
                    mistakes
                ).encode()
            resources["outputs"] = {
                f"decision_tree/{name}": content for name, content in kit.items()
            }
        return nb, resources


class SaveMaster(SaveCells):
    """nbgrader's SaveCells, run last so that a failed build changes nothing, plus our master."""

    def preprocess(self, nb: NotebookNode, resources: dict[str, Any]) -> Step:
        if not resources.get("rehearsal"):
            super().preprocess(resources["full"], resources)
            with Gradebook(self.db_url) as gradebook:
                built_from = source_digest(self.parent.parent.coursedir, self.assignment_id)
                Store(gradebook).save_master(_master(nb, resources, built_from))
        return nb, resources

    def _create_notebook(self, nb: NotebookNode) -> None:
        try:
            notebook = self.gradebook.find_notebook(self.notebook_id, self.assignment_id)
        except MissingEntry:
            notebook = None
        if notebook and notebook.submissions:
            wanted = {
                GradeCell: self.new_grade_cells,
                SolutionCell: self.new_solution_cells,
                TaskCell: self.new_task_cells,
                SourceCell: self.new_source_cells,
            }
            if backup := revise(self.gradebook, notebook, wanted):
                self.log.warning(
                    "Cells changed after grading. The old gradebook is %s", backup.name
                )
        super()._create_notebook(nb)


def _master(nb: NotebookNode, resources: dict[str, Any], built_from: str = "") -> Master:
    names = resources["nbgrader"]
    return Master(
        names["assignment"],
        names["notebook"],
        resources["full"],
        nb,
        resources["solutions"],
        built_from,
        resources.get("mistakes", {}),
    )
