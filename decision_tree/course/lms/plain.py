"""A download from no LMS: a file or a folder for each student, perhaps inside other folders."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection
from pathlib import PurePosixPath

from ...grading.intake.archives import ARCHIVE
from .base import Lms
from .placed import Placed, holds_work, letters
from .table import Row, Table

Steps = tuple[str, ...]
LATE = re.compile(r"late([\W_]*(work|submissions?))?", re.I)
SECTION = re.compile(r"(section|tutorial)(?![a-z])", re.I)


class Plain(Lms):
    name = "plain"
    has_usernames = True

    def rows(self, table: Table) -> list[Row] | None:
        rows = table.rows(table.body)
        return rows if any(row.ids and (row.name or row.group) for row in rows) else None


PLAIN = Plain()


def place_plain(
    paths: list[str], assignment: str, others: list[str], known: Collection[str]
) -> list[Placed]:
    """`others` are the other assignments, whose folders nbgrader's layout puts beside this one's.

    `known` are the students that the course has already.
    """
    steps = {path: PurePosixPath(path).parts for path in paths}
    while wrapper := _wrapper(
        [parts for path, parts in steps.items() if holds_work(path)], assignment
    ):
        steps = {
            path: parts[1:] for path, parts in steps.items() if parts[0] == wrapper and parts[1:]
        }
    steps = {
        path: parts for path, parts in steps.items() if len(parts) < 3 or parts[1] not in others
    }
    steps = _ungrouped(steps, assignment, {student.casefold() for student in known})
    not_as_nbgrader = {
        parts[0]
        for path, parts in steps.items()
        if holds_work(path) and parts[1:2] != (assignment,)
    }
    placed = []
    for path, (first, *inside) in steps.items():
        if inside[1:] and inside[0] == assignment and first not in not_as_nbgrader:
            inside = inside[1:]
        if inside:
            placed.append(Placed(path, first, "/".join(inside), _name(first)))
        elif holds_work(path) and (owner := _owner(first, assignment)):
            placed.append(Placed(path, owner, first, _name(owner)))
    counts = Counter(item.key for item in placed)
    for item in placed:
        if len(steps[item.path]) == counts[item.key] == 1 and ".ipynb" in item.file.lower():
            item.file = f"{assignment}.ipynb"
    return placed


def _wrapper(work: list[Steps], assignment: str) -> str | None:
    """The folder that holds all the work, if it is not one student's."""
    if len({parts[0] for parts in work}) != 1 or any(len(parts) == 1 for parts in work):
        return None
    owners = {_owner(parts[1], assignment) for parts in work} - {""}
    is_nbgraders = all(parts[2:3] == (assignment,) for parts in work)
    inner = _wrapper([parts[1:] for parts in work], assignment)
    return work[0][0] if len(owners) > 1 or is_nbgraders or inner else None


def _ungrouped(steps: dict[str, Steps], assignment: str, known: set[str]) -> dict[str, Steps]:
    """Without the folders that hold students' work, but are not students."""
    owners = defaultdict[str, set[str]](set)
    for path, parts in steps.items():
        if parts[1:] and holds_work(path):
            owners[parts[0]].add(_owner(parts[1], assignment).casefold())
    named = {folder: inside for folder, inside in owners.items() if "" not in inside}
    sections = {folder for folder in named if SECTION.match(folder)}
    numbered = {student for student in known if re.search(r"_\d+$", student)}  # From an LMS.
    groups = sections | {f for f in named if LATE.fullmatch(f) or named[f] <= numbered}
    in_sections = Counter(owner for folder in sections for owner in named[folder])

    def lifted(folder: str, *inside: str) -> Steps:
        if not inside or folder not in groups or folder.casefold() in known:
            return folder, *inside
        has_namesake = in_sections[_owner(inside[0], assignment).casefold()] > 1
        return f"{folder} {inside[0]}" if has_namesake else inside[0], *inside[1:]

    return {path: lifted(*parts) for path, parts in steps.items()}


def _owner(file: str, assignment: str) -> str:
    """`ada` from `ada.ipynb` or `warmup_ada.ipynb`, and nothing from `warmup (1).ipynb`."""
    stem = re.sub(r"\.ipynb.*", "", ARCHIVE.sub("", file), flags=re.I)
    title = r"[\W_]?".join(map(re.escape, letters(assignment)))
    owner = re.sub(rf"^{title}(?:[ _.-]+|$|(?=\())|[ _.-]+{title}$", "", stem, flags=re.I)
    return owner if _name(owner) else ""


def _name(owner: str) -> str:
    """`Jane Doe (1)` is a second Jane Doe, so that neither is matched to a sheet by name."""
    return re.sub(r"\s*\(\d+\)$", "", owner)
