"""`decision-tree mark`. Imports are late, so that `--help` need not wait for nbgrader."""

import os
import subprocess
import sys
from pathlib import Path
from urllib.parse import quote

import click

from ..class_commands import say


@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("assignment")
@click.option(
    "--to",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write the unmarked answers to this .xlsx or .csv file.",
)
@click.option("--markers", help="With --to, divide them among these names, such as ann,bob.")
@click.option(
    "--from",
    "back",
    multiple=True,
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Take the marks from such a file.",
)
@click.argument("jupyter_options", nargs=-1, type=click.UNPROCESSED)
def mark(
    assignment: str,
    to: Path | None,
    markers: str | None,
    back: tuple[Path, ...],
    jupyter_options: tuple[str, ...],
) -> None:
    """Mark the written answers, on a page or in a file.

    Without --to or --from, it starts JupyterLab and opens the marking page. Other options, such as
    --no-browser, go to JupyterLab. With --from, it exits with 1 if any row was not applied.
    """
    from ..export import refuse_course_file
    from ..folder import Course
    from .desk import Desk

    if (to and back) or (markers and not to) or (jupyter_options and (to or back)):
        raise click.UsageError(
            "Give --to FILE, with --markers if you like, or --from FILE, or neither."
        )
    (course := Course(Path.cwd())).assignments(assignment)
    with course.store() as store:
        desk, problems = Desk(store, assignment), 0
        if to or back:
            from .offline import read_back, write_out
        if to:
            if not to.exists():
                refuse_course_file(course.layout, to)
            say(write_out(desk, to, [*filter(None, map(str.strip, (markers or "").split(",")))]))
        for path in back:
            taken = read_back(desk, path)
            say([*taken.problems, f"{path}: {taken}"])
            problems += len(taken.problems)
    sys.exit(bool(problems) if to or back else _serve(assignment, jupyter_options))


def _serve(assignment: str, options: tuple[str, ...]) -> int:
    from .server import PREFIX

    page = f"--LabApp.default_url=/{PREFIX}/{quote(assignment)}/mark"
    command = [sys.executable, "-P", "-m", "jupyterlab", page, *options]
    if os.name == "posix":  # Jupyter then gets the signals that are sent to us.
        os.execv(sys.executable, command)
    return subprocess.call(command)
