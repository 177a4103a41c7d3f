"""The pages that the server makes afresh at each visit."""

from pathlib import Path

from nbgrader import api

from ...grading.errors import CannotGrade
from ...grading.feedback.page import render_page
from ...grading.feedback.templates import environment
from ...grading.gradebook.marks import Marks
from ...grading.gradebook.store import submitted_notebooks
from ..folder import Course
from ..people.groups import with_members
from ..people.people import People
from ..report import render_report
from ..similar.writing import path_of


def marking(assignment: str, formgrader: str, xsrf: str, nonce: str, user: str) -> str:
    template = environment(Path(__file__).parent).get_template("marking.html")
    return template.render(
        assignment=assignment, formgrader=formgrader, xsrf=xsrf, nonce=nonce, user=user
    )


def report(course: Course, name: str, formgrader: str) -> str:
    with course.store() as store:
        assignment, people = store.assignment(name), People(store)
        records = with_members(Marks(store, assignment).current(), people, name)
        rows = store.db.execute(
            submitted_notebooks(name, None).add_columns(api.SubmittedNotebook.id)
        )
        work = {
            (student, notebook): f"{formgrader}/submissions/{id}/" for student, notebook, id in rows
        }
        return render_report(assignment, records, people, work)


def feedback(course: Course, name: str, student: str, notebook: str) -> str:
    with course.store() as store:
        assignment = store.assignment(name)
        record = (
            student in store.results(name, student)
            and Marks(store, assignment).current(student)[student]
        )
        if not record or record.problem or notebook not in record.results:
            raise CannotGrade(f"There is no feedback for {student}, whose work is not graded.")
        return render_page(assignment, notebook, record)


def similar(course: Course, name: str) -> str:
    if not (path := path_of(course.root, name, "html")).exists():
        raise CannotGrade(f"Run `decision-tree grade {name}` first.")
    return path.read_text("utf-8")
