"""The instructor's notebook as it was when its assignment was built."""

import ast
import functools
import json
import re
from dataclasses import dataclass, field, fields
from typing import Any

from nbformat import NotebookNode, from_dict
from nbgrader.utils import is_grade, is_task

from ..runner.statements import DEFINITIONS
from .cells import (
    OURS,
    SKIP,
    defined_functions,
    grade_id,
    imports,
    is_students,
    names_in,
    points,
    role,
    squeezed,
    statements,
    tags,
)


@dataclass
class Master:
    assignment: str
    name: str
    full: NotebookNode  # With stubs, and with the hidden tests.
    released: NotebookNode
    solutions: dict[str, str]  # The source of each solution cell, by grade_id.
    source_digest: str = ""  # The assignment's digests at the build.
    built_by: str = ""
    mistakes: dict[str, Any] = field(default_factory=dict)  # As `kit.diagnosis` reads them.
    models: dict[str, str] = field(
        default_factory=dict
    )  # Cells that people mark, as in the source.
    set_aside: list[str] = field(
        default_factory=list
    )  # Exercises whose packaged answers do not apply.
    # For each test of an ordinary notebook, how the reference solution fared: see `in_order`.
    reference: dict[str, Any] = field(default_factory=dict)

    def to_json(self) -> str:
        return json.dumps({part.name: getattr(self, part.name) for part in fields(self)})

    @classmethod
    def from_json(cls, text: str) -> "Master":
        parts = json.loads(text)
        return cls(**parts | {name: from_dict(parts[name]) for name in ("full", "released")})

    @property
    def options(self) -> dict[str, Any]:
        return self.full.metadata.get(OURS, {})

    @property
    def judged(self) -> bool:
        """Whether tests run outside the student's process."""
        return bool(self.options.get("judged"))

    @property
    def is_python(self) -> bool:
        return self.full.metadata.get("kernelspec", {}).get("language", "python") == "python"

    def prerequisites(self, name: str) -> list[str]:
        declared = self.options.get("prerequisites", {}).get(name, [])
        return [other for other in declared if other != name]

    @property
    def shown_with(self) -> dict[str, list[str]]:
        """For an answer that people mark, the cells whose outputs they see beside it."""
        return self.options.get("shown_with", {})

    @functools.cached_property
    def answers(self) -> list[str]:
        """The names that the solution cells of a judged notebook define, if grading runs them."""
        cells = [c for c in self.full.cells if role(c) == "answer" and c.cell_type == "code"]
        return [grade_id(cell) for cell in cells if self.judged and SKIP not in tags(cell)]

    @functools.cached_property
    def functions(self) -> list[str]:
        return [name for name in self.answers if name in defined_functions(self.solutions[name])]

    def solution(self, name: str) -> str:
        """A solution cell without nbgrader's markers."""
        lines = self.solutions[name].split("\n")
        return "\n".join(line for line in lines if not re.search("(BEGIN|END) SOLUTION", line))

    @functools.cached_property
    def points(self) -> dict[str, float]:
        graded = [cell for cell in self.full.cells if is_grade(cell) or is_task(cell)]
        return {grade_id(cell): points(cell) for cell in graded}

    @functools.cached_property
    def tests(self) -> dict[str, NotebookNode]:
        """The test cells, as they were released."""
        return {grade_id(cell): cell for cell in self.released.cells if role(cell) == "test"}

    def has_hidden_tests(self, cell: NotebookNode) -> bool:
        return role(cell) == "test" and cell.source != self.tests[grade_id(cell)].source

    @functools.cached_property
    def libraries(self) -> set[str]:
        run = [cell for cell in self.released.cells if SKIP not in tags(cell)]
        code = [cell.source for cell in run if cell.cell_type == "code"]
        return {
            module for source in code for s in statements(source) for module in imports(s).values()
        }

    @property
    def variables(self) -> list[str]:
        """The names that the instructor's cells assign to, outside any function."""
        code = [c for c in self.released.cells if c.cell_type == "code" and not is_students(c)]
        top = [
            s for cell in code for s in statements(cell.source) if not isinstance(s, DEFINITIONS)
        ]
        return sorted({name for s in top for name in names_in(s, ast.Store)} - {*self.answers})

    @functools.cached_property
    def _cell_keys(self) -> list[set[str]]:
        return [cell_keys(cell) for cell in self.released.cells]

    def resemblance(self, notebook: NotebookNode) -> float:
        """The share of the released cells that can be recognised in `notebook`."""
        present = set().union(*map(cell_keys, notebook.cells))
        known = [keys for keys in self._cell_keys if keys & present]
        return len(known) / max(len(self._cell_keys), 1)


def is_marked_by_hand(cell: NotebookNode) -> bool:
    return is_task(cell) or (is_grade(cell) and role(cell) != "test")


def cell_keys(cell: NotebookNode) -> set[str]:
    """What a cell can be recognised by."""
    return {grade_id(cell), str(cell.get("id", "")), squeezed(cell.source[:2000])} - {""}
