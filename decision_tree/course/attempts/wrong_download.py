"""Catch the slip of giving the wrong download, before it has replaced anything."""

import io
import zipfile
from pathlib import Path

from ...grading.assignment import Assignment
from ...grading.errors import CannotGrade, NotGraded, OtherAssignment
from ...grading.intake.choosing import identify
from ...grading.intake.reading import read_notebook
from ..lms.base import Lms
from ..lms.formats import place
from ..lms.placed import Placed, holds_work
from ..lms.plain import PLAIN
from .downloads import Download

SAMPLE = 15  # Notebooks that are read to tell whether the download is this assignment's.


def refuse_the_wrong_download(
    download: Download, lms: Lms, placed: list[Placed], assignment: Assignment
) -> None:
    work = [item.path for item in placed if holds_work(item.file)]
    if not work:
        kinds = sorted({Path(name).suffix or name for name in download.files})[:5]
        holds = f"It holds: {', '.join(kinds) or 'nothing'}."
        said = f"The download has no notebook whose name tells whose it is. {holds}"
        raise CannotGrade(" Refused: ".join([said, *download.refused]))
    if len(work) == 1 and lms is PLAIN and _is_from_an_lms(download.peek(work[0]), assignment.name):
        raise CannotGrade(f"{work[0]} is itself an LMS's download. Grade that file.")
    sample, foreign = [path for path in work if ".ipynb" in path.lower()][:SAMPLE], []
    for path in sample:
        try:
            notebook = read_notebook(path, download.peek(path))
            identify(path, notebook, [*assignment.masters.values()], assignment.others)
        except NotGraded as problem:
            if isinstance(problem, OtherAssignment):
                foreign.append(problem)
    if 2 * len(foreign) > len(sample):
        raise CannotGrade(
            f"This is not a download of {assignment.name}, and was not taken in. {foreign[0]}"
        )


def _is_from_an_lms(content: bytes, assignment: str) -> bool:
    try:
        names = zipfile.ZipFile(io.BytesIO(content)).namelist()
    except zipfile.BadZipFile:
        return False
    return bool(names) and place(names, assignment, lambda _: b"")[0] is not PLAIN
