"""Made-up classes in which every notebook is distinct."""

import random
from collections.abc import Iterator
from pathlib import Path

from nbformat import NotebookNode
from nbgrader.api import Gradebook

from decision_tree.answers import load_bank
from decision_tree.course.build import build
from decision_tree.course.folder import Course
from decision_tree.course.made_up import filled_in, hand_in, pick_answers
from decision_tree.grading.notebook.cells import role


def make_class(folder: Path, assignment: str, students: range, stock: bool = False) -> Course:
    course = Course.create(folder)
    for name in course.assignments():
        build(course, name)
    with course.store() as store:
        (master,) = store.masters(assignment)
    for number, notebook in zip(students, notebooks(course, assignment, students)):
        hand_in(course, master, f"student{number:04}", notebook)
    if stock:
        (folder / "nbgrader_config.py").write_text("")
    return course


def notebooks(course: Course, assignment: str, students: range) -> Iterator[NotebookNode]:
    with course.store() as store:
        (master,) = store.masters(assignment)
    # Stock nbgrader charges a prerequisite's error, or its rounding, to the functions that call it.
    needed = {other for name in master.answers for other in master.prerequisites(name)}
    bank = [
        answer
        for answer in load_bank(course.root, assignment)
        if not (answer.exercise in needed and (answer.hint or "round(" in answer.write("")))
    ]
    for number in students:
        notebook = filled_in(master, pick_answers(random.Random(number), bank))
        for cell in notebook.cells:
            if role(cell) == "answer":
                cell.source += f"\n\nstudent_number = {number}"
        yield notebook


def marks(course: Course, assignment: str) -> dict[str, float]:
    with Gradebook(course.layout.db_url) as gradebook:
        return {s.student_id: s.score for s in gradebook.assignment_submissions(assignment)}
