"""Grading beside stock nbgrader. Run `python -m benchmarks.grading --help`."""

import tempfile
from pathlib import Path

import click

from decision_tree.course.template import syllabus

from .classes import make_class, marks
from .otter import time_otter
from .timing import Timing, compile_bytecode, timed

PARTS = ("stock", "plain", "split", "large")


@click.command()
@click.argument("assignments", nargs=-1, type=click.Choice(syllabus()))
@click.option("--students", default=200, show_default=True)
@click.option("--sample", type=int, help="Give the slow graders only this many, and scale up.")
@click.option("--part", "parts", multiple=True, type=click.Choice(PARTS), help="All by default.")
@click.option("--otter", type=click.Path(path_type=Path), help="A Python that has otter-grader.")
def main(
    assignments: tuple[str, ...],
    students: int,
    sample: int | None,
    parts: tuple[str, ...],
    otter: Path | None,
) -> None:
    compile_bytecode()
    for assignment in assignments or syllabus():
        with tempfile.TemporaryDirectory() as folder:
            Race(Path(folder), assignment, students, sample or students).run(parts or PARTS, otter)


class Race:
    def __init__(self, folder: Path, assignment: str, students: int, sample: int) -> None:
        self.folder, self.name, self.students, self.sample = folder, assignment, students, sample

    def run(self, parts: tuple[str, ...], otter: Path | None) -> None:
        name, grade = self.name, f"decision-tree grade {self.name}"
        autograde, feedback = f"nbgrader autograde {name}", f"nbgrader generate_feedback {name}"
        course = make_class(self.folder / "ours", name, range(self.students))
        print(f"\n{name}, {self.students} students")
        self.ours = timed((course.root, grade))
        self.marks = marks(course, name)
        self.show("decision-tree grade", self.ours)
        self.show("  again, nothing changed", timed((course.root, grade)))
        self.start_up = timed((course.root, "python -c 'import nbgrader.apps'")).seconds
        print(f"  importing nbgrader: {self.start_up:.1f} s")
        if "stock" in parts:
            stock = make_class(self.folder / "stock", name, range(self.sample), stock=True)
            steps = [self.scaled(timed((stock.root, command))) for command in (autograde, feedback)]
            self.agree(marks(stock, name))
            self.show("stock autograde", steps[0])
            self.compare("stock autograde and feedback", steps[0].seconds + steps[1].seconds)
            if "plain" in parts:
                plain = make_class(self.folder / "plain", name, range(self.students))
                self.show(
                    "nbgrader autograde, our config", timing := timed((plain.root, autograde))
                )
                self.agree(marks(plain, name))
                print(f"  {steps[0].seconds / timing.seconds:.1f}x as fast as stock autograde")
        if "split" in parts:
            halves = [
                make_class(self.folder / f"half{n}", name, range(n, self.sample, 2), stock=True)
                for n in (0, 1)
            ]
            timing = timed(*((half.root, f"{autograde} && {feedback}") for half in halves))
            self.agree(marks(halves[0], name) | marks(halves[1], name))
            self.compare("stock in two processes", self.scaled(timing, start_ups=2).seconds)
        if otter:
            timing, totals = time_otter(
                make_class(self.folder / "otter", name, range(self.sample)), name, otter
            )
            self.agree(totals)
            self.compare("otter-grader", self.scaled(timing).seconds)
        if "large" in parts:
            large = make_class(self.folder / "large", name, range(10 * self.students))
            self.show(
                f"decision-tree grade, {10 * self.students} students", timed((large.root, grade))
            )

    def scaled(self, timing: Timing, start_ups: int = 1) -> Timing:
        fixed = start_ups * self.start_up
        return Timing(
            fixed + (timing.seconds - fixed) * self.students / self.sample, timing.peak_mb
        )

    def agree(self, theirs: dict[str, float]) -> None:
        if different := {name: mark for name, mark in theirs.items() if mark != self.marks[name]}:
            raise click.ClickException(f"These marks differ from ours: {different}")

    def show(self, what: str, timing: Timing) -> None:
        print(f"{what}: {timing.seconds:.1f} s, {timing.peak_mb:.0f} MB")

    def compare(self, what: str, seconds: float) -> None:
        print(f"{what}: {seconds:.1f} s. Ours is {seconds / self.ours.seconds:.1f}x as fast.")


if __name__ == "__main__":
    main()
