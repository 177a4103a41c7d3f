"""What each LMS's module provides."""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass

from ...grading.errors import CannotGrade
from ...grading.files import Files
from ...grading.gradebook.records import Origin
from .placed import Placed, id_key, letters
from .table import Column, Row, Table

Read = Callable[[str], bytes]  # A file of the download, by its path.


class Lms:
    name: str
    # Of a path from the LMS's own part onwards. Its groups are those of `Placed`. Each takes as
    # little as it can, because the student chose whatever follows.
    pattern: re.Pattern[str]
    own_files: tuple[str, ...] = ()  # What the LMS adds to a download for itself.
    has_folders = False  # Whether it may give each student one.
    has_stable_ids = True  # Whether a download's ids are the same in every assignment.
    has_usernames = False  # Whether they are what the students log in with.
    has_full_names = False  # Whether it spells names as the sheets do.

    def match(self, path: str, known: Collection[str] = ()) -> Placed | None:
        """By the outermost part of `path` that is named in this LMS's way.

        Whatever lies in a folder that is named for a `known` student is that student's.
        """
        parts = path.split("/")
        for depth, part in enumerate(parts):
            if found := self.pattern.fullmatch("/".join(parts[depth:])):
                return Placed.of(path, depth, found.groupdict(""))
            if part.casefold() in known:
                break
        return None

    def complete(self, placed: list[Placed], assignment: str, read: Read) -> None:
        """Fill in what only the whole download can tell."""

    def identity(self, key: str, name: str) -> str:
        """What we remember a person by."""
        return f"{self.name}:{id_key(key)}"

    def student_id(self, key: str, name: str) -> str:
        """For a new student. It holds the LMS's id, which keeps namesakes apart."""
        return f"{name[:60]}_{key}" if name and not self.has_usernames else key

    def is_named_for(self, group: str, origin: Origin | Placed) -> bool:
        return letters(group) in (letters(origin.name), letters(origin.key))

    def rows(self, table: Table) -> list[Row] | None:
        """The students, if this is the LMS's sheet."""
        return None

    def column(self, table: Table, rows: list[Row], assignment: str, wanted: str | None) -> Column:
        raise CannotGrade("This sheet lists students, but has no place for marks.")

    def feedback_files(self, origin: Origin, row: Row | None, pages: dict[str, str]) -> Files:
        """The `pages` of each notebook, named so that the LMS gives them to their student."""
        return feedback_under(origin.label, pages) if origin.label else {}


@dataclass
class ClassSheet:
    lms: Lms
    table: Table
    rows: list[Row]


def feedback_under(label: str, pages: dict[str, str]) -> Files:
    return {f"{label}{notebook}-feedback.html": page.encode() for notebook, page in pages.items()}
