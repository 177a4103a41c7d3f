"""Our page in `nbgrader generate_feedback`."""

from pathlib import Path
from typing import Any

from nbconvert.exporters import Exporter
from nbgrader.api import Gradebook
from traitlets import default

from ..errors import NotGraded
from ..gradebook import Store
from ..notebook.cells import read_own_notebook
from .page import render_page


class FeedbackExporter(Exporter):
    def __init__(self, parent: Any, **kwargs: Any) -> None:
        super().__init__(parent=parent, **kwargs)
        self.store = Store(Gradebook(parent.coursedir.db_url, parent.coursedir.course_id))
        self.masters = {(master.assignment, master.name): master for master in self.store.masters()}

    @default("file_extension")
    def _file_extension_default(self) -> str:
        return ".html"

    def from_filename(self, filename: str, resources: Any = None, **kw: Any) -> Any:
        assignment, student, name = (
            resources["nbgrader"][key] for key in ("assignment", "student", "notebook")
        )
        record = self.store.records(assignment, student)[student]
        if record.problem:
            raise NotGraded(f"{student} is not graded. {record.problem}")
        notebook = read_own_notebook(Path(filename))
        return render_page(notebook, self.masters[assignment, name], record), self._init_resources(
            resources
        )
