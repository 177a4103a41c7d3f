"""Build the notebook that gets graded, from the master's cells and the student's."""

import functools

from nbformat import NotebookNode, from_dict

from ..notebook.cells import (
    OURS,
    SKIP,
    defined_functions,
    defined_names,
    grade_id,
    new_cell,
    ours,
    role,
    tags,
)
from ..notebook.master import Master
from ..notebook.sanitize import sanitize_attachments, sanitize_markdown, sanitize_outputs
from .matching import match
from .ordering import in_working_order
from .work import additions, is_blank, is_prose, is_quoted_prose, is_untouched


def repair(submitted: NotebookNode, master: Master, notes: list[str]) -> NotebookNode:
    """The notebook's metadata lists `notes` and each repair, for staff."""
    rebuilder = Rebuilder(submitted.cells, master, [*notes])
    cells = rebuilder.rebuild()
    for number, cell in enumerate(cells):
        cell.id = f"cell-{number}"
    metadata = from_dict(master.full.metadata | {OURS: {"repairs": rebuilder.notes}})
    return NotebookNode(cells=cells, metadata=metadata, nbformat=4, nbformat_minor=5)


class Rebuilder:
    def __init__(self, cells: list[NotebookNode], master: Master, notes: list[str]) -> None:
        self.cells, self.master, self.notes = cells, master, notes
        self.places = match(cells, master.released.cells)
        self.own: dict[float, NotebookNode] = {
            n: cell
            for n, cell in enumerate(self.cells)
            if self.places[n] is None and not is_blank(cell)
        }
        self.positions: dict[int, float] = {}  # Where each master cell is, among the student's.
        self.rebuilt = {place: from_dict(cell) for place, cell in enumerate(self.master.full.cells)}
        self.extra: list[tuple[float, NotebookNode]] = []
        self.strays: list[NotebookNode] = []

    def rebuild(self) -> list[NotebookNode]:
        released = self.master.released.cells
        known = [grade_id(cell) for cell in self.cells]
        if lost := sum(
            place is not None
            and bool(grade_id(released[place]))
            and known[n] != grade_id(released[place])
            for n, place in enumerate(self.places)
        ):
            self.notes.append(f"Recognised {lost} cells that had lost their metadata.")
        steps = {
            "own": self._keep,
            "locked": self._restore,
            "test": self._restore,
            "answer": self._answer,
        }
        for wanted, step in steps.items():  # Answers go last, to look among what is left over.
            for place, original in enumerate(released):
                if role(original) == wanted:
                    step(place, original, [n for n, at in enumerate(self.places) if at == place])
        self._await_marking_if_in_doubt()
        own = [*self.extra, *((n, _students(cell)) for n, cell in self.own.items())]
        cells, moved = in_working_order(self.rebuilt, self.positions, own, self.master)
        if moved:
            self.notes.append("Moved the instructor's cells, since cells had been reordered.")
        return cells

    def _keep(self, place: int, original: NotebookNode, copies: list[int]) -> None:
        """An unlocked cell is the student's to change or delete."""
        del self.rebuilt[place]
        for number in copies:
            self.positions.setdefault(place, number)
            given = is_untouched(self.cells[number], original)
            cell = (
                from_dict(self.master.full.cells[place]) if given else _students(self.cells[number])
            )
            ours(cell)["given"] = given
            self.extra.append((number, cell))

    def _restore(self, place: int, original: NotebookNode, copies: list[int]) -> None:
        name = grade_id(original)
        if not copies:
            return self.notes.append(f"Put back the missing cell {name}.")
        self.positions[place] = copies[0]
        if len(copies) > 1:
            self.notes.append(f"Dropped the extra copies of {name}.")
        if SKIP in tags(original):
            self.rebuilt[place].outputs = sanitize_outputs(self.cells[copies[0]].saved_outputs)
        for number in copies:
            if not is_untouched(cell := self.cells[number], original):
                added = additions(cell, original, self._taken_names, {*self.master.answers})
                kept = ", and kept what was added to it" if added else ""
                self.notes.append(f"Restored the edited cell {name}{kept}.")
                if added:  # Code goes before the restored cell, which thus has the last word.
                    offset = -0.4 if original.cell_type == "code" else 0.4
                    self.own[number + offset] = new_cell(original.cell_type, added)

    @functools.cached_property
    def _taken_names(self) -> set[str]:
        """The names that the instructor's cells and the student's answers define."""
        released = self.master.released.cells
        given = [cell for cell in released if role(cell) != "answer"]
        answers = [
            cell
            for cell, at in zip(self.cells, self.places)
            if at is not None
            and role(released[at]) == "answer"
            and not is_blank(cell, released[at])
        ]
        return set().union(
            *(defined_names(c.source) for c in given + answers if c.cell_type == "code")
        )

    def _answer(self, place: int, original: NotebookNode, copies: list[int]) -> None:
        name, kind = grade_id(original), original.cell_type
        found: dict[float, NotebookNode] = {
            n: self.cells[n] for n in copies if not is_blank(self.cells[n], original)
        }
        if copies:
            self.positions[place] = copies[0]
        if len(copies) > 1:
            self.notes.append(f"Found {len(copies)} copies of {name}, and kept the work in each.")
        if not found:
            found = {n: self.own.pop(n) for n in self._strays(place, original)}
            if found:
                self.strays += found.values()
                self.notes.append(f"Found the answer to {name} in another cell.")
            else:
                if not copies:
                    self.notes.append(f"Put back the missing cell {name}.")
                return
        if kind == "code":
            wanted = defined_names(self.master.solutions[name])
            chosen = max(found, key=lambda n: (bool(defined_names(found[n].source) & wanted), n))
            source = found.pop(chosen).source
            self.own |= {n: new_cell("code", cell.source) for n, cell in found.items()}
            self.positions[place], self.rebuilt[place].source = chosen, source
        else:
            self.positions.setdefault(place, min(found))
            text = "\n\n".join(dict.fromkeys(cell.source for cell in found.values()))
            self.rebuilt[place].source = sanitize_markdown(text)
            _attach(self.rebuilt[place], list(found.values()))

    def _strays(self, place: int, original: NotebookNode) -> list[float]:
        """The student's own cells that hold the answer which is missing from its cell."""
        before = max(
            (n for n, at in enumerate(self.places) if at is not None and at < place), default=-1
        )
        after = min(
            (n for n, at in enumerate(self.places) if at is not None and at > place and n > before),
            default=len(self.cells),
        )
        near = sorted(n for n in self.own if before < n < after)
        if original.cell_type != "code":
            return [n for n in near if is_prose(self.own[n])]
        wanted = defined_names(self.master.solutions[grade_id(original)])
        code = [n for n in sorted(self.own) if self.own[n].cell_type == "code"]
        defining = [n for n in code if defined_names(self.own[n].source) & wanted]
        if wanted:
            # One further up runs in time where it is. A distant variable is likely to be scratch.
            later = [
                n for n in defining if n > before and defined_functions(self.own[n].source) & wanted
            ]
            return ([n for n in defining if n in near] or later)[-1:]
        return [n for n in code if n in near][-1:]

    def _await_marking_if_in_doubt(self) -> None:
        """nbgrader gives an untouched answer 0. Not while the answer may be in another cell."""
        unplaced = [*self.own.values(), *self.strays]
        kinds = {"markdown" if is_prose(cell) else "code" for cell in unplaced}
        kinds |= {"markdown" for cell in unplaced if is_quoted_prose(cell)}
        for place, cell in self.rebuilt.items():
            untouched = cell.source == self.master.full.cells[place].source
            if (
                role(cell) == "answer"
                and cell.metadata.nbgrader.grade
                and untouched
                and cell.cell_type in kinds
            ):
                del cell.metadata.nbgrader["checksum"]


def _students(cell: NotebookNode) -> NotebookNode:
    """A cell of the student's own, with none of its metadata."""
    if cell.cell_type == "code":
        return new_cell("code", cell.source)
    clean = new_cell("markdown", sanitize_markdown(cell.source))
    _attach(clean, [cell])
    return clean


def _attach(target: NotebookNode, cells: list[NotebookNode]) -> None:
    for cell in cells:
        if pictures := sanitize_attachments(cell.get("saved_attachments")):
            target.attachments = from_dict(target.get("attachments", {}) | pictures)
