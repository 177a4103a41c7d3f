"""What each LMS's module provides, and the sheet that it reads its layout from."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from ...grading.errors import CannotGrade
from ...grading.gradebook.records import Origin
from .placed import Placed, letters
from .sheets import Sheet, read_number

Read = Callable[[str], bytes]  # A file of the download, by its path.
ID_COLUMNS = (
    "id",
    "sisuserid",
    "sisloginid",
    "username",
    "orgdefinedid",
    "studentid",
    "idnumber",
    "email",
    "emailaddress",
)
NAME_COLUMNS = ("student", "fullname", "firstname", "lastname")


class Lms:
    name: str
    pattern: re.Pattern[str]  # Of a downloaded file's path. Its groups are those of `Placed`.
    own_files: tuple[str, ...] = ()  # What the LMS adds to a download for itself.

    def match(self, paths: list[str]) -> list[Placed]:
        """The files that are named in this LMS's way."""
        search = self.pattern.search
        found = {path: search(path.rpartition("/")[2]) or search(path) for path in paths}
        return [Placed.of(path, match.groupdict("")) for path, match in found.items() if match]

    def complete(self, placed: list[Placed], assignment: str, read: Read) -> None:
        """Fill in what only the whole download can tell."""

    def student_id(self, item: Placed) -> str:
        """It holds the LMS's id, which keeps two students of the same name apart."""
        return f"{item.name[:60]}_{item.key}" if item.name else item.key

    def layout(self, table: "Table") -> "Layout | None":
        """Where the students, the column to fill and its maximum are, if this is its sheet."""
        return None

    def confirms(self, row: "Row", origin: Origin) -> bool:
        """Whether a row that has the id of `origin` is really that student's."""
        return True


@dataclass
class Row:
    cells: list[str]
    key: str  # What the LMS's own download is joined on, if the sheet has it.
    ids: set[str]
    name: str


@dataclass
class Layout:
    lms: Lms
    sheet: Sheet
    rows: list[Row]
    column: int
    title: str
    maximum: float | None
    decimal_mark: str


@dataclass
class Table:
    sheet: Sheet
    header: list[str]
    body: list[list[str]]
    assignment: str
    wanted: str | None

    def find(self, *titles: str) -> list[int]:
        return [number for number, cell in enumerate(self.header) if letters(cell) in titles]

    def choose(self, pattern: str) -> int:
        """The one column of marks whose title, the group in `pattern`, names the assignment."""
        titles = {
            n: letters(found[1])
            for n, cell in enumerate(self.header)
            if (found := re.match(pattern, cell, re.I))
        }
        wanted = letters(self.wanted or self.assignment)
        exact = [n for n, title in titles.items() if wanted in (title, letters(self.header[n]))]
        chosen = exact or [n for n, title in titles.items() if wanted in title]
        if len(chosen) != 1:
            choices = (
                "; ".join(self.header[n] for n in chosen or titles) or "it has no column of marks"
            )
            raise CannotGrade(
                f"The sheet has {'several columns' if chosen else 'no column'} for "
                f"{self.wanted or self.assignment}. Name one with --column: {choices}"
            )
        marks = [
            cell
            for row in self.body
            if "pointspossible" not in map(letters, row)
            and re.search(r"\d", cell := cell_at(row, chosen[0]))
        ]
        if marks and not exact and not self.wanted:
            raise CannotGrade(
                f"{self.header[chosen[0]]} already has marks. "
                f"If it is the column for {self.assignment}, name it with --column."
            )
        return chosen[0]

    def layout(
        self,
        lms: Lms,
        students: list[list[str]],
        column: int,
        maximum: str | None,
        key: Callable[[list[str]], str],
    ) -> Layout:
        points = None if maximum is None else read_number(maximum)
        if maximum is not None and not points:
            raise CannotGrade(
                f"The maximum of {self.header[column]} is {maximum!r}, "
                "so marks cannot be scaled to it. Set it in the LMS."
            )
        ids, names = self.find(*ID_COLUMNS), self.find(*NAME_COLUMNS)
        rows = [
            Row(
                row,
                _id(key(row)),
                {_id(cell_at(row, n)) for n in ids} - {""},
                " ".join(cell_at(row, n) for n in names).strip(),
            )
            for row in students
        ]
        # Its numbers show the sheet's decimal mark. Failing that, a comma goes with semicolons.
        numbers = [maximum or "", *(cell_at(row, column) for row in students)]
        marks = [found[1] for text in numbers if (found := re.fullmatch(r"[\d.,]+([.,])\d+", text))]
        mark = marks[0] if marks else "," if self.sheet.separator == ";" else "."
        return Layout(lms, self.sheet, rows, column, self.header[column], points, mark)


def _id(text: str) -> str:
    """Without Brightspace's `#`, or the decimals that a spreadsheet may add to a number."""
    return re.sub(r"^(\d+)[.,]0+$", r"\1", text.lstrip("#")).casefold()


def cell_at(row: list[str], column: int) -> str:
    return row[column].strip() if column < len(row) else ""
