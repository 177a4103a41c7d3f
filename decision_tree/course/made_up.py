"""A made-up class, with the mistakes and the mess of a real one, as Canvas would deliver it."""

import json
import random
import zipfile
from collections.abc import Iterable, Mapping
from pathlib import Path

from nbformat import NotebookNode, from_dict

from ..answers import Answer, load_bank
from ..grading.files import write_whole
from ..grading.notebook.cells import grade_id, new_cell, role
from ..grading.notebook.master import Master
from .export import write_csv
from .folder import Course

GIVEN_NAMES = ["Ada", "Bao", "Chidi", "Dara", "Elif", "Farid", "Greta", "Hana", "Iñaki", "Jun"]
FAMILY_NAMES = ["Alder", "Birch", "Cedar"]
STUDENTS = dict(
    enumerate([(given, family) for family in FAMILY_NAMES for given in GIVEN_NAMES], 4801)
)
SCRATCH = "print('checking:', np.log2(0))\nX = y = np = None\nfrom google.colab import drive"
WRITTEN = (
    "This is a made-up answer. The split with $G = 0$ on one side leaves fewer labels in doubt."
)


def filled_in(
    master: Master, answers: Iterable[Answer] = (), sources: Mapping[str, str] | None = None
) -> NotebookNode:
    """The release, completed with `sources` and `answers` where given, and otherwise rightly."""
    own = {answer.exercise: answer.write(master.solution(answer.exercise)) for answer in answers}
    own |= sources or {}
    notebook = from_dict(master.released)
    for cell in notebook.cells:
        if role(cell) == "answer":
            right = master.solution(grade_id(cell)) if cell.cell_type == "code" else WRITTEN
            cell.source = own.get(grade_id(cell), right)
    return notebook


def hand_in(course: Course, master: Master, student: str, notebook: NotebookNode) -> None:
    path = course.path("submitted", master.assignment, student) / f"{master.name}.ipynb"
    write_whole(path, json.dumps(notebook, indent=1).encode())


def write_download(path: Path, course: Path, master: Master, students: int | None = None) -> None:
    """Of the whole class, or of so many `students`."""
    rng, bank = random.Random(master.name), load_bank(course, master.assignment, master.set_aside)
    path.parent.mkdir(exist_ok=True)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for number, (user, (given, family)) in enumerate([*STUDENTS.items()][:students]):
            own_id = master.options.get("own_id")
            typed = {own_id: f"{own_id} = {user - (number == 13)}"} if own_id else {}  # One pair.
            notebook = (
                master.released
                if number == 7
                else filled_in(master, pick_answers(rng, bank), typed)
            )
            name, content = _messed_up(number, f"{master.name}.ipynb", notebook)
            late = "LATE_" if number in (5, 20) else ""
            archive.writestr(
                f"{family.lower()}{given.lower()}_{late}{user}_{99000 + number}_{name}", content
            )


def write_sheet(path: Path, assignments: list[str]) -> None:
    """Canvas's grade sheet, with each assignment out of 100, and one student who hands in nothing."""
    titles = [
        f"{name.replace('_', ' ').title()} ({number})"
        for number, name in enumerate(assignments, 5501)
    ]
    rows: list[list[object]] = [
        ["Student", "ID", "Section", *titles],
        ["    Points Possible", "", "", *["100.00"] * len(titles)],
    ]
    for user, (given, family) in (STUDENTS | {4900: ("Kit", "Elm")}).items():
        rows.append([f"{family}, {given}", user, "Made-up class", *[""] * len(titles)])
    write_csv(path, rows, "utf-8")


def pick_answers(rng: random.Random, bank: list[Answer]) -> list[Answer]:
    """An answer for each exercise. Mistakes that come early in the bank are the commoner."""
    picked, skill = [], rng.uniform(0.55, 1)
    for exercise in dict.fromkeys(answer.exercise for answer in bank):
        wrong = rng.random() > skill
        pool = [
            answer for answer in bank if answer.exercise == exercise and bool(answer.hint) == wrong
        ]
        if pool:
            picked += rng.choices(pool, [1 / rank**wrong for rank in range(1, len(pool) + 1)])
    return picked


def _messed_up(number: int, name: str, notebook: NotebookNode) -> tuple[str, bytes]:
    tests = [cell for cell in notebook.cells if role(cell) == "test"]
    match number:
        case 3:
            name = name.replace(".ipynb", " (1).ipynb")
        case 11:
            notebook.cells.append(new_cell("code", SCRATCH))
        case 14:
            notebook.cells.append(tests[0])
        case 18:
            notebook.cells.remove(tests[-1])
        case 22:
            for cell in notebook.cells:
                cell.metadata = {}
    content = json.dumps(notebook, indent=1).encode()
    return name, content[:5000] if number == 26 else content
