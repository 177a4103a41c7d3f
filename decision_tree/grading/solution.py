"""`nbgrader generate_solution`: the release with the model answers in it, fit to post."""

from pathlib import Path
from typing import Any

from nbconvert.exporters import NotebookExporter
from nbformat import NotebookNode, from_dict

from .assignment import folder
from .building.build import built
from .files import trusted_files, write_files
from .gradebook.store import Store
from .notebook.cells import grade_id, read_own_notebook, role
from .notebook.master import Master
from .notebook.questions import without_marking_notes
from .release import ClearUnusedPictures
from .stopping import stopping_nbgrader


class SolutionExporter(NotebookExporter):
    parent: Any

    def __init__(self, parent: Any, **kwargs: Any) -> None:
        super().__init__(parent=parent, **kwargs)
        self.masters = dict[str, Master]()
        with stopping_nbgrader(parent), Store(parent.coursedir, parent.config) as store:
            for paths in parent.assignments.values():
                name = parent.init_single_notebook_resources(paths[0])["nbgrader"]["assignment"]
                masters = built(store, name)[0].masters
                self.masters |= {path: masters[Path(path).stem] for path in paths}
        # nbgrader's own would copy the files that only hidden tests use.
        parent.init_assignment = self._copy_released_files

    def _copy_released_files(self, assignment: str, _student: str) -> None:
        coursedir = self.parent.coursedir
        released = trusted_files(folder(coursedir, "release", assignment))
        files = {name: data for name, data in released.items() if not name.endswith(".ipynb")}
        write_files(folder(coursedir, "solution", assignment), files)

    def from_filename(self, filename: str, resources: Any = None, **kw: Any) -> Any:
        master = self.masters[filename]
        place = folder(self.parent.coursedir, "solution", master.assignment)
        place.mkdir(parents=True, exist_ok=True)
        notebook = self._solved(master, read_own_notebook(Path(filename)))
        return self.from_notebook_node(notebook, resources | {"metadata": {"path": str(place)}})

    def _solved(self, master: Master, source: NotebookNode) -> NotebookNode:
        answers = {grade_id(cell): cell for cell in source.cells if role(cell) == "answer"}
        notebook = from_dict(master.released)
        for cell in notebook.cells:
            if answer := answers.get(grade_id(cell)):
                cell.source = without_marking_notes(answer)
                cell |= {"attachments": answer.attachments} if "attachments" in answer else {}
        return ClearUnusedPictures(parent=self).preprocess(notebook, {})[0]
