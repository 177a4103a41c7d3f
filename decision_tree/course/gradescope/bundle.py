"""The zip that Gradescope builds its autograder from."""

import json
import re
from dataclasses import replace
from importlib import metadata
from pathlib import Path

from ...grading.assignment import Assignment
from ...grading.building.handout import zipped
from ...grading.files import PACKAGE, Files, trusted_files
from ...grading.notebook.cells import imports, statements
from ..template import TEMPLATE
from .results import unfinished

HERE = Path(__file__).parent
SCRIPTS = ["setup.sh", "run_autograder"]
# These are about the instructor's own machine.
LOCAL_SETTINGS = {"allow_unconfined", "earlier_courses", "fork", "readable_folders", "workers"}


def bundle(assignment: Assignment, visibility: str) -> bytes:
    """It has no gradebook, student's work or nbgrader_config.py, which could hold a password."""
    others = [  # Only to recognise another assignment's notebook.
        replace(m, full=m.released, solutions={}, mistakes={}, models={}) for m in assignment.others
    ]
    about = {
        "name": assignment.name,
        "visibility": visibility,
        "config": _config(assignment),
        "masters": [master.to_json() for master in [*assignment.masters.values(), *others]],
    }
    pins = (TEMPLATE / "requirements.txt").read_text()
    files: Files = {
        **{name: (HERE / name).read_bytes() for name in SCRIPTS},
        "assignment.json": json.dumps(about).encode(),
        "unfinished.json": json.dumps(unfinished()).encode(),
        "pins.txt": pins.encode(),
        "requirements.txt": "\n".join(_requirements(assignment, pins)).encode(),
    }
    for name, content in trusted_files(PACKAGE).items():
        if "template_files/" not in name:
            files[f"decision_tree/{name}"] = content
    for name, content in assignment.side_files.items():
        files[f"course/source/{assignment.name}/{name}"] = content
    return zipped(files)


def _config(assignment: Assignment) -> dict[str, dict]:
    settings = assignment.settings
    names = sorted({*settings.trait_names(config=True)} - LOCAL_SETTINGS)
    return {
        "Grading": {name: getattr(settings, name) for name in names},
        "Execute": {"skip_cells_with_tag": settings.skip_tag},
        "IgnorePattern": dict(settings.config.IgnorePattern),
        "Autograde": {
            "exclude_overwriting": settings.config.Autograde.get("exclude_overwriting", {})
        },
    }


def _requirements(assignment: Assignment, pins: str) -> list[str]:
    """Ours, and whatever the instructor's code imports, at the version that is installed here."""
    ours = [
        line for line in metadata.requires("decision-tree-course") or [] if "extra ==" not in line
    ]
    sources = [
        data.decode(errors="replace")
        for n, data in assignment.side_files.items()
        if n.endswith(".py")
    ]
    for master in assignment.masters.values():
        sources += [cell.source for cell in master.full.cells if cell.cell_type == "code"]
        sources += master.solutions.values()
    found = [statement for source in sources for statement in statements(source)]
    modules = {module.partition(".")[0] for node in found for module in imports(node).values()}
    providers, pinned = metadata.packages_distributions(), re.findall(r"(?m)^[\w.-]+", pins)
    names = {name for module in modules - {"decision_tree"} for name in providers.get(module, [])}
    return ours + [
        name if name.lower().replace("_", "-") in pinned else f"{name}=={metadata.version(name)}"
        for name in sorted(names)
    ]
