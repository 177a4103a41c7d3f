"""A sheet under its header row: its students, and its columns of marks."""

import re
from dataclasses import dataclass, field

from ...grading.errors import CannotGrade
from .placed import letters
from .sheets import Sheet, read_number

# The columns that identify a person, by title, with the name under which we remember each.
ID_COLUMNS = {
    **dict.fromkeys(["sisuserid", "userid"], "sis"),
    **dict.fromkeys(["sisloginid", "loginid", "username"], "login"),
    **dict.fromkeys(["orgdefinedid", "studentid", "idnumber"], "number"),
    **dict.fromkeys(["email", "emailaddress"], "email"),
    **dict.fromkeys(["id", "canvasuserid"], "id"),
}
GROUP_COLUMNS = "group groups groupname groupcode team gruppe groupe grupo groep gruppo".split()  # noqa: SIM905


@dataclass(eq=False)
class Row:
    cells: list[str]
    key: str = ""  # The id that the LMS's downloads have too, if the sheet has it.
    ids: dict[str, str] = field(default_factory=dict)  # See ID_COLUMNS.
    first: str = ""
    last: str = ""
    group: str = ""

    @property
    def name(self) -> str:
        return f"{self.first} {self.last}".strip()

    def __str__(self) -> str:
        return self.name or self.key or min(self.ids.values(), default="?")


@dataclass
class Column:
    number: int
    title: str
    maximum: float | None
    decimal_mark: str


@dataclass
class Table:
    sheet: Sheet
    header: list[str]
    body: list[list[str]]

    def find(self, *titles: str) -> list[int]:
        return [number for number, cell in enumerate(self.header) if letters(cell) in titles]

    def rows(self, body: list[list[str]], key: str = "") -> list[Row]:
        """Each of `body` as a student, whose key is the id of the kind `key`."""
        kinds = {n: ID_COLUMNS[letters(self.header[n])] for n in self.find(*ID_COLUMNS)}
        titles = (
            ["student", "name", "fullname"],
            ["firstname"],
            ["lastname", "surname"],
            GROUP_COLUMNS,
        )
        places = [(self.find(*some) or [len(self.header)])[0] for some in titles]
        found = []
        for cells in body:
            whole, first, last, group = (cell_at(cells[: len(self.header)], n) for n in places)
            ids = {
                kind: clean_id(cell_at(cells, n)) for n, kind in kinds.items() if cell_at(cells, n)
            }
            names = (first, last) if first or last else split_name(whole)
            found.append(Row(cells, ids.get(key, ""), ids, *names, group=group))
        return found

    def choose(self, pattern: str, rows: list[Row], assignment: str, wanted: str | None) -> int:
        """The one column of marks whose title, the group in `pattern`, names the assignment."""
        found = {n: re.match(pattern, cell, re.I) for n, cell in enumerate(self.header)}
        titles = {n: letters(match[1]) for n, match in found.items() if match}
        name = letters(wanted or assignment)
        exact = [n for n, title in titles.items() if name in (title, letters(self.header[n]))]
        chosen = exact or [n for n, title in titles.items() if name in title]
        if len(chosen) != 1:
            choices = "; ".join(self.header[n] for n in chosen or titles)
            raise CannotGrade(
                f"The sheet has {'several columns' if chosen else 'no column'} for {wanted or assignment}. "
                f"Name one with --column: {choices or 'it has no column of marks'}"
            )
        has_marks = any(re.search(r"\d", cell_at(row.cells, chosen[0])) for row in rows)
        if has_marks and not exact and not wanted:
            raise CannotGrade(
                f"{self.header[chosen[0]]} already has marks. "
                f"If it is the column for {assignment}, name it with --column."
            )
        return chosen[0]

    def column(self, number: int, maximum: str | None, rows: list[Row]) -> Column:
        points = None if maximum is None else read_number(maximum)
        if maximum is not None and not points:
            raise CannotGrade(
                f"The maximum of {self.header[number]} is {maximum!r}, "
                "so marks cannot be scaled to it. Set it in the LMS."
            )
        # Its numbers show the sheet's decimal mark. Failing that, a comma goes with semicolons.
        numbers = [maximum or "", *(cell_at(row.cells, number) for row in rows)]
        marks = [found[1] for text in numbers if (found := re.fullmatch(r"[\d.,]+([.,])\d+", text))]
        mark = marks[0] if marks else "," if self.sheet.separator == ";" else "."
        return Column(number, self.header[number], points, mark)


def split_name(name: str) -> tuple[str, str]:
    """The first and last names in `Doe, Jane` or `Jane Doe`."""
    last, comma, first = " ".join(name.split()).partition(",")
    if not comma:
        first, _, last = last.rpartition(" ")
    return first.strip(), last.strip()


def clean_id(text: str) -> str:
    """Without Brightspace's `#`, or the decimals that a spreadsheet may add to a number."""
    return re.sub(r"^(\d+)[.,]0+$", r"\1", text.lstrip("#")).casefold()


def cell_at(row: list[str], column: int) -> str:
    return row[column].strip() if column < len(row) else ""
