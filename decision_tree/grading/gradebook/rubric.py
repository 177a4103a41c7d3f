"""A question's rubric as markers have left it, and the mark that it makes of what they enter."""

import json
import math
from dataclasses import dataclass, field

from ..errors import CannotGrade
from ..files import digest

LONGEST_COMMENT, MOST_ITEMS = 10_000, 50


@dataclass
class Item:
    id: str
    words: str
    points: float
    in_source: float | None = None  # Its points there, when they were last read.


@dataclass
class Entry:
    """What a marker enters for one answer."""

    items: list[str] = field(default_factory=list)
    points: float | None = None  # If typed, these count in place of the items'.
    comment: str = ""


@dataclass
class Rubric:
    out_of: float
    items: list[Item]

    @classmethod
    def read(cls, out_of: float, stored: str, source: dict[str, float]) -> "Rubric":
        """An item that leaves the source stays here, as somebody may have it."""
        was = json.loads(stored or cls(out_of, []).to_json())
        items = {parts["id"]: Item(**parts) for parts in was["items"]}
        for item in items.values():  # They are rescaled with their cell.
            item.points *= out_of / was["out_of"] if out_of and was["out_of"] else 1
        for words, points in source.items():
            item = items.setdefault(name := digest(words)[:12], Item(name, words, points, points))
            if item.in_source != points:
                item.points = item.in_source = points
        return cls(out_of, [*items.values()])

    def to_json(self) -> str:
        return json.dumps(self, default=vars)

    def change(self, name: str, words: str, points: float) -> None:
        """Add an item, if there is none called `name`."""
        if not (words := " ".join(words.split())[:500]):
            raise CannotGrade("An item needs some words.")
        if not abs(points) <= self.out_of:
            raise CannotGrade(f"An item is worth at most {self.out_of:g}, more or less.")
        if item := next((item for item in self.items if item.id == name), None):
            item.words, item.points = words, points
        elif len(self.items) < MOST_ITEMS:
            self.items.append(Item(digest(words, len(self.items))[:12], words, points))
        else:
            raise CannotGrade(f"A rubric has at most {MOST_ITEMS} items.")

    def mark(self, entry: Entry) -> tuple[float, str]:
        """The score, and the comment that the student reads, in Markdown."""
        if entry.points is not None and not 0 <= entry.points <= self.out_of:
            raise CannotGrade(f"The points must be from 0 to {self.out_of:g}.")
        if len(entry.comment) > LONGEST_COMMENT:
            raise CannotGrade(f"A comment has at most {LONGEST_COMMENT:,} characters.")
        items = [item for item in self.items if item.id in entry.items]
        total = min(max(math.fsum(item.points for item in items), 0), self.out_of)
        lines = [f"- {i.words}" + f" ({i.points:+g})" * (entry.points is None) for i in items]
        comment = "\n\n".join(filter(None, ["\n".join(lines), entry.comment.strip()]))
        return round(total if entry.points is None else entry.points, 6), comment
