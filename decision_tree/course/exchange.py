"""Return feedback through nbgrader's exchange."""

import glob
import shutil
from itertools import product
from pathlib import Path

from nbgrader.exchange.default import ExchangeReleaseFeedback
from nbgrader.utils import notebook_hash

from ..grading.assignment import EXCHANGE_FILES, folder, folders_like


class ReleaseFeedback(ExchangeReleaseFeedback):
    """nbgrader's own stops at the first student whose work came some other way."""

    src_path: str

    def copy_files(self) -> None:
        layout, name = self.coursedir, self.coursedir.assignment_id
        students = folders_like(folder(layout, "feedback", name, "\0"), layout.student_id or "*")
        for student in sorted(students - {*layout.student_id_exclude.split(",")}):
            pages = folder(layout, "feedback", name, student)
            if all((pages / file).exists() for file in EXCHANGE_FILES):
                self.src_path = glob.escape(
                    layout.format_path(layout.feedback_directory, student, name)
                )
                super().copy_files()
                self._release_as_named(pages, folder(layout, "submitted", name, student))
            else:
                self.log.warning(
                    "Skipped %s, whose work did not come through the exchange.", student
                )

    def _release_as_named(self, pages: Path, submitted: Path) -> None:
        """The student's fetch asks for the name that they gave, such as `warmup (1)`."""
        notebooks = {path.stem: path.read_bytes() for path in submitted.glob("*.ipynb")}
        secret = (pages / "submission_secret.txt").read_text()
        for page, own in product(pages.glob("*.html"), notebooks):
            if own != page.stem and notebooks[own] == notebooks.get(page.stem):
                shutil.copy(
                    page,
                    Path(self.dest_path, f"{notebook_hash(secret=secret, notebook_id=own)}.html"),
                )
