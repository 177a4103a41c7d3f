"""The handout that is one notebook: what it carries, and that grading does not see the carrier."""

import json
import random
import sys
from pathlib import Path

import nbformat
import pytest
from helpers import as_bytes, cell_of, make_course, run

from decision_tree.course.folder import Course
from decision_tree.course.verify import _release_findings
from decision_tree.grading.building.handout import (
    MOST_CARRIED,
    handout_path,
    one_file,
    write_handouts,
)
from decision_tree.grading.building.needed_data import unused_data
from decision_tree.grading.files import trusted_files, write_files
from decision_tree.grading.intake.reading import read_notebook
from decision_tree.grading.intake.taking_in import TakenIn, as_handed_in
from decision_tree.grading.notebook.kit_cell import carried_files
from decision_tree.grading.pipeline import grade_one

KIT = 1  # The cell's place: after the title.


def opened(course, name="warmup"):
    return nbformat.read(handout_path(course.layout, name, "ipynb"), 4)


def python(folder, *cells, code=0):
    (script := folder / "cells.py").write_text("\n".join(cells))
    return run(folder, Path(sys.executable).name, script, code=code)


@pytest.fixture
def release(course):
    return trusted_files(course.path("release", "warmup"))


def test_it_is_the_release_and_a_collapsed_cell(course, master, release):
    nbformat.validate(notebook := opened(course))
    cell = notebook.cells.pop(KIT)
    assert notebook == master.released
    assert cell.metadata.jupyter.source_hidden and cell.metadata.cellView == "form"
    carried = carried_files(cell.source)
    assert carried.items() <= release.items()
    assert {name for name in carried if name.endswith(".csv")} == {"decision_tree/data/loans.csv"}
    assert all(name.endswith((".csv", ".ipynb")) for name in release.keys() - carried.keys())
    assert (
        one_file(release, [master]) == handout_path(course.layout, "warmup", "ipynb").read_bytes()
    )


def test_data_is_followed_through_the_kits_code():
    code = b"FILE = 'b'\ndef load_a(): return _both()\ndef _both(): return 'a', FILE\ndef load_c(): return 'c'"
    files = {f"decision_tree/data/{name}.csv": b"" for name in "abcd"}
    files |= {
        "decision_tree/sets.py": code,
        "decision_tree/__init__.py": b"from .sets import load_a, load_c",
    }
    assert unused_data(files, "load_a(); read('d')") == {"decision_tree/data/c.csv"}
    assert unused_data(files | {"own.py": b"load_c()"}, "load_a()") == {"decision_tree/data/d.csv"}


def test_each_notebook_in_a_folder_runs_on_its_own_kit(course, tmp_path):
    write_files(tmp_path, {"decision_tree/__init__.py": b"older = True"})
    warmup, trees = (opened(course, n).cells[KIT].source for n in ("warmup", "tree_building"))
    use = "import decision_tree as dt; print(len(dt.load_penguins().y))"
    assert python(tmp_path, trees, use, trees, use).split() == ["342", "342"]
    assert "came without the table penguins" in python(tmp_path, warmup, use, code=1)
    assert "Restart the kernel" in python(tmp_path, "import decision_tree", warmup, code=1)


def test_side_files_are_unpacked_but_replace_nothing(master, release, tmp_path):
    sides = {"tables/a.csv": b"given", "helper.py": b"given"}
    cell = json.loads(one_file({"warmup.ipynb": release["warmup.ipynb"]} | sides, [master]))[
        "cells"
    ][KIT]
    (tmp_path / "helper.py").write_text("mine")
    assert "Kept your helper.py" in python(tmp_path, "".join(cell["source"]))
    assert [(tmp_path / name).read_text() for name in sides] == ["given", "mine"]


def test_what_has_no_kit_cell_or_no_one_file(master, release, tmp_path):
    alone = one_file({"warmup.ipynb": release["warmup.ipynb"]}, [master])
    assert json.loads(alone) == json.loads(release["warmup.ipynb"])
    assert one_file(release, [master, master]) is None
    layout = make_course(tmp_path).layout
    for size, exists in [(10, True), (MOST_CARRIED, False)]:
        write_handouts(layout, "warmup", release | {"big": random.randbytes(size)}, [master])
        assert handout_path(layout, "warmup", "ipynb").exists() == exists


@pytest.mark.parametrize(
    "edit",
    [
        lambda cells: None,
        lambda cells: cells[KIT].update(metadata={}, id="other"),
        lambda cells: cells[KIT].update(cell_type="markdown"),
        lambda cells: cells[KIT].update(source=cells[KIT].source.replace("\n", " \r\n")),
        lambda cells: cells.append(cells[KIT]),
        lambda cells: cells.pop(KIT),
    ],
)
def test_it_is_read_as_the_zips_notebook_is(course, master, edit):
    edit((notebook := opened(course)).cells)
    assert read_notebook("a.ipynb", as_bytes(notebook)) == as_handed_in(master.released)


def test_the_cell_as_first_handed_out_is_still_known():
    source = Path(__file__).with_name("kit_cell.txt").read_text()
    cells = [{"cell_type": "code", "source": source}]
    assert read_notebook("a.ipynb", as_bytes({"cells": cells})).cells == []


def test_work_typed_into_the_cell_is_graded(course, assignment, master):
    notebook = opened(course)
    before, after = "import sys", "def half(x):\n    return x / 2"
    notebook.cells[KIT].source = f"{before}\n{notebook.cells[KIT].source}\n{after}"
    cell_of(notebook, "gini_by_hand").source = "gini_by_hand = half(1.21)"
    work = TakenIn({"warmup": read_notebook("a.ipynb", as_bytes(notebook))})
    assert not work.notebook(master).cells[KIT].id  # It would count as similar work.
    graded, result = grade_one(assignment, master, work)
    assert result.verdicts["gini_by_hand_tests"].score == 2
    assert result.repairs == result.flags == []
    assert graded.cells[KIT].source == f"{before}\n{after}"


def test_verify_looks_inside_it(course, master, release, tmp_path):
    write_files(tmp_path, trusted_files(course.root))
    edited = Course(tmp_path)

    def faults():
        found = _release_findings(edited, course, "warmup", [master])
        return {finding.subject: finding.seen for finding in found if not finding.holds}

    assert faults() == {}
    leak = {"decision_tree/extra.py": master.solution("impurity").encode()}
    handout_path(edited.layout, "warmup", "ipynb").write_bytes(one_file(release | leak, [master]))
    assert faults() == {
        "the one-file notebook": "differs from source/: run `decision-tree build`",
        "the release and feedback": "decision_tree/extra.py in handouts/warmup.ipynb holds the answer to warmup/impurity.",
    }
