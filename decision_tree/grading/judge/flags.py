"""After the tests: what staff should look at, and what leaves no fair mark."""

import ast
import os
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from ..errors import NotGraded
from ..files import PACKAGE
from ..notebook.cells import exercise_of, imports, is_students, names_in, statements
from ..notebook.sanitize import clean_text
from ..notebook.verdicts import Verdict
from ..sandbox.readable import is_inside
from .student_process import StudentProcess

NEVER_INSTALLED = ("decision_tree", "google")
IMPORT_ERRORS = ("ImportError", "ModuleNotFoundError")


def review(
    student: StudentProcess, verdicts: dict[str, Verdict]
) -> tuple[dict[str, Verdict], list[str]]:
    """The verdicts, with those in doubt held for staff, and a flag for each thing to look at."""
    lost = [name for name, verdict in verdicts.items() if verdict.reason]
    flags, held = [*_in_the_code(student, {*map(exercise_of, lost)}), *_left_out(student)], []
    for library in sorted(student.reported.libraries) if lost else []:
        if library not in (*NEVER_INSTALLED, *student.settings.forbidden_libraries):
            raise NotGraded(
                f"An answer needs the library {clean_text(library)}, which the grader lacks. Install it or, "
                "to mark the work as it stands, list it in Grading.forbidden_libraries."
            )
    for path, in_answer in [*student.reported.refusals.items()][:5] if lost else []:
        refused = clean_text(path[:200]) or "the network, or a system call"
        flags.append(f"The sandbox refused its code {refused}.")
        if not _is_forbidden(student, path) and in_answer:
            held += lost
    fooled = {name: verdict.tampering for name, verdict in verdicts.items() if verdict.score}
    for sign in sorted({sign for signs in fooled.values() for sign in signs})[:5]:
        doubt = "a result that equals everything" if sign == "==" else f"a patched {sign[:60]}"
        flags.append(f"A test may have been fooled by {clean_text(doubt)}.")
    held += [name for name in fooled if fooled[name]]
    if held:
        flags.append(f"Accept or change in Formgrader: {', '.join(dict.fromkeys(held))}.")
    return {name: replace(verdict, held=name in held) for name, verdict in verdicts.items()}, flags


def _is_forbidden(student: StudentProcess, path: str) -> bool:
    """Whether no answer may use `path`. If it could be the course's data, nothing is graded."""
    assignment = student.assignment
    listed = [assignment.course / os.path.expanduser(f) for f in student.settings.forbidden_folders]
    if not os.path.exists(path):
        return False
    if Path(tempfile.gettempdir()).is_relative_to(path) or "/grading-" in path:
        return True  # It only looked around.
    if is_inside(Path(path).resolve(), [PACKAGE, *assignment.secrets, *map(Path.resolve, listed)]):
        return True
    raise NotGraded(
        f"Its code uses {path}, which the sandbox keeps from it. Add the folder to Grading.readable_folders "
        "or, to mark the work as it stands, to Grading.forbidden_folders."
    )


def _in_the_code(student: StudentProcess, failed: set[str]) -> Iterator[str]:
    master = student.master
    code = [s for cell in student.cells if is_students(cell) for s in statements(cell.source)]
    uses = {s.name: names_in(s) for s in code if isinstance(s, ast.FunctionDef)}

    def reached(start: str, stop_at: list[str]) -> set[str]:
        found = {start}
        while more := {n for f in found - {*stop_at} for n in uses.get(f, ())} - found:
            found |= more
        return found

    origins = [item for statement in code for item in imports(statement).items()]
    shortcuts = {name for name, module in origins if module.partition(".")[0] == "sklearn"}
    proven = {*map(exercise_of, master.tests)} - failed
    for name in master.functions:
        if shortcuts & reached(name, []):
            yield f"{name} uses scikit-learn."
        doubted = [other for other in master.prerequisites(name) if other not in proven]
        own = reached(name, doubted) & uses.keys() - {*master.functions}
        for other in doubted if name in failed else []:  # No reference can stand in for a helper.
            if shared := sorted(own & reached(other, [])):
                yield f"{name} shares {shared[0]} with {other}, so one error may be charged twice."


def _left_out(student: StudentProcess) -> Iterator[str]:
    errors = [error for ran in student.first_run for error in ran.errors]
    failed = " ".join(str(e.get("evalue")) for e in errors if e.get("family") in IMPORT_ERRORS)
    for path in sorted(student.left_out):
        if path.endswith(".py") and f"'{path[:-3].replace('/', '.')}'" in failed:
            yield f"An import needs {path}, which was left out since it hides a library or the kit."
