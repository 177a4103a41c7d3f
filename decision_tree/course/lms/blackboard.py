"""Blackboard: `Warmup_jdoe_attempt_2026-10-10-22-15-03_warmup.ipynb`, and its Grade Center."""

import os
import re

from .base import Layout, Lms, Read, Table, cell_at
from .placed import Placed, letters

PERCENTAGE = re.compile("percent|prozent|procent|pourcent|porcent", re.I)
RECEIPT = "blackboard-receipt.txt"


class Blackboard(Lms):
    name = "Blackboard"
    pattern = re.compile(
        r"(?:^|/)(?P<key>[^/]+_[^/]+)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|\.txt$)"
    )

    def student_id(self, item: Placed) -> str:
        return item.key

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

    def layout(self, table: Table) -> Layout | None:
        if not (
            table.find("username")
            and any(re.search(r"\|\s*\d+\s*$", cell) for cell in table.header)
        ):
            return None
        column, key = table.choose(r"(.*?)\s*(?:\[.*\])?\s*\|\s*\d+\s*$"), table.find("username")[0]
        found = re.search(r"\[.*?([\d.,]*\d)([^\]\d]*)\]\s*\|", table.header[column])
        maximum = found and ("100" if PERCENTAGE.search(found[2]) else found[1])
        return table.layout(self, table.body, column, maximum, lambda row: cell_at(row, key))
