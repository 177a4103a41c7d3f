"""The `decision-tree` command. Imports are late, so that `--help` need not wait for nbgrader."""

import gc
import sys
from concurrent.futures import BrokenExecutor
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ..grading.errors import CannotGrade, one_line
from .class_commands import attempts, extend, merge, roster, say, shown
from .gradescope.commands import gradescope, in_gradescope
from .marking.command import mark

if TYPE_CHECKING:
    from .folder import Course


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)  # In the order of use.

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (CannotGrade, OSError, BrokenExecutor) as error:
            raise click.ClickException(str(error)) from None
        except KeyboardInterrupt:
            raise click.ClickException("Interrupted. Run the command again to finish.") from None
        except Exception as error:
            from sqlalchemy.exc import DBAPIError
            from traitlets import TraitError

            if isinstance(error, DBAPIError | TraitError):
                raise click.ClickException(one_line(error)) from None
            raise


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="decision-tree-course")
def main() -> None:
    """An autograded course on decision trees, built on nbgrader.

    Start with `demo` or `init`. Run the other commands inside a course folder.
    """
    # jsonschema would spend a second building this optional parser of web addresses.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    gc.set_threshold(
        100_000
    )  # At its usual pace, the collector takes a fifth of the imports' time.


@main.command()
@click.argument("folder", type=click.Path(path_type=Path))
def init(folder: Path) -> None:
    """Make a course folder, built and ready to grade.

    FOLDER must be new or empty. It holds the answers, so keep it from students.
    """
    _warm_up()
    from .build import create

    course = create(folder)
    click.echo(f"Made {folder}, with {', '.join(course.assignments())}.")
    click.echo(_describe_confinement(course))
    click.echo(f"Post {folder / 'handouts' / 'warmup.ipynb'} for your students, or warmup.zip.")
    click.echo(f"Then, in {folder}, run `decision-tree grade warmup DOWNLOAD.zip`.")
    click.echo(
        "Formgrader's Release and Collect stay off until you set c.Exchange.root in nbgrader_config.py."
    )


@main.command()
def upgrade() -> None:
    """Bring a course of ours, or a stock nbgrader course, up to this release.

    Rewrites the opening of nbgrader_config.py, adds new assignments, and updates those that you have
    not edited and nobody has handed in. Settings and marks are kept, and old files go to backups/.
    """
    from .upgrade import upgrade

    say(upgrade(Path.cwd()))


@main.command()
@click.argument("name")
def new(name: str) -> None:
    """Start an assignment of your own.

    It has a by-hand question, a function and a written answer, which build and verify as they stand.
    """
    from .starter import start_assignment

    course = _course()
    with course.locked():
        notebook, answers = map(shown, start_assignment(course, name))
    click.echo(f"Made and built {name}. Edit {notebook}, and its known mistakes in {answers}.")
    click.echo(f"Then run `decision-tree build {name}` and `decision-tree verify {name}`.")


@main.command()
@click.argument("assignment", required=False)
def build(assignment: str | None) -> None:
    """Turn source/ into release/ and handouts/, for students.

    Builds ASSIGNMENT, or all of them, and enters its tests in the gradebook. A build that fails
    leaves the old release as it was.
    """
    from ..grading.building.handout import NO_ONE_FILE, handout_path
    from .build import build

    course = _course()
    with course.locked():
        for name in course.assignments(assignment):
            say(build(course, name))
            release = course.path("release", name)
            click.echo(f"Built {shown(release)} and {shown(handout_path(course.layout, name))}")
            if (one_file := handout_path(course.layout, name, "ipynb")).exists():
                click.echo(f"  In one file: {shown(one_file)}")
            else:
                click.echo(f"  It does not go into one file. {NO_ONE_FILE}")


