"""Tell which of the files beside a source notebook are for its hidden tests alone."""

import re
from fnmatch import fnmatch

from ..files import Files
from .master import Master

BY_PATTERN, BY_NAME = 1, 2  # How closely a text names a file.
IMPORT = re.compile(
    r"^\s*(?:from\s+\.*([\w.]*)\s+)?import\s+\(?([\w., ]+)|import_module\(.([\w.]+)", re.M
)


def named_only_by_hidden_tests(files: Files, masters: list[Master]) -> Files:
    """Such as `hidden.py`, and the `heldout.csv` that it reads."""
    released = [cell for master in masters for cell in master.released.cells]
    public = [cell.source for cell in released]
    given = {line for text in public for line in text.split("\n")}
    full = [line for master in masters for c in master.full.cells for line in c.source.split("\n")]
    hidden = _reached([line for line in full if line not in given], files)
    public = [c.source if c.cell_type == "code" else c.source.replace('"', " ") for c in released]
    public += [source for master in masters for source in master.solutions.values()]
    public += [_text(files[name]) for name in files.keys() - hidden.keys() if name.endswith(".py")]
    shown = _reached(public, files) if hidden else {}
    return {name: files[name] for name in sorted(hidden) if hidden[name] > shown.get(name, 0)}


def _reached(texts: list[str], files: Files) -> dict[str, int]:
    """The files that `texts` name, those that they name in turn, and so on."""
    found, text = dict[str, int](), "\n".join(texts)
    while text:
        named = _named(text, files)
        text = "\n".join(_text(files[name]) for name in named.keys() - found.keys())
        found |= {name: max(named[name], found.get(name, 0)) for name in named}
    return found


def _named(text: str, files: Files) -> dict[str, int]:
    paths = {word.rstrip(".").removeprefix("./") for word in re.findall(r"[\w./-]+", text)}
    for package, names, by_call in IMPORT.findall(text):
        for name in (names or by_call).split(","):
            parts = [*filter(None, f"{package}.{name.split(' as ')[0].strip()}".split("."))]
            for module in ("/".join(parts[:n]) for n in range(1, len(parts) + 1)):
                paths |= {f"{module}.py", f"{module}/__init__.py"}
    quoted = re.findall(r"""['"]([\w./*{}:%-]+)['"]""", text)
    patterns = {re.sub(r"\{.*?\}|%\d*[sd]", "*", word).strip("./") for word in quoted}
    patterns = {pattern for pattern in patterns if len(pattern.replace("*", "")) > 2}
    found = {}
    for path in files:
        base = path.rpartition("/")[2]
        if paths & {path, base} or (" " in path and base in text):
            found[path] = BY_NAME
        elif any(
            fnmatch(path, p) or fnmatch(base, p) or path.startswith(f"{p}/") for p in patterns
        ):
            found[path] = BY_PATTERN
    return found


def _text(content: bytes) -> str:
    return content[:100_000].decode(errors="replace")
