"""Take over the marks that stock nbgrader gave, so that we can tell when the work changes."""

import contextlib

from ..grading.assignment import Assignment
from ..grading.errors import NotGraded
from ..grading.gradebook import tables
from ..grading.gradebook.store import Store
from ..grading.intake.folders import read_folder
from ..grading.intake.reading import read_notebook
from ..grading.judge.marked import work_digests
from ..grading.judge.scratch import own_modules, scratch_files
from ..grading.notebook.cells import is_students
from ..grading.notebook.verdicts import Result, Verdict
from ..grading.repair.rebuilding import repair


def adopt(store: Store, assignment: Assignment) -> None:
    """Stock nbgrader's autograded notebook shows what it, and the marker, saw."""
    for student, record in store.records(assignment.name).items():
        submission = assignment.submission(student)
        for name, master in {} if record.results else assignment.masters.items():
            marks, file = record.marks.get(name, {}), f"{name}.ipynb"
            result = Result(verdicts={cell: Verdict(cell, marks[cell].auto) for cell in marks})
            with contextlib.suppress(NotGraded, OSError):  # It is then to be graded again.
                files = read_folder(submission.submitted, assignment.settings)
                now = read_notebook(file, files[file]) if file in files else None
                then = (
                    read_notebook(file, (submission.autograded / file).read_bytes())
                    if now
                    else None
                )
                seen = [
                    [c.source for c in (nb.cells if nb else []) if is_students(c)]
                    for nb in (now, then)
                ]
                result.fingerprint = assignment.fingerprint(files) if seen[0] == seen[1] else ""
                if marked := now if result.fingerprint else then:
                    modules = own_modules(assignment, scratch_files(assignment, files))
                    result.work = work_digests(repair(marked, master), marked, modules)
            store.put(
                tables.results,
                result.to_json(),
                assignment=assignment.name,
                student=student,
                notebook=name,
            )
    store.db.commit()
