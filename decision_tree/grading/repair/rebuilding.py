"""Build the notebook that gets graded, from the master's cells and the student's."""

import functools
from dataclasses import dataclass

from nbformat import NotebookNode, from_dict

from ..notebook.cells import (
    NOTES_ID,
    SKIP,
    defined_functions,
    defined_names,
    grade_id,
    new_cell,
    role,
    tags,
)
from ..notebook.master import Master
from ..notebook.sanitize import (
    clean_text,
    sanitize_attachments,
    sanitize_markdown,
    sanitize_outputs,
)
from .matching import match
from .ordering import in_working_order
from .work import additions, is_blank, is_prose, is_quoted_prose, is_untouched


@dataclass
class Repaired:
    master: Master
    cells: list[NotebookNode]
    notes: list[str]  # One for each repair.
    added: set[str]  # The ids of the cells that the student made.
    unanswered: list[str]
    maybe_elsewhere: list[str]  # Blank answers for a marker, which other cells may hold.
    saved: dict[str, list[NotebookNode]]  # The student's outputs of locked cells that markers see.

    def notebook(self, notes: list[str]) -> NotebookNode:
        """Headed with `notes` for staff. Formgrader shows that cell, and feedback does not."""
        listed = sanitize_markdown(clean_text(f"\n- {note}" for note in notes))
        heading = new_cell("markdown", f"**Notes from the grader**\n\n{listed}")
        heading.id = NOTES_ID
        cells, metadata = [heading] * bool(notes) + self.cells, from_dict(self.master.full.metadata)
        return NotebookNode(cells=cells, metadata=metadata, nbformat=4, nbformat_minor=5)


def repair(submitted: NotebookNode, master: Master) -> Repaired:
    return Rebuilder(submitted.cells, master).rebuild()


class Rebuilder:
    def __init__(self, cells: list[NotebookNode], master: Master) -> None:
        self.cells, self.master, self.notes = cells, master, list[str]()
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
        self.saved: dict[str, list[NotebookNode]] = {}

    def rebuild(self) -> Repaired:
        released = self.master.released.cells
        ids = ["" if place is None else grade_id(released[place]) for place in self.places]
        if lost := sum(name not in ("", grade_id(cell)) for name, cell in zip(ids, self.cells)):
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
        added = {n: _students(cell) for n, cell in self.own.items()}
        own = [*self.extra, *added.items()]
        for n in [n for n in added if grade_id(self.own[n])]:
            del added[n]  # The instructor made it, and has since removed it.
        cells, moved = in_working_order(self.rebuilt, self.positions, own, self.master)
        if moved:
            self.notes.append("Moved the instructor's cells, since cells had been reordered.")
        self._skip_sequels(cells, added)
        for number, cell in enumerate(cells):
            cell.id = f"cell-{number}"
        return Repaired(
            self.master,
            cells,
            self.notes,
            {cell.id for cell in added.values()},
            *self._blank_answers(),
            self.saved,
        )

    def _skip_sequels(self, cells: list[NotebookNode], added: dict[float, NotebookNode]) -> None:
        """Cells added below a skipped answer need its variables. They too keep their outputs."""
        saved = {id(cell): self.own[n].get("saved_outputs") for n, cell in added.items()}
        is_sequel = False
        for cell in cells:
            if id(cell) not in saved:
                is_sequel = role(cell) == "answer" and SKIP in tags(cell)
            elif is_sequel and cell.cell_type == "code" and not self._may_be_needed(cell.source):
                cell.metadata.tags, cell.outputs = [SKIP], sanitize_outputs(saved[id(cell)])

    def _may_be_needed(self, source: str) -> bool:
        return bool(defined_functions(source) or defined_names(source) & {*self.master.answers})

    def _keep(self, place: int, original: NotebookNode, copies: list[int]) -> None:
        """An unlocked cell is the student's to change or delete."""
        del self.rebuilt[place]
        for number in copies:
            self.positions.setdefault(place, number)
            given = is_untouched(self.cells[number], original)
            cell = self.master.full.cells[place] if given else _students(self.cells[number])
            self.extra.append((number, from_dict(cell)))

    def _restore(self, place: int, original: NotebookNode, copies: list[int]) -> None:
        name = grade_id(original)
        if not copies:
            return self.notes.append(f"Put back the missing cell {name}.")
        self.positions[place] = copies[0]
        if len(copies) > 1:
            self.notes.append(f"Dropped the extra copies of {name}.")
        if SKIP in tags(original):
            self.rebuilt[place].outputs = sanitize_outputs(self.cells[copies[0]].saved_outputs)
        elif any(name in names for names in self.master.shown_with.values()):
            self.saved[name] = sanitize_outputs(self.cells[copies[0]].saved_outputs)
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
            if SKIP in tags(original):
                self.rebuilt[place].outputs = sanitize_outputs(found[chosen].get("saved_outputs"))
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

    def _blank_answers(self) -> tuple[list[str], list[str]]:
        """Those that are surely blank, and those that a cell we could not place may answer."""
        unplaced = [*self.own.values(), *self.strays]
        kinds = {"markdown" if is_prose(cell) else "code" for cell in unplaced}
        kinds |= {"markdown" for cell in unplaced if is_quoted_prose(cell)}
        sure, doubtful = list[str](), list[str]()
        for place, cell in self.rebuilt.items():
            if role(cell) == "answer" and cell.source == self.master.full.cells[place].source:
                in_doubt = cell.metadata.nbgrader.grade and cell.cell_type in kinds
                (doubtful if in_doubt else sure).append(grade_id(cell))
        return sure, doubtful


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