@main.command()
@click.argument("assignment", required=False)
def verify(assignment: str | None) -> None:
    """Prove the tests, and that nothing leaks.

    For ASSIGNMENT, or all of them: the reference and other right answers earn every point, known
    mistakes lose points and get their own hints, blank and constant answers earn none, nothing
    leaks, and the release is current. Exits with 1 if not. Changes nothing in the course.
    """
    _warm_up()
    from .verify import verify

    course, failed = _course(), 0
    for name, findings in verify(course, course.assignments(assignment)):
        click.echo(name)
        width = max(len(finding.subject) for finding in findings)
        for finding in findings:
            click.echo(
                f"  {'ok  ' if finding.holds else 'FAIL'}  {finding.subject:{width}}  {finding.seen}"
            )
            say([f"        {finding.reason[:600]}"] * bool(finding.reason and not finding.holds))
            failed += not finding.holds
    click.echo(f"Not proven: {failed} failed." if failed else "Proven.")
    sys.exit(bool(failed))


@main.command()
@click.argument("assignment")
@click.argument("download", required=False, type=click.Path(exists=True, path_type=Path))
def grade(assignment: str, download: Path | None) -> None:
    """Grade a class, and write feedback and a report.

    DOWNLOAD is a zip or folder from Canvas, Moodle, Brightspace or Blackboard, or one with a notebook
    or a folder for each student. It is taken into submitted/<student>/ASSIGNMENT/.

    Whatever has changed there is then graded, and manual marks are kept. Exits with 1 if any
    submission could not be graded.
    """
    _warm_up()
    from .grade_download import grade_download

    course = _course()
    course.assignments(assignment)
    summary = grade_download(course, assignment, download, say)
    sys.exit(any(record.problem for record in summary.records.values()))


main.add_command(mark)


@main.command()
@click.argument("assignment", required=False)
@click.option(
    "--into",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="The LMS's own grade sheet, to fill in.",
)
@click.option(
    "--to",
    type=click.Path(dir_okay=False, path_type=Path),
    required=True,
    help="The CSV file to write.",
)
@click.option("--column", help="The sheet's column, if its title does not name the assignment.")
@click.option("--auto-only", is_flag=True, help="Leave out the written answers' points.")
@click.option("--overwrite", is_flag=True, help="Also replace marks that we did not write.")
@click.option("--zero-missing", is_flag=True, help="Give 0 to those who handed in nothing.")
def export(assignment: str | None, into: Path | None, to: Path, **options: Any) -> None:
    """Write the marks as CSV, and the feedback as a zip.

    With --into, the marks are scaled to the sheet's maximum. No cell is blanked, and a mark that was
    typed in the LMS is kept and listed. Without it, there is a column for each exercise. Work that
    is not graded, or not yet marked, gets no mark and is listed.

    Without ASSIGNMENT, it fills every column that it can, or writes one table of the term.
    """
    from .handing_back import hand_back
    from .people.filling import Options

    if options["column"] and not (into and assignment):
        raise click.UsageError(
            "--column names one assignment's column of the sheet that --into gives."
        )
    course = _course()
    with course.locked():
        say(hand_back(course, assignment, to, into, Options(**options)))


for command in (roster, attempts, extend, merge, gradescope, in_gradescope):
    main.add_command(command)


@main.command()
@click.argument("folder", type=click.Path(path_type=Path), default="demo")
def demo(folder: Path) -> None:
    """Grade a made-up class, apart from real grades.

    Goes from a Canvas download to a report and a filled-in grade sheet, in a course that it makes
    in FOLDER (demo, unless given). An earlier demo there is replaced.
    """
    _warm_up()
    from .demo import run_demo

    run_demo(folder, say)


def _warm_up() -> None:
    """Before nbgrader is imported, so that the two take their second side by side."""
    from ..grading.sandbox.self_test import start_early

    start_early(Path.cwd())


def _course() -> "Course":
    from .folder import Course

    return Course(Path.cwd())


def _describe_confinement(course: "Course") -> str:
    from ..grading.assignment import course_files
    from ..grading.sandbox.self_test import tested_launcher
    from ..grading.settings import Grading

    try:
        way = tested_launcher(course.root, Grading(), set(), course_files(course.layout)).way
    except CannotGrade as error:
        return str(error)
    return f"Student code will be confined: {way} and seccomp hold here."
