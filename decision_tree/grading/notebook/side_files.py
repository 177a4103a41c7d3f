"""Tell which of the files beside a source notebook are for its hidden tests alone."""

import re

from ..files import Files
from .master import Master


def named_only_by_hidden_tests(files: Files, masters: list[Master]) -> Files:
    """Such as `hidden.py`, and the `heldout.csv` that it reads."""
    tests = [cell.source for master in masters for cell in master.full.cells]
    public = [cell.source for master in masters for cell in master.released.cells]
    public += [source for master in masters for source in master.solutions.values()]
    hidden = _reached(tests, files)
    public += [_text(name, files) for name in files.keys() - hidden]
    return {name: files[name] for name in sorted(hidden - _reached(public, files))}


def _reached(texts: list[str], files: Files) -> set[str]:
    """The files that `texts` name, those that they name in turn, and so on."""
    found, text = set[str](), "\n".join(texts)
    while more := {name for name in files.keys() - found if _names(text, name)}:
        found, text = found | more, "\n".join(_text(name, files) for name in more)
    return found


def _names(text: str, path: str) -> bool:
    """By the file's name, by an import, or by its folder's name in quotes."""
    parts = [re.escape(part) for part in path.split("/")]
    ways = [rf"(?<![\w-]){parts[-1]}(?!\w)"]
    ways += [rf"""['"/]{folder}/?(['"*{{]|%s)""" for folder in parts[:-1]]
    if path.endswith(".py"):
        module = parts[0].removesuffix(r"\.py")
        ways.append(rf"^\s*(from\s+|import\s+([\w. ]+,\s*)*){module}\b|\(['\"]{module}['\"]")
    return bool(re.search("|".join(ways), text, re.M))


def _text(name: str, files: Files) -> str:
    return files[name].decode(errors="replace") if name.endswith((".py", ".md")) else ""
