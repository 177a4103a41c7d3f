"""Look for solutions and hidden tests in what students get."""

import json
import re
from collections.abc import Iterator, Mapping

from .notebook.cells import grade_id, role, squeezed
from .notebook.master import Master

MARKER = re.compile(r"^\W*#+\s*(BEGIN|END)\s+(SOLUTION|HIDDEN|MARK SCHEME)", re.I | re.M)
# Shorter text, such as `return 0`, occurs by chance.
TELLING_LINE, TELLING_WHOLE = 45, 16


def as_text(name: str, content: bytes) -> str:
    if name.endswith(".ipynb"):
        return "\n".join("".join(cell["source"]) for cell in json.loads(content)["cells"])
    return content.decode(errors="replace")


def unstripped(texts: Mapping[str, str]) -> Iterator[str]:
    """nbgrader strips only notebooks, and only at markers that are spelled just so."""
    for name, text in texts.items():
        if marker := MARKER.search(text):
            yield f"{name} would reach students with the region `{marker[0].strip()}` still in it."


def leaks(texts: Mapping[str, str], masters: list[Master]) -> Iterator[str]:
    yield from unstripped(texts)
    flat = {name: squeezed(text) for name, text in texts.items()}
    for what, secret in (item for master in masters for item in _secrets(master)):
        yield from (f"{name} holds {what}." for name, text in flat.items() if secret in text)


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
