"""A course of three tiny assignments, each of 4 points, and the commands of a term."""

import csv
import functools
import io
import json
import tempfile
import zipfile
from pathlib import Path

import pytest
from helpers import as_bytes, configure, instructor_cell, make_course, ours, write_source

from decision_tree.course.build import build
from decision_tree.course.folder import Course
from decision_tree.grading.files import trusted_files, write_files

WEEKS = ("one", "two", "three")


@functools.cache
def three_weeks():
    with tempfile.TemporaryDirectory() as folder:
        course = make_course(Path(folder))
        for week in WEEKS:
            solution = f"### BEGIN SOLUTION\n{week} = 4\n### END SOLUTION"
            test = instructor_cell("test", f"{week}_tests", f"float({week})", 4)
            write_source(course, week, [instructor_cell("solution", week, solution), test])
            build(course, week)
        files = trusted_files(course.root)
    ours_too = tuple(f"source/{week}/" for week in WEEKS)
    return {n: data for n, data in files.items() if n.startswith(ours_too) or "source/" not in n}


class Term:
    def __init__(self, root):
        write_files(root, three_weeks())
        self.root, self.course = root, Course(root)

    def work(self, points, week="one"):
        """A notebook that earns `points`."""
        notebook = json.loads((self.root / f"release/{week}/{week}.ipynb").read_bytes())
        notebook["cells"][0]["source"] = f"{week} = {points}"
        return as_bytes(notebook)

    def download(self, files, week="one"):
        """A number among `files` stands for a notebook that earns it."""
        with zipfile.ZipFile(self.root / "download.zip", "w") as archive:
            for name, content in files.items():
                archive.writestr(
                    name, content if isinstance(content, bytes) else self.work(content, week)
                )
        return self.root / "download.zip"

    def run(self, *command, code=0):
        return ours(self.root, *command, code=code)

    def grade(self, files, week="one", code=0):
        return self.run("grade", week, self.download(files, week), code=code)

    def roster(self, sheet, *options, code=0):
        (self.root / "roster.csv").write_text(sheet)
        return self.run("roster", "roster.csv", *options, code=code)

    def export(self, sheet, *arguments, code=0):
        """The filled-in sheet. What the command printed is kept in `said`."""
        (self.root / "sheet.csv").write_bytes(as_bytes(sheet))
        self.said = self.run(
            "export", *arguments, "--into", "sheet.csv", "--to", "out.csv", code=code
        )
        return None if code else (self.root / "out.csv").read_text(errors="replace")

    def marks(self, week="one"):
        self.run("export", week, "--to", "marks.csv")
        rows = csv.DictReader(io.StringIO((self.root / "marks.csv").read_text("utf-8-sig")))
        return {row["student"]: float(row["total"]) if row["total"] else None for row in rows}

    def feedback(self, name="out"):
        with zipfile.ZipFile(self.root / f"{name}-feedback.zip") as archive:
            return {name: archive.read(name) for name in archive.namelist()}

    def students(self):
        with self.course.store() as store:
            return {s.id: f"{s.first_name} {s.last_name}" for s in store.gradebook.students}

    def due(self, week, time, settings=""):
        configure(self.root, f"c.Grading.time_zone = 'Europe/Berlin'\n{settings}")
        with self.course.store() as store:
            store.gradebook.update_or_create_assignment(week, duedate=f"{time} Europe/Berlin")


@pytest.fixture
def term(tmp_path):
    return Term(tmp_path)
