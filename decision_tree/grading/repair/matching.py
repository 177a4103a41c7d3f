"""Tell which of the instructor's cells each of a student's cells once was."""

from collections.abc import Callable
from itertools import pairwise

from nbformat import NotebookNode
from rapidfuzz import fuzz

from ..notebook.cells import defined_names, grade_id, role, squeezed

EDITED_LIKENESS = 75  # Out of 100.


def match(cells: list[NotebookNode], released: list[NotebookNode]) -> list[int | None]:
    """For each of `cells`, its place in `released`. Copies of a cell all get that place."""
    by_grade_id = {grade_id(cell): place for place, cell in enumerate(released) if grade_id(cell)}
    places = [by_grade_id.get(grade_id(cell)) for cell in cells]
    for alike in (_same_id, _same_text, _edited):
        _match_the_rest(cells, released, places, alike)
    _match_by_position(cells, released, places)
    tests = {
        squeezed(cell.source): place for place, cell in enumerate(released) if role(cell) == "test"
    }
    tests.pop("", None)
    for number, cell in enumerate(cells):
        if places[number] is None:  # A test pasted a second time, without its metadata.
            places[number] = tests.get(squeezed(cell.source))
    return places


def _match_the_rest(
    cells: list[NotebookNode],
    released: list[NotebookNode],
    places: list[int | None],
    alike: Callable[[NotebookNode, NotebookNode], float],
) -> None:
    free, previous = set(range(len(released))) - set(places), -1
    for number, cell in enumerate(cells):
        if places[number] is None:
            scores = {place: score for place in free if (score := alike(cell, released[place]))}
            # Stubs all read the same, so the next one in order wins a tie.
            ranked = sorted((-score, place < previous, place) for place, score in scores.items())
            if ranked:
                places[number] = ranked[0][2]
                free.remove(ranked[0][2])
        previous = previous if (place := places[number]) is None else place


def _match_by_position(
    cells: list[NotebookNode], released: list[NotebookNode], places: list[int | None]
) -> None:
    """Where several answers lie between two recognised cells, pair them off if the counts agree."""
    anchors = [
        (-1, -1),
        *((n, at) for n, at in enumerate(places) if at is not None),
        (len(cells), len(released)),
    ]
    for (first, first_place), (last, last_place) in pairwise(anchors):
        for kind in ("code", "markdown") if last > first + 1 else ():
            free = [
                at
                for at in range(first_place + 1, last_place)
                if at not in places
                and released[at].cell_type == kind
                and released[at].source.strip()
            ]
            loose = [
                n
                for n in range(first + 1, last)
                if cells[n].cell_type == kind and cells[n].source.strip()
            ]
            if len(loose) == len(free) > 1 and all(role(released[at]) == "answer" for at in free):
                for number, at in zip(loose, free):
                    places[number] = at


def _same_id(cell: NotebookNode, original: NotebookNode) -> bool:
    return bool(cell.id) and cell.id == original.get("id")


def _same_text(cell: NotebookNode, original: NotebookNode) -> bool:
    if (
        role(original) == "answer"
        and not defined_names(original.source)
        and len(original.source) < 50
    ):
        return False  # A bare stub could be any exercise's. Its neighbours will place it.
    return bool(cell.source.strip()) and squeezed(cell.source) == squeezed(original.source)


def _edited(cell: NotebookNode, original: NotebookNode) -> float:
    if (
        cell.cell_type != original.cell_type
        or role(original) == "answer"
        or not original.source.strip()
    ):
        return 0
    if role(original) != "own" and defined_names(cell.source) - defined_names(original.source):
        return 0  # Too likely to be an answer. It does no harm as a cell of the student's own.
    return fuzz.ratio(cell.source[:20_000], original.source, score_cutoff=EDITED_LIKENESS)
