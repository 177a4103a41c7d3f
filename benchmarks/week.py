"""Import, report and export for a large class, beyond start-up."""

import json
import tempfile
import time
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click
from nbgrader.api import Grade

from decision_tree.course.attempts.importing import import_download
from decision_tree.course.batch import grade
from decision_tree.course.build import ready_to_grade
from decision_tree.course.export import write_csv
from decision_tree.course.handing_back import hand_back
from decision_tree.course.people.filling import Options
from decision_tree.course.people.people import People
from decision_tree.course.report import write_report

from .classes import make_class, notebooks
from .timing import compile_bytecode


@contextmanager
def stopwatch(what: str) -> Iterator[None]:
    start = time.perf_counter()
    yield
    print(f"{what}: {time.perf_counter() - start:.1f} s")


@click.command()
@click.option("--students", default=2000, show_default=True)
def main(students: int) -> None:
    compile_bytecode()
    with tempfile.TemporaryDirectory() as name:
        folder, users = Path(name), range(students)
        course = make_class(folder / "course", "warmup", range(0))
        with zipfile.ZipFile(folder / "download.zip", "w", zipfile.ZIP_DEFLATED) as archive:
            for user, notebook in zip(users, notebooks(course, "warmup", users)):
                archive.writestr(f"student_{user}_{user}_warmup.ipynb", json.dumps(notebook))
        header = [["Student", "ID", "Section", "Warmup (1)"], ["Points Possible", "", "", "10"]]
        write_csv(
            folder / "sheet.csv",
            header + [["Student", str(user), "A", ""] for user in users],
            "utf-8",
        )

        for what in ("import", "import again"):
            with stopwatch(what), ready_to_grade(course, "warmup") as marks:
                import_download(course, marks, folder / "download.zip")
        with stopwatch("grade"):
            grade(course, "warmup")
        with stopwatch("report"), course.store() as store:
            write_report(store.assignment("warmup"), store.records("warmup"), People(store))
        with course.store() as store:
            store.db.query(Grade).filter_by(needs_manual_grade=True).update(
                {"manual_score": 1, "needs_manual_grade": False}
            )
            store.db.commit()
        for what in ("export, with every feedback page to rewrite", "export again"):
            with stopwatch(what):
                hand_back(course, "warmup", folder / "out.csv", folder / "sheet.csv", Options())


if __name__ == "__main__":
    main()
