"""What a submission could share with another, leaving out all that was handed out."""

import builtins
import contextlib
import functools
import io
import keyword
import re
import tokenize
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from nbformat import NotebookNode

LONGEST_CELL, MOST_CELLS, RUN_OF_CODE, PASSAGE = 20_000, 200, 5, 7
KINDS = ("words", "passages", "structure", "wording", "mistakes", "cells")
KEPT_NAMES = {*keyword.kwlist, *vars(builtins)}
Shown = tuple[bool, list[tuple[str, bool]]]  # Whether it is code; its parts, and which are shared.


@dataclass
class Work:
    code: list[str] = field(default_factory=list)  # The student's own lines, cell by cell.
    prose: list[str] = field(default_factory=list)
    traits: dict[str, set[str]] = field(default_factory=lambda: {kind: set() for kind in KINDS})


class Handout:
    def __init__(self, notebooks: list[NotebookNode]) -> None:
        cells = [cell for notebook in notebooks for cell in notebook.cells]
        self.lines = {line.strip() for cell in cells for line in cell.source.split("\n")}
        self.sources, self.ids = {cell.source for cell in cells}, {cell.get("id") for cell in cells}
        self.passages = _phrases(
            " ".join(c.source for c in cells if c.cell_type != "code"), PASSAGE
        )

    def own_work(self, notebooks: Iterable[NotebookNode]) -> Work:
        work, cells = Work(), (cell for notebook in notebooks for cell in notebook.cells)
        for cell in [cell for cell in cells if cell.source not in self.sources][:MOST_CELLS]:
            lines = cell.source[:LONGEST_CELL].split("\n")
            if not (text := "\n".join(line for line in lines if line.strip() not in self.lines)):
                continue
            if len(name := str(cell.get("id", ""))) >= 8 and name not in self.ids:
                work.traits["cells"].add(name)  # Jupyter draws it at random.
            if cell.cell_type == "code":
                shapes, wording = _shapes(text)
                work.code.append(text)
                work.traits["structure"] |= {run for line in shapes.values() for run in _runs(line)}
                work.traits["wording"] |= wording
            else:
                work.prose.append(text)
                work.traits["words"] |= _phrases(text, 1)
                work.traits["passages"] |= _phrases(text, PASSAGE) - self.passages
        return work


def side_by_side(one: Work, other: Work) -> list[list[Shown]]:
    def side(work: Work, theirs: Work) -> Iterator[Shown]:
        shapes = {shape for code in theirs.code for shape in _shapes(code)[0].values()}
        for code in work.code:
            own, lines = _shapes(code)[0], code.split("\n")
            yield True, [(f"{line}\n", own.get(n) in shapes) for n, line in enumerate(lines, 1)]
        for text in work.prose:
            parts, words = re.split(r"(\s+)", text), theirs.traits["words"]
            yield (
                False,
                [(part, len(part) > 3 and bool(_phrases(part, 1) & words)) for part in parts],
            )

    return [[*side(one, other)], [*side(other, one)]]


def _phrases(text: str, length: int) -> set[str]:
    words = [word[:6] for word in re.findall(r"\d+(?:[./]\d+)?|\w+", text.lower())]  # A rough stem.
    return {" ".join(words[n : n + length]) for n in range(len(words) - length + 1)}


@functools.lru_cache(maxsize=4096)
def _shapes(code: str) -> tuple[dict[int, tuple[str, ...]], set[str]]:
    """Each line's tokens, with the variables renamed. And the comments, strings and variables."""
    lines, wording, before = dict[int, list[str]](), set[str](), ""
    flat = "\n".join(line.strip() for line in code.split("\n"))
    own = re.findall(r"\b(\w+)\b(?=[\w, ()]{,80}(?:=(?!=)| in ))|def (\w+)", flat)
    variables = {name for found in own for name in found} - KEPT_NAMES
    with contextlib.suppress(tokenize.TokenError, SyntaxError):
        for token in tokenize.generate_tokens(io.StringIO(flat).readline):
            if token.type in (tokenize.COMMENT, tokenize.STRING):
                wording |= _phrases(token.string, 2)
            elif text := token.string.strip():
                if text in variables and before != ".":
                    wording.add(text)
                    text = "_"
                lines.setdefault(token.start[0], []).append(text)
            before = token.string
    return {number: tuple(line) for number, line in lines.items()}, wording


def _runs(line: tuple[str, ...]) -> Iterator[str]:
    """Within a line, so that putting the lines in another order hides nothing."""
    starts = range(max(len(line) - RUN_OF_CODE + 1, 1))
    return (" ".join(line[n : n + RUN_OF_CODE]) for n in starts)
