"""Brightspace: `10231-55012 - Jane Doe - Oct 10, 2026 1022 AM/warmup.ipynb`, and its grades."""

import re

from .base import Layout, Lms, Table


class Brightspace(Lms):
    name = "Brightspace"
    own_files = ("index.html",)
    pattern = re.compile(
        r"(?:^|/)(?P<label>(?P<key>\d+)-\d+ - (?P<name>[^/]+?) - (?P<time>[^/-]*\d{4}[^/]*?)(?:/| - ))(?P<file>.+)"
    )

    def layout(self, table: Table) -> Layout | None:
        if not table.find("endoflineindicator"):
            return None
        column = table.choose(r"(.*?)[\s_]*Points[\s_]Grade")
        maximum = re.search(r"Max[\s_]*Points\W*([\d.,]+)", table.header[column], re.I)
        return table.layout(self, table.body, column, maximum and maximum[1], lambda _: "")
