"""Blackboard: `Warmup_jdoe_attempt_2026-10-10-22-15-03_warmup.ipynb`, and its Grade Center."""

import os
import re

from .base import Lms, Read
from .placed import Placed, letters
from .table import Column, Row, Table

PERCENTAGE = re.compile("percent|prozent|procent|pourcent|porcent", re.I)
RECEIPT = "blackboard-receipt.txt"


class Blackboard(Lms):
    name = "Blackboard"
    has_usernames = True
    # The word before the time is `attempt` in the lecturer's language.
    pattern = re.compile(
        r"(?P<key>[^/]+?_[^/]+?)_[^\W\d_]+_(?P<time>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|\.txt)"
    )

    def complete(self, placed: list[Placed], assignment: str, read: Read) -> None:
        """Blackboard joins title and username with `_`, which either may hold. Its receipts tell."""
        people = {}
        for item in placed:
            if not item.file:
                item.file = RECEIPT
                first_line = read(item.path).decode(errors="replace").partition("\n")[0]
                if (found := re.search(r":\s*(.*) \((.+)\)\s*$", first_line)) and item.key.endswith(
                    f"_{found[2]}"
                ):
                    people[item.key] = found[2], found[1]
        stems = {item.key for item in placed}
        title = os.path.commonprefix([*stems]).rpartition("_")[0]
        for item in placed:
            cuts = [cut.start() for cut in re.finditer("_", item.key[: len(title) + 1])]
            named = (cut for cut in cuts if letters(item.key[:cut]).endswith(letters(assignment)))
            username = item.key[next(named, len(title) or -1) + 1 :]
            item.key, item.name = people.get(item.key, (username, ""))

    def rows(self, table: Table) -> list[Row] | None:
        has_ids = any(re.search(r"\|\s*\d+\s*$", cell) for cell in table.header)
        return table.rows(table.body, key="login") if has_ids and table.find("username") else None

    def column(self, table: Table, rows: list[Row], assignment: str, wanted: str | None) -> Column:
        number = table.choose(r"(.*?)\s*(?:\[.*\])?\s*\|\s*\d+\s*$", rows, assignment, wanted)
        found = re.search(r"\[.*?([\d.,]*\d)([^\]\d]*)\]\s*\|", table.header[number])
        maximum = found and ("100" if PERCENTAGE.search(found[2]) else found[1])
        return table.column(number, maximum, rows)
