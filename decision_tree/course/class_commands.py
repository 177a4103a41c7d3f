"""The commands about people. Imports are late, so that `--help` need not wait for nbgrader."""

import contextlib
import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from ..grading.gradebook.store import Store


@click.command()
@click.argument("sheet", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option(
    "--assignment", help="The sheet's groups are for this assignment, which is group work."
)
@click.option("--column", help="The sheet's column of groups, if its title is not Group.")
def roster(sheet: Path, assignment: str | None, column: str | None) -> None:
    """Enter the class, and its groups, from the LMS's own sheet.

    SHEET is the gradebook, Moodle's grading worksheet, or an export of groups. Run it again whenever
    the class changes. Nobody is removed.
    """
    from .lms.formats import read_sheet
    from .people.roster import take_roster

    with _store(assignment) as store:
        say(take_roster(store, read_sheet(sheet, any_list=True), assignment, column))


@click.command()
@click.argument("assignment")
@click.argument("student")
@click.option("--choose", type=int, help="Make this attempt count, until you choose again.")
def attempts(assignment: str, student: str, choose: int | None) -> None:
    """List a student's attempts, or choose the one that counts.

    STUDENT is an id, a login, an email address or a name.
    """
    from . import staff

    with _store(assignment) as store:
        say(staff.attempts(store, assignment, student, choose))


@click.command()
@click.argument("assignment")
@click.argument("student")
@click.option(
    "--days", type=click.FloatRange(0, 3650), help="Days after the due date. 0 takes it back."
)
@click.option("--until", help="The new due time, such as '2027-03-14 23:59', in Grading.time_zone.")
def extend(assignment: str, student: str, days: float | None, until: str | None) -> None:
    """Give a student an extension, before or after they hand in."""
    from . import staff

    if (days is None) == (not until):
        raise click.UsageError("Give either --days or --until.")
    with _store(assignment) as store:
        say(staff.extend(store, assignment, student, days, until))


@click.command()
@click.argument("old")
@click.argument("new")
def merge(old: str, new: str) -> None:
    """Join two ids of one person. NEW stays, with all of OLD's work and marks."""
    from . import staff

    with _store(None) as store:
        say(staff.merge(store, old, new))


@contextlib.contextmanager
def _store(assignment: str | None) -> Iterator["Store"]:
    from .folder import Course

    course = Course(Path.cwd())
    course.assignments(assignment)
    with course.locked(), course.store() as store:
        say(store.notes)
        yield store


def shown(path: Path) -> str:
    return os.path.relpath(path) if path.is_relative_to(Path.cwd()) else str(path)


def say(lines: Iterable[str]) -> None:
    for line in lines:  # File names come from students, and must not steer the terminal.
        click.echo("".join(character if character.isprintable() else "?" for character in line))
