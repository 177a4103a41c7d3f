"""Give each `by_hand` check the seal of the number that the instructor's solution has now."""

import re

from nbformat import NotebookNode

from ...kit.plain import decode, encode
from ...kit.seals import is_number, sealed
from ..errors import CannotGrade
from ..files import Files
from ..judge.scripts import reference, surroundings
from ..notebook.cells import grade_id, role
from ..notebook.master import Master
from .checks import check_names

CALL = re.compile(r"""\bby_hand\(\s*["'](\w+)["'],\s*(\w+)(?:,\s*(?:seal=)?["']\w*["'])?,?\s*\)""")


def seal(source: NotebookNode, side_files: Files) -> None:
    """Changes the test cells of `source`, which still has its solutions."""
    solutions = {grade_id(cell): cell.source for cell in source.cells if role(cell) == "answer"}
    master = Master("", "", source, source, solutions)
    tests = [cell for cell in master.tests.values() if CALL.search(cell.source)]
    if not (master.judged and tests):
        return
    check_names(master)
    with surroundings(side_files):
        solved = reference(master)

    def with_seal(call: re.Match[str]) -> str:
        title, name = call.groups()
        number = decode(encode(solved.get(name)))
        if not is_number(number):
            raise CannotGrade(
                f"by_hand checks {name}, which your solution does not set to a number."
            )
        return f'by_hand("{title}", {name}, seal="{sealed(title, number)}")'

    for cell in tests:
        cell.source = CALL.sub(with_seal, cell.source)
