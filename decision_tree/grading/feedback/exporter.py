"""Our page in `nbgrader generate_feedback`."""

import functools
from collections.abc import Callable
from pathlib import Path
from typing import Any

from nbconvert.exporters import Exporter
from traitlets import default

from ..errors import CannotGrade
from ..gradebook.marks import Marks
from ..gradebook.store import Store
from ..stopping import stopping_nbgrader
from .page import render_page


class FeedbackExporter(Exporter):
    def __init__(self, parent: Any, **kwargs: Any) -> None:
        super().__init__(parent=parent, **kwargs)
        self.pages: dict[str, Callable[[], str]] = {}
        # Now, before nbgrader clears the old feedback of anyone who would get no new.
        with stopping_nbgrader(parent), Store(parent.coursedir, parent.config) as store:
            assignment = functools.cache(store.assignment)
            records = functools.cache(lambda name: Marks(store, assignment(name)).current())
            for folder, paths in [*parent.assignments.items()]:
                names = parent.init_single_notebook_resources(paths[0])["nbgrader"]
                name, student = names["assignment"], names["student"]
                record = records(name).get(student)
                if record and record.results and not record.problem:
                    paths[:] = [path for path in paths if Path(path).stem in record.results]
                    self.pages |= {
                        p: functools.partial(render_page, assignment(name), Path(p).stem, record)
                        for p in paths
                    }
                else:
                    self.log.warning(
                        "%s is not graded. %s", student, record and record.problem or ""
                    )
                    del parent.assignments[folder]
            if not parent.assignments:
                raise CannotGrade("There is no feedback to write. Grade the work first.")

    @default("file_extension")
    def _file_extension_default(self) -> str:
        return ".html"

    def from_filename(self, filename: str, resources: Any = None, **kw: Any) -> Any:
        return self.pages[filename](), self._init_resources(resources)
