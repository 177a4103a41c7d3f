"""Our page in `nbgrader generate_feedback`."""

import functools
from typing import Any

from nbconvert.exporters import Exporter
from traitlets import default

from ..errors import NotGraded
from ..gradebook.marks import Marks
from ..gradebook.store import Store
from .page import render_page


class FeedbackExporter(Exporter):
    def __init__(self, parent: Any, **kwargs: Any) -> None:
        super().__init__(parent=parent, **kwargs)
        store = Store(parent.coursedir, parent.config)
        self.marks = functools.cache(lambda name: Marks(store, store.assignment(name)))

    @default("file_extension")
    def _file_extension_default(self) -> str:
        return ".html"

    def from_filename(self, filename: str, resources: Any = None, **kw: Any) -> Any:
        names = resources["nbgrader"]
        marks, student = self.marks(names["assignment"]), names["student"]
        record = marks.current(student)[student]
        if record.problem or not record.results:
            raise NotGraded(f"{student} is not graded. {record.problem or 'Grade it again.'}")
        page = render_page(marks.assignment, names["notebook"], record)
        return page, self._init_resources(resources)
