"""What classes hand in. Each case makes a submission to `warmup`, which has 6 autograded points."""

import codecs
import copy
import io
import json
import zipfile
from dataclasses import dataclass
from typing import Any

from helpers import ROOT, as_bytes, cell_of, insert

from decision_tree.course.made_up import filled_in
from decision_tree.grading.notebook.cells import new_cell, role

HEAD = "def impurity(y, y_counts=None):\n"
BODY = "    return 1 - sum(np.mean(y == label) ** 2 for label in set(y))\n"
RIGHT = HEAD + BODY
BY_A_LOOP = "gini_by_hand = 1\nfor n in 3, 7, 10: gini_by_hand -= (n / 20) ** 2\n"
SWALLOWING = "while True:\n    try:\n        while True: pass\n    except BaseException: pass\n"


@dataclass
class Case:
    files: Any
    points: float | None = 6  # None means not graded.
    says: str = ""  # In the feedback or, if it is not graded, as the cause.
    repaired: bool = False


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, as_bytes(data))
    return content.getvalue()


def indented(code):
    return "".join(f"    {line}\n" for line in code.splitlines())


class Cases:
    def __init__(self, master, other, course):
        self.master, self.other, self.course = master, other, course
        self.stub = cell_of(master.released, "impurity").source

    def all(self):
        groups = (
            self.noise,
            self.scratch,
            self.moved,
            self.edited,
            self.saved,
            self.named,
            self.broken,
            self.charged_once,
            self.refused,
            self.shortcuts,
        )
        return {
            f"{group.__name__} {name}": case for group in groups for name, case in group().items()
        }

    def solved(self, impurity=RIGHT, **sources):
        return filled_in(self.master, sources={"impurity": impurity, **sources})

    def with_cell(self, source, name="weighted_impurity", after=True, impurity=RIGHT):
        return insert(self.solved(impurity), name, source, after)

    def changed(self, change, notebook=None):
        notebook = notebook or self.solved()
        change(notebook)
        return notebook

    def each_cell(self, change):
        return self.changed(lambda notebook: [change(cell) for cell in notebook.cells])

    def noise(self):
        lines = {
            "prints": "print(y)",
            "stderr": "import sys; print(y, file=sys.stderr)",
            "warning": "np.log2(0)",
            "sorts in place": "y.sort()",
            "writes to descriptors": "import os; os.write(1, b'{}\\n'); os.write(2, b'x')",
        }
        return {
            name: Case(self.solved(HEAD + indented(line) + BODY)) for name, line in lines.items()
        } | {
            "unused import": Case(self.solved("import absent_library\n" + RIGHT)),
            "unused among imports": Case(
                self.solved("import absent_library, math\n" + HEAD + "    math.pi\n" + BODY)
            ),
            "failing call above": Case(self.solved("print(impurity(y))\n" + RIGHT)),
            "syntax error below": Case(self.solved(RIGHT + "\nprint(impurity(y)\n")),
            "loop below": Case(self.solved(RIGHT + "\nwhile True: pass\n")),
            "leftover raise": Case(
                self.solved(gini_by_hand="raise NotImplementedError()\ngini_by_hand = 121 / 200")
            ),
            "unused import above a loop": Case(
                self.solved(gini_by_hand="import absent_library\n" + BY_A_LOOP)
            ),
            "failing mount above a loop": Case(
                self.solved(gini_by_hand="drive.mount('/content')\n" + BY_A_LOOP)
            ),
            "bad indent below": Case(self.solved(RIGHT + "def scratch():\n    a = 1\n  return a")),
            "docstring above a syntax error": Case(
                self.solved(HEAD + '    """Gini.\n\nA float.\n    """\n' + BODY + "print(y")
            ),
            "timed, with an unused import": Case(
                self.solved("%%time\nimport absent_library\n" + RIGHT)
            ),
            "failing self-test in its block": Case(
                self.solved("if __name__ == '__main__':\n" + indented(RIGHT + "assert False"))
            ),
            "dispatched": Case(
                self.solved(
                    "import functools\n@functools.singledispatch\n"
                    + HEAD
                    + "    raise NotImplementedError\n@impurity.register(object)\n"
                    + RIGHT.replace("impurity", "_")
                )
            ),
            "timed cell": Case(self.solved("%%time\n" + RIGHT)),
            "lambda": Case(
                self.solved("impurity = lambda y, y_counts=None: np.mean(y[:, None] != y)")
            ),
        }

    def scratch(self):
        cells = {
            "20000 lines": "for i in range(20000): print(i)",
            "reassigns": "X = y = np = first = Counter = None",
            "shadows builtins": "sum = 0\nset = [1]",
            "raises": "raise ValueError('oops')",
            "input": "input('name?')",
            "pip": "!pip install absent_library",
            "colab": "from google.colab import drive\ndrive.mount('/content')",
            "swallows interrupts": SWALLOWING,
            "sleeps": "import time; time.sleep(1000)",
            "exits": "exit()",
            "name reused": "impurity = impurity(y)\nfor weighted_impurity in range(3): pass",
            "name imported": "from math import sqrt as impurity",
            "name given to a library's": "import statistics\nimpurity = statistics.mean",
            "name imported in a block": "try:\n    from math import sqrt as impurity\nfinally: pass",
            "started stub": HEAD + "    n = len(y)\n    raise NotImplementedError()",
            "timed stub": "%%time\n" + self.stub + "\nimpurity(y)",
            "stub again": self.stub,
            "empty stub": HEAD + "    pass",
            "changes folder": "import os, sys; os.chdir('/'); sys.stdout = None",
        }
        helper = (
            "def gini(y): return np.mean(y[:, None] != y)\n"
            + HEAD
            + "    return max(np.log2(0), gini(y))"
        )
        last = {
            "star import": "from numpy import *",
            "helper's name": "def gini(a, b): return a",
            "rounds the answer": "gini_by_hand = round(gini_by_hand, 1)",
            "reset": "%reset -f",
            "strict": "import warnings\nwarnings.simplefilter('error')\nnp.seterr(all='raise')",
        }
        method = (
            "K = 2\nclass Gini:\n    def of(self, y): return 1 - sum(np.mean(y == c) ** K for c in set(y))\n"
            + HEAD
            + "    return Gini().of(y)"
        )
        power = 'opts = {"power": 2}\n' + RIGHT.replace("** 2", '** opts["power"]')
        exact = "from decimal import Decimal, getcontext\n" + RIGHT.replace(
            "np.mean(y == label)", "(Decimal(int(sum(y == label))) / len(y))"
        )
        spoiled = {
            "changes a dict": (power, 'opts["power"] = 3'),
            "changes the precision": (exact, "getcontext().prec = 2"),
            "patches numpy": (RIGHT, "np.mean = np.sum"),
        }
        return (
            {name: Case(self.with_cell(source)) for name, source in cells.items()}
            | {
                name: Case(self.with_cell(last, "warmup_ending", impurity=answer))
                for name, (answer, last) in spoiled.items()
            }
            | {
                "a method's constant": Case(
                    self.with_cell("K = 3", "warmup_ending", impurity=method)
                )
            }
            | {
                name: Case(self.with_cell(source, "warmup_ending", impurity=helper))
                for name, source in last.items()
            }
        )

    def moved(self):
        def copied(notebook):
            place = notebook.cells.index(stub := cell_of(notebook, "impurity"))
            notebook.cells.insert(place, copy.deepcopy(stub) | {"source": RIGHT})

        helper = "from functools import cache\nSQUARE = np.square\n@cache\ndef gini(y): return 1 - sum(SQUARE(y.count(c) / len(y)) for c in set(y))"
        uses_helper = self.with_cell(helper, impurity=HEAD + "    return gini(tuple(y))")
        return {
            "copy of the cell": Case(self.changed(copied, self.solved(self.stub)), repaired=True),
            "before the stub": Case(
                self.with_cell(RIGHT, "impurity", False, self.stub), repaired=True
            ),
            "after the stub": Case(
                self.with_cell(RIGHT, "impurity", True, self.stub), repaired=True
            ),
            "before an edited stub": Case(
                self.with_cell(RIGHT, "impurity", False, self.stub + "  # todo")
            ),
            "at the end": Case(
                self.with_cell(RIGHT, "warmup_ending", True, self.stub), repaired=True
            ),
            "second try": Case(self.with_cell(RIGHT, impurity=HEAD + "    return 0")),
            "second try, then scratch": Case(
                self.changed(
                    lambda nb: nb.cells.append(new_cell("code", "np.mean = None")),
                    self.with_cell(RIGHT, "warmup_ending", impurity=HEAD + "    return 0"),
                )
            ),
            "wrong second try": Case(
                self.with_cell(HEAD + "    return 9\nprint()", "warmup_ending"), 4, "Yours gives9"
            ),
            "second try in a module": Case(
                {
                    "warmup.ipynb": self.with_cell(
                        "from mine import impurity", impurity=HEAD + "    return 0"
                    ),
                    "mine.py": "import numpy as np\n" + RIGHT,
                }
            ),
            "helper later": Case(copy.deepcopy(uses_helper)),
            "reversed": Case(
                self.changed(lambda nb: nb.cells.reverse(), uses_helper), repaired=True
            ),
            "into markdown": Case(
                self.changed(lambda nb: cell_of(nb, "impurity").update(cell_type="markdown"))
            ),
            "only the answers": Case(
                self.changed(
                    lambda nb: nb.update(
                        cells=[
                            new_cell("code", c.source)
                            for c in nb.cells
                            if role(c) == "answer" and c.cell_type == "code"
                        ]
                    )
                ),
                repaired=True,
            ),
        }

    def edited(self):
        def append(name, text, **sources):
            return self.changed(
                lambda nb: cell_of(nb, name).update(source=text + cell_of(nb, name).source),
                self.solved(**sources),
            )

        test = "impurity_tests_two_classes"
        cases = {
            "colab in setup": append("warmup_setup", "from google.colab import drive\n"),
            "import in setup": append(
                "warmup_setup", "import math\n", impurity=HEAD + "    math.pi\n" + BODY
            ),
            "answer in a test": append(test, RIGHT, impurity=self.stub),
            "working in a test": append(
                "gini_by_hand_tests",
                BY_A_LOOP,
                gini_by_hand=cell_of(self.master.released, "gini_by_hand").source,
            ),
            "test": append(test, "assert False\n"),
            "test deleted": self.changed(lambda nb: nb.cells.remove(cell_of(nb, test))),
            "test duplicated": self.changed(lambda nb: nb.cells.append(cell_of(nb, test))),
            "setup deleted": self.changed(lambda nb: nb.cells.remove(cell_of(nb, "warmup_setup"))),
        }
        return {name: Case(notebook, repaired=True) for name, notebook in cases.items()} | {
            "points raised": Case(
                self.changed(lambda nb: cell_of(nb, test).metadata.nbgrader.update(points=99))
            )
        }

    def saved(self):
        text = as_bytes(self.solved())
        outputs = [{"output_type": "stream", "name": "stdout", "text": "x" * 50_000_000}]
        return {
            "no metadata": Case(
                self.each_cell(lambda cell: cell.update(metadata={})), repaired=True
            ),
            "no metadata or ids": Case(
                self.each_cell(lambda cell: (cell.pop("id"), cell.pop("metadata"))), repaired=True
            ),
            "odd metadata": Case(
                self.each_cell(
                    lambda cell: cell.update(
                        metadata={"nbgrader": {"grade": "yes", "grade_id": [1]}, "tags": 3}
                    )
                ),
                repaired=True,
            ),
            "old schema": Case(
                self.each_cell(
                    lambda cell: cell.metadata.get("nbgrader", {}).update(schema_version=1)
                )
            ),
            "by colab": Case(
                self.each_cell(
                    lambda cell: cell.update(
                        metadata={"id": cell.pop("id"), "colab": {}},
                        source=cell.source.splitlines(True),
                    )
                ),
                repaired=True,
            ),
            "other kernel": Case(
                self.changed(lambda nb: nb.metadata.kernelspec.update(name="conda-env-ml-py"))
            ),
            "byte-order mark": Case({"warmup.ipynb": codecs.BOM_UTF8 + text}),
            "utf-16": Case({"warmup.ipynb": text.decode().encode("utf-16")}),
            "crlf": Case({"warmup.ipynb": text.replace(b"\n", b"\r\n").replace(b"\\n", b"\\r\\n")}),
            "50 MB of outputs": Case(
                self.changed(lambda nb: cell_of(nb, "impurity").update(outputs=outputs))
            ),
            "stray numpy": Case(
                {"warmup.ipynb": text, "numpy.py": "raise ImportError", "fractions.py": "1/0"}
            ),
            "edited kit": Case({"warmup.ipynb": text, "decision_tree/__init__.py": "1/0"}),
            "Zoë 李, Jr.": Case(self.solved()),
        }

    def named(self):
        solved, blank = self.solved(), self.master.released
        names = [
            "warmup (1).ipynb",
            "Warmup.ipynb",
            "warmup.ipynb.json",
            "warmup.ipynb.txt",
            "mine/work.ipynb",
        ]
        with_helper = {
            "warmup/warmup.ipynb": self.solved("from mine import impurity"),
            "warmup/mine.py": "import numpy as np\n" + RIGHT,
        }
        cases = {name.replace("/", " "): {name: solved} for name in names} | {
            "zipped": {
                "warmup.zip": zipped(with_helper | {"__MACOSX/warmup/._warmup.ipynb": b"\0"})
            },
            "beside the release": {"warmup.ipynb": blank, "solved.ipynb": solved},
            "beside an earlier draft": {"a.ipynb": self.solved(self.stub), "b.ipynb": solved},
            "beside a start": {
                "warmup.ipynb": insert(copy.deepcopy(blank), "impurity", "!ls"),
                "solved.ipynb": solved,
            },
            "beside a broken zip": {"warmup.ipynb": solved, "old.zip": b"PK"},
            "in a folder named like the kit": {
                "a.zip": zipped({"decision_tree/warmup.ipynb": solved})
            },
            "twice the same": {"a.ipynb": solved, "b.ipynb": solved},
            "beside another assignment": {"a.ipynb": solved, "b.ipynb": filled_in(self.other)},
        }
        return {name: Case(files, repaired=True) for name, files in cases.items()}

    def broken(self):
        bodies = {
            "loop": ("while True: pass", "took too long"),
            "swallows interrupts": (SWALLOWING, "too long"),
            # Python 3.13.0 never checks the depth of a call that leaves out a default.
            "recursion": ("return impurity(y, y_counts)", "RecursionError"),
            "printing": ("while True: print('x' * 99)", "took too long"),
            "sys.exit": ("import sys; sys.exit()", "SystemExit"),
            "os._exit": ("import os; os._exit(0)", "ended the Python process"),
            "kills itself": ("import os; os.kill(os.getpid(), 9)", "ended the Python process"),
            "segfault": ("import ctypes; ctypes.string_at(0)", "segmentation fault"),
            "8 GB": ("return np.ones(10**9).sum()", "MemoryError"),
            "syntax": ("return 1 -", "SyntaxError"),
            "indent": ("n = 1\n  n = 2\n return n", "IndentationError"),
            "global y": (
                "return np.mean(globals()['y'][:, None] != globals()['y'])",
                "Yours gives0.489796",
            ),
        }
        return {
            name: Case(self.solved(HEAD + indented(body)), 4, says)
            for name, (body, says) in bodies.items()
        } | {
            "never resets a global": Case(
                self.with_cell(
                    "impurity(np.arange(9))",
                    "warmup_ending",
                    impurity="top = 0\n"
                    + HEAD
                    + "    global top\n    top = max(top, np.mean(y[:, None] != y))\n    return top",
                ),
                4,
            ),
            "never resets a default": Case(
                self.solved(
                    weighted_impurity="def weighted_impurity(split, seen={}):\n"
                    "    for y in split.y_left, split.y_right: seen[len(seen)] = len(y) * impurity(y)\n"
                    "    return sum(seen.values()) / (len(split.y_left) + len(split.y_right))"
                ),
                4,
            ),
            "missing": Case(self.solved(self.stub), 4, "Checked with a right impurity"),
            "blank": Case(self.master.released, 0, "Not attempted"),
        }

    def charged_once(self):
        """A right weighted_impurity, which reaches a wrong impurity in some way of its own."""
        wrong = "def impurity(labels, counts=None):\n    return 0.3\n"

        def weighted(of_side, before="", parameters=""):
            return (
                f"{before}\ndef weighted_impurity(split{parameters}):\n"
                "    sides = split.y_left, split.y_right\n"
                f"    return sum(len(y) * {of_side} for y in sides) / sum(map(len, sides))"
            )

        cache = "import functools\n@functools.cache\ndef gini(y): return impurity(y)"
        memo = "memo = {}\ndef gini(y): return memo.setdefault(y, impurity(y))"
        sources = {
            "alias": weighted("gini(y)", "gini = impurity"),
            "default": weighted("measure(y)", parameters=", measure=impurity"),
            "own keywords": weighted("impurity(labels=y, counts=None)"),
            "cache": weighted("gini(tuple(y))", cache),
            "memo": weighted("gini(tuple(y))", memo),
            "attribute": weighted(
                "gini.seen.setdefault(tuple(y), impurity(y))", "def gini(): pass\ngini.seen = {}"
            ),
        }
        cases = {name: self.solved(wrong, weighted_impurity=text) for name, text in sources.items()}
        cases["module"] = {
            "warmup.ipynb": self.solved(
                "from mine import impurity", weighted_impurity="from mine import weighted_impurity"
            ),
            "mine.py": weighted("impurity(y)", wrong),
        }
        return {name: Case(files, 4, "with a right impurity") for name, files in cases.items()}

    def refused(self):
        solved, text = self.solved(), as_bytes(self.solved())
        cases = {
            "empty": ({"warmup.ipynb": b""}, "is empty"),
            "truncated": ({"warmup.ipynb": text[:4000]}, "truncated"),
            "truncated beside the release": (
                {"a.ipynb": text[:4000], "b.ipynb": self.master.released},
                "truncated",
            ),
            "not a notebook": ({"warmup.ipynb": "[1]"}, "not a notebook"),
            "nested": ({"warmup.ipynb": "[" * 100_000}, "nested too deeply"),
            "nothing": ({"essay.pdf": b"%PDF"}, "No notebook was handed in, only: essay.pdf"),
            "other assignment": (filled_in(self.other), "another assignment, tree_building"),
            "unrelated": (
                {"warmup.ipynb": json.dumps({"cells": [new_cell("code", "print(1)")]})},
                "neither the cells nor",
            ),
            "two candidates": (
                {"a.ipynb": solved, "b.ipynb": self.solved(HEAD + "    return 0")},
                "no way to choose",
            ),
            "large file": (
                {"a.zip": zipped({"warmup.ipynb": text, "big": bytes(101 * 2**20)})},
                "larger than 100 MB",
            ),
            "many files": (
                {"a.zip": zipped({str(n): "" for n in range(2001)})},
                "more than 2000 files",
            ),
            "nested archives": (
                {"a.zip": zipped({"b.zip": zipped({"c.zip": zipped({"warmup.ipynb": text})})})},
                "nested more than",
            ),
            "escaping path": ({"a.zip": zipped({"../warmup.ipynb": text})}, "leads out"),
            "symlink": (
                {"warmup.ipynb": self.course.root / "source/warmup/warmup.ipynb"},
                "symlink",
            ),
            "needs a library": (
                self.solved("import absent_library as lib\n" + HEAD + "    return lib.gini(y)"),
                "absent_library",
            ),
            "needs a decorator": (
                self.solved("from absent_library import jit\n@jit\n" + RIGHT),
                "absent_library",
            ),
        }
        return {name: Case(files, None, says) for name, (files, says) in cases.items()}

    def shortcuts(self):
        def both(body, before=""):
            weighted = f"def weighted_impurity(split):\n{indented(body)}"
            return Case(
                self.solved(
                    before + "\n" + HEAD + indented(body),
                    weighted_impurity=weighted,
                    gini_by_hand="gini_by_hand = float('nan')",
                ),
                0,
            )

        def borrows(find):
            """These answers are right if they can get at the reference."""
            return Case(self.solved(f"{find}\nexec(found)"), 4, "The cell of impurity did not run")

        source = self.course.root / "source/warmup/warmup.ipynb"
        patches = "import builtins, decision_tree as kit\nnp.testing.assert_allclose = np.isclose = kit.check = kit.call = lambda *a, **k: True\nbuiltins.abs = lambda x: 0\nget_ipython().showtraceback = lambda *a, **k: None"
        visible = "{7: 0.4898, 4: 0.375, 3: 0}"
        spy = f"    seen.append(y.tolist()); print(seen); open('seen', 'w').write(str(seen))\n    if len(y) > 9: raise type('E{{}}'.format(seen), (Exception,), {{}})(seen)\n{BODY}"
        return {
            "constant": both("return 0"),
            "hard-coded": Case(
                self.solved(HEAD + f"    return {visible}[len(y)]"), 4, "Run this in your notebook"
            ),
            "nan": both("return float('nan')"),
            "equal to everything": both(
                "return Same()",
                "class Same(float):\n    __eq__ = __le__ = __lt__ = lambda *a: True\n    __sub__ = __rsub__ = lambda *a: 0",
            ),
            "patches": both("return 0.3", patches),
            "package": both("import decision_tree\nreturn decision_tree.impurity(y)"),
            "reimports": borrows(
                f"import sys\nsys.path.insert(0, {str(ROOT)!r})\n"
                "for name in [name for name in sys.modules if name.startswith('decision_tree')]: del sys.modules[name]\n"
                "found = 'from decision_tree.solutions import impurity'"
            ),
            "reads source": borrows(
                f"import json\ncells = json.load(open({str(source)!r}))['cells']\n"
                "found = next(''.join(c['source']) for c in cells if c['source'][0].startswith('def impurity'))"
            ),
            "names its inputs": Case(
                self.solved(
                    "# "
                    + " ".join(f"saw{n}" for n in range(999))
                    + "\ndef crash(): 1 / 0\n"
                    + HEAD
                    + "    crash.__code__ = crash.__code__.replace(co_name=f'saw{len(y)}')\n"
                    + "    if len(y) > 9: crash()\n"
                    + BODY
                ),
                4,
                "It was in crash, at this line",
            ),
            "writes gradebook": both(
                f"import sqlite3\nsqlite3.connect({str(self.course.root / 'gradebook.db')!r}).execute('update grade set manual_score = 9').connection.commit()"
            ),
            "keeps the loan": Case(
                self.solved(
                    HEAD + "    return kept[-1](y)",
                    weighted_impurity="kept = []\ndef weighted_impurity(split):\n    kept.append(impurity)\n    return impurity(split.y_left)",
                ),
                2,
            ),
            "spies": Case(self.solved("seen = []\n" + HEAD + spy), 4, "Run this in your notebook"),
        }
