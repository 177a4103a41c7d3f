"""Tell which file is which notebook, and choose among several copies."""

import functools
from dataclasses import dataclass
from pathlib import PurePosixPath

from nbformat import NotebookNode

from ..assignment import EXCHANGE_FILES
from ..errors import NotGraded, OtherAssignment
from ..files import Files
from ..notebook.cells import defined_functions, defined_names, grade_id, is_students, role, squeezed
from ..notebook.master import Master
from ..repair.rebuilding import repair
from .archives import is_archive
from .reading import read_notebook

# How much more a notebook must resemble another assignment to be taken for it.
CLEARLY_CLOSER = 0.25


@dataclass
class Copy:
    path: str
    notebook: NotebookNode
    master: Master

    @functools.cached_property
    def answered(self) -> set[str]:
        """The exercises for which it has an answer."""
        repaired = repair(self.notebook, self.master).cells
        stubs = {cell.source for cell in self.master.full.cells}
        written = [cell for cell in repaired if is_students(cell) and cell.source not in stubs]
        functions = set().union(
            *(defined_functions(cell.source) for cell in written if cell.cell_type == "code")
        )
        return {grade_id(cell) for cell in written if role(cell) == "answer"} | (
            functions & {*self.master.answers}
        )

    @functools.cached_property
    def work(self) -> set[str]:
        """Every cell that the student wrote."""
        given = {squeezed(cell.source) for cell in self.master.released.cells}
        return (
            {squeezed(cell.source) for cell in self.notebook.cells if role(cell) != "test"}
            - given
            - {""}
        )


def choose(
    files: Files, masters: list[Master], others: list[Master]
) -> tuple[list[Copy], list[str]]:
    """The copy to grade of each notebook that was handed in, and notes on the choice."""
    copies: dict[str, list[Copy]] = {}
    # Those that are still here could not be unpacked.
    problems = [f"{path} is not a readable archive." for path in files if is_archive(path)]
    damaged = bool(problems)
    for path in sorted(path for path in files if looks_like_notebook(path, files[path])):
        notebook = None
        try:
            notebook = read_notebook(path, files[path])
            master = identify(path, notebook, masters, others)
            copies.setdefault(master.name, []).append(Copy(path, notebook, master))
        except NotGraded as problem:
            problems.append(str(problem))
            damaged |= notebook is None
    if not copies or (problems and len(copies) < len(masters)):
        others_only = ", ".join(sorted(files.keys() - {*EXCHANGE_FILES})[:5]) or "nothing"
        raise NotGraded(" ".join(problems) or f"No notebook was handed in, only: {others_only}.")
    chosen, notes = [], [f"Passed over: {problem}" for problem in problems]
    for name, found in copies.items():
        best = found[0] if len(found) == 1 else _best(found, f"{name}.ipynb")
        if damaged and not best.answered:
            raise NotGraded(" ".join(problems))
        chosen.append(best)
        if rivals := [other.path for other in found if other is not best and other.work]:
            notes.append(f"Graded {best.path}, and not {', '.join(rivals)}.")
        elif best.path != f"{name}.ipynb":
            notes.append(f"Graded {best.path} as {name}.ipynb.")
    return chosen, notes


def identify(
    path: str, notebook: NotebookNode, masters: list[Master], others: list[Master]
) -> Master:
    """The one of `masters` that `notebook` is a copy of."""
    name = PurePosixPath(path).name

    def likeness(master: Master) -> float:
        return master.resemblance(notebook) + CLEARLY_CLOSER * (name == f"{master.name}.ipynb")

    best = max(masters, key=likeness)
    share = best.resemblance(notebook)
    for other in others if share < 1 - CLEARLY_CLOSER else []:
        if other.resemblance(notebook) > share + CLEARLY_CLOSER:
            raise OtherAssignment(
                f"{path} is the notebook of another assignment, {other.assignment}."
            )
    if share < CLEARLY_CLOSER:
        code = [cell.source for cell in notebook.cells if cell.cell_type == "code"]
        wanted = set().union(*map(defined_names, best.solutions.values()))
        if not any(defined_names(source) & wanted for source in code):
            raise NotGraded(f"{path} has neither the cells nor any answer of {best.assignment}.")
    return best


def looks_like_notebook(path: str, content: bytes) -> bool:
    name = PurePosixPath(path.lower())
    if name.suffix == ".ipynb":
        return True
    as_text = name.suffix in ("", ".json", ".txt") or name.suffix.startswith(".ipynb")
    return as_text and (".ipynb" in name.name or b'"nbformat"' in content)


def _best(copies: list[Copy], proper_name: str) -> Copy:
    """The copy with the most answers, then all the others' work, and then the proper name."""
    copies = sorted(copies, key=lambda copy: (copy.path != proper_name, copy.path.count("/")))
    copies = [
        copy for copy in copies if not any(copy.answered < other.answered for other in copies)
    ]
    copies = [copy for copy in copies if not any(copy.work < other.work for other in copies)]
    first = copies[0]
    has_most = all(copy.answered <= first.answered for copy in copies)
    if (first.path == proper_name and has_most) or all(copy.work == first.work for copy in copies):
        return first
    raise NotGraded(
        f"There is no way to choose between {' and '.join(copy.path for copy in copies)}, which "
        "differ. Move all but the one to grade out of the submission's folder."
    )
