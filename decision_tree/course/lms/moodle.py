"""Moodle: `Jane Doe_7312_assignsubmission_file/warmup.ipynb`, and its grading worksheet.

7312 is a participant's number in this one assignment or, in group work, the group's id.
"""

import re

from ...grading.files import Files
from ...grading.gradebook.records import Origin
from .base import Lms, feedback_under
from .placed import name_key
from .table import Column, Row, Table, cell_at, clean_id, split_name

PARTICIPANT = re.compile(r"\s*(\D+?)(\d+)\s*")


class Moodle(Lms):
    name = "Moodle"
    has_stable_ids, has_folders, has_full_names = False, True, True
    # Moodle takes the underscores out of a name. Its default group has no id.
    pattern = re.compile(
        r"(?P<label>(?P<name>[^/]*?)(?:_(?P<key>\d+))?_assignsubmission_[a-z]+(?:_?/|_))(?P<file>.+)"
    )

    def identity(self, key: str, name: str) -> str:
        return f"Moodle:{key} {name_key(name)}"

    def rows(self, table: Table) -> list[Row] | None:
        """Its headers are translated, so the worksheet is known by its shape."""
        key = self._key_column(table)
        body = [cells for cells in table.body if PARTICIPANT.fullmatch(cell_at(cells, key))]
        if len(table.header) < 5 or not body or PARTICIPANT.fullmatch(table.header[key]):
            return None
        has_rows_between = body[0] is not table.body[0] and not table.find("identifier")
        if has_rows_between or not self._maxima(table, body):
            return None
        rows = table.rows(body)
        for row in rows:
            row.key = re.findall(r"\d+", cell_at(row.cells, key))[-1]
            if not (row.name or table.find("identifier")):  # Under blind marking this is no name.
                row.first, row.last = split_name(cell_at(row.cells, key + 1))
            if emails := [c for c in row.cells[key + 2 : key + 5] if re.fullmatch(r"\S+@\S+", c)]:
                row.ids["email"] = clean_id(emails[0])
            row.ids.pop("id", None)  # That is the identifier, in German.
        return rows

    def column(self, table: Table, rows: list[Row], assignment: str, wanted: str | None) -> Column:
        """The grade stands before the maximum."""
        maximum = self._maxima(table, [row.cells for row in rows])[0]
        number = (table.find("grade") or [maximum - 1])[0]
        if wanted:
            number = table.choose("(.*)", rows, assignment, wanted)
        return table.column(number, cell_at(rows[0].cells, maximum), rows)

    def feedback_files(self, origin: Origin, row: Row | None, pages: dict[str, str]) -> Files:
        """By the row's number if there is one: Moodle would take a group's id for a participant's."""
        if row is None or not row.key:
            return {} if origin.group else super().feedback_files(origin, row, pages)
        if row.key == origin.key and not origin.group:
            return feedback_under(origin.label, pages)
        name = re.sub(r"[_/\\]", " ", row.name) or "Participant"
        return feedback_under(f"{name}_{row.key}_assignsubmission_file/", pages)

    def _key_column(self, table: Table) -> int:
        filled = [number for number, cell in enumerate(table.header) if cell.strip()]
        return (table.find("identifier") or filled)[0]

    def _maxima(self, table: Table, body: list[list[str]]) -> list[int]:
        """A column that is all `20.00`, after one of marks, in rows that all begin `Participant`."""

        def column(number: int) -> set[str]:
            return {cell_at(row, number) for row in body}

        key = self._key_column(table)
        if found := table.find("maximumgrade"):
            return found
        if len({re.sub(r"\d+$", "", cell) for cell in column(key)}) > 1:
            return []
        return [
            number
            for number in range(key + 3, len(table.header) - 1)
            if len(column(number)) == 1
            and re.fullmatch(r"\d+([.,]\d+)?", min(column(number)))
            and all(re.fullmatch(r"[\d.,]*", cell) for cell in column(number - 1))
            and not table.find("sisuserid", "sisloginid", "username")
        ][-1:]
