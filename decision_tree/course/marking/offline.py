"""Marking in a file, for markers who cannot reach the page."""

import contextlib
import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from rapidfuzz import fuzz

from ...grading.errors import CannotGrade
from ...grading.files import digest
from ...grading.gradebook.hand_marks import State
from ...grading.gradebook.rubric import Entry, Rubric
from ...grading.intake.archives import safe_name
from ..lms.placed import letters
from ..lms.table import cell_at
from .book import Book
from .desk import Desk
from .files import read_tables, write_table

COLUMNS = ["id", "question", "students", "answer", "out_of", "points", "comment", "marker"]
PICTURE = "[This answer has a picture or an output. See it on the marking page.]\n"


def _answer_id(book: Book, key: str) -> str:
    """It starts with a letter, so that no spreadsheet takes it for a number or a date."""
    return f"x{digest(book.place, key)[:10]}"


def write_out(desk: Desk, path: Path, markers: list[str]) -> Iterator[str]:
    """A row for each distinct answer that awaits marking. Each marker gets a run of like ones."""
    if path.suffix.lower() not in (".xlsx", ".csv"):
        raise CannotGrade(f"Name the file {path.stem}.xlsx or {path.stem}.csv.")
    paths = {name: path.with_stem(f"{path.stem}-{safe_name(name)}") for name in markers} or {
        "": path
    }
    if len({str(each).casefold() for each in paths.values()}) < len(markers):
        raise CannotGrade("Two of the markers have the same name.")
    for each in filter(Path.exists, paths.values()):
        raise CannotGrade(f"{each} is there already, and may hold marks. Choose another name.")
    rows: list[list] = []
    guide: list[list] = [["question", "asks", "model answer", "rubric"]]
    for book in map(desk.book, desk.questions):
        question, waiting = book.question, dict[tuple[str, str], list[State]]()
        for state in filter(lambda state: state.awaiting, book.states()):
            waiting.setdefault((state.key, state.version), []).append(state)
        for (key, version), states in waiting.items():
            answer = book.answers[states[0].student]
            text = PICTURE * answer["has_more"] + answer["text"]
            name = f"{_answer_id(book, key)}-{version}"
            rows.append(
                [
                    name,
                    question.name,
                    len(states),
                    text,
                    question.points,
                    None,
                    book.record(states[0])["entry"]["comment"] or None,
                    answer.get("figures"),
                ]
            )
        items = "\n".join(f"({item.points:g}) {item.words}" for item in book.rubric().items)
        guide.append([question.name, question.text, question.model, items])
    if not rows:
        raise CannotGrade("No answer awaits marking.")
    for number, (marker, each) in enumerate(paths.items()):
        share = rows[len(rows) * number // len(paths) : len(rows) * (number + 1) // len(paths)]
        table = [[*row, marker or None, figures] for *row, figures in share]
        write_table(each, _with_figures_beside([[*COLUMNS, "figures"], *table]), guide)
        yield f"Wrote {each}: {len(share)} answers, of {sum(row[2] for row in share)} students."
    yield "Markers fill in points and comment. Bring each file back with --from."


def _with_figures_beside(table: list[list]) -> list[list]:
    """Move the last column next to the answers, or drop it if no answer has figures."""
    place, is_used = COLUMNS.index("answer") + 1, any(row[-1] for row in table[1:])
    return [[*row[:place], *row[-1:] * is_used, *row[place:-1]] for row in table]


@dataclass
class TakenBack:
    marked: int = 0
    same: int = 0
    blank: int = 0
    problems: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        return (
            f"Marked {self.marked} students' answers. {self.same} had these marks already, "
            f"{self.blank} rows are not filled in, and {len(self.problems)} were not applied."
        )


def read_back(desk: Desk, path: Path) -> TakenBack:
    rows, taken = dict[str, list[tuple[int, dict[str, str]]]](), TakenBack()
    books = [*map(desk.book, desk.questions)]
    sent = {
        book.record(s)["entry"]["comment"].strip()
        for book in books
        for s in book.states()
        if s.comment
    }
    for number, row in _rows(path):
        if row["points"] or (row["comment"] and row["comment"] not in sent):
            rows.setdefault(row["id"].lower(), []).append((number, row))
        else:
            taken.blank += bool(row["id"])
    for book in books:
        with book.change() as rubric:
            states = itertools.groupby(book.states(), key=lambda state: _answer_id(book, state.key))  # noqa: B023
            by_id = {name: [*group] for name, group in states}
            for name in [name for name in rows if name.partition("-")[0] in by_id]:
                (number, row), *copies = rows.pop(name)
                try:
                    if any(_entry(other) != _entry(row) for _, other in copies):
                        raise CannotGrade(
                            f"Row {copies[-1][0]} gives the same answer another mark."
                        )
                    _apply(
                        book,
                        rubric,
                        by_id[name.partition("-")[0]],
                        row,
                        row["marker"] or path.name,
                        taken,
                    )
                except CannotGrade as error:
                    taken.problems.append(f"Row {number}: {error}")
    taken.problems += [
        f"Row {number}: No answer has the id {row['id']!r} now. It has changed since, or the id has."
        for found in rows.values()
        for number, row in found
    ]
    return taken


def _rows(path: Path) -> Iterator[tuple[int, dict[str, str]]]:
    for table in read_tables(path):
        for start, header in enumerate(table):
            titles = _titles(header)
            if {"id", "points"} <= {*titles}:
                for title in (title for title in COLUMNS if titles.count(title) > 1):
                    raise CannotGrade(f"{path} has two columns called {title}.")
                if "comment" not in titles:
                    raise CannotGrade(f"{path} has lost its column called comment.")
                places = {c: titles.index(c) if c in titles else len(header) + 99 for c in COLUMNS}
                for number, row in enumerate(table[start + 1 :], start + 2):
                    if _titles(row) != titles:
                        yield (
                            number,
                            {column: cell_at(row, place) for column, place in places.items()},
                        )
                return
    raise CannotGrade(
        f"{path} has no header with the columns id and points. Is it from `mark --to`?"
    )


def _titles(header: list[str]) -> list[str]:
    known = {letters(column).removesuffix("s"): column for column in COLUMNS}
    return [known.get(letters(cell).removesuffix("s"), "") for cell in header]


def _entry(row: dict[str, str]) -> Entry:
    if not row["points"]:
        raise CannotGrade("It has a comment, but no points.")
    try:
        return Entry([], float(row["points"].replace(",", ".")), row["comment"])
    except ValueError:
        raise CannotGrade(f"The points, {row['points']!r}, are not a number.") from None


def _apply(
    book: Book,
    rubric: Rubric,
    states: list[State],
    row: dict[str, str],
    marker: str,
    taken: TakenBack,
) -> None:
    entry, version = _entry(row), row["id"].lower().partition("-")[2]
    with contextlib.suppress(ValueError):  # The id's version has it too, but cannot say so.
        if (out_of := float(row["out_of"].replace(",", "."))) != rubric.out_of:
            raise CannotGrade(
                f"It is out of {out_of:g}, and the question is now worth {rubric.out_of:g}."
            )
    made, text = rubric.mark(entry), book.answers[states[0].student]["text"]
    # Sorting some columns and not the others would give each answer a neighbour's mark.
    shown, real = (
        re.sub("[^a-z]", "", t.lower())[:2000] for t in (row["answer"].removeprefix(PICTURE), text)
    )
    if shown and fuzz.ratio(shown, real) < 90:
        raise CannotGrade(
            "Its answer is not the one that its id stands for. Were the columns sorted apart?"
        )
    as_sent = [state for state in states if state.version == version and state.awaiting]
    for state in as_sent:  # An empty cell erases no comment.
        comment = entry.comment or book.record(state)["entry"]["comment"]
        book.give([state], replace(entry, comment=comment), rubric, marker)
    others = [state for state in states if state not in as_sent and not state.awaiting]
    newer = [
        state for state in others if state.score != made[0] or made[1] not in ("", state.comment)
    ]
    taken.marked, taken.same = taken.marked + len(as_sent), taken.same + len(others) - len(newer)
    if len(as_sent) < (int(row["students"]) if row["students"].isdecimal() else 1):
        for state in newer:
            who = book.record(state)["marker"] or "Somebody"
            raise CannotGrade(
                f"{who} has since given it {state.score or 0:g}, which stands. Change it on the page."
            )
        if not others:
            raise CannotGrade("The answer, or its mark, has changed since the file was written.")
