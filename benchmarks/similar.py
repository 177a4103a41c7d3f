"""How well `grade` finds disguised copies in a made-up class, beside copydetect."""

import json
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

import click
from nbformat import NotebookNode

from decision_tree.course.batch import grade
from decision_tree.course.made_up import filled_in, hand_in
from decision_tree.course.similar.pairs import WORTH_A_LOOK, ranked
from decision_tree.course.similar.writing import read_class
from decision_tree.grading.notebook.cells import new_cell
from decision_tree.grading.notebook.master import Master

from .classes import make_class

CLASS = json.loads(Path(__file__).with_name("made_up_class.json").read_text("utf-8"))
COPYDETECT = """
import itertools, json, pathlib, sys, copydetect
files = sorted(pathlib.Path(sys.argv[1]).glob("*.py"))
handout = copydetect.CodeFingerprint(sys.argv[2], 25, 1).hashes
prints = [copydetect.CodeFingerprint(str(file), 25, 1, boilerplate=list(handout)) for file in files]
pairs = itertools.combinations(range(len(files)), 2)
print(json.dumps([[min(copydetect.compare_files(prints[a], prints[b])[1]), a, b] for a, b in pairs]))
"""


def notebooks(master: Master, students: list[dict]) -> Iterator[NotebookNode]:
    for student in students:
        notebook = filled_in(master, sources=student)
        notebook.cells += [new_cell("code", student["scratch"])] * bool(student["scratch"])
        yield notebook


def copied(copies: list[dict]) -> set[frozenset[int]]:
    return {frozenset((copy["of"], len(CLASS["honest"]) + n)) for n, copy in enumerate(copies)}


@click.command()
@click.option("--copydetect", type=click.Path(path_type=Path), help="A Python that has copydetect.")
def main(copydetect: Path | None) -> None:
    for title in ("none", "first", "second", "third", "fourth"):
        students, truth = CLASS["honest"] + CLASS.get(title, []), copied(CLASS.get(title, []))
        with tempfile.TemporaryDirectory() as name:
            course = make_class(Path(name, "course"), "warmup", range(0))
            with course.store() as store:
                master = (assignment := store.assignment("warmup")).masters["warmup"]
            for number, notebook in enumerate(notebooks(master, students)):
                hand_in(course, master, f"{number:03}", notebook)
            works = read_class(assignment, grade(course, "warmup").records)
            pairs = ranked([*works.values()], [*works], len(works))
            ids = [*map(int, works)]
            is_copy = [frozenset((ids[pair.one], ids[pair.other])) in truth for pair in pairs]
            count = sum(pair.score >= WORTH_A_LOOK for pair in pairs)
            print(f"copies: {title}. Listed {count} pairs, with {sum(is_copy[:count])} copies.")
            print(f"  {sum(is_copy[:12])} of the first 12 are copies.")
            if copydetect:
                found = _copydetect(copydetect, Path(name), master, students)
                hits = sum(frozenset(pair[1:]) in truth for pair in found[:12])
                over = sum(pair[0] >= 0.33 for pair in found)
                print(
                    f"  copydetect: {hits} of its first 12. {over} pairs pass its default of 33% both ways."
                )


def _copydetect(python: Path, folder: Path, master: Master, students: list[dict]) -> list[list]:
    """It reads code only. It gets the students' own cells, and the stubs as boilerplate."""
    (folder / "code").mkdir()
    for number, student in enumerate(students):
        code = "\n\n".join(student[cell] for cell in ("impurity", "weighted_impurity", "scratch"))
        (folder / "code" / f"{number:03}.py").write_text(code, "utf-8")
    stubs = (cell.source for cell in master.released.cells if cell.source.startswith("def "))
    (folder / "handout.py").write_text("\n\n".join(stubs), "utf-8")
    command = [python, "-c", COPYDETECT, folder / "code", folder / "handout.py"]
    return sorted(
        json.loads(subprocess.check_output([*map(str, command)])), key=lambda pair: -pair[0]
    )


if __name__ == "__main__":
    main()
