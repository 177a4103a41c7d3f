"""Look for solutions and hidden tests in what students get."""

import contextlib
import json
from collections.abc import Iterator, Mapping
from pathlib import Path

from nbgrader.preprocessors import ClearHiddenTests, ClearMarkScheme, ClearSolutions
from traitlets.config import Config

from ..grading.building.checks import MARKER
from ..grading.notebook.cells import grade_id, read_own_notebook, role, squeezed
from ..grading.notebook.master import Master

# Shorter text, such as `return 0`, occurs by chance.
TELLING_LINE, TELLING_WHOLE = 45, 16


def as_text(name: str, content: bytes) -> str:
    if name.endswith(".ipynb"):
        return "\n".join("".join(cell["source"]) for cell in json.loads(content)["cells"])
    return content.decode(errors="replace")


def leaks(texts: Mapping[str, str], masters: list[Master]) -> Iterator[str]:
    yield from (f"{name} has a region's marker." for name in texts if MARKER.search(texts[name]))
    flat = {name: squeezed(text) for name, text in texts.items()}
    for what, secret in (item for master in masters for item in _secrets(master)):
        yield from (f"{name} holds {what}." for name, text in flat.items() if secret in text)


def with_secrets(source: Path, config: Config) -> Iterator[Master]:
    """Just enough of a build to know what the notebooks in this folder keep from students."""
    for path in sorted(source.glob("[!.]*.ipynb")):
        with contextlib.suppress(Exception):  # Its own `verify` says what is wrong with a draft.
            full, released = read_own_notebook(path), read_own_notebook(path)
            for step in (ClearSolutions, ClearHiddenTests, ClearMarkScheme):
                step(config=config).preprocess(released, {})
            yield Master(source.name, path.stem, full, released, {})


def _secrets(master: Master) -> Iterator[tuple[str, str]]:
    visible = squeezed(
        "".join(cell.source for cell in master.released.cells if role(cell) == "test")
    )
    for full, released in zip(master.full.cells, master.released.cells):
        name, is_test = grade_id(full), role(full) == "test"
        given = {*map(squeezed, released.source.split("\n"))}
        source = master.solutions.get(name, full.source)
        lines = [squeezed(line) for line in source.split("\n") if not MARKER.match(line)]
        lines = [line for line in lines if line not in given]
        telling = [line for line in lines if len(line) >= TELLING_LINE]
        for secret in {*telling, "".join(lines)}:
            if len(secret) >= TELLING_WHOLE and not (is_test and secret in visible):
                yield (
                    f"{'a hidden test of' if is_test else 'the answer to'} {master.assignment}/{name}",
                    secret,
                )
