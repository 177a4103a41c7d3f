"""The steps of grading one notebook. nbgrader's commands and our batch both go through here."""

import functools
import importlib.machinery
import json
import sys
from dataclasses import dataclass
from pathlib import Path

from nbformat import NotebookNode

from .digests import digest, digest_files
from .intake.folders import Files
from .intake.reading import read_notebook
from .intake.taking_in import intake_notes, take_in
from .judge import judge
from .judge.flags import flags, missed_modules
from .judge.in_order import grade_in_order
from .judge.student_process import Student
from .notebook.cells import new_cell, ours
from .notebook.master import Master
from .notebook.sanitize import sanitize_markdown
from .repair import repair
from .sandbox.readable import library_path
from .sandbox.self_test import proven_launcher
from .settings import Grading


@dataclass
class Pipeline:
    course: Path
    side_files: Files
    masters: dict[str, Master]  # Of this assignment, by notebook.
    others: list[Master]  # Of the other assignments.
    settings: Grading
    students_own: list[str]  # Side files that students may change: nbgrader's exclude_overwriting.

    def take_in(self, folder: Path, files: Files, originals: Path) -> None:
        take_in(folder, files, originals, list(self.masters.values()), self.others, self.settings)

    def fingerprint(self, files: Files) -> str:
        """Of all that can change a submission's marks."""
        tests = [master.built_from for master in self.masters.values()]
        return digest(tests, self.settings.affecting_marks(), digest_files(files))

    def read(self, name: str, files: Files) -> NotebookNode:
        """A notebook that is missing, where others were handed in, counts as blank."""
        path = f"{name}.ipynb"
        return read_notebook(
            path, files.get(path) or json.dumps(self.masters[name].released).encode()
        )

    def repair(self, name: str, notebook: NotebookNode, files: Files) -> NotebookNode:
        repaired = repair(notebook, self.masters[name], intake_notes(files))
        own = self._scratch_files(files).items() - self.side_files.items()
        modules = digest_files({path: data for path, data in own if path.endswith(".py")})
        code = [cell.source for cell in notebook.cells if cell.cell_type == "code"]
        ours(repaired)["digests"] = {  # Of the work that a manual mark may be for.
            "code": digest(modules, *code),
            "everything": digest(modules, *(cell.source for cell in notebook.cells)),
        }
        return repaired

    def run_and_judge(self, name: str, notebook: NotebookNode, files: Files) -> NotebookNode:
        master, settings = self.masters[name], self.settings
        libraries = set().union(*(other.libraries for other in self.masters.values()))
        scratch = self._scratch_files(files)
        student = Student(
            proven_launcher(self.course, settings, libraries),
            scratch,
            notebook.cells,
            master,
        )
        try:
            if master.judged:
                judge(notebook.cells, master, student, self.side_files)
            else:
                grade_in_order(master, student)
        finally:
            student.close()
        ours(notebook)["flags"] = flags(notebook.cells, master)
        left_out = files.keys() - scratch.keys()
        ours(notebook)["flags"] += missed_modules(left_out, student.errors.values())
        missing = [other for other in self.masters if f"{other}.ipynb" not in files]
        ours(notebook)["missing"] = name in missing
        ours(notebook)["flags"] += [
            f"{other}.ipynb was not handed in, and counts as blank." for other in missing
        ]
        _head_with_notes_for_staff(notebook)
        return notebook

    def _scratch_files(self, handed_in: Files) -> Files:
        """The student's side files, but none that would hide a library, under the instructor's."""
        tops = {name.partition("/")[0] for name in self.side_files}
        own = {
            name: data
            for name, data in handed_in.items()
            if not self._hides_library(name)
            and not (name in tops and name not in self.side_files)
            and name.partition("/")[0] not in self.side_files.keys() - {name}
        }
        return (
            own
            | self.side_files
            | {name: handed_in[name] for name in self.students_own if name in handed_in}
        )

    def _hides_library(self, name: str) -> bool:
        module = name.partition("/")[0].partition(".")[0]
        if not name.endswith((".py", ".pyc", ".so", ".pyd")) or not module.isidentifier():
            return False
        if module == "decision_tree" or module in sys.stdlib_module_names:
            return True
        return importlib.machinery.PathFinder.find_spec(module, self._library_path) is not None

    @functools.cached_property
    def _library_path(self) -> list[str]:
        return library_path(self.course)


def _head_with_notes_for_staff(notebook: NotebookNode) -> None:
    """Formgrader shows this cell. Feedback does not."""
    if notes := [*ours(notebook)["repairs"], *ours(notebook)["flags"]]:
        listed = sanitize_markdown("\n".join(f"- {note}" for note in notes))
        cell = new_cell("markdown", f"**Notes from the grader**\n\n{listed}")
        cell.id, ours(cell)["given"] = "notes", True
        notebook.cells.insert(0, cell)
