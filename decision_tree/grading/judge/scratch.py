"""Choose the files that a student's code finds in its folder."""

import functools
import importlib.machinery
import sys
from pathlib import Path

from ..assignment import Assignment
from ..files import Files
from ..sandbox.readable import library_path


def scratch_files(assignment: Assignment, handed_in: Files) -> Files:
    """The instructor's released files, over those of the student's that hide no library."""
    given = assignment.side_files
    tops = {name.partition("/")[0] for name in given}
    own = {
        name: content
        for name, content in handed_in.items()
        if not _hides_library(name, assignment.course)
        and name not in tops  # A file cannot share a name with a folder.
        and name.partition("/")[0] not in given
    }
    editable = assignment.settings.config.Autograde.get("exclude_overwriting", {})
    kept = {
        name: handed_in[name] for name in editable.get(assignment.name, []) if name in handed_in
    }
    return own | assignment.released_files | kept


def own_modules(assignment: Assignment, scratch: Files) -> Files:
    own = scratch.items() - assignment.side_files.items()
    return {name: content for name, content in own if name.endswith(".py")}


def _hides_library(name: str, course: Path) -> bool:
    module = name.partition("/")[0].partition(".")[0]
    if not name.endswith((".py", ".pyc", ".so", ".pyd")) or not module.isidentifier():
        return False
    if module == "decision_tree" or module in sys.stdlib_module_names:
        return True
    return importlib.machinery.PathFinder.find_spec(module, _library_path(course)) is not None


_library_path = functools.cache(library_path)
