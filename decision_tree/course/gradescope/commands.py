"""`decision-tree gradescope`. Imports are late, so that `--help` need not wait for nbgrader."""

from pathlib import Path

import click

from ..class_commands import say


@click.command()
@click.argument("assignment")
@click.option(
    "--after-published",
    is_flag=True,
    help="Show hidden results when you publish the grades, and not at the due date.",
)
def gradescope(assignment: str, after_published: bool) -> None:
    """Write an autograder for Gradescope.

    The bundle, gradescope/ASSIGNMENT.zip, holds the answers: upload it to Gradescope, and never to students.
    """
    from ...grading.files import write_whole
    from ...grading.notebook.questions import questions
    from ..build import ready_to_grade
    from ..folder import Course
    from .bundle import bundle

    (course := Course(Path.cwd())).assignments(assignment)
    with course.locked(), ready_to_grade(course, assignment, say) as marks:
        built, path = marks.assignment, Path("gradescope", f"{assignment}.zip")
        visibility = "after_published" if after_published else "after_due_date"
        write_whole(course.root / path, bundle(built, visibility))
    by_hand = [question for master in built.masters.values() for question in questions(master)]
    points = built.points - sum(question.points for question in by_hand)
    click.echo(f"Wrote {path}. It holds the answers, so keep it from students.")
    click.echo(f"In Gradescope, make a programming assignment with {points:g} autograder points.")
    if by_hand:
        click.echo("Enable manual grading, and add these questions under Edit Outline:")
        say(f"  {question.cell}, worth {question.points:g}" for question in by_hand)
    if built.settings.readable_folders:
        click.echo("Grading.readable_folders are not in it. Put any data that it needs in source/.")


@click.command(hidden=True)
@click.argument("root", type=click.Path(exists=True, path_type=Path, resolve_path=True))
@click.option("--prove", "proving", is_flag=True)
def in_gradescope(root: Path, proving: bool) -> None:
    """What the bundle's scripts call."""
    from ...grading.sandbox.self_test import start_early

    start_early(root)
    from .run import prove, run

    (prove if proving else run)(root)
