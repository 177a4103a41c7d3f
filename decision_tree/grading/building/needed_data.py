"""Tell which of the kit's data files a notebook can reach."""

import ast
import re
from collections import defaultdict
from pathlib import PurePosixPath

from ..files import Files
from ..runner.statements import IMPORTS, bound_names

KIT, DATA = "decision_tree/", "decision_tree/data/"
CREDITS = f"{DATA}README.md"


def unused_data(files: Files, text: str) -> set[str]:
    """The data files that neither `text` nor the kit's code that it leads to names in quotes.

    So `load_loans` keeps loans.csv, because that function has the string "loans".
    """
    code = {
        name: data.decode(errors="replace") for name, data in files.items() if name.endswith(".py")
    }
    definitions = defaultdict(list)
    for source in (code[name] for name in code if name.startswith(KIT)):
        lines = source.split("\n")
        for statement in ast.parse(source).body:
            for name in () if isinstance(statement, IMPORTS) else bound_names(statement):
                definitions[name].append(
                    "\n".join(lines[statement.lineno - 1 : statement.end_lineno])
                )

    reached = [text, *(code[name] for name in code if not name.startswith(KIT))]
    for source in reached:
        for word in re.findall(r"\w+", source):
            reached += definitions.pop(word, [])
    quoted = {*re.findall(r"""(?<=['"/])[\w.-]+(?=['"])""", "\n".join(reached))}
    data = [PurePosixPath(name) for name in files if name.startswith(DATA) and name != CREDITS]
    return {str(path) for path in data if not quoted & {path.name, path.stem}}
