"""Runs inside Pyodide: IPython, as in JupyterLite, with a stand-in for matplotlib."""

import contextlib
import io
import json
import sys

from pyodide.code import find_imports


class Canvas:
    """Takes whatever matplotlib would, and draws nothing."""

    is_used = False

    def __getattr__(self, name):
        if name.startswith("_"):
            raise AttributeError(name)
        return self

    def __call__(self, *args, **kwargs):
        Canvas.is_used = True
        return self

    def __getitem__(self, key):
        return self

    def __iter__(self):
        return iter([self, self])


def start_shell():
    sys.dont_write_bytecode = True
    sys.path.append("/host")  # IPython is pure Python, so the tests' own copy serves.
    from IPython.core.interactiveshell import InteractiveShell
    from traitlets.config import Config

    class Shell(InteractiveShell):
        def _showtraceback(self, kind, error, lines):
            print(*lines, sep="\n")

    for name in ("", ".pyplot", ".colors", ".figure"):
        sys.modules[f"matplotlib{name}"] = Canvas()
    sys.modules["PIL"] = Canvas()  # It comes with matplotlib.
    return Shell.instance(config=Config(HistoryManager={"enabled": False}), colors="nocolor")


def run_cells(cells):
    shell, results = start_shell(), []
    for source in json.loads(cells):
        Canvas.is_used = False
        with contextlib.redirect_stdout(io.StringIO()) as printed:
            done = shell.run_cell(source, store_history=True)
        results.append(
            {
                "passed": done.success,
                "shown": " ".join(printed.getvalue().split()),
                "drew": Canvas.is_used,
                "imports": find_imports(source),
            }
        )
    return json.dumps(results)
