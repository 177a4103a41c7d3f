"""What a new course folder is given, and the record of it by which `upgrade` tells an edit."""

import functools
import json
from pathlib import Path

from ..grading.config_guard import CONFIG, GUARD
from ..grading.files import PACKAGE, Files, trusted_files
from ..grading.notebook.cells import OURS, content_digest

HERE = Path(__file__).parent
# A wheel carries the notebooks with it. A checkout has them at its top.
TEMPLATE = HERE / "template_files" if (HERE / "template_files").exists() else PACKAGE.parent
GIVEN = ".decision-tree.json"  # For each assignment, a digest of the source that we supplied.


@functools.cache
def syllabus() -> list[str]:
    """Our assignments, by the `order` in their notebooks' metadata."""
    paths = TEMPLATE.glob("source/*/*.ipynb")
    order = {p.parent.name: json.loads(p.read_bytes())["metadata"][OURS]["order"] for p in paths}
    return sorted(order, key=order.__getitem__)


def source(assignment: str) -> Files:
    return trusted_files(TEMPLATE / "source" / assignment)


def compiled_mistakes() -> dict[str, bytes]:
    """Of each notebook, as its release holds them."""
    return {
        path.stem: path.read_bytes()
        for path in TEMPLATE.glob("release/*/decision_tree/hints/*.json")
    }


def digests(files: Files) -> dict[str, str]:
    return {name: content_digest(content) for name, content in files.items()}


def configs() -> Files:
    return {name: (TEMPLATE / name).read_bytes() for name in (CONFIG, GUARD)}


def record(given: dict[str, dict[str, str]]) -> Files:
    return {GIVEN: json.dumps(given, indent=1, sort_keys=True).encode()}


def gitignore(root: Path) -> Files:
    """The course's own, with each of our lines that it lacks."""
    path = root / ".gitignore"
    own = path.read_bytes().splitlines() if path.exists() else []
    missing = [line for line in (HERE / "gitignore").read_bytes().splitlines() if line not in own]
    return {path.name: b"\n".join([*own, *missing, b""])} if any(missing) else {}
