"""For maintainers: mutate the reference solutions with Cosmic Ray, and grade every mutant."""

import ast
import sys
import tempfile
import tomllib
from collections.abc import Iterator
from pathlib import Path

import click
from cosmic_ray import plugins
from cosmic_ray.mutating import mutate_code

from decision_tree.course.batch import grade
from decision_tree.course.build import build
from decision_tree.course.folder import Course
from decision_tree.course.made_up import filled_in, hand_in
from decision_tree.course.template import syllabus
from decision_tree.grading.notebook.cells import exercise_of
from decision_tree.grading.notebook.master import Master

ROOT = Path(__file__).parents[1]
# For each assignment, the mutants that break no stated rule, each with the reason. An exercise's
# name alone stands for all of its survivors, where any function that scores well enough is right.
HARMLESS = Path(__file__).with_name("harmless_mutants")


def mutants(source: str) -> Iterator[tuple[str, str]]:
    """The lines that each mutant changes, and its source. Annotations and comments are left out."""
    tree = ast.parse(source)
    for node in ast.walk(tree):
        if isinstance(node, ast.arg):
            node.annotation = None
        elif isinstance(node, ast.FunctionDef):
            node.returns = None
    original, seen = ast.unparse(tree) + "\n", set()
    for name in sorted(plugins.operator_names()):
        operator = plugins.get_operator(name)
        occurrence = 0
        while not operator.arguments() and (
            mutant := mutate_code(original, operator(), occurrence)
        ):
            occurrence += 1
            changed = [
                new.strip()
                for old, new in zip(original.split("\n"), mutant.split("\n"))
                if old != new
            ]
            if changed and mutant not in seen and _compiles(mutant):
                seen.add(mutant)
                yield changed[0], mutant


def _compiles(source: str) -> bool:
    try:
        ast.parse(source)
    except SyntaxError:
        return False
    return True


def survivors(course: Course, master: Master) -> tuple[int, list[str]]:
    """How many mutants there are, and those that earn every point."""
    tested = {exercise_of(cell) for cell in master.tests}
    work = [
        (name, *mutant)
        for name in master.functions
        if name in tested
        for mutant in mutants(master.solution(name))
    ]
    for number, (name, _, source) in enumerate(work):
        hand_in(course, master, str(number), filled_in(master, sources={name: source}))
    records, full = (
        grade(course, master.assignment).records,
        sum(master.points[name] for name in master.tests),
    )
    if problems := {record.problem for record in records.values()} - {None}:
        raise click.ClickException(f"Some mutants were not graded: {problems}")
    return len(work), [
        f"{name}: {line}"
        for n, (name, line, _) in enumerate(work)
        if records[str(n)].so_far == full
    ]


@click.command()
@click.argument("assignments", nargs=-1, type=click.Choice(syllabus()))
def main(assignments: tuple[str, ...]) -> None:
    unexplained = 0
    with tempfile.TemporaryDirectory() as folder:
        course = Course(ROOT).aside(Path(folder))
        course.config.Grading.check_seconds = 2  # Many mutants loop for ever.
        for assignment in assignments or syllabus():
            build(course, assignment)
            with course.store() as store:
                (master,) = store.masters(assignment)
            count, alive = survivors(course, master)
            listed = HARMLESS / f"{assignment}.toml"
            harmless = tomllib.loads(listed.read_text()) if listed.exists() else {}
            new = [m for m in alive if not {m, m.partition(":")[0]} & harmless.keys()]
            print(
                f"{assignment}: {count} mutants, {count - len(alive)} lose marks, {len(alive) - len(new)} harmless"
            )
            print("".join(f"  survives: {mutant}\n" for mutant in new), end="")
            unexplained += len(new)
    sys.exit(bool(unexplained))


if __name__ == "__main__":
    main()
