"""Our steps in `nbgrader generate_assignment`, which Formgrader's button and our build run too."""

import contextlib
import copy
import io
import json
import os
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from nbconvert.exporters import NotebookExporter
from nbformat import NotebookNode
from nbformat.v4 import to_notebook_json
from nbgrader import api
from nbgrader.preprocessors import ClearHiddenTests, NbGraderPreprocessor, SaveCells
from nbgrader.utils import temp_attrs
from traitlets import Dict

from ..answers.applying import changed_exercises
from ..answers.bank import load_bank, own_bank, packaged_bank
from ..answers.compiling import compile_mistakes
from .assignment import Assignment, folder
from .building.checks import check_assignment, check_names, check_stripped
from .building.handout import write_handouts
from .building.sealing import seal
from .errors import CannotGrade
from .files import PACKAGE, Files, digest, trusted_files, write_files
from .gradebook import tables
from .gradebook.hand_marks import HandMarks
from .gradebook.revising import revise
from .gradebook.store import Store
from .judge.scripts import reference, specifications, surroundings
from .notebook.cells import grade_id, role
from .notebook.master import Master, is_marked_by_hand
from .notebook.questions import questions
from .stopping import stopping_nbgrader

Step = tuple[NotebookNode, dict[str, Any]]


class RehearsingExporter(NotebookExporter):
    """nbgrader deletes the old release before it builds. So build here, and leave it the writing."""

    parent: Any

    def __init__(self, parent: Any, **kwargs: Any) -> None:
        super().__init__(parent=parent, **kwargs)
        self.made, self.released = dict[str, Any](), dict[str, Files]()
        for step in parent.preprocessors:
            if step != f"{__name__}.SaveMaster":  # That waits until every check has passed.
                self.register_preprocessor(step)
        coursedir = parent.coursedir
        with (
            stopping_nbgrader(parent),
            contextlib.chdir(coursedir.root),
            Store(coursedir, parent.config) as store,
        ):
            self.store, self.notes = store, [*store.notes]
            for paths in parent.assignments.values():
                self._build(paths)
        for note in self.notes:
            self.log.warning("%s", note)
        parent.init_assignment = self._write_side_files  # nbgrader's own would copy them all.

    def from_filename(self, filename: str, resources: Any = None, **kw: Any) -> Any:
        return self.made[filename]

    def _build(self, paths: list[str]) -> None:
        name = self.parent.init_single_notebook_resources(paths[0])["nbgrader"]["assignment"]
        assignment = self.assignment = Assignment(self.store.coursedir, self.config, name, [])
        assignment.settings.allow_unconfined = True  # Only the instructor's own code is run.
        paths[:] = [os.path.join(os.path.dirname(paths[0]), nb.name) for nb in assignment.notebooks]
        try:
            stripped = {name: data for path in paths for name, data in self._strip(path).items()}
            self.notes += check_assignment(assignment, self.store.graded_notebooks(name))
        except CannotGrade as error:
            raise CannotGrade(f"{name} was not built, and is as it was. {error}") from None
        if not self.parent.no_database:
            self._save(assignment, paths)
        if hidden := ", ".join(assignment.hidden_files):
            self.notes.append(f"Kept out of the release, as only hidden tests name them: {hidden}.")
        self.released[name] = assignment.released_files
        masters = [*assignment.masters.values()]
        write_handouts(self.store.coursedir, name, self.released[name] | stripped, masters)

    def _strip(self, path: str) -> Files:
        """Take one notebook through the preprocessors. Returns the files for the release."""
        try:
            notebook, seen = json.loads(Path(path).read_bytes()), set[str]()
            for number, cell in enumerate(notebook.get("cells", [])):
                # nbformat would choose an id at random, so that no two builds were the same.
                if notebook.get("nbformat_minor", 0) >= 5 and cell.get("id") in seen | {None}:
                    cell["id"] = digest(number, cell.get("source"))[:8]
                seen.add(cell.get("id"))
            resources = self.parent.init_single_notebook_resources(path)
            text, resources = self.from_file(io.StringIO(json.dumps(notebook)), resources)
            master = self.assignment.masters[Path(path).stem] = resources["master"]
        except Exception as error:
            raise CannotGrade(f"In {Path(path).name}: {error}") from None
        master.released = to_notebook_json(json.loads(str(text)))
        self.made[path] = text, resources
        return {Path(path).name: text.encode(), **resources.get("outputs", {})}

    def _save(self, assignment: Assignment, paths: list[str]) -> None:
        gradebook = self.store.gradebook
        if self.parent.create_assignment:
            gradebook.update_or_create_assignment(assignment.name)
        stored = gradebook.find_assignment(assignment.name)
        have = {notebook.name: notebook for notebook in stored.notebooks}
        for name in have.keys() - assignment.masters.keys():
            self.notes += revise(self.store, have[name], {}) if stored.submissions else []
            gradebook.remove_notebook(name, assignment.name)
        for name in assignment.masters.keys() - have.keys() if stored.submissions else ():
            back = gradebook.add_notebook(name, assignment.name)
            for work in stored.submissions:
                gradebook.db.add(api.SubmittedNotebook(assignment_id=work.id, notebook_id=back.id))
            gradebook.db.commit()
        for path in paths:
            SaveMaster(parent=self).preprocess(NotebookNode(), self.made[path][1])

    def _write_side_files(self, assignment: str, _student: str) -> None:
        write_files(folder(self.parent.coursedir, "release", assignment), self.released[assignment])


