"""Canvas: `doejane_LATE_4821_99107_warmup-1.ipynb`, its gradebook, and its export of groups."""

import re
from collections import Counter

from ...grading.errors import CannotGrade
from ...grading.files import Files
from ...grading.gradebook.records import Origin
from .base import Lms, Read
from .placed import Placed, holds_work, letters
from .table import Column, Row, Table, cell_at
from .wrapping import in_the_form_of

NOT_A_DATE = r"(?!20\d\d_(?:0?\d|1[012])_)"  # As in `ada_2026_10_09_warmup.ipynb`.


class Canvas(Lms):
    name = "Canvas"
    pattern = re.compile(
        r"(?P<label>(?:(?!LATE_)(?P<name>(?:(?!_\d+_)[^/ ])*?)_)??(?P<late>LATE_|late_)?"
        rf"{NOT_A_DATE}(?P<key>anon_[A-Za-z0-9]+|\d+)_(?P<upload>\d+)_)(?P<file>.+)"
    )

    def complete(self, placed: list[Placed], assignment: str, read: Read) -> None:
        """Canvas calls a second upload `helper-1.py`. The latest upload gets the plain name."""
        for item in placed:
            # A quiz's `doe_jane4821_question_551_99107_`: 551 is the question. It takes no feedback.
            if quiz := re.fullmatch(r"(.*?)(\d+)_question", item.name):
                item.name, item.key, item.label = quiz[1].replace("_", ""), quiz[2], ""

        def plain(item: Placed) -> tuple[str, str]:
            return item.key, re.sub(r"-\d+(?=\.\w+$)", "", item.file)

        alike, renamed = Counter(map(plain, placed)), set()
        for item in sorted(placed, key=lambda item: -item.upload):
            # Several files such as data-1.csv and data-2.csv were numbered by the student.
            if (name := plain(item)) not in renamed and (alike[name] == 1 or holds_work(item.file)):
                renamed.add(name)
                item.file = name[1]
            elif item.file == name[1] and name in renamed:
                item.file = f"{item.upload}_{item.file}"

    def student_id(self, key: str, name: str) -> str:
        """The same from a sheet's `Jane Doe` as from a download's `doejane`."""
        first, _, last = name.rpartition(" ")
        return super().student_id(key, letters(last + first) if first else name)

    def rows(self, table: Table) -> list[Row] | None:
        if table.find("canvasuserid") or (table.find("id") and table.find("section")):
            return [row for row in table.rows(table.body, key="id") if row.key]
        return None

    def column(self, table: Table, rows: list[Row], assignment: str, wanted: str | None) -> Column:
        number = table.choose(r"(.*?)\s*\(\d+\)\s*$", rows, assignment, wanted)
        for row in table.body:
            if "pointspossible" in map(letters, row):
                return table.column(number, cell_at(row, number), rows)
        raise CannotGrade("The Canvas sheet has lost its Points Possible row. Export it again.")

    def feedback_files(self, origin: Origin, row: Row | None, pages: dict[str, str]) -> Files:
        """Canvas takes one file for an upload, and gives it that upload's name."""
        if not origin.label:
            return {}
        ending, content = in_the_form_of(origin.file or ".ipynb", pages)
        return {f"{origin.label}feedback{ending}": content}
