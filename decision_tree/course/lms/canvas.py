"""Canvas: `doejane_LATE_4821_99107_warmup-1.ipynb`, and its gradebook."""

import re
from collections import Counter

from ...grading.errors import CannotGrade
from .base import Layout, Lms, Read, Table, cell_at
from .placed import Placed, holds_work, letters


class Canvas(Lms):
    name = "Canvas"
    pattern = re.compile(
        r"(?:^|/)(?P<label>(?:(?!LATE_)(?P<name>[^/ ]*?)_)??(?P<late>LATE_|late_)?"
        r"(?P<key>anon_[A-Za-z0-9]+|\d+)_(?P<upload>\d+)_)(?P<file>.+)"
    )

    def match(self, paths: list[str]) -> list[Placed]:
        """`ada_2026_10_09_warmup.ipynb` has a date, not ids."""
        found = super().match(paths)
        return [i for i in found if not (re.fullmatch(r"20\d\d", i.key) and i.upload <= 12)]

    def complete(self, placed: list[Placed], assignment: str, read: Read) -> None:
        """Canvas calls a second upload `warmup-1.ipynb`. The latest upload gets the plain name."""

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

    def layout(self, table: Table) -> Layout | None:
        if not (table.find("id") and table.find("section")):
            return None
        column = table.choose(r"(.*?)\s*\(\d+\)\s*$")
        maxima = [
            cell_at(row, column) for row in table.body if "pointspossible" in map(letters, row)
        ]
        if not maxima:
            raise CannotGrade("The Canvas sheet has lost its Points Possible row. Export it again.")
        (key,) = table.find("id")[:1]
        students = [row for row in table.body if cell_at(row, key)]
        return table.layout(self, students, column, maxima[0], lambda row: cell_at(row, key))