class KeepSolutions(NbGraderPreprocessor):
    def preprocess(self, nb: NotebookNode, resources: dict[str, Any]) -> Step:
        _check_pairs(nb, "SOLUTION")
        seal(nb, self.parent.assignment.side_files)
        answers = [cell for cell in nb.cells if role(cell) == "answer"]
        resources["solutions"] = {grade_id(c): c.source * (c.cell_type == "code") for c in answers}
        by_hand = filter(is_marked_by_hand, nb.cells)
        resources["models"] = {grade_id(cell): cell.source for cell in by_hand}
        return nb, resources


class ClearUnusedPictures(NbGraderPreprocessor):
    """A picture pasted into a model answer outlives the text that nbgrader strips."""

    def preprocess_cell(self, cell: NotebookNode, resources: dict[str, Any], index: int) -> Step:
        for name in list(cell.get("attachments", {})):
            if f"attachment:{name}" not in unquote(cell.source):
                del cell.attachments[name]
        return cell, resources


class KeepHiddenTests(NbGraderPreprocessor):
    """Starts the master, which the later steps add to."""

    def preprocess(self, nb: NotebookNode, resources: dict[str, Any]) -> Step:
        _check_pairs(nb, "HIDDEN TESTS")
        assignment, name = self.parent.assignment, resources["nbgrader"]["notebook"]
        master = Master(assignment.name, name, copy.deepcopy(nb), nb, resources["solutions"])
        master.source_digest, master.built_by = assignment.source_digest, assignment.builder_digest
        master.models = resources["models"]
        check_names(master)
        for cell in filter(lambda cell: role(cell) == "test", nb.cells):
            visible, _ = ClearHiddenTests(parent=self).preprocess_cell(copy.deepcopy(cell), {}, 0)
            if cell.source.strip() and not visible.source.strip():
                cell.source = f"# This cell holds hidden tests.\n{cell.source.strip()}"
        return nb, resources | {"master": master}


def _check_pairs(nb: NotebookNode, region: str) -> None:
    for cell in filter(grade_id, nb.cells):
        if cell.source.count(f"BEGIN {region}") != cell.source.count(f"END {region}"):
            raise CannotGrade(f"The cell {grade_id(cell)} lacks a BEGIN or an END {region} line.")


class RefuseLeaks(NbGraderPreprocessor):
    def preprocess(self, nb: NotebookNode, resources: dict[str, Any]) -> Step:
        for number, cell in enumerate(nb.cells, 1):
            check_stripped(f"Cell {number}", cell.source)
        return nb, resources


class CompileMistakes(NbGraderPreprocessor):
    # By notebook. This step is half of a build, so `init` brings its results for our own sources.
    compiled = Dict().tag(config=True)

    def preprocess(self, nb: NotebookNode, resources: dict[str, Any]) -> Step:
        master, assignment = resources["master"], self.parent.assignment
        if master.name in self.compiled:
            master.mistakes = json.loads(self.compiled[master.name])
        elif master.judged:
            solutions = {name: master.solution(name) for name in master.answers}
            with surroundings(assignment.side_files):
                solved, specified = reference(master), specifications(master)
                packaged = [a for a in packaged_bank(assignment.name) if a.exercise in solutions]
                master.set_aside = [
                    *changed_exercises(packaged, solved, specified),
                    *own_bank(assignment.course, assignment.name).replaces,
                ]
                bank = load_bank(assignment.course, assignment.name, master.set_aside)
                master.mistakes = compile_mistakes(
                    bank, solutions, solved, specified, master.variables
                )
        return nb, resources


class AddKit(NbGraderPreprocessor):
    """Put the kit beside a notebook that imports it."""

    def preprocess(self, nb: NotebookNode, resources: dict[str, Any]) -> Step:
        master = resources["master"]
        if any(name.partition(".")[0] == "decision_tree" for name in master.libraries):
            kit = trusted_files(PACKAGE / "kit")
            if master.mistakes:
                kit[f"hints/{master.name}.json"] = json.dumps(master.mistakes).encode()
            resources["outputs"] = {f"decision_tree/{name}": data for name, data in kit.items()}
        return nb, resources


class SaveMaster(SaveCells):
    """nbgrader's SaveCells, plus our master."""

    def preprocess(self, nb: NotebookNode, resources: dict[str, Any]) -> Step:
        store, master = self.parent.store, resources["master"]
        super().preprocess(master.full, resources)
        key = {"assignment": master.assignment, "notebook": master.name}
        store.put(tables.masters, master.to_json(), **key)
        store.db.commit()
        for question in questions(master):
            HandMarks(store, master.assignment, question).follow_the_source()
        return nb, resources

    def _create_notebook(self, nb: NotebookNode) -> None:
        store = self.parent.store
        with contextlib.suppress(api.MissingEntry):
            notebook = store.gradebook.find_notebook(self.notebook_id, self.assignment_id)
            wanted = {
                api.GradeCell: self.new_grade_cells,
                api.SolutionCell: self.new_solution_cells,
                api.TaskCell: self.new_task_cells,
                api.SourceCell: self.new_source_cells,
            }
            self.parent.notes += revise(store, notebook, wanted) if notebook.submissions else []
        # One commit for the notebook, where nbgrader makes one for each cell.
        with temp_attrs(db := self.gradebook.db, commit=db.flush):
            super()._create_notebook(nb)
        db.commit()
