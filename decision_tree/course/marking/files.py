"""Tables as .xlsx or .csv, in which all text stays text."""

import io
import zipfile
from collections.abc import Iterator
from pathlib import Path

import openpyxl
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
from openpyxl.styles import Alignment, Font

from ...grading.errors import CannotGrade
from ...grading.files import write_whole
from ..export import write_csv
from ..lms.sheets import LARGEST_SHEET_MB, readings

WIDTHS = {"answer": 90, "figures": 70, "comment": 45, "id": 20, "question": 24}


def write_table(path: Path, rows: list[list], guide: list[list]) -> None:
    """A workbook has the `guide` on a second sheet."""
    if path.suffix.lower() == ".csv":
        return write_csv(path, rows, "utf-8-sig")
    book, content = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for title, table in [("Answers", rows), ("Questions", guide)]:
        sheet = book.create_sheet(title)
        sheet.freeze_panes, wrapped = "A2", Alignment(wrap_text=True, vertical="top")
        for number, row in enumerate(table, 1):
            for column, value in enumerate(row, 1):
                is_text = isinstance(value, str)
                cell = sheet.cell(
                    number, column, ILLEGAL_CHARACTERS_RE.sub(" ", value) if is_text else value
                )
                cell.alignment, cell.data_type = wrapped, "s" if is_text else cell.data_type
        for cell in sheet[1]:
            cell.font = Font(bold=True)
            sheet.column_dimensions[cell.column_letter].width = WIDTHS.get(
                cell.value, 11 if table is rows else 60
            )
    book.save(content)
    write_whole(path, content.getvalue())


def read_tables(path: Path) -> Iterator[list[list[str]]]:
    """Each sheet of a workbook, or a text file read with each separator."""
    if not zipfile.is_zipfile(path):
        yield from (sheet.rows for sheet in readings(path))
        return
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(part.file_size for part in archive.infolist()) > 4 * LARGEST_SHEET_MB * 2**20:
                raise CannotGrade(f"{path} is larger than {4 * LARGEST_SHEET_MB} MB, unpacked.")
        book = openpyxl.load_workbook(io.BytesIO(path.read_bytes()), read_only=True, data_only=True)
        for sheet in book.worksheets:
            sheet.reset_dimensions()  # Some programs state them wrongly.
            yield [["" if value is None else str(value) for value in row] for row in sheet.values]
    except (KeyError, ValueError, SyntaxError, zipfile.BadZipFile) as error:
        raise CannotGrade(
            f"{path} cannot be read as .xlsx ({error}). Save it as that, or as CSV."
        ) from None
