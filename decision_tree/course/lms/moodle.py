"""Moodle: `Jane Doe_7312_assignsubmission_file/warmup.ipynb`, and its grading worksheet."""

import re

from ...grading.gradebook.records import Origin
from .base import ID_COLUMNS, Layout, Lms, Row, Table, cell_at
from .placed import name_key

PARTICIPANT = re.compile(r"\s*\D+?(\d+)\s*")


class Moodle(Lms):
    name = "Moodle"
    pattern = re.compile(
        r"(?:^|/)(?P<label>(?P<name>[^/]*)_(?P<key>\d+)_assignsubmission_[a-z]+(?:_?/|_))(?P<file>.+)"
    )

    def confirms(self, row: Row, origin: Origin) -> bool:
        """In another assignment's worksheet, the number may be somebody else's."""
        words = name_key(origin.name).split()
        return not words or not {*words}.isdisjoint(name_key(" ".join(row.cells)).split())

    def layout(self, table: Table) -> Layout | None:
        """Its headers are translated. The grade stands before the maximum, which all rows share."""
        key = (
            table.find("identifier")
            or [next(n for n, cell in enumerate(table.header) if cell.strip())]
        )[0]
        students = [row for row in table.body if PARTICIPANT.fullmatch(cell_at(row, key))]
        if len(table.header) < 5 or not students or PARTICIPANT.fullmatch(table.header[key]):
            return None
        if students[0] is not table.body[0] and not table.find("identifier"):
            return None
        if not (maxima := table.find("maximumgrade") or self._guess_maximum(table, students, key)):
            return None
        column = (
            table.choose("(.*)") if table.wanted else (table.find("grade") or [maxima[0] - 1])[0]
        )
        layout = table.layout(
            self,
            students,
            column,
            cell_at(students[0], maxima[0]),
            lambda row: re.findall(r"\d+", cell_at(row, key))[-1],
        )
        for row in layout.rows:
            row.name = row.name or cell_at(row.cells, key + 1)
        return layout

    def _guess_maximum(self, table: Table, students: list[list[str]], key: int) -> list[int]:
        """A column that is all `20.00`, after one of marks, in rows that all begin `Participant`."""

        def column(number: int) -> set[str]:
            return {cell_at(row, number) for row in students}

        if len({re.sub(r"\d+$", "", cell) for cell in column(key)}) > 1:
            return []
        return [
            number
            for number in range(key + 3, len(table.header))
            if len(column(number)) == 1
            and re.fullmatch(r"\d+([.,]\d+)?", min(column(number)))
            and all(re.fullmatch(r"[\d.,]*", cell) for cell in column(number - 1))
            and number < len(table.header) - 1
            and not table.find(*ID_COLUMNS[1:4])
        ][-1:]
