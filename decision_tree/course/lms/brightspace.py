"""Brightspace: `10231-55012 - Jane Doe - Oct 10, 2026 1022 AM/warmup.ipynb`, and its grades."""

import re

from ...grading.gradebook.records import Origin
from .base import Lms
from .placed import Placed
from .table import Column, Row, Table


class Brightspace(Lms):
    name = "Brightspace"
    own_files = ("index.html",)
    has_folders = has_full_names = True
    pattern = re.compile(
        r"(?P<label>(?P<key>\d+)-\d+ - (?P<name>[^/]+?) - (?P<time>[^/-]*?\d{4}[^/]*?)(?:/| - ))(?P<file>.+)"
    )

    def is_named_for(self, group: str, origin: Origin | Placed) -> bool:
        """The name of whoever handed it in may follow the group's."""
        return origin.name.startswith(f"{group} - ") or super().is_named_for(group, origin)

    def rows(self, table: Table) -> list[Row] | None:
        """They have no key: a download's id is in none of its sheets."""
        return table.rows(table.body) if table.find("endoflineindicator") else None

    def column(self, table: Table, rows: list[Row], assignment: str, wanted: str | None) -> Column:
        number = table.choose(r"(.*?)[\s_]*Points[\s_]Grade", rows, assignment, wanted)
        maximum = re.search(r"Max[\s_]*Points\W*([\d.,]+)", table.header[number], re.I)
        return table.column(number, maximum and maximum[1], rows)
