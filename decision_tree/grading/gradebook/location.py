"""Mend, on import, nbgrader's default address for the gradebook.

nbgrader pastes the course's path into a URL, where a `?` or a `%20` leads to another file.
"""

from pathlib import Path

from nbgrader.coursedir import CourseDirectory
from sqlalchemy import URL

CourseDirectory._db_url_default = lambda self: URL.create(
    "sqlite", database=str(Path(self.root, "gradebook.db"))
).render_as_string()
